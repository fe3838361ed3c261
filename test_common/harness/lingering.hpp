#pragma once

#include <chrono>
#include <memory>
#include <thread>
#include <utility>
#include <vector>

namespace clconform {

/// Objects that outlive their case by a moment, in which a driver's threads can finish with them.
class Lingering {
public:
    Lingering() = default;
    Lingering(const Lingering &) = delete;
    Lingering &operator=(const Lingering &) = delete;
    ~Lingering() { std::this_thread::sleep_until(due_); }

    void add(std::shared_ptr<void> object)
    {
        objects_.push_back(std::move(object));
        has_grown_ = true;
    }

    void case_ended()
    {
        const auto now = std::chrono::steady_clock::now();
        if (std::exchange(has_grown_, false))
            due_ = now + std::chrono::milliseconds(50);
        else if (now > due_)
            objects_.clear();
    }

private:
    std::vector<std::shared_ptr<void>> objects_;
    std::chrono::steady_clock::time_point due_;
    bool has_grown_ = false;
};

} // namespace clconform
