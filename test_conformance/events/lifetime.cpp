// Events and queues that are released before their commands are over.

#include "support.hpp"

namespace clconform::events {
namespace {

REGISTER_TEST_OVER(event_released_early, function, functions(Function::kUsual), .spec = "api:clReleaseEvent",
                   .rule = "A command whose event is released still runs, and still holds back those that wait for it.")
{
    Commands commands(t, function);
    const Queues queues{t.new_queue(), t.new_queue()};
    Gate &gate = t.gate();
    Event &event = t.keep(Event());
    bounded(function.name, [&command = commands.take(), &gate, &event, queue = queues[0], name = function.name] {
        check_status(command.enqueue({queue, 1, gate.address(), event.out()}), name);
    });
    cl_event follower = marker(t, queues[1], {event});
    event.release();
    // It would take the place of an event that was freed too soon.
    completed_user_event(t);
    t.expect(status_of(follower) > CL_RUNNING,
             "a marker that waits for the command started when its event was released");
    gate.open();
    flush(queues);
    await({follower});
    commands.check();
}

REGISTER_TEST(event_retained, .spec = "api:clRetainEvent api:clReleaseEvent",
              .rule = "An event stays valid for as long as one reference to it is left.")
{
    Event first = enqueue_marker(t.queue());
    CL_CHECK(clRetainEvent(first));
    const Event second(first.get());
    drain(t.queue());
    first.release();
    for (int i = 0; i < 8; ++i)
        t.gate();
    t.expect_equal<cl_command_type>(
        "its type", CL_QUERY(cl_command_type, clGetEventInfo, second, CL_EVENT_COMMAND_TYPE), CL_COMMAND_MARKER);
    expect_complete(t, {second}, "after one of its two references was released");
    await({marker(t, t.queue(), {second})});
}

REGISTER_TEST_OVER(queue_released_early, order, queue_orders(), .spec = "api:clReleaseCommandQueue",
                   .rule = "Releasing a queue flushes it. Its commands complete, and their events stay usable.")
{
    constexpr size_t kCommands = 32;
    Commands commands(t, "clEnqueueNDRangeKernel", kCommands + 1);
    // No gate holds the commands back, since a queue may not be released while a user event is pending.
    Queue &queue = t.keep(t.device().create_queue(t.context(), order.properties));
    EventList events;
    while (events.size() < kCommands)
        events.push_back(commands.submit(queue));
    bounded("clReleaseCommandQueue", [&queue] { queue.release(); });
    cl_event follower = commands.submit(t.new_queue(), events);
    await({follower});
    expect_complete(t, events, "after a wait for a command that lists it");
    await(events);
    commands.check();
}

} // namespace
} // namespace clconform::events
