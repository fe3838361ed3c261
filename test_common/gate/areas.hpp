#pragma once

#include "runner/scheduler.hpp"

#include <list>

namespace clconform {

struct Area {
    Catalog catalog;
    Selection selection;
};

/// The areas in which `names` (AREA, AREA.TEST or globs of them; none for all) select something, sorted by name.
/// They are those that came with this program, and those in `places`, each an executable or a folder of them.
/// Throws UsageError for a name that selects nothing, and for a selected area that is missing.
std::list<Area> find_areas(const std::vector<std::string> &places, const std::vector<std::string> &names);

/// "area.name", which is unique among all areas.
std::string full_name(std::string_view area, std::string_view name);

} // namespace clconform
