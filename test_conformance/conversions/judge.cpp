// The reference for every conversion. It rounds with exact arithmetic only, so it needs no rounding mode of the host's.

#include "conversion.hpp"
#include "numeric/float_format.hpp"
#include "numeric/vectorized.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <fmt/core.h>

namespace clconform {
namespace {

using numerics::Block;
using numerics::Column;
using numerics::Findings;
using numerics::kBlockSize;

template <class Lane>
using Lanes = std::array<Lane, kBlockSize>;

/// Calls `function` with a function that rounds to an integer in this way, so that its loop has no branch.
void with_rounding(Rounding rounding, const auto &function)
{
    switch (rounding) {
    case Rounding::nearest_even:
        return function([](double x) { return std::rint(x); });
    case Rounding::toward_zero:
        return function([](double x) { return std::trunc(x); });
    case Rounding::upward:
        return function([](double x) { return std::ceil(x); });
    case Rounding::downward:
        return function([](double x) { return std::floor(x); });
    }
}

bool rounds_away(Rounding rounding, bool is_negative)
{
    return rounding == (is_negative ? Rounding::downward : Rounding::upward);
}

bool is_denormal(Scalar scalar, double value)
{
    return value != 0 && std::abs(value) < std::ldexp(1, 1 - greatest_exponent(scalar));
}

/// The greatest value of an integer type, and the least, modulo 2^64.
std::pair<uint64_t, uint64_t> limits_of(Type type)
{
    const uint64_t greatest = UINT64_MAX >> (64 - 8 * type.lane_size() + (type.is_signed_integer() ? 1 : 0));
    return {greatest, type.is_signed_integer() ? ~greatest : 0};
}

/// Where the result is not defined, `expected` keeps what it holds.
void integers_from_integers(const Conversion &conversion, const Column &operand, std::span<uint64_t> expected)
{
    Lanes<uint64_t> values;
    operand.widen(std::span(values.data(), expected.size()));
    vectorized([&] {
        const auto [greatest, least] = limits_of({conversion.to});
        const bool is_signed = kSigned.contains(conversion.from), saturates = conversion.saturates;
        // An unsigned type wraps. What a signed one does is left to the implementation.
        const bool wraps = kUnsigned.contains(conversion.to);
        const uint64_t *value = values.data();
        for (uint64_t &result : expected) {
            const uint64_t x = *value++;
            const uint64_t if_negative = static_cast<int64_t>(x) < static_cast<int64_t>(least) ? least : x;
            const uint64_t clamped = is_signed && static_cast<int64_t>(x) < 0 ? if_negative : std::min(x, greatest);
            const uint64_t beyond = wraps ? x & greatest : result;
            result = saturates || clamped == x ? clamped : beyond;
        }
    });
}

/// The same. Out of range, only a saturated result is defined.
template <class Wide>
void integers_from_floats(const Conversion &conversion, const Column &operand, std::span<uint64_t> expected)
{
    Lanes<double> values;
    operand.widen(std::span(values.data(), expected.size()));
    with_rounding(conversion.rounding, [&](auto round) {
        vectorized([&] {
            const auto [greatest, least] = limits_of({conversion.to});
            const auto low = static_cast<double>(static_cast<int64_t>(least));
            // The greatest double that is in range.
            const double high = greatest >> 53U == 0 ? double(greatest) : std::nextafter(double(greatest), 0);
            const bool saturates = conversion.saturates;
            const double *value = values.data();
            for (uint64_t &result : expected) {
                const double x = *value++, number = std::isnan(x) ? 0 : x;
                const double clamped = std::min(std::max(number, low), high);
                const auto rounded = static_cast<uint64_t>(static_cast<Wide>(round(clamped)));
                result = saturates || clamped == x ? (number > high ? greatest : rounded) : result;
            }
        });
    });
}

void judge_integers(const Conversion &conversion, const Column &operand, const Column &result, size_t count,
                    Findings &findings)
{
    Lanes<uint64_t> got, expected;
    result.widen(std::span(got.data(), count));
    std::copy_n(got.begin(), count, expected.begin());
    const auto reference = !operand.type.is_float()       ? integers_from_integers
                           : conversion.to == Scalar::u64 ? integers_from_floats<uint64_t>
                                                          : integers_from_floats<int64_t>;
    reference(conversion, operand, {expected.data(), count});
    if (std::equal(got.begin(), got.begin() + count, expected.begin()))
        return;
    for (size_t i = 0; i < count && !findings.has_enough(); ++i)
        if (got[i] != expected[i] &&
            !(conversion.may_flush_operand && got[i] == 0 && is_denormal(conversion.from, operand.number(i))))
            findings.fail(i, fmt::format("expected {:#0{}x}", expected[i] & limits_of(result.type.as_unsigned()).first,
                                         2 + 2 * result.type.lane_size()));
}

/// A 64-bit integer with only so many digits left, which a double then holds exactly.
double shortened(uint64_t bits, bool is_signed, int digits, Rounding rounding)
{
    const bool is_negative = is_signed && static_cast<int64_t>(bits) < 0;
    const uint64_t magnitude = is_negative ? 0 - bits : bits;
    const int lost = std::max(64 - std::countl_zero(magnitude) - digits, 0);
    const uint64_t unit = uint64_t{1} << lost, kept = magnitude >> lost, rest = magnitude & (unit - 1);
    const bool goes_up = rounding == Rounding::nearest_even ? 2 * rest + (kept & 1U) > unit
                                                            : rest != 0 && rounds_away(rounding, is_negative);
    return static_cast<double>(kept + (goes_up ? 1 : 0)) * static_cast<double>(unit) * (is_negative ? -1 : 1);
}

double power_of_two(int64_t exponent) { return std::bit_cast<double>((exponent + 1023) << 52U); }

/// Rounds to half or float: scales each value so that the last digit to keep is the units', and scales it back.
void round_to(Scalar to, Rounding rounding, std::span<double> values)
{
    with_rounding(rounding, [&](auto round) {
        vectorized([&] {
            const int64_t top = greatest_exponent(to), fraction_bits = precision_of(to) - 1;
            const double greatest = power_of_two(top) * (2 - power_of_two(-fraction_bits));
            const bool is_nearest = rounding == Rounding::nearest_even;
            const double above = is_nearest || rounds_away(rounding, false) ? HUGE_VAL : greatest;
            const double below = is_nearest || rounds_away(rounding, true) ? -HUGE_VAL : -greatest;
            for (double &value : values) {
                const double x = value;
                const auto exponent = static_cast<int64_t>(std::bit_cast<uint64_t>(x) >> 52U & 0x7FFU) - 1023;
                const int64_t last = std::min(std::max(exponent, 1 - top), top + 1) - fraction_bits;
                const double rounded = std::copysign(round(x * power_of_two(-last)) * power_of_two(last), x);
                const double finite = rounded > greatest ? above : rounded < -greatest ? below : rounded;
                value = exponent == 1024 ? x : finite;
            }
        });
    });
}

void floats_from(const Column &operand, Scalar to, Rounding rounding, std::span<double> expected)
{
    if (operand.type.as_unsigned().scalar == Scalar::u64 && !operand.type.is_float())
        for (size_t i = 0; i < expected.size(); ++i)
            expected[i] =
                shortened(operand.as<uint64_t>()[i], operand.type.is_signed_integer(), precision_of(to), rounding);
    else
        operand.widen(expected);
    if (to != Scalar::f64)
        round_to(to, rounding, expected);
}

/// Zeros must agree in sign. Any NaN will do for another.
bool is_same(double x, double y)
{
    return std::bit_cast<uint64_t>(std::isnan(x) ? NAN : x) == std::bit_cast<uint64_t>(std::isnan(y) ? NAN : y);
}

bool is_flushed(const Conversion &conversion, double operand, double got)
{
    return got == 0 && ((conversion.may_flush_operand && is_denormal(conversion.from, operand)) ||
                        (conversion.may_flush_result && is_denormal(conversion.to, operand)));
}

void judge_floats(const Conversion &conversion, const Column &operand, const Column &result, size_t count,
                  Findings &findings)
{
    Lanes<double> got, expected, truncated;
    result.widen(std::span(got.data(), count));
    floats_from(operand, conversion.to, conversion.rounding, {expected.data(), count});
    size_t matches = 0;
    vectorized([&] {
        size_t sum = 0;
        for (size_t i = 0; i < count; ++i)
            sum += is_same(got[i], expected[i]) ? 1 : 0;
        matches = sum;
    });
    if (matches == count)
        return;
    if (conversion.may_truncate)
        floats_from(operand, conversion.to, Rounding::toward_zero, {truncated.data(), count});
    for (size_t i = 0; i < count && !findings.has_enough(); ++i)
        if (!is_same(got[i], expected[i]) && !(conversion.may_truncate && is_same(got[i], truncated[i])) &&
            !is_flushed(conversion, operand.number(i), got[i]))
            findings.fail(i, fmt::format("expected {:a}, not {:a}", expected[i], got[i]));
}

} // namespace

void judge_conversion(const Conversion &conversion, const Block &block, Findings &findings)
{
    const Column operand{{conversion.from}, block.operands[0].data}, result{{conversion.to}, block.results[0].data};
    (result.type.is_float() ? judge_floats : judge_integers)(conversion, operand, result, block.count, findings);
}

} // namespace clconform
