#include "runner/area_main.hpp"

#include "runner/area_queries.hpp"
#include "runner/query.hpp"
#include "runner/run_log.hpp"
#include "runner/worker.hpp"

#include <algorithm>
#include <cstdio>

namespace clconform {
namespace {

constexpr int kBadInput = 2;

void print_list(std::vector<std::string> lines)
{
    std::ranges::sort(lines);
    for (const std::string &line : lines)
        fmt::print("\t{}\n", line);
}

std::vector<std::string> listing(Options::Action action, const Catalog &catalog, const Selection &selection)
{
    std::vector<std::string> lines;
    if (action == Options::Action::list_khronos_names) {
        for (const Alias &alias : catalog.aliases)
            lines.push_back(fmt::format("{}\t{}\t{}", alias.name, alias.khronos_executable, join(alias.patterns, " ")));
        return lines;
    }
    for (const auto &[test, cases] : selection.shares)
        if (action == Options::Action::list_cases)
            lines.insert(lines.end(), cases.begin(), cases.end());
        else if (action == Options::Action::list_tests || test->alone)
            lines.push_back(test->name);
    return lines;
}

int supervise(const char *area, const std::string &command, const std::vector<std::string> &arguments)
{
    const std::optional<Options> options = parse_options(command, arguments);
    if (!options)
        return 0;
    if (options->action == Options::Action::list_devices) {
        fmt::print("{}\n", printable(describe_devices()));
        return 0;
    }

    Catalog catalog = make_catalog(Registry::instance(), area);
    catalog.executable = own_path();
    catalog.command = command;
    const Selection selection = select(catalog, options->names);
    if (options->action != Options::Action::run) {
        print_list(listing(options->action, catalog, selection));
        return 0;
    }

    const AreaWork workload{&catalog, &selection};
    RunLog log(*options, workload, join(arguments, " "));
    if (!options->in_process)
        return log.finish(run_supervised(options->schedule, make_batches(catalog, selection), log));
    run_in_process(options->schedule, workload, log);
    return log.finish(0);
}

} // namespace

int area_main(const char *area, int argc, char **argv)
{
    try {
        const std::vector<std::string> arguments(argv + 1, argv + argc);
        if (arguments == std::vector<std::string>{protocol::kWorkerFlag})
            return worker_main();
        answer_area_query(area, arguments);
        return supervise(area, argv[0], arguments);
    } catch (const std::exception &error) {
        std::fputs(fmt::format("test_{}: {}\n", area, printable(error.what())).c_str(), stderr);
        return kBadInput;
    }
}

} // namespace clconform
