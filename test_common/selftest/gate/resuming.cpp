// A run's folder: it is continued exactly, and never replaced unasked.

#include "selftest/gate/fixture.hpp"

namespace clconform {
namespace {

using Resuming = GateFixture;

TEST_F(Resuming, TwentyKillsChangeNoVerdict)
{
    // Each kill comes a random time after a number of results, or after the start. `waits` keeps the run from ending.
    const Ran ran = shell(R"sh(RANDOM=7
        set -- moody.paced moody.waits 'sample.good_*' sample.mismatch 'sample.build_*' sample.crash_together \
            sample.dies/crash sample.dies/exit -j 2
        gate "$@" --out whole >/dev/null; total=$(wc -l <whole/results.jsonl)
        touch hold
        for kill in $(seq 20); do
            "${GATE[@]}" "$@" --out cut --resume >/dev/null &
            until ((kill % 4 == 1 || $(cat cut/results.jsonl | wc -l) >= total * kill / 21)); do
                kill -0 $! || break; sleep 0.005
            done
            sleep 0.0$((RANDOM % 4))$((RANDOM % 10)); kill -KILL $!; wait $!; echo -n "$? "
        done
        rm hold; gate "$@" --out cut --resume >/dev/null)sh");
    EXPECT_EQ(split(ran.out), std::vector<std::string>(20, "137"));
    EXPECT_EQ(ran.status, 1);
    EXPECT_EQ(verdicts("cut"), verdicts("whole"));
    EXPECT_EQ(column("cut", "recheck"), column("whole", "recheck"));
    for (const auto &[name, folder] : column("whole", "folder"))
        EXPECT_THAT(read("cut/" + folder + "/failure.txt"), HasSubstr(name));
}

TEST_F(Resuming, ContinuesFromAnyTear)
{
    const std::string command = "gate sample.mismatch sample.crash_together -j 1 --resume --out ";
    shell(command + "whole");
    const std::string whole = read("whole/results.jsonl");
    std::vector<size_t> cuts{0};
    for (size_t end = whole.find('\n'); end != std::string::npos; end = whole.find('\n', end + 1))
        cuts.insert(cuts.end(), {end - 9, end});
    std::filesystem::create_directory(path("torn"));
    for (const size_t cut : cuts) {
        // After a power cut a file can end in zeros.
        write("torn/results.jsonl", whole.substr(0, cut) + std::string(cut % 3 == 1 ? 100 : 0, '\0'));
        const Ran ran = shell(command + "torn");
        EXPECT_THAT(ran.out, EndsWith("FAILED 2 of 2 tests.\n")) << cut << ran.err;
        EXPECT_EQ(verdicts("torn"), verdicts("whole")) << cut;
    }
}

TEST_F(Resuming, RunsNoRecordedFailureAgainButJudgesItAnew)
{
    EXPECT_EQ(shell("gate moody.fails_always --reruns 0 --out o").status, 1);
    EXPECT_EQ(shell("gate moody.fails_always --out o --resume").status, 1);
    write("b", "moody.fails_always fail Ticket 1.");
    EXPECT_EQ(shell("gate moody.fails_always --out o --resume --baseline b").status, 0);
    EXPECT_EQ(column("o", "known"), (ByName{{"moody.fails_always", "Ticket 1."}}));
    EXPECT_EQ(read("fails_always"), "x");
}

TEST_F(Resuming, RefusesAnotherRun)
{
    shell("gate sample.mismatch --out o; cp -r o twice; tail -n 1 o/results.jsonl >>twice/results.jsonl\n"
          "cp -r o damaged; sed -i '2s/}//' damaged/results.jsonl; mkdir own; touch own/report.html");
    const std::string before = read("o/results.jsonl");
    expect_refusals({
        {"gate sample.mismatch --out o", "Add --resume or --overwrite"},
        {"gate sample.mismatch --out own --resume", "report.html already exists"},
        {"MOCK_DRIVER_VERSION=2.0 gate sample.mismatch --out o --resume", R"(driver "1.0", not "2.0")"},
        {"gate sample.mismatch --out o --resume gpu", "Mock GPU"},
        {"gate sample.mismatch --out o --resume --seed 1", "seed 0, not 1"},
        {"gate sample.mismatch --out o --resume --level quick", "level"},
        {"gate sample.mismatch --out o --resume --compilation-mode binary --compilation-program /bin/true",
         "compilation"},
        {"gate sample.good_kernels --out o --resume", "selection"},
        {"gate sample.mismatch --out o --resume --shard 1/2", "shard 1/1, not 1/2"},
        {"gate sample.mismatch --out twice --resume", "results.jsonl:6: cannot resume"},
        {"gate sample.mismatch --out damaged --resume", "results.jsonl:2: "},
    });
    EXPECT_EQ(read("o/results.jsonl"), before);
    EXPECT_TRUE(exists("o/report.html"));
}

TEST_F(Resuming, OverwritingLeavesNothingOfTheOldRun)
{
    EXPECT_EQ(shell("gate sample.mismatch --out o; touch o/mine; gate sample.good_single --out o --overwrite").status,
              0);
    EXPECT_EQ(verdicts("o").size(), 1);
    EXPECT_FALSE(exists("o/failures"));
    EXPECT_TRUE(exists("o/mine"));
}

TEST_F(Resuming, AFolderTakesOneRunAtATimeAndAnInterruptedOneIsReported)
{
    const Ran ran = shell(R"(touch hold; set -- moody.waits sample.good_single --out o --resume
        "${GATE[@]}" "$@" >first & until [ -e waiting ]; do sleep 0.02; done
        gate "$@"; kill -TERM $!; wait $!)");
    EXPECT_THAT(ran.err, HasSubstr("another run is writing to o"));
    EXPECT_EQ(ran.status, 143);
    EXPECT_THAT(read("first"), AllOf(HasSubstr("INTERRUPTED after 1 of 2"), Not(HasSubstr("PASSED"))));
    EXPECT_THAT(read("o/junit.xml"), HasSubstr("cut short"));
}

TEST_F(Resuming, AFileThatCannotGrowIsAnErrorAndTheRunCanGoOnLater)
{
    // The limit is in KiB. The first stops the results, and the second only the report.
    expect_refusals(
        {{"(trap '' XFSZ; ulimit -f 1; gate sample.good_matrix --out o)", "cannot write o/results.jsonl"},
         {"(trap '' XFSZ; ulimit -f 8; gate sample.good_matrix --out o --resume)", "cannot write o/report"}});
    EXPECT_FALSE(exists("o/report.html"));
    EXPECT_EQ(shell("gate sample.good_matrix --out o --resume").status, 0);
    EXPECT_EQ(verdicts("o").size(), 12);
}

} // namespace
} // namespace clconform
