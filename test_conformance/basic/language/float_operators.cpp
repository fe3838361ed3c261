#include "harness/float_model.hpp"
#include "harness/language/expressions.hpp"

#include <bit>
#include <cmath>

namespace clconform::language {
namespace {

enum class Kind { rounded, sum, division, truth };

struct Operator {
    const char *expression;
    Kind kind;
    double (*reference)(double a, double b);
    /// The second operand is the scalar `s`.
    bool takes_scalar = false;
};

using enum Kind;

// A sum's reference gives its second term, so that the rounding error can be found.
constexpr Operator kOperators[] = {
    {"a + b", sum, [](double, double b) { return b; }},
    {"a - b", sum, [](double, double b) { return -b; }},
    {"a - s", sum, [](double, double s) { return -s; }, true},
    {"a * b", rounded, [](double a, double b) { return a * b; }},
    {"(c = a, c *= s)", rounded, [](double a, double s) { return a * s; }, true},
    {"a / b", division, [](double a, double b) { return a / b; }},
    {"-(+a)", rounded, [](double a, double) { return -a; }},
    {"a < b ? a : b", rounded, [](double a, double b) { return a < b ? a : b; }},
    {"a < b", truth, [](double a, double b) -> double { return a < b; }},
    {"a > b", truth, [](double a, double b) -> double { return a > b; }},
    {"a <= b", truth, [](double a, double b) -> double { return a <= b; }},
    {"a >= s", truth, [](double a, double s) -> double { return a >= s; }, true},
    {"a == b", truth, [](double a, double b) -> double { return a == b; }},
    {"a != b", truth, [](double a, double b) -> double { return a != b; }},
};

/// An inexact sum gets an odd last bit, so that rounding it again to a narrower type is right in every mode.
double sum_rounded_to_odd(double a, double b)
{
    const double total = a + b, b_part = total - a;
    const double error = (a - (total - b_part)) + (b - b_part);
    const bool stays = !std::isfinite(total) || error == 0 || (std::bit_cast<uint64_t>(total) & 1U) != 0;
    return stays ? total : std::nextafter(total, std::copysign(HUGE_VAL, error));
}

double evaluate(const Operator &op, Type type, double a, double b)
{
    const double value = op.reference(a, b);
    if (op.kind == sum)
        return type.scalar == Scalar::f64 ? a + value : sum_rounded_to_odd(a, value);
    return op.kind == truth && type.width > 1 ? -value : value;
}

double division_ulps(const Device &device, Scalar scalar)
{
    const double for_float = device.is_embedded() ? 3 : 2.5;
    return scalar == Scalar::f32 ? for_float : scalar == Scalar::f16 ? 1 : device.is_embedded() ? 3 : 0;
}

/// Random bit patterns are mostly too far apart for a sum to round, so every other pair shares its top bits.
void bring_close(const Values &a, Values &b, size_t first)
{
    const uint64_t low_bits = (uint64_t{2} << precision_of(a.type().scalar)) - 1;
    const uint64_t kept = low_bits | uint64_t{1} << (8 * a.type().lane_size() - 1);
    for (size_t i = first; i < a.size(); i += 2)
        for (size_t lane = 0; lane < a.type().width; ++lane)
            b.set_bits(i, lane, (a.bits(i, lane) & ~kept) | (b.bits(i, lane) & kept));
}

REGISTER_TEST_OVER(float_operators, type, vectors_of(kFloats), .spec = "c:operators c:relative-error-as-ulps",
                   .rule = "Sums and products are correctly rounded, quotients are within their error bound, and "
                           "comparisons follow IEEE 754.")
{
    constexpr size_t kEdgePairs = 400;
    const size_t count = element_count(t, kEdgePairs + 240);
    const Values a = t.samples(type, count);
    Values b = t.samples(type, count);
    bring_close(a, b, kEdgePairs);
    const FloatModel model(t.device(), type.scalar);

    Expressions code(t, count, type);
    code.let("a", a);
    code.let("b", b);
    code.let("c", b);
    code.let("s", generate(type.lane(), count, [&](size_t i, size_t) { return b.bits(i); }));
    for (const Operator &op : kOperators) {
        const auto second = [&b, &op](size_t i, size_t lane) { return b.number(i, op.takes_scalar ? 0 : lane); };
        const Type result = op.kind != truth ? type : type.width > 1 ? type.as_signed() : Type{Scalar::i32};
        const Values expected = generate(result, count, [&](size_t i, size_t lane) {
            const double exact = evaluate(op, type, a.number(i, lane), second(i, lane));
            return op.kind == truth ? uint64_t(int64_t(exact)) : model.bits(exact);
        });
        const double ulps = op.kind == division ? division_ulps(t.device(), type.scalar) : 0;
        code.expect(op.expression, expected, [&, second, ulps](const Values &actual, size_t i, size_t lane) {
            const double got = actual.number(i, lane);
            for (const double x : model.readings(a.number(i, lane)))
                for (const double y : model.readings(second(i, lane))) {
                    const double exact = evaluate(op, type, x, y);
                    if (!model.has(x) || !model.has(y) ||
                        (op.kind == truth ? got == exact : model.permits(exact, got, ulps)))
                        return true;
                }
            return false;
        });
    }
    code.run();
}

} // namespace
} // namespace clconform::language
