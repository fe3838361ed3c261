#pragma once

#include "report/baseline.hpp"
#include "runner/options.hpp"

namespace clconform {

struct Judgement {
    /// Whether the result fails the run.
    bool differs = false;
    /// The line that speaks of the case, if any.
    const Baseline::Entry *entry = nullptr;
};

/// Compares results with what is known of the driver.
class Judge {
public:
    /// Throws UsageError for a bad baseline, as do the next three.
    Judge(const RunOptions &options, std::vector<AreaWork> workloads);
    /// Adds a list that goes before the baseline of the options.
    void expect(Baseline list);
    /// Adds a list that can only allow a verdict, never demand one.
    void tolerate(Baseline list);
    void on_device(const DeviceIdentity &device);

    Judgement assess(const Result &result) const;
    /// Whether a baseline lists a time-out for the case. A list of flakes does not count.
    bool lists_timeout(std::string_view area, std::string_view name) const;
    /// Also fills in the result's `rerun`, `known` and `unexpected`.
    Judgement judge(Result &result) const;

    bool has_baseline() const { return !expected_.empty() || !tolerated_.empty(); }
    /// Which baselines apply, as lines for the console.
    std::string describe_baselines() const;

private:
    Baseline checked(Baseline baseline) const;
    const AreaWork *workload_of(std::string_view area) const;
    std::string rerun_command(const Result &result) const;

    const RunOptions &options_;
    std::vector<AreaWork> workloads_;
    DeviceIdentity device_;
    std::vector<Baseline> expected_, tolerated_;
    bool lacks_shipped_ = false;
};

} // namespace clconform
