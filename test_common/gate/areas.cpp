#include "gate/areas.hpp"

#include "core/names.hpp"
#include "core/text.hpp"
#include "runner/area_queries.hpp"
#include "runner/query.hpp"

#include <algorithm>
#include <filesystem>
#include <fmt/core.h>
#include <map>

namespace clconform {
namespace {

namespace fs = std::filesystem;

struct Wish {
    std::string text, area, pattern;
};

Wish parse_wish(const std::string &name)
{
    const size_t dot = name.find('.');
    return {name, name == "all" ? "*" : name.substr(0, dot), dot == std::string::npos ? "*" : name.substr(dot + 1)};
}

/// The executable of each area. Those that this program was built with are listed even if they are missing, so that a
/// run cannot pass without them.
std::map<std::string, fs::path> shipped_areas()
{
    const fs::path here = fs::path(own_path()).parent_path(), in_build_tree = here / "test_conformance";
    const fs::path root = fs::is_directory(in_build_tree) ? in_build_tree : here.parent_path() / "libexec/clconform";
    const auto executable_of = [&](const std::string &area) {
        return root / area / ("test_" + area + CLCONFORM_EXECUTABLE_SUFFIX);
    };

    std::map<std::string, fs::path> areas;
    for (const std::string &area : split(CLCONFORM_AREAS))
        areas[area] = executable_of(area);
    std::error_code absent;
    for (const fs::directory_entry &entry : fs::directory_iterator(root, absent))
        if (const std::string area = entry.path().filename().string(); fs::exists(executable_of(area), absent))
            areas[area] = executable_of(area);
    return areas;
}

std::vector<fs::path> executables_in(const fs::path &place)
{
    if (!fs::is_directory(place))
        return {place};
    std::vector<fs::path> found;
    for (fs::recursive_directory_iterator entry(place), end; entry != end; ++entry) {
        if (entry.depth() > 0)
            entry.disable_recursion_pending();
        if (entry->path().filename().string().starts_with("test_") && entry->is_regular_file() &&
            entry->path().extension() == CLCONFORM_EXECUTABLE_SUFFIX)
            found.push_back(entry->path());
    }
    if (found.empty())
        throw UsageError(fmt::format("{} holds no test_<area>, itself or one folder down", place.string()));
    return found;
}

class Finder {
public:
    explicit Finder(const std::vector<std::string> &places) : paths_(shipped_areas())
    {
        for (const std::string &place : places)
            for (const fs::path &executable : executables_in(fs::absolute(place).lexically_normal()))
                add(executable);
    }

    /// The catalogs of the areas that match.
    std::vector<const Catalog *> matching(const Wish &wish)
    {
        std::vector<const Catalog *> catalogs;
        std::vector<std::string> names;
        for (const auto &[area, path] : paths_) {
            names.push_back(area);
            if (glob_matches(wish.area, area))
                catalogs.push_back(&catalog_of(area, path));
        }
        if (catalogs.empty())
            throw UsageError(fmt::format("no area matches '{}'. A test is named AREA.TEST, and the areas are: {}",
                                         wish.area, join(names, ", ")));
        return catalogs;
    }

    Catalog take(const std::string &area) { return std::move(catalogs_.at(area)); }

private:
    void add(const fs::path &executable)
    {
        Catalog catalog = ask_catalog(executable.string());
        const auto [known, is_new] = paths_.try_emplace(catalog.area, executable);
        if (std::error_code absent; !is_new && !fs::equivalent(known->second, executable, absent))
            throw UsageError(fmt::format("{} and {} are both the area {}", known->second.string(), executable.string(),
                                         catalog.area));
        catalogs_[known->first] = std::move(catalog);
    }

    const Catalog &catalog_of(const std::string &area, const fs::path &path)
    {
        if (const auto found = catalogs_.find(area); found != catalogs_.end())
            return found->second;
        if (!fs::exists(path))
            throw UsageError(
                fmt::format("the area {} is missing: build {}, or name the areas to run", area, path.string()));
        return catalogs_[area] = ask_catalog(path.string());
    }

    std::map<std::string, fs::path> paths_;
    std::map<std::string, Catalog> catalogs_;
};

bool has_match(const Catalog &catalog, const std::string &pattern)
{
    return selects_any(catalog, pattern) ||
           std::ranges::any_of(catalog.aliases, [&](const Alias &alias) { return glob_matches(pattern, alias.name); });
}

[[noreturn]] void reject(const Wish &wish, const std::vector<const Catalog *> &catalogs)
{
    std::vector<std::string> candidates;
    for (const Catalog *catalog : catalogs)
        for (const std::string &name : names_like(*catalog, wish.pattern))
            candidates.push_back(full_name(catalog->area, name));
    throw UsageError(fmt::format("no test or case matches '{}'. The nearest is '{}'; --list shows all", wish.text,
                                 nearest_name(wish.text, candidates)));
}

} // namespace

std::list<Area> find_areas(const std::vector<std::string> &places, const std::vector<std::string> &names)
{
    Finder finder(places);
    std::map<std::string, std::vector<std::string>> patterns;
    for (const std::string &name : names.empty() ? std::vector<std::string>{"all"} : names) {
        const Wish wish = parse_wish(name);
        const std::vector<const Catalog *> catalogs = finder.matching(wish);
        bool is_found = false;
        for (const Catalog *catalog : catalogs)
            if (has_match(*catalog, wish.pattern)) {
                patterns[catalog->area].push_back(wish.pattern);
                is_found = true;
            }
        if (!is_found)
            reject(wish, catalogs);
    }

    std::list<Area> areas;
    for (const auto &[name, own_patterns] : patterns) {
        Area &area = areas.emplace_back(Area{finder.take(name), {}});
        area.selection = select(area.catalog, own_patterns);
    }
    return areas;
}

std::string full_name(std::string_view area, std::string_view name) { return fmt::format("{}.{}", area, name); }

} // namespace clconform
