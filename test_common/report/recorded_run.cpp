#include "report/recorded_run.hpp"

#include "core/errors.hpp"
#include "core/text.hpp"
#include "report/result_text.hpp"

#include <algorithm>
#include <filesystem>
#include <fmt/core.h>
#include <unordered_map>

namespace clconform {
namespace {

// Skips share a few short reasons. Keeping those saves reading their lines again.
constexpr size_t kMaxSharedMessages = 10'000, kMaxSharedMessageBytes = 1000;

bool has_only_a_message(const Result &result)
{
    return standing_of(result) >= Standing::skipped && result.notes.empty() && !result.accuracy &&
           result.message.size() <= kMaxSharedMessageBytes;
}

/// Lines are read more than once, which a pipe does not allow.
std::string seekable(const std::string &path)
{
    std::error_code ignored;
    if (std::filesystem::is_other(path, ignored))
        throw UsageError(fmt::format("{} is not a regular file", path));
    return path;
}

} // namespace

Standing standing_of(const Result &result)
{
    if (is_failure(result.verdict) || result.recheck == Recheck::flaky)
        return result.known.empty() ? Standing::failed : Standing::known;
    if (!result.unexpected.empty())
        return Standing::unexpected;
    return result.verdict == Verdict::skip ? Standing::skipped : Standing::passed;
}

std::string RecordedCase::label() const { return visible_line(area + "." + name); }

CaseTotals::CaseTotals(std::span<const RecordedCase> cases)
{
    for (const RecordedCase &recorded : cases) {
        ++counts.at(static_cast<size_t>(recorded.standing));
        seconds += recorded.seconds;
    }
}

const RecordedCase *sort_cases(std::vector<RecordedCase> &cases)
{
    std::ranges::sort(cases, {},
                      [](const RecordedCase &each) { return std::tie(each.area, each.name, each.standing); });
    const auto extra = std::ranges::unique(cases, [](const RecordedCase &first, const RecordedCase &second) {
        return first.name == kTeardown && first.key() == second.key();
    });
    cases.erase(extra.begin(), extra.end());
    const auto twice = std::ranges::adjacent_find(cases, {}, &RecordedCase::key);
    return twice == cases.end() ? nullptr : &*twice;
}

RecordedRun::RecordedRun(const std::string &path, const std::function<void(const Result &)> &on_result)
    : path_(path), reader_(seekable(path), TornEnd::tolerate)
{
    if (!reader_.has_header())
        throw UsageError(reader_.is_torn() ? path + ":1: the header is cut short or is not JSON" : path + " is empty");
    const size_t expected = header().cases;
    size_t found = 0;
    std::unordered_map<std::string, uint32_t> message_indices;
    cases_.reserve(expected + 100);
    while (std::optional<Result> result = reader_.next()) {
        if (result->name != kTeardown && ++found > expected)
            throw UsageError(fmt::format("{}: one result too many: the header promises {}", reader_.place(), expected));
        if (on_result)
            on_result(*result);
        RecordedCase &recorded =
            cases_.emplace_back(RecordedCase{std::move(result->area), std::move(result->name), result->verdict,
                                             standing_of(*result), result->seconds, reader_.offset()});
        if (has_only_a_message(*result) && shared_messages_.size() < kMaxSharedMessages) {
            const auto [entry, is_new] = message_indices.try_emplace(result->message, shared_messages_.size());
            if (is_new)
                shared_messages_.push_back(result->message);
            recorded.shared_message = entry->second;
        }
    }
    if (const RecordedCase *twice = sort_cases(cases_))
        throw UsageError(fmt::format("{}: there is more than one result for {}", path, twice->label()));
    totals_ = CaseTotals(cases_);
    if (found < expected)
        shortfall_ = fmt::format("cut short after {} of {}", found, counted(expected, "case"));
    else if (reader_.is_torn())
        shortfall_ = "cut short in its last line";
}

std::vector<std::span<const RecordedCase>> RecordedRun::areas() const
{
    std::vector<std::span<const RecordedCase>> areas;
    for (auto first = cases_.begin(); first != cases_.end(); first += std::ssize(areas.back()))
        areas.emplace_back(first, std::ranges::upper_bound(cases_, first->area, {}, &RecordedCase::area));
    return areas;
}

Result RecordedRun::result(const RecordedCase &recorded)
{
    if (!recorded.shared_message)
        return reader_.result_at(recorded.offset);
    return {recorded.area, recorded.name, recorded.verdict, recorded.seconds,
            shared_messages_[*recorded.shared_message]};
}

std::string_view RecordedRun::headline() const
{
    if (!shortfall_.empty())
        return "Incomplete";
    if (totals_.against_run() > 0)
        return "Failed";
    if (!any_ran())
        return "Nothing ran";
    return totals_.count(Standing::known) > 0 ? "Only known defects" : "Passed";
}

std::string RecordedRun::summary() const
{
    std::vector<std::string> parts;
    for (size_t i = 0; i < kStandingNames.size(); ++i)
        if (const size_t count = totals_.counts.at(i); count > 0)
            parts.push_back(static_cast<Standing>(i) == Standing::known
                                ? counted(count, "known defect")
                                : fmt::format("{} {}", count, kStandingNames.at(i)));
    std::string text =
        fmt::format("{}: {}.", counted(cases_.size(), "case"), parts.empty() ? "no verdicts" : join(parts, ", "));
    if (!shortfall_.empty())
        text += fmt::format(" The run was {}.", shortfall_);
    if (const Shard shard = header().shard; shard.count > 1)
        text += fmt::format(" This is only shard {} of {}.", shard.index, shard.count);
    return text;
}

} // namespace clconform
