#pragma once

#include "runner/catalog.hpp"

namespace clconform {

struct Selection {
    /// What gets one result line: a test, a case, part of a test, or a Khronos name.
    struct Item {
        std::string name;
        std::vector<std::string> cases;
    };
    /// The cases to run of one test, each once, in the test's own order.
    struct Share {
        const TestInfo *test;
        std::vector<std::string> cases;
    };

    /// As they were given.
    std::vector<std::string> names;
    std::vector<Item> items;
    std::vector<Share> shares;

    size_t case_count() const;
};

/// No names, or "all", selects everything. A name that selects nothing is a UsageError that suggests the nearest.
Selection select(const Catalog &catalog, const std::vector<std::string> &names);

/// What a mistyped name may have been meant for: the tests and Khronos names, and the cases if it has a slash.
std::vector<std::string> names_like(const Catalog &catalog, std::string_view name);

/// Whether a pattern selects any case of the catalog.
bool selects_any(const Catalog &catalog, std::string_view pattern);

} // namespace clconform
