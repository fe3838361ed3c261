#include "runner/run_log.hpp"

#include "core/text.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace clconform {
namespace {

/// Further failures of one test get a line each.
constexpr size_t kDetailedFailures = 5;

std::string_view first_line(std::string_view text) { return text.substr(0, text.find('\n')); }

std::string describe(const Baseline::Entry &entry)
{
    std::vector<std::string> verdicts;
    verdicts.reserve(entry.verdicts.size());
    for (const Verdict verdict : entry.verdicts)
        verdicts.emplace_back(name_of(verdict));
    return fmt::format("{} expects '{}': {}", entry.place, join(verdicts, "|"), entry.reason);
}

} // namespace

Verdict RunLog::Tally::verdict() const
{
    return failed + known > 0 ? Verdict::fail : passed > 0 ? Verdict::pass : Verdict::skip;
}

RunLog::RunLog(const Options &options, const Workload &workload, std::string arguments)
    : options_(options), catalog_(*workload.catalog), arguments_(std::move(arguments)),
      case_count_(workload.selection->case_count())
{
    for (const std::string &path : {options.results_path, options.khronos_results_path})
        if (!path.empty())
            check_writable(path);
    if (!options.baseline.empty() && options.baseline != "auto")
        use_baseline(Baseline::load(options.baseline));
    for (const Selection::Item &item : workload.selection->items) {
        for (const std::string &name : item.cases)
            tallies_of_case_.emplace(name, tallies_.size());
        tallies_.push_back({item.name, item.cases.size()});
    }
}

void RunLog::use_baseline(Baseline baseline)
{
    for (const Baseline::Entry &entry : baseline.entries())
        if (entry.area == catalog_.area && entry.pattern != kTeardown && !selects_any(catalog_, entry.pattern))
            throw UsageError(fmt::format("{}: no case of {} matches '{}'", entry.place, entry.area, entry.pattern));
    baseline_ = std::move(baseline);
}

void RunLog::on_device(const DeviceIdentity &device)
{
    device_ = device;
    if (options_.baseline == "auto")
        if (auto shipped = Baseline::for_driver(device, shipped_baselines()))
            use_baseline(std::move(*shipped));
    console_.say(fmt::format("Device: {} ({}, OpenCL {}, driver {})", device.device, device.platform, device.opencl,
                             device.driver));
    begin();
}

void RunLog::begin()
{
    has_begun_ = true;
    const Settings &settings = options_.schedule.setup.settings;
    if (!options_.results_path.empty())
        results_file_.emplace(options_.results_path, RunHeader{device_, settings, case_count_});
    // If this run is killed outright, an earlier run's verdicts must not pass for its own.
    if (!options_.khronos_results_path.empty())
        write_file(options_.khronos_results_path, "");

    console_.say(fmt::format("Running {} of {}: level {}, seed {}, {}", counted(case_count_, "case"), catalog_.area,
                             name_of(settings.level), settings.seed,
                             options_.in_process ? "in this process" : counted(options_.schedule.jobs, "job")));
    if (!options_.baseline.empty())
        console_.say(baseline_ ? "Baseline: " + baseline_->name()
                               : "Baseline: none is shipped for this driver version, so every failure counts");
    for (Result &result : std::exchange(early_, {}))
        record(std::move(result));
}

void RunLog::on_result(Result result)
{
    if (has_begun_)
        record(std::move(result));
    else
        early_.push_back(std::move(result));
}

std::string RunLog::rerun_command(const std::string &name) const
{
    const Settings &settings = options_.schedule.setup.settings;
    std::vector<std::string> words{shell_word(catalog_.command)};
    for (const std::string &word : name == kTeardown ? options_.names : std::vector{name})
        words.push_back(shell_word(word));
    if (!device_.address.empty())
        words.push_back(device_.address);
    if (settings.elements > 0)
        words.push_back(std::to_string(settings.elements));
    if (settings.level != Level::standard)
        words.push_back(fmt::format("--level {}", name_of(settings.level)));
    return fmt::format("{} --seed {}", join(words, " "), settings.seed);
}

