#include "harness/float_model.hpp"
#include "harness/language/expressions.hpp"
#include "numeric/samples.hpp"

#include <algorithm>
#include <cmath>

namespace clconform::language {
namespace {

constexpr size_t kEdgeValues = 20, kElements = 96;

/// An integer of up to `bits` bits that lies halfway between two values of a float type, or just beside that.
uint64_t near_tie(Random &random, size_t bits, Scalar to)
{
    const size_t significant = precision_of(to) + 1;
    if (significant > bits)
        return random.next() >> (64 - random.between(1, bits));
    const uint64_t tie = random.next() >> (64 - significant) | uint64_t{1} << (significant - 1) | 1U;
    return (tie << random.between(0, std::min(bits - significant, to == Scalar::f16 ? 5 : bits))) + random.below(3) - 1;
}

/// Out of range, a conversion to a signed integer is implementation-defined, and so is any from a float.
uint64_t integer_operand(Random &random, const Values &samples, size_t i, size_t lane, Type to)
{
    const Type from = samples.type();
    const uint64_t value = extended(samples, i, lane);
    const size_t to_bits = 8 * to.lane_size();
    if (to.is_signed_integer())
        return from.is_signed_integer() ? sign_extend(value, to_bits) : value & (UINT64_MAX >> (65 - to_bits));
    if (!to.is_float() || i < kEdgeValues || i % 3 == 0)
        return value;
    const uint64_t tie = near_tie(random, 8 * from.lane_size() - (from.is_signed_integer() ? 1 : 0), to.scalar);
    return from.is_signed_integer() && random.coin() ? 0 - tie : tie;
}

uint64_t float_operand(Random &random, const Values &samples, size_t i, size_t lane, Type to)
{
    const Scalar from = samples.type().scalar;
    const double sign = random.coin() ? 1 : -1, sample = samples.number(i, lane);
    if (to.is_float()) {
        if (i < kEdgeValues || i % 3 == 0)
            return samples.bits(i, lane);
        const auto tie = static_cast<double>(near_tie(random, precision_of(from), to.scalar));
        return float_bits(from, std::ldexp(sign * tie, -int(random.below(32))));
    }
    const int bits = int(8 * to.lane_size()) - (to.is_signed_integer() ? 1 : 0);
    const double end = std::ldexp(1, bits), least = to.is_signed_integer() ? -end : 0;
    const double any =
        std::ldexp(least < 0 ? sign * random.fraction() : random.fraction(), int(random.below(bits + 1)));
    const double value = i < kEdgeValues && !std::isnan(sample) ? sample : any;
    return float_bits(from, std::clamp(value, least, std::min(end - 1, std::nextafter(end, 0))), Rounding::toward_zero);
}

/// Edge values and random ones, all with a defined result as `to`.
Values operands_for(Test &t, Type from, Type to, size_t count)
{
    const Values edges = special_values(from.scalar);
    const Values samples = generate(from, count, [&](size_t i, size_t lane) {
        return i < kEdgeValues ? edges.bits((i + lane) % edges.size()) : t.random().next();
    });
    return generate(from, count, [&](size_t i, size_t lane) {
        return (from.is_float() ? float_operand : integer_operand)(t.random(), samples, i, lane, to);
    });
}

/// A lane as a double that rounds to `to` just as the exact value does.
double value_for_rounding(const Values &values, size_t i, size_t lane, Scalar to)
{
    const double nearest = values.number(i, lane);
    if (values.type().is_float() || to == Scalar::f64 || std::abs(nearest) < 0x1p53)
        return nearest;
    // The bits that a double cannot hold are folded into its last one.
    constexpr uint64_t kLost = 0x7FF;
    const uint64_t value = extended(values, i, lane), magnitude = nearest < 0 ? 0 - value : value;
    return std::copysign(static_cast<double>((magnitude | ((magnitude & kLost) + kLost)) & ~kLost), nearest);
}

uint64_t as_integer(const Values &values, size_t i, size_t lane)
{
    if (!values.type().is_float())
        return extended(values, i, lane);
    const double value = values.number(i, lane);
    return value < 0 ? uint64_t(int64_t(value)) : uint64_t(value);
}

/// `expression` converts the variable `x`. A scalar `x` goes to every lane.
void expect_conversion(Test &t, Expressions &code, const std::string &expression, const Values &x, Type to)
{
    const size_t width = x.type().width;
    code.let("x", x);
    if (to.is_float()) {
        const FloatModel model(t.device(), to.scalar);
        const FloatModel source = x.type().is_float() ? FloatModel(t.device(), x.type().scalar) : model;
        const auto exact = [=](size_t i, size_t lane) { return value_for_rounding(x, i, lane % width, to.scalar); };
        // A device that rounds its arithmetic toward zero may still convert to nearest.
        const double ulps = model.rounding() == Rounding::toward_zero ? 0.5 : 0;
        code.expect(expression,
                    generate(to, x.size(), [&](size_t i, size_t lane) { return model.bits(exact(i, lane)); }),
                    [=](const Values &actual, size_t i, size_t lane) {
                        return std::ranges::any_of(source.readings(exact(i, lane)), [&](double reading) {
                            return model.permits(reading, actual.number(i, lane), ulps);
                        });
                    });
    } else {
        code.expect(expression,
                    generate(to, x.size(), [&](size_t i, size_t lane) { return as_integer(x, i, lane % width); }));
    }
    code.forget();
}

REGISTER_TEST_OVER(convert_from, from, vectors_of(kAllScalars), .spec = "c:explicit-conversions c:rounding-modes",
                   .rule = "convert_T keeps each lane's value, rounding toward zero to an integer and to nearest to a "
                           "float.",
                   .batch = 22)
{
    const size_t count = element_count(t, kElements);
    Expressions code(t, count, from);
    for (const Type to : supported_types(t.device(), from.width))
        expect_conversion(t, code, fmt::format("convert_{}(x)", to.name()), operands_for(t, from, to, count), to);
    code.run();
}

REGISTER_TEST_OVER(cast_to, to, vectors_of(kAllScalars), .spec = "c:explicit-casts c:implicit-conversions",
                   .rule = "A cast or an assignment converts a scalar and copies it to every lane; true becomes -1 in "
                           "an integer vector.",
                   .batch = 22)
{
    const size_t count = element_count(t, kElements);
    Expressions code(t, count, to);
    for (const Type from : supported_types(t.device()))
        expect_conversion(t, code, fmt::format("({})x", to.name()), operands_for(t, from, to, count), to);
    expect_conversion(t, code, "x", operands_for(t, {Scalar::u8}, to, count), to);

    if (!to.is_float()) {
        const Values x = generate({Scalar::u32}, count, [&](size_t i, size_t) { return i % 3 << i % 30; });
        const uint64_t truth = to.width > 1 ? UINT64_MAX : 1;
        code.let("x", x);
        code.expect(fmt::format("({})(bool)x", to.name()),
                    generate(to, count, [&](size_t i, size_t) { return x.bits(i) != 0 ? truth : 0; }));
    }
    code.run();
}

} // namespace
} // namespace clconform::language
