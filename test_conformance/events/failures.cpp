// Commands whose prerequisite fails. Once one is terminated its context may be unusable, so each case has its own, and
// no later call in it has to succeed.

#include "callback.hpp"
#include "support.hpp"

namespace clconform::events {
namespace {

/// Nothing if the driver no longer answers for the event.
std::optional<cl_int> status_if_known(cl_event event)
{
    cl_int status = kStatusUnset;
    const bool is_known =
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr) == CL_SUCCESS;
    return is_known ? std::optional(status) : std::nullopt;
}

void fail_and_flush(Gate &gate, Queues queues)
{
    bounded("clSetUserEventStatus or the flush after it", [&gate, queues = std::move(queues)] {
        gate.open(kFailed);
        for (cl_command_queue queue : queues)
            clFlush(queue);
    });
}

/// The queues may answer with an error, but they must answer.
void expect_no_hang(Test &t, Queues queues)
{
    if (t.has_failed())
        return;
    Background("clFinish after the failure", [queues = std::move(queues)] {
        for (cl_command_queue queue : queues)
            clFinish(queue);
    }).join_promptly();
}

void expect_terminated(Test &t, std::string_view what, cl_event event)
{
    promptly([&] { return status_if_known(event).value_or(kFailed) <= CL_COMPLETE; });
    const cl_int status = status_if_known(event).value_or(kFailed);
    t.expect(status < 0, "{} has status {} after a user event in its wait list failed", what, status);
}

REGISTER_TEST_OVER(command_terminated, function, functions(Function::kUsual), .spec = "api:clSetUserEventStatus",
                   .rule = "A negative status of a user event terminates the commands that wait for it.",
                   .isolation = Isolation::context, .batch = 8)
{
    Supply &supply = Supply::of(t, function);
    const Command &command = supply.command();
    cl_command_queue queue = t.new_queue();
    Gate &gate = t.gate();
    cl_event event = submit(supply, command, queue, {completed_user_event(t), gate.event()});
    fail_and_flush(gate, {queue});
    expect_terminated(t, "the command", event);
    expect_no_hang(t, {queue});
    supply.check_host();
}

REGISTER_TEST_OVER(
    all_waiters_terminated, order, queue_orders(), .spec = "api:clSetUserEventStatus",
    .rule = "A negative status of a user event terminates all the commands that wait for it, in any queue.",
    .isolation = Isolation::context)
{
    Supply &supply = Supply::of(t, function_named("clEnqueueReadBuffer"));
    const std::array commands{&supply.command(), &supply.command(), &supply.command(), &supply.command()};
    const Queues queues{t.new_queue(order.properties), t.new_queue(order.properties)};
    Gate &gate = t.gate();
    EventList events;
    for (const Command *command : commands)
        events.push_back(submit(supply, *command, queues[events.size() % 2], {gate.event()}));
    fail_and_flush(gate, queues);
    for (size_t i = 0; i < events.size() && !t.has_failed(); ++i)
        expect_terminated(t, fmt::format("read {}", i), events[i]);
    expect_no_hang(t, queues);
    supply.check_host();
}

const char *const kMoments[] = {"before", "during"};

/// Once a command is terminated its queue may be gone, which a driver may report in its own way.
enum class Victim : uint8_t { user_event, command };

/// Fails the gate before the call or while it blocks, and expects an error.
void expect_told(Test &t, const char *name, Victim victim, Gate &gate, std::string_view moment,
                 std::function<cl_int()> call)
{
    if (moment == "before")
        gate.open(kFailed);
    const Background waiter(name, [&t, name, victim, call = std::move(call)] {
        const cl_int status = call();
        const bool is_own_error = victim == Victim::command && status < 0;
        t.expect_status(name, status, {is_own_error ? status : CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST});
    });
    happens_soon([&] { return waiter.has_returned(); });
    bounded("clSetUserEventStatus", [&gate] { gate.open(kFailed); });
    waiter.join_promptly();
}

REGISTER_TEST_OVER(
    blocking_call_fails, row, combine(functions(Function::kBlocking), kMoments),
    .spec = "api:clEnqueueReadBuffer api:clEnqueueMapBuffer api:clEnqueueReadImage api:clEnqueueMapImage "
            "api:clEnqueueSVMMemcpy api:clEnqueueSVMMap",
    .rule = "A blocking call with a failed event in its wait list gives an error, and reads or maps nothing.",
    .isolation = Isolation::context, .batch = 4)
{
    const auto &[function, moment] = row;
    if (moment == std::string_view("during"))
        skip_if_it_may_return_early(t, function);
    Supply &supply = Supply::of(t, function);
    const Command &command = supply.command();
    cl_command_queue queue = t.new_queue();
    Gate &gate = t.gate();
    expect_told(t, function.name, Victim::command, gate, moment,
                [&command, queue, list = std::array{completed_user_event(t), gate.event()}] {
                    return command.enqueue({queue, 2, list.data(), nullptr, CL_TRUE});
                });
    expect_no_hang(t, {queue});
    supply.check_host();
    if (!t.has_failed())
        command.settle(false);
}

REGISTER_TEST_OVER(wait_fails, row, combine(std::array{"first", "last", "command"}, kMoments),
                   .spec = "api:clWaitForEvents",
                   .rule = "A wait gives CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST if any of its events has failed, "
                           "or any error if a command was terminated.",
                   .isolation = Isolation::context)
{
    const auto &[place, moment] = row;
    Gate &gate = t.gate();
    EventList list{completed_user_event(t), completed_user_event(t)};
    cl_event failing = gate.event();
    const Victim victim = place == std::string_view("command") ? Victim::command : Victim::user_event;
    if (victim == Victim::command)
        failing = Commands(t, "clEnqueueCopyBuffer").submit(t.new_queue(), {failing});
    list.insert(place == std::string_view("first") ? list.begin() : list.end(), failing);
    expect_told(t, "clWaitForEvents", victim, gate, moment,
                [list] { return clWaitForEvents(list.size(), list.data()); });
}

REGISTER_TEST_OVER(callback_on_failure, kind, (std::array{"user_event", "user_event_late", "command"}),
                   .spec = "api:clSetEventCallback",
                   .rule = "The CL_COMPLETE callback of an event that fails is called, with a negative status.",
                   .isolation = Isolation::context, .batch = 1)
{
    Supply &supply = Supply::of(t, function_named("clEnqueueCopyBuffer"));
    cl_command_queue queue = t.new_queue();
    Gate &gate = t.gate();
    cl_event event =
        kind == std::string_view("command") ? submit(supply, supply.command(), queue, {gate.event()}) : gate.event();
    if (kind == std::string_view("user_event_late"))
        gate.open(kFailed);
    const Callback &callback = Callback::on(t, event, CL_COMPLETE);
    fail_and_flush(gate, {queue});
    callback.expect_told_of_failure();
    expect_no_hang(t, {queue});
}

} // namespace
} // namespace clconform::events
