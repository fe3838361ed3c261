#include "layers/awkward/habits.hpp"

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace clconform::layers {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::chrono::milliseconds kDelay{20};

/// Runs jobs after a delay, and in order, since destructor callbacks have an order to keep.
class Courier {
public:
    Courier()
    {
        std::thread([this] { deliver(); }).detach();
    }

    void post(std::function<void()> job)
    {
        const std::scoped_lock lock(mutex_);
        jobs_.emplace_back(Clock::now() + kDelay, std::move(job));
        has_jobs_.notify_one();
    }

private:
    [[noreturn]] void deliver()
    {
        while (true) {
            std::unique_lock lock(mutex_);
            has_jobs_.wait(lock, [&] { return !jobs_.empty(); });
            const auto [due, job] = std::move(jobs_.front());
            jobs_.pop_front();
            lock.unlock();
            std::this_thread::sleep_until(due);
            job();
        }
    }

    std::mutex mutex_;
    std::condition_variable has_jobs_;
    std::deque<std::pair<Clock::time_point, std::function<void()>>> jobs_;
};

/// What the program registered. It is freed after its one call.
struct Registration {
    Courier &courier;
    Word callback;
    void *user_data;
    /// Lets go of the object, which must outlive its callback.
    std::function<void()> release;
};

/// Stands in for a callback that takes these parameters, and then its user data.
template <class... Parameters>
struct Relay {
    static void CL_CALLBACK receive(Parameters... arguments, void *data)
    {
        const std::shared_ptr<Registration> registration(static_cast<Registration *>(data));
        registration->courier.post([=] {
            from_word<decltype(&receive)>(registration->callback)(arguments..., registration->user_data);
            if (registration->release)
                registration->release();
        });
    }
};

void CL_CALLBACK receive_build(cl_program program, void *data)
{
    below().clRetainProgram(program);
    static_cast<Registration *>(data)->release = [program] { below().clReleaseProgram(program); };
    Relay<cl_program>::receive(program, data);
}

Word relay_for(const Call &call)
{
    if (call.has("options"))
        return to_word(receive_build);
    return call.is("clSetEventCallback")                 ? to_word(Relay<cl_event, cl_int>::receive)
           : call.is("clSetMemObjectDestructorCallback") ? to_word(Relay<cl_mem>::receive)
           : call.is("clSetContextDestructorCallback")   ? to_word(Relay<cl_context>::receive)
                                                         : to_word(Relay<cl_program>::receive);
}

void delay(Courier &courier, Call &call, const Next &next)
{
    if (call.get("callback") == 0)
        return next(call);
    auto *const registration = new Registration{courier, call.get("callback"), call.get<void *>("user_data"), {}};
    if (const auto event = call.get<cl_event>("object");
        call.is("clSetEventCallback") && below().clRetainEvent(event) == CL_SUCCESS)
        registration->release = [event] { below().clReleaseEvent(event); };
    call.set("callback", relay_for(call));
    call.set("user_data", registration);
    next(call);
    // A build that fails may still have called back.
    if (!call.succeeded() && !call.has("options")) {
        if (registration->release)
            registration->release();
        delete registration;
    }
}

} // namespace

Habit delay_callbacks()
{
    return [courier = std::make_shared<Courier>()](Call &call, const Next &next) { delay(*courier, call, next); };
}

} // namespace clconform::layers
