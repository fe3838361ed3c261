// The math functions that have a bound in ULP, and their half_ and native_ forms.

#include "oracle/references.hpp"
#include "oracle/sleef.hpp"

#include <numbers>

namespace clconform::oracle {
namespace {

using std::numbers::pi;

// Float, embedded float, double, half and embedded half.
constexpr Bounds k3{3, 4, 3, 2, 3}, k4{4, 4, 4, 2, 3}, k5{5, 5, 5, 2, 3}, k6{6, 6, 6, 2, 3};
constexpr Bounds kSine{4, 4, 4, 2}, kPower{16, 16, 16, 4, 5}, kSpecial{16, 16, 16, 4};

// Where annex F of C99, or the OpenCL C specification, prescribes a result that is neither zero nor infinite.
bool at_zero(const Point &p) { return p.x() == 0; }
bool at_infinity(const Point &p) { return std::isinf(p.x()); }
bool at_any_zero(const Point &p) { return p.x() == 0 || p.y() == 0; }
bool at_any_edge(const Point &p) { return at_any_zero(p) || std::isinf(p.x()) || std::isinf(p.y()); }
bool at_power_of_zero(const Point &p) { return p.y() == 0; }
bool at_unit_power(const Point &p) { return p.y() == 0 || p.x() == 1 || std::isinf(p.y()); }

Function row(std::string name, std::string operands, Bounds bounds, Screen screen, Exact exact,
             bool (*is_prescribed)(const Point &) = nullptr)
{
    return {std::move(name), std::move(operands), bounds,
            gives({std::move(screen), std::move(exact)}, {}, is_prescribed)};
}

/// Unlike those of pow, the results of pown and rootn at an infinity are not prescribed.
Function with_any_zero_at_infinity(Function function)
{
    function.outputs[0].leeway = [](const Point &p) { return Leeway{.any_zero = at_infinity(p)}; };
    return function;
}

Screen over_pi(Screen screen)
{
    return compose(each([](double angle) { return angle / pi; }), {std::move(screen)});
}

/// The nearest angle, in half turns, that is equal to `x`. This is exact.
double reduced(double x) { return x - 2 * std::nearbyint(x / 2); }

Screen sinpi()
{
    const auto angle = [](double x) {
        const double r = reduced(x), folded = std::abs(r) > 0.5 ? std::copysign(1.0, r) - r : r;
        return pi * (folded == 0 ? std::copysign(0.0, x) : folded);
    };
    return compose(sleef::sin, {each(angle)});
}

Screen cospi()
{
    return compose(sleef::sin, {each([](double x) { return pi * (0.5 - std::abs(reduced(x))); })});
}

Function powr()
{
    const auto patched = [](double power, double x, double y) {
        const bool is_invalid =
            !(x >= 0) || std::isnan(y) || (y == 0 && (x == 0 || std::isinf(x))) || (x == 1 && std::isinf(y));
        return is_invalid ? NAN : std::abs(power);
    };
    // MPFR 4.2.0 makes powr(1, NaN) 1.
    const auto exact = [](const Real &x, const Real &y) {
        return std::isnan(static_cast<double>(y)) ? y : Real::of(mpfr_powr, x, y);
    };
    return row("powr", "vv", kPower, compose(each(patched), {sleef::pow, operand(0), operand(1)}), reals(exact),
               at_unit_power);
}

/// Far below zero, where the result underflows, SLEEF loses its sign. An even step up keeps it.
Screen tgamma()
{
    return compose(sleef::tgamma, {each([](double x) { return x < -150 ? reduced(x) - 150 : x; })});
}

Function rootn()
{
    const Screen root =
        compose(sleef::pow, {each([](double x) { return std::abs(x); }), each([](double, double n) { return 1 / n; })});
    const auto signed_root = [](double magnitude, double x, double n) {
        return n == 0 || (x < 0 && !is_odd(n)) ? NAN : is_odd(n) ? std::copysign(magnitude, x) : magnitude;
    };
    const auto exact = [](const Real &x, const Real &n) {
        const auto degree = static_cast<long>(static_cast<double>(n));
        return Real::of([&](mpfr_ptr r, mpfr_srcptr a, mpfr_rnd_t mode) { return mpfr_rootn_si(r, a, degree, mode); },
                        x);
    };
    return row("rootn", "vi", kPower, compose(each(signed_root), {root, operand(0), operand(1)}), reals(exact));
}

/// The text does not say which infinity -0 gives.
Function rsqrt()
{
    const Reference of_either_zero{each([](double x) { return 1 / std::sqrt(x + 0.0); }), mpfr(mpfr_rec_sqrt)};
    const Reference quotient{each([](double x) { return 1 / std::sqrt(x); }),
                             reals([](const Real &x) { return x.is_zero() ? 1 / x : Real::of(mpfr_rec_sqrt, x); })};
    return {"rsqrt", "v", {2, 4, 2, 1}, {{{quotient, of_either_zero}}}};
}

/// Its accuracy is undefined, so MPFR's slow lgamma is needed only at the zeros and the poles.
Function lgamma(bool has_sign)
{
    const auto special = [](double x) {
        return std::isnan(x)                                     ? x
               : x == 1 || x == 2                                ? 0
               : std::isinf(x) || (x <= 0 && x == std::floor(x)) ? HUGE_VAL
                                                                 : 1;
    };
    const auto exact = [special](const Real &x) -> Real {
        int sign = 0;
        const auto logarithm = [&](mpfr_ptr r, mpfr_srcptr a, mpfr_rnd_t mode) {
            return mpfr_lgamma(r, &sign, a, mode);
        };
        return special(static_cast<double>(x)) == 1 ? 1 : Real::of(logarithm, x);
    };
    Function function = row(has_sign ? "lgamma_r" : "lgamma", "v", {kUnbounded}, each(special), reals(exact));
    const auto sign = [](double x) { return x > 0 ? 1 : x == std::floor(x) ? 0 : is_odd(std::floor(x)) ? -1 : 1; };
    if (has_sign)
        function.outputs.push_back(
            integer({exactly(sign)}, [](const Point &p) { return only_if(std::isfinite(p.x())); }));
    return function;
}

/// The functions that also have half_ and native_ forms, under those names.
Functions prefixed(const std::string &prefix, double bound)
{
    const Functions elementary = elementary_functions(), arithmetic = operators();
    Functions functions{named(arithmetic, "divide"), named(arithmetic, "reciprocal")};
    functions[0].operands = "vv";
    functions[1].name = "recip";
    for (const char *name :
         {"cos", "exp", "exp2", "exp10", "log", "log2", "log10", "powr", "rsqrt", "sin", "sqrt", "tan"})
        functions.push_back(named(elementary, name));
    for (Function &function : functions) {
        if (function.name == "cos" || function.name == "sin" || function.name == "tan")
            function.outputs[0].leeway = [](const Point &p) { return only_if(!(std::abs(p.x()) > 0x1p16)); };
        function.name.insert(0, prefix);
        function.bounds = {bound};
        function.code.clear();
    }
    return functions;
}

} // namespace

Functions elementary_functions()
{
    const Function sin = row("sin", "v", kSine, sleef::sin, mpfr(mpfr_sin));
    const Function cos = row("cos", "v", kSine, sleef::cos, mpfr(mpfr_cos), at_zero);
    return {
        row("acos", "v", k4, sleef::acos, mpfr(mpfr_acos)),
        row("acosh", "v", k4, sleef::acosh, mpfr(mpfr_acosh)),
        row("acospi", "v", k5, over_pi(sleef::acos), mpfr(mpfr_acospi)),
        row("asin", "v", k4, sleef::asin, mpfr(mpfr_asin)),
        row("asinh", "v", k4, sleef::asinh, mpfr(mpfr_asinh)),
        row("asinpi", "v", k5, over_pi(sleef::asin), mpfr(mpfr_asinpi)),
        row("atan", "v", k5, sleef::atan, mpfr(mpfr_atan)),
        row("atan2", "vv", k6, sleef::atan2, mpfr(mpfr_atan2)),
        row("atan2pi", "vv", k6, over_pi(sleef::atan2), mpfr(mpfr_atan2pi), at_any_edge),
        row("atanh", "v", k5, sleef::atanh, mpfr(mpfr_atanh)),
        row("atanpi", "v", k5, over_pi(sleef::atan), mpfr(mpfr_atanpi), at_infinity),
        row("cbrt", "v", {2, 4, 2, 2}, sleef::cbrt, mpfr(mpfr_cbrt)),
        cos,
        row("cosh", "v", k4, sleef::cosh, mpfr(mpfr_cosh), at_zero),
        row("cospi", "v", kSine, cospi(), mpfr(mpfr_cospi), at_zero),
        row("erf", "v", kSpecial, sleef::erf, mpfr(mpfr_erf), at_infinity),
        row("erfc", "v", kSpecial, sleef::erfc, mpfr(mpfr_erfc), at_infinity),
        row("exp", "v", k3, sleef::exp, mpfr(mpfr_exp), at_zero),
        row("exp10", "v", k3, sleef::exp10, mpfr(mpfr_exp10)),
        row("exp2", "v", k3, sleef::exp2, mpfr(mpfr_exp2), at_zero),
        row("expm1", "v", k3, sleef::expm1, mpfr(mpfr_expm1), at_infinity),
        row("hypot", "vv", k4, sleef::hypot, mpfr(mpfr_hypot), at_any_zero),
        lgamma(false),
        lgamma(true),
        row("log", "v", k3, sleef::log, mpfr(mpfr_log)),
        row("log10", "v", k3, sleef::log10, mpfr(mpfr_log10)),
        row("log1p", "v", {2, 4, 2, 2, 3}, sleef::log1p, mpfr(mpfr_log1p)),
        row("log2", "v", k3, sleef::log2, mpfr(mpfr_log2)),
        row("pow", "vv", kPower, sleef::pow, mpfr(mpfr_pow), at_unit_power),
        with_any_zero_at_infinity(row("pown", "vi", kPower, sleef::pow, mpfr(mpfr_pow), at_power_of_zero)),
        powr(),
        with_any_zero_at_infinity(rootn()),
        rsqrt(),
        sin,
        {"sincos", "v", kSine, {sin.outputs[0], cos.outputs[0]}},
        row("sinh", "v", k4, sleef::sinh, mpfr(mpfr_sinh)),
        row("sinpi", "v", kSine, sinpi(), mpfr(mpfr_sinpi)),
        row("sqrt", "v", {3, 4, kRounded, 1.5}, each([](double x) { return std::sqrt(x); }), mpfr(mpfr_sqrt)),
        row("tan", "v", {5, 5, 5, 2.5, 3}, sleef::tan, mpfr(mpfr_tan)),
        row("tanh", "v", k5, sleef::tanh, mpfr(mpfr_tanh), at_infinity),
        row("tanpi", "v", k6, compose(each([](double s, double c) { return s / c; }), {sinpi(), cospi()}),
            mpfr(mpfr_tanpi)),
        row("tgamma", "v", kSpecial, tgamma(), mpfr(mpfr_gamma)),
    };
}

Functions half_functions() { return prefixed("half_", 8192); }
Functions native_functions() { return prefixed("native_", kOpen); }

} // namespace clconform::oracle
