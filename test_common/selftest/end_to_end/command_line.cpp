// The command line, output and files of a test executable, as a user or a wrapper sees them.

#include "core/text.hpp"
#include "selftest/mock/sandbox.hpp"

#include <gmock/gmock.h>

namespace clconform {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using Verdicts = std::map<std::string, std::string>;

class CommandLine : public testing::Test, public Sandbox {};

TEST_F(CommandLine, ListsWithoutADriver)
{
    EXPECT_THAT(run("OCL_ICD_VENDORS=. sample -list").out, HasSubstr("\tbuild_crash\n\tbuild_error\n"));
    EXPECT_EQ(run("OCL_ICD_VENDORS=. sample --list-cases 'mismatch/?' good_matrix/0/half").out,
              "\tgood_matrix/0/half\n\tmismatch/0\n\tmismatch/1\n\tmismatch/2\n\tmismatch/3\n");
}

TEST_F(CommandLine, APassingRunNeverLooksFailedToAWrapper)
{
    const Ran ran = run("sample 'good_*'");
    EXPECT_EQ(ran.status, 0);
    EXPECT_THAT(ran.out,
                AllOf(HasSubstr("good_single...\ngood_single passed\n"), Not(HasSubstr("FAIL")),
                      HasSubstr("skipped: needs cl_mock_absent\ngood_skip test not supported\n"),
                      HasSubstr("and it passed.\n"), testing::ContainsRegex("PASSED [0-9]+ of [0-9]+ tests.\n$")));
}

TEST_F(CommandLine, AllSkippedIsNotPassed)
{
    const Ran ran = run("sample good_skip");
    EXPECT_EQ(ran.status, 0);
    EXPECT_THAT(ran.out, AllOf(EndsWith("SKIPPED 1 of 1 tests.\n"), Not(HasSubstr("PASSED"))));
    EXPECT_EQ(run("sample good_skip --skip-status 77").status, 77);
    EXPECT_EQ(run("sample good_skip good_single --skip-status 77").status, 0);
}

TEST_F(CommandLine, AFailureSaysWhatWhereWhyAndHowToRerun)
{
    const Ran ran = run("sample mismatch good_single gpu --seed 5 -w --results r");
    EXPECT_EQ(ran.status, 1);
    EXPECT_THAT(ran.out, AllOf(HasSubstr("the row: expected 1, got 7"), HasSubstr("The sample rule holds."),
                               HasSubstr("OpenCL_API.html#clFinish"), HasSubstr("sample/verdicts.cpp:"),
                               HasSubstr("mismatch FAILED\n"), EndsWith("FAILED 1 of 2 tests.\n")));
    const std::string rerun = results("r").at("mismatch/1")["rerun"];
    EXPECT_THAT(run(rerun).out,
                AllOf(HasSubstr("Mock GPU"), HasSubstr("level quick, seed 5"), HasSubstr("mismatch/1 FAILED\n")));
}

TEST_F(CommandLine, TheHarnessRulesHoldInAndOutOfProcess)
{
    for (const std::string mode : {"", "--in-process"}) {
        run("sample failed_call failed_need checks_nothing skip_after_failure late_kernel mismatch --results r " +
            mode);
        EXPECT_EQ(not_passed("r"), (Verdicts{{"failed_call", "fail"},
                                             {"failed_need", "fail"},
                                             {"checks_nothing", "error"},
                                             {"skip_after_failure", "fail"},
                                             {"late_kernel", "error"},
                                             {"mismatch/1", "fail"}}));
        EXPECT_EQ(results("r").size(), 9);
    }
}

TEST_F(CommandLine, AnExtraKernelArgumentIsNotBlamedOnTheDriver)
{
    run("sample extra_argument --results r");
    EXPECT_EQ(not_passed("r"), (Verdicts{{"extra_argument", "error"}}));
    EXPECT_EQ(results("r").at("extra_argument")["message"],
              "the test threw: `entry` takes 1 argument, but was given 2");
}

TEST_F(CommandLine, ACaseDrawsTheSameNumbersInAnyCompany)
{
    run("sample good_matrix -j 2 --results a; sample good_matrix/3/float --results b;"
        "sample good_matrix/3/float --seed 1 --results c");
    const auto drawn = [&](const char *file) { return results(file).at("good_matrix/3/float")["notes"]; };
    EXPECT_EQ(drawn("a"), drawn("b"));
    EXPECT_NE(drawn("a"), drawn("c"));
    EXPECT_NE(drawn("a"), results("a").at("good_matrix/3/double")["notes"]);
}

TEST_F(CommandLine, WritesBothResultsFiles)
{
    run("CL_CONFORMANCE_RESULTS_FILENAME=k CL_WIMPY_MODE=1 sample khronos_name dies/abort good_skip --results r");
    EXPECT_THAT(read("k"), EndsWith("\t\"results\": {\n\t\t\"khronos_name\": \"pass\",\n\t\t\"dies/abort\": \"fail\",\n"
                                    "\t\t\"good_skip\": \"skip\"\n\t}\n}\n"));
    const Json header = json_lines("r").front();
    EXPECT_EQ(header["format"], 1);
    EXPECT_EQ(header["device"], "Mock CPU");
    EXPECT_EQ(header["driver"], "1.0");
    EXPECT_EQ(header["level"], "quick");
    EXPECT_EQ(header["cases"], results("r").size());
}

TEST_F(CommandLine, ADriversTextStaysText)
{
    const Ran ran = run("sample hostile_text --results r");
    EXPECT_THAT(ran.out, AllOf(Not(HasSubstr("\x1b")), Not(HasSubstr("passed\n")), HasSubstr("\\x1b[2J")));
    EXPECT_THAT(results("r").at("hostile_text")["driver_output"].get<std::string>(), HasSubstr("<script>"));
}

TEST_F(CommandLine, ChoosesTheDevice)
{
    for (const char *command : {"sample good_single id1", "sample good_single pid0 CL_DEVICE_TYPE_GPU 100",
                                "sample good_single --device 'k gPu'", "CL_DEVICE_INDEX=1 sample good_single",
                                "CL_DEVICE_TYPE=cpu sample good_single gpu --require cl_mock_extension"})
        EXPECT_THAT(run(command).out, AllOf(HasSubstr("Device: Mock GPU"), HasSubstr("PASSED"))) << command;
    EXPECT_THAT(run("sample --list-devices").out, HasSubstr("pid0 id1  Mock: Mock GPU"));
}

TEST_F(CommandLine, BadInputGetsOneMessageBeforeAnyTest)
{
    write("old", "an earlier run");
    write("broken.icd", "libnowhere.so\n");
    const std::pair<const char *, const char *> kRefusals[] = {
        {"sample good_singel", "The nearest is 'good_single'"},
        {"sample mismatch/9", "The nearest is 'mismatch/0'"},
        {"sample id2 --results old", "pid0 id1  Mock: Mock GPU"},
        {"sample pid1", "no device matches pid1"},
        {"sample accelerator", "no device matches accelerator"},
        {"sample --device mock", "more than one device"},
        {"sample --require cl_mock_absent", "cl_mock_absent is required"},
        {"sample --results nowhere/r", "cannot write nowhere/r"},
        {"CL_CONFORMANCE_RESULTS_FILENAME=. sample", "cannot write ."},
        {"sample --results /dev/full", "No space left"},
        {"sample --baseline nowhere", "cannot read nowhere"},
        {"sample --jobs 0", "from 1 to"},
        {"sample --seed -1", "whole number"},
        {"sample --timeout nan", "--timeout"},
        {"sample --level slow", "quick, standard or exhaustive"},
        {"sample --frobnicate", "--frobnicate"},
        {"CL_DEVICE_INDEX=one sample", "CL_DEVICE_INDEX"},
        {"OCL_ICD_VENDORS=. sample", "broken.icd names 'libnowhere.so', which does not load"},
    };
    for (const auto &[command, complaint] : kRefusals) {
        const Ran ran = run(command);
        EXPECT_EQ(ran.status, 2) << command;
        EXPECT_THAT(ran.err, HasSubstr(complaint)) << command;
        EXPECT_THAT(ran.out, Not(HasSubstr("..."))) << command;
    }
    EXPECT_EQ(read("old"), "an earlier run");
}

TEST_F(CommandLine, ABaselinePassesOnlyWhatItLists)
{
    const auto status_with = [&](const char *baseline, const std::string &names = "mismatch") {
        write("b", baseline);
        return run("sample --baseline b " + names).status;
    };
    EXPECT_EQ(status_with("sample.mismatch/1 fail Off by six."), 0);
    EXPECT_THAT(read(".out"), AllOf(HasSubstr("1 known defect"), Not(HasSubstr("FAIL")), Not(HasSubstr("PASSED"))));
    EXPECT_EQ(status_with("sample.mismatch/1 crash Another verdict."), 1);
    EXPECT_EQ(status_with("other.mismatch/1 fail Another area."), 1);
    EXPECT_EQ(status_with("sample.mismatch fail Three of these pass."), 1);
    EXPECT_THAT(read(".out"), HasSubstr("mismatch/0: unexpected pass"));
    EXPECT_EQ(status_with("sample.mismatch fail|pass It varies."), 0);
    EXPECT_EQ(status_with("sample.good_skip fail It used to run.", "good_skip"), 1);
    EXPECT_EQ(status_with("\nsample.mistake fail No such test."), 2);
    EXPECT_THAT(read(".err"), HasSubstr("b:2: no case"));
    EXPECT_EQ(run("sample mismatch --baseline auto").status, 1);
}

} // namespace
} // namespace clconform
