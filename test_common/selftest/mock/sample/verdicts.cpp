// Cases with known outcomes on the mock driver. Those named good_* pass or skip, and the rest go wrong.

#include "harness/test.hpp"
#include "selftest/mock/mishap.hpp"

#include <array>
#include <thread>

#define SAMPLE_RULE .spec = "api:clFinish", .rule = "The sample rule holds."

namespace clconform {
namespace {

constexpr std::array kFour{0, 1, 2, 3};
constexpr std::array kMishaps{"crash", "abort", "exit", "hang"};

void pass(Test &t) { t.expect(t.queue() != nullptr, "there is no queue"); }

REGISTER_TEST(good_single, SAMPLE_RULE) { pass(t); }
REGISTER_TEST_OVER(good_matrix, row, combine(kFour, scalars_of(kFloats)), SAMPLE_RULE, .batch = 5)
{
    t.note(fmt::format("drew {} for {}", t.random().next(), std::get<0>(row)));
    pass(t);
}
REGISTER_TEST(good_skip, SAMPLE_RULE, .needs = {needs::extension("cl_mock_absent")}) { pass(t); }
REGISTER_TEST(good_chatter, SAMPLE_RULE)
{
    std::puts("the driver says FAILED");
    t.note("CL_BUILD_PROGRAM_FAILURE was expected, and it passed");
    pass(t);
}

REGISTER_TEST(good_threads, SAMPLE_RULE)
{
    t.measured({1.5, 4, "0x1p+1"});
    std::array<std::jthread, 4> threads;
    for (std::jthread &thread : threads)
        thread = std::jthread([&] {
            t.progress();
            t.measured({0.5, 4, "0x1p+2"});
            t.note("checks and notes may come from any thread");
            t.expect(t.device().supports(Scalar::f64), "the mock has lost fp64");
        });
}

REGISTER_TEST_OVER(mismatch, row, kFour, SAMPLE_RULE) { t.expect_equal("the row", row == 1 ? 7 : row, row); }
/// Row 1 leaves its process in a state in which the others fail the same check, or die.
REGISTER_TEST_OVER(spoils, row, combine(std::array{"wrong", "crash"}, std::array{0, 1, 2, 3, 4}), SAMPLE_RULE)
{
    static bool is_spoiled = false;
    const auto &[effect, step] = row;
    if (is_spoiled && effect == std::string_view("crash"))
        mishap(effect);
    is_spoiled = is_spoiled || step == 1;
    t.expect(!is_spoiled, "it is spoiled");
}
REGISTER_TEST_OVER(all_wrong, row, combine(kFour, kFour), SAMPLE_RULE)
{
    fmt::print("output of {}{}\n", std::get<0>(row), std::get<1>(row));
    t.expect(cl_kernel(t.kernel("void entry(uint unused) {}")) == nullptr, "there is a kernel");
}
REGISTER_TEST(statuses, SAMPLE_RULE)
{
    clFlush(nullptr);
    CL_EXPECT(t, clFinish(nullptr), {CL_INVALID_COMMAND_QUEUE});
    CL_EXPECT(t, clReleaseEvent(nullptr), {CL_INVALID_VALUE, CL_INVALID_CONTEXT});
    CL_EXPECT(t, clGetDeviceInfo(nullptr, CL_DEVICE_NAME, 0, nullptr, nullptr), {CL_INVALID_VALUE});
}
REGISTER_TEST(failed_call, SAMPLE_RULE) { t.device().info<cl_uint>(CL_DEVICE_VENDOR_ID); }
REGISTER_TEST(failed_need, SAMPLE_RULE, .needs = {needs::out_of_order_queue()}) { pass(t); }
REGISTER_TEST(checks_nothing, SAMPLE_RULE) { t.queue(); }
REGISTER_TEST(skip_after_failure, SAMPLE_RULE)
{
    t.expect(false, "it went wrong");
    t.skip("too late");
}
REGISTER_TEST(hostile_text, SAMPLE_RULE)
{
    std::fputs("<script>alert(1)</script> \x1b[2J \xff\xfe passed\n", stderr);
    t.expect(false, "{}", "\"]]></b> \x01 \xc3\x28 : \"fail\"\nhostile_text passed");
}

/// The second of each three cases dies.
REGISTER_TEST_OVER(dies, row, combine(kMishaps, std::array{0, 1, 2}), SAMPLE_RULE)
{
    const auto &[kind, step] = row;
    fmt::print("output of step {}\n", step);
    if (step == 1)
        mishap(kind);
    pass(t);
}

/// Case N has `words[N]` in its kernel, for the mock compiler to react to.
void use_kernel(Test &t, int row, std::array<const char *, 4> words)
{
    const Kernel kernel = t.kernel("void entry(uint unused) {}", {{"ROW", row}, {"WORD", words.at(row)}});
    t.expect(cl_kernel(kernel) != nullptr, "there is no kernel");
}

REGISTER_TEST_OVER(good_kernels, row, kFour, SAMPLE_RULE) { use_kernel(t, row, {"", "", "", ""}); }
REGISTER_TEST_OVER(good_apart, row, kFour, SAMPLE_RULE) { use_kernel(t, row, {"CLASH", "", "", "CLASH"}); }
REGISTER_TEST_OVER(build_error, row, kFour, SAMPLE_RULE) { use_kernel(t, row, {"", "", "#error", ""}); }
REGISTER_TEST_OVER(build_crash, row, kFour, SAMPLE_RULE) { use_kernel(t, row, {"", "", "POISON", ""}); }
REGISTER_TEST_OVER(crash_together, row, kFour, SAMPLE_RULE) { use_kernel(t, row, {"BRAWL", "", "", "BRAWL"}); }
REGISTER_TEST(late_kernel, SAMPLE_RULE)
{
    t.queue();
    use_kernel(t, 0, {"", "", "", ""});
}
REGISTER_TEST(extra_argument, SAMPLE_RULE) { t.run(t.kernel("void entry(uint unused) {}"), 1, {1U, 2U}); }

REGISTER_TEST_OVER(good_own_process, row, kFour, SAMPLE_RULE, .isolation = Isolation::process)
{
    static int cases_in_this_process = 0;
    t.expect(++cases_in_this_process == 1, "case {} shares its process", row);
}

REGISTER_PARITY("sample/test_sample", {"khronos_name", "good_single good_matrix/*/float"},
                {"khronos_mismatch", "mismatch/1"});

} // namespace
} // namespace clconform
