// `clconform coverage`: a run under the trace layer, and what its trace shows of the core API.

#include "gate/commands.hpp"
#include "gate/run_folder.hpp"
#include "report/coverage.hpp"
#include "runner/command_line.hpp"
#include "runner/event_loop.hpp"
#include "runner/query.hpp"

#include <cstdlib>

namespace clconform {
namespace {

namespace fs = std::filesystem;

fs::path find_trace_layer()
{
    const fs::path here = fs::path(own_path()).parent_path();
    for (const fs::path &folder : {here / "test_common/layers", here.parent_path() / "libexec/clconform"})
        if (const fs::path layer = folder / "libclconform_trace.so"; fs::exists(layer))
            return layer;
    throw UsageError("the trace layer, libclconform_trace.so, is missing. It is not built for Windows");
}

/// Returns the run's exit status.
int run_traced(const fs::path &out, std::vector<std::string> arguments)
{
    const char *const others = std::getenv("OPENCL_LAYERS");
    const std::string layers = (others != nullptr ? std::string(others) + ":" : "") + find_trace_layer().string();
    fs::create_directories(out);
    check_uv(uv_os_setenv("OPENCL_LAYERS", layers.c_str()), "set OPENCL_LAYERS");
    check_uv(uv_os_setenv("CLCONFORM_LAYER_LOG", fs::absolute(out / kTraceName).string().c_str()), "name the trace");
    arguments.insert(arguments.begin(), {"--out", out.string(), "--reruns", "0"});
    return run_command(arguments);
}

} // namespace

int coverage_command(const std::vector<std::string> &arguments)
{
    std::vector<std::string> runs;
    std::string out = "coverage";
    bool must_be_complete = false;
    CLI::App app("Runs the suite under the trace layer, and reports which core entry points it called and which errors "
                 "it provoked and checked. Other arguments are those of 'clconform run'.",
                 "clconform coverage");
    CLI::Option *const to = add_path(app, "-o,--out", out, "DIR", "The traced run's folder (default: coverage)");
    add_path(app, "--from", runs, "DIR", "Run nothing, and report on this traced run; repeat it to add more")
        ->excludes(to);
    app.add_flag("--complete", must_be_complete, "Exit with 1 if anything is neither covered nor excused");
    app.allow_extras();
    if (!parse_command_line(app, arguments))
        return 0;
    if (!runs.empty() && app.remaining_size() > 0)
        throw UsageError(fmt::format("--from runs nothing, so it does not go with '{}'", app.remaining().front()));

    if (runs.empty()) {
        // A driver's failures are no concern here, but a run that was cut short is.
        if (const int status = run_traced(out, app.remaining()); status > 1)
            return status;
        runs = {out};
    }
    Coverage coverage;
    for (const fs::path run : runs) {
        if (!fs::exists(run / kTraceName))
            throw UsageError(fmt::format("{} has no {}. 'clconform coverage --out DIR' writes one, if the ICD loader "
                                         "supports OPENCL_LAYERS",
                                         run.string(), kTraceName));
        coverage.add_trace((run / kTraceName).string());
    }
    const std::vector<std::string> gaps = coverage.gaps();
    for (const std::string &gap : gaps)
        fmt::print("{}\n", gap);
    fmt::print("{}\n", coverage.summary());
    return must_be_complete && !gaps.empty() ? 1 : 0;
}

} // namespace clconform
