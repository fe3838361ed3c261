// The build options that tighten or loosen the bounds.

#include "accuracy.hpp"

namespace clconform::math {
namespace {

using namespace oracle;

constexpr ScalarSet kSingle = set_of(Scalar::f32);

Functions correctly_rounded()
{
    Functions functions{named(operators(), "divide"), named(operators(), "reciprocal"),
                        named(elementary_functions(), "sqrt")};
    for (Function &function : functions)
        function.bounds = {kRounded};
    return functions;
}

/// Those whose code for subnormals is a path of its own.
Functions sensitive_to_subnormals()
{
    Functions functions{named(operators(), "multiply"), named(operators(), "divide"), named(fused_functions(), "fma")};
    const Functions exact = exact_functions(), elementary = elementary_functions();
    for (const char *name : {"ceil", "fmod", "frexp", "ilogb", "ldexp", "nextafter"})
        functions.push_back(named(exact, name));
    for (const char *name : {"cbrt", "exp", "hypot", "log", "sqrt"})
        functions.push_back(named(elementary, name));
    return functions;
}

bool can_round_correctly(const Device &device)
{
    return (device.float_config(Scalar::f32) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
}

REGISTER_TEST_OVER(relaxed, row, in_types(relaxed_functions(), kSingle),
                   .spec = "c:table-float-ulp-relaxed api:optimization-options",
                   .rule = "With relaxed math a function is within its relaxed bound, or that of its derived formula.",
                   .needs = {needs::c_version(2, 0)}, .batch = 24)
{
    expect_accurate(t, row, {.options = "-cl-fast-relaxed-math", .is_relaxed = true});
}

REGISTER_TEST_OVER(rounded, row, in_types(correctly_rounded(), kSingle), .spec = "api:math-intrinsics-options",
                   .rule = "With -cl-fp32-correctly-rounded-divide-sqrt, x / y, 1 / x and sqrt are correctly rounded.",
                   .needs = {needs::that("CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT", can_round_correctly)})
{
    expect_accurate(t, row, {.options = "-cl-fp32-correctly-rounded-divide-sqrt"});
}

REGISTER_TEST_OVER(
    flushed, row, in_types(sensitive_to_subnormals(), set_of(Scalar::f32, Scalar::f64)),
    .spec = "api:math-intrinsics-options c:edge-case-behavior-in-flush-to-zero-mode",
    .rule = "With -cl-denorms-are-zero, subnormal operands and results may become zeros, and nothing else changes.",
    .batch = 28)
{
    expect_accurate(t, row, {.options = "-cl-denorms-are-zero", .may_flush = true});
}

} // namespace
} // namespace clconform::math
