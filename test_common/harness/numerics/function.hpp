#pragma once

// The engine of the numeric areas. A function is described once, and checked at every width and level.

#include "core/errors.hpp"
#include "core/random.hpp"
#include "harness/numerics/block.hpp"

#include <functional>

namespace clconform {
class Test;
}

namespace clconform::numerics {

/// The bits of one lane of each operand. Those above a lane's size are ignored.
using Input = std::array<uint64_t, kMaxOperands>;

struct Operand {
    /// A scalar, which the engine widens to each width; see also `Function::widths`.
    Type type;
    /// It stays a scalar beside vectors, as the second operand of `max(int4, int)`.
    bool stays_scalar = false;
    /// The bits of values that are special to this function. They join the type's own, in every combination.
    std::vector<uint64_t> specials{};
};

/// Where the pointer `p` points.
enum class Pointer { none, to_private, to_local, to_global };

struct SampleCounts {
    uint64_t quick = 768, standard = 1U << 16U, exhaustive = 1U << 28U;
};

struct Function {
    /// OpenCL C that computes `r` from `a`, `b` and `c`: "r = convert_int{n}(a)". `{n}` stands for the width, or for
    /// nothing in the scalar form. A second result is `s`.
    std::string code;
    std::vector<Operand> operands;
    std::vector<Type> results;
    /// Called on several threads at once. A result that another width or lane has already given is not shown again,
    /// so the verdict must depend on nothing but an element's operands and results.
    std::function<void(const Block &, Findings &)> judge;

    /// A function across lanes, such as `dot`, has the one width 1, and vector types as its operands and results.
    std::vector<size_t> widths{kWidths.begin(), kWidths.end()};
    /// In place of `code` at width 1.
    std::string scalar_code{};
    /// With one, the last result is what the code stores through `p`: "r = frexp(a, p)".
    Pointer pointer = Pointer::none;
    std::string options{};

    /// Tried at every level and in every lane, like the combinations of special values.
    std::vector<Input> hard_inputs{};
    /// Given every other random sample to change, such as into a tie. Only a function across lanes has more than one.
    std::function<void(std::span<Input> lanes, Random &)> draw{};
    /// Brings each input into the domain. What it makes of a `stays_scalar` operand may depend only on those.
    std::function<void(Input &)> confine{};
    /// Lower them for a slow judge. Operands of up to 32 bits in all are not sampled at the exhaustive level.
    SampleCounts samples{};
};

struct Outcome {
    bool passed = true;
    uint64_t inputs = 0;
    /// The greatest that the judge measured, or negative; and its operands, as hex floats with commas between.
    double worst_error = -1;
    std::string worst_input{};
};

/// Runs the functions on the inputs of the run's level, and records one check for each. It declares kernels, so call
/// it once in a case, before any use of the driver. The case must need the types.
std::vector<Outcome> check(Test &t, const std::vector<Function> &functions, Where where = Where::current());
Outcome check(Test &t, const Function &function, Where where = Where::current());

} // namespace clconform::numerics
