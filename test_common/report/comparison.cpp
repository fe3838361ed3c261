#include "report/comparison.hpp"

#include "core/text.hpp"
#include "report/abridge.hpp"
#include "report/result_text.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <map>
#include <set>

namespace clconform {
namespace {

using Cases = std::vector<RecordedCase>;

bool failed(const RecordedCase &recorded)
{
    return recorded.standing == Standing::failed || recorded.standing == Standing::known;
}

bool passed(const RecordedCase &recorded) { return !failed(recorded) && recorded.verdict == Verdict::pass; }

std::pair<std::string, std::string> test_of(const RecordedCase &recorded)
{
    return {recorded.area, recorded.name.substr(0, recorded.name.find('/'))};
}

std::string outcome_of(const RecordedCase *recorded)
{
    if (recorded == nullptr)
        return "absent";
    return fmt::format("{}{}",
                       failed(*recorded) && !is_failure(recorded->verdict) ? "flaky" : name_of(recorded->verdict),
                       recorded->standing == Standing::known ? " (known)" : "");
}

/// A verdict for each test, as the Khronos format has it: a failure if any case fails, else a pass if any passes.
Cases as_tests(const Cases &cases)
{
    std::map<std::pair<std::string, std::string>, RecordedCase> tests;
    for (const RecordedCase &recorded : cases) {
        const auto key = test_of(recorded);
        RecordedCase &test =
            tests.try_emplace(key, RecordedCase{key.first, key.second, Verdict::skip, Standing::skipped}).first->second;
        if (failed(recorded)) {
            test.verdict = Verdict::fail;
            test.standing = std::min(test.standing, recorded.standing);
        } else if (passed(recorded) && !failed(test)) {
            test.verdict = Verdict::pass;
            test.standing = Standing::passed;
        }
    }
    Cases sorted;
    for (auto &[key, test] : tests)
        sorted.push_back(std::move(test));
    return sorted;
}

/// A Khronos file covers one executable, so the other areas of a whole run are neither missing nor new.
void keep_areas_of(const ComparedRun &khronos, ComparedRun &run, std::vector<std::string> &warnings)
{
    std::set<std::string> others;
    std::erase_if(run.cases, [&](const RecordedCase &recorded) {
        if (std::ranges::binary_search(khronos.cases, recorded.area, {}, &RecordedCase::area))
            return false;
        others.insert(visible_line(recorded.area));
        return true;
    });
    if (!others.empty())
        warnings.push_back("These areas are not in the Khronos results, and are left out: " +
                           join({others.begin(), others.end()}, ", "));
}

std::optional<ChangeKind> classify(const RecordedCase *before, const RecordedCase *after, const Cases &new_cases)
{
    if (before == nullptr)
        return after->standing == Standing::failed ? ChangeKind::regression : ChangeKind::added;
    if (after == nullptr) {
        // A clean teardown has no result.
        const bool area_ran = std::ranges::binary_search(new_cases, before->area, {}, &RecordedCase::area);
        return before->name == kTeardown && area_ran ? ChangeKind::fix : ChangeKind::missing;
    }
    if (failed(*after) && !failed(*before))
        return after->standing == Standing::known ? ChangeKind::known_regression : ChangeKind::regression;
    if (failed(*after))
        return after->verdict == before->verdict ? std::nullopt : std::optional(ChangeKind::other_failure);
    if (!failed(*before) && after->verdict == before->verdict)
        return std::nullopt;
    if (after->verdict == Verdict::skip)
        return ChangeKind::new_skip;
    return failed(*before) ? ChangeKind::fix : ChangeKind::now_runs;
}

/// Calls `visit` with the old and the new result of each case. One of them may be null.
void for_each_pair(const Cases &old_cases, const Cases &new_cases, const auto &visit)
{
    auto before = old_cases.begin(), after = new_cases.begin();
    while (before != old_cases.end() || after != new_cases.end()) {
        const auto order = before == old_cases.end()  ? std::strong_ordering::greater
                           : after == new_cases.end() ? std::strong_ordering::less
                                                      : before->key() <=> after->key();
        visit(std::is_lteq(order) ? &*before++ : nullptr, std::is_gteq(order) ? &*after++ : nullptr);
    }
}

/// The cases of a test share builds, which the first to run pays for. So a case counts only if its test grew too.
std::vector<RunComparison::Change> slowdowns(const Cases &old_cases, const Cases &new_cases,
                                             const ComparisonRules &rules)
{
    std::map<std::pair<std::string, std::string>, double> growth;
    std::vector<std::pair<const RecordedCase *, const RecordedCase *>> slower;
    for_each_pair(old_cases, new_cases, [&](const RecordedCase *before, const RecordedCase *after) {
        if (before == nullptr || after == nullptr || !passed(*before) || !passed(*after))
            return;
        const double added = after->seconds - before->seconds;
        growth[test_of(*after)] += added;
        if (added > 0 && added >= rules.slowdown_seconds && after->seconds >= before->seconds * rules.slowdown_factor)
            slower.emplace_back(before, after);
    });
    std::ranges::sort(
        slower, {}, [](const auto &pair) { return std::pair(pair.first->seconds - pair.second->seconds, pair.first); });
    std::vector<RunComparison::Change> changes;
    for (const auto &[before, after] : slower)
        if (growth[test_of(*after)] >= rules.slowdown_seconds)
            changes.push_back(
                {after->label(), fmt::format("{:.3f} s", before->seconds), fmt::format("{:.3f} s", after->seconds)});
    return changes;
}

/// Another driver is the point of a comparison. Other inputs make it less telling.
std::string unlike_settings(const RunHeader &old_header, RunHeader new_header)
{
    new_header.device = old_header.device;
    new_header.selection = old_header.selection;
    return visible_line(describe_mismatch(new_header, old_header));
}

} // namespace

ComparedRun compared_run(const RecordedRun &run)
{
    const DeviceIdentity &device = run.header().device;
    const std::string description = fmt::format("{} ({}, driver {})", run.path(), device.device, device.driver);
    return {visible_line(abridged(description, 1000)), run.cases(), run.header(), run.shortfall()};
}

bool RunComparison::passed() const { return obstacles.empty() && std::ranges::none_of(groups, &Group::fails); }

RunComparison compare_runs(ComparedRun old_run, ComparedRun new_run, const ComparisonRules &rules)
{
    RunComparison comparison{old_run.description, new_run.description};
    if (!old_run.header || !new_run.header) {
        old_run.cases = as_tests(old_run.cases);
        new_run.cases = as_tests(new_run.cases);
        if (old_run.header)
            keep_areas_of(new_run, old_run, comparison.warnings);
        if (new_run.header)
            keep_areas_of(old_run, new_run, comparison.warnings);
    } else if (const std::string unlike = unlike_settings(*old_run.header, *new_run.header); !unlike.empty()) {
        comparison.warnings.push_back(fmt::format("The new run has {}.", unlike));
    }

    for (size_t i = 0; i < kChangeKindNames.size(); ++i)
        comparison.groups.push_back({static_cast<ChangeKind>(i)});
    const auto changes = [&](ChangeKind kind) -> auto & {
        return comparison.groups[static_cast<size_t>(kind)].changes;
    };
    for_each_pair(old_run.cases, new_run.cases, [&](const RecordedCase *before, const RecordedCase *after) {
        comparison.shared += before != nullptr && after != nullptr ? 1 : 0;
        if (const auto kind = classify(before, after, new_run.cases))
            changes(*kind).push_back(
                {(after != nullptr ? after : before)->label(), outcome_of(before), outcome_of(after)});
    });
    if (old_run.header && new_run.header)
        changes(ChangeKind::slowdown) = slowdowns(old_run.cases, new_run.cases, rules);
    std::erase_if(comparison.groups, [](const RunComparison::Group &group) { return group.changes.empty(); });
    for (RunComparison::Group &group : comparison.groups)
        group.fails = std::ranges::count(rules.fail_on, group.kind) > 0;

    for (const ComparedRun *run : {&old_run, &new_run})
        if (!run->shortfall.empty())
            comparison.obstacles.push_back(
                fmt::format("The {} run was {}.", run == &old_run ? "old" : "new", run->shortfall));
    if (comparison.shared == 0)
        comparison.obstacles.emplace_back("The runs have no case in common.");
    return comparison;
}

std::string describe_comparison(const RunComparison &comparison, size_t limit)
{
    std::string text = fmt::format("Old: {}\nNew: {}\n", comparison.old_run, comparison.new_run);
    for (const std::string &warning : comparison.warnings)
        text += fmt::format("Warning: {}\n", warning);
    std::vector<std::string> faults = comparison.obstacles;
    for (const RunComparison::Group &group : comparison.groups) {
        const size_t count = group.changes.size(), shown = std::min(count, limit);
        text += fmt::format("\n{} ({})\n", group.title(), count);
        for (const auto &[label, before, after] : std::span(group.changes).first(shown))
            text += fmt::format("  {}: {} -> {}\n", label, before, after);
        if (shown < count)
            text += fmt::format("  and {} more\n", count - shown);
        if (group.fails)
            faults.push_back(fmt::format("{}: {}.", group.title(), count));
    }
    if (!comparison.passed())
        return text + fmt::format("\nFAILED. {}\n", join(faults, " "));
    return text + fmt::format("\nPASSED. {} in both runs, and {}.\n", counted(comparison.shared, "case"),
                              comparison.groups.empty() ? "no change" : "no change that fails the comparison");
}

} // namespace clconform
