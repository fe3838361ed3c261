// Markers and barriers, and chains of commands that they link over queues and devices.

#include "harness/device_sets.hpp"
#include "support.hpp"

#include <algorithm>

namespace clconform::events {
namespace {

/// Markers and barriers that wait for all before them, if they are given no list.
auto without_list()
{
    return std::array{function_named("clEnqueueMarkerWithWaitList"), function_named("clEnqueueMarker"),
                      function_named("clEnqueueBarrierWithWaitList"), function_named("clEnqueueBarrier")};
}

auto barriers()
{
    return only(functions(), [](const Function &function) { return function.type == CL_COMMAND_BARRIER; });
}

REGISTER_TEST_OVER(waits_for_all_earlier, row, combine(without_list(), queue_orders()),
                   .spec = "api:markers-barriers-waiting-for-events",
                   .rule = "A marker or a barrier with no list waits for every command before it in its queue.")
{
    constexpr size_t kEarlier = 3;
    const auto &[function, order] = row;
    Commands copies(t, "clEnqueueCopyBuffer", kEarlier * (kEarlier + 1)), points(t, function, kEarlier);
    Gate &gate = t.gate();
    Queues queues;
    EventList earlier, ends;
    std::vector<Held> held;
    for (size_t held_place = 0; held_place < kEarlier; ++held_place) {
        cl_command_queue queue = queues.emplace_back(t.new_queue(order.properties));
        for (size_t place = 0; place < kEarlier; ++place)
            earlier.push_back(copies.submit(queue, place == held_place ? EventList{gate.event()} : EventList{}));
        cl_event point = points.submit(queue);
        ends.push_back(point != nullptr ? point : copies.submit(queue));
        held.push_back({fmt::format("what follows copy {} of {}", held_place, kEarlier), ends.back()});
    }
    expect_held_until(t, gate, queues, held);
    await(ends);
    expect_complete(t, earlier, "after a wait for what follows it");
    copies.check();
}

REGISTER_TEST_OVER(barrier_holds_later, row, combine(barriers(), queue_orders()),
                   .spec = "api:markers-barriers-waiting-for-events",
                   .rule = "No command after a barrier starts before the barrier is complete, whatever its own list.")
{
    const auto &[function, order] = row;
    Commands kernels(t, "clEnqueueNDRangeKernel", 5), barrier(t, function);
    cl_command_queue queue = t.new_queue(order.properties);
    Gate &gate = t.gate();
    cl_event earlier = kernels.submit(queue, {gate.event()});
    barrier.submit(queue, {earlier});
    const EventList later{kernels.submit(queue), kernels.submit(queue, {completed_user_event(t)}),
                          kernels.submit(queue)};
    // A second barrier, which has nothing to wait for, must not take the place of the first.
    CL_CHECK(clEnqueueBarrierWithWaitList(queue, 1, std::array{completed_user_event(t)}.data(), nullptr));
    cl_event last = kernels.submit(queue);
    expect_held_until(t, gate, {queue},
                      {{"the first kernel after the barrier", later[0]},
                       {"a kernel with a list of its own", later[1]},
                       {"the third kernel after the barrier", later[2]},
                       {"a kernel after a second barrier", last}});
    drain(queue);
    kernels.check();
}

REGISTER_TEST_OVER(nothing_to_wait_for, row, combine(without_list(), queue_orders()),
                   .spec = "api:markers-barriers-waiting-for-events",
                   .rule = "A marker or a barrier in a new or a finished queue completes, and lets later commands run.")
{
    const auto &[function, order] = row;
    Commands points(t, function, 2), copies(t, "clEnqueueCopyBuffer", 2);
    cl_command_queue queue = t.new_queue(order.properties);
    for (int round = 0; round < 2; ++round) {
        if (cl_event point = points.submit(queue)) {
            await({point});
            expect_complete(t, {point}, "after the wait");
        }
        copies.submit(queue);
        drain(queue);
    }
    copies.check();
}

REGISTER_TEST_OVER(marker_ignores_later, order, queue_orders(), .spec = "api:clEnqueueMarkerWithWaitList api:clFlush",
                   .rule = "A flushed marker completes although a later command is held back.", .batch = 1)
{
    Commands copies(t, "clEnqueueCopyBuffer", 2);
    cl_command_queue queue = t.new_queue(order.properties);
    copies.submit(queue);
    cl_event point = marker(t, queue);
    Gate &gate = t.gate();
    copies.submit(queue, {gate.event()});
    // A flush may block for as long as the gate is closed.
    const Background flusher("clFlush", [queue] { CL_CHECK(clFlush(queue)); });
    t.expect(promptly([&] { return is_complete(point); }), "the marker did not complete");
    gate.open();
    flusher.join();
    drain(queue);
    copies.check();
}

/// Makes the next command in `to` follow the last one in `from`, and returns the list that it must be given.
struct Link {
    const char *name;
    EventList (*make)(Test &, cl_command_queue from, cl_event last, cl_command_queue to);
};

const Link kLinks[] = {
    {"wait_list", [](Test &, cl_command_queue, cl_event last, cl_command_queue) { return EventList{last}; }},
    {"marker", [](Test &t, cl_command_queue from, cl_event, cl_command_queue) { return EventList{marker(t, from)}; }},
    {"marker_with_list",
     [](Test &t, cl_command_queue, cl_event last, cl_command_queue to) { return EventList{marker(t, to, {last})}; }},
    {"old_marker",
     [](Test &t, cl_command_queue from, cl_event, cl_command_queue) {
         Event &event = t.keep(Event());
         CL_CHECK(clEnqueueMarker(from, event.out()));
         return EventList{event};
     }},
    {"barrier",
     [](Test &, cl_command_queue, cl_event last, cl_command_queue to) {
         CL_CHECK(clEnqueueBarrierWithWaitList(to, 1, &last, nullptr));
         return EventList{};
     }},
    {"wait_for_events",
     [](Test &, cl_command_queue, cl_event last, cl_command_queue to) {
         CL_CHECK(clEnqueueWaitForEvents(to, 1, &last));
         return EventList{};
     }},
};

/// Passes data along a row of buffers, with each copy in the next queue.
void expect_chain(Test &t, cl_context context, const Device &device, const Queues &queues, const Link &link)
{
    constexpr size_t kCopies = 8, kBytes = 4096;
    MemoryModel model(t, context, t.new_queue(0, context, &device));
    std::vector<const ModelBuffer *> buffers(kCopies + 1);
    std::ranges::generate(buffers, [&] { return &model.buffer(kBytes); });
    Gate &gate = t.gate(context);
    std::vector<Held> held;
    for (size_t i = 0; i < kCopies; ++i) {
        cl_command_queue queue = queues[i % queues.size()];
        const EventList after =
            i == 0 ? EventList{gate.event()} : link.make(t, queues[(i - 1) % queues.size()], held.back().event, queue);
        const CopyBuffer copy{buffers[i], buffers[i + 1], 0, 0, kBytes};
        Event &event = t.keep(Event());
        CL_CHECK(enqueue(queue, copy, {after, event.out()}));
        model.apply(copy);
        held.push_back({fmt::format("copy {}", i), event});
    }
    expect_held_until(t, gate, queues, held);
    await({held.back().event});
    model.check();
}

struct Spread {
    const char *name;
    size_t queues;
};

const Spread kSpreads[] = {{"one_queue", 1}, {"three_queues", 3}};
constexpr auto kChainRule = "Commands that events link run one after another, and each sees what the last one wrote.";

REGISTER_TEST_OVER(chain, row, combine(kLinks, kSpreads, queue_orders()), .spec = "api:execution-model-sync",
                   .rule = kChainRule)
{
    const auto &[link, spread, order] = row;
    Queues queues;
    while (queues.size() < spread.queues)
        queues.push_back(t.new_queue(order.properties));
    expect_chain(t, t.context(), t.device(), queues, link);
}

REGISTER_TEST_OVER(chain_over_devices, row, combine(kLinks, device_sources()), .spec = "api:execution-model-sync",
                   .rule = kChainRule)
{
    const auto &[link, source] = row;
    const std::vector<Device> devices = source.devices(t);
    cl_context context = context_of(t, devices);
    Queues queues;
    for (const Device &device : devices)
        queues.push_back(t.new_queue(loosest_order(device), context, &device));
    expect_chain(t, context, devices.front(), queues, link);
}

REGISTER_TEST_OVER(queues_are_independent, order, queue_orders(), .spec = "api:execution-model-sync",
                   .rule = "A queue that is held back does not stop another queue of its context.")
{
    Commands commands(t, "clEnqueueNDRangeKernel", 2);
    cl_command_queue held = t.new_queue(order.properties);
    Gate &gate = t.gate();
    cl_event waiting = commands.submit(held, {gate.event()});
    const Background flusher("clFlush", [held] { CL_CHECK(clFlush(held)); });
    happens_soon([&] { return flusher.has_returned(); });
    await({commands.submit(t.new_queue(order.properties))});
    t.expect(status_of(waiting) > CL_RUNNING, "the held kernel started along with the one in the other queue");
    gate.open();
    flusher.join();
    await({waiting});
    commands.check();
}

} // namespace
} // namespace clconform::events
