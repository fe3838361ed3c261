#include "gate/device_run.hpp"

#include "core/text.hpp"
#include "gate/deqp_lists.hpp"
#include "gate/devices.hpp"

#include <algorithm>
#include <cmath>
#include <fmt/core.h>

namespace clconform {
namespace {

/// The most work that a resumed batch repeats. A run that is stopped often must still get on.
constexpr double kMaxRepeatedSeconds = 30;

/// One item for each test, as the batches of a test are next to each other.
std::vector<Selection::Item> items_of(const Plan &plan)
{
    std::vector<Selection::Item> items;
    for (const Batch &batch : plan.batches) {
        const std::string test = full_name(batch.catalog->area, batch.test->name);
        if (items.empty() || items.back().name != test)
            items.push_back({test, {}});
        for (const std::string &name : batch.cases)
            items.back().cases.push_back(full_name(batch.catalog->area, name));
    }
    return items;
}

std::string describe_scope(const Plan &plan)
{
    std::vector<std::string> areas;
    areas.reserve(plan.workloads.size());
    for (const AreaWork &workload : plan.workloads)
        areas.push_back(workload.catalog->area);
    return join(areas, ", ") +
           (plan.shard.count > 1 ? fmt::format(" (shard {}/{})", plan.shard.index, plan.shard.count) : "");
}

std::string describe_duration(double seconds)
{
    return seconds < 90     ? fmt::format("{:.0f} s", std::ceil(seconds))
           : seconds < 5400 ? fmt::format("{:.0f} min", seconds / 60)
                            : fmt::format("{:.1f} h", seconds / 3600);
}

} // namespace

DeviceRun::DeviceRun(GateOptions options, const Plan &plan)
    : options_(std::move(options)), plan_(plan), judge_(options_, plan.workloads)
{
    read_deqp_lists();
    if (!options_.timings.empty())
        timings_ = Timings(results_in(options_.timings));
    header_ = {ask_device(options_.schedule), options_.schedule.setup.settings, plan.cases, plan.shard, plan.selection};
    header_.compilation = options_.schedule.setup.compilation.mode;
    judge_.on_device(header_.device);
    if (options_.out.empty())
        return;

    folder_.emplace(options_.out, header_, options_.if_used);
    if (timings_.empty() && options_.if_used == IfUsed::overwrite && folder_->has_results()) {
        try {
            timings_ = Timings(results_in(options_.out));
        } catch (const UsageError &) { // NOLINT(bugprone-empty-catch): a damaged run can be replaced all the same.
        }
    }
}

void DeviceRun::read_deqp_lists()
{
    for (const std::string &path : options_.fails)
        judge_.expect(read_deqp_fails(path, plan_.workloads));
    for (const std::string &path : options_.skips)
        judge_.tolerate(skip_lists_.emplace_back(read_deqp_skips(path, plan_.workloads)));
    for (const std::string &path : options_.flakes)
        judge_.tolerate(read_deqp_flakes(path, plan_.workloads));
}

int DeviceRun::run()
{
    const std::vector<Selection::Item> items = items_of(plan_);
    scoreboard_.emplace(console_, items, plan_.cases, options_.is_verbose);
    for (const Selection::Item &item : items)
        open_.insert(item.cases.begin(), item.cases.end());
    for (const AreaWork &workload : plan_.workloads)
        open_.insert(full_name(workload.catalog->area, kTeardown));

    console_.say("Device: " + describe_device(header_.device));
    console_.say(
        describe_run(plan_.cases, describe_scope(plan_), header_.settings, counted(options_.schedule.jobs, "job")));
    console_.say(judge_.describe_baselines());
    if (folder_) {
        const size_t all = open_.size();
        folder_->begin([&](Result &earlier, const std::string &place) { review(earlier, place); });
        if (open_.size() < all)
            console_.say(fmt::format("Resuming after {}.", counted(all - open_.size(), "result")));
    }
    record_listed_skips();

    std::vector<Batch> batches = unfinished_batches();
    order_batches(batches, timings_);
    for (const Batch &batch : batches)
        work_left_ += timings_.of(batch);
    start_ = Clock::now();
    try {
        return finish(run_supervised(options_.schedule, std::move(batches), *this), std::nullopt);
    } catch (const DeviceGone &gone) {
        return finish(0, gone.what());
    }
}

void DeviceRun::review(Result &earlier, const std::string &place)
{
    const std::string name = full_name(earlier.area, earlier.name);
    if (open_.erase(name) == 0)
        throw UsageError(fmt::format("{}: cannot resume: {} is there twice, or is not of this run", place, name));
    if (earlier.verdict == Verdict::pass)
        passed_before_[name] = earlier.seconds;
    const Judgement judgement = judge_.judge(earlier);
    score(earlier, judgement);
}

void DeviceRun::record_listed_skips()
{
    for (const Baseline &list : skip_lists_)
        for (const Baseline::Entry &entry : list.entries())
            if (entry.pattern != kTeardown) {
                passed_before_.erase(full_name(entry.area, entry.pattern));
                record({.area = entry.area, .name = entry.pattern, .verdict = Verdict::skip, .message = entry.reason});
            }
}

// A batch that was cut short runs its passes again, unrecorded: a failure may depend on its siblings.
std::vector<Batch> DeviceRun::unfinished_batches() const
{
    std::vector<Batch> batches;
    for (Batch batch : plan_.batches) {
        const std::string &area = batch.catalog->area;
        const auto is_open = [&](const std::string &name) { return open_.contains(full_name(area, name)); };
        if (std::ranges::none_of(batch.cases, is_open))
            continue;
        double repeated = 0;
        std::deque<std::string> cases;
        for (std::string &name : batch.cases) {
            const auto pass = passed_before_.find(full_name(area, name));
            const bool has_passed = pass != passed_before_.end();
            repeated += has_passed ? pass->second : 0;
            if (has_passed ? repeated <= kMaxRepeatedSeconds : is_open(name))
                cases.push_back(std::move(name));
        }
        batches.push_back({batch.catalog, batch.test, std::move(cases)});
    }
    return batches;
}

void DeviceRun::on_device(const DeviceIdentity &device)
{
    if (describe_device(device) != describe_device(header_.device))
        throw DeviceGone("its place was taken by " + describe_device(device));
}

unsigned DeviceRun::reruns_for(const Result &failure) const
{
    if (!judge_.assess(failure).differs || !open_.contains(full_name(failure.area, failure.name)))
        return 0;
    // Each rerun of a hang may cost the whole time-out.
    return failure.verdict == Verdict::timeout ? std::min(options_.reruns, 1U) : options_.reruns;
}

void DeviceRun::on_result(Result result)
{
    const double work = result.name == kTeardown ? 0 : timings_.of(result.area, result.name);
    work_done_ += work;
    work_left_ -= work;
    record(std::move(result));
    show_progress();
}

void DeviceRun::record(Result result)
{
    // It may have been recorded before the run was resumed, or be a listed skip of another shard.
    if (open_.erase(full_name(result.area, result.name)) == 0)
        return;
    const Judgement judgement = judge_.judge(result);
    if (folder_)
        folder_->add(result);
    score(std::move(result), judgement);
}

void DeviceRun::score(Result result, const Judgement &judgement)
{
    if (!options_.write_baseline.empty())
        draft_.add(result, judgement);
    if (!result.folder.empty())
        result.folder = (folder_->path() / result.folder).string();
    scoreboard_->add(full_name(result.area, result.name), result, judgement);
}

void DeviceRun::show_progress()
{
    const Clock::time_point now = Clock::now();
    std::string text = scoreboard_->progress();
    if (const double elapsed = std::chrono::duration<double>(now - start_).count(); !text.empty() && work_done_ > 0)
        text += fmt::format(", about {} left", describe_duration(elapsed * work_left_ / work_done_));
    console_.progress(text);
}

void DeviceRun::on_progress(const std::string &name, double share_done)
{
    console_.progress(scoreboard_->progress(name, share_done));
}

int DeviceRun::finish(int signal, const std::optional<std::string> &why_gone)
{
    const bool is_whole = signal == 0 && !why_gone;
    if (folder_) {
        folder_->write_reports();
        console_.say(fmt::format("Report: {}", (folder_->path() / kReportName).string()));
    }
    if (is_whole && !options_.write_baseline.empty()) {
        draft_.write(options_.write_baseline, "From a run on " + describe_device(header_.device), plan_.workloads);
        console_.say("New baseline: " + options_.write_baseline);
    }
    scoreboard_->print_summary(judge_.has_baseline(), is_whole ? "" : why_gone ? "STOPPED" : "INTERRUPTED");
    if (why_gone)
        console_.say("The device is gone: " + *why_gone, true);
    if (!is_whole && folder_)
        console_.say("To run the rest, give the same command with --resume.");
    return why_gone ? kDeviceGoneStatus : scoreboard_->exit_status(signal);
}

} // namespace clconform
