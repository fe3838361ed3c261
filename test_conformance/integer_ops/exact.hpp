#pragma once

// References in exact integer arithmetic. Each is written once for all types, which are run-time values.

#include "harness/numerics/function.hpp"

#include <algorithm>
#include <optional>

namespace clconform {

/// Holds any value of any integer type, and any sum or signed product of two.
__extension__ using Exact = __int128;
__extension__ using UnsignedExact = unsigned __int128;

/// Nothing where the specification does not define the result.
using Answer = std::optional<Exact>;

/// The values of an integer type. A float type stands for its bits.
struct IntegerRange {
    explicit IntegerRange(Type type)
        : bits(static_cast<unsigned>(8 * type.lane_size())), is_signed(type.is_signed_integer()),
          greatest((Exact{1} << (is_signed ? bits - 1 : bits)) - 1), least(is_signed ? -greatest - 1 : 0)
    {
    }

    bool holds(Exact value) const { return value >= least && value <= greatest; }
    Exact saturated(Exact value) const { return std::clamp(value, least, greatest); }
    /// The value with the same low bits.
    Exact wrapped(Exact value) const
    {
        const uint64_t low = pattern(value);
        return is_signed && low > greatest ? low + 2 * least : low;
    }
    /// Arithmetic wraps in an unsigned type, and must not overflow a signed one.
    Answer arithmetic(Exact value) const { return !is_signed || holds(value) ? Answer(wrapped(value)) : std::nullopt; }
    uint64_t pattern(Exact value) const { return static_cast<uint64_t>(value) & (UINT64_MAX >> (64 - bits)); }

    unsigned bits;
    bool is_signed;
    Exact greatest, least;
};

/// One lane of the operands, and the type in which the operation is done.
struct Lane {
    Exact a, b, c;
    const IntegerRange &type;
    bool is_vector;

    Exact truth(bool holds) const { return !holds ? 0 : is_vector ? -1 : 1; }
    /// Modulo 2^128.
    Exact product() const { return static_cast<Exact>(static_cast<UnsignedExact>(a) * static_cast<UnsignedExact>(b)); }
    unsigned shift_count() const { return static_cast<unsigned>(b) & (type.bits - 1); }
    /// A vector's condition is its top bit.
    bool chooses(Exact condition) const
    {
        return is_vector ? type.pattern(condition) >> (type.bits - 1) != 0 : condition != 0;
    }
};

/// A block's operands, widened, and room for its answers.
struct ExactBlock {
    size_t count;
    IntegerRange type, result;
    bool is_vector;
    std::array<bool, numerics::kMaxOperands> is_signed;
    std::array<std::array<uint64_t, numerics::kBlockSize>, numerics::kMaxOperands> operands;
    /// It starts as the device's results, and keeps those that are not defined.
    std::array<uint64_t, numerics::kBlockSize> expected;

    Exact operand(size_t k, size_t i) const
    {
        return is_signed[k] ? Exact{static_cast<int64_t>(operands[k][i])} : Exact{operands[k][i]};
    }
};

using Reference = void (*)(ExactBlock &);

/// Makes a Reference of a lambda from `const Lane &` to Answer. The answer is converted to the result's type, which
/// defines no value that a signed type cannot hold.
template <class Function>
constexpr Reference each_lane(Function /*stateless*/)
{
    return [](ExactBlock &block) {
        const IntegerRange type = block.type, result = block.result;
        for (size_t i = 0; i < block.count; ++i) {
            const Answer answer =
                Function()(Lane{block.operand(0, i), block.operand(1, i), block.operand(2, i), type, block.is_vector});
            if (answer && (!result.is_signed || result.holds(*answer)))
                block.expected[i] = result.is_signed ? static_cast<uint64_t>(*answer) : result.pattern(*answer);
        }
    };
}

/// Which widths a row has. Scalars and vectors differ in promotion, in truth and in conditions.
enum class Shape { any, scalar, vector };

struct Signature {
    std::vector<numerics::Operand> operands;
    Type result;
    /// That in which the operation is done.
    Type type;
    Shape shape = Shape::any;
};

/// The engine's row for an exact function. Results that `also_accept` takes are not failures.
numerics::Function
exact_row(std::string code, const Signature &signature, Reference reference,
          std::function<bool(const numerics::Block &, size_t element, uint64_t expected)> also_accept = {});

} // namespace clconform
