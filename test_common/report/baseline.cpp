#include "report/baseline.hpp"

#include "core/errors.hpp"
#include "core/names.hpp"
#include "core/text.hpp"

#include <algorithm>
#include <filesystem>
#include <fmt/core.h>

namespace clconform {
namespace {

/// Spacing and case are not part of a driver's name.
std::string driver_key(std::string_view text) { return lowercase(join(split(text), "")); }

/// Removes and returns the first word.
std::string_view take_word(std::string_view &text)
{
    const std::string_view word = text.substr(0, text.find_first_of(kWhitespace));
    text = trim(text.substr(word.size()));
    return word;
}

Baseline::Entry parse_entry(const Line &line)
{
    const auto wrong = [&](std::string_view cause) {
        return UsageError(fmt::format("{}: {}. A line is: AREA.CASE VERDICT REASON", line.place, cause));
    };
    std::string_view rest = line.text;
    const std::string_view name = take_word(rest);
    const size_t dot = name.find('.');
    if (dot == std::string_view::npos || !is_valid_name(name.substr(0, dot)) || dot + 1 == name.size())
        throw wrong(fmt::format("'{}' is not an area, a dot and a case", name.substr(0, 100)));

    Baseline::Entry entry{lowercase(name.substr(0, dot)), std::string(name.substr(dot + 1)), {}, {}, line.place};
    const std::string_view verdicts = take_word(rest);
    for (const std::string &word : split(verdicts, "|")) {
        const auto verdict = parse_verdict(word);
        if (!verdict)
            throw wrong(fmt::format("'{}' is not pass, skip, fail, crash, timeout or error", word.substr(0, 100)));
        entry.verdicts.push_back(*verdict);
    }
    if (entry.verdicts.empty())
        throw wrong("the verdict is missing");
    if (verdicts.ends_with('|') || rest.starts_with('|'))
        throw wrong("verdicts are joined by | with no spaces");
    if (rest.empty())
        throw wrong("the reason is missing");
    entry.reason = rest;
    return entry;
}

} // namespace

bool Baseline::Entry::allows(Verdict verdict) const { return std::ranges::count(verdicts, verdict) > 0; }

std::string Baseline::Entry::verdict_list() const
{
    std::vector<std::string> names;
    names.reserve(verdicts.size());
    for (const Verdict verdict : verdicts)
        names.emplace_back(name_of(verdict));
    return join(names, "|");
}

std::string Baseline::Entry::describe() const
{
    return fmt::format("{} expects '{}': {}", place, verdict_list(), reason);
}

void Baseline::add(Entry entry)
{
    if (is_glob(entry.pattern))
        globs_.push_back(entries_.size());
    else
        first_by_name_.emplace(fmt::format("{}.{}", entry.area, entry.pattern), entries_.size());
    entries_.push_back(std::move(entry));
}

void Baseline::parse(std::string_view file_name, std::string_view contents)
{
    constexpr std::string_view kDriver = "driver:";
    for (const Line &line : list_lines(file_name, contents)) {
        if (const std::string key = driver_key(line.text); key.starts_with(kDriver))
            drivers_.push_back(key.substr(kDriver.size()));
        else
            add(parse_entry(line));
    }
}

Baseline Baseline::load(const std::string &path)
{
    std::vector<std::string> files;
    std::error_code not_a_folder;
    for (const auto &entry : std::filesystem::directory_iterator(path, not_a_folder))
        if (lowercase(entry.path().extension().string()) == ".txt")
            files.push_back(entry.path().string());
    if (not_a_folder)
        files = {path};
    if (files.empty())
        throw UsageError(fmt::format("the baseline folder {} holds no .txt file", path));
    std::ranges::sort(files);

    Baseline baseline(path);
    for (const std::string &file : files)
        baseline.parse(file, read_file(file));
    return baseline;
}

std::optional<Baseline> Baseline::for_driver(const DeviceIdentity &device, std::span<const EmbeddedFile> files)
{
    std::map<std::string_view, Baseline> folders;
    for (const EmbeddedFile &file : files)
        folders[file.name.substr(0, file.name.find('/'))].parse(file.name, file.contents);
    for (auto &[folder, baseline] : folders)
        if (std::ranges::count(baseline.drivers_, driver_key(device.platform + "|" + device.driver)) > 0) {
            baseline.name_ = folder;
            return std::move(baseline);
        }
    return std::nullopt;
}

const Baseline::Entry *Baseline::find(std::string_view area, std::string_view case_name) const
{
    size_t first = entries_.size();
    const std::string name = fmt::format("{}.{}/", area, case_name);
    for (size_t end = name.find('/'); end != std::string::npos; end = name.find('/', end + 1))
        if (const auto found = first_by_name_.find(std::string_view(name).substr(0, end));
            found != first_by_name_.end())
            first = std::min(first, found->second);
    for (const size_t glob : globs_)
        if (glob < first && entries_[glob].area == area && selects(entries_[glob].pattern, case_name))
            first = glob;
    return first == entries_.size() ? nullptr : &entries_[first];
}

} // namespace clconform
