#include "core/errors.hpp"
#include "core/text.hpp"
#include "gate/commands.hpp"
#include "gate/devices.hpp"

#include <algorithm>
#include <cstdio>
#include <fmt/core.h>

namespace clconform {
namespace {

struct Command {
    std::string_view name, summary;
    int (*main)(const std::vector<std::string> &arguments);
};

constexpr Command kCommands[] = {
    {"run", "Test a driver", run_command},
    {"doctor", "Show the drivers and devices found, and what will run on each", doctor_command},
    {"compare", "List what changed between two runs", compare_command},
    {"merge", "Join the shards of a run", merge_command},
    {"report", "Write a run's HTML report and JUnit XML", report_command},
    {"coverage", "Measure which entry points and errors the tests reach", coverage_command},
};

std::string usage()
{
    std::string text = "Usage: clconform COMMAND [ARGUMENTS]\n\n";
    for (const Command &command : kCommands)
        text += fmt::format("  {:<10}{}\n", command.name, command.summary);
    return text + "\n'clconform COMMAND --help' describes a command.";
}

int dispatch(const std::vector<std::string> &words)
{
    if (words.empty())
        throw UsageError("a command is needed.\n" + usage());
    answer_device_query(words);
    const std::string &name = words.front();
    if (name == "--help" || name == "-h" || name == "--version") {
        fmt::print("{}\n", name == "--version" ? "clconform " CLCONFORM_VERSION : usage());
        return 0;
    }
    const Command *const command = std::ranges::find(kCommands, name, &Command::name);
    if (command == std::end(kCommands))
        throw UsageError(fmt::format("'{}' is not a command.\n{}", name, usage()));
    return command->main({words.begin() + 1, words.end()});
}

} // namespace
} // namespace clconform

int main(int argc, char **argv)
{
    try {
        return clconform::dispatch({argv + 1, argv + argc});
    } catch (const std::exception &error) {
        std::fputs(fmt::format("clconform: {}\n", clconform::printable(error.what())).c_str(), stderr);
        return 2;
    }
}
