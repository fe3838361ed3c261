// The operators and built-in functions, as a program with no build options has them.

#include "accuracy.hpp"

#include <algorithm>

namespace clconform::math {
namespace {

using namespace oracle;

constexpr size_t kBatch = 24;

Functions joined(std::initializer_list<Functions> tables)
{
    Functions all;
    for (const Functions &table : tables)
        all.insert(all.end(), table.begin(), table.end());
    return all;
}

Functions math_functions() { return joined({elementary_functions(), exact_functions(), fused_functions()}); }

Functions with_scalar_forms()
{
    return only(joined({operators(), exact_functions(), common_functions()}),
                [](const Function &function) { return function.operands.find_first_of("sk") != std::string::npos; });
}

/// Many drivers get these wrong for infinities, NaNs or zeros. Those have cases of their own, so that such a known
/// defect does not hide a loss of accuracy.
bool has_special_cases(const Function &function)
{
    constexpr std::string_view kNames[] = {"clamp", "sign", "step", "distance", "length", "normalize"};
    return std::ranges::any_of(kNames, [&](std::string_view name) { return function.name.starts_with(name); });
}

Functions without_special_cases(Functions functions)
{
    for (Function &function : functions)
        for (Output &output : function.outputs)
            if (has_special_cases(function))
                output.leeway = [usual = output.leeway, values = function.values()](const Point &p) {
                    const auto operands = std::span(p.operands).first(values);
                    const bool is_ordinary = std::ranges::all_of(operands, [](double x) { return std::isfinite(x); }) &&
                                             std::ranges::any_of(operands, [](double x) { return x != 0; });
                    return only_if(is_ordinary, usual ? usual(p) : Leeway{});
                };
    return functions;
}

REGISTER_TEST_OVER(builtin, row, in_types(math_functions()),
                   .spec = "c:math-functions c:relative-error-as-ulps c:edge-case-behavior",
                   .rule = "A math function is within its bound in ULP, and exact where its result is prescribed.",
                   .batch = kBatch)
{
    expect_accurate(t, row);
}

REGISTER_TEST_OVER(
    arithmetic, row, in_types(operators()), .spec = "c:operators-arithmetic c:relative-error-as-ulps",
    .rule = "Sums, differences and products are correctly rounded, and quotients are within their bound.",
    .batch = kBatch)
{
    expect_accurate(t, row);
}

REGISTER_TEST_OVER(
    relational, row, in_types(relationals()), .spec = "c:relational-functions c:operators-logical-unary",
    .rule = "A test of floating-point values gives 0 for false, and for true 1 in a scalar or -1 in a vector.",
    .batch = kBatch)
{
    expect_accurate(t, row);
}

REGISTER_TEST_OVER(common, row, in_types(without_special_cases(common_functions())),
                   .spec = "c:common-functions c:relative-error-as-ulps",
                   .rule = "A common function gives what its formula does, within its tolerance.", .batch = kBatch)
{
    expect_accurate(t, row);
}

REGISTER_TEST_OVER(
    geometric, row, in_types(without_special_cases(geometric_functions())),
    .spec = "c:geometric-functions c:relative-error-as-ulps c:additional-requirements-beyond-c99-tc2",
    .rule = "A geometric function is within its tolerance, and no length overflows or underflows on the way.")
{
    expect_accurate(t, row);
}

REGISTER_TEST_OVER(
    special_operand, row, in_types(only(joined({common_functions(), geometric_functions()}), has_special_cases)),
    .spec = "c:common-functions c:geometric-functions c:additional-requirements-beyond-c99-tc2",
    .rule = "A common or geometric function also gives what the text says for infinities, NaNs and zeros.")
{
    expect_accurate(t, row);
}

REGISTER_TEST_OVER(
    fast_geometric, row, in_types(fast_geometric_functions(), set_of(Scalar::f32)),
    .spec = "c:geometric-functions c:relative-error-as-ulps",
    .rule = "A fast_ geometric function is within about 8192 ULP, where the sum of the squares is a normal float.")
{
    expect_accurate(t, row);
}

REGISTER_TEST_OVER(scalar_operand, row, in_types(with_scalar_forms()),
                   .spec = "c:operators-arithmetic c:math-functions c:common-functions",
                   .rule = "A scalar operand beside vectors applies to every lane.", .batch = kBatch)
{
    expect_accurate(t, row, {.has_scalar_operands = true});
}

REGISTER_TEST_OVER(
    pointer_output, row, in_types(only(math_functions(), std::mem_fn(&Function::has_pointer))),
    .spec = "c:math-functions c:edge-case-behavior",
    .rule = "A function stores its second result in local and in global memory as it does in private memory.",
    .batch = kBatch)
{
    expect_accurate(t, row, {.pointers = {numerics::Pointer::to_local, numerics::Pointer::to_global}});
}

REGISTER_TEST_OVER(literal_operand, row, in_types(folded_functions(), set_of(Scalar::f32, Scalar::f64)),
                   .spec = "c:relative-error-as-ulps c:edge-case-behavior",
                   .rule = "A function keeps its bound and its special cases when the compiler knows an operand.",
                   .batch = kBatch)
{
    expect_accurate(t, row);
}

REGISTER_TEST_OVER(contraction, row, in_types(contractions()), .spec = "c:floating-point-macros-and-pragmas",
                   .rule =
                       "With FP_CONTRACT OFF a product is rounded before it is added; with it ON the two may be fused. "
                       "Halves may be computed in float.",
                   .batch = kBatch)
{
    expect_accurate(t, row);
}

REGISTER_TEST_OVER(reduced, row, in_types(half_functions(), set_of(Scalar::f32)),
                   .spec = "c:table-builtin-half-native-math c:additional-requirements-beyond-c99-tc2",
                   .rule = "A half_ function is within 8192 ULP, and has the special cases of the full function.",
                   .batch = kBatch)
{
    expect_accurate(t, row, {.may_flush = true});
}

REGISTER_TEST_OVER(native, row, in_types(native_functions(), set_of(Scalar::f32)),
                   .spec = "c:table-builtin-half-native-math",
                   .rule = "A native_ function exists at every width, and returns for any operand.", .batch = kBatch)
{
    expect_accurate(t, row);
}

} // namespace
} // namespace clconform::math
