#include "harness/threads.hpp"

#include <latch>
#include <thread>

namespace clconform {

void in_threads(Test &t, size_t count, const std::function<void(size_t)> &body)
{
    std::latch start(static_cast<std::ptrdiff_t>(count));
    std::vector<std::exception_ptr> errors(count);
    std::vector<std::jthread> threads;
    threads.reserve(count);
    for (size_t i = 0; i < count; ++i)
        threads.emplace_back([&, i] {
            start.arrive_and_wait();
            try {
                body(i);
            } catch (...) {
                errors[i] = std::current_exception();
            }
            t.progress();
        });
    threads.clear();
    for (const std::exception_ptr &error : errors)
        if (error)
            std::rethrow_exception(error);
}

} // namespace clconform
