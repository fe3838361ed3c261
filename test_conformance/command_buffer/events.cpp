// An enqueued command buffer among other commands: its wait list, its event, and the order of its queue.

#include "fixture/accumulator.hpp"
#include "harness/hold.hpp"

#include <atomic>

namespace clconform::command_buffer {
namespace {

constexpr auto kSpec = "api:clEnqueueCommandBufferKHR";

/// A command buffer that has run once, so that no compilation delays a run that ought to be held back.
CommandBuffer warm_step(Test &t, Accumulator &data, cl_uint addend, cl_command_queue queue,
                        const Properties &properties = {})
{
    CommandBuffer buffer = one_step(t, data, addend, queue, properties);
    buffer.run();
    data.expect_steps({addend});
    return buffer;
}

constexpr size_t kListLengths[] = {1, 3};

REGISTER_TEST_OVER(waits_for_user_events, row, combine(both_orders(), kListLengths), .spec = kSpec,
                   .rule = "No command executes before every event in the wait list has completed.",
                   .needs = {needs::command_buffers()})
{
    const auto &[order, length] = row;
    Accumulator data(t);
    const CommandBuffer buffer = warm_step(t, data, 1, executing_queue(t, order.properties));
    for (size_t last = 0; last < length && !t.has_failed(); ++last) {
        std::vector<Gate *> gates;
        std::vector<cl_event> list;
        while (list.size() < length)
            list.push_back(gates.emplace_back(&t.gate())->event());
        const Event event = buffer.enqueue(list);
        for (Gate *gate : gates)
            if (gate != gates[last])
                gate->open();
        expect_held(t, buffer.queue(), event);
        wait_for(data.enqueue(t.queue(), 2));
        gates[last]->open();
        wait_for(event);
        data.expect_steps({2, 1});
    }
}

REGISTER_TEST_OVER(empty_buffer_waits, order, both_orders(), .spec = kSpec,
                   .rule = "An enqueue completes only after its wait list, even if there is no command to execute.",
                   .needs = {needs::command_buffers()})
{
    CommandBuffer buffer(t, executing_queue(t, order.properties));
    buffer.finalize();
    Gate &gate = t.gate();
    const Event event = buffer.enqueue({gate.event()});
    expect_held(t, buffer.queue(), event);
    gate.open();
    wait_for(event);
}

enum class Work { ordinary, first_buffer, second_buffer };

struct Pair {
    const char *name;
    Work earlier, later;
    Needs needs{};
};

std::vector<Pair> pairs()
{
    return {{"ordinary_then_buffer", Work::ordinary, Work::first_buffer},
            {"buffer_then_ordinary", Work::first_buffer, Work::ordinary},
            {"two_buffers", Work::first_buffer, Work::second_buffer},
            {"same_buffer_twice", Work::first_buffer, Work::first_buffer, {needs::second_enqueue()}}};
}

/// What makes the later submission wait for the earlier.
struct Dependency {
    const char *name;
    cl_command_queue_properties order;
    bool by_event, by_barrier, on_second_queue;
    Needs needs{needs::executing_queue(order)};
};

std::vector<Dependency> dependencies()
{
    return {{"in_order_queue", kInOrder, false, false, false},
            {"event", kOutOfOrder, true, false, false},
            {"barrier", kOutOfOrder, false, true, false},
            {"event_of_second_queue", kInOrder, true, false, true}};
}

REGISTER_TEST_OVER(submission_order, row, combine(pairs(), dependencies()), .spec = kSpec,
                   .rule = "An enqueued command buffer is ordered like any command, by its queue, events and barriers.",
                   .needs = {needs::command_buffers()})
{
    const auto &[pair, dependency] = row;
    Accumulator data(t);
    cl_command_queue first_queue = executing_queue(t, dependency.order);
    cl_command_queue second_queue = dependency.on_second_queue ? executing_queue(t, dependency.order) : first_queue;
    const auto addend = [](Work work) { return 1 + static_cast<cl_uint>(work); };
    const CommandBuffer first =
        warm_step(t, data, addend(Work::first_buffer), first_queue,
                  pair.earlier == pair.later ? allowing_second_enqueue(t.device()) : Properties{});
    const CommandBuffer second = warm_step(t, data, addend(Work::second_buffer), second_queue);
    const auto submit = [&](Work work, cl_command_queue queue, const std::vector<cl_event> &after) {
        if (work == Work::ordinary)
            return data.enqueue(queue, addend(work), after);
        return (work == Work::first_buffer ? first : second).enqueue(after, {queue});
    };

    Gate &gate = t.gate();
    const Event earlier = submit(pair.earlier, first_queue, {gate.event()});
    if (dependency.by_barrier)
        CL_CHECK(clEnqueueBarrierWithWaitList(first_queue, 0, nullptr, nullptr));
    CL_CHECK(clFlush(first_queue));
    const Event later =
        submit(pair.later, second_queue, dependency.by_event ? std::vector{earlier.get()} : std::vector<cl_event>{});
    expect_held(t, second_queue, later);
    // Whatever ran too early now shows in the result, even if its event did not complete.
    wait_for(data.enqueue(t.queue(), 10));
    gate.open();
    wait_for(later);
    data.expect_steps({10, addend(pair.earlier), addend(pair.later)});
}

/// Enqueues two command buffers, and returns when both are known to have finished.
struct Completion {
    const char *name;
    void (*await)(Test &, const CommandBuffer &, const CommandBuffer &);
    Needs needs{};
};

std::vector<Completion> completions()
{
    return {
        {"wait_for_one",
         [](Test &, const CommandBuffer &a, const CommandBuffer &b) {
             a.run();
             b.run();
         }},
        {"wait_for_several",
         [](Test &, const CommandBuffer &a, const CommandBuffer &b) {
             const Event first = a.enqueue(), second = b.enqueue();
             CL_CHECK(clWaitForEvents(2, std::array{first.get(), second.get()}.data()));
         }},
        {"finish",
         [](Test &, const CommandBuffer &a, const CommandBuffer &b) {
             for (const CommandBuffer *buffer : {&a, &b})
                 CL_CHECK(buffer->api().enqueue(0, nullptr, *buffer, 0, nullptr, nullptr));
             CL_CHECK(clFinish(a.queue()));
         }},
        {"marker",
         [](Test &, const CommandBuffer &a, const CommandBuffer &b) {
             const Event first = a.enqueue(), second = b.enqueue();
             Event marker;
             CL_CHECK(clEnqueueMarkerWithWaitList(a.queue(), 0, nullptr, marker.out()));
             wait_for(marker);
         }},
        {"flush",
         [](Test &, const CommandBuffer &a, const CommandBuffer &b) {
             const Event first = a.enqueue(), second = b.enqueue();
             CL_CHECK(clFlush(a.queue()));
             if (!eventually([&] { return status_of(first) == CL_COMPLETE && status_of(second) == CL_COMPLETE; }))
                 throw Failure("the command buffers did not complete after clFlush");
         }},
    };
}

REGISTER_TEST_OVER(completion, row, combine(both_orders(), completions()),
                   .spec = "api:clEnqueueCommandBufferKHR api:clFlush api:clFinish",
                   .rule = "Each way of waiting for a command also waits for all of a command buffer.",
                   .needs = {needs::command_buffers()})
{
    const auto &[order, completion] = row;
    Accumulator first(t), second = first.sibling();
    wait_for(first.enqueue(t.queue(), 1));
    CommandBuffer a(t, executing_queue(t, order.properties)), b(t, a.queue());
    a.record(first.step(2, Accumulator::Pace::slow));
    b.record(second.step(3, Accumulator::Pace::slow));
    a.finalize();
    b.finalize();
    completion.await(t, a, b);
    second.expect_steps({3});
    first.expect_steps({1, 2});
}

struct EventQuery {
    const char *name;
    void (*check)(Test &, const CommandBuffer &, cl_event held, Gate &);
};

constexpr EventQuery kEventQueries[] = {
    {"command_type",
     [](Test &t, const CommandBuffer &, cl_event event, Gate &) {
         t.expect_equal("the type", CL_QUERY(cl_command_type, clGetEventInfo, event, CL_EVENT_COMMAND_TYPE),
                        kCommandType);
     }},
    {"command_queue",
     [](Test &t, const CommandBuffer &buffer, cl_event event, Gate &) {
         t.expect_equal("the queue", CL_QUERY(cl_command_queue, clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE),
                        buffer.queue());
     }},
    {"context",
     [](Test &t, const CommandBuffer &, cl_event event, Gate &) {
         t.expect_equal("the context", CL_QUERY(cl_context, clGetEventInfo, event, CL_EVENT_CONTEXT), t.context());
     }},
    {"execution_status",
     [](Test &t, const CommandBuffer &, cl_event event, Gate &gate) {
         const cl_int held = status_of(event);
         t.expect(held == CL_QUEUED || held == CL_SUBMITTED, "the status is {} while the wait list is incomplete",
                  held);
         gate.open();
         wait_for(event);
         t.expect_equal("the status after waiting", status_of(event), CL_COMPLETE);
     }},
    {"reference_count",
     [](Test &t, const CommandBuffer &, cl_event event, Gate &) {
         // The driver may hold references of its own, and take or drop them at any time.
         CL_CHECK(clRetainEvent(event));
         const Event second_reference(event);
         const auto count = CL_QUERY(cl_uint, clGetEventInfo, event, CL_EVENT_REFERENCE_COUNT);
         t.expect(count >= 2, "the count is {} while the application holds 2 references", count);
     }},
};

REGISTER_TEST_OVER(event_info, query, kEventQueries, .spec = "api:clGetEventInfo",
                   .rule = "The event of an enqueue describes the command buffer as one command.",
                   .needs = {needs::command_buffers()})
{
    Accumulator data(t);
    const CommandBuffer buffer = one_step(t, data, 1);
    Gate &gate = t.gate();
    const Event event = buffer.enqueue({gate.event()});
    query.check(t, buffer, event, gate);
    gate.open();
    wait_for(event);
    data.expect_steps({1});
}

struct Calls {
    std::atomic<unsigned> count = 0;
    std::atomic<cl_int> status = CL_QUEUED;
    std::atomic<cl_event> event = nullptr;

