#pragma once

#include "report/results_file.hpp"
#include "runner/scoreboard.hpp"

namespace clconform {

/// Takes the results of one executable's run: judges them against the baseline, prints them and writes the files.
class RunLog : public RunObserver {
public:
    /// Throws UsageError for a bad baseline or results path. `arguments` are only recorded.
    RunLog(const Options &options, const AreaWork &workload, std::string arguments);

    void on_device(const DeviceIdentity &device) override;
    void on_result(Result result) override;
    void on_progress(const std::string &name, double share_done) override;
    bool may_hang(const std::string &area, const std::string &name) const override
    {
        return judge_.lists_timeout(area, name);
    }
    /// Prints the summary and returns the exit status. `signal` is what cut the run short, or 0.
    int finish(int signal);

private:
    void begin(const DeviceIdentity &device);
    void record(Result result);

    const Options &options_;
    AreaWork workload_;
    std::string arguments_;
    Console console_;
    Judge judge_;
    Scoreboard scoreboard_;
    std::optional<ResultsFile> results_file_;
    bool has_begun_ = false;
    /// Failed starts that came before any worker could name the device.
    std::vector<Result> early_;
};

} // namespace clconform
