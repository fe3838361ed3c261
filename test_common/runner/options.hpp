#pragma once

#include "runner/scheduler.hpp"

#include <optional>

namespace CLI {
class App;
}

namespace clconform {

/// What a test executable and `clconform run` both take from the command line and the environment.
struct RunOptions {
    std::vector<std::string> names;
    Schedule schedule;
    /// A path, "auto" or nothing.
    std::string baseline;
    /// The exit status of a run in which everything was skipped.
    int skip_status = 0;
};

/// Those of a test executable.
struct Options : RunOptions {
    enum class Action { run, list_tests, list_alone, list_cases, list_khronos_names, list_devices };

    Action action = Action::run;
    bool in_process = false;
    std::string results_path, khronos_results_path;
};

/// Reads a device's address as one word, "pid0_id1". Throws UsageError, in which `what` names the source.
DeviceChoice parse_address(std::string_view what, std::string_view text);

/// Adds the shared options to a program's own, and parses. False if it has printed the help or the version.
/// Throws UsageError.
bool parse_run_options(CLI::App &app, const std::vector<std::string> &arguments, std::string_view names_help,
                       RunOptions &options);

/// Returns nothing if it has printed the help or the version. Throws UsageError.
std::optional<Options> parse_options(const std::string &program, std::vector<std::string> arguments);

} // namespace clconform
