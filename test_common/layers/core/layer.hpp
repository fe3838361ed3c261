#pragma once

#include "layers/core/call.hpp"

#include <CL/cl_icd.h>
#include <memory>

namespace clconform::layers {

/// What a loader layer does. Its functions may be called from any thread.
class Layer {
public:
    virtual ~Layer() = default;

    /// A call that this leaves unanswered is then forwarded.
    virtual void handle(Call &call) = 0;
    /// An extension function that the layer supplies in place of the driver, or NULL.
    virtual void *own_function(std::string_view /*name*/) { return nullptr; }
    /// These three are called only in the suite's own workers; see LayerHooks.
    virtual void case_started(const std::string &) {}
    virtual bool case_ended(bool /*failed*/) { return false; }
    virtual void status_checked(cl_int /*status*/, std::span<const cl_int> /*allowed*/) {}
    /// The layer is never destroyed, since a driver's threads may still call it.
    virtual void process_ending() {}
};

/// Each layer's library defines this.
std::unique_ptr<Layer> make_layer();

/// The next layer or the driver, for a layer's own calls.
const cl_icd_dispatch &below();

/// NULL for an extension function whose address the program has not asked for.
const Entry *find_entry(std::string_view name);

/// A layer cannot throw through the loader, so it prints the message and aborts.
[[noreturn]] void give_up(const std::string &message);

/// Empty if it is not set.
std::string environment_variable(const char *name);

/// Appends a line of tab-separated fields to the file named by CLCONFORM_LAYER_LOG, or else to standard error.
void log_line(const std::vector<std::string> &fields);

/// A fixed-size answer of a clGet*Info function, or zero if the call fails.
template <class Value>
Value ask(auto function, auto... arguments)
{
    Value value{};
    return function(arguments..., sizeof value, &value, nullptr) == CL_SUCCESS ? value : Value{};
}

inline bool is_out_of_order(cl_command_queue queue)
{
    return (ask<cl_command_queue_properties>(below().clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES) &
            CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
}

} // namespace clconform::layers
