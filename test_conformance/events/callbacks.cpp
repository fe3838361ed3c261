// Event callbacks: when they are called, with what, and what they may do.

#include "callback.hpp"
#include "support.hpp"

#include <algorithm>

namespace clconform::events {
namespace {

constexpr auto kUserEvent = "user_event";
const char *const kEventKinds[] = {kUserEvent, "clEnqueueCopyBuffer", "clEnqueueMarkerWithWaitList"};

/// An event of one of kEventKinds, which completes when the gate opens.
struct Pending {
    Pending(Test &t, std::string_view kind) : queue(t.new_queue()), gate(t.gate()), event(gate.event())
    {
        if (kind != kUserEvent)
            event = Commands(t, kind).submit(queue, {gate.event()});
    }

    void complete()
    {
        bounded("clSetUserEventStatus", [&gate = gate] { gate.open(); });
        await({event});
    }

    cl_command_queue queue;
    Gate &gate;
    cl_event event;
};

REGISTER_TEST_OVER(command_callback, function, functions(Function::kEvent), .spec = "api:clSetEventCallback",
                   .rule = "The CL_COMPLETE callback of a command is called once, when the command has completed.")
{
    Commands commands(t, function);
    cl_command_queue queue = t.new_queue();
    Gate &gate = block(t, queue);
    cl_event event = commands.submit(queue);
    const Callback &callback =
        Callback::on(t, event, CL_COMPLETE, [&supply = commands.supply] { supply.check_host(); });
    t.expect(!callback.was_called(), "the callback was called while the command was held back");
    gate.open();
    // Only a flush, so that the call does not depend on a wait.
    flush({queue});
    t.expect(eventually([&] { return is_complete(event); }), "the command did not complete after a flush");
    callback.expect_called();
    await({event});
    commands.check();
}

REGISTER_TEST_OVER(callback_status, row, combine(kEventKinds, kCallbackTypes), .spec = "api:clSetEventCallback",
                   .rule = "A callback is called once, with the status that it was set for, when its event reaches or "
                           "passes that status.",
                   .batch = 3)
{
    const auto &[kind, type] = row;
    Pending pending(t, kind);
    const Callback &callback = Callback::on(t, pending.event, type.status);
    if (type.status != CL_SUBMITTED)
        t.expect(!happens_soon([&] { return callback.was_called(); }), "it was called while its event was held back");
    pending.complete();
    callback.expect_called();
}

REGISTER_TEST_OVER(callback_set_late, kind, kEventKinds, .spec = "api:clSetEventCallback",
                   .rule = "A callback that is set after its event has completed is called all the same.", .batch = 1)
{
    Pending pending(t, kind);
    pending.complete();
    for (const CallbackType &type : kCallbackTypes)
        Callback::on(t, pending.event, type.status).expect_called();
}

REGISTER_TEST_OVER(callback_queries_event, type, kCallbackTypes, .spec = "api:clSetEventCallback",
                   .rule = "A callback may query its event, whose status is at or past the one that it was set for.",
                   .isolation = Isolation::context, .batch = 1)
{
    Pending pending(t, "clEnqueueCopyBuffer");
    // On another thread, since any of these calls may be the one that calls back.
    const Callback *&callback = t.keep<const Callback *>(nullptr);
    const Background completion("the call that called back", [&t, &callback, pending, type] {
        callback = &Callback::on(t, pending.event, type.status, [&t, event = pending.event, type] {
            const cl_int status = status_of(event);
            t.expect(status <= type.status, "the event has status {} inside its {} callback", status, type.name);
        });
        pending.gate.open();
        wait_for(pending.event);
    });
    completion.join_promptly();
    callback->expect_called();
}

REGISTER_TEST_OVER(callbacks_stack, kind, kEventKinds, .spec = "api:clSetEventCallback",
                   .rule = "Each call of clSetEventCallback adds a callback to the event, and replaces none.")
{
    Pending pending(t, kind);
    std::vector<const Callback *> callbacks(100);
    std::ranges::generate(callbacks, [&] { return &Callback::on(t, pending.event, CL_COMPLETE); });
    pending.complete();
    for (const Callback *callback : callbacks)
        callback->expect_called();
}

REGISTER_TEST_OVER(callbacks_of_many_events, order, queue_orders(), .spec = "api:clSetEventCallback",
                   .rule = "Each callback is called once for its own event, also if it is set just as that completes.")
{
    const size_t count = t.by_level(64, 256, 4096);
    Commands commands(t, "clEnqueueCopyBuffer", count);
    const Queues queues{t.new_queue(order.properties), t.new_queue(order.properties), t.new_queue(order.properties)};
    EventList events;
    std::vector<const Callback *> callbacks;
    while (events.size() < count) {
        cl_command_queue queue = t.random().pick(queues);
        events.push_back(commands.submit(queue));
        if (t.random().coin())
            CL_CHECK(clFlush(queue));
        callbacks.push_back(&Callback::on(t, events.back(), CL_COMPLETE));
    }
    await(events);
    for (const Callback *callback : callbacks)
        callback->expect_called();
    commands.check();
}

/// An event behind the gate, whose only reference is the caller's. For a user event there is nothing to hold back.
cl_event unowned_event(Test &t, std::string_view kind, cl_command_queue queue, const Gate &gate)
{
    if (kind == kUserEvent)
        return CL_RESULT(clCreateUserEvent, t.context());
    cl_event event = nullptr;
    check_status(Commands(t, kind).take().enqueue({queue, 1, gate.address(), &event}), kind);
    return event;
}

REGISTER_TEST_OVER(callback_releases_event, kind, kEventKinds, .spec = "api:clSetEventCallback api:clReleaseEvent",
                   .rule = "A callback may release the last reference to its event, which lasts until all its "
                           "callbacks have been called.",
                   .isolation = Isolation::process)
{
    for (int round = 0; round < 8; ++round) {
        Gate &gate = t.gate();
        cl_event event = unowned_event(t, kind, t.queue(), gate);
        const auto release_once = [event, is_released = std::make_shared<std::atomic_flag>()] {
            if (!is_released->test_and_set())
                CL_CHECK(clReleaseEvent(event));
        };
        std::vector<const Callback *> callbacks(3);
        std::ranges::generate(callbacks, [&] { return &Callback::on(t, event, CL_COMPLETE, release_once); });
        bounded("clSetUserEventStatus", [&gate, event, is_user = kind == std::string_view(kUserEvent)] {
            gate.open();
            if (is_user)
                CL_CHECK(clSetUserEventStatus(event, CL_COMPLETE));
        });
        drain(t.queue());
        for (const Callback *callback : callbacks)
            callback->expect_called();
    }
}

REGISTER_TEST(callback_outlives_reference, .spec = "api:clSetEventCallback api:clReleaseEvent",
              .rule = "The callbacks of a command are called although its event was released before it ran.")
{
    Gate &gate = t.gate();
    Event event(unowned_event(t, "clEnqueueCopyBuffer", t.queue(), gate));
    const Callback &callback = Callback::on(t, event, CL_COMPLETE);
    event.release();
    t.expect(!happens_soon([&] { return callback.was_called(); }), "it was called while the command was held back");
    gate.open();
    drain(t.queue());
    callback.expect_called();
}

constexpr auto kRelayRule =
    "A command that waits for a user event runs when an earlier command's callback completes it.";

/// Enqueues two commands, of which the second waits for a user event that the first one's callback completes.
Background start_relay(Test &t, Commands &commands, const Queues &queues)
{
    Gate &start = t.gate(), &relay = t.gate();
    const EventList events{commands.submit(queues.front(), {start.event()}),
                           commands.submit(queues.back(), {relay.event()})};
    const Callback &callback = Callback::on(t, events[0], CL_COMPLETE, [&relay] { relay.open(); });
    return {"the flush or the wait for the commands", [&start, &callback, queues, events] {
                start.open();
                for (cl_command_queue queue : queues)
                    CL_CHECK(clFlush(queue));
                CL_CHECK(clWaitForEvents(events.size(), events.data()));
                callback.expect_called();
            }};
}

REGISTER_TEST_OVER(callback_completes_user_event, function, functions(Function::kUsual),
                   .spec = "api:clSetEventCallback api:clSetUserEventStatus", .rule = kRelayRule, .batch = 8)
{
    Commands commands(t, function, 2);
    start_relay(t, commands, {t.new_queue(), t.new_queue()}).join();
    commands.check();
}

REGISTER_TEST(callback_unblocks_own_queue, .spec = "api:clSetEventCallback api:clSetUserEventStatus",
              .rule = kRelayRule)
{
    Commands commands(t, "clEnqueueCopyBuffer", 2);
    start_relay(t, commands, {t.new_queue()}).join_promptly();
    commands.check();
}

REGISTER_TEST_OVER(callback_enqueues, where, (std::array{"same_queue", "other_queue"}),
                   .spec = "api:clSetEventCallback",
                   .rule = "A callback may enqueue a non-blocking command that waits for its event, and flush it.")
{
    Commands commands(t, "clEnqueueCopyBuffer", 2);
    cl_command_queue queue = t.new_queue(),
                     next_queue = where == std::string_view("same_queue") ? queue : t.new_queue();
    Gate &gate = t.gate();
    cl_event first = commands.submit(queue, {gate.event()});
    Event &second = t.keep(Event());
    const Callback &callback =
        Callback::on(t, first, CL_COMPLETE, [&command = commands.take(), &second, first, next_queue] {
            CL_CHECK(command.enqueue({next_queue, 1, &first, second.out()}));
            CL_CHECK(clFlush(next_queue));
        });
    bounded("clSetUserEventStatus", [&gate] { gate.open(); });
    await({first});
    callback.expect_called();
    t.expect(eventually([&] { return is_complete(second); }), "the command from the callback did not complete");
    await({second});
    commands.check();
}

struct Registration {
    cl_event event;
    cl_int type = CL_COMPLETE;
    void(CL_CALLBACK *function)(cl_event, cl_int, void *);
};

void CL_CALLBACK count_call(cl_event, cl_int, void *calls) { ++*static_cast<std::atomic_int *>(calls); }

const Misuse<Registration> kMisuses[] = {
    {"null_event", {CL_INVALID_EVENT}, [](Registration &r, Test &) { r.event = nullptr; }},
    {"null_function", {CL_INVALID_VALUE}, [](Registration &r, Test &) { r.function = nullptr; }},
    {"queued", {CL_INVALID_VALUE}, [](Registration &r, Test &) { r.type = CL_QUEUED; }},
    {"negative_status", {CL_INVALID_VALUE}, [](Registration &r, Test &) { r.type = kFailed; }},
    {"unknown_status", {CL_INVALID_VALUE}, [](Registration &r, Test &) { r.type = 0x100; }},
};

REGISTER_TEST_OVER(set_event_callback_rejects, misuse, kMisuses, .spec = "api:clSetEventCallback",
                   .rule = "An invalid argument gives the listed error, and registers nothing.")
{
    Pending pending(t, "clEnqueueCopyBuffer");
    const Callback &control = Callback::on(t, pending.event, CL_COMPLETE);
    std::atomic_int &calls = *t.keep(std::make_unique<std::atomic_int>());
    Registration r{.event = pending.event, .function = count_call};
    misuse.spoil(r, t);
    if (!CL_EXPECT(t, clSetEventCallback(r.event, r.type, r.function, &calls), misuse.errors))
        return;
    pending.complete();
    control.expect_called();
    t.expect_equal("the calls of the refused callback", calls.load(), 0);
}

} // namespace
} // namespace clconform::events
