// What `clconform run` runs, where, and in which order.

#include "selftest/gate/fixture.hpp"

namespace clconform {
namespace {

using Running = GateFixture;

TEST_F(Running, KeepsAreasApartAndWritesTheReports)
{
    const Ran ran = shell("gate sample.good_single moody.good_single sample.good_skip --out o");
    EXPECT_EQ(ran.status, 1);
    EXPECT_EQ(verdicts("o"),
              (ByName{{"sample.good_single", "pass"}, {"moody.good_single", "fail"}, {"sample.good_skip", "skip"}}));
    EXPECT_THAT(ran.out, AllOf(HasSubstr("moody.good_single FAILED"), EndsWith("FAILED 1 of 2 tests.\n")));
    EXPECT_THAT(read("o/junit.xml"), HasSubstr("not in this area"));
    EXPECT_THAT(read("o/report.html"), HasSubstr("Mock CPU"));
}

TEST_F(Running, AllSkippedIsNotPassed)
{
    EXPECT_THAT(shell("gate sample.good_skip").out, EndsWith("SKIPPED 1 of 1 tests.\n"));
    EXPECT_EQ(shell("gate sample.good_skip --skip-status 77").status, 77);
    EXPECT_EQ(shell("gate 'sample.good_s*' --skip-status 77").status, 0);
}

TEST_F(Running, SelectsByAreaTestCaseGlobAndKhronosName)
{
    const auto listed = [&](const std::string &names) { return shell("OCL_ICD_VENDORS=. gate --list " + names).out; };
    EXPECT_EQ(listed("'sam*.good_single' 'moo?y.good_s*'"), "moody.good_single\nsample.good_single\n");
    EXPECT_EQ(listed("sample.mismatch/2 sample.khronos_mismatch"), "sample.mismatch/1\nsample.mismatch/2\n");
    EXPECT_EQ(split(listed("sample")).size(), split(shell("sample --list-cases").out).size());
}

TEST_F(Running, FindsAreasWhereTheyAreInstalled)
{
    const Ran ran = shell(R"(mkdir -p p/bin p/libexec/clconform/sample private/moody
        cp "$CLCONFORM" p/bin; ln -s "$SAMPLE" p/libexec/clconform/sample/test_sample
        ln -s "$MOODY" private/moody/test_moody; touch private/test_notes.txt
        p/bin/clconform run --areas private sample.good_single moody.may_skip)");
    EXPECT_THAT(ran.out, EndsWith("PASSED 2 of 2 tests.\n")) << ran.err;
    expect_refusals({{"p/bin/clconform run", "is missing: build"}});
}

TEST_F(Running, BadInputGetsOneMessageAndChangesNothing)
{
    write("taken", "");
    expect_refusals({
        {"gate good_single --out o", "A test is named AREA.TEST"},
        {"gate sample.good_singel", "The nearest is 'sample.good_single'"},
        {"gate sample id2 --out o", "no device matches id2"},
        {"gate sample --require cl_mock_absent", "cl_mock_absent is required"},
        {"gate sample --baseline nowhere --out o", "cannot read nowhere"},
        {"gate sample --timings nowhere", "cannot read nowhere"},
        {"gate sample --out taken", "cannot make the folder taken"},
        {"gate sample --out ''", "the path is empty"},
        {"gate sample --resume", "requires --out"},
        {"gate sample --resume --overwrite --out o", "excludes"},
        {"gate sample --shard 0/2", "from 1 to 2"},
        {"gate sample --shard 3", "like 2/8"},
        {"gate sample --devices first", "like pid0_id1"},
        {"gate sample --write-baseline taken", "taken already exists"},
        {"gate sample --areas /bin/true", "did not list its tests"},
        {"gate sample --areas nowhere", "cannot start"},
        {"gate sample --areas .", "holds no test_<area>"},
        {"cp \"$SAMPLE\" twin; gate sample --areas twin", "are both the area sample"},
    });
    EXPECT_FALSE(exists("o"));
}

TEST_F(Running, StartsWithWhatWasSlowest)
{
    const std::string names = "sample.good_single sample.good_chatter sample.good_skip moody.order_culprit ";
    shell("gate " + names + "moody.room_needed --out old");
    const std::map<std::string, double> seconds{
        {"good_single", 50}, {"order_culprit", 5}, {"good_skip", 1}, {"good_chatter", 0.5}, {"room_needed", 99}};
    std::string timings;
    for (Json &line : json_lines("old/results.jsonl")) {
        if (line.contains("name"))
            line["seconds"] = seconds.at(line["name"]);
        timings += line.dump() + "\n";
    }
    write("old/results.jsonl", timings);

    for (const std::string how : {"new --timings old", "old --overwrite"}) {
        shell(fmt::format("gate -j 1 {} moody.room_needed --out {}", names, how));
        std::vector<std::string> order;
        for (const Json &line : json_lines(how.substr(0, 3) + "/results.jsonl"))
            order.push_back(line.value("name", "header"));
        EXPECT_EQ(join(order, " "), "header good_single order_culprit good_skip good_chatter room_needed");
    }
}

TEST_F(Running, ACaseThatNeedsRoomRunsAlone) { EXPECT_EQ(shell("gate 'moody.room_*' -j 5 --reruns 0").status, 0); }

TEST_F(Running, ATerminalShowsTheTimeLeft)
{
    const Ran ran = shell(R"sh(TERM=xterm script -qec "$(printf '%q ' "${GATE[@]}" moody.may_skip)" /dev/null)sh");
    EXPECT_THAT(ran.out, testing::ContainsRegex("1/3 cases, 0 unexpected, about [0-9]+ s left")) << ran.err;
}

TEST_F(Running, EachDeviceGetsItsOwnRun)
{
    const Ran ran = shell("gate moody.fails_once --devices all --out o");
    EXPECT_EQ(ran.status, 1);
    EXPECT_THAT(ran.out, EndsWith("1 of 2 devices did not pass.\n"));
    EXPECT_EQ(verdicts("o/pid0_id0"), (ByName{{"moody.fails_once", "fail"}}));
    EXPECT_EQ(verdicts("o/pid0_id1"), (ByName{{"moody.fails_once", "pass"}}));
    EXPECT_EQ(json_lines("o/pid0_id1/results.jsonl").front()["device"], "Mock GPU");
    for (const std::string choice : {"--devices all gpu", "--devices pid0_id1"})
        EXPECT_THAT(shell("gate sample.good_single " + choice).out,
                    AllOf(HasSubstr("Mock GPU"), Not(HasSubstr("Mock CPU"))));
}

TEST_F(Running, ShardsMergeIntoTheWholeRun)
{
    const Ran ran = shell(R"(echo 'good_matrix/1' >skips; set -- 'sample.good_*' sample.mismatch moody.may_skip
        gate "$@" --skips skips --out whole
        for i in 1 2 3; do gate "$@" --skips skips --shard $i/3 --out s$i; done
        "$CLCONFORM" merge s1 s2 s3 --out merged)");
    EXPECT_EQ(ran.status, 1) << ran.err;
    EXPECT_EQ(verdicts("merged"), verdicts("whole"));
    EXPECT_LT(verdicts("s1").size(), verdicts("whole").size());
    EXPECT_TRUE(exists("merged/failures/sample/mismatch/1/failure.txt"));
    EXPECT_EQ(shell("gate sample.good_single --shard 2/2 --out empty").status, 0);
}

TEST_F(Running, CTestGivesEachTestTheDeviceThatItReserved)
{
    write("CTestTestfile.cmake", fmt::format("include([[{}/cmake/Discover.cmake]])\nclconform_discover(moody [[{}]])\n",
                                             SOURCE_FOLDER, MOODY_AREA));
    const std::string ctest = shell_word(CTEST) + " -j 2 -V -R 'room_|may_skip'";
    const Ran ran =
        shell(ctest + " --resource-spec-file " + shell_word(SOURCE_FOLDER "/examples/ctest-resources.json"));
    EXPECT_EQ(ran.status, 0) << ran.out;
    EXPECT_THAT(ran.out, AllOf(HasSubstr("Device: Mock CPU"), HasSubstr("Device: Mock GPU")));
    EXPECT_THAT(shell(ctest).out, AllOf(HasSubstr("100% tests passed"), Not(HasSubstr("Mock GPU"))));
    EXPECT_THAT(shell(ctest + " --show-only=json-v1").out, HasSubstr("RUN_SERIAL"));
}

} // namespace
} // namespace clconform
