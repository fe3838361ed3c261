#include "core/text.hpp"
#include "selftest/reports/runs.hpp"

namespace clconform {
namespace {

using enum Verdict;
using testing::HasSubstr;
using testing::Not;

class Compare : public Runs {
protected:
    /// Both runs also get a case that passes.
    Ran compare(Results before, Results after, const std::string &options = "") const
    {
        before.push_back(outcome("a.steady", pass));
        after.push_back(before.back());
        write_run("old/results.jsonl", before);
        write_run("new/results.jsonl", after);
        return clconform("compare old new/results.jsonl " + options);
    }
};

TEST_F(Compare, SortsEveryChangeOfVerdict)
{
    struct Row {
        std::optional<Verdict> before, after;
        std::string listing;
        int status;
    };
    const Row rows[] = {
        {pass, pass, "no change.", 0},
        {skip, skip, "no change.", 0},
        {fail, fail, "no change.", 0},
        {pass, timeout, "Regressions (1)\n  a.b: pass -> timeout", 1},
        {skip, fail, "Regressions (1)", 1},
        {{}, error, "Regressions (1)\n  a.b: absent -> error", 1},
        {pass, skip, "New skips (1)", 1},
        {fail, skip, "New skips (1)", 1},
        {pass, {}, "Missing cases (1)", 1},
        {fail, {}, "Missing cases (1)", 1},
        {fail, crash, "Failures of another kind (1)", 0},
        {crash, pass, "Fixes (1)", 0},
        {skip, pass, "No longer skipped (1)", 0},
        {{}, pass, "New cases (1)", 0},
    };
    const auto run_of = [](std::optional<Verdict> verdict) {
        return verdict ? Results{outcome("a.b", *verdict)} : Results{};
    };
    for (const Row &row : rows) {
        const Ran ran = compare(run_of(row.before), run_of(row.after));
        EXPECT_THAT(ran.out, HasSubstr(row.listing));
        EXPECT_EQ(ran.status, row.status) << ran.out;
    }
}

TEST_F(Compare, ABaselineExcusesARegressionOnlyOnRequest)
{
    const Results after{{.area = "a", .name = "b", .verdict = fail, .known = "Why."}};
    EXPECT_EQ(compare({outcome("a.b", pass)}, after).status, 1);
    EXPECT_EQ(compare({outcome("a.b", pass)}, after, "--fail-on regression").status, 0);
    EXPECT_EQ(compare({}, after).status, 0);
}

TEST_F(Compare, TellsAreasApartAndTakesAnAbsentTeardownForClean)
{
    const Ran ran = compare({outcome("a.x", pass), outcome("b.x", fail), outcome("b.teardown", crash)},
                            {outcome("b.x", pass), outcome("a.x", fail)});
    EXPECT_THAT(ran.out,
                HasSubstr("Regressions (1)\n  a.x: pass -> fail\n\nFixes (2)\n  b.teardown: crash -> absent\n  b.x"));
}

TEST_F(Compare, ASlowdownIsLargeAndNotAMovedBuild)
{
    const Results before{outcome("a.t/1", pass, 5), outcome("a.t/2", pass, 0), outcome("a.tiny", pass, 0.01),
                         outcome("a.long", pass, 50), outcome("a.slow", pass, 1)};
    const Results after{outcome("a.t/1", pass, 0), outcome("a.t/2", pass, 5), outcome("a.tiny", pass, 0.5),
                        outcome("a.long", pass, 60), outcome("a.slow", pass, 3)};
    const Ran ran = compare(before, after);
    EXPECT_THAT(ran.out, HasSubstr("Slowdowns (1)\n  a.slow: 1.000 s -> 3.000 s"));
    EXPECT_EQ(ran.status, 0);
    EXPECT_EQ(compare(before, after, "--fail-on regression,slowdown").status, 1);
    EXPECT_THAT(compare(before, after, "--slowdown-factor 1.1 --slowdown-seconds 0.1").out,
                HasSubstr("Slowdowns (3)\n  a.long"));
    expect_refused("compare old new --fail-on slow", "'slow' is not one of");
    expect_refused("compare old new --slowdown-factor nan", "must be 1 or more");
}

TEST_F(Compare, NeverPassesOnARunCutShortOrOnNothing)
{
    write_run("whole", {outcome("a.b", pass)});
    write_run("short", {outcome("a.b", pass)}, header_for(Results(2)));
    write_run("other", {outcome("b.b", pass)});
    for (const auto &[runs, cause] : {std::pair{"whole short", "The new run was cut short"},
                                      {"short whole", "The old run was cut short"},
                                      {"whole other", "no case in common"}}) {
        const Ran ran = clconform(std::string("compare --fail-on regression ") + runs);
        EXPECT_EQ(ran.status, 1);
        EXPECT_THAT(ran.out, HasSubstr(cause));
    }
}

TEST_F(Compare, WarnsOfOtherInputsButNotOfAnotherDriver)
{
    const Results results{outcome("a.b", pass)};
    RunHeader header = header_for(results);
    header.device.driver = "2.0";
    header.settings.seed = 7;
    write_run("old", results);
    write_run("new", results, header);
    EXPECT_THAT(clconform("compare old new").out, HasSubstr("Warning: The new run has seed 7, not 0.\n"));
}

TEST_F(Compare, ListsAFewOrAllAndKeepsTextOffTheTerminal)
{
    Results failures{hostile_result(), outcome("a.\nPASSED", fail)};
    for (int i = 0; i < 28; ++i)
        failures.push_back(outcome("b." + std::to_string(i), fail));
    const std::string out = compare({}, failures).out;
    EXPECT_THAT(out, HasSubstr("and 10 more"));
    EXPECT_THAT(out, Not(HasSubstr("\nPASSED")));
    EXPECT_EQ(out, printable(out));
    EXPECT_THAT(compare({}, failures, "--all").out, Not(HasSubstr("more")));
}

TEST_F(Compare, ReadsKhronosResultsAndComparesByTest)
{
    write_run("ours",
              {outcome("kernel_clock.a/1", pass), outcome("kernel_clock.a/2", skip), outcome("kernel_clock.b/1", pass),
               outcome("kernel_clock.b/2", crash), outcome("basic.c", pass, 9)});
    const std::string clock = khronos_results("C:\\cts\\test_cl_khr_kernel_clock.exe", "", {{"a", pass}, {"b", pass}});
    run("mkdir theirs");
    write("theirs/clock.json", "\xef\xbb\xbf" + replace_all(clock, "\n", "\r\n"));
    write("theirs/basic.json", khronos_results("./test_basic", "", {{"c", fail}}));

    const Ran one = clconform("compare theirs/clock.json ours");
    EXPECT_EQ(one.status, 1);
    EXPECT_THAT(one.out, HasSubstr("left out: basic\n\nRegressions (1)\n  kernel_clock.b: pass -> fail\n\nFAILED"));
    EXPECT_THAT(clconform("compare theirs ours").out, HasSubstr("Fixes (1)\n  basic.c: fail -> pass"));
    EXPECT_EQ(clconform("compare theirs theirs").status, 0);

    write("bad.json", replace_all(clock, "\"b\"", "\"a\""));
    expect_refused("compare bad.json ours", "bad.json: there is more than one result for a");
    write("bad.json", replace_all(clock, "pass", "ok"));
    expect_refused("compare bad.json ours", "the result of a is not pass, fail or skip");
    write("bad.json", clock.substr(0, clock.find("\"b\"")));
    expect_refused("compare bad.json ours", "bad.json: parse error at line 6");
}

} // namespace
} // namespace clconform
