#pragma once

// A floating-point function, as the specification binds it. One row serves half, float and double.

#include "oracle/real.hpp"

#include <algorithm>
#include <functional>
#include <span>
#include <string_view>

namespace clconform::oracle {

/// Enough for two 4-vectors.
inline constexpr size_t kMaxValues = 8;
/// The most inputs that a screen is given, so that its scratch arrays stay in the first cache.
inline constexpr size_t kBatchSize = 512;
/// What a screen's relative error may be. SLEEF promises about a thousandth of this.
inline constexpr double kScreenError = 0x1p-40;

/// One input: each lane of each operand. A double holds any of them exactly.
using Operands = std::array<double, kMaxValues>;

/// Many inputs, with an array for each value.
struct Batch {
    std::array<const double *, kMaxValues> columns;
    size_t count;
    Format format;
    /// The widest vectors that SLEEF may use. Only tests lower it.
    size_t vector_lanes = 8;
};

/// Computes a function quickly in double, for half and float operands.
using Screen = std::function<void(const Batch &, double *results)>;
/// Computes it in MPFR.
using Exact = std::function<Real(std::span<const Real>, const Format &)>;

struct Reference {
    Screen screen;
    /// Empty for a function that only compares, selects or takes apart its operands.
    Exact exact{};
    /// The screen never rounds, so it serves for double too.
    bool is_screen_exact = false;
};

/// An input, with the true result to the nearest double.
struct Point {
    const Operands &operands;
    double exact;
    const Format &format;

    double x() const { return operands[0]; }
    double y() const { return operands[1]; }
    double z() const { return operands[2]; }
};

/// What is allowed at one input, besides the bound in ULP.
struct Leeway {
    /// An absolute error. Where it is infinite, the result is undefined.
    double absolute = 0;
    /// A zero may have either sign.
    bool any_zero = false;
};

inline constexpr Leeway kUndefined{HUGE_VAL};
constexpr Leeway only_if(bool is_defined, Leeway leeway = {}) { return is_defined ? leeway : kUndefined; }

/// One lane of one result.
struct Output {
    /// Any of them will do. The first should be the usual one.
    std::vector<Reference> references;
    std::function<Leeway(const Point &)> leeway{};
    /// Where the result must be exact, if it can be. So must any zero, infinity or NaN that is the true result.
    std::function<bool(const Point &)> is_prescribed{};
    /// It is an `int`.
    bool is_integer = false;
};

// Bounds that are not plain counts of ULP.
inline constexpr double kExact = 0, kRounded = 0.5;
/// Only the special cases are bound.
inline constexpr double kUnbounded = HUGE_VAL;
/// Implementation-defined: not even those are.
inline constexpr double kOpen = -1;

/// In ULP.
struct Bounds {
    double for_float = kExact, for_embedded_float = for_float, for_double = for_float;
    double for_half = for_float, for_embedded_half = for_half;

    double of(const Format &format) const
    {
        if (format.scalar == Scalar::f32)
            return format.is_embedded ? for_embedded_float : for_float;
        return format.scalar == Scalar::f64 ? for_double : format.is_embedded ? for_embedded_half : for_half;
    }
};

struct Function {
    std::string name;
    /// A letter for each operand: `v` for the type, `s` if it also has a form with a scalar there, `i` for an `int` of
    /// the same width, and `k` if that also has a scalar form.
    std::string operands;
    Bounds bounds;
    /// The result, then what is stored through the pointer. Across lanes, each lane of the result.
    std::vector<Output> outputs;
    /// OpenCL C that computes `r` from `a`, `b` and `c`, if that is not a call by name. `{T}` is the vector type, and
    /// `{n}` its width.
    std::string code{}, scalar_code{};
    /// For a function across the lanes of its operands, how many each has.
    size_t lanes = 0;
    /// On a device that rounds toward zero it must, and not only may.
    bool follows_rounding_mode = false;

    size_t values() const { return operands.size() * std::max<size_t>(lanes, 1); }
    bool has_pointer() const { return lanes == 0 && outputs.size() == 2; }
    bool is_integer_operand(size_t value) const
    {
        return lanes == 0 && (operands[value] == 'i' || operands[value] == 'k');
    }
};

using Functions = std::vector<Function>;

/// Throws if there is none.
Function named(const Functions &functions, std::string_view name);

// The tables, in functions/.
Functions operators();
/// Expressions of a product and a sum, where FP_CONTRACT is off or on.
Functions contractions();
/// fma and mad.
Functions fused_functions();
Functions relationals();
/// The other math functions whose results are exact or correctly rounded.
Functions exact_functions();
/// The rest of the math functions.
Functions elementary_functions();
Functions half_functions();
Functions native_functions();
Functions common_functions();
Functions geometric_functions();
/// Those for float alone.
Functions fast_geometric_functions();
/// With the bounds of -cl-unsafe-math-optimizations.
Functions relaxed_functions();
/// With one operand a literal, which compilers replace by cheaper code.
Functions folded_functions();

} // namespace clconform::oracle
