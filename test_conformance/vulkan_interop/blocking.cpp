#include "handover.hpp"
#include "harness/hold.hpp"
#include "harness/relay.hpp"
#include "imports.hpp"

namespace clconform {
namespace {

constexpr size_t kWords = 16384;
constexpr cl_uint kRounds = 3;

/// Memory that both APIs work on, the semaphores that pass it between them, and a kernel that is already built.
struct Shared {
    Shared(Test &t, const HandoverKind &kind, const Kernel &declared)
        : exported(t.keep(Exported(t, first_memory_kind(t), kWords * sizeof(cl_uint)))), resource(exported.in_vulkan()),
          memory(t.keep(exported.import())), handover(t.keep(Handover(t, kind, t.context()))), kernel(declared)
    {
    }

    Exported &exported;
    vulkan::Resource &resource;
    cl_mem memory;
    Handover &handover;
    cl_kernel kernel;
};

/// A sync fd cannot be exported from Vulkan while its signal is held back.
bool can_hold_vulkan(const HandoverKind &kind) { return kind.signals_opencl() && kind.semaphores->is_reference(); }

REGISTER_TEST_OVER(wait_blocks_until_vulkan_signals, kind, only(handover_kinds(), can_hold_vulkan),
                   .spec = "api:clEnqueueWaitSemaphoresKHR api:external-semaphore-handle-types",
                   .rule = "A wait, and the commands behind it, do not finish before Vulkan signals.",
                   .needs = needs_memory_import())
{
    const Shared s(t, kind, t.kernel(relay::kStepKernel));
    for (cl_uint round = 0; round < kRounds; ++round) {
        s.resource.submit_step(round, {.signal = s.handover.vulkan_signal(), .is_held = true});
        relay::step(s.exported.contents, round);
        Hold hold([&] { s.resource.let_go(); });
        const Event wait = s.handover.to_opencl(s.resource, t.queue());
        acquire(t, t.queue(), {s.memory});
        t.run(s.kernel, kWords, {s.memory, ~round});
        relay::step(s.exported.contents, ~round);
        release(t, t.queue(), {s.memory});
        CL_CHECK(clFlush(t.queue()));
        hold.expect_blocked(t, "OpenCL's wait", wait);
        drain(t.queue());
        s.exported.expect_in_vulkan();
    }
}

REGISTER_TEST_OVER(signal_follows_opencl_work, kind, only(handover_kinds(), std::mem_fn(&HandoverKind::signals_vulkan)),
                   .spec = "api:clEnqueueSignalSemaphoresKHR api:external-semaphore-handle-types",
                   .rule = "Vulkan does not see a signal before the commands ahead of it have finished.",
                   .needs = needs_memory_import())
{
    const Shared s(t, kind, t.kernel(relay::kChurnKernel));
    for (cl_uint round = 0; round < kRounds; ++round) {
        relay::churn(s.exported.contents, relay::kLongChurn);
        Gate &gate = t.gate();
        Hold hold(gate);
        acquire(t, t.queue(), {s.memory}, {gate.event()});
        t.run(s.kernel, 1, {s.memory, relay::kLongChurn});
        release(t, t.queue(), {s.memory});
        s.resource.submit_read({.wait = s.handover.to_vulkan(t.queue())});
        hold.expect_blocked(t, "Vulkan's read", [&] { return s.resource.is_idle(); });
        t.expect_bytes("the contents that Vulkan sees", s.resource.read_result(), s.exported.contents);
        drain(t.queue());
    }
}

} // namespace
} // namespace clconform
