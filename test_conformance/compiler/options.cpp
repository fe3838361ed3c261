#include "harness/claims.hpp"
#include "harness/limits.hpp"
#include "programs.hpp"

#include <chrono>
#include <cmath>

namespace clconform::compiler {
namespace {

bool has_single_config(const Device &device, cl_device_fp_config bit)
{
    return (device.float_config(Scalar::f32) & bit) != 0;
}
bool rounds_division(const Device &device) { return has_single_config(device, CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT); }

constexpr auto kRoundDivision = "-cl-fp32-correctly-rounded-divide-sqrt";

REGISTER_TEST_OVER(option_define, route, kRoutes, .spec = "api:preprocessor-options",
                   .rule = "-D defines a macro as 1 or as the given tokens, however many options there are.",
                   .needs = {needs::compiler()})
{
    std::string options =
        "  -D PLAIN   -D VALUE=7 -D SUM=1+2 -D EMPTY= -D TEST=4==4 -D ALIAS=LATER -D LATER=(-5) -D w=3 ";
    Conditions conditions{"PLAIN == 1", "VALUE == 7",  "SUM * 2 == 5", "defined(EMPTY) && EMPTY + 6 == 6",
                          "TEST",       "ALIAS == -5", "w == 3",       "!defined(ABSENT)"};
    for (size_t i = 0; i < 100; ++i) {
        const size_t value = t.random().below(1000000);
        options += fmt::format(" -D MACRO_NUMBER_{}={}", i, value);
        conditions.add(fmt::format("MACRO_NUMBER_{} == {}", i, value));
    }
    conditions.expect_true(t, route.make(t, conditions.source(), options));
}

REGISTER_TEST(option_define_order, .spec = "api:preprocessor-options",
              .rule = "-D options take effect in their order, so the last for a name wins.",
              .needs = {needs::compiler()})
{
    const Conditions conditions{"VALUE == 2"};
    const Program program = create_program(t.context(), conditions.source());
    // C99 forbids a second, different definition, so a compiler need not go on.
    const cl_int status = kBuild.translate(program, "-D VALUE=3 -D VALUE=1 -D VALUE=2");
    if (status == kBuild.failure() || status == kBuild.invalid_options())
        t.skip("the compiler refuses a macro that is defined twice");
    check_status(status, kBuild.call());
    conditions.expect_true(t, program);
}

struct Option {
    const char *text;
    Needs needs{};
    const char *name = text + 1;
};

std::vector<Option> standard_options()
{
    return {{"-cl-single-precision-constant"},
            {"-cl-denorms-are-zero"},
            {kRoundDivision, {needs::that("correctly rounded division", rounds_division)}},
            {"-cl-opt-disable"},
            {"-cl-uniform-work-group-size", {needs::version(2, 0)}},
            {"-cl-no-subgroup-ifp", {needs::version(2, 1)}},
            {"-cl-mad-enable"},
            {"-cl-no-signed-zeros"},
            {"-cl-unsafe-math-optimizations"},
            {"-cl-finite-math-only"},
            {"-cl-fast-relaxed-math"},
            {"-w"},
            {"-Werror"},
            {"-cl-kernel-arg-info"},
            {"-g", {needs::version(2, 0)}}};
}

/// Its result is exact under every option.
const std::string kArithmetic = answering("(uint)((float)get_global_size(0) * 8.0f + 2.0f) + EXTRA");

REGISTER_TEST_OVER(option_accepted, option, standard_options(), .spec = "api:compiler-options",
                   .rule = "Each standard option is accepted, is reported back, and leaves the options around it in "
                           "force.",
                   .needs = {needs::compiler()})
{
    const std::string options = fmt::format("-D BEFORE {} -D EXTRA=3", option.text);
    const Program program = kBuild.make(t, "#ifndef BEFORE\n#error\n#endif\n" + kArithmetic, options);
    t.expect_equal("CL_PROGRAM_BUILD_OPTIONS", options_of(t, program), options);
    if (t.settings().level == Level::exhaustive)
        expect_answer(t, program, 13);
}

constexpr std::string_view kEfforts[] = {"optimized", "unoptimized"};

REGISTER_TEST_OVER(options_together, row, combine(kRoutes, kEfforts), .spec = "api:compiler-options",
                   .rule =
                       "With all the standard options at once, __FAST_RELAXED_MATH__ is defined and exact arithmetic "
                       "still gives its result.",
                   .needs = {needs::compiler()})
{
    const auto &[route, effort] = row;
    std::string options = "-D EXTRA=3";
    for (const Option &option : standard_options())
        if (!first_unmet(option.needs, t.device()) &&
            (effort == "unoptimized" || option.text != std::string_view("-cl-opt-disable")))
            options += fmt::format(" {}", option.text);
    expect_answer(
        t,
        route.make(t, "#ifndef __FAST_RELAXED_MATH__\n#undef EXTRA\n#define EXTRA 0\n#endif\n" + kArithmetic, options),
        13);
}

REGISTER_TEST_OVER(
    option_single_precision_constant, route, kRoutes, .spec = "api:math-intrinsics-options",
    .rule = "A constant without a suffix is a float with -cl-single-precision-constant, and else a double.",
    .needs = {needs::compiler(), needs::type({Scalar::f64})})
{
    const std::string source = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" + answering("(uint)16777217.0");
    expect_answer(t, route.make(t, source, "-cl-single-precision-constant"), 16777216);
    expect_answer(t, kBuild.make(t, source), 16777217);
}

constexpr auto kDivide = R"cl(
kernel void divide(global const float *a, global const float *b, global float *out)
{
    const size_t i = get_global_id(0);
    out[3 * i] = a[i] / b[i];
    out[3 * i + 1] = 1.0f / b[i];
    out[3 * i + 2] = sqrt(a[i]);
})cl";

REGISTER_TEST_OVER(
    option_correct_rounding, route, kRoutes, .spec = "api:math-intrinsics-options",
    .rule = "With -cl-fp32-correctly-rounded-divide-sqrt, float division and sqrt are correctly rounded.",
    .needs = {needs::compiler(), needs::that("correctly rounded division", rounds_division),
              needs::that("rounding to nearest",
                          [](const Device &d) { return has_single_config(d, CL_FP_ROUND_TO_NEAREST); })})
{
    const auto sample = [&] {
        return static_cast<float>(std::ldexp(1 + t.random().fraction(), static_cast<int>(t.random().below(80)) - 40));
    };
    std::vector<cl_float> a, b, expected;
    while (a.size() < t.by_level<size_t>(512, 8192, 1U << 20U)) {
        const float x = a.emplace_back(sample()), y = b.emplace_back(sample());
        expected.insert(expected.end(), {x / y, 1 / y, std::sqrt(x)});
    }
    const Buffer out = t.poisoned_like(expected);
    t.run(create_kernel(route.make(t, kDivide, kRoundDivision), "divide"), a.size(), {t.upload(a), t.upload(b), out});
    t.expect_contents(out, expected);
}

REGISTER_TEST_OVER(option_correct_rounding_unsupported, route, kRoutes, .spec = "api:math-intrinsics-options",
                   .rule = "A device that does not claim correctly rounded division fails to compile with its option.",
                   .needs = {needs::compiler(),
                             needs::that("a device without correctly rounded division", std::not_fn(rounds_division))})
{
    t.expect_status(route.call(), route.translate(create_program(t.context(), kDivide), kRoundDivision),
                    {route.failure(), route.invalid_options()});
}

REGISTER_TEST(option_denorms_not_kept, .spec = "api:math-intrinsics-options",
              .rule = "-cl-denorms-are-zero does not carry over to a later build of the same source without it.",
              .needs = {needs::compiler(), needs::that("float denormals", [](const Device &d) {
                            return has_single_config(d, CL_FP_DENORM);
                        })})
{
    const std::string source = answering("as_uint(as_float((uint)get_global_size(0) * 0x100) * 2.0f)");
    const Program flushing = kBuild.make(t, source, "-cl-denorms-are-zero");
    const Buffer out = t.poisoned({Scalar::u32}, 1);
    t.run(create_kernel(flushing, "answer"), 1, {out});
    const auto bits = t.download(out).get<cl_uint>(0);
    t.expect(bits == 0 || bits == 0x200, "twice the denormal 0x100 is {:#x}; expected 0x200 or 0", bits);
    expect_answer(t, kBuild.make(t, source), 0x200);
}

REGISTER_TEST_OVER(option_uniform_groups, route, kRoutes, .spec = "api:optimization-options api:clEnqueueNDRangeKernel",
                   .rule = "With -cl-uniform-work-group-size, a global size that the local size does not divide is "
                           "refused.",
                   .needs = {needs::compiler(), needs::c_version(2, 0), needs::non_uniform_groups()})
{
    constexpr size_t kLocal = 2;
    const auto launch_with = [&](const std::string &option, size_t global) {
        const Program program = route.make(t, "kernel void idle(void) {}", language_option(t.device()) + option);
        const Handle<cl_kernel> &kernel = t.keep(create_kernel(program, "idle"));
        require_groups_of(t, kernel, {kLocal});
        CL_CHECK(clEnqueueNDRangeKernel(t.queue(), kernel, 1, nullptr, &kLocal, &kLocal, 0, nullptr, nullptr));
        return clEnqueueNDRangeKernel(t.queue(), kernel, 1, nullptr, &global, &kLocal, 0, nullptr, nullptr);
    };
    t.expect_status("clEnqueueNDRangeKernel without the option", launch_with("", 3), {CL_SUCCESS});
    t.expect_status("clEnqueueNDRangeKernel with the option", launch_with(" -cl-uniform-work-group-size", 3),
                    {CL_INVALID_WORK_GROUP_SIZE});
}

REGISTER_TEST(option_kernel_arg_info, .spec = "api:clGetKernelArgInfo",
              .rule = "With -cl-kernel-arg-info, the names of a kernel's arguments are kept.",
              .needs = {needs::compiler()})
{
    const Handle<cl_kernel> kernel = create_kernel(kBuild.make(t, answering("1"), "-cl-kernel-arg-info"), "answer");
    t.expect_equal("CL_KERNEL_ARG_NAME", CL_QUERY(std::string, clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_NAME),
                   "out");
}

REGISTER_TEST_OVER(option_warnings, route, kRoutes, .spec = "api:compiler-options",
                   .rule = "What a compiler warns of is an error with -Werror, and goes unmentioned with -w.",
                   .needs = {needs::compiler()})
{
    // C99 asks for a diagnostic here, but leaves its kind to the compiler.
    const std::string warning = "#define TWICE_DEFINED 1\n#define TWICE_DEFINED 2\n";
    // A program that comes from a driver's cache may have no log, so this one is new in each run.
    const auto now = static_cast<cl_uint>(std::chrono::system_clock::now().time_since_epoch().count());
    const std::string source = warning + answering(fmt::format("{}u", now));
    const auto warns = [&](cl_program program) {
        return log_of(t, program).find("TWICE_DEFINED") != std::string::npos;
    };
    const Program plain = create_program(t.context(), source), quiet = create_program(t.context(), source);
    if (route.translate(plain, "") != CL_SUCCESS || !warns(plain))
        t.skip("the compiler gives no mere warning for a macro that is defined twice");
    t.expect_status(fmt::format("{} with -w", route.call()), route.translate(quiet, "-D UNUSED -w"), {CL_SUCCESS});
    t.expect(!warns(quiet), "with -w, the log still has the warning");
    t.expect_status(fmt::format("{} with -Werror", route.call()),
                    route.translate(create_program(t.context(), source), "-D UNUSED -Werror"), {route.failure()});
}

struct BadOption {
    const char *name, *text;
};

constexpr BadOption kBadOptions[] = {
    {"unknown", "-no-such-option"},
    {"unknown_cl", "-cl-no-such-option"},
    {"unknown_after_valid", "-D A=1 -cl-opt-disable -no-such-option"},
    {"define_without_name", "-D"},
    {"include_without_folder", "-I"},
    {"version_missing", "-cl-std="},
    {"version_unknown", "-cl-std=CL1.7"},
};

REGISTER_TEST_OVER(option_rejected, row, combine(kRoutes, kBadOptions),
                   .spec = "api:clBuildProgram api:clCompileProgram api:introduction-error-codes",
                   .rule = "An invalid option gives the error for invalid options, or that of a failed build.",
                   .needs = {needs::compiler()})
{
    const auto &[route, option] = row;
    const Program program = create_program(t.context(), answering("1"));
    // A driver may leave the options to its compiler. The conditions of both errors are then met.
    t.expect_status(route.call(), route.translate(program, option.text), {route.invalid_options(), route.failure()});
}

REGISTER_TEST_OVER(option_corrected, route, kRoutes, .spec = "api:clBuildProgram api:clCompileProgram",
                   .rule = "A program whose options were refused can be built with valid ones.",
                   .needs = {needs::compiler()})
{
    const Program program = create_program(t.context(), answering("1"));
    t.expect(route.translate(program, "-no-such-option") != CL_SUCCESS, "{} took an unknown option", route.call());
    t.expect_status(route.call(), route.translate(program, ""), {CL_SUCCESS});
}

} // namespace
} // namespace clconform::compiler
