#include "harness/checks.hpp"

#include "core/text.hpp"

#include <algorithm>
#include <mutex>

namespace clconform {
namespace {

constexpr size_t kMaxComplaints = 5;

std::string place(Where where) { return fmt::format("{}:{}", where.file_name(), where.line()); }

} // namespace

struct Checks::State {
    std::mutex mutex;
    size_t checks = 0, failures = 0;
    Result result;
    std::function<void(cl_int, const Errors &)> status_watcher;
};

Checks::Checks() : state_(std::make_unique<State>()) {}
Checks::~Checks() = default;

bool Checks::record(const std::optional<std::string> &complaint, Where where)
{
    const std::scoped_lock lock(state_->mutex);
    ++state_->checks;
    if (!complaint)
        return true;
    Result &result = state_->result;
    if (++state_->failures == 1) {
        result.message = *complaint;
        result.at = place(where);
    } else if (state_->failures <= kMaxComplaints) {
        result.message += "\n" + *complaint + (place(where) == result.at ? "" : " (" + place(where) + ")");
    }
    return false;
}

void Checks::watch_statuses(std::function<void(cl_int, const Errors &)> watcher)
{
    state_->status_watcher = std::move(watcher);
}

bool Checks::expect_status(std::string_view call, cl_int status, const Errors &allowed, Where where)
{
    if (state_->status_watcher)
        state_->status_watcher(status, allowed);
    if (std::ranges::count(allowed, status) > 0)
        return record(std::nullopt, where);
    std::vector<std::string> names(allowed.size());
    std::ranges::transform(allowed, names.begin(), status_name);
    const std::string got = status == kStatusUnset ? "did not set errcode_ret" : "returned " + status_name(status);
    return record(fmt::format("{} {}; expected {}", call, got, join(names, " or ")), where);
}

bool Checks::expect_rejected(std::string_view call, const void *object, cl_int status, const Errors &allowed,
                             Where where)
{
    if (!expect_status(call, status, allowed, where))
        return false;
    if (object == nullptr)
        return true;
    return record(fmt::format("{} reported {} but did not return NULL", call, status_name(status)), where);
}

bool Checks::expect_values(const Values &actual, const Values &expected, const Comparison &comparison, Where where)
{
    return record(difference(actual, expected, comparison), where);
}

bool Checks::expect_bytes(std::string_view what, std::span<const std::byte> actual, std::span<const std::byte> expected,
                          Where where)
{
    const auto complaint = difference(actual, expected);
    return record(complaint ? std::optional(fmt::format("{}: {}", what, *complaint)) : std::nullopt, where);
}

bool Checks::has_failed() const
{
    const std::scoped_lock lock(state_->mutex);
    return state_->failures > 0;
}

void Checks::note(std::string text)
{
    const std::scoped_lock lock(state_->mutex);
    if (std::ranges::count(state_->result.notes, text) == 0)
        state_->result.notes.push_back(std::move(text));
}

void Checks::measured(Accuracy accuracy)
{
    const std::scoped_lock lock(state_->mutex);
    std::optional<Accuracy> &worst = state_->result.accuracy;
    if (!worst || accuracy.error > worst->error)
        worst = std::move(accuracy);
}

void Checks::attach(std::string name, std::string contents)
{
    const std::scoped_lock lock(state_->mutex);
    state_->result.attachments.push_back({std::move(name), std::move(contents)});
}

Result Checks::result() const
{
    const std::scoped_lock lock(state_->mutex);
    Result result = state_->result;
    result.verdict = state_->failures > 0 ? Verdict::fail : state_->checks > 0 ? Verdict::pass : Verdict::error;
    if (state_->failures > kMaxComplaints)
        result.message += fmt::format("\nand {} more", state_->failures - kMaxComplaints);
    if (state_->checks == 0)
        result.message = "the case checked nothing";
    if (state_->failures == 0)
        result.attachments.clear();
    return result;
}

} // namespace clconform
