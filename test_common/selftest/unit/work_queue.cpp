#include "runner/work_queue.hpp"

#include "core/random.hpp"

#include <gtest/gtest.h>
#include <map>

namespace clconform {
namespace {

/// Plays a driver that dies at random, with several batches in flight at once.
void play(Random &random)
{
    Catalog catalog;
    TestInfo &test = catalog.tests.emplace_back();
    test.name = "t";
    test.batch = random.between(1, 20);
    for (size_t count = random.between(1, 40); count > 0; --count)
        test.cases.push_back("t/" + std::to_string(count));

    std::map<std::string, int> deliveries;
    bool died = false, death_reported = false;
    WorkQueue queue(
        [&](const Result &result) {
            ++deliveries[result.name];
            death_reported = death_reported || result.verdict == Verdict::crash;
        },
        [reruns = static_cast<unsigned>(random.below(3))](const Result &) { return reruns; });
    queue.add(catalog, select(catalog, {}));

    std::vector<Batch> running;
    while (!queue.empty() || !running.empty()) {
        if (!queue.empty() && running.size() < 3)
            running.push_back(queue.take());
        Batch &batch = running[random.below(running.size())];
        Result result;
        result.verdict =
            random.pick(std::array{Verdict::pass, Verdict::pass, Verdict::pass, Verdict::pass, Verdict::skip,
                                   Verdict::fail, Verdict::fail, Verdict::fail, Verdict::crash});
        died = died || (result.verdict == Verdict::crash && !batch.retrial && !batch.first_failure);
        const bool has_recovered = result.verdict == Verdict::fail && batch.cases.size() > 1 && random.below(4) > 0;
        queue.finish_first(batch, result, batch.cases.size() > 1, has_recovered);
        std::erase_if(running, [](const Batch &one) { return one.cases.empty(); });
    }

    ASSERT_EQ(deliveries.size(), test.cases.size());
    for (const auto &[name, count] : deliveries)
        ASSERT_EQ(count, 1) << name;
    ASSERT_EQ(death_reported, died);
}

TEST(WorkQueue, EachCaseGetsOneResultAndNoCrashIsLost)
{
    for (uint64_t seed = 0; seed < 2000; ++seed) {
        Random random(seed, "queue");
        ASSERT_NO_FATAL_FAILURE(play(random)) << "seed " << seed;
    }
}

} // namespace
} // namespace clconform
