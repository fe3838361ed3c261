#pragma once

// What a function's judge is given, and how it answers.

#include "numeric/type.hpp"

#include <span>

namespace clconform::numerics {

inline constexpr size_t kMaxOperands = 3, kMaxResults = 2;
/// The most elements that a judge is given at once, so that its scratch arrays can be on the stack.
inline constexpr size_t kBlockSize = 3072;

/// One operand or result of each element of a block. Lanes are packed: a 3-vector has no padding.
struct Column {
    Type type{};
    const std::byte *data = nullptr;

    size_t element_size() const { return type.lane_size() * type.width; }
    template <class Host>
    const Host *as() const
    {
        return reinterpret_cast<const Host *>(data);
    }

    // One lane at a time, as in Values.
    uint64_t bits(size_t element, size_t lane = 0) const;
    double number(size_t element, size_t lane = 0) const;
    /// All lanes of an element, as a failure message shows them.
    std::string text(size_t element) const;

    // The first `lanes.size()` lanes, with vector code.
    /// Signed integers are sign-extended. Floats give their bits.
    void widen(std::span<uint64_t> lanes) const;
    /// Exact but for 64-bit integers beyond 2^53.
    void widen(std::span<double> lanes) const;
};

/// Some inputs, and what the device made of them at one width or another.
struct Block {
    size_t count = 0;
    std::array<Column, kMaxOperands> operands{};
    std::array<Column, kMaxResults> results{};
};

/// A judge's answer about one block.
struct Findings {
    struct Wrong {
        size_t element;
        std::string explanation;
    };

    /// The engine adds the operands, results, widths and lanes, so explain only what was expected.
    void fail(size_t element, std::string explanation) { wrong.push_back({element, std::move(explanation)}); }
    /// The judge should now return: more failures would not be shown.
    bool has_enough() const { return wrong.size() >= 8; }
    /// Keeps the greatest error, in the judge's own unit, and the first element that has it.
    void measure(size_t element, double error)
    {
        if (error > worst_error) {
            worst_error = error;
            worst_element = element;
        }
    }

    std::vector<Wrong> wrong{};
    /// Negative until something is measured.
    double worst_error = -1;
    size_t worst_element = 0;
};

} // namespace clconform::numerics
