// The errors that every clEnqueue* function shares. Of invalid objects, only NULL binds a driver.

#include "harness/claims.hpp"
#include "support.hpp"

namespace clconform::events {
namespace {

/// A submission that is valid as it stands.
struct Call {
    cl_command_queue queue;
    EventList list{};
    cl_uint count = 2;
    bool has_list = true, has_event = false;
};

struct Spoiler {
    const char *name;
    bool (*applies)(const Function &);
    cl_int error;
    void (*spoil)(Call &, Test &);
    Needs needs{};
};

cl_command_queue device_queue(Test &t)
{
    const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, kOutOfOrder | CL_QUEUE_ON_DEVICE, 0};
    return t.keep(CL_CREATE(clCreateCommandQueueWithProperties, t.context(), t.device().id(), properties));
}

std::vector<Spoiler> spoilers()
{
    const auto all = [](const Function &) { return true; };
    const auto usual = [](const Function &f) { return f.has(Function::kUsual); };
    const auto wait_for_events = [](const Function &f) { return f.parameters == Function::kWaitList; };
    const auto old_marker = [](const Function &f) { return f.parameters == Function::kEvent; };
    const auto with_contexts = [](const Function &f) { return f.refuses_foreign_events(); };
    const auto no_list = [](Call &c, Test &) { c.count = 1, c.has_list = false; };
    const auto no_count = [](Call &c, Test &) { c.count = 0; };
    return {
        {"null_queue", all, CL_INVALID_COMMAND_QUEUE, [](Call &c, Test &) { c.queue = nullptr; }},
        {"device_queue",
         all,
         CL_INVALID_COMMAND_QUEUE,
         [](Call &c, Test &t) { c.queue = device_queue(t); },
         {needs::device_queues()}},
        {"count_without_list", usual, CL_INVALID_EVENT_WAIT_LIST, no_list},
        {"count_without_list", wait_for_events, CL_INVALID_VALUE, no_list},
        {"list_without_count", usual, CL_INVALID_EVENT_WAIT_LIST, no_count},
        {"list_without_count", wait_for_events, CL_INVALID_VALUE, no_count},
        {"empty_list", wait_for_events, CL_INVALID_VALUE, [](Call &c, Test &) { c.count = 0, c.has_list = false; }},
        {"null_first_event", usual, CL_INVALID_EVENT_WAIT_LIST, [](Call &c, Test &) { c.list.front() = nullptr; }},
        {"null_last_event", usual, CL_INVALID_EVENT_WAIT_LIST, [](Call &c, Test &) { c.list.back() = nullptr; }},
        {"nowhere_for_event", old_marker, CL_INVALID_VALUE, [](Call &c, Test &) { c.has_event = false; }},
        // The area `context` has one that is complete, and last.
        {"pending_foreign_event", with_contexts, CL_INVALID_CONTEXT,
         [](Call &c, Test &t) { c.list.front() = t.gate(t.new_context()).event(); }},
    };
}

auto spoiled_calls()
{
    return only(combine(functions(), spoilers()),
                [](const auto &row) { return std::get<1>(row).applies(std::get<0>(row)); });
}

REGISTER_TEST_OVER(enqueue_rejects, row, spoiled_calls(),
                   .spec = "api:introduction-error-codes api:valid-object-definition",
                   .rule = "An enqueue with an invalid queue or wait list gives the error in the function's list, "
                           "has no effect, and leaves the queue usable.",
                   .batch = 32)
{
    const auto &[function, spoiler] = row;
    Commands control(t, function);
    cl_command_queue queue = t.new_queue();
    Call call{queue, {completed_user_event(t), completed_user_event(t)}};
    // Only where one is required. What becomes of the event is a test of its own.
    call.has_event = function.parameters == Function::kEvent;
    control.submit(queue, call.list);
    drain(queue);
    control.check();

    spoiler.spoil(call, t);
    const Errors errors =
        spoiler.error == CL_INVALID_CONTEXT ? foreign_errors(function, t.device()) : Errors{spoiler.error};
    const Command &command = control.supply.command();
    cl_event &event = t.keep<cl_event>(nullptr);
    bounded(function.name, [&t, &command, &event, name = function.name, call, errors] {
        const Submission spoiled{call.queue, call.count, call.has_list ? call.list.data() : nullptr,
                                 call.has_event ? &event : nullptr};
        t.expect_status(name, command.enqueue(spoiled), errors);
    });
    if (t.has_failed())
        return;
    drain(queue);
    control.supply.check({&command}, false);
}

REGISTER_TEST_OVER(refused_enqueue_has_no_event, function, functions(Function::kUsual), .spec = "api:event-objects",
                   .rule = "An enqueue that fails returns no event.")
{
    Supply &supply = Supply::of(t, function);
    const Command &command = supply.command();
    cl_event &event = t.keep<cl_event>(nullptr);
    const auto list = std::array{completed_user_event(t), cl_event{}};
    bounded(function.name, [&t, &command, &event, name = function.name, queue = t.queue(), list] {
        t.expect_status(name, command.enqueue({queue, 2, list.data(), &event}), {CL_INVALID_EVENT_WAIT_LIST});
    });
    if (!t.has_failed() && t.expect(event == nullptr, "the call failed, but stored an event handle"))
        command.settle(false);
}

struct QueueCall {
    const char *name;
    cl_int(CL_API_CALL *call)(cl_command_queue);
};

const QueueCall kQueueCalls[] = {{"clFlush", clFlush}, {"clFinish", clFinish}};

REGISTER_TEST_OVER(queue_call_rejects, row,
                   combine(kQueueCalls,
                           only(spoilers(), [](const Spoiler &s) { return s.error == CL_INVALID_COMMAND_QUEUE; })),
                   .spec = "api:clFlush api:clFinish",
                   .rule = "A flush or a finish of what is not a valid host queue gives CL_INVALID_COMMAND_QUEUE.")
{
    const auto &[function, spoiler] = row;
    Call call{.queue = t.queue()};
    check_status(function.call(call.queue), function.name);
    spoiler.spoil(call, t);
    bounded(function.name, [&t, function = function, queue = call.queue] {
        t.expect_status(function.name, function.call(queue), {CL_INVALID_COMMAND_QUEUE});
    });
}

} // namespace
} // namespace clconform::events
