#pragma once

#include "report/baseline.hpp"
#include "report/results_file.hpp"
#include "runner/console.hpp"
#include "runner/options.hpp"

#include <array>
#include <map>
#include <unordered_map>

namespace clconform {

/// Takes the results of one executable's run: judges them against the baseline, prints them and writes the files.
class RunLog : public RunObserver {
public:
    /// Throws UsageError for a bad baseline or results path. `arguments` are only recorded.
    RunLog(const Options &options, const Workload &workload, std::string arguments);

    void on_device(const DeviceIdentity &device) override;
    void on_result(Result result) override;
    /// Prints the summary and returns the exit status. `signal` is what cut the run short, or 0.
    int finish(int signal);

private:
    /// A Selection::Item, as its cases come in.
    struct Tally {
        std::string name;
        size_t cases = 0, waiting = cases;
        size_t passed = 0, known = 0, failed = 0;
        /// Cases that did better than the baseline says.
        size_t stale = 0;
        std::string details{};
        std::map<std::string, size_t> skip_reasons{};
        std::vector<std::string> notes{};

        Verdict verdict() const;
    };

    void use_baseline(Baseline baseline);
    void begin();
    void record(Result result);
    std::string rerun_command(const std::string &name) const;
    void print(const Tally &tally);
    void print_summary(int signal);
    void write_khronos_results() const;

    const Options &options_;
    const Catalog &catalog_;
    std::string arguments_;
    size_t case_count_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    Console console_;
    DeviceIdentity device_;
    std::optional<Baseline> baseline_;
    std::optional<ResultsFile> results_file_;
    bool has_begun_ = false;
    /// Failed starts that came before any worker could name the device.
    std::vector<Result> early_;
    std::vector<Tally> tallies_;
    std::unordered_multimap<std::string, size_t> tallies_of_case_;
    std::array<size_t, kVerdictNames.size()> verdict_counts_{};
    size_t finished_ = 0, known_ = 0, differences_ = 0;
};

} // namespace clconform
