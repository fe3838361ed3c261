#include "harness/hold.hpp"
#include "harness/semaphore_scenarios.hpp"
#include "support.hpp"

namespace clconform::semaphore {
namespace {

REGISTER_TEST_OVER(signal_and_wait, scenario, scenarios(),
                   .spec = "api:clEnqueueSignalSemaphoresKHR api:clEnqueueWaitSemaphoresKHR",
                   .rule = "A signal follows the commands before it, and a wait ends only after its signals.",
                   .needs = {needs_final(kExtension)})
{
    scenario.run(t, [&] {
        const Raw semaphore = t.keep(Api(t.device()).create(t.context())).get();
        return Link{semaphore, [semaphore] { return semaphore; }};
    });
}

/// Exports from a semaphore in `t.context()`, and imports into `context`.
Link exported_link(Test &t, const HandleKind &kind, cl_context context)
{
    const Api api(t.device());
    const Raw source = t.keep(api.create_exportable(t.context(), kind)).get();
    const auto import = [=, &t] {
        OsHandle handle = api.export_handle(source, kind);
        return t.keep(api.import(context, kind, handle)).get();
    };
    if (!kind.is_reference())
        return {source, import};
    return {source, [target = import()] { return target; }};
}

REGISTER_TEST_OVER(export_and_import, row, combine(round_trips(), scenarios()),
                   .spec = "api:external-semaphore-handle-types api:clGetSemaphoreHandleForTypeKHR",
                   .rule = "A wait on an imported semaphore ends only after the signal of the exported one.")
{
    const auto &[trip, scenario] = row;
    scenario.run(t, [&t, kind = trip.kind] { return exported_link(t, kind, t.context()); });
}

REGISTER_TEST_OVER(across_contexts, trip, round_trips(), .spec = "api:external-semaphore-handle-types",
                   .rule = "A semaphore's payload may be imported into another context, and orders work there.")
{
    const Api api(t.device());
    const cl_context other = t.new_context();
    const cl_command_queue other_queue = t.new_queue(0, other);
    const Link link = exported_link(t, trip.kind, other);
    for (int round = 0; round < 2; ++round) {
        Gate &gate = t.gate();
        Hold hold(gate);
        api.signal(t.queue(), {link.signalled}, {gate.event()});
        hold.expect_blocked(t, "the wait", api.wait(other_queue, {link.awaited()}));
        drain(other_queue);
    }
}

REGISTER_TEST(release_while_pending, .spec = "api:clReleaseSemaphoreKHR",
              .rule = "A released semaphore is deleted only after the commands that use it have finished.",
              .needs = {needs_final(kExtension)})
{
    const Api api(t.device());
    const cl_command_queue other = t.new_queue();
    Semaphore semaphore = api.create(t.context());
    Gate &gate = t.gate();
    Hold hold(gate);
    api.signal(t.queue(), {semaphore.get()}, {gate.event()});
    const Event wait = api.wait(other, {semaphore.get()});
    semaphore.reset();
    // A new one is likely to take the old one's memory, if that was freed.
    const Semaphore successor = api.create(t.context());
    hold.expect_blocked(t, "the wait", wait);
    drain(other);
    t.expect_equal("the payload of an unused semaphore", api.info<Payload>(successor.get(), kPayload), 0);
}

} // namespace
} // namespace clconform::semaphore
