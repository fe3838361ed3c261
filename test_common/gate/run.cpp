#include "gate/commands.hpp"
#include "gate/device_run.hpp"
#include "gate/devices.hpp"
#include "runner/command_line.hpp"
#include "runner/query.hpp"

#include <set>

namespace clconform {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kMaxShards = 100'000, kMaxReruns = 100, kMaxDeviceWait = 86'400;

/// What is settled before any one device's run.
struct Request {
    GateOptions options;
    std::vector<std::string> places, devices;
    Shard shard;
    bool only_lists = false;
};

Shard parse_shard(std::string_view text)
{
    const size_t slash = text.find('/');
    if (slash == std::string_view::npos)
        throw UsageError(fmt::format("--shard must be like 2/8, not '{}'", text));
    const size_t count = parse_number("the number of shards", text.substr(slash + 1), 1, kMaxShards);
    return {static_cast<size_t>(parse_number("the shard", text.substr(0, slash), 1, count)), count};
}

void add_files(CLI::App &app, GateOptions &options)
{
    CLI::Option *const out =
        add_path(app, "-o,--out", options.out, "DIR", "Write the results, the reports and each failure's files here");
    const auto add_mode = [&](const char *name, IfUsed if_used, const char *help) {
        return app.add_flag_callback(name, [&options, if_used] { options.if_used = if_used; }, help);
    };
    CLI::Option *const resume = add_mode("--resume", IfUsed::resume, "Continue the run in DIR, if there is one");
    resume->needs(out);
    add_mode("--overwrite", IfUsed::overwrite, "Replace the run in DIR, and the file of --write-baseline")
        ->excludes(resume);
    add_path(app, "--timings", options.timings, "RUN",
             "Start with what was slowest in this run (default: the one that is overwritten)");
    add_path(app, "--fails", options.fails, "FILE", "deqp-runner's list of known failures");
    add_path(app, "--skips", options.skips, "FILE", "deqp-runner's list of cases not to run");
    add_path(app, "--flakes", options.flakes, "FILE", "deqp-runner's list of cases that may fail");
    add_path(app, "--write-baseline", options.write_baseline, "FILE", "Write this run's verdicts as a baseline");
}

std::optional<Request> parse_request(const std::vector<std::string> &arguments)
{
    Request request;
    GateOptions &options = request.options;
    double device_wait = 30;
    CLI::App app("Tests an OpenCL driver. Exit status: 0 if nothing differs from the baseline, 1 if something does, 2 "
                 "for bad input or a file that cannot be written, 3 if the device is gone.",
                 "clconform run");
    add_files(app, options);
    add_path(app, "--areas", request.places, "PATH", "A further area's executable, or a folder of them");
    app.add_option("--devices", request.devices, "Run on each in turn: all that fit the choice, or pid0_id0,pid0_id1")
        ->type_name("LIST")
        ->allow_extra_args(false)
        ->delimiter(',');
    app.add_option_function<std::string>(
           "--shard", [&](const std::string &text) { request.shard = parse_shard(text); },
           "Run one of N parts, counted from 1, for 'clconform merge' to join")
        ->type_name("I/N");
    add_number(app, "--reruns", options.reruns, 0, kMaxReruns,
               "Times to rerun an unexpected failure alone, to label it (default: 2)");
    add_number(app, "--device-wait", device_wait, 0, kMaxDeviceWait,
               "Time for a lost device to come back, before the run stops (default: 30)")
        ->type_name("SECONDS");
    app.add_flag("--list", request.only_lists, "List the selected cases of this shard; needs no driver");
    app.add_flag("-v,--verbose", options.is_verbose, "Also print the tests that pass or skip");
    if (!parse_run_options(app, arguments, "AREA, AREA.TEST or AREA.CASE", options))
        return std::nullopt;
    options.schedule.device_wait = device_wait;
    return request;
}

void check_new_baseline(const Request &request)
{
    const std::string &path = request.options.write_baseline;
    if (path.empty())
        return;
    if (!request.devices.empty())
        throw UsageError("--write-baseline is for one device, so it does not go with --devices");
    if (fs::exists(path) && request.options.if_used != IfUsed::overwrite)
        throw UsageError(fmt::format("{} already exists. Add --overwrite, or choose another name", path));
    // It may be meant for the run's folder, which is not there yet.
    if (const fs::path out = request.options.out; !out.empty())
        fs::create_directories(out);
    check_writable(path);
}

/// With --devices, each has a folder that is named after it.
std::vector<GateOptions> options_by_device(const Request &request)
{
    if (request.devices.empty())
        return {request.options};
    std::set<std::pair<unsigned, unsigned>> addresses;
    const auto add = [&](std::string_view text) {
        const DeviceChoice choice = parse_address("each of --devices", text);
        addresses.emplace(*choice.platform_index, *choice.device_index);
    };
    for (const std::string &word : request.devices)
        if (word != "all")
            add(word);
        else
            for (const DeviceIdentity &device : ask_devices(request.options.schedule))
                add(device.address);

    std::vector<GateOptions> all;
    for (const auto &[platform, device] : addresses) {
        const std::string name = fmt::format("pid{}_id{}", platform, device);
        GateOptions &options = all.emplace_back(request.options);
        options.schedule.setup.device = {platform, device, CL_DEVICE_TYPE_ALL, {}};
        if (!options.out.empty())
            options.out = (fs::path(options.out) / name).string();
        if (const fs::path own = fs::path(options.timings) / name; !options.timings.empty() && fs::is_directory(own))
            options.timings = own.string();
    }
    return all;
}

void print_cases(const Plan &plan)
{
    for (const Batch &batch : plan.batches)
        for (const std::string &name : batch.cases)
            fmt::print("{}\n", full_name(batch.catalog->area, name));
}

int run_all(std::list<DeviceRun> &runs, int skip_status)
{
    size_t failed = 0, skipped = 0;
    int worst = 0;
    for (DeviceRun &run : runs) {
        const int status = run.run();
        if (status > 128)
            return status;
        worst = std::max(worst, status);
        failed += status != 0 ? 1 : 0;
        skipped += run.is_all_skipped() ? 1 : 0;
        if (runs.size() > 1)
            fmt::print("\n");
    }
    if (runs.size() > 1)
        fmt::print("{} of {} devices did not pass.\n", failed, runs.size());
    return worst == 0 && skipped == runs.size() ? skip_status : worst;
}

} // namespace

int run_command(const std::vector<std::string> &arguments)
{
    const std::optional<Request> request = parse_request(arguments);
    if (!request)
        return 0;
    const std::list<Area> areas = find_areas(request->places, request->options.names);
    const Plan plan = make_plan(areas, request->shard);
    if (request->only_lists) {
        print_cases(plan);
        return 0;
    }

    check_new_baseline(*request);
    std::list<DeviceRun> runs;
    try {
        for (GateOptions &options : options_by_device(*request))
            runs.emplace_back(std::move(options), plan);
    } catch (const NoAnswer &error) {
        fmt::print(stderr, "clconform: the driver does not start: its process {}\nTry 'clconform doctor'.\n",
                   printable(error.what()));
        return kDeviceGoneStatus;
    }
    return run_all(runs, request->options.skip_status);
}

} // namespace clconform
