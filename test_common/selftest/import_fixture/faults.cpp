// A layer that breaks sharing, in the way that CLCONFORM_SHARING_FAULT names, while every call still succeeds.

#include "layers/core/layer.hpp"
#include "opencl/extensions/external_memory.hpp"
#include "opencl/extensions/semaphore.hpp"

#include <stdexcept>

namespace clconform::layers {
namespace {

void replace_with_marker(Call &call)
{
    Call marker = call.recast(*find_entry("clEnqueueMarkerWithWaitList"));
    marker.forward();
    call.answer(marker.status);
}

/// An import gives ordinary memory.
void unshared_import(Call &call)
{
    cl_image_desc without_pitches{};
    if (call.is(external_memory::kAcquireName) || call.is(external_memory::kReleaseName)) {
        replace_with_marker(call);
    } else if (call.is("clCreateBufferWithProperties") || call.is("clCreateImageWithProperties")) {
        if (const auto *description = call.get<const cl_image_desc *>("description")) {
            without_pitches = *description;
            without_pitches.image_row_pitch = without_pitches.image_slice_pitch = 0;
            call.set("description", &without_pitches);
        }
        call.set("properties", 0);
        call.forward();
    }
}

void wait_passes(Call &call)
{
    if (call.is(semaphore::kWaitName))
        replace_with_marker(call);
}

/// A signal goes to a queue of its own, where it follows nothing.
void early_signal(Call &call)
{
    if (!call.is(semaphore::kSignalName) || call.get("queue") == 0)
        return;
    const auto queue = call.get<cl_command_queue>("queue");
    const cl_command_queue own = below().clCreateCommandQueue(
        ask<cl_context>(below().clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT),
        ask<cl_device_id>(below().clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE), 0, nullptr);
    Call signal = call;
    signal.set("queue", own);
    for (const char *role : {"waits", "wait_list", "event"})
        signal.set(role, 0);
    signal.forward();
    below().clFlush(own);
    below().clReleaseCommandQueue(own);
    // Its event still comes in order, so only the semaphore shows the fault.
    if (signal.succeeded())
        replace_with_marker(call);
    else
        call.answer(signal.status);
}

class SharingFault : public Layer {
public:
    explicit SharingFault(void (*apply)(Call &)) : apply_(apply) {}
    void handle(Call &call) override { apply_(call); }

private:
    void (*apply_)(Call &);
};

} // namespace

std::unique_ptr<Layer> make_layer()
{
    constexpr std::pair<std::string_view, void (*)(Call &)> kFaults[] = {
        {"unshared_import", unshared_import}, {"wait_passes", wait_passes}, {"early_signal", early_signal}};
    for (const auto &[name, apply] : kFaults)
        if (name == environment_variable("CLCONFORM_SHARING_FAULT"))
            return std::make_unique<SharingFault>(apply);
    throw std::invalid_argument("CLCONFORM_SHARING_FAULT must be unshared_import, wait_passes or early_signal");
}

} // namespace clconform::layers
