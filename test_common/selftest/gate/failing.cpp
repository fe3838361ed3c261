// What becomes of a failure, and of a device that is lost.

#include "selftest/gate/fixture.hpp"

namespace clconform {
namespace {

using Failing = GateFixture;

TEST_F(Failing, EachFailureIsLabelledAndStaysAFailure)
{
    EXPECT_EQ(shell("gate 'moody.fails_*' 'moody.order_*' sample.dies/abort sample.crash_together -j 1 --out o").status,
              1);
    EXPECT_EQ(column("o", "recheck"), (ByName{{"moody.fails_always", "repeatable"},
                                              {"moody.fails_once", "flaky"},
                                              {"moody.fails_twice", "flaky"},
                                              {"moody.order_victim/1", "order-dependent"},
                                              {"sample.dies/abort/1", "repeatable"},
                                              {"sample.crash_together/0", "order-dependent"}}));
    EXPECT_EQ(verdicts("o").size(), 14);
    EXPECT_EQ(verdicts("o").at("moody.fails_once"), "fail");
    EXPECT_THAT(column("o", "message").at("moody.fails_always"), HasSubstr("this is time 1"));
    EXPECT_EQ(read("o/failures/moody/order_victim/1/ran-before.txt"), "order_culprit\norder_victim/0\n");
}

TEST_F(Failing, AFlakeFailsTheRunWhateverRanBeforeIt)
{
    EXPECT_EQ(shell("gate moody.fails_once --out o").status, 1);
    shell("rm fails_once; gate moody.fails_once sample.good_single --reruns 0 --out unlabelled");
    EXPECT_EQ(column("unlabelled", "recheck"), ByName{});

    EXPECT_EQ(shell("gate moody.may_skip moody.once_late -j 1 --out late").status, 1);
    EXPECT_EQ(column("late", "recheck"), (ByName{{"moody.once_late", "flaky"}}));
    EXPECT_THAT(read(".out"), HasSubstr("alone or in a replay"));
}

TEST_F(Failing, AHangIsRerunOnceAndAKnownDefectNotAtAll)
{
    write("b", "moody.fails_always fail Ticket 1.");
    shell("touch hold; gate moody.waits moody.fails_always --baseline b --timeout 2 --out o");
    EXPECT_EQ(column("o", "recheck"), (ByName{{"moody.waits", "repeatable"}}));
    EXPECT_EQ(read("waiting"), "xx");
    EXPECT_EQ(read("fails_always"), "x");
}

TEST_F(Failing, TheFolderHoldsAllThatABugReportNeeds)
{
    shell("gate moody.with_input sample.build_error 'sample.build_crash' gpu --seed 5 --out o");
    for (const std::string how : {"fail", "crash"}) {
        const std::string folder = "o/failures/moody/with_input/" + how;
        EXPECT_THAT(read(folder + "/failure.txt"), AllOf(HasSubstr("The moody rule holds."), HasSubstr("#clFinish"),
                                                         HasSubstr("Mock GPU"), HasSubstr("repeatable")));
        EXPECT_EQ(read(folder + "/program.cl"), "// Build options: -D OPTION\nkernel void suspect() {}");
        EXPECT_EQ(read(folder + "/buffer1.uchar.bin"), std::string("\0\xff\n", 3));
        EXPECT_THAT(shell(folder + "/rerun.sh").out,
                    AllOf(HasSubstr("Mock GPU"), HasSubstr("seed 5"), HasSubstr("with_input/" + how + " FAILED")));
    }
    EXPECT_THAT(read("o/failures/sample/build_error/2/build.log"), HasSubstr("the mock compiler objects"));
    EXPECT_THAT(read("o/failures/sample/build_crash/2/program.cl"), HasSubstr("POISON"));
}

TEST_F(Failing, ALostDeviceStopsTheRunUntilItIsBack)
{
    const std::string command = "MOCK_LOST=lost gate moody.loses_device -j 1 --device-wait 0 --resume --out o";
    const Ran ran = shell(command);
    EXPECT_EQ(ran.status, 3);
    EXPECT_THAT(ran.out, AllOf(HasSubstr("STOPPED after 3 of 6"), HasSubstr("The device is gone"),
                               HasSubstr("CL_OUT_OF_RESOURCES")));
    EXPECT_EQ(verdicts("o"), (ByName{{"moody.loses_device/0", "pass"},
                                     {"moody.loses_device/1", "pass"},
                                     {"moody.loses_device/2", "crash"}}));
    EXPECT_THAT(shell("rm lost; " + command).out, HasSubstr("5 pass, 1 crash"));
}

TEST_F(Failing, ADeviceThatComesBackCostsNoOtherCase)
{
    // The device returns once a worker has had time to miss it.
    const Ran ran = shell(R"((until [ -e lost ]; do sleep 0.02; done; sleep 0.5; rm lost) &
        MOCK_LOST=lost gate moody.loses_device -j 1 --reruns 0 --device-wait 600; wait)");
    EXPECT_THAT(ran.out, HasSubstr("5 pass, 1 crash"));
}

TEST_F(Failing, AProbeThatNeverWorkedIsNotALostDevice)
{
    EXPECT_EQ(shell("touch lost; MOCK_LOST=lost gate sample.good_matrix -j 2 --device-wait 0").status, 0);
}

TEST_F(Failing, ADriverThatDiesOutsideACaseFailsTheRun)
{
    const Ran never = shell("MOCK_FAULT=load:crash gate sample.good_single");
    EXPECT_EQ(never.status, 3);
    EXPECT_THAT(never.err, HasSubstr("the driver does not start: its process was killed by signal 11"));

    EXPECT_EQ(shell("MOCK_FAULT=create_context:crash MOCK_ONCE=once gate sample.good_kernels --out start").status, 1);
    EXPECT_EQ(column("start", "recheck"), (ByName{{"sample.good_kernels/0", "flaky"}}));

    const std::string command = "MOCK_FAULT=unload:abort gate sample.good_single moody.may_skip --resume --out end";
    EXPECT_EQ(shell(command + ";" + command).status, 1);
    EXPECT_THAT(verdicts("end"),
                testing::IsSupersetOf(ByName{{"moody.teardown", "crash"}, {"sample.teardown", "crash"}}));
}

} // namespace
} // namespace clconform
