// Each command waits for a user event of its own, which is completed when its queue is flushed.

#include "layers/awkward/habits.hpp"

#include <algorithm>
#include <chrono>
#include <map>
#include <mutex>
#include <ranges>
#include <thread>

namespace clconform::layers {
namespace {

using namespace std::chrono_literals;

/// The head start of a command over those before it. It may depend on them, so the wait must be bounded.
constexpr std::chrono::microseconds kHeadStart = 2ms, kPoll = 100us;
/// Older commands of a long queue are let go together.
constexpr size_t kMostHeadStarts = 32;

struct Held {
    cl_event gate;
    /// Only in an out-of-order queue.
    cl_event command;
};

void await_briefly(cl_event command)
{
    for (auto waited = 0us; waited < kHeadStart; waited += kPoll) {
        if (ask<cl_int>(below().clGetEventInfo, command, CL_EVENT_COMMAND_EXECUTION_STATUS) <= CL_COMPLETE)
            return;
        std::this_thread::sleep_for(kPoll);
    }
}

void let_go(const std::vector<Held> &commands)
{
    for (size_t count = 0; const auto &[gate, command] : commands | std::views::reverse) {
        below().clSetUserEventStatus(gate, CL_COMPLETE);
        below().clReleaseEvent(gate);
        if (command != nullptr && ++count < std::min(commands.size(), kMostHeadStarts))
            await_briefly(command);
        if (command != nullptr)
            below().clReleaseEvent(command);
    }
}

class Holder {
public:
    void handle(Call &call, const Next &next)
    {
        cl_command_queue queue = queue_of(call);
        if (call.is("clWaitForEvents")) {
            for (cl_event event : call.list<const cl_event>("waits", "wait_list"))
                flush(ask<cl_command_queue>(below().clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE));
        } else if (call.is("clReleaseCommandQueue")) {
            flush(call.get<cl_command_queue>("object"));
        } else if (call.is("clFlush") || call.is("clFinish")) {
            flush(queue);
        } else if (call.get("blocking") != CL_FALSE) {
            return overtake(queue, call, next);
        } else if (queue != nullptr && call.has("wait_list") && call.has("event")) {
            return hold(queue, call, next);
        }
        next(call);
        if (call.result != 0 && call.has("queues")) {
            const std::scoped_lock lock(mutex_);
            queue_of_buffer_[call.result] = only_queue(call);
        }
    }

private:
    static cl_command_queue only_queue(const Call &call)
    {
        const auto queues = call.list<const cl_command_queue>("queue_count", "queues");
        return queues.size() == 1 ? queues[0] : nullptr;
    }

    /// NULL for a command buffer with several queues, which is not held.
    cl_command_queue queue_of(const Call &call)
    {
        if (!call.is("clEnqueueCommandBufferKHR"))
            return call.get<cl_command_queue>("queue");
        const std::scoped_lock lock(mutex_);
        return call.get("queues") != 0 ? only_queue(call) : queue_of_buffer_[call.get("buffer")];
    }

    void hold(cl_command_queue queue, Call &call, const Next &next)
    {
        const auto given = call.list<const cl_event>("waits", "wait_list");
        const auto context = ask<cl_context>(below().clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
        const bool is_malformed = (call.get("waits") == 0) != (call.get("wait_list") == 0);
        // With no list, these wait for everything before them, which a list would undo.
        const bool waits_for_all = given.empty() && call.name().ends_with("WithWaitList");
        if (context == nullptr || is_malformed || waits_for_all)
            return next(call);

        Held held{below().clCreateUserEvent(context, nullptr), nullptr};
        // A driver may refuse a context that the program has already released.
        if (held.gate == nullptr)
            return next(call);
        std::vector<cl_event> events(given.begin(), given.end());
        events.push_back(held.gate);
        call.set("waits", events.size());
        call.set("wait_list", events.data());
        const bool is_unordered = is_out_of_order(queue), lacks_event = call.get("event") == 0;
        if (is_unordered && lacks_event)
            call.set("event", &held.command);
        next(call);
        if (!call.succeeded())
            return let_go({{held.gate, nullptr}});
        if (is_unordered && !lacks_event)
            below().clRetainEvent(held.command = *call.get<cl_event *>("event"));
        const std::scoped_lock lock(mutex_);
        held_[queue].push_back(held);
    }

    std::vector<Held> take(cl_command_queue queue)
    {
        const std::scoped_lock lock(mutex_);
        auto node = held_.extract(queue);
        return node.empty() ? std::vector<Held>() : std::move(node.mapped());
    }

    void flush(cl_command_queue queue)
    {
        const std::vector<Held> commands = take(queue);
        if (!commands.empty())
            below().clFlush(queue);
        let_go(commands);
    }

    /// A blocking command is the newest of its queue, so if that is out of order it goes first.
    void overtake(cl_command_queue queue, Call &call, const Next &next)
    {
        std::jthread later;
        if (const std::vector<Held> commands = take(queue); commands.empty() || commands.back().command == nullptr)
            let_go(commands);
        else
            later = std::jthread([commands] {
                std::this_thread::sleep_for(kHeadStart);
                let_go(commands);
            });
        next(call);
    }

    std::mutex mutex_;
    std::map<cl_command_queue, std::vector<Held>> held_;
    std::map<Word, cl_command_queue> queue_of_buffer_;
};

} // namespace

Habit hold_work() { return std::bind_front(&Holder::handle, std::make_shared<Holder>()); }

} // namespace clconform::layers
