#include "core/names.hpp"

#include "core/text.hpp"

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <numeric>
#include <utility>

namespace clconform {
namespace {

size_t edit_distance(std::string_view from, std::string_view to)
{
    std::vector<size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j < row.size(); ++j) {
            const size_t replaced = diagonal + (letter == to[j - 1] ? 0 : 1);
            diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
        }
    }
    return row.back();
}

} // namespace

bool glob_matches(std::string_view pattern, std::string_view name)
{
    size_t p = 0, n = 0, after_star = std::string_view::npos, star_reach = 0;
    while (n < name.size()) {
        if (p < pattern.size() && pattern[p] == '*') {
            after_star = ++p;
            star_reach = n;
        } else if (p < pattern.size() && (pattern[p] == '?' || pattern[p] == name[n])) {
            ++p;
            ++n;
        } else if (after_star != std::string_view::npos) {
            p = after_star;
            n = ++star_reach;
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of('*', p) == std::string_view::npos;
}

bool selects(std::string_view pattern, std::string_view case_name)
{
    for (size_t end = case_name.find('/'); end != std::string_view::npos; end = case_name.find('/', end + 1))
        if (glob_matches(pattern, case_name.substr(0, end)))
            return true;
    return glob_matches(pattern, case_name);
}

bool is_valid_name(std::string_view name)
{
    const auto allowed = [](unsigned char c) {
        return std::isalnum(c) != 0 || c == '_' || c == '-' || c == '+' || c == '/';
    };
    return !name.empty() && std::ranges::all_of(name, allowed) && name.front() != '/' && name.back() != '/' &&
           name.find("//") == std::string_view::npos;
}

std::string nearest_name(std::string_view name, const std::vector<std::string> &candidates)
{
    const std::string wanted = lowercase(name.substr(0, 200));
    std::string nearest;
    size_t least = SIZE_MAX;
    for (const std::string &candidate : candidates) {
        const size_t distance = edit_distance(wanted, lowercase(candidate));
        if (distance < least) {
            least = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

} // namespace clconform
