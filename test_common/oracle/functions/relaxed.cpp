// The bounds under -cl-unsafe-math-optimizations. Where the specification lets a function be derived from others, a
// result may be as far off as that formula can be when each of its parts is at the limit of its own bound.

#include "oracle/references.hpp"

#include <algorithm>
#include <numbers>

namespace clconform::oracle {
namespace {

/// The absolute errors of a relaxed sine, and of a relaxed logarithm near 1.
constexpr double kSineError = 0x1p-11, kLogError = 0x1p-21;
/// A function that is not derived may be 8192 ULP off. A derived one may double the 4096 of its part, and then round.
constexpr double kLoose = 8192, kDoubled = kLoose + 16;

bool is_moderate(double x) { return std::abs(x) >= 0x1p-62 && std::abs(x) <= 0x1p62; }

/// Adds an absolute error to the 8192 ULP.
Leeway loose_and(const Point &p, double absolute) { return {kLoose * p.format.ulp(p.exact) + absolute}; }

Leeway of_quotient(const Point &p) { return only_if(is_moderate(p.x()) && is_moderate(p.y())); }
Leeway of_reciprocal(const Point &p) { return only_if(std::abs(p.x()) >= 0x1p-126 && std::abs(p.x()) <= 0x1p126); }
Leeway of_sine(const Point &p) { return only_if(std::abs(p.x()) <= std::numbers::pi, {kSineError}); }
Leeway of_sinpi(const Point &p) { return only_if(std::abs(p.x()) <= 1, {kSineError}); }
Leeway of_log(const Point &p) { return {p.x() >= 0.5 && p.x() <= 2 ? kLogError : 0}; }
Leeway of_acosh(const Point &p) { return only_if(p.x() < 0x1p63, loose_and(p, 4 * kLogError)); }
Leeway of_cancellation(const Point &p) { return loose_and(p, 4 * kLogError); }
Leeway of_cosh(const Point &p) { return only_if(std::abs(p.x()) <= 88); }
Leeway of_sinh(const Point &p)
{
    return only_if(std::abs(p.x()) <= 88, {std::abs(p.x()) <= 0x1p-10 ? 0 : of_cancellation(p).absolute});
}
/// Beyond this, the formula's division is outside its domain.
Leeway of_tanh(const Point &p) { return only_if(std::abs(p.x()) <= 42, of_sinh(p)); }
Leeway of_atanh(const Point &p) { return only_if(std::abs(p.x()) < 1, of_sinh(p)); }
Leeway of_root(const Point &p) { return only_if(p.x() != 0 || p.y() > 0); }

Leeway of_exp(const Point &p)
{
    const double ulps = (p.format.is_embedded ? 4 : 3) + std::floor(std::abs(2 * p.x()));
    return {std::min(ulps, 1024.0) * p.format.ulp(p.exact)};
}

/// For a negative operand, x + sqrt(x * x + 1) cancels.
Leeway of_asinh(const Point &p)
{
    return only_if(p.x() > -256 && p.x() < 0x1p63, loose_and(p, 4 * kLogError * (1 + (p.x() < 0 ? p.x() * p.x() : 0))));
}

/// The quotient of a sine and a cosine that may each be off by that error.
Leeway tangent_within(const Point &p, double limit, double error)
{
    const double tangent = std::abs(p.exact), cosine = 1 / std::hypot(1.0, tangent);
    return only_if(std::abs(p.x()) <= limit && cosine > 2 * error,
                   loose_and(p, (tangent * cosine + error) / (cosine - error) - tangent));
}

Leeway of_tan(const Point &p) { return tangent_within(p, std::numbers::pi, kSineError); }
/// M_PI_F is more than pi.
Leeway of_tanpi(const Point &p) { return tangent_within(p, 1 - 0x1p-22, kSineError + kLogError); }

/// exp2(y * log2(x)) magnifies the error of its logarithm.
Leeway of_power(const Point &p)
{
    if (p.x() == 0)
        return only_if(p.y() > 0);
    const double drift = 2 * kLogError * std::abs(p.y()) * std::max(1.0, std::abs(std::log2(std::abs(p.x()))));
    return only_if(drift < 1 && (p.x() > 0 || std::abs(p.y()) <= 0x1p24),
                   loose_and(p, std::abs(p.exact) * (std::exp2(drift) - 1)));
}

struct Relaxation {
    const char *name;
    /// In ULP; zero keeps the usual bound.
    double bound = 0;
    Leeway (*leeway)(const Point &) = nullptr;
};

// A sine's bound in ULP is only what its absolute one implies, which lets the screen accept it in bulk.
constexpr Relaxation kRelaxations[] = {
    {"reciprocal", 0, of_reciprocal},
    {"divide", 0, of_quotient},
    {"acos", 4096},
    {"acosh", kLoose, of_acosh},
    {"acospi", kDoubled},
    {"asin", 4096},
    {"asinh", kLoose, of_asinh},
    {"asinpi", kDoubled},
    {"atan", 4096},
    {"atanh", kLoose, of_atanh},
    {"atanpi", kDoubled},
    {"atan2", kDoubled, of_quotient},
    {"atan2pi", kDoubled, of_quotient},
    {"cbrt", kLoose},
    {"cos", 4096, of_sine},
    {"cosh", kLoose, of_cosh},
    {"cospi", 4096, of_sinpi},
    {"exp", 0, of_exp},
    {"exp2", 0, of_exp},
    {"exp10", kLoose},
    {"expm1", kLoose, of_cancellation},
    {"log", 0, of_log},
    {"log2", 0, of_log},
    {"log10", 0, of_log},
    {"log1p", kLoose, of_cancellation},
    {"pow", kLoose, of_power},
    {"pown", kLoose, of_power},
    {"powr", kLoose, of_power},
    {"rootn", kLoose, of_root},
    {"sin", 4096, of_sine},
    {"sincos", 4096, of_sine},
    {"sinh", kLoose, of_sinh},
    {"sinpi", 4096, of_sinpi},
    {"tan", kLoose, of_tan},
    {"tanh", kLoose, of_tanh},
    {"tanpi", kLoose, of_tanpi},
    // Those that the table leaves out keep their bounds.
    {"erf"},
    {"erfc"},
    {"hypot"},
    {"rsqrt"},
    {"sqrt"},
    {"tgamma"},
};

} // namespace

Functions relaxed_functions()
{
    Functions strict = elementary_functions(), relaxed;
    std::ranges::move(operators(), std::back_inserter(strict));
    for (const auto &[name, bound, leeway] : kRelaxations) {
        Function &function = relaxed.emplace_back(named(strict, name));
        if (bound > 0)
            function.bounds = {bound};
        for (Output &output : function.outputs)
            output.leeway = leeway;
    }
    Function &contracted = relaxed.emplace_back(named(contractions(), "allowed"));
    contracted.name = "multiply_add";
    return relaxed;
}

} // namespace clconform::oracle
