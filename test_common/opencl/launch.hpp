#pragma once

#include "numeric/values.hpp"
#include "opencl/handle.hpp"

#include <concepts>
#include <vector>

namespace clconform {

/// The shape of a launch. An empty `local` or `offset` is passed as NULL.
struct Range {
    std::vector<size_t> global, local{}, offset{};

    cl_uint dimensions() const { return static_cast<cl_uint>(global.size()); }
    size_t items() const;
    const size_t *local_or_null() const { return local.empty() ? nullptr : local.data(); }
    const size_t *offset_or_null() const { return offset.empty() ? nullptr : offset.data(); }
};

struct LocalBytes {
    size_t size;
};

struct SvmPointer {
    const void *address;
};

/// A kernel argument: a memory object, a sampler, a plain value, one element of Values, LocalBytes or an SvmPointer.
class Argument {
public:
    // NOLINTBEGIN(google-explicit-constructor): arguments are written as a braced list.
    template <class Value>
    Argument(const Value &value)
    {
        if constexpr (std::convertible_to<const Value &, cl_mem>) {
            copy<cl_mem>(value);
        } else if constexpr (std::convertible_to<const Value &, cl_sampler>) {
            copy<cl_sampler>(value);
        } else {
            static_assert(std::is_trivially_copyable_v<Value> && !std::is_pointer_v<Value>);
            copy(value);
        }
    }
    Argument(const Values &value) : size_(value.bytes().size()), bytes_(value.bytes().begin(), value.bytes().end()) {}
    Argument(LocalBytes local) : size_(local.size) {}
    Argument(SvmPointer pointer) : svm_(pointer.address), is_svm_(true) {}
    // NOLINTEND(google-explicit-constructor)

    void set(cl_kernel kernel, cl_uint index, Where where = Where::current()) const;

private:
    template <class Value>
    void copy(const Value &value)
    {
        const auto bytes = std::as_bytes(std::span(&value, 1));
        size_ = bytes.size();
        bytes_.assign(bytes.begin(), bytes.end());
    }

    size_t size_ = 0;
    Bytes bytes_;
    const void *svm_ = nullptr;
    bool is_svm_ = false;
};

using Arguments = std::vector<Argument>;

void set_arguments(cl_kernel kernel, const Arguments &arguments, Where where = Where::current());
/// Sets the arguments and enqueues. It does not wait.
void launch(cl_command_queue queue, cl_kernel kernel, const Range &range, const Arguments &arguments,
            Where where = Where::current());

} // namespace clconform
