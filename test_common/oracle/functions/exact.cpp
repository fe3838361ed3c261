// The math and common functions that round once at most.

#include "oracle/references.hpp"

#include <algorithm>
#include <climits>
#include <numbers>

namespace clconform::oracle {
namespace {

double greater(double x, double y) { return std::isnan(x) || x < y ? y : x; }
double lesser(double x, double y) { return std::isnan(x) || y < x ? y : x; }

/// C99 lets fmax and fmin choose either of two zeros.
Leeway of_selection(const Point &p)
{
    const auto is_zero = [&](double value) { return value == 0 || p.format.may_flush(value); };
    return {.any_zero = is_zero(p.x()) && is_zero(p.y())};
}

Reference truncated()
{
    return exactly([](double x) { return std::trunc(x); }, mpfr(mpfr_rint_trunc));
}
Reference floored()
{
    return exactly([](double x) { return std::floor(x); }, mpfr(mpfr_rint_floor));
}
Reference remainder()
{
    return exactly([](double x, double y) { return std::remainder(x, y); }, mpfr(mpfr_remainder));
}

Function fract()
{
    const auto screen = [](double x, Format format) {
        const double part = x - std::floor(x), most = 1 - format.epsilon() / 2;
        return x == 0 || std::isinf(x) ? std::copysign(0.0, x) : part > most ? most : part;
    };
    const auto exact = [](const Real &x, const Format &format) -> Real {
        if (x.is_zero() || x.is_infinite())
            return std::copysign(0.0, static_cast<double>(x));
        const Real part = x - Real::of(mpfr_rint_floor, x), most = 1 - format.epsilon() / 2;
        return most < part ? most : part;
    };
    return {"fract", "v", {kRounded}, {{{{each(screen), reals(exact)}}}, {{floored()}}}};
}

Function frexp()
{
    const auto mantissa = [](double x) {
        int exponent = 0;
        return std::frexp(x, &exponent);
    };
    const auto exponent = [](double x) { return std::isfinite(x) && x != 0 ? std::ilogb(x) + 1 : 0; };
    return {"frexp", "v", {kExact}, {{{exactly(mantissa)}}, integer({exactly(exponent)})}};
}

/// FP_ILOGB0 and FP_ILOGBNAN may each have either of two values.
Function ilogb()
{
    const auto with = [](int of_zero, int of_nan) {
        return exactly([=](double x) { return x == 0 ? of_zero : std::isnan(x) ? of_nan : std::ilogb(x); });
    };
    return {"ilogb", "v", {kExact}, {integer({with(INT_MIN, INT_MAX), with(-INT_MAX, INT_MIN)})}};
}

Function ldexp()
{
    const auto screen = [](double x, double k) {
        return std::ldexp(x, static_cast<int>(std::clamp(k, -400.0, 400.0)));
    };
    const auto exact = [](const Real &x, const Real &k) {
        return x.scaled(static_cast<long>(std::clamp(static_cast<double>(k), -4000.0, 4000.0)));
    };
    return {"ldexp", "vk", {kRounded}, gives({each(screen), reals(exact)})};
}

Function modf()
{
    const auto part = [](double x) { return std::copysign(std::isinf(x) ? 0 : x - std::trunc(x), x); };
    return {"modf", "v", {kExact}, {{{exactly(part, mpfr(mpfr_frac))}}, {{truncated()}}}};
}

Function nextafter()
{
    const auto strict = [](double x, double y, Format format) { return format.next(x, y); };
    const auto over_subnormals = [](double x, double y, Format format) {
        const bool leaps = format.flushes && x == 0 && std::islessgreater(y, 0.0);
        return leaps ? std::copysign(format.least_normal(), y) : format.next(x, y);
    };
    // C's rule that equal operands give y is not in its annex F, so two zeros may give either.
    return {"nextafter", "vv", {kExact}, {{{exactly(strict), exactly(over_subnormals)}, of_selection}}};
}

/// A driver may give more than the quotient's lower seven bits.
Function remquo()
{
    const auto screen = [](double x, double y) {
        const double divisor = std::abs(y), rest = std::fmod(std::abs(x), 128 * divisor);
        const double quotient = std::fmod(std::rint(rest / divisor - std::remainder(rest, divisor) / divisor), 128);
        return std::isnan(quotient) ? 0 : std::signbit(x) == std::signbit(y) ? quotient : -quotient;
    };
    const auto exact = [](const Real &x, const Real &y) {
        long quotient = 0;
        const auto divide = [&](mpfr_ptr r, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t mode) {
            return mpfr_remquo(r, &quotient, a, b, mode);
        };
        return std::isnan(static_cast<double>(Real::of(divide, x, y))) ? 0 : static_cast<double>(quotient % 128);
    };
    return {"remquo",
            "vv",
            {kExact},
            {{{remainder()}}, integer({exactly(screen, reals(exact))})},
            "r = remquo(a, b, p); *p %= 128"};
}

Function clamp()
{
    const auto leeway = [](const Point &p) {
        const auto is_zero = [&](double value) { return value == 0 || p.format.may_flush(value); };
        return only_if(!(p.y() > p.z()),
                       {.any_zero = std::ranges::count_if(std::span(p.operands).first(3), is_zero) > 1});
    };
    return {"clamp",
            "vss",
            {kExact},
            gives(exactly([](double x, double low, double high) { return lesser(greater(x, low), high); }), leeway)};
}

/// The accuracy of mix and smoothstep is implementation-defined, except for float in the full profile.
constexpr Bounds kInterpolation{kExact, kOpen, kOpen, kOpen};

/// The text gives a formula as well as a tolerance, so the formula's roundings are allowed.
Function mix()
{
    const auto leeway = [](const Point &p) {
        const double size = std::abs(p.x()) + std::abs(p.y());
        const double roundings = 8 * (size * p.format.epsilon() + p.format.underflow());
        return only_if(p.z() >= 0 && p.z() <= 1 && size < p.format.greatest() / 2, {std::max(1e-3, roundings)});
    };
    return {"mix", "vvs", kInterpolation,
            gives(formula([](const auto &x, const auto &y, const auto &a) { return x + (y - x) * a; }), leeway)};
}

Function smoothstep()
{
    const auto hermite = []<class Number>(const Number &low, const Number &high, const Number &x) -> Number {
        const Number t = x <= low ? Number(0) : high <= x ? Number(1) : (x - low) / (high - low);
        return t * t * (3 - 2 * t);
    };
    const auto leeway = [](const Point &p) {
        const double span = p.y() - p.x();
        return only_if(span > p.format.underflow() / p.format.epsilon() && span < p.format.greatest() &&
                           !std::isnan(p.z()),
                       {1e-5});
    };
    return {"smoothstep", "ssv", kInterpolation, gives(formula(hermite), leeway)};
}

} // namespace

Functions exact_functions()
{
    const auto maxmag = [](double x, double y) {
        return std::abs(x) > std::abs(y) ? x : std::abs(y) > std::abs(x) ? y : greater(x, y);
    };
    const auto minmag = [](double x, double y) {
        return std::abs(x) < std::abs(y) ? x : std::abs(y) < std::abs(x) ? y : lesser(x, y);
    };
    return {
        {"ceil", "v", {kExact}, gives(exactly([](double x) { return std::ceil(x); }, mpfr(mpfr_rint_ceil)))},
        {"copysign",
         "vv",
         {kExact},
         gives(exactly([](double x, double y) { return std::copysign(x, y); }, mpfr(mpfr_copysign)))},
        {"fabs", "v", {kExact}, gives(exactly([](double x) { return std::abs(x); }, mpfr(mpfr_abs)))},
        {"fdim",
         "vv",
         {kRounded},
         gives({each([](double x, double y) { return x <= y ? 0 : x - y; }), mpfr(mpfr_dim)})},
        {"floor", "v", {kExact}, gives(floored())},
        {"fmax",
         "vs",
         {kExact},
         gives(exactly([](double x, double y) { return greater(x, y); }, mpfr(mpfr_max)), of_selection)},
        {"fmin",
         "vs",
         {kExact},
         gives(exactly([](double x, double y) { return lesser(x, y); }, mpfr(mpfr_min)), of_selection)},
        {"fmod", "vv", {kExact}, gives(exactly([](double x, double y) { return std::fmod(x, y); }, mpfr(mpfr_fmod)))},
        fract(),
        frexp(),
        ilogb(),
        ldexp(),
        {"logb", "v", {kExact}, gives(exactly([](double x) { return std::logb(x); }))},
        {"maxmag", "vv", {kExact}, gives(exactly(maxmag), of_selection)},
        {"minmag", "vv", {kExact}, gives(exactly(minmag), of_selection)},
        modf(),
        nextafter(),
        {"remainder", "vv", {kExact}, gives(remainder())},
        remquo(),
        {"rint", "v", {kExact}, gives(exactly([](double x) { return std::nearbyint(x); }, mpfr(mpfr_rint_roundeven)))},
        {"round", "v", {kExact}, gives(exactly([](double x) { return std::round(x); }, mpfr(mpfr_rint_round)))},
        {"trunc", "v", {kExact}, gives(truncated())},
    };
}

Functions common_functions()
{
    using std::numbers::pi;
    const auto of_finite = [](const Point &p) {
        return only_if(std::isfinite(p.x()) && std::isfinite(p.y()), of_selection(p));
    };
    // No special case is prescribed for degrees or radians.
    const auto of_angle = [](const Point &p) { return Leeway{.any_zero = p.x() == 0}; };
    const auto sign = [](double x) { return x > 0 ? 1 : x < 0 ? -1 : std::isnan(x) ? 0 : x; };
    return {
        clamp(),
        {"degrees",
         "v",
         {2},
         gives({each([](double x) { return x * (180 / pi); }),
                reals([](const Real &x) { return x * 180 / Real::of(mpfr_const_pi); })},
               of_angle)},
        {"max",
         "vs",
         {kExact},
         gives(exactly([](double x, double y) { return greater(x, y); }, mpfr(mpfr_max)), of_finite)},
        {"min",
         "vs",
         {kExact},
         gives(exactly([](double x, double y) { return lesser(x, y); }, mpfr(mpfr_min)), of_finite)},
        mix(),
        {"radians",
         "v",
         {2},
         gives({each([](double x) { return x * (pi / 180); }),
                reals([](const Real &x) { return x * Real::of(mpfr_const_pi) / 180; })},
               of_angle)},
        {"sign",
         "v",
         {kExact},
         gives(exactly(sign), [](const Point &p) { return Leeway{.any_zero = std::isnan(p.x())}; })},
        smoothstep(),
        {"step", "sv", {kExact}, gives(exactly([](double edge, double x) { return x < edge ? 0 : 1; }))},
    };
}

} // namespace clconform::oracle
