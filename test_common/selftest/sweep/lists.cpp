#include "lists.hpp"

#include "core/errors.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "core/text_file.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace clconform::sweep {
namespace {

namespace fs = std::filesystem;

constexpr const char *kWitnessFile = "caught.txt";

/// The first two words of each line. The first is a fault.
std::vector<std::pair<std::string, std::string>> read_pairs(const fs::path &path, std::string_view second)
{
    std::vector<std::pair<std::string, std::string>> pairs;
    for (const Line &line : list_lines(path.string(), read_file(path))) {
        const std::vector<std::string> words = split(line.text);
        if (words.size() < 2 || words[0].find(':') == std::string::npos)
            throw UsageError(
                fmt::format("{}: expected a fault, such as clFlush:drop, and then {}", line.place, second));
        pairs.emplace_back(words[0], words[1]);
    }
    return pairs;
}

} // namespace

Lists::Lists(fs::path folder) : folder_(std::move(folder))
{
    if (fs::is_directory(folder_ / "survivors"))
        for (const fs::path &path : fs::directory_iterator(folder_ / "survivors"))
            if (path.extension() == ".txt")
                for (const auto &[pattern, reason] : read_pairs(path, "why it may survive"))
                    patterns_[path.stem()].push_back(pattern);
    if (fs::exists(folder_ / kWitnessFile))
        for (const auto &[fault, witness] : read_pairs(folder_ / kWitnessFile, "a case"))
            witnesses[fault] = witness;
}

bool Lists::explains(const std::string &fault, const std::set<std::string> &areas) const
{
    return std::ranges::any_of(patterns_, [&](const auto &list) {
        return (list.first == "common" || areas.contains(list.first)) &&
               std::ranges::any_of(list.second, [&](const std::string &one) { return glob_matches(one, fault); });
    });
}

void Lists::save_witnesses() const
{
    std::string text = "# Each fault, and a case that catches it. Written by `scripts/sweep --record`.\n";
    for (const auto &[fault, witness] : witnesses)
        text += fmt::format("{} {}\n", fault, witness);
    write_file(folder_ / kWitnessFile, text);
}

} // namespace clconform::sweep
