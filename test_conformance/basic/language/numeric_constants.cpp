#include "harness/float_model.hpp"
#include "harness/language/expressions.hpp"

#include <cmath>
#include <numbers>

namespace clconform::language {
namespace {

constexpr auto kSpec = "c:integer-macros c:floating-point-macros-and-pragmas";

/// A macro of OpenCL C, its value by the specification, and that of the host's macro of the same name.
struct Constant {
    std::string name;
    Values value, on_host;
};

struct Group {
    const char *name;
    Scalar scalar;
    std::vector<Constant> constants;
    Needs needs{needs::type({scalar})};
};

template <class Integer>
Constant integer(const char *name, Integer value, Integer on_host)
{
    return {name, single(value), single(on_host)};
}

Constant real(std::string name, Scalar scalar, double value, double on_host)
{
    const auto as_values = [&](double number) {
        return generate({scalar}, 1, [&](size_t, size_t) { return float_bits(scalar, number); });
    };
    return {std::move(name), as_values(value), as_values(on_host)};
}

#define INTEGER(Type, name, value) integer<Type>(#name, value, CL_##name)
#define REAL(scalar, name, value) real(#name, Scalar::scalar, value, CL_##name)

/// The headers have these only for float and double, so for half the host's value is its float one, rounded.
std::vector<Constant> with_mathematical(std::vector<Constant> constants, Scalar scalar)
{
    using namespace std::numbers;
    struct Row {
        const char *name;
        double value, host_double;
        float host_float;
    };
#define ROW(name, value)                                                                                               \
    Row { #name, value, CL_##name, CL_##name##_F }
    for (const Row &row :
         {ROW(M_E, e), ROW(M_LOG2E, log2e), ROW(M_LOG10E, log10e), ROW(M_LN2, ln2), ROW(M_LN10, ln10), ROW(M_PI, pi),
          ROW(M_PI_2, pi / 2), ROW(M_PI_4, pi / 4), ROW(M_1_PI, inv_pi), ROW(M_2_PI, 2 * inv_pi),
          ROW(M_2_SQRTPI, 2 * inv_sqrtpi), ROW(M_SQRT2, sqrt2), ROW(M_SQRT1_2, sqrt2 / 2)}) {
        const char *const suffix = scalar == Scalar::f16 ? "_H" : scalar == Scalar::f32 ? "_F" : "";
        constants.push_back(real(row.name + std::string(suffix), scalar, row.value,
                                 scalar == Scalar::f64 ? row.host_double : row.host_float));
    }
    return constants;
}

std::vector<Group> groups()
{
    using enum Scalar;
    return {
        {"int",
         i32,
         {INTEGER(cl_int, CHAR_BIT, 8), INTEGER(cl_int, CHAR_MAX, 127), INTEGER(cl_int, CHAR_MIN, -128),
          INTEGER(cl_int, SCHAR_MAX, 127), INTEGER(cl_int, SCHAR_MIN, -128), INTEGER(cl_int, UCHAR_MAX, 255),
          INTEGER(cl_int, SHRT_MAX, 32767), INTEGER(cl_int, SHRT_MIN, -32768), INTEGER(cl_int, USHRT_MAX, 65535),
          INTEGER(cl_int, INT_MAX, INT32_MAX), INTEGER(cl_int, INT_MIN, INT32_MIN),
          INTEGER(cl_uint, UINT_MAX, UINT32_MAX)}},
        {"long",
         i64,
         {INTEGER(int64_t, LONG_MAX, INT64_MAX), INTEGER(int64_t, LONG_MIN, INT64_MIN),
          INTEGER(uint64_t, ULONG_MAX, UINT64_MAX)}},
        {"half", f16,
         with_mathematical({INTEGER(cl_int, HALF_DIG, 3), INTEGER(cl_int, HALF_MANT_DIG, 11),
                            INTEGER(cl_int, HALF_MAX_10_EXP, 4), INTEGER(cl_int, HALF_MAX_EXP, 16),
                            INTEGER(cl_int, HALF_MIN_10_EXP, -4), INTEGER(cl_int, HALF_MIN_EXP, -13),
                            INTEGER(cl_int, HALF_RADIX, 2), REAL(f16, HALF_MAX, 0x1.ffcp15),
                            REAL(f16, HALF_MIN, 0x1p-14), REAL(f16, HALF_EPSILON, 0x1p-10)},
                           f16)},
        {"float", f32,
         with_mathematical(
             {INTEGER(cl_int, FLT_DIG, 6), INTEGER(cl_int, FLT_MANT_DIG, 24), INTEGER(cl_int, FLT_MAX_10_EXP, 38),
              INTEGER(cl_int, FLT_MAX_EXP, 128), INTEGER(cl_int, FLT_MIN_10_EXP, -37),
              INTEGER(cl_int, FLT_MIN_EXP, -125), INTEGER(cl_int, FLT_RADIX, 2), REAL(f32, FLT_MAX, 0x1.fffffep127),
              REAL(f32, FLT_MIN, 0x1p-126), REAL(f32, FLT_EPSILON, 0x1p-23), REAL(f32, MAXFLOAT, 0x1.fffffep127),
              REAL(f32, HUGE_VALF, HUGE_VAL), REAL(f32, INFINITY, HUGE_VAL), REAL(f32, NAN, std::nan(""))},
             f32)},
        {"double", f64,
         with_mathematical({INTEGER(cl_int, DBL_DIG, 15), INTEGER(cl_int, DBL_MANT_DIG, 53),
                            INTEGER(cl_int, DBL_MAX_10_EXP, 308), INTEGER(cl_int, DBL_MAX_EXP, 1024),
                            INTEGER(cl_int, DBL_MIN_10_EXP, -307), INTEGER(cl_int, DBL_MIN_EXP, -1021),
                            REAL(f64, DBL_MAX, 0x1.fffffffffffffp1023), REAL(f64, DBL_MIN, 0x1p-1022),
                            REAL(f64, DBL_EPSILON, 0x1p-52), REAL(f64, HUGE_VAL, HUGE_VAL)},
                           f64)},
    };
}

REGISTER_TEST(host_constants, .spec = kSpec,
              .rule = "The CL_ macros of the headers have the values of their OpenCL C namesakes.")
{
    for (const Group &group : groups())
        for (const auto &[name, value, on_host] : group.constants)
            t.expect(!difference(on_host, value), "CL_{} is {}; expected {}", name, on_host.text(0), value.text(0));
}

REGISTER_TEST_OVER(kernel_constants, group, groups(), .spec = kSpec,
                   .rule = "Each limit and constant has the value and the size that the specification gives.")
{
    Expressions code(t, 1);
    for (const Constant &constant : group.constants) {
        code.expect(constant.name, constant.value);
        code.expect(fmt::format("sizeof({})", constant.name), single(cl_uint(constant.value.type().size())));
    }
    code.run();
}

REGISTER_TEST_OVER(preprocessor_constants, group, groups(), .spec = kSpec,
                   .rule = "Each integer limit can be used in #if.")
{
    Expressions code(t, 1);
    for (const Constant &constant : group.constants)
        if (!constant.value.type().is_float()) {
            const char *const relation = constant.value.number(0) < 0 ? "<" : ">";
            code.expect_result(fmt::format("\n#if {} {} 0\n*r = 1;\n#endif\n", constant.name, relation),
                               single<cl_int>(1));
        }
    code.run();
}

struct Truths {
    const char *name;
    std::vector<const char *> expressions;
    Needs needs{};
};

const Need kInfinities = needs::that("infinities and NaNs", [](const Device &device) {
    return (device.float_config(Scalar::f32) & CL_FP_INF_NAN) != 0;
});

// `one` is a float that the compiler does not know.
const Truths kTruths[] = {
    {"infinity",
     {"isinf(INFINITY) && !signbit(INFINITY)", "!isinf(MAXFLOAT * one)", "INFINITY == HUGE_VALF",
      "INFINITY > MAXFLOAT * one", "-INFINITY < -MAXFLOAT * one", "INFINITY + one == INFINITY",
      "-INFINITY * one == -INFINITY", "one / INFINITY == 0", "isnan(INFINITY * one - INFINITY)",
      "isnan(INFINITY * (one - 1))", "!isfinite(HUGE_VALF) && isfinite(MAXFLOAT)", "as_uint(INFINITY) == 0x7F800000"},
     {kInfinities}},
    {"nan",
     {"isnan(NAN)", "NAN != NAN", "!(NAN == NAN)", "!(NAN < one) && !(NAN >= one)", "isnan(NAN + one)",
      "isnan(one / NAN)", "(as_uint(NAN) & 0x7FC00000) == 0x7FC00000"},
     {kInfinities}},
    {"huge_val",
     {"isinf(HUGE_VAL) && !signbit(HUGE_VAL)", "HUGE_VAL > DBL_MAX * one", "HUGE_VAL == (double)INFINITY",
      "one / HUGE_VAL == 0", "isnan(HUGE_VAL * one - HUGE_VAL)"},
     {needs::type({Scalar::f64})}},
    {"ilogb",
     {"FP_ILOGB0 == INT_MIN || FP_ILOGB0 == -INT_MAX", "FP_ILOGBNAN == INT_MAX || FP_ILOGBNAN == INT_MIN",
      "ilogb(one - 1) == FP_ILOGB0", "ilogb(NAN * one) == FP_ILOGBNAN"},
     {kInfinities}},
};

REGISTER_TEST_OVER(special_constants, row, kTruths, .spec = "c:math-functions c:floating-point-macros-and-pragmas",
                   .rule = "The macros for infinity and NaN behave as those values, and ilogb returns its macros.")
{
    Expressions code(t, 1);
    code.let("one", single(1.0F));
    for (const char *expression : row.expressions)
        code.expect(expression, single<cl_int>(1));
    code.run();
}

} // namespace
} // namespace clconform::language
