#pragma once

#include "runner/scheduler.hpp"

#include <optional>

namespace clconform {

/// The command line and environment of a test executable.
struct Options {
    enum class Action { run, list_tests, list_cases, list_khronos_names, list_devices };

    Action action = Action::run;
    std::vector<std::string> names;
    Schedule schedule;
    bool in_process = false;
    std::string results_path, khronos_results_path;
    /// A path, "auto" or nothing.
    std::string baseline;
    /// The exit status of a run in which everything was skipped.
    int skip_status = 0;
};

/// Returns nothing if it has printed the help or the version. Throws UsageError.
std::optional<Options> parse_options(const std::string &program, std::vector<std::string> arguments);

} // namespace clconform
