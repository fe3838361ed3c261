// How the host learns that commands are over: their status, clWaitForEvents, clFlush and clFinish.

#include "support.hpp"

#include <algorithm>

namespace clconform::events {
namespace {

auto some_functions()
{
    return std::array{function_named("clEnqueueNDRangeKernel"), function_named("clEnqueueReadBuffer"),
                      function_named("clEnqueueWriteBuffer")};
}

EventList submit_many(Commands &commands, cl_command_queue queue, size_t count, const EventList &after = {})
{
    EventList events(count);
    std::ranges::generate(events, [&] { return commands.submit(queue, after); });
    return events;
}

REGISTER_TEST_OVER(
    status_advances, row, combine(some_functions(), queue_orders()), .spec = "api:clGetEventInfo api:clFlush",
    .rule = "A status only moves from CL_QUEUED towards CL_COMPLETE, and a flush is enough to get there.")
{
    constexpr size_t kCommands = 16;
    const auto &[function, order] = row;
    Commands commands(t, function, kCommands);
    cl_command_queue queue = t.new_queue(order.properties);
    Gate &gate = t.gate();
    const EventList events = submit_many(commands, queue, kCommands, {gate.event()});
    std::vector<cl_int> latest(kCommands, CL_QUEUED);
    const auto observe = [&] {
        for (size_t i = 0; i < kCommands; ++i) {
            const cl_int status = status_of(events[i]);
            t.expect(status >= CL_COMPLETE && status <= latest[i], "command {} went from status {} to {}", i, latest[i],
                     status);
            latest[i] = status;
        }
        return std::ranges::max(latest) <= CL_COMPLETE;
    };
    t.expect(!observe(), "the commands completed while they were held back");
    gate.open();
    observe();
    flush({queue});
    t.expect(eventually(observe), "the commands did not complete after a flush");
    await(events);
    observe();
    commands.check();
}

REGISTER_TEST_OVER(wait_completes_earlier_commands, function, some_functions(), .spec = "api:clWaitForEvents",
                   .rule = "After a wait for the last command of an in-order queue, all before it are complete.")
{
    constexpr size_t kCommands = 16;
    Commands commands(t, function, kCommands);
    const EventList events = submit_many(commands, t.new_queue(), kCommands);
    await({events.back()});
    expect_complete(t, events, "after a wait for the last");
    commands.check();
}

const size_t kPlaces[] = {0, 1, 2};

REGISTER_TEST_OVER(
    wait_for_each, row, combine(some_functions(), kPlaces), .spec = "api:clWaitForEvents api:clFlush",
    .rule = "clWaitForEvents flushes the queue of each of its events, and returns when all are complete.")
{
    const auto &[function, held_place] = row;
    Commands commands(t, function, std::size(kPlaces));
    Gate &gate = t.gate();
    EventList events;
    for (const size_t place : kPlaces)
        events.push_back(commands.submit(t.new_queue(), place == held_place ? EventList{gate.event()} : EventList{}));
    expect_blocks_until(t, gate, "clWaitForEvents",
                        [events] { CL_CHECK(clWaitForEvents(events.size(), events.data())); });
    expect_complete(t, events, "after the wait");
    commands.check();
}

REGISTER_TEST_OVER(finish_waits_for_each, row, combine(some_functions(), queue_orders()), .spec = "api:clFinish",
                   .rule = "clFinish returns when every command in the queue is complete, not only the last.")
{
    const auto &[function, order] = row;
    Commands commands(t, function, 3);
    cl_command_queue queue = t.new_queue(order.properties);
    Gate &gate = t.gate();
    const EventList events{commands.submit(queue), commands.submit(queue, {gate.event()}), commands.submit(queue)};
    expect_blocks_until(t, gate, "clFinish", [queue] { CL_CHECK(clFinish(queue)); });
    expect_complete(t, events, "after clFinish");
    commands.check();
}

REGISTER_TEST_OVER(blocking_call_flushes, function, functions(Function::kBlocking), .spec = "api:clFlush",
                   .rule = "A blocking call flushes all of its queue, even commands that it does not wait for.",
                   .needs = {needs::out_of_order_queue()})
{
    Commands commands(t, function, 2);
    cl_command_queue queue = t.new_queue(kOutOfOrder);
    cl_event earlier = commands.submit(queue);
    bounded(function.name, [&command = commands.take(), queue, name = function.name] {
        check_status(command.enqueue({.queue = queue, .blocking = CL_TRUE}), name);
    });
    t.expect(eventually([&] { return is_complete(earlier); }), "the command before the blocking call did not complete");
    drain(queue);
    commands.check();
}

REGISTER_TEST_OVER(long_wait_list, name,
                   (std::array{"clEnqueueCopyBuffer", "clEnqueueMarkerWithWaitList", "clEnqueueBarrierWithWaitList"}),
                   .spec = "api:execution-model-sync",
                   .rule = "A wait list may be long and may repeat an event, and its last member counts too.")
{
    Commands commands(t, name);
    cl_command_queue queue = t.new_queue();
    std::vector<Gate *> gates(300);
    std::ranges::generate(gates, [&] { return &t.gate(); });
    EventList list;
    for (const Gate *gate : gates)
        list.insert(list.end(), gate == gates.front() ? 2 : 1, gate->event());
    cl_event event = commands.submit(queue, list);
    for (Gate *gate : std::span(gates).first(gates.size() - 1))
        gate->open();
    expect_held_until(t, *gates.back(), {queue}, {{"the command", event}});
    list.push_back(event);
    await(list);
    commands.check();
}

struct WaitCall {
    EventList list;
    cl_uint count = 2;
};

const Misuse<WaitCall> kMisuses[] = {
    {"list_without_count", {CL_INVALID_VALUE}, [](WaitCall &c, Test &) { c.count = 0; }},
    {"count_without_list", {CL_INVALID_VALUE}, [](WaitCall &c, Test &) { c = {{}, 1}; }},
    {"empty_list", {CL_INVALID_VALUE}, [](WaitCall &c, Test &) { c = {{}, 0}; }},
    {"null_first_event", {CL_INVALID_EVENT}, [](WaitCall &c, Test &) { c.list.front() = nullptr; }},
    {"null_last_event", {CL_INVALID_EVENT}, [](WaitCall &c, Test &) { c.list.back() = nullptr; }},
    {"foreign_command",
     {CL_INVALID_CONTEXT},
     [](WaitCall &c, Test &t) { c.list.front() = marker(t, t.new_queue(0, t.new_context())); }},
};

REGISTER_TEST_OVER(wait_for_events_rejects, misuse, kMisuses, .spec = "api:clWaitForEvents",
                   .rule = "An invalid list gives the listed error.")
{
    WaitCall c{{marker(t, t.queue()), completed_user_event(t)}};
    await(c.list);
    misuse.spoil(c, t);
    bounded("clWaitForEvents",
            [&t, c, errors = misuse.errors] { CL_EXPECT(t, clWaitForEvents(c.count, Events{c.list}.list()), errors); });
}

} // namespace
} // namespace clconform::events
