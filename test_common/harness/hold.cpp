#include "harness/hold.hpp"

#include <algorithm>
#include <future>
#include <thread>

namespace clconform {
namespace {

using namespace std::chrono_literals;

constexpr auto kStuckAfter = 10s, kOverdueAfter = 2s;
/// No verdict depends on these two: if either is too short, a fault goes unseen in that round.
constexpr auto kBlockedAfter = 100ms, kTimeToRunEarly = 15ms;

/// Sleeps are counted, not the clock, so that a stalled host does not use up the driver's time.
bool holds_within(std::chrono::microseconds patience, const std::function<bool()> &holds)
{
    std::chrono::microseconds slept{};
    while (!holds()) {
        if (slept > patience)
            return false;
        const auto pause = 50us + slept / 8;
        std::this_thread::sleep_for(pause);
        slept += pause;
    }
    return true;
}

} // namespace

bool eventually(const std::function<bool()> &holds) { return holds_within(kStuckAfter, holds); }
bool promptly(const std::function<bool()> &holds) { return holds_within(kOverdueAfter, holds); }
bool happens_soon(const std::function<bool()> &mistake) { return holds_within(kTimeToRunEarly, mistake); }

cl_int status_of(cl_event event) { return CL_QUERY(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS); }

bool is_complete(cl_event event, Where where)
{
    const cl_int status = status_of(event);
    if (status < 0)
        throw Failure("a command ended with " + status_name(status), where);
    return status == CL_COMPLETE;
}

bool ends_soon(cl_event event)
{
    return happens_soon([&] { return status_of(event) <= CL_COMPLETE; });
}

void wait_for(cl_event event, Where where) { check_status(clWaitForEvents(1, &event), "clWaitForEvents", where); }

Event enqueue_marker(cl_command_queue queue, Where where)
{
    Event marker;
    check_status(clEnqueueMarkerWithWaitList(queue, 0, nullptr, marker.out()), "clEnqueueMarkerWithWaitList", where);
    return marker;
}

void drain(cl_command_queue queue, Where where)
{
    const Event last = enqueue_marker(queue, where);
    check_status(clFlush(queue), "clFlush", where);
    if (!eventually([&] { return is_complete(last, where); }))
        throw Failure("the queue is stuck, although all that its commands wait for has been flushed", where);
    check_status(clFinish(queue), "clFinish", where);
}

Gate &block(Test &t, cl_command_queue queue)
{
    Gate &gate = t.gate(CL_QUERY(cl_context, clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT));
    CL_CHECK(clEnqueueBarrierWithWaitList(queue, 1, gate.address(), nullptr));
    return gate;
}

void expect_held(Test &t, const std::vector<Held> &commands, cl_int forbidden, Where where)
{
    const auto is_early = [&](const Held &command) { return status_of(command.event) <= forbidden; };
    happens_soon([&] { return std::ranges::any_of(commands, is_early); });
    for (const Held &command : commands) {
        const cl_int status = status_of(command.event);
        const std::string complaint =
            fmt::format("{} has status {} while what it must wait for is held back", command.what, status);
        t.record(status <= forbidden ? std::optional(complaint) : std::nullopt, where);
    }
}

void expect_held(Test &t, cl_command_queue queue, cl_event event, Where where)
{
    CL_CHECK(clFlush(queue));
    expect_held(t, {{"a command", event}}, CL_COMPLETE, where);
}

struct Background::State {
    std::string what;
    std::shared_future<void> outcome;
    std::thread thread;

    /// A thread that can end must do so now: a driver's clean-up of it must not race with the end of the process.
    ~State()
    {
        if (thread.joinable())
            has_returned() ? thread.join() : thread.detach();
    }

    bool has_returned() const { return outcome.wait_for(0s) == std::future_status::ready; }

    void join(std::chrono::microseconds patience, Where where) const
    {
        // Unlike a pause, this ends as soon as the call does.
        outcome.wait_for(kBlockedAfter);
        if (!holds_within(patience, [&] { return has_returned(); }))
            throw Failure(what + " did not return", where);
        outcome.get();
    }
};

Background::Background(std::string what, std::function<void()> call) : state_(std::make_shared<State>())
{
    std::promise<void> start;
    const std::future<void> started = start.get_future();
    std::packaged_task task([start = std::move(start), call = std::move(call)]() mutable {
        start.set_value();
        // Whatever the call owns is gone by the time that it counts as having returned.
        std::exchange(call, {})();
    });
    state_->what = std::move(what);
    state_->outcome = task.get_future();
    state_->thread = std::thread(std::move(task));
    started.wait();
}

bool Background::has_returned() const { return state_->has_returned(); }

void Background::join(Where where) const { state_->join(kStuckAfter, where); }
void Background::join_promptly(Where where) const { state_->join(kOverdueAfter, where); }

void bounded(std::string what, std::function<void()> call, Where where)
{
    Background(std::move(what), std::move(call)).join(where);
}

void expect_blocks_until(Test &t, Gate &gate, const std::string &what, std::function<void()> call, Where where)
{
    const Background waiter(what, std::move(call));
    const bool is_early = happens_soon([&] { return waiter.has_returned(); });
    t.record(is_early ? std::optional(what + " returned while what it must wait for was held back") : std::nullopt,
             where);
    gate.open();
    waiter.join(where);
}

struct Hold::State {
    std::promise<void> request;
    std::atomic<bool> has_come_back = false, has_let_go = false;
    std::future<void> watcher;
};

Hold::Hold(std::function<void()> let_go) : state_(std::make_unique<State>())
{
    state_->watcher = std::async(
        std::launch::async, [&state = *state_, request = state_->request.get_future(), let_go = std::move(let_go)] {
            request.wait_for(kBlockedAfter);
            if (state.has_come_back)
                request.wait();
            state.has_let_go = true;
            let_go();
        });
}

Hold::Hold(Gate &gate) : Hold([&gate] { gate.open(); }) {}

Hold::~Hold()
{
    if (state_->watcher.valid()) {
        state_->request.set_value();
        state_->watcher.wait();
    }
}

void Hold::expect_blocked(Test &t, std::string_view what, const std::function<bool()> &has_run, Where where)
{
    state_->has_come_back = true;
    // In this order, so that work that ran because the watcher let go is never blamed.
    const bool ran_early = happens_soon(has_run) && !state_->has_let_go;
    state_->request.set_value();
    state_->watcher.get();
    const std::string complaint = fmt::format("{} finished while the work that it must follow was held back", what);
    t.record(ran_early ? std::optional(complaint) : std::nullopt, where);
}

void Hold::expect_blocked(Test &t, std::string_view what, cl_event event, Where where)
{
    expect_blocked(t, what, [&] { return is_complete(event, where); }, where);
}

} // namespace clconform
