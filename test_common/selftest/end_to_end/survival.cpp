// Whatever the driver does, each selected case gets one verdict.

#include "selftest/mock/sandbox.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace clconform {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using Verdicts = std::map<std::string, std::string>;

struct Mishap {
    std::string kind, verdict, message;
};

class Dying : public testing::TestWithParam<Mishap>, public Sandbox {
protected:
    Ran run_sample(const std::string &variables, const std::string &names) const
    {
        return run(fmt::format("{} CL_CONFORMANCE_RESULTS_FILENAME=k sample {} -j 2 --results r --timeout {}",
                               variables, names, GetParam().kind == "hang" ? 2 : 60));
    }
    static std::string fault_at(const std::string &point) { return "MOCK_FAULT=" + point + ":" + GetParam().kind; }
};

INSTANTIATE_TEST_SUITE_P(Driver, Dying,
                         testing::Values(Mishap{"crash", "crash", "signal 11"}, Mishap{"abort", "crash", "signal 6"},
                                         Mishap{"exit", "crash", "exited with status 0"},
                                         Mishap{"hang", "timeout", "no progress"}),
                         [](const auto &info) { return info.param.kind; });

TEST_P(Dying, InACaseCostsThatCase)
{
    const auto &[kind, verdict, message] = GetParam();
    EXPECT_EQ(run_sample("", "good_single dies/" + kind).status, 1);
    const std::string victim = "dies/" + kind + "/1";
    EXPECT_EQ(not_passed("r"), (Verdicts{{victim, verdict}}));
    EXPECT_EQ(results("r").size(), 4);
    const Json result = results("r").at(victim);
    EXPECT_THAT(result["message"].get<std::string>(), HasSubstr(message));
    EXPECT_EQ(result["driver_output"], "output of step 1\nlast words before the " + kind + "\n");
    EXPECT_EQ(Json::parse(read("k"))["results"], (Json{{"good_single", "pass"}, {"dies/" + kind, "fail"}}));
}

TEST_P(Dying, AtEveryStartFailsEveryCase)
{
    EXPECT_EQ(run_sample(fault_at("load"), "good_matrix").status, 1);
    const Verdicts verdicts = not_passed("r");
    EXPECT_EQ(verdicts.size(), 12);
    EXPECT_THAT(verdicts, testing::Each(testing::Pair(testing::_, GetParam().verdict)));
}

TEST_P(Dying, AtOneStartCostsOneCase)
{
    EXPECT_EQ(run_sample(fault_at("load") + " MOCK_ONCE=once", "'good_matrix/*/float' good_kernels").status, 1);
    EXPECT_EQ(not_passed("r").size(), 1);
    EXPECT_EQ(results("r").size(), 8);
    EXPECT_EQ(json_lines("r").front()["device"], "Mock CPU");
}

TEST_P(Dying, AtTeardownFailsTheRun)
{
    EXPECT_EQ(run_sample(fault_at("release_context"), "good_single good_kernels").status, 1);
    EXPECT_EQ(not_passed("r"), (Verdicts{{"teardown", GetParam().verdict}}));
    EXPECT_EQ(results("r").size(), 6);
    // Exiting with 0 while the process exits anyway does no harm.
    EXPECT_EQ(run_sample(fault_at("unload"), "good_single").status, GetParam().kind == "exit" ? 0 : 1);
}

class Survival : public testing::Test, public Sandbox {};

TEST_F(Survival, SiblingsAreCompiledOnce)
{
    EXPECT_EQ(run("MOCK_BUILD_LOG=builds sample good_kernels").status, 0);
    EXPECT_EQ(read("builds"), "build\n");
}

TEST_F(Survival, AFailureIsNotBlamedOnTheCasesAfterIt)
{
    for (const std::string effect : {"wrong", "crash"}) {
        run(fmt::format("sample spoils/{0} --results {0}", effect));
        EXPECT_EQ(not_passed(effect), (Verdicts{{"spoils/" + effect + "/1", "fail"}}));
        EXPECT_EQ(results(effect).size(), 5);
    }
}

TEST_F(Survival, SiblingsThatFailAlikeShareTwoWorkers)
{
    run("MOCK_BUILD_LOG=builds sample all_wrong --results r");
    EXPECT_EQ(not_passed("r").size(), 16);
    EXPECT_EQ(read("builds"), "build\nbuild\n");
    EXPECT_EQ(results("r").at("all_wrong/2/1")["driver_output"], "output of 21\n");
}

TEST_F(Survival, ABatchIsSplitUntilTheCulpritIsFound)
{
    run("sample good_apart build_error build_crash crash_together --results r");
    EXPECT_EQ(not_passed("r"),
              (Verdicts{{"build_error/2", "fail"}, {"build_crash/2", "crash"}, {"crash_together/0", "crash"}}));
    EXPECT_EQ(results("r").size(), 16);
    EXPECT_THAT(read(".out"), AllOf(HasSubstr("the mock compiler objects"), HasSubstr("build apart but not together"),
                                    HasSubstr("alone its verdict is 'pass'")));
}

TEST_F(Survival, AKnownHangGetsAShareOfTheTimeOut)
{
    write("b", "sample.dies/hang/1 timeout On purpose.");
    EXPECT_EQ(run("sample dies/hang --baseline b --timeout 6 --results r").status, 0);
    EXPECT_EQ(results("r").at("dies/hang/1")["message"], "no progress for 0.5 s, the limit for a known hang");
}

TEST_F(Survival, ASignalKeepsTheResultsAndLeavesNoWorker)
{
    for (const std::string signal : {"INT", "TERM", "KILL"}) {
        // The last loop waits for the worker to go. A zombie holds nothing, and counts as gone.
        const Ran ran = run(R"sh(rm -f r k log; set -m
            CL_CONFORMANCE_RESULTS_FILENAME=k "$SAMPLE" dies/hang dies/hang/0 -j 1 --results r >log &
            until grep -qs dies/hang/0 r; do sleep 0.02; done
            worker=$(pgrep -P $!); kill -)sh" +
                            signal + R"sh( $!; wait $!; status=$?
            while ps -o stat= -p "$worker" | grep -qv Z; do sleep 0.02; done; exit $status)sh");
        EXPECT_GT(ran.status, 128);
        EXPECT_EQ(results("r").size(), 1);
        EXPECT_THAT(read("log"), Not(HasSubstr("PASSED")));
        if (signal != "KILL") {
            EXPECT_EQ(Json::parse(read("k"))["results"], (Json{{"dies/hang/0", "pass"}}));
        }
    }
}

} // namespace
} // namespace clconform
