#pragma once

#include "report/results_reader.hpp"

#include <array>
#include <functional>
#include <span>
#include <tuple>

namespace clconform {

/// What a result means for its run, the gravest first. `unexpected` is a pass or skip that the baseline does not allow.
enum class Standing { failed, unexpected, known, skipped, passed };
inline constexpr std::array<std::string_view, 5> kStandingNames{"failed", "unexpected", "known", "skipped", "passed"};

Standing standing_of(const Result &result);

/// The part of a result that stays in memory.
struct RecordedCase {
    std::string area, name;
    Verdict verdict = Verdict::error;
    Standing standing = Standing::failed;
    double seconds = 0;
    /// Where its line starts.
    uint64_t offset = 0;
    /// Set if the message is all that the line adds: its index among the run's shared messages.
    std::optional<uint32_t> shared_message{};

    auto key() const { return std::tie(area, name); }
    /// "area.name", fit for one line of a terminal.
    std::string label() const;
};

struct CaseTotals {
    std::array<size_t, kStandingNames.size()> counts{};
    double seconds = 0;

    explicit CaseTotals(std::span<const RecordedCase> cases);
    size_t count(Standing standing) const { return counts.at(static_cast<size_t>(standing)); }
    size_t against_run() const { return count(Standing::failed) + count(Standing::unexpected); }
};

/// Sorts by area and name, and keeps only the gravest `teardown` of an area. Returns a case that is there twice, or
/// null.
const RecordedCase *sort_cases(std::vector<RecordedCase> &cases);

/// An index of a results file. Details stay on disk until they are asked for, so memory does not grow with their size.
class RecordedRun {
public:
    /// Throws UsageError for a bad file. One that was cut short is read as far as it goes. `on_result` sees each in
    /// full.
    explicit RecordedRun(const std::string &path, const std::function<void(const Result &)> &on_result = {});

    const std::string &path() const { return path_; }
    const RunHeader &header() const { return reader_.header(); }
    /// Sorted by area and name.
    const std::vector<RecordedCase> &cases() const { return cases_; }
    std::vector<std::span<const RecordedCase>> areas() const;
    Result result(const RecordedCase &recorded);

    /// How the run was cut short, or empty if it is whole.
    const std::string &shortfall() const { return shortfall_; }
    /// The run is whole, and nothing differs from the baseline. That also holds if every case was skipped.
    bool passed() const { return shortfall_.empty() && totals_.against_run() == 0; }
    bool any_ran() const { return totals_.count(Standing::skipped) < cases_.size(); }
    /// "Passed", "Failed", "Incomplete" and so on. Neither this nor the summary holds any text from the file.
    std::string_view headline() const;
    /// "48 cases: 2 failed, 46 passed."
    std::string summary() const;

private:
    std::string path_;
    ResultsReader reader_;
    std::vector<RecordedCase> cases_;
    std::vector<std::string> shared_messages_;
    CaseTotals totals_{{}};
    std::string shortfall_;
};

} // namespace clconform
