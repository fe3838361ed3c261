#include "numeric/samples.hpp"

#include <algorithm>

namespace clconform {
namespace {

std::vector<uint64_t> integer_patterns(uint64_t bits)
{
    const uint64_t sign = uint64_t{1} << (bits - 1), middle = uint64_t{1} << (bits / 2), ones = UINT64_MAX;
    return {0,        1,    2,        3,          bits - 1, bits,     middle - 1,  middle,
            sign - 1, sign, sign + 1, 0 - middle, ones - 1, ones / 3, ~(ones / 3), ones};
}

std::vector<uint64_t> float_patterns(uint64_t bits, uint64_t fraction_bits)
{
    const uint64_t sign = uint64_t{1} << (bits - 1), least_normal = uint64_t{1} << fraction_bits;
    const uint64_t infinity = sign - least_normal, one = (infinity >> 1U) & infinity;
    const uint64_t quiet_nan = infinity | (least_normal >> 1U), one_half = one - least_normal;
    std::vector<uint64_t> patterns{quiet_nan, one + 1};
    for (const uint64_t magnitude :
         {uint64_t{0}, uint64_t{1}, least_normal - 1, least_normal, one_half, one - 1, one, infinity - 1, infinity})
        patterns.insert(patterns.end(), {magnitude, magnitude | sign});
    return patterns;
}

} // namespace

Values special_values(Scalar scalar)
{
    const Type type{scalar};
    const uint64_t fraction_bits = scalar == Scalar::f16 ? 10 : scalar == Scalar::f32 ? 23 : 52;
    const uint64_t bits = 8 * type.lane_size();
    const std::vector<uint64_t> patterns =
        type.is_float() ? float_patterns(bits, fraction_bits) : integer_patterns(bits);
    Values values(type, patterns.size());
    for (size_t i = 0; i < patterns.size(); ++i)
        values.set_bits(i, 0, patterns[i]);
    return values;
}

Values sample_values(Type type, size_t count, Random &random, size_t operand)
{
    Values values(type, random.bytes(type.size() * count));
    const Values specials = special_values(type.scalar);
    const size_t kinds = specials.size();
    for (size_t i = 0; i < std::min(count, kinds * kinds); ++i) {
        const size_t row = i / kinds, column = i % kinds;
        const size_t choice = operand == 0 ? column : row + (operand - 1) * column;
        for (size_t lane = 0; lane < type.width; ++lane)
            values.set_bits(i, lane, specials.bits((choice + lane) % kinds));
    }
    return values;
}

} // namespace clconform
