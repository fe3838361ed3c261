#pragma once

#include "report/recorded_run.hpp"

namespace clconform {

/// One side of a comparison.
struct ComparedRun {
    /// Where it came from, and on what it ran if that is known.
    std::string description;
    /// Sorted by area and name.
    std::vector<RecordedCase> cases;
    /// Absent for the Khronos format, which has a verdict for each test and nothing else.
    std::optional<RunHeader> header{};
    std::string shortfall{};
};

ComparedRun compared_run(const RecordedRun &run);

enum class ChangeKind {
    regression,
    known_regression,
    new_skip,
    missing,
    other_failure,
    slowdown,
    fix,
    now_runs,
    added
};

struct ChangeKindName {
    std::string_view option, title;
};
inline constexpr std::array<ChangeKindName, 9> kChangeKindNames{{
    {"regression", "Regressions"},
    {"known-regression", "Regressions that the baseline lists"},
    {"new-skip", "New skips"},
    {"missing", "Missing cases"},
    {"other-failure", "Failures of another kind"},
    {"slowdown", "Slowdowns"},
    {"fix", "Fixes"},
    {"now-runs", "No longer skipped"},
    {"added", "New cases"},
}};

struct ComparisonRules {
    std::vector<ChangeKind> fail_on{ChangeKind::regression, ChangeKind::known_regression, ChangeKind::new_skip,
                                    ChangeKind::missing};
    /// A slowdown is by at least this factor, and by at least this long.
    double slowdown_factor = 2, slowdown_seconds = 1;
};

struct RunComparison {
    struct Change {
        /// "area.name", and such as "pass" and "crash", or "0.2 s" and "3.0 s".
        std::string label, before, after;
    };
    struct Group {
        ChangeKind kind;
        bool fails = false;
        std::vector<Change> changes{};

        std::string_view title() const { return kChangeKindNames.at(static_cast<size_t>(kind)).title; }
    };

    std::string old_run, new_run;
    /// What makes the runs less alike than they should be.
    std::vector<std::string> warnings{};
    /// What makes the comparison fail whatever the changes are, such as a run that was cut short.
    std::vector<std::string> obstacles{};
    /// Only the kinds that occur, in their order.
    std::vector<Group> groups{};
    /// Cases that are in both runs.
    size_t shared = 0;

    bool passed() const;
};

/// If either run is in the Khronos format, tests are compared and not cases, in the areas that it covers.
RunComparison compare_runs(ComparedRun old_run, ComparedRun new_run, const ComparisonRules &rules = {});

/// For a terminal, with at most `limit` changes of each kind.
std::string describe_comparison(const RunComparison &comparison, size_t limit);

} // namespace clconform
