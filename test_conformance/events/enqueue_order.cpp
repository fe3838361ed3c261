// What every clEnqueue* function owes: a true event, and no start before its prerequisites.

#include "support.hpp"

namespace clconform::events {
namespace {

/// An event that ends with the command. A function that returns none is a barrier, so a marker behind it will do.
cl_event submit_watched(Commands &commands, cl_command_queue queue, EventList after = {})
{
    cl_event own = commands.submit(queue, std::move(after));
    return own != nullptr ? own : marker(commands.supply.t, queue);
}

REGISTER_TEST_OVER(command_event, function, functions(Function::kEvent),
                   .spec = "api:event-command-type-table api:clGetEventInfo",
                   .rule = "A command's event reports its type, its queue and its context, and is complete once the "
                           "command has taken effect.")
{
    Commands commands(t, function);
    cl_command_queue queue = t.new_queue(loosest_order(t.device()));
    cl_event event = commands.submit(queue);
    const bool has_own_type = function.type != CL_COMMAND_SVM_MIGRATE_MEM || t.device().version() >= Version{3, 0};
    const auto expect_identity = [&](const std::string &when) {
        if (has_own_type)
            t.expect_equal("its type " + when, CL_QUERY(cl_command_type, clGetEventInfo, event, CL_EVENT_COMMAND_TYPE),
                           function.type);
        t.expect_equal("its queue " + when, CL_QUERY(cl_command_queue, clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE),
                       queue);
        t.expect_equal("its context " + when, CL_QUERY(cl_context, clGetEventInfo, event, CL_EVENT_CONTEXT),
                       t.context());
    };
    expect_identity("before the wait");
    await({event});
    commands.check();
    expect_complete(t, {event}, "after the wait");
    expect_identity("after the wait");
}

REGISTER_TEST_OVER(command_without_event, function, functions(Function::kUsual), .spec = "api:clFinish",
                   .rule = "A command for which no event is asked still waits for its list, and clFinish completes it.")
{
    Commands commands(t, function);
    cl_command_queue queue = t.new_queue(loosest_order(t.device()));
    Gate &gate = t.gate();
    bounded(function.name, [&command = commands.take(), &gate, queue, name = function.name] {
        check_status(command.enqueue({queue, 1, gate.address()}), name);
    });
    expect_blocks_until(t, gate, "clFinish", [queue] { CL_CHECK(clFinish(queue)); });
    commands.check();
}

REGISTER_TEST_OVER(command_waits_for_each, function, functions(Function::kWaitList), .spec = "api:execution-model-sync",
                   .rule = "A command does not start until every event in its wait list is complete.")
{
    constexpr size_t kMembers = 3;
    Commands commands(t, function, kMembers);
    Gate &last = t.gate(), &early = t.gate();
    Queues queues;
    std::vector<Held> held;
    EventList events;
    for (size_t place = 0; place < kMembers; ++place) {
        // One member is complete from the start, one completes next, and the one at `place` does last.
        EventList list{completed_user_event(t), early.event()};
        list.insert(list.begin() + place, last.event());
        queues.push_back(t.new_queue(place == 1 ? loosest_order(t.device()) : 0));
        events.push_back(submit_watched(commands, queues.back(), list));
        held.push_back({fmt::format("the command that waits for member {} of its list", place), events.back()});
    }
    early.open();
    expect_held_until(t, last, queues, held);
    await(events);
    commands.check();
}

REGISTER_TEST_OVER(command_follows, function, functions(Function::kUsual), .spec = "api:execution-model-sync",
                   .rule = "A command starts after, and sees the writes of, the command before it in an in-order "
                           "queue, those in its wait list, and those before a barrier.")
{
    Commands commands(t, function, 3);
    const Queues queues{t.new_queue(), t.new_queue(), t.new_queue(loosest_order(t.device())), t.new_queue()};
    Gate &gate = block(t, queues[0]);
    for (const MemoryCommand &fill : commands.supply.overwrites()) {
        check_status(enqueue(queues[0], fill), describe(fill));
        apply_to_model(fill);
    }
    cl_event written = marker(t, queues[0]);
    CL_CHECK(clEnqueueBarrierWithWaitList(queues[2], 1, &written, nullptr));
    const EventList events{commands.submit(queues[0]), commands.submit(queues[1], {written}),
                           commands.submit(queues[2], {completed_user_event(t)})};
    cl_event follower = marker(t, queues[3], events);
    expect_held_until(t, gate, queues,
                      {{"the command in the same in-order queue", events[0]},
                       {"the command that waits for another queue", events[1]},
                       {"the command behind a barrier", events[2]},
                       {"a marker that waits for the commands", follower}});
    await({follower});
    expect_complete(t, events, "after a wait for a marker that lists it");
    commands.check();
}

REGISTER_TEST_OVER(command_blocks, row, combine(functions(Function::kBlocking), std::array{"wait_list", "queue"}),
                   .spec = "api:clFlush",
                   .rule = "A blocking call flushes its queue, and returns only when its command is complete.")
{
    const auto &[function, obstacle] = row;
    skip_if_it_may_return_early(t, function);
    const bool is_listed = obstacle == std::string_view("wait_list");
    Commands commands(t, function);
    cl_command_queue queue = t.new_queue();
    Gate &gate = is_listed ? t.gate() : block(t, queue);
    Event &event = t.keep(Event());
    const Submission blocking{queue, is_listed ? 1U : 0U, is_listed ? gate.address() : nullptr, event.out(), CL_TRUE};
    expect_blocks_until(t, gate, function.name, [&command = commands.take(), blocking, name = function.name] {
        check_status(command.enqueue(blocking), name);
    });
    commands.supply.check_host();
    expect_complete(t, {event}, "after the call");
    await({event});
    commands.check();
}

} // namespace
} // namespace clconform::events
