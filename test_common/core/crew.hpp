#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace clconform {

/// Threads that share one loop after another. The caller's thread is one of them.
class Crew {
public:
    explicit Crew(size_t threads);
    ~Crew();

    /// Calls `task` with each index below `count`, and returns when all calls have. An exception is passed on.
    /// The calling thread does `meanwhile` before it joins in.
    void for_each(size_t count, const std::function<void(size_t index)> &task,
                  const std::function<void()> &meanwhile = {});

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace clconform
