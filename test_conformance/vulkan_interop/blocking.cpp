#include "handover.hpp"
#include "harness/hold.hpp"
#include "harness/relay.hpp"
#include "imports.hpp"

namespace clconform {
namespace {

constexpr size_t kWords = 16384;
constexpr cl_uint kRounds = 3;

/// A sync fd cannot be exported from Vulkan while its signal is held back.
bool can_hold_vulkan(const HandoverKind &kind) { return kind.signals_opencl() && kind.semaphores->is_reference(); }

REGISTER_TEST_OVER(wait_blocks_until_vulkan_signals, kind, only(handover_kinds(), can_hold_vulkan),
                   .spec = "api:clEnqueueWaitSemaphoresKHR api:external-semaphore-handle-types",
                   .rule = "A wait, and the commands behind it, do not finish before Vulkan signals.",
                   .needs = needs_memory_import())
{
    const Kernel kernel = t.kernel(relay::kStepKernel);
    Exported &exported = t.keep(Exported(t, first_memory_kind(t), kWords * sizeof(cl_uint)));
    vulkan::Resource &resource = exported.in_vulkan();
    const cl_mem memory = t.keep(exported.import());
    Handover &handover = t.keep(Handover(t, kind, t.context()));
    const cl_kernel built = kernel;

    for (cl_uint round = 0; round < kRounds; ++round) {
        resource.submit_step(round, {.signal = handover.vulkan_signal(), .is_held = true});
        relay::step(exported.contents, round);
        Hold hold([&] { resource.let_go(); });
        const Event wait = handover.to_opencl(resource, t.queue());
        acquire(t, t.queue(), {memory});
        t.run(built, kWords, {memory, ~round});
        relay::step(exported.contents, ~round);
        release(t, t.queue(), {memory});
        CL_CHECK(clFlush(t.queue()));
        hold.expect_blocked(t, "OpenCL's wait", wait);
        drain(t.queue());
        exported.expect_in_vulkan();
    }
}

REGISTER_TEST_OVER(signal_follows_opencl_work, kind, only(handover_kinds(), std::mem_fn(&HandoverKind::signals_vulkan)),
                   .spec = "api:clEnqueueSignalSemaphoresKHR api:external-semaphore-handle-types",
                   .rule = "Vulkan does not see a signal before the commands ahead of it have finished.",
                   .needs = needs_memory_import())
{
    const Kernel kernel = t.kernel(relay::kChurnKernel);
    Exported &exported = t.keep(Exported(t, first_memory_kind(t), kWords * sizeof(cl_uint)));
    vulkan::Resource &resource = exported.in_vulkan();
    const cl_mem memory = t.keep(exported.import());
    Handover &handover = t.keep(Handover(t, kind, t.context()));
    const cl_kernel built = kernel;

    for (cl_uint round = 0; round < kRounds; ++round) {
        relay::churn(exported.contents, relay::kLongChurn);
        Gate &gate = t.gate();
        Hold hold(gate);
        acquire(t, t.queue(), {memory}, {gate.event()});
        t.run(built, 1, {memory, relay::kLongChurn});
        release(t, t.queue(), {memory});
        resource.submit_read({.wait = handover.to_vulkan(t.queue())});
        hold.expect_blocked(t, "Vulkan's read", [&] { return resource.is_idle(); });
        t.expect_bytes("the contents that Vulkan sees", resource.read_result(), exported.contents);
        drain(t.queue());
    }
}

} // namespace
} // namespace clconform
