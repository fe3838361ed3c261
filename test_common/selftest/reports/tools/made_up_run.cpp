// Writes a large run in 8 shards to the current folder, for scripts/benchmark-reports.

#include "core/random.hpp"
#include "report/results_file.hpp"

#include <fmt/core.h>

namespace clconform {
namespace {

constexpr size_t kShards = 8;

Result made_up_result(size_t index, size_t failing_percent)
{
    Random random(index, "result");
    Result result{fmt::format("area{}", random.below(20)),
                  fmt::format("made_up_test{}/variant{}", random.below(500), index), Verdict::pass,
                  random.fraction() / 10};
    if (random.below(100) < failing_percent) {
        result.verdict = Verdict::fail;
        result.message = fmt::format("{} lanes differ\n{:x<800}", index, "");
        result.rule = "The device computes what the specification says.";
        result.spec = "c:integer-functions";
        result.rerun = fmt::format("test_{} {} --seed 0", result.area, result.name);
    } else if (random.below(5) == 0) {
        result.verdict = Verdict::skip;
        result.message = fmt::format("needs extension {}", random.below(30));
    }
    return result;
}

void write_shards(size_t cases, size_t failing_percent)
{
    SelectionDigest digest;
    for (size_t i = 0; i < cases; ++i) {
        const Result result = made_up_result(i, 0);
        digest.add(result.area, result.name);
    }
    for (size_t shard = 1; shard <= kShards; ++shard) {
        const size_t first = cases * (shard - 1) / kShards, end = cases * shard / kShards;
        ResultsFile file(fmt::format("shard{}.jsonl", shard),
                         RunHeader{{}, {}, end - first, {shard, kShards}, digest.text()});
        for (size_t i = first; i < end; ++i)
            file.add(made_up_result(i, failing_percent));
    }
}

} // namespace
} // namespace clconform

int main(int argc, char **argv)
{
    if (argc != 3) {
        fmt::print(stderr, "usage: made_up_run CASES FAILING_PERCENT\n");
        return 2;
    }
    clconform::write_shards(std::stoul(argv[1]), std::stoul(argv[2]));
}
