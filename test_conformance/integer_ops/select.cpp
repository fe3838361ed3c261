#include "exact.hpp"
#include "harness/float_model.hpp"
#include "harness/test.hpp"

#include <cmath>

namespace clconform {
namespace {

using numerics::Function;
using L = const Lane &;

/// A float keeps its bits, except that a device need not support signalling NaNs, and may flush a denormal.
Function moving_row(const Test &t, const std::string &code, const Signature &signature, Reference reference)
{
    const Type type = signature.result;
    if (!type.is_float())
        return exact_row(code, signature, reference);
    const FloatModel model(t.device(), type.scalar);
    return exact_row(code, signature, reference, [=](const numerics::Block &block, size_t i, uint64_t bits) {
        Values expected(type, 1);
        expected.set_bits(0, 0, bits);
        const double value = expected.number(0), got = block.results[0].number(i);
        const bool is_quiet = (bits >> (precision_of(type.scalar) - 2) & 1U) != 0;
        if (std::isnan(value))
            return !is_quiet && std::isnan(got);
        return !model.has(value) || (got == 0 && model.readings(value).size() > 1);
    });
}

void check_selection(Test &t, const std::string &code, Type type, Type condition)
{
    std::vector<Function> rows;
    for (const Shape shape : {Shape::scalar, Shape::vector})
        rows.push_back(moving_row(t, code, {{{type}, {type}, {condition}}, type, condition, shape},
                                  each_lane([](L x) { return x.chooses(x.c) ? x.b : x.a; })));
    numerics::check(t, rows);
}

auto types_and_conditions()
{
    return only(combine(scalars_of(kAllScalars), scalars_of(kIntegers)),
                [](const auto &pair) { return std::get<0>(pair).lane_size() == std::get<1>(pair).lane_size(); });
}

REGISTER_TEST_OVER(select, row, types_and_conditions(), .spec = "c:relational-functions",
                   .rule = "select gives b where a vector's top bit is set, or if a scalar is not 0, and otherwise a.")
{
    check_selection(t, "r = select(a, b, c)", std::get<0>(row), std::get<1>(row));
}

REGISTER_TEST_OVER(conditional, row, types_and_conditions(), .spec = "c:operators-ternary-selection",
                   .rule = "c ? b : a is select(a, b, c).")
{
    check_selection(t, "r = c ? b : a", std::get<0>(row), std::get<1>(row));
}

REGISTER_TEST_OVER(bitselect, type, scalars_of(kAllScalars), .spec = "c:relational-functions",
                   .rule = "Each bit comes from b where that of c is set, and otherwise from a.")
{
    numerics::check(t, moving_row(t, "r = bitselect(a, b, c)", {{{type}, {type}, {type}}, type, type},
                                  each_lane([](L x) { return (x.a & ~x.c) | (x.b & x.c); })));
}

} // namespace
} // namespace clconform
