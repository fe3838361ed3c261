// Coverage comes from what a run did, not from what its source says.

#include "selftest/gate/fixture.hpp"

namespace clconform {
namespace {

class Covering : public GateFixture {
protected:
    Ran cover(const std::string &arguments) const { return shell(R"("$CLCONFORM" coverage )" + arguments); }
};

TEST_F(Covering, OnlyAnErrorThatACaseChecksIsCovered)
{
    const Ran ran = cover(R"(--areas "$SAMPLE" sample.statuses -o o)");
    EXPECT_EQ(ran.status, 0);
    EXPECT_THAT(ran.out, AllOf(HasSubstr("1 were provoked and checked, 1 were required but not returned"),
                               HasSubstr("clFlush CL_INVALID_COMMAND_QUEUE was not checked"),
                               HasSubstr("clCreatePipe was not called"), Not(HasSubstr("clFinish CL_"))));
    EXPECT_THAT(read("o/report.html"), HasSubstr(R"(["CL_INVALID_COMMAND_QUEUE","checked","statuses"])"));
    EXPECT_EQ(cover("--from o --complete").status, 1);

    shell("gate sample.good_single -o o --overwrite");
    EXPECT_FALSE(exists("o/trace.tsv"));
}

TEST_F(Covering, RunsAddUp)
{
    shell("mkdir a b");
    write("a/trace.tsv", "one\tchecked\tclFinish\tCL_INVALID_COMMAND_QUEUE\t1\none\tleak\tclCreateBuffer\n");
    write("b/trace.tsv", "\xef\xbb\xbftwo\tchecked\tclFlush\tCL_INVALID_COMMAND_QUEUE\t1\r\n\r\n");
    EXPECT_THAT(cover("--from a --from b").out,
                AllOf(HasSubstr("\n2 of 115 core"), HasSubstr("489 (function, error) pairs, 2 were")));
}

TEST_F(Covering, BadInputIsRefused)
{
    shell("mkdir bad; echo nonsense >bad/trace.tsv");
    expect_refusals({{R"("$CLCONFORM" coverage --from absent)", "absent has no trace.tsv"},
                     {R"("$CLCONFORM" coverage --from bad)", "trace.tsv:1: this is not a line of a trace"},
                     {R"("$CLCONFORM" coverage --from bad api)", "does not go with 'api'"}});
}

} // namespace
} // namespace clconform
