#pragma once

#include "runner/worker_process.hpp"

#include <filesystem>
#include <map>

namespace clconform::sweep {

using Reach = std::map<std::string, std::vector<std::string>>;

struct Outcome {
    Result result;
    bool has_fired = false;
    /// From a probe: the faults that would have changed something.
    std::vector<std::string> reached;
};

/// A test executable that runs one case at a time over the fault layer, with a new fault each time.
class Subject {
public:
    static constexpr const char *kProbe = "?", *kNoFault = "none";

    /// Puts the layer above any that OPENCL_LAYERS already names.
    Subject(const std::filesystem::path &layer, protocol::Setup setup);
    ~Subject();

    /// With `reuse`, the worker outlives a failure and keeps its compiled programs. Throws UsageError without a device.
    Outcome run(const std::string &executable, const std::string &case_name, const std::string &fault, bool reuse,
                double timeout);
    /// Probes a batch of sibling cases, which is far cheaper than one by one. Gives the faults that each reached.
    Reach survey(const std::string &executable, const std::vector<std::string> &cases, double timeout);
    /// Runs one batch under a fault. Gives its results, as far as the worker lived, and whether the fault fired.
    std::pair<std::vector<Result>, bool> run_batch(const std::string &executable, const std::vector<std::string> &cases,
                                                   const std::string &fault, double timeout);
    /// The next run gets a new worker.
    void stop();

    const std::optional<DeviceIdentity> &device() const { return device_; }
    size_t runs() const { return runs_; }
    size_t workers() const { return workers_; }

private:
    void start(const std::string &executable);
    /// Returns the last case's result, or how the worker died.
    Result order(const std::string &executable, const std::vector<std::string> &cases, const std::string &fault,
                 double timeout);
    /// The faults that the layer logged in this way during the last order, by case.
    Reach logged(std::string_view kind) const;
    bool hear(std::string_view line);

    std::filesystem::path folder_;
    protocol::Setup setup_;
    EventLoop loop_;
    std::optional<WorkerProcess> worker_;
    std::string executable_;
    std::optional<DeviceIdentity> device_;
    std::vector<Result> results_;
    size_t results_due_ = 0;
    double timeout_ = 0;
    /// The worker has met a fault, which may have left damage behind.
    bool is_worn_ = false;
    size_t runs_ = 0, workers_ = 0;
};

} // namespace clconform::sweep
