#include "report/coverage.hpp"

#include "core/errors.hpp"
#include "core/text.hpp"
#include "core/text_file.hpp"

#include <fmt/core.h>

namespace clconform {

/// report/core-errors.txt
std::span<const EmbeddedFile> core_error_table();

namespace {

constexpr size_t kMaxTraceBytes = size_t{512} << 20U;

} // namespace

Coverage::Coverage()
{
    const EmbeddedFile &table = core_error_table().front();
    for (const Line &line : list_lines(table.name, table.contents)) {
        const std::vector<std::string> words = split(line.text);
        EntryPoint &entry_point = entry_points_[words.front()];
        if (words.size() > 1)
            entry_point.errors[words[1]] = {words.size() > 2 ? State::excused : State::untested,
                                            join({words.begin() + 2, words.end()}, " ")};
    }
}

void Coverage::add_trace(const std::string &path)
{
    const std::map<std::string_view, State> kinds{
        {"call", State::provoked}, {"missed", State::missed}, {"checked", State::checked}};
    for (const Line &line : list_lines(path, read_file(path, kMaxTraceBytes))) {
        const std::vector<std::string> fields = split(line.text);
        if (fields.size() == 3 && fields[1] == "leak")
            continue;
        if (fields.size() < 5 || !kinds.contains(fields[1]))
            throw UsageError(fmt::format("{}: this is not a line of a trace: a case, its kind, a function, a status "
                                         "and a count",
                                         line.place));
        // A function that became core counts under its extension's name too: older loaders know no other.
        const auto entry_point = entry_points_.find(replace_all(fields[2], "KHR", ""));
        if (entry_point == entry_points_.end())
            continue;
        auto &[is_called, errors] = entry_point->second;
        is_called = true;
        const State state = kinds.at(fields[1]);
        if (const auto error = errors.find(fields[3]); error != errors.end() && error->second.state < state)
            error->second = {state, error->second.excuse, fields[0]};
    }
}

std::vector<std::string> Coverage::gaps() const
{
    std::vector<std::string> gaps;
    for (const auto &[function, entry_point] : entry_points_) {
        if (!entry_point.is_called)
            gaps.push_back(function + " was not called");
        for (const auto &[name, error] : entry_point.errors)
            if (!error.is_tested() && error.excuse.empty())
                gaps.push_back(fmt::format("{} {} was not {}", function, name,
                                           error.state == State::provoked ? "checked" : "provoked"));
    }
    return gaps;
}

std::string Coverage::summary() const
{
    size_t called = 0, pairs = 0, checked = 0, missed = 0, excused = 0;
    for (const auto &[function, entry_point] : entry_points_) {
        called += entry_point.is_called ? 1 : 0;
        for (const auto &[name, error] : entry_point.errors) {
            ++pairs;
            checked += error.state == State::checked ? 1 : 0;
            missed += error.state == State::missed ? 1 : 0;
            excused += !error.is_tested() && !error.excuse.empty() ? 1 : 0;
        }
    }
    return fmt::format("{} of {} core entry points were called. Of {} (function, error) pairs, {} were provoked and "
                       "checked, {} were required but not returned, {} cannot be provoked portably, and {} were not "
                       "tested.",
                       called, entry_points_.size(), pairs, checked, missed, excused,
                       pairs - checked - missed - excused);
}

} // namespace clconform