    static void CL_CALLBACK note(cl_event event, cl_int status, void *state)
    {
        Calls &calls = *static_cast<Calls *>(state);
        calls.event = event;
        calls.status = status;
        ++calls.count;
    }
};

constexpr const char *kWatched[] = {"returned_event", "user_event"};

REGISTER_TEST_OVER(event_callback, watched, kWatched, .spec = "api:clSetEventCallback api:clEnqueueCommandBufferKHR",
                   .rule = "A CL_COMPLETE callback runs once, when its event has completed.",
                   .needs = {needs::command_buffers()})
{
    Accumulator data(t);
    const CommandBuffer buffer = warm_step(t, data, 1, executing_queue(t));
    Gate &gate = t.gate();
    const Event event = buffer.enqueue({gate.event()});
    cl_event target = watched == kWatched[0] ? event.get() : gate.event();
    Calls &calls = *t.keep(std::make_unique<Calls>());
    CL_CHECK(clSetEventCallback(target, CL_COMPLETE, Calls::note, &calls));
    expect_held(t, buffer.queue(), event);
    t.expect_equal("calls while held back", calls.count.load(), 0);

    gate.open();
    wait_for(event);
    if (!t.expect(eventually([&] { return calls.count > 0; }), "the callback did not run"))
        return;
    data.expect_steps({1});
    t.expect_equal("calls", calls.count.load(), 1);
    t.expect_equal("its status", calls.status.load(), CL_COMPLETE);
    t.expect_equal("its event", calls.event.load(), target);
}

} // namespace
} // namespace clconform::command_buffer
