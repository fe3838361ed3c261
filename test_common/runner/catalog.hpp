#pragma once

#include "harness/registry.hpp"

#include <string>
#include <vector>

namespace clconform {

/// A test as a supervisor knows it: data only, so that it can come from another executable.
struct TestInfo {
    std::string name, spec, rule, at;
    bool own_process = false, alone = false;
    size_t batch = 1;
    std::vector<std::string> cases;
};

/// A name from the Khronos suite.
struct Alias {
    std::string khronos_executable, name;
    std::vector<std::string> patterns;
};

struct Catalog {
    std::string area;
    /// The program to start as a worker, and how to name it in a command for the user.
    std::string executable, command;
    std::vector<TestInfo> tests; ///< Sorted by name.
    std::vector<Alias> aliases;
};

/// Needs no driver. Throws std::logic_error for a bad or repeated name, or a test without its rule or its cases.
Catalog make_catalog(const Registry &registry, std::string area);

} // namespace clconform
