// The queue on which a command buffer executes: substitution, simultaneous use and profiling.

#include "fixture/accumulator.hpp"
#include "harness/hold.hpp"

namespace clconform::command_buffer {
namespace {

constexpr auto kSpec = "api:clEnqueueCommandBufferKHR";

struct Substitution {
    const char *name;
    cl_command_queue (*recording_queue)(Test &);
    cl_command_queue_properties substitute;
    Needs needs;
};

template <cl_command_queue_properties Properties>
cl_command_queue queue_with(Test &t)
{
    return executing_queue(t, Properties);
}

std::vector<Substitution> substitutions()
{
    const Need any_properties = needs::command_buffers(revision::kQueueCheckedAtEnqueue);
    const Need in_order = needs::executing_queue(kInOrder), out_of_order = needs::executing_queue(kOutOfOrder);
    return {
        {"both_in_order", queue_with<kInOrder>, kInOrder, {in_order}},
        {"both_out_of_order", queue_with<kOutOfOrder>, kOutOfOrder, {out_of_order}},
        {"both_profiling", queue_with<kProfiling>, kProfiling, {}},
        {"adds_profiling", queue_with<kInOrder>, kProfiling, {any_properties}},
        {"drops_profiling", queue_with<kProfiling>, kInOrder, {any_properties}},
        {"to_out_of_order", queue_with<kInOrder>, kOutOfOrder, {any_properties, in_order, out_of_order}},
        {"to_in_order", queue_with<kOutOfOrder>, kInOrder, {any_properties, needs::out_of_order_queue(), in_order}},
        {"recorded_with_unsupported",
         [](Test &t) { return executing_queue(t, unsupported_properties(t.device())); },
         kInOrder,
         {any_properties, needs::an_unsupported_property()}},
        {"recorded_without_required",
         [](Test &t) { return t.new_queue(); },
         kInOrder,
         {any_properties, needs::a_required_property()}},
    };
}

REGISTER_TEST_OVER(substitute_queue, row, substitutions(), .spec = kSpec,
                   .rule = "A command buffer executes on the queue given to the enqueue, in the order that it was "
                           "recorded with, and does not wait for its default queue.",
                   .needs = {needs::command_buffers()})
{
    Accumulator data(t);
    wait_for(data.enqueue(t.queue(), 1));
    CommandBuffer buffer(t, row.recording_queue(t));
    buffer.append(data.step(2, Accumulator::Pace::slow));
    buffer.append(data.step(3));
    buffer.finalize();

    cl_command_queue substitute = executing_queue(t, row.substitute);
    block(t, buffer.queue());
    Gate &gate = block(t, substitute);
    const Event event = buffer.enqueue({}, {substitute});
    t.expect_equal("the event's queue", CL_QUERY(cl_command_queue, clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE),
                   substitute);
    expect_held(t, substitute, event);
    wait_for(data.enqueue(t.queue(), 4));
    gate.open();
    if (t.expect(eventually([&] { return status_of(event) == CL_COMPLETE; }),
                 "it did not complete while its default queue was blocked"))
        data.expect_steps({1, 4, 2, 3});
}

REGISTER_TEST(substitution_is_temporary, .spec = kSpec,
              .rule = "A substitute serves one enqueue; the next without one uses the default queue.",
              .needs = {needs::command_buffers()})
{
    Accumulator data(t);
    const CommandBuffer buffer = one_step(t, data, 1);
    wait_for(buffer.enqueue({}, {executing_queue(t)}));

    Gate &gate = block(t, buffer.queue());
    const Event event = buffer.enqueue();
    t.expect_equal("the event's queue", CL_QUERY(cl_command_queue, clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE),
                   buffer.queue());
    expect_held(t, buffer.queue(), event);
    gate.open();
    wait_for(event);
    data.expect_steps({1, 1});
}

constexpr const char *kQueueCounts[] = {"one_queue", "several_queues"};

REGISTER_TEST_OVER(simultaneous_use, row, combine(both_orders(), kQueueCounts), .spec = kSpec,
                   .rule = "With the simultaneous-use flag, several runs may be in flight, and each executes once.",
                   .needs = {needs::command_buffers(), needs::simultaneous_use()})
{
    constexpr cl_uint kRuns = 4;
    const auto &[order, queue_count] = row;
    Accumulator data(t);
    const CommandBuffer buffer = one_step(t, data, 1, executing_queue(t, order.properties), {kFlags, kSimultaneousUse});

    std::vector<std::pair<Gate *, Event>> runs;
    while (runs.size() < kRuns) {
        cl_command_queue queue = queue_count == kQueueCounts[0] ? buffer.queue() : executing_queue(t, order.properties);
        Gate &gate = t.gate();
        runs.emplace_back(&gate, buffer.enqueue({gate.event()}, {queue}));
        CL_CHECK(clFlush(queue));
    }
    // All are in flight with no dependency between them, but are let go one by one: they modify the same buffer.
    for (const auto &[gate, event] : runs) {
        t.expect(status_of(event) > CL_COMPLETE, "a run ended before its own wait list had completed");
        gate->open();
        wait_for(event);
        data.expect_steps({1});
    }
}

cl_ulong time_of(cl_event event, cl_profiling_info moment)
{
    return CL_QUERY(cl_ulong, clGetEventProfilingInfo, event, moment);
}

void expect_no_profile(Test &t, cl_event event)
{
    cl_ulong time = 0;
    CL_EXPECT(t, clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, nullptr),
              {CL_PROFILING_INFO_NOT_AVAILABLE});
}

struct Profiled {
    const char *name;
    cl_command_queue_properties recorded;
    bool substitutes;
    Needs needs{};
};

std::vector<Profiled> profiled_queues()
{
    return {{"default_queue", kProfiling, false},
            {"like_substitute", kProfiling, true},
            {"only_substitute", 0, true, {needs::command_buffers(revision::kQueueCheckedAtEnqueue)}}};
}

REGISTER_TEST_OVER(
    profiling_times, row, profiled_queues(), .spec = "api:clGetEventProfilingInfo api:clEnqueueCommandBufferKHR",
    .rule = "Each run is queued, submitted, started and ended in that order, between the commands before "
            "and after it.",
    .needs = {needs::command_buffers()})
{
    Accumulator data(t);
    const CommandBuffer buffer = one_step(t, data, 2, executing_queue(t, row.recorded));
    cl_command_queue queue = row.substitutes ? executing_queue(t, kProfiling) : buffer.queue();
    for (int run = 0; run < 2; ++run) {
        Gate &gate = t.gate();
        const Event before = data.enqueue(queue, 1, {gate.event()});
        const Event event = buffer.enqueue({before}, row.substitutes ? Queues{queue} : Queues{});
        const Event after = data.enqueue(queue, 3, {event});
        expect_no_profile(t, event);
        gate.open();
        CL_CHECK(clFinish(queue));
        data.expect_steps({1, 2, 3});

        const cl_ulong queued = time_of(event, CL_PROFILING_COMMAND_QUEUED),
                       submitted = time_of(event, CL_PROFILING_COMMAND_SUBMIT),
                       started = time_of(event, CL_PROFILING_COMMAND_START),
                       ended = time_of(event, CL_PROFILING_COMMAND_END);
        t.expect(queued <= submitted && submitted <= started && started <= ended,
                 "queued at {}, submitted at {}, started at {}, ended at {}", queued, submitted, started, ended);
        const cl_ulong earliest = time_of(before, CL_PROFILING_COMMAND_END),
                       latest = time_of(after, CL_PROFILING_COMMAND_START);
        t.expect(earliest <= started && ended <= latest,
                 "it ran from {} to {}, between commands that ended at {} and started at {}", started, ended, earliest,
                 latest);
    }
}

REGISTER_TEST(profiling_not_enabled, .spec = "api:clGetEventProfilingInfo",
              .rule = "A run on a queue without profiling has no profile.",
              .needs = {needs::command_buffers(), needs::optional_profiling()})
{
    Accumulator data(t);
    const CommandBuffer buffer = one_step(t, data, 1);
    const Event event = buffer.enqueue();
    wait_for(event);
    expect_no_profile(t, event);
    data.expect_steps({1});
}

} // namespace
} // namespace clconform::command_buffer
