#include "conversion.hpp"

#include "harness/float_model.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace clconform {
namespace {

bool flushes(const Device &device, Scalar scalar)
{
    return kFloats.contains(scalar) && (device.float_config(scalar) & CL_FP_DENORM) == 0;
}

bool truncates(const Device &device, Scalar scalar)
{
    return FloatModel(device, scalar).rounding() == Rounding::toward_zero;
}

int bit_count(Scalar scalar) { return static_cast<int>(8 * Type{scalar}.lane_size()); }
/// Of an integer's magnitude.
int value_bits(Scalar scalar) { return bit_count(scalar) - (kSigned.contains(scalar) ? 1 : 0); }

/// The bits of the nearest value of the type, with 0 for whatever an integer type cannot hold.
uint64_t bits_near(Scalar scalar, double value)
{
    if (kFloats.contains(scalar))
        return float_bits(scalar, value);
    const uint64_t magnitude = std::abs(value) < 0x1p64 ? static_cast<uint64_t>(std::abs(value)) : 0;
    return value < 0 ? 0 - magnitude : magnitude;
}

/// The destination's limits, and the ties at its ends and beside 1.
std::vector<double> turning_points(Scalar to)
{
    if (!kFloats.contains(to)) {
        const double end = std::ldexp(1, value_bits(to));
        return {3.5, end - 1.5, end - 1, end - 0.5, end, end + 0.5, end + 1};
    }
    const double half_ulp = std::ldexp(1, -precision_of(to)), top = std::ldexp(1, greatest_exponent(to));
    const double least_normal = 2 / top, half_least = least_normal * half_ulp;
    return {1 + half_ulp,   1 + 3 * half_ulp,          2 - half_ulp, half_least,
            2 * half_least, least_normal - half_least, least_normal, top * (2 - 2 * half_ulp),
            3 * half_least, top * (2 - half_ulp),      2 * top};
}

/// An integer whose leading bit is `top`, and which lies halfway between two values of the float type.
uint64_t integer_tie(Scalar to, int top, uint64_t fraction)
{
    const uint64_t leading = uint64_t{1} << top, half_ulp = leading >> precision_of(to);
    return leading | (fraction * 2 * half_ulp & (leading - 1)) | half_ulp;
}

std::vector<uint64_t> special_operands(const Conversion &conversion)
{
    const Scalar from = conversion.from, to = conversion.to;
    std::vector<uint64_t> centres;
    for (const double point : turning_points(to))
        centres.insert(centres.end(), {bits_near(from, point), bits_near(from, -point)});
    if (kFloats.contains(from)) // Beside infinity is the NaN whose payload is most easily lost.
        centres.push_back(float_bits(from, HUGE_VAL));
    else if (kFloats.contains(to))
        for (const int top : {precision_of(to), precision_of(to) + 1, 30, 31, 32, 52, 53, 54, 62, 63})
            for (const uint64_t fraction : {uint64_t{0}, uint64_t{1}, UINT64_MAX})
                if (top >= precision_of(to) && top < value_bits(from))
                    centres.insert(centres.end(), {integer_tie(to, top, fraction), 0 - integer_tie(to, top, fraction)});

    std::vector<uint64_t> specials;
    for (const uint64_t bits : centres)
        specials.insert(specials.end(), {bits - 1, bits, bits + 1});
    return specials;
}

/// A value within the destination's range that lies halfway between two of its values.
double random_tie(Scalar from, Scalar to, Random &random)
{
    const int digits = kFloats.contains(to) ? precision_of(to) : std::min(value_bits(to), precision_of(from) - 1);
    if (!kFloats.contains(to))
        return static_cast<double>(random.next() >> (64 - random.between(1, digits))) + 0.5;
    const int top = greatest_exponent(to),
              exponent = static_cast<int>(random.below(2 * top + digits)) - top - digits + 1;
    const int kept = std::min(digits, digits + exponent + top - 1); // A denormal has fewer digits.
    const uint64_t odd = (random.next() | uint64_t{1} << 63U) >> (63 - kept) | 1U;
    return std::ldexp(static_cast<double>(odd), exponent - kept);
}

/// Nothing if the conversion never rounds.
decltype(numerics::Function::draw) near_ties(Scalar from, Scalar to)
{
    const int digits = kFloats.contains(from) ? precision_of(from) : value_bits(from);
    if (kFloats.contains(to) ? digits <= precision_of(to) : !kFloats.contains(from))
        return nullptr;
    return [=](std::span<numerics::Input> lanes, Random &random) {
        const bool is_negative = !kUnsigned.contains(from) && !kUnsigned.contains(to) && random.coin();
        uint64_t &bits = lanes[0][0];
        if (kFloats.contains(from)) {
            bits = float_bits(from, random_tie(from, to, random) * (is_negative ? -1 : 1));
        } else {
            const int top = static_cast<int>(random.between(precision_of(to), digits - 1));
            bits = integer_tie(to, top, random.next()) * (is_negative ? UINT64_MAX : 1);
        }
        bits += random.below(3) - 1;
    };
}

} // namespace

Conversion explicit_conversion(const Device &device, Scalar from, Scalar to, const RoundingSuffix &mode, bool saturates)
{
    const bool is_to_float = kFloats.contains(to);
    return {.from = from,
            .to = to,
            .rounding = mode.rounding.value_or(is_to_float ? Rounding::nearest_even : Rounding::toward_zero),
            .saturates = saturates,
            .may_flush_operand = flushes(device, from),
            .may_flush_result = flushes(device, to),
            .may_truncate = is_to_float && !mode.rounding && truncates(device, to)};
}

Conversion storage_conversion(const Device &device, Scalar from, Scalar to, const RoundingSuffix &mode)
{
    const bool is_store = to == Scalar::f16;
    return {.from = from,
            .to = to,
            .rounding = mode.rounding.value_or(Rounding::nearest_even),
            .may_flush_operand = from == Scalar::f16 ? device.is_embedded() : flushes(device, from),
            .may_flush_result = device.is_embedded() && is_store,
            .may_truncate = is_store && !mode.rounding && truncates(device, Scalar::f32)};
}

numerics::Function conversion_row(const Conversion &conversion, std::string code, Scalar half_as)
{
    const auto held = [&](Scalar scalar) { return Type{scalar == Scalar::f16 ? half_as : scalar}; };
    return {.code = std::move(code),
            .operands = {{.type = held(conversion.from), .specials = special_operands(conversion)}},
            .results = {held(conversion.to)},
            .judge = std::bind_front(judge_conversion, conversion),
            .draw = near_ties(conversion.from, conversion.to)};
}

} // namespace clconform
