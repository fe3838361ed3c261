#include "harness/numerics/specials.hpp"

#include "numeric/float_format.hpp"
#include "numeric/samples.hpp"

#include <algorithm>

namespace clconform::numerics {
namespace {

using Patterns = std::vector<uint64_t>;

size_t bit_count(Scalar scalar) { return 8 * Type{scalar}.lane_size(); }
uint64_t low_bits(size_t count) { return UINT64_MAX >> (64 - count); }

struct FloatFields {
    explicit FloatFields(Scalar scalar)
        : fraction_bits(precision_of(scalar) - 1), bias(greatest_exponent(scalar)),
          sign(uint64_t{1} << (bit_count(scalar) - 1))
    {
    }
    /// Infinity, if it is beyond the type.
    uint64_t power_of_two(int exponent) const { return uint64_t(std::min(exponent, bias + 1) + bias) << fraction_bits; }

    int fraction_bits, bias;
    uint64_t sign;
};

void add_with_neighbours(Patterns &patterns, uint64_t bits)
{
    patterns.insert(patterns.end(), {bits - 1, bits, bits + 1});
}

Patterns float_magnitudes(const FloatFields &f, size_t operands)
{
    const uint64_t least_normal = uint64_t{1} << f.fraction_bits, infinity = f.sign - least_normal;
    const uint64_t one = f.power_of_two(0), two = f.power_of_two(1);
    const uint64_t one_and_a_half = one + least_normal / 2, two_and_a_half = two + least_normal / 4;
    const uint64_t three = two + least_normal / 2, first_without_fraction = f.power_of_two(f.fraction_bits);
    Patterns patterns{2,
                      least_normal + 1,
                      one + 1,
                      one_and_a_half,
                      two,
                      two_and_a_half,
                      three,
                      infinity - 2,
                      first_without_fraction + 1,
                      f.power_of_two(f.fraction_bits + 1),
                      f.sign - 1};
    if (operands > 1)
        return patterns;
    for (const uint64_t bits : {least_normal / 2, f.power_of_two(-1), one_and_a_half, two, two_and_a_half, three})
        add_with_neighbours(patterns, bits);
    // Where fractions end, and where the integer types do.
    for (const int exponent : {f.fraction_bits - 1, f.fraction_bits, f.fraction_bits + 1, 7, 8, 15, 16, 31, 32, 63, 64})
        if (exponent <= f.bias)
            add_with_neighbours(patterns, f.power_of_two(exponent));
    patterns.push_back(infinity + least_normal / 2);
    return patterns;
}

Patterns integer_magnitudes(size_t bits, size_t operands)
{
    Patterns patterns{3, bits + 1, (uint64_t{1} << (bits / 2)) + 1, low_bits(bits - 1) - 1, uint64_t{1} << (bits - 2)};
    for (size_t exponent = 0; operands == 1 && exponent < bits; ++exponent)
        add_with_neighbours(patterns, uint64_t{1} << exponent);
    return patterns;
}

} // namespace

std::vector<uint64_t> special_bits(Scalar scalar, size_t operands)
{
    const Values edges = special_values(scalar);
    Patterns patterns;
    for (size_t i = 0; i < edges.size(); ++i)
        patterns.push_back(edges.bits(i));
    if (operands < 3 && kFloats.contains(scalar)) {
        const FloatFields fields(scalar);
        for (const uint64_t magnitude : float_magnitudes(fields, operands))
            patterns.insert(patterns.end(), {magnitude, magnitude | fields.sign});
    } else if (operands < 3) {
        for (const uint64_t magnitude : integer_magnitudes(bit_count(scalar), operands))
            patterns.insert(patterns.end(), {magnitude, (0 - magnitude) & low_bits(bit_count(scalar))});
    }
    std::ranges::sort(patterns);
    patterns.erase(std::unique(patterns.begin(), patterns.end()), patterns.end());
    return patterns;
}

uint64_t unit_bits(Scalar scalar, bool is_negative)
{
    if (!kFloats.contains(scalar))
        return is_negative ? UINT64_MAX : 1;
    const FloatFields fields(scalar);
    return fields.power_of_two(0) | (is_negative ? fields.sign : 0);
}

uint64_t sample_of_binade(Scalar scalar, uint64_t turn, Random &random)
{
    const bool is_negative = turn % 2 != 0;
    if (!kFloats.contains(scalar)) {
        const uint64_t magnitude = (random.next() | uint64_t{1} << 63U) >> (63 - turn / 2 % bit_count(scalar));
        return is_negative ? 0 - magnitude : magnitude;
    }
    // The denormals' binades come first. A prime step spreads even a few turns over the whole range.
    constexpr uint64_t kStep = 37;
    const FloatFields f(scalar);
    const uint64_t denormal_binades = f.fraction_bits, binade = turn / 2 * kStep % (denormal_binades + 2 * f.bias);
    const uint64_t fraction = random.next() & low_bits(f.fraction_bits);
    const uint64_t magnitude = binade < denormal_binades
                                   ? (fraction | uint64_t{1} << f.fraction_bits) >> (binade + 1)
                                   : fraction | (binade - denormal_binades + 1) << f.fraction_bits;
    return magnitude | (is_negative ? f.sign : 0);
}

uint64_t ordinary_sample(Scalar scalar, Random &random)
{
    if (!kFloats.contains(scalar))
        return random.next();
    const FloatFields f(scalar);
    const uint64_t bits = random.next() & (f.sign | low_bits(f.fraction_bits));
    return bits | f.power_of_two(int(random.below(20)) - 10);
}

} // namespace clconform::numerics
