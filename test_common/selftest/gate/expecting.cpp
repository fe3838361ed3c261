// Baselines that are written from a run, and deqp-runner's files.

#include "selftest/gate/fixture.hpp"

namespace clconform {
namespace {

using Expecting = GateFixture;

TEST_F(Expecting, ARunDoesNotDifferFromItsOwnBaseline)
{
    const std::string command = "gate 'sample.good_*' sample.mismatch sample.hostile_text sample.dies/abort "
                                "moody.fails_once moody.may_skip ";
    write("old", "sample.mismatch/1 fail|crash Ticket 7.");
    EXPECT_EQ(shell(command + "--baseline old --write-baseline new").status, 1);
    EXPECT_THAT(read("new"), AllOf(HasSubstr("sample.mismatch/1  fail|crash  Ticket 7.\nsample.mismatch  pass"),
                                   HasSubstr("moody.fails_once  fail|pass  Not triaged, flaky"),
                                   HasSubstr("sample.dies/abort/2  pass"), Not(HasSubstr("sample.dies  "))));
    EXPECT_EQ(shell(command + "--baseline new").status, 0);
    EXPECT_EQ(shell("sample mismatch --baseline new").status, 0);
}

TEST_F(Expecting, ACaseThatUsedToRunAndNowSkipsIsARegression)
{
    const Ran ran = shell("gate moody.may_skip --write-baseline b; touch skip; gate moody.may_skip --baseline b -o o");
    EXPECT_EQ(ran.status, 1);
    EXPECT_THAT(ran.out, HasSubstr("moody.may_skip/1: unexpected skip"));
    EXPECT_EQ(column("o", "unexpected").size(), 1);
    write("flakes", "may_skip");
    EXPECT_EQ(shell("gate moody.may_skip --baseline b --flakes flakes").status, 1);
}

TEST_F(Expecting, ReadsTheFilesOfDeqpRunner)
{
    write("fails", "\xef\xbb\xbf# Ticket 1\r\nsample.mismatch/1,Fail\r\n\r\n sample.dies/abort/1 , crash,0.25\r\n"
                   "dEQP-VK.api.smoke,Missing\r\nspec@!opengl 1.1@x,Fail");
    write("skips", "# It hangs.\ndEQP-GLES2.*\n^sample\\.dies/(hang|exit)/\\d$\n");
    write("flakes", "moodyx?.fails_(once|twice)\nsamplex?\\.good_single\n");
    const Ran ran = shell("gate sample.mismatch sample.good_single sample.dies/abort sample.dies/hang moody.fails_once "
                          "--fails fails --skips skips --flakes flakes --out o");
    EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
    EXPECT_EQ(column("o", "known"), (ByName{{"sample.mismatch/1", "listed in fails:2"},
                                            {"sample.dies/abort/1", "listed in fails:4"},
                                            {"moody.fails_once", "listed as a flake in flakes:1"}}));
    EXPECT_EQ(verdicts("o").at("moody.fails_once"), "fail");
    EXPECT_EQ(verdicts("o").at("sample.dies/hang/1"), "skip");
    EXPECT_EQ(column("o", "message").at("sample.dies/hang/1"), "listed as a skip in skips:3");
}

TEST_F(Expecting, AListedFailureMustFailInThatWay)
{
    for (const char *line : {"sample.mismatch/1,Crash", "sample.mismatch/1,Fail\nsample.mismatch/0,Fail"}) {
        write("fails", line);
        EXPECT_EQ(shell("gate sample.mismatch --fails fails").status, 1) << line;
    }
}

TEST_F(Expecting, ABadLineIsNamed)
{
    expect_refusals({
        {"echo sample.mismatch/1 >f; gate sample --fails f", "f:1: a line is AREA.CASE, a comma"},
        {"echo 'sample.mismatch/1,Broken' >f; gate sample --fails f", "f:1: a line is"},
        {"echo 'Fail,sample.mismatch/1' >f; gate sample --fails f", "f:1: a line is"},
        {"echo 'sample.mistake,Fail' >f; gate sample --fails f", "f:1: no case of sample matches"},
        {"printf '\\nsample.(dies' >f; gate sample --skips f", "f:2: this is not a regular expression"},
        {"printf '%03000d' 0 >f; gate sample --flakes f", "f:1: the line is longer than the limit"},
        {"gate sample --flakes nowhere", "cannot read nowhere"},
    });
}

} // namespace
} // namespace clconform
