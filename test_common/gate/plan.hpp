#pragma once

#include "gate/areas.hpp"
#include "report/results_file.hpp"

#include <unordered_map>

namespace clconform {

/// How long each case took in an earlier run.
class Timings {
public:
    Timings() = default;
    /// Reads as much of a results file as there is. Throws UsageError.
    explicit Timings(const std::string &results_path);

    bool empty() const { return seconds_.empty(); }
    /// A case that did not run then is taken to be average.
    double of(std::string_view area, std::string_view name) const;
    double of(const Batch &batch) const;

private:
    std::unordered_map<std::string, double> seconds_;
    double average_ = 1;
};

/// One shard's share of the selected cases.
struct Plan {
    std::vector<AreaWork> workloads;
    std::vector<Batch> batches;
    Shard shard;
    size_t cases = 0;
    /// The SelectionDigest of all shards together.
    std::string selection;
};

/// Whole batches are dealt out in turn, so that a case is compiled in the same company however the run is sharded. The
/// shares depend on nothing but the selection: machines with different timings must agree on them.
Plan make_plan(const std::list<Area> &areas, Shard shard);

/// Longest first, so that the run does not end with one busy core.
void order_batches(std::vector<Batch> &batches, const Timings &timings);

} // namespace clconform
