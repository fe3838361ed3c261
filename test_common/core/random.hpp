#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace clconform {

using Bytes = std::vector<std::byte>;

/// A Philox stream, fixed by a seed and a name. It gives the same numbers with every compiler and library.
class Random {
public:
    Random(uint64_t seed, std::string_view name);

    /// An independent stream, so that a chunk or a thread can be reproduced alone.
    Random fork(uint64_t index) const;

    uint64_t next();
    /// Uniform in [0, bound).
    size_t below(size_t bound);
    /// Uniform in [low, high].
    size_t between(size_t low, size_t high) { return low + below(high - low + 1); }
    bool coin() { return (next() & 1U) != 0; }
    /// Uniform in [0, 1).
    double fraction() { return static_cast<double>(next() >> 11U) * 0x1p-53; }

    void fill(std::span<std::byte> bytes);
    Bytes bytes(size_t size);

    const auto &pick(const auto &choices) { return choices[below(std::size(choices))]; }

    void shuffle(auto &items)
    {
        for (size_t left = std::size(items); left > 1; --left)
            std::swap(items[left - 1], items[below(left)]);
    }

private:
    using Block = std::array<uint64_t, 4>;
    Block block(uint64_t counter, uint64_t purpose) const;

    std::array<uint64_t, 2> key_;
    uint64_t counter_ = 0;
    Block ready_{};
    size_t unused_ = 0;
};

} // namespace clconform
