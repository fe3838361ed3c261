#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <string_view>
#include <uv.h>

namespace clconform {

/// Throws UsageError for a libuv error code.
void check_uv(int status, std::string_view doing);

/// libuv may use a handle until its close callback, so that is where it is freed.
struct CloseHandle {
    template <class Handle>
    void operator()(Handle *handle) const
    {
        uv_close(reinterpret_cast<uv_handle_t *>(handle),
                 [](uv_handle_t *closed) { delete reinterpret_cast<Handle *>(closed); });
    }
};

template <class Handle>
using UvHandle = std::unique_ptr<Handle, CloseHandle>;

/// A libuv loop whose callbacks may throw. It must outlive its handles.
class EventLoop {
public:
    EventLoop();
    EventLoop(const EventLoop &) = delete;
    EventLoop &operator=(const EventLoop &) = delete;
    ~EventLoop();

    uv_loop_t *get() { return &loop_; }

    /// `init` is a function such as uv_timer_init, and `owner` becomes the handle's `data`.
    template <class Handle, class... Arguments>
    UvHandle<Handle> open(int (*init)(uv_loop_t *, Handle *, Arguments...), void *owner, Arguments... arguments)
    {
        auto handle = std::make_unique<Handle>();
        check_uv(init(&loop_, handle.get(), arguments...), "set up the event loop");
        handle->data = owner;
        return UvHandle<Handle>(handle.release());
    }

    /// Waits for events and handles them. Rethrows the first exception of a guarded callback.
    void run_once();
    /// Wraps the body of a callback: an exception must not unwind through libuv.
    void guard(const std::function<void()> &body) noexcept;

private:
    uv_loop_t loop_{};
    std::exception_ptr thrown_;
};

} // namespace clconform
