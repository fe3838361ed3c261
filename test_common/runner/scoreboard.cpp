#include "runner/scoreboard.hpp"

#include "core/text.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace clconform {
namespace {

/// Further failures of one test get a line each.
constexpr size_t kDetailedFailures = 5;

} // namespace

Verdict Scoreboard::Tally::verdict() const
{
    return failed + known > 0 ? Verdict::fail : passed > 0 ? Verdict::pass : Verdict::skip;
}

void Scoreboard::Tally::add(const std::string &case_name, const Result &result, const Judgement &judgement)
{
    if (!is_failure(result.verdict)) {
        ++(result.verdict == Verdict::pass ? passed : skip_reasons[result.message]);
        for (const std::string &note : result.notes)
            if (std::ranges::count(notes, note) == 0)
                notes.push_back(note);
        if (const auto &worst = result.accuracy; worst && worst->error > share_of_bound * worst->bound) {
            share_of_bound = worst->error / worst->bound;
            least_accurate = fmt::format("{}: {}", case_name, describe_accuracy(*worst));
        }
        if (judgement.differs) {
            ++stale;
            details += fmt::format("{}: unexpected {}\n", case_name, name_of(result.verdict));
        }
    } else if (!judgement.differs) {
        if (++known <= kDetailedFailures)
            details += fmt::format("  known defect: {} ({}): {}\n", case_name, name_of(result.verdict), result.known);
    } else if (++failed <= kDetailedFailures) {
        details += fmt::format("{} FAILED ({})\n{}", case_name, name_of(result.verdict), describe_failure(result));
    } else {
        details += fmt::format("{} FAILED ({}): {}\n", case_name, name_of(result.verdict),
                               result.message.substr(0, result.message.find('\n')));
    }
    if (judgement.differs && judgement.entry != nullptr)
        details += fmt::format("  {}\n", judgement.entry->describe());
    --waiting;
}

Scoreboard::Scoreboard(Console &console, const std::vector<Selection::Item> &items, size_t case_count, bool shows_all)
    : console_(console), case_count_(case_count), shows_all_(shows_all)
{
    for (const Selection::Item &item : items) {
        for (const std::string &name : item.cases)
            tallies_of_case_.emplace(name, tallies_.size());
        tallies_.push_back({item.name, item.cases.size()});
    }
}

void Scoreboard::add(const std::string &name, const Result &result, const Judgement &judgement)
{
    if (result.name == kTeardown) {
        ++case_count_;
        tallies_of_case_.emplace(name, tallies_.size());
        tallies_.push_back({name, 1});
    }
    ++finished_;
    ++verdict_counts_.at(static_cast<size_t>(result.verdict));
    if (result.recheck != Recheck::none)
        ++recheck_counts_[result.recheck];
    known_ += is_failure(result.verdict) && !judgement.differs ? 1 : 0;
    differences_ += judgement.differs ? 1 : 0;

    const auto [first, last] = tallies_of_case_.equal_range(name);
    for (auto position = first; position != last; ++position) {
        Tally &tally = tallies_[position->second];
        tally.add(name, result, judgement);
        if (tally.waiting == 0 && (shows_all_ || tally.differs() || tally.known > 0))
            print(tally);
    }
}

std::string Scoreboard::progress() const
{
    return finished_ == case_count_ ? ""
                                    : fmt::format("{}/{} cases, {} unexpected", finished_, case_count_, differences_);
}

std::string Scoreboard::progress(std::string_view name, double share_done) const
{
    return fmt::format("{}; {} at {}%", progress(), name, static_cast<int>(100 * share_done));
}

void Scoreboard::print(const Tally &tally)
{
    std::string details = tally.details;
    if (tally.known > kDetailedFailures)
        details += fmt::format("  and {} more known defects\n", tally.known - kDetailedFailures);
    if (!tally.least_accurate.empty())
        details += fmt::format("  nearest its bound: {}\n", tally.least_accurate);
    for (const std::string &note : tally.notes)
        details += fmt::format("  note: {}\n", note);
    for (const auto &[reason, count] : tally.skip_reasons)
        details += count == tally.cases ? fmt::format("  skipped: {}\n", reason)
                                        : fmt::format("  skipped {} of {} cases: {}\n", count, tally.cases, reason);
    console_.test_lines(tally.name, details,
                        tally.differs()    ? "FAILED"
                        : tally.known > 0  ? "has a known defect"
                        : tally.passed > 0 ? "passed"
                                           : "test not supported",
                        tally.differs());
}

void Scoreboard::print_summary(bool has_baseline, std::string_view cut_short)
{
    console_.status("");
    for (const Tally &tally : tallies_)
        if (tally.waiting > 0 && tally.differs())
            print(tally);

    std::vector<std::string> counts, labels;
    for (size_t i = 0; i < verdict_counts_.size(); ++i)
        if (verdict_counts_.at(i) > 0)
            counts.push_back(fmt::format("{} {}", verdict_counts_.at(i), kVerdictNames.at(i)));
    console_.say(fmt::format("{} in {:.1f} s: {}.", counted(finished_, "case"),
                             std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(),
                             counts.empty() ? "no verdicts" : join(counts, ", ")));
    labels.reserve(recheck_counts_.size());
    for (const auto &[label, count] : recheck_counts_)
        labels.push_back(fmt::format("{} {}", count, name_of(label)));
    if (!labels.empty())
        console_.say(fmt::format("Failures that were rerun: {}.", join(labels, ", ")));
    if (has_baseline)
        console_.say(fmt::format("{} and {} from the baseline.", counted(known_, "known defect"),
                                 counted(differences_, "difference")));
    if (cut_short.empty())
        print_verdict();
    else
        console_.say(fmt::format("{} after {} of {} cases.", cut_short, finished_, case_count_));
}

void Scoreboard::print_verdict()
{
    size_t failed = 0, passed = 0, executed = 0;
    for (const Tally &tally : tallies_) {
        failed += tally.differs() ? 1 : 0;
        passed += tally.verdict() == Verdict::pass ? 1 : 0;
        executed += tally.differs() || tally.verdict() != Verdict::skip ? 1 : 0;
    }
    if (executed == 0)
        console_.say(fmt::format("SKIPPED {0} of {0} tests.", tallies_.size()));
    else if (failed > 0)
        console_.say(fmt::format("FAILED {} of {} tests.", failed, executed), true);
    else if (passed > 0)
        console_.say(fmt::format("PASSED {} of {} tests.", passed, executed));
    else
        console_.say(fmt::format("KNOWN DEFECTS in {0} of {0} tests.", executed));
}

std::vector<std::pair<std::string, Verdict>> Scoreboard::test_verdicts() const
{
    std::vector<std::pair<std::string, Verdict>> tests;
    for (const Tally &tally : tallies_)
        if (tally.waiting == 0 || tally.verdict() == Verdict::fail)
            tests.emplace_back(tally.name, tally.verdict());
    return tests;
}

} // namespace clconform
