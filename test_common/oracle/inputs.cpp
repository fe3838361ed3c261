#include "oracle/inputs.hpp"

#include <algorithm>
#include <numbers>

namespace clconform::oracle {
namespace {

using std::numbers::pi;

/// The floats and doubles that come nearest to a multiple of pi/2, in all or in some range.
constexpr double kNearRightAngles[] = {
    0x1.f37c8ap+95,        0x1.47d0fep+34,       0x1.f9cbe2p+7, 0x1.6ac5b262ca1ffp+849,
    0x1.b951f1572eba5p+23, 0x1.6c6cbc45dc8dep+5, 177.5,         1e22};
/// Where tgamma overflows, and where erfc becomes subnormal and then zero, in each type.
constexpr double kSpecialLimits[] = {9.2256, 35.04009628, 171.6243769563027, 2.8344, 9.19454865, 26.54325845425098,
                                     3.9198, 10.05419445, 27.22601711110836};
constexpr double kLandmarks[] = {
    0.25, 0.75, std::numbers::sqrt2, 1 / std::numbers::sqrt2, std::numbers::e, 4, 10, 27, 37, 172, 1000};

class Shapes {
public:
    Shapes(const Format &format, Random &random) : format_(format), random_(random) {}

    Operands one()
    {
        switch (random_.below(6)) {
        case 0:
            return {nudged(sign() * whole(std::min(format_.top() - 1, 60)) * pi / 2)};
        case 1:
            return {sign() * near_one()};
        case 2:
            // Its exponential, to some base, may be anywhere in the type's range.
            return {exponent() * random_.pick(std::array{1.0, std::numbers::ln2, std::log10(2.0)})};
        case 3:
            return {nudged(sign() * whole(random_.coin() ? 9 : format_.precision() + 2) / 4)};
        case 4:
            return {sign() * random_.fraction()};
        default:
            return {moderate()};
        }
    }

    Operands two()
    {
        const double x = random_.coin() ? moderate() : anywhere();
        switch (random_.below(7)) {
        case 0:
            return {x, moderate() * x * std::exp2(-whole(4) * format_.precision() / 12)};
        case 1:
            return {x, nudged(sign() * x)};
        case 2: {
            // The quotient is a whole number, or a tie.
            const double y = std::ldexp(sign() * whole(4), std::ilogb(x) % 1024);
            return {nudged(y * whole(format_.precision() - 4) / 2), y};
        }
        case 3:
            return power_of(std::abs(x));
        case 4:
            return power_of(format_.nearest(near_one()));
        case 5:
            // Their product is about to overflow or to underflow.
            return {x, moderate() * (random_.coin() ? format_.greatest() / 16 : format_.least_normal()) / x};
        default:
            return {moderate(), sign() * whole(6)};
        }
    }

    Operands with_integer()
    {
        const double x = format_.nearest(random_.pick(std::array{moderate(), anywhere(), sign() * near_one()}));
        const double logarithm = std::log2(std::abs(x));
        return {x, random_.pick(std::array{sign() * whole(6), sign() * whole(31), exponent() - logarithm,
                                           exponent() / logarithm,
                                           1 - format_.top() - logarithm - random_.fraction() * format_.precision()})};
    }

    Operands three()
    {
        const double x = format_.nearest(random_.coin() ? moderate() : anywhere()), y = format_.nearest(moderate());
        switch (random_.below(5)) {
        case 0:
            return {x, y, nudged(sign() * x * y)};
        case 1: {
            // The product lies halfway between two values, and only the small addend breaks the tie.
            const double odd = 1 + format_.epsilon() * (2 * whole(format_.precision() - 4) + 1);
            return {sign() * odd, 1.5, sign() * std::exp2(-format_.precision() * (1 + 3 * random_.fraction()))};
        }
        case 2:
            return {x, random_.coin() ? y : x * y, random_.fraction()};
        case 3:
            return {x, x + std::abs(x * y), x + std::abs(x * y) * random_.fraction()};
        default:
            return {moderate(), -std::abs(y), std::abs(moderate())};
        }
    }

    /// Lanes of one magnitude. The second vector may be close to the first.
    Operands vectors(size_t lanes)
    {
        const double scale = random_.coin() ? 1 : anywhere();
        const bool is_close = random_.below(4) == 0;
        Operands v{};
        for (size_t i = 0; i < 2 * lanes; ++i)
            v[i] = i >= lanes && is_close ? nudged(v[i - lanes]) : scale * moderate();
        return v;
    }

private:
    double sign() { return random_.coin() ? 1 : -1; }
    /// From 1 up to 2^bits, with each length as likely.
    double whole(int bits) { return std::floor(std::exp2(bits * random_.fraction())); }
    double moderate() { return sign() * std::exp2(10 * random_.fraction() - 5); }
    double anywhere()
    {
        return sign() *
               std::exp2(std::clamp<double>(exponent(), 2 - format_.top() - format_.precision(), format_.top()));
    }
    double near_one() { return 1 + sign() * std::exp2(-format_.precision() * random_.fraction()); }
    /// Of any value of the type, or a little beyond.
    double exponent() { return sign() * random_.fraction() * (format_.top() + format_.precision() + 2); }

