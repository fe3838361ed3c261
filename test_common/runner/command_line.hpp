#pragma once

#include "core/errors.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>

namespace clconform {

/// False if it has printed the help or the version. Throws UsageError.
inline bool parse_command_line(CLI::App &app, std::vector<std::string> arguments)
{
    std::ranges::reverse(arguments); // CLI11 takes them last first.
    try {
        app.parse(arguments);
        return true;
    } catch (const CLI::Success &request) {
        app.exit(request);
        return false;
    } catch (const CLI::ParseError &error) {
        throw UsageError(std::string(error.what()) + "; see --help");
    }
}

} // namespace clconform
