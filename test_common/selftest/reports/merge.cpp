#include "core/text.hpp"
#include "selftest/reports/runs.hpp"

#include <fmt/core.h>

namespace clconform {
namespace {

using enum Verdict;
using testing::HasSubstr;

class Merge : public Runs {
protected:
    /// The header for `part` of a run of `whole_`.
    RunHeader shard_header(const Results &part, Shard shard) const
    {
        SelectionDigest digest;
        for (const Result &result : whole_)
            digest.add(result.area, result.name);
        RunHeader header = header_for(part);
        header.shard = shard;
        header.selection = digest.text();
        return header;
    }

    void write_shard(const std::string &folder, const Results &part, Shard shard) const
    {
        write_run(folder + "/results.jsonl", part, shard_header(part, shard));
    }

    void expect_no_merge(const std::string &shards, const std::string &cause) const
    {
        expect_refused("merge --out merged " + shards, cause);
        EXPECT_FALSE(std::filesystem::exists(path("merged"))) << cause;
    }

    Results whole_{outcome("a.x", pass), outcome("b.x", pass)};
};

TEST_F(Merge, AnySplitInAnyOrderGivesTheWholeRun)
{
    Random random(0, "merge");
    for (int round = 0; round < 10; ++round) {
        whole_.clear();
        std::vector<Results> parts(random.between(1, 6));
        for (size_t left = random.between(1, 30); left > 0; --left)
            parts[random.below(parts.size())].push_back(whole_.emplace_back(random_result(random, left)));
        std::vector<std::string> folders;
        for (const Results &part : parts) {
            const Shard shard{folders.size() + 1, parts.size()};
            write_shard(folders.emplace_back(fmt::format("s{}", shard.index)), part, shard);
        }
        random.shuffle(folders);
        write_shard("whole", whole_, {});

        ASSERT_EQ(clconform("merge --out merged " + join(folders, " ")).status, clconform("report whole").status);
        const Ran same = run("diff <(sort whole/results.jsonl) <(sort merged/results.jsonl) && "
                             "diff -r -x results.jsonl whole merged && rm -r merged");
        ASSERT_EQ(same.status, 0) << same.out;
    }
}

TEST_F(Merge, RefusesMissingOverlappingAndUnfinishedShards)
{
    write_shard("one", {whole_[0]}, {1, 2});
    write_shard("two", {whole_[1]}, {2, 2});
    write_shard("of_three", {whole_[1]}, {2, 3});
    write_shard("both", whole_, {2, 2});
    write_shard("stranger", {outcome("b.y", pass)}, {2, 2});
    write_run("short", {}, shard_header({whole_[1]}, {2, 2}));
    expect_no_merge("one", "1 shard of 2 missing: 2");
    expect_no_merge("one two one", "both are shard 1 of 2");
    expect_no_merge("one of_three", "is one of 3 shards");
    expect_no_merge("one both", "more than one has a result for a.x");
    expect_no_merge("one stranger", "do not hold the cases that their run selected");
    expect_no_merge("one short", "short was cut short after 0 of 1 case");
    EXPECT_EQ(clconform("merge --out merged two one").status, 0);
    expect_refused("merge --out merged one two", "holds a run already");
}

TEST_F(Merge, RefusesAShardOfAnotherRun)
{
    write_shard("one", {whole_[0]}, {1, 2});
    const std::pair<std::string, void (*)(RunHeader &)> rows[] = {
        {R"(driver "2.0", not "1.0")", [](RunHeader &header) { header.device.driver = "2.0"; }},
        {"device", [](RunHeader &header) { header.device.device = "Other"; }},
        {"seed 1, not 0", [](RunHeader &header) { header.settings.seed = 1; }},
        {"level", [](RunHeader &header) { header.settings.level = Level::quick; }},
        {"elements", [](RunHeader &header) { header.settings.elements = 5; }},
        {"suite", [](RunHeader &header) { header.suite = "0.0.1"; }},
        {"selection", [](RunHeader &header) { header.selection = "0"; }},
    };
    for (const auto &[cause, spoil] : rows) {
        RunHeader header = shard_header({whole_[1]}, {2, 2});
        spoil(header);
        write_run("two", {whole_[1]}, header);
        expect_no_merge("one two", "two is not from the same run as one/results.jsonl: it has " + cause);
    }
}

TEST_F(Merge, KeepsTheGravestTeardownAndCopiesOnlyFoldersInsideAShard)
{
    whole_[0].verdict = whole_[1].verdict = fail;
    whole_[0].folder = "failures/a/x";
    whole_[1].folder = "../private";
    write_shard("one", {whole_[0], {.area = "a", .name = "teardown", .verdict = crash, .known = "Why."}}, {1, 2});
    write_shard("two", {whole_[1], outcome("a.teardown", timeout)}, {2, 2});
    run("mkdir -p one/failures/a/x private; echo kernel >one/failures/a/x/source.cl; touch private/file");

    const Ran ran = clconform("merge --out deep/merged one two");
    EXPECT_EQ(ran.status, 1);
    EXPECT_THAT(ran.out, HasSubstr("3 cases: 3 failed."));
    EXPECT_EQ(read("deep/merged/failures/a/x/source.cl"), "kernel\n");
    EXPECT_EQ(run("ls deep").out, "merged\n");
}

} // namespace
} // namespace clconform