    /// The nearest value of the type, or one of its neighbours.
    double nudged(double value)
    {
        value = format_.nearest(value);
        const double toward = sign() * HUGE_VAL;
        for (size_t steps = random_.below(3); steps > 0; --steps)
            value = format_.next(value, toward);
        return value;
    }

    /// An exponent that takes `base` to anywhere in the type's range.
    Operands power_of(double base)
    {
        const double y = exponent() / std::log2(base);
        return random_.below(4) == 0 ? Operands{-base, std::round(y)} : Operands{base, y};
    }

    const Format &format_;
    Random &random_;
};

std::vector<Operands> hard_values(const Format &format)
{
    const int top = format.top(), precision = format.precision();
    std::vector<double> centres{std::sqrt(format.greatest()), std::sqrt(format.least_normal()), 1 / format.greatest(),
                                1 / format.least_normal(),    std::sqrt(format.epsilon()),      format.epsilon()};
    for (const std::span<const double> list :
         {std::span<const double>(kNearRightAngles), {kSpecialLimits}, {kLandmarks}})
        centres.insert(centres.end(), list.begin(), list.end());
    for (int k = 1; k <= 8; ++k)
        centres.push_back(k * pi / 4);
    for (const double exponent : {top + 1, top + 2, top - 1, top + precision - 2, top + precision - 1, precision + 1})
        centres.insert(centres.end(), {exponent, exponent * std::numbers::ln2, exponent * std::log10(2.0)});

    std::vector<Operands> values;
    for (const double centre : centres)
        if (const double value = format.nearest(centre); std::isfinite(value))
            for (const double each : {format.next(value, 0), value, format.next(value, HUGE_VAL)})
                values.insert(values.end(), {Operands{each}, Operands{-each}});
    return values;
}

std::vector<Operands> hard_pairs(const Format &format)
{
    const double least = format.least_normal(), small = std::sqrt(least), large = std::sqrt(format.greatest());
    std::vector<Operands> pairs;
    for (const double scale : {least / 2, small / 4, small * 64, large / 2, large * 2, format.greatest() / 2})
        for (const double ratio : {1.0, 0.75, 1.0 / 24, 1.0 / 1000})
            for (const double x : {1.2712 * scale, -1.5 * scale})
                pairs.insert(pairs.end(), {Operands{x, x * ratio}, Operands{x * ratio, -x}});
    return pairs;
}

/// ldexp must round a subnormal result once. These lie just past a tie, which a first rounding would make exact.
std::vector<Operands> hard_scalings(const Format &format)
{
    std::vector<Operands> scalings;
    for (int lost = 2; lost < std::min(format.precision(), 24); ++lost)
        scalings.push_back({1 + (std::ldexp(1, lost - 1) + 1) * format.epsilon(), 1.0 - format.top() - lost});
    return scalings;
}

/// Lanes of one magnitude, whose squares overflow or underflow.
std::vector<Operands> hard_vectors(const Format &format, size_t lanes)
{
    const double least = format.least_normal(), most = format.greatest();
    std::vector<Operands> vectors;
    for (const double size : {least * format.epsilon(), least * 0.3, least, std::sqrt(least) * 0.3,
                              std::sqrt(least) * 3, std::sqrt(most) * 0.9, most * 0.3, most}) {
        Operands &v = vectors.emplace_back();
        std::fill_n(v.begin(), lanes, size);
        std::fill_n(v.begin() + std::ptrdiff_t(lanes), lanes, size * -0.25);
    }
    return vectors;
}

/// Each value becomes one that its operand can hold.
Operands held(Operands v, const Function &function, const Format &format)
{
    for (size_t i = 0; i < function.values(); ++i)
        if (!function.is_integer_operand(i))
            v[i] = format.nearest(v[i]);
        else
            v[i] = std::isnan(v[i]) ? 0 : static_cast<int32_t>(std::clamp<double>(v[i], INT32_MIN, INT32_MAX));
    return v;
}

} // namespace

std::vector<Operands> hard_inputs(const Function &function, const Format &format)
{
    if (function.operands.size() > 2)
        return {};
    std::vector<Operands> inputs = function.lanes > 0               ? hard_vectors(format, function.lanes)
                                   : function.values() == 1         ? hard_values(format)
                                   : function.is_integer_operand(1) ? hard_scalings(format)
                                                                    : hard_pairs(format);
    for (Operands &input : inputs)
        input = held(input, function, format);
    return inputs;
}

Operands draw(const Function &function, const Format &format, Random &random)
{
    Shapes shapes(format, random);
    const size_t values = function.values();
    const Operands v = function.lanes > 0               ? shapes.vectors(function.lanes)
                       : values == 1                    ? shapes.one()
                       : values == 3                    ? shapes.three()
                       : function.is_integer_operand(1) ? shapes.with_integer()
                                                        : shapes.two();
    return held(v, function, format);
}

} // namespace clconform::oracle
