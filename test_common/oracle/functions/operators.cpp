// The arithmetic operators, alone and in the expressions that a compiler may contract, and the comparisons.

#include "oracle/references.hpp"

namespace clconform::oracle {
namespace {

/// In the embedded profile a zero result may always be positive.
Leeway arithmetic(const Point &p) { return {.any_zero = p.format.is_embedded}; }

Function basic(std::string name, std::string_view symbol, Reference reference)
{
    return {.name = std::move(name),
            .operands = "vs",
            .bounds = {kRounded},
            .outputs = gives(std::move(reference), arithmetic),
            .code = "r = a " + std::string(symbol) + " b",
            .follows_rounding_mode = true};
}

/// `outer * (product * a * b + addend * c)`, where each is 1 or -1.
struct Signs {
    double product, addend, outer = 1;
};

Reference fused(Signs signs)
{
    return {
        each([=](double a, double b, double c) { return signs.outer * (signs.product * a * b + signs.addend * c); }),
        reals([=](const Real &a, const Real &b, const Real &c) {
            return signs.outer * Real::of(mpfr_fma, signs.product * a, b, signs.addend * c);
        })};
}

/// With the product rounded first, and perhaps flushed.
Reference unfused(Signs signs, bool flushes_product)
{
    const auto screen = [=](const Batch &batch, double *results) {
        for (size_t i = 0; i < batch.count; ++i) {
            const double exact = signs.product * batch.columns[0][i] * batch.columns[1][i];
            const double product = flushes_product && batch.format.may_flush(exact) ? 0 : batch.format.nearest(exact);
            results[i] = signs.outer * (product + signs.addend * batch.columns[2][i]);
        }
    };
    const auto exact = [=](std::span<const Real> v, const Format &format) {
        const Real exact_product = signs.product * v[0] * v[1];
        const bool is_flushed = flushes_product && format.flushes && abs(exact_product) < format.least_normal();
        const Rounding rounding = format.rounds_to_zero ? Rounding::toward_zero : Rounding::nearest_even;
        return signs.outer * ((is_flushed ? 0 : exact_product.rounded(format, rounding)) + signs.addend * v[2]);
    };
    return {screen, exact};
}

/// A device may use half only for storage, and compute in float, which holds the product of two halves exactly.
Reference with_halves_in_float(Signs signs)
{
    const Reference whole = fused(signs), stepwise = unfused(signs, false);
    const auto screen = [=](const Batch &batch, double *results) {
        if (batch.format.scalar != Scalar::f16)
            return stepwise.screen(batch, results);
        whole.screen(batch, results);
        for (double &result : std::span(results, batch.count))
            result = static_cast<float>(result);
    };
    const auto exact = [=](std::span<const Real> v, const Format &format) -> Real {
        if (format.scalar != Scalar::f16)
            return stepwise.exact(v, format);
        return whole.exact(v, format).rounded({Scalar::f32}, Rounding::nearest_even);
    };
    return {screen, exact};
}

Leeway of_product_and_sum(const Point &p)
{
    const double product = std::abs(p.x() * p.y());
    return only_if(!p.format.is_finite_only || product <= p.format.greatest(),
                   {.any_zero = p.format.is_embedded || (p.format.flushes && product <= p.format.least_normal())});
}

Function product_and_sum(std::string name, std::string_view expression, Signs signs, bool may_contract)
{
    std::vector<Reference> references{unfused(signs, false), unfused(signs, true), with_halves_in_float(signs)};
    if (may_contract)
        references.insert(references.begin(), fused(signs));
    const std::string pragma = std::string("#pragma OPENCL FP_CONTRACT ") + (may_contract ? "ON" : "OFF");
    return {.name = std::move(name),
            .operands = "vvv",
            .bounds = {kRounded},
            .outputs = {{std::move(references), of_product_and_sum}},
            .code = "{\n" + pragma + "\nr = " + std::string(expression) + ";\n}",
            .follows_rounding_mode = true};
}

/// True is 1 in a scalar and -1 in a vector.
Function relational(const std::string &name, const std::string &operands, Reference reference, std::string test = {})
{
    if (test.empty())
        test = name + (operands.size() == 1 ? "(a)" : "(a, b)");
    return {
        name,         operands, {kExact}, {integer({std::move(reference)})}, "r = -convert_int{n}_sat(" + test + ")",
        "r = " + test};
}

} // namespace

Functions operators()
{
    constexpr Bounds kDivision{2.5, 3, kRounded, 1};
    return {
        basic("add", "+", formula([](const auto &x, const auto &y) { return x + y; })),
        basic("subtract", "-", formula([](const auto &x, const auto &y) { return x - y; })),
        basic("multiply", "*", formula([](const auto &x, const auto &y) { return x * y; })),
        {"divide", "vs", kDivision, gives(formula([](const auto &x, const auto &y) { return x / y; }), arithmetic),
         "r = a / b"},
        {"reciprocal", "v", kDivision, gives(formula([](const auto &x) { return 1 / x; }), arithmetic),
         "r = ({T})(1) / a"},
        {"negation", "v", {kExact}, gives(exactly([](double x) { return -x; }, mpfr(mpfr_neg)), arithmetic), "r = -a"},
        {"assignment", "v", {kExact}, gives(exactly([](double x) { return x; })), "r = a"},
    };
}

Functions fused_functions()
{
    Function mad = product_and_sum("mad", "", {1, 1}, true);
    mad.code.clear();
    mad.bounds = {kRounded, kOpen, kOpen, kOpen};
    return {{.name = "fma",
             .operands = "vvv",
             .bounds = {kRounded},
             .outputs = gives(fused({1, 1})),
             .follows_rounding_mode = true},
            mad};
}

Functions contractions()
{
    return {
        product_and_sum("product_plus", "a * b + c", {1, 1}, false),
        product_and_sum("product_minus", "a * b - c", {1, -1}, false),
        product_and_sum("plus_product", "c + a * b", {1, 1}, false),
        product_and_sum("minus_product", "c - a * b", {-1, 1}, false),
        product_and_sum("negated_product_plus", "-(a * b + c)", {1, 1, -1}, false),
        product_and_sum("negated_product_minus", "-(a * b - c)", {1, -1, -1}, false),
        product_and_sum("negated_plus_product", "-(c + a * b)", {1, 1, -1}, false),
        product_and_sum("negated_minus_product", "-(c - a * b)", {-1, 1, -1}, false),
        product_and_sum("allowed", "a * b + c", {1, 1}, true),
    };
}

Functions relationals()
{
    const auto is_normal = [](double x, Format format) {
        return std::isfinite(x) && std::abs(x) >= format.least_normal();
    };
    return {
        relational("isequal", "vv", exactly([](double x, double y) { return x == y; })),
        relational("isnotequal", "vv", exactly([](double x, double y) { return x != y; })),
        relational("isgreater", "vv", exactly([](double x, double y) { return x > y; })),
        relational("isgreaterequal", "vv", exactly([](double x, double y) { return x >= y; })),
        relational("isless", "vv", exactly([](double x, double y) { return x < y; })),
        relational("islessequal", "vv", exactly([](double x, double y) { return x <= y; })),
        relational("islessgreater", "vv", exactly([](double x, double y) { return std::islessgreater(x, y); })),
        relational("isordered", "vv", exactly([](double x, double y) { return !std::isunordered(x, y); })),
        relational("isunordered", "vv", exactly([](double x, double y) { return std::isunordered(x, y); })),
        relational("isfinite", "v", exactly([](double x) { return std::isfinite(x); })),
        relational("isinf", "v", exactly([](double x) { return std::isinf(x); })),
        relational("isnan", "v", exactly([](double x) { return std::isnan(x); })),
        relational("isnormal", "v", exactly(is_normal)),
        relational("signbit", "v", exactly([](double x) { return std::copysign(1.0, x) < 0; })),
        relational("not", "v", exactly([](double x) { return x == 0; }), "!a"),
    };
}

} // namespace clconform::oracle
