#pragma once

#include "harness/numerics/inputs.hpp"
#include "harness/numerics/layout.hpp"

#include <atomic>
#include <map>
#include <mutex>
#include <optional>

namespace clconform::numerics {

/// One block of a chunk that has come back from the device.
struct Returned {
    const InputSet &inputs;
    const Layout &layout;
    const std::byte *output;
    /// Of the block's first element: its number in the set, and its place in the chunk.
    uint64_t number;
    size_t place;
    size_t count;
};

/// Has each distinct result of a function judged, and keeps the first failures and the worst error.
class Tally {
public:
    explicit Tally(const Function &function) : function_(function) {}

    /// Safe on any thread.
    void judge(const Returned &returned);

    // Only between calls of `judge`.
    bool has_failed() const { return !failures_.empty(); }
    std::optional<std::string> complaint() const;
    Outcome outcome() const;

private:
    /// The special inputs come first, then the others by their numbers; so no report depends on the threads' timing.
    using Order = std::pair<bool, uint64_t>;

    void judge_other_copies(const Returned &returned, const Block &block);
    void consult(const Returned &returned, const Block &block, std::span<const uint16_t> elements);

    const Function &function_;
    std::atomic<uint64_t> judged_ = 0;
    std::atomic<double> worst_error_ = -1;
    std::mutex mutex_;
    std::multimap<Order, std::string> failures_;
    Order worst_order_;
    std::string worst_input_;
};

} // namespace clconform::numerics
