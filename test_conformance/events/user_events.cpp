// User events: their queries, their one change of status, and their use from other threads.

#include "support.hpp"

#include <algorithm>
#include <climits>

namespace clconform::events {
namespace {

struct Outcome {
    const char *name;
    cl_int status;
};

const Outcome kOutcomes[] = {{"complete", CL_COMPLETE}, {"minus_1", -1}, {"minus_5", kFailed}, {"least", INT_MIN}};

REGISTER_TEST_OVER(user_event_status, outcome, kOutcomes, .spec = "api:clCreateUserEvent api:clSetUserEventStatus",
                   .rule = "A user event belongs to its context and to no queue, starts as CL_SUBMITTED, and takes the "
                           "status that it is given.",
                   .isolation = Isolation::context)
{
    const Event event(clCreateUserEvent(t.context(), nullptr));
    if (!t.expect(event != nullptr, "clCreateUserEvent returned NULL without an errcode_ret"))
        return;
    t.expect_equal<cl_command_type>("its type", CL_QUERY(cl_command_type, clGetEventInfo, event, CL_EVENT_COMMAND_TYPE),
                                    CL_COMMAND_USER);
    t.expect_equal("its queue", CL_QUERY(cl_command_queue, clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE), nullptr);
    t.expect_equal("its context", CL_QUERY(cl_context, clGetEventInfo, event, CL_EVENT_CONTEXT), t.context());
    t.expect_equal("its first status", status_of(event), CL_SUBMITTED);
    CL_CHECK(clSetUserEventStatus(event, outcome.status));
    t.expect_equal("its new status", status_of(event), outcome.status);
}

REGISTER_TEST(create_user_event_rejects, .spec = "api:clCreateUserEvent",
              .rule = "A context that is not valid gives NULL and CL_INVALID_CONTEXT.")
{
    completed_user_event(t);
    CL_EXPECT_REJECTED(t, {CL_INVALID_CONTEXT}, clCreateUserEvent, nullptr);
}

struct Change {
    Gate &gate;
    cl_event event = gate.event();
    cl_int status = CL_COMPLETE;
};

/// A command that has not run, so that nothing but its kind is wrong with its event.
void use_command_event(Change &c, Test &t) { c.event = marker(t, t.queue(), {c.gate.event()}); }

const Misuse<Change> kMisuses[] = {
    {"null_event", {CL_INVALID_EVENT}, [](Change &c, Test &) { c.event = nullptr; }},
    {"command_event", {CL_INVALID_EVENT}, use_command_event},
    {"running", {CL_INVALID_VALUE}, [](Change &c, Test &) { c.status = CL_RUNNING; }},
    {"submitted", {CL_INVALID_VALUE}, [](Change &c, Test &) { c.status = CL_SUBMITTED; }},
    {"queued", {CL_INVALID_VALUE}, [](Change &c, Test &) { c.status = CL_QUEUED; }},
    {"greatest", {CL_INVALID_VALUE}, [](Change &c, Test &) { c.status = INT_MAX; }},
};

REGISTER_TEST_OVER(set_user_event_status_rejects, misuse, kMisuses, .spec = "api:clSetUserEventStatus",
                   .rule = "An invalid argument gives the listed error, and does not use up the one change of status.")
{
    Change c{t.gate()};
    misuse.spoil(c, t);
    if (!CL_EXPECT(t, clSetUserEventStatus(c.event, c.status), misuse.errors))
        return;
    t.expect_equal("the status after the refusal", status_of(c.gate.event()), CL_SUBMITTED);
    c.gate.open();
    expect_complete(t, {c.gate.event()}, "after a valid change");
}

const Outcome kEndings[] = {{"complete", CL_COMPLETE}, {"failed", kFailed}};

REGISTER_TEST_OVER(user_event_set_twice, row, combine(kEndings, kEndings), .spec = "api:clSetUserEventStatus",
                   .rule = "A second change of a user event's status gives CL_INVALID_OPERATION, and the first stands.",
                   .isolation = Isolation::context)
{
    const auto &[first, second] = row;
    Gate &gate = t.gate();
    gate.open(first.status);
    CL_EXPECT(t, clSetUserEventStatus(gate.event(), second.status), {CL_INVALID_OPERATION});
    t.expect_equal("its status", status_of(gate.event()), first.status);
}

REGISTER_TEST_OVER(
    user_event_holds_queues, order, queue_orders(), .spec = "api:clCreateUserEvent",
    .rule = "A user event holds back every command that waits for it, and may be released once it is set.")
{
    constexpr size_t kCommands = 12;
    Commands commands(t, "clEnqueueNDRangeKernel", kCommands);
    const Queues queues{t.new_queue(order.properties), t.new_queue(order.properties), t.new_queue(order.properties)};
    // The commands wait for the gate too, so that the user event is gone before any of them starts.
    Gate &gate = t.gate();
    Event user = CL_CREATE(clCreateUserEvent, t.context());
    EventList events;
    std::vector<Held> held;
    for (size_t i = 0; i < kCommands; ++i) {
        events.push_back(commands.submit(queues[i % queues.size()], {user, gate.event()}));
        held.push_back({fmt::format("kernel {}", i), events.back()});
    }
    CL_CHECK(clSetUserEventStatus(user, CL_COMPLETE));
    user.release();
    expect_held_until(t, gate, queues, held);
    await(events);
    commands.check();
}

REGISTER_TEST(
    user_event_wakes_threads, .spec = "api:clWaitForEvents api:clSetUserEventStatus",
    .rule = "Every thread that waits for a user event, or for a command behind it, returns when another sets it.")
{
    Commands commands(t, "clEnqueueReadBuffer");
    Gate &gate = t.gate();
    cl_event read = commands.submit(t.new_queue(), {gate.event()});
    std::vector<Background> waiters;
    for (cl_event event : {gate.event(), gate.event(), gate.event(), read})
        waiters.emplace_back("clWaitForEvents", [event] { wait_for(event); });
    t.expect(!happens_soon([&] { return std::ranges::any_of(waiters, &Background::has_returned); }),
             "a wait returned before the user event was set");
    gate.open();
    for (const Background &waiter : waiters)
        waiter.join();
    commands.check();
}

REGISTER_TEST(user_event_set_during_enqueue, .spec = "api:clSetUserEventStatus",
              .rule = "A command runs even if another thread sets its user event just as it is enqueued.")
{
    const size_t rounds = t.by_level(32, 200, 5000);
    Commands commands(t, "clEnqueueCopyBuffer", rounds);
    cl_command_queue queue = t.new_queue();
    for (size_t round = 0; round < rounds; ++round) {
        Gate &gate = t.gate();
        const Background opener("clSetUserEventStatus", [&gate] { gate.open(); });
        Event event;
        CL_CHECK(commands.take().enqueue({queue, 1, gate.address(), event.out()}));
        opener.join();
        await({event});
    }
    commands.check();
}

} // namespace
} // namespace clconform::events
