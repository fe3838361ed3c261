#include "runner/judge.hpp"

#include "core/text.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace clconform {

Judge::Judge(const RunOptions &options, std::vector<AreaWork> workloads)
    : options_(options), workloads_(std::move(workloads)), lacks_shipped_(options.baseline == "auto")
{
    if (!options.baseline.empty() && options.baseline != "auto")
        expect(Baseline::load(options.baseline));
}

void Judge::expect(Baseline list) { expected_.insert(expected_.begin(), checked(std::move(list))); }
void Judge::tolerate(Baseline list) { tolerated_.push_back(std::move(list)); }

void Judge::on_device(const DeviceIdentity &device)
{
    device_ = device;
    if (!lacks_shipped_)
        return;
    if (auto shipped = Baseline::for_driver(device, shipped_baselines())) {
        expected_.push_back(checked(std::move(*shipped)));
        lacks_shipped_ = false;
    }
}

const AreaWork *Judge::workload_of(std::string_view area) const
{
    const auto found = std::ranges::find_if(workloads_, [&](const AreaWork &one) { return one.catalog->area == area; });
    return found == workloads_.end() ? nullptr : &*found;
}

Baseline Judge::checked(Baseline baseline) const
{
    for (const Baseline::Entry &entry : baseline.entries()) {
        const AreaWork *const workload = workload_of(entry.area);
        if (workload != nullptr && entry.pattern != kTeardown && !selects_any(*workload->catalog, entry.pattern))
            throw UsageError(fmt::format("{}: no case of {} matches '{}'", entry.place, entry.area, entry.pattern));
    }
    return baseline;
}

std::string Judge::describe_baselines() const
{
    std::string lines;
    for (const auto *lists : {&tolerated_, &expected_})
        for (const Baseline &list : *lists)
            lines += fmt::format("Baseline: {}\n", list.name());
    if (lacks_shipped_)
        lines += fmt::format("Baseline: none is shipped for this driver version{}\n",
                             has_baseline() ? "" : ", so every failure counts");
    return lines;
}

Judgement Judge::assess(const Result &result) const
{
    for (const Baseline &list : tolerated_)
        if (const auto *entry = list.find(result.area, result.name); entry != nullptr && entry->allows(result.verdict))
            return {false, entry};
    for (const Baseline &list : expected_)
        if (const auto *entry = list.find(result.area, result.name))
            return {!entry->allows(result.verdict), entry};
    return {is_failure(result.verdict)};
}

bool Judge::lists_timeout(std::string_view area, std::string_view name) const
{
    for (const Baseline &list : expected_)
        if (const auto *entry = list.find(area, name))
            return entry->allows(Verdict::timeout);
    return false;
}

Judgement Judge::judge(Result &result) const
{
    const Judgement judgement = assess(result);
    const bool failed = is_failure(result.verdict);
    result.rerun = failed ? rerun_command(result) : "";
    result.known = failed && !judgement.differs ? judgement.entry->reason : "";
    result.unexpected = !failed && judgement.differs ? judgement.entry->describe() : "";
    return judgement;
}

std::string Judge::rerun_command(const Result &result) const
{
    const Settings &settings = options_.schedule.setup.settings;
    const auto &[catalog, selection] = *workload_of(result.area);
    std::vector<std::string> words{shell_word(catalog->command)};
    for (const std::string &word : result.name == kTeardown ? selection->names : std::vector{result.name})
        words.push_back(shell_word(word));
    if (!device_.address.empty())
        words.push_back(device_.address);
    if (settings.elements > 0)
        words.push_back(std::to_string(settings.elements));
    if (settings.level != Level::standard)
        words.push_back(fmt::format("--level {}", name_of(settings.level)));
    for (const std::string &option : options_.schedule.setup.compilation.arguments())
        words.push_back(shell_word(option));
    return fmt::format("{} --seed {}", join(words, " "), settings.seed);
}

} // namespace clconform
