#include "core/crew.hpp"

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace clconform {

struct Crew::State {
    std::mutex mutex;
    std::condition_variable has_work, is_idle;
    std::vector<std::thread> helpers;
    bool is_dismissed = false;

    // The present loop. It changes only while no helper is busy.
    const std::function<void(size_t)> *task = nullptr;
    size_t count = 0, busy = 0;
    std::atomic<size_t> next = 0;
    std::exception_ptr error;

    void work(const std::function<void()> &first = {})
    {
        try {
            if (first)
                first();
            for (size_t index = next++; index < count; index = next++)
                (*task)(index);
        } catch (...) {
            next = count;
            const std::lock_guard lock(mutex);
            error = std::current_exception();
        }
    }

    void help()
    {
        std::unique_lock lock(mutex);
        while (true) {
            has_work.wait(lock, [&] { return is_dismissed || next < count; });
            if (is_dismissed)
                return;
            ++busy;
            lock.unlock();
            work();
            lock.lock();
            if (--busy == 0)
                is_idle.notify_one();
        }
    }
};

Crew::Crew(size_t threads) : state_(std::make_unique<State>())
{
    try {
        while (state_->helpers.size() + 1 < threads)
            state_->helpers.emplace_back(&State::help, state_.get());
    } catch (const std::system_error &) { // NOLINT(bugprone-empty-catch): fewer threads do the same work.
    }
}

Crew::~Crew()
{
    {
        const std::lock_guard lock(state_->mutex);
        state_->is_dismissed = true;
    }
    state_->has_work.notify_all();
    for (std::thread &helper : state_->helpers)
        helper.join();
}

void Crew::for_each(size_t count, const std::function<void(size_t)> &task, const std::function<void()> &meanwhile)
{
    State &state = *state_;
    std::unique_lock lock(state.mutex);
    state.task = &task;
    state.count = count;
    state.next = 0;
    lock.unlock();
    state.has_work.notify_all();
    state.work(meanwhile);
    lock.lock();
    state.is_idle.wait(lock, [&] { return state.busy == 0; });
    if (state.error)
        std::rethrow_exception(std::exchange(state.error, nullptr));
}

} // namespace clconform
