#include "runner/selection.hpp"

#include "core/names.hpp"
#include "core/text.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <unordered_set>

namespace clconform {
namespace {

bool may_match(const TestInfo &test, std::string_view pattern)
{
    return test.name.starts_with(pattern.substr(0, pattern.find_first_of("*?/")));
}

std::vector<std::string> cases_matching(const TestInfo &test, std::string_view pattern)
{
    std::vector<std::string> cases;
    if (may_match(test, pattern))
        std::ranges::copy_if(test.cases, std::back_inserter(cases),
                             [&](const std::string &name) { return selects(pattern, name); });
    return cases;
}

/// Merges items of one name, as when two globs each select a part of one test.
void add_cases(Selection &selection, const std::string &name, const std::vector<std::string> &cases)
{
    auto item = std::ranges::find(selection.items, name, &Selection::Item::name);
    if (item == selection.items.end())
        item = selection.items.insert(item, {name, {}});
    item->cases.insert(item->cases.end(), cases.begin(), cases.end());
}

bool add_pattern(Selection &selection, const Catalog &catalog, const std::string &pattern, const Alias *alias)
{
    bool found = false;
    for (const TestInfo &test : catalog.tests)
        if (const auto cases = cases_matching(test, pattern); !cases.empty()) {
            add_cases(selection, alias != nullptr ? alias->name : is_glob(pattern) ? test.name : pattern, cases);
            found = true;
        }
    return found;
}

bool add_aliases(Selection &selection, const Catalog &catalog, const std::string &pattern)
{
    bool found = false;
    for (const Alias &alias : catalog.aliases)
        if (glob_matches(pattern, alias.name)) {
            for (const std::string &target : alias.patterns)
                if (!add_pattern(selection, catalog, target, &alias))
                    throw std::logic_error(fmt::format("{}, which covers {}, selects no case", target, alias.name));
            found = true;
        }
    return found;
}

[[noreturn]] void reject(const Catalog &catalog, const std::string &name)
{
    throw UsageError(fmt::format("no test or case matches '{}'. The nearest is '{}'; --list and --list-cases show all",
                                 name, nearest_name(name, names_like(catalog, name))));
}

} // namespace

size_t Selection::case_count() const
{
    size_t count = 0;
    for (const Share &share : shares)
        count += share.cases.size();
    return count;
}

std::vector<std::string> names_like(const Catalog &catalog, std::string_view name)
{
    std::vector<std::string> names;
    for (const TestInfo &test : catalog.tests) {
        names.push_back(test.name);
        if (name.find('/') != std::string_view::npos)
            names.insert(names.end(), test.cases.begin(), test.cases.end());
    }
    for (const Alias &alias : catalog.aliases)
        names.push_back(alias.name);
    return names;
}

bool selects_any(const Catalog &catalog, std::string_view pattern)
{
    const auto is_selected = [&](const std::string &name) { return selects(pattern, name); };
    return std::ranges::any_of(catalog.tests, [&](const TestInfo &test) {
        return may_match(test, pattern) && std::ranges::any_of(test.cases, is_selected);
    });
}

Selection select(const Catalog &catalog, const std::vector<std::string> &names)
{
    Selection selection;
    selection.names = names;
    for (const std::string &name : names.empty() ? std::vector<std::string>{"all"} : names) {
        const std::string pattern = name == "all" ? "*" : name;
        const bool found = add_pattern(selection, catalog, pattern, nullptr);
        // A glob from a Khronos list must cover what it covers there, whichever of our names it also matches.
        if ((pattern == "*" || !add_aliases(selection, catalog, pattern)) && !found)
            reject(catalog, name);
    }

    std::unordered_set<std::string_view> wanted;
    for (Selection::Item &item : selection.items) {
        std::ranges::sort(item.cases);
        item.cases.erase(std::unique(item.cases.begin(), item.cases.end()), item.cases.end());
        wanted.insert(item.cases.begin(), item.cases.end());
    }
    for (const TestInfo &test : catalog.tests) {
        Selection::Share share{&test, {}};
        std::ranges::copy_if(test.cases, std::back_inserter(share.cases),
                             [&](const std::string &name) { return wanted.contains(name); });
        if (!share.cases.empty())
            selection.shares.push_back(std::move(share));
    }
    return selection;
}

} // namespace clconform
