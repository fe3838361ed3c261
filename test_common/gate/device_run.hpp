#pragma once

#include "gate/baseline_draft.hpp"
#include "gate/plan.hpp"
#include "gate/run_folder.hpp"
#include "runner/scoreboard.hpp"

#include <unordered_set>

namespace clconform {

/// The exit status of a run that stopped because the driver no longer starts.
inline constexpr int kDeviceGoneStatus = 3;

/// The command line of `clconform run`.
struct GateOptions : RunOptions {
    std::string out, timings, write_baseline;
    IfUsed if_used = IfUsed::refuse;
    /// deqp-runner's files.
    std::vector<std::string> fails, skips, flakes;
    unsigned reruns = 2;
    bool is_verbose = false;
};

/// A plan carried out on the one device that the options choose.
class DeviceRun : private RunObserver {
public:
    /// Checks all that can be checked beforehand, and changes no file. Throws UsageError or NoAnswer.
    DeviceRun(GateOptions options, const Plan &plan);
    /// Returns the exit status, which is 0 if all was skipped.
    int run();
    bool is_all_skipped() const { return scoreboard_->is_all_skipped(); }

private:
    using Clock = std::chrono::steady_clock;

    void on_device(const DeviceIdentity &device) override;
    void on_result(Result result) override;
    void on_progress(const std::string &name, double share_done) override;
    unsigned reruns_for(const Result &failure) const override;
    bool may_hang(const std::string &area, const std::string &name) const override
    {
        return judge_.lists_timeout(area, name);
    }

    void read_deqp_lists();
    void review(Result &earlier, const std::string &place);
    void record(Result result);
    void score(Result result, const Judgement &judgement);
    void record_listed_skips();
    std::vector<Batch> unfinished_batches() const;
    void show_progress();
    int finish(int signal, const std::optional<std::string> &why_gone);

    const GateOptions options_;
    const Plan &plan_;
    Console console_;
    Judge judge_;
    std::vector<Baseline> skip_lists_;
    RunHeader header_;
    Timings timings_;
    std::optional<RunFolder> folder_;
    std::optional<Scoreboard> scoreboard_;
    BaselineDraft draft_;
    /// The full names of the cases, and of the teardowns, that have no result yet.
    std::unordered_set<std::string> open_;
    /// The cases that passed before the run was resumed, and their seconds.
    std::unordered_map<std::string, double> passed_before_;
    /// In the seconds of `timings_`, since `start_`.
    double work_done_ = 0, work_left_ = 0;
    Clock::time_point start_;
};

} // namespace clconform