void RunLog::record(Result result)
{
    const bool failed = is_failure(result.verdict);
    const Baseline::Entry *const entry = baseline_ ? baseline_->find(result.area, result.name) : nullptr;
    const bool differs = entry != nullptr ? !entry->allows(result.verdict) : failed;
    if (failed)
        result.rerun = rerun_command(result.name);
    if (failed && !differs)
        result.known = entry->reason;
    if (results_file_)
        results_file_->add(result);

    if (result.name == kTeardown) {
        ++case_count_;
        tallies_of_case_.emplace(result.name, tallies_.size());
        tallies_.push_back({result.name, 1});
    }
    ++finished_;
    ++verdict_counts_.at(static_cast<size_t>(result.verdict));
    known_ += failed && !differs ? 1 : 0;
    differences_ += differs ? 1 : 0;
    console_.status(finished_ == case_count_
                        ? ""
                        : fmt::format("[{}/{} cases, {} unexpected]", finished_, case_count_, differences_));

    const auto [first, last] = tallies_of_case_.equal_range(result.name);
    for (auto position = first; position != last; ++position) {
        Tally &tally = tallies_[position->second];
        if (!failed) {
            ++(result.verdict == Verdict::pass ? tally.passed : tally.skip_reasons[result.message]);
            for (const std::string &note : result.notes)
                if (std::ranges::count(tally.notes, note) == 0)
                    tally.notes.push_back(note);
            if (differs) {
                ++tally.stale;
                tally.details += fmt::format("{}: unexpected {}\n", result.name, name_of(result.verdict));
            }
        } else if (!differs) {
            if (++tally.known <= kDetailedFailures)
                tally.details +=
                    fmt::format("  known defect: {} ({}): {}\n", result.name, name_of(result.verdict), result.known);
        } else if (++tally.failed <= kDetailedFailures) {
            tally.details +=
                fmt::format("{} FAILED ({})\n{}", result.name, name_of(result.verdict), describe_failure(result));
        } else {
            tally.details +=
                fmt::format("{} FAILED ({}): {}\n", result.name, name_of(result.verdict), first_line(result.message));
        }
        if (differs && entry != nullptr)
            tally.details += fmt::format("  {}\n", describe(*entry));
        if (--tally.waiting == 0)
            print(tally);
    }
}

void RunLog::print(const Tally &tally)
{
    std::string details = tally.details;
    if (tally.known > kDetailedFailures)
        details += fmt::format("  and {} more known defects\n", tally.known - kDetailedFailures);
    for (const std::string &note : tally.notes)
        details += fmt::format("  note: {}\n", note);
    for (const auto &[reason, count] : tally.skip_reasons)
        details += count == tally.cases ? fmt::format("  skipped: {}\n", reason)
                                        : fmt::format("  skipped {} of {} cases: {}\n", count, tally.cases, reason);
    const bool differs = tally.failed + tally.stale > 0;
    console_.test_lines(tally.name, details,
                        differs            ? "FAILED"
                        : tally.known > 0  ? "has a known defect"
                        : tally.passed > 0 ? "passed"
                                           : "test not supported",
                        differs);
}

void RunLog::print_summary(int signal)
{
    std::vector<std::string> counts;
    for (size_t i = 0; i < verdict_counts_.size(); ++i)
        if (verdict_counts_.at(i) > 0)
            counts.push_back(fmt::format("{} {}", verdict_counts_.at(i), kVerdictNames.at(i)));
    console_.status("");
    console_.say(fmt::format("{} in {:.1f} s: {}.", counted(finished_, "case"),
                             std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(),
                             counts.empty() ? "no verdicts" : join(counts, ", ")));
    if (baseline_)
        console_.say(fmt::format("{} and {} from the baseline.", counted(known_, "known defect"),
                                 counted(differences_, "difference")));

    size_t failed = 0, passed = 0, executed = 0;
    for (const Tally &tally : tallies_) {
        const bool differs = tally.failed + tally.stale > 0;
        failed += differs ? 1 : 0;
        passed += tally.verdict() == Verdict::pass ? 1 : 0;
        executed += differs || tally.verdict() != Verdict::skip ? 1 : 0;
    }
    if (signal != 0)
        console_.say(fmt::format("INTERRUPTED after {} of {} cases.", finished_, case_count_));
    else if (executed == 0)
        console_.say(fmt::format("SKIPPED {0} of {0} tests.", tallies_.size()));
    else if (failed > 0)
        console_.say(fmt::format("FAILED {} of {} tests.", failed, executed), true);
    else if (passed > 0)
        console_.say(fmt::format("PASSED {} of {} tests.", passed, executed));
    else
        console_.say(fmt::format("KNOWN DEFECTS in {0} of {0} tests.", executed));
}

void RunLog::write_khronos_results() const
{
    std::vector<std::pair<std::string, Verdict>> tests;
    for (const Tally &tally : tallies_)
        if (tally.waiting == 0 || tally.verdict() == Verdict::fail)
            tests.emplace_back(tally.name, tally.verdict());
    write_file(options_.khronos_results_path, khronos_results(catalog_.command, arguments_, tests));
}

int RunLog::finish(int signal)
{
    if (!has_begun_)
        begin();
    for (const Tally &tally : tallies_)
        if (tally.waiting > 0 && tally.failed + tally.stale > 0)
            print(tally);
    if (!options_.khronos_results_path.empty())
        write_khronos_results();
    print_summary(signal);

    const bool all_skipped = verdict_counts_[static_cast<size_t>(Verdict::skip)] == finished_;
    return signal != 0 ? 128 + signal : differences_ > 0 ? 1 : all_skipped ? options_.skip_status : 0;
}

} // namespace clconform
