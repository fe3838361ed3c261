#include "runner/area_main.hpp"

#include "runner/event_loop.hpp"
#include "runner/run_log.hpp"
#include "runner/worker.hpp"

#include <algorithm>
#include <cstdio>

namespace clconform {
namespace {

constexpr int kBadInput = 2;

std::string own_path()
{
    std::string path(4096, '\0');
    size_t size = path.size();
    check_uv(uv_exepath(path.data(), &size), "find this executable");
    return path.substr(0, size);
}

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
        if (action == Options::Action::list_tests)
            lines.push_back(test->name);
        else
            lines.insert(lines.end(), cases.begin(), cases.end());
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

    const Workload workload{&catalog, &selection};
    RunLog log(*options, workload, join(arguments, " "));
    if (!options->in_process)
        return log.finish(run_supervised(options->schedule, {workload}, log));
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
        return supervise(area, argv[0], arguments);
    } catch (const std::exception &error) {
        std::fputs(fmt::format("test_{}: {}\n", area, printable(error.what())).c_str(), stderr);
        return kBadInput;
    }
}

} // namespace clconform
