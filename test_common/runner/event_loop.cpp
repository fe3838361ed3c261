#include "runner/event_loop.hpp"

#include "core/errors.hpp"

#include <fmt/core.h>
#include <utility>

namespace clconform {

void check_uv(int status, std::string_view doing)
{
    if (status < 0)
        throw UsageError(fmt::format("cannot {}: {}", doing, uv_strerror(status)));
}

EventLoop::EventLoop() { check_uv(uv_loop_init(&loop_), "start the event loop"); }

EventLoop::~EventLoop()
{
    uv_run(&loop_, UV_RUN_DEFAULT); // Only close callbacks are left.
    uv_loop_close(&loop_);
}

void EventLoop::run_once()
{
    uv_run(&loop_, UV_RUN_ONCE);
    if (thrown_)
        std::rethrow_exception(std::exchange(thrown_, nullptr));
}

void EventLoop::guard(const std::function<void()> &body) noexcept
{
    try {
        if (!thrown_)
            body();
    } catch (...) {
        thrown_ = std::current_exception();
    }
    uv_stop(&loop_); // A timer may run before the loop polls, and must not leave it waiting there.
}

} // namespace clconform
