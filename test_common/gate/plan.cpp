#include "gate/plan.hpp"

#include "report/results_reader.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace clconform {
namespace {

/// A worker serves one area, and a new one has to load the driver. Only a batch this long is worth that.
constexpr double kLongSeconds = 2;
/// What the runner itself takes. It keeps a run of skips from weighing nothing.
constexpr double kLeastSeconds = 1e-4;

} // namespace

Timings::Timings(const std::string &results_path)
{
    ResultsReader reader(results_path, TornEnd::tolerate);
    double total = 0;
    while (const std::optional<Result> result = reader.next())
        total += seconds_[full_name(result->area, result->name)] = std::max(result->seconds, kLeastSeconds);
    if (!empty())
        average_ = total / static_cast<double>(seconds_.size());
}

double Timings::of(std::string_view area, std::string_view name) const
{
    const auto found = seconds_.find(full_name(area, name));
    return found == seconds_.end() ? average_ : found->second;
}

double Timings::of(const Batch &batch) const
{
    double seconds = 0;
    for (const std::string &name : batch.cases)
        seconds += of(batch.catalog->area, name);
    return seconds;
}

Plan make_plan(const std::list<Area> &areas, Shard shard)
{
    Plan plan;
    plan.shard = shard;
    SelectionDigest digest;
    size_t dealt = 0, selected = 0;
    for (const auto &[catalog, selection] : areas) {
        plan.workloads.push_back({&catalog, &selection});
        selected += selection.case_count();
        for (Batch &batch : make_batches(catalog, selection)) {
            for (const std::string &name : batch.cases)
                digest.add(catalog.area, name);
            if (dealt++ % shard.count + 1 == shard.index) {
                plan.cases += batch.cases.size();
                plan.batches.push_back(std::move(batch));
            }
        }
    }
    if (selected > kMaxCases)
        throw UsageError("the selection has more than the limit of " + std::to_string(kMaxCases) + " cases");
    plan.selection = digest.text();
    return plan;
}

void order_batches(std::vector<Batch> &batches, const Timings &timings)
{
    if (timings.empty())
        return;
    // The long batches of all areas come first, and then the rest of each area in turn.
    std::multimap<std::tuple<std::string_view, double>, Batch> ordered;
    for (Batch &batch : batches) {
        const double seconds = timings.of(batch);
        const std::string_view group = seconds >= kLongSeconds ? std::string_view() : batch.catalog->area;
        ordered.emplace(std::tuple(group, -seconds), std::move(batch));
    }
    std::ranges::transform(ordered, batches.begin(), [](auto &entry) { return std::move(entry.second); });
}

} // namespace clconform
