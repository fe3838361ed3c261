#include "support.hpp"

namespace clconform::events {
namespace {

std::function<void()> flushing(Queues queues)
{
    return [queues = std::move(queues)] {
        for (cl_command_queue queue : queues)
            CL_CHECK(clFlush(queue));
    };
}

cl_event submit_call(Test &t, const char *name, const std::function<cl_int(const Submission &)> &enqueue,
                     cl_command_queue queue, EventList after)
{
    Event &event = t.keep(Event());
    bounded(name, [=, &event, after = std::move(after)]() mutable {
        const Events events{after, event.out()};
        check_status(enqueue({queue, events.count(), events.list(), events.event}), name);
        // The list is the application's again.
        for (volatile cl_event &member : after)
            member = nullptr;
    });
    return event;
}

} // namespace

std::vector<QueueOrder> queue_orders()
{
    return {{"in_order", 0}, {"out_of_order", kOutOfOrder, {needs::out_of_order_queue()}}};
}

cl_command_queue_properties loosest_order(const Device &device) { return device.queue_properties() & kOutOfOrder; }

Function function_named(std::string_view name)
{
    return only(functions(), [&](const Function &function) { return function.name == name; }).at(0);
}

void skip_if_it_may_return_early(Test &t, const Function &function)
{
    if (std::string_view(function.name).starts_with("clEnqueueWrite") && t.device().version() < Version{3, 0})
        t.skip("before OpenCL 3.0, a blocking write may return once it has copied the host's memory");
}

Commands::Commands(Test &t, const Function &function, size_t count) : supply(Supply::of(t, function))
{
    while (commands_.size() < count)
        commands_.push_back(&supply.command());
}

const Command &Commands::take()
{
    const Command &command = *commands_.at(taken_++);
    command.apply();
    return command;
}

cl_event Commands::submit(cl_command_queue queue, EventList after)
{
    return events::submit(supply, take(), queue, std::move(after));
}

cl_event submit(Supply &supply, const Command &command, cl_command_queue queue, EventList after)
{
    cl_event event = submit_call(supply.t, supply.function.name, command.enqueue, queue, std::move(after));
    if (event == nullptr && supply.function.has(Function::kEvent))
        throw Failure(fmt::format("{} succeeded, but returned no event", supply.function.name));
    return event;
}

cl_event marker(Test &t, cl_command_queue queue, EventList after)
{
    const auto enqueue = [](const Submission &s) {
        return clEnqueueMarkerWithWaitList(s.queue, s.count, s.list, s.event);
    };
    return submit_call(t, "clEnqueueMarkerWithWaitList", enqueue, queue, std::move(after));
}

cl_event completed_user_event(Test &t)
{
    Gate &gate = t.gate();
    gate.open();
    return gate.event();
}

void flush(Queues queues) { bounded("clFlush", flushing(std::move(queues))); }

void await(EventList events, Where where)
{
    const auto call = [events = std::move(events), where] {
        check_status(clWaitForEvents(events.size(), events.data()), "clWaitForEvents", where);
    };
    bounded("clWaitForEvents", call, where);
}

void expect_complete(Test &t, const EventList &events, std::string_view when, Where where)
{
    for (size_t i = 0; i < events.size(); ++i)
        t.expect_equal(fmt::format("the status of event {} {}", i, when), status_of(events[i]), CL_COMPLETE, where);
}

void expect_held_until(Test &t, Gate &gate, const Queues &queues, const std::vector<Held> &commands, Where where)
{
    // A flush may block for as long as the gate is closed.
    const Background flushes("clFlush", flushing(queues));
    expect_held(t, commands, CL_RUNNING, where);
    gate.open();
    flushes.join(where);
}

} // namespace clconform::events
