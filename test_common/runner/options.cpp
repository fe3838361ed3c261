#include "runner/options.hpp"

#include "runner/command_line.hpp"

#include <random>
#include <uv.h>

namespace clconform {
namespace {

constexpr uint64_t kMaxElements = 1U << 22U, kMaxJobs = 256, kMaxThreads = 1024;
/// More workers than this mostly queue for one device, and each holds a context on it.
constexpr unsigned kMaxDefaultJobs = 16;

constexpr const char *kWords =
    "any of: pid<N> and id<N>, the platform and device index;"
    " cpu, gpu, accelerator or CL_DEVICE_TYPE_*; a number of elements; randomize, for a new seed";

unsigned parse_index(std::string_view what, std::string_view text) { return parse_number(what, text, 0, UINT32_MAX); }

std::optional<cl_device_type> parse_device_type(std::string_view word)
{
    constexpr std::pair<std::string_view, cl_device_type> kTypes[] = {
        {"cpu", CL_DEVICE_TYPE_CPU},
        {"gpu", CL_DEVICE_TYPE_GPU},
        {"accelerator", CL_DEVICE_TYPE_ACCELERATOR},
        {"custom", CL_DEVICE_TYPE_CUSTOM},
        {"default", CL_DEVICE_TYPE_DEFAULT},
    };
    const std::string lower = lowercase(trim(word));
    for (const auto &[name, type] : kTypes)
        if (lower == name || lower == fmt::format("cl_device_type_{}", name))
            return type;
    return lower == "cl_device_type_all" ? std::optional<cl_device_type>(CL_DEVICE_TYPE_ALL) : std::nullopt;
}

void use_one_thread(Schedule &schedule) { schedule.jobs = schedule.setup.settings.threads = 1; }

std::string variable(const char *name)
{
    const char *const value = std::getenv(name);
    return value == nullptr ? "" : value;
}

void read_environment(RunOptions &options)
{
    DeviceChoice &device = options.schedule.setup.device;
    if (const std::string word = variable("CL_DEVICE_TYPE"); !word.empty()) {
        const auto type = parse_device_type(word);
        if (!type)
            throw UsageError(
                fmt::format("CL_DEVICE_TYPE must be cpu, gpu, accelerator, custom or default, not '{}'", word));
        device.type = *type;
    }
    for (const auto &[name, index] :
         {std::pair("CL_PLATFORM_INDEX", &device.platform_index), std::pair("CL_DEVICE_INDEX", &device.device_index)})
        if (!variable(name).empty())
            *index = parse_index(name, variable(name));
    // The device that CTest has reserved, as "id:pid0_id1,slots:1".
    if (const auto words = split(variable("CTEST_RESOURCE_GROUP_0_OPENCL"), ":,"); words.size() > 1)
        device = parse_address("the id of an opencl resource", words[1]);
    const auto is_on = [&](const char *name) { return !variable(name).empty() && variable(name) != "0"; };
    if (is_on("CL_WIMPY_MODE"))
        options.schedule.setup.settings.level = Level::quick;
    if (is_on("CL_TEST_SINGLE_THREADED"))
        use_one_thread(options.schedule);
    options.baseline = variable("CLCONFORM_BASELINE");
}

void read_word(RunOptions &options, const std::string &word)
{
    protocol::Setup &setup = options.schedule.setup;
    if (word.starts_with("pid") && is_digits(word.substr(3)))
        setup.device.platform_index = parse_index("pid<N>", word.substr(3));
    else if (word.starts_with("id") && is_digits(word.substr(2)))
        setup.device.device_index = parse_index("id<N>", word.substr(2));
    else if (const auto type = parse_device_type(word))
        setup.device.type = *type;
    else if (is_digits(word))
        setup.settings.elements = parse_number("the number of elements", word, 1, kMaxElements);
    else if (word == "randomize")
        setup.settings.seed = std::random_device()();
    else
        options.names.emplace_back(trim(word));
}

void add_actions(CLI::App &app, Options &options)
{
    using enum Options::Action;
    const auto add = [&](const char *name, Options::Action action, const char *help) {
        app.add_flag_callback(name, [&options, action] { options.action = action; }, help);
    };
    add("--list", list_tests, "List the tests; needs no driver");
    add("--list-alone", list_alone, "List the tests that must have the device to themselves");
    add("--list-cases", list_cases, "List the cases of the given tests, or of all; needs no driver");
    add("--list-khronos", list_khronos_names, "List the Khronos names that work here, and what covers each");
    add("--list-devices", list_devices, "List the platforms and devices");
    app.set_version_flag("--version", "clconform " CLCONFORM_VERSION);
}

void add_schedule(CLI::App &app, Schedule &schedule)
{
    Settings &settings = schedule.setup.settings;
    app.add_option("--device", schedule.setup.device.name, "Part of the device's or its platform's name")->take_last();
    app.add_option("--require", schedule.setup.required_extensions, "Fail unless the device has this extension")
        ->type_name("EXTENSION")
        ->allow_extra_args(false)
        ->delimiter(',');
    app.add_flag_callback("-w,--wimpy", [&] { settings.level = Level::quick; }, "The same as --level quick");
    const auto set_level = [&](const std::string &name) {
        const auto level = parse_level(name);
        if (!level)
            throw UsageError(fmt::format("--level must be quick, standard or exhaustive, not '{}'", name));
        settings.level = *level;
    };
    app.add_option_function<std::string>("--level", set_level, "quick, standard (the default) or exhaustive")
        ->take_last();
    add_number(app, "--seed", settings.seed, 0, UINT64_MAX, "The seed of every random stream (default: 0)");
    add_number(app, "-j,--jobs,--num-worker-threads", schedule.jobs, 1, kMaxJobs,
               "Cases to run at once (default: one for each core, up to 16)");
    add_number(app, "-t,--num-threadpool-threads", settings.threads, 1, kMaxThreads,
               "Host threads that one case may use (default: one for each core)");
    app.add_flag_callback("-m,--disable-threadpool", [&] { settings.threads = 1; }, "The same as -t 1");
    app.add_option("--timeout", schedule.timeout,
                   "Time that a case may go without progress (default: 120; 0: for ever)")
        ->type_name("SECONDS")
        ->take_last();
    app.add_flag("--show-driver-output", schedule.echo_driver_output, "Pass all that the driver prints to stderr");
}

void add_compilation(CLI::App &app, OfflineCompilation &compilation)
{
    app.add_option("--compilation-mode", compilation.mode, "Compile in the driver (the default), or outside it")
        ->check(CLI::IsMember({"online", "binary", "spir-v"}));
    add_path(app, "--compilation-program", compilation.program, "PROGRAM",
             "The outside compiler (default: cl_offline_compiler)");
    add_path(app, "--compilation-cache-path", compilation.cache_path, "FOLDER", "Keep its sources and outputs here");
    app.add_option("--compilation-cache-mode", compilation.cache_mode, "How that cache is used (default: the first)")
        ->check(CLI::IsMember({"compile-if-absent", "force-read", "overwrite", "dump-cl-files"}));
    add_path(app, "--spirv-validator", compilation.validator, "PROGRAM", "What checks its SPIR-V (default: spirv-val)");
    app.add_flag_callback("--disable-spirv-validation", [&] { compilation.validator.clear(); }, "Do not check it");
}

} // namespace

DeviceChoice parse_address(std::string_view what, std::string_view text)
{
    const std::vector<std::string> words = split(lowercase(text), "_ ");
    if (words.size() != 2 || !words[0].starts_with("pid") || !words[1].starts_with("id"))
        throw UsageError(fmt::format("{} must be like pid0_id1, not '{}'", what, text));
    return {
        parse_index("pid<N>", words[0].substr(3)), parse_index("id<N>", words[1].substr(2)), CL_DEVICE_TYPE_ALL, {}};
}

bool parse_run_options(CLI::App &app, const std::vector<std::string> &arguments, std::string_view names_help,
                       RunOptions &options)
{
    options.schedule.setup.settings.threads = uv_available_parallelism();
    options.schedule.jobs = std::min(uv_available_parallelism(), kMaxDefaultJobs);
    read_environment(options);

    std::vector<std::string> words;
    app.add_option("name", words, fmt::format("{} (globs work; default: all), and {}", names_help, kWords))
        ->type_name("");
    add_schedule(app, options.schedule);
    add_compilation(app, options.schedule.setup.compilation);
    app.add_option("--baseline", options.baseline, "Known results: a file, a folder, or auto for the shipped ones")
        ->type_name("FILE")
        ->take_last();
    add_number(app, "--skip-status", options.skip_status, 0, 255, "The exit status if all is skipped (default: 0)");
    if (!parse_command_line(app, arguments))
        return false;

    if (const double timeout = options.schedule.timeout; std::isnan(timeout) || timeout < 0 || timeout > 1e6)
        throw UsageError(fmt::format("--timeout must be from 0 to 1000000 seconds, not {}", timeout));
    for (const std::string &word : words)
        read_word(options, word);
    return true;
}

std::optional<Options> parse_options(const std::string &program, std::vector<std::string> arguments)
{
    Options options;
    options.khronos_results_path = variable("CL_CONFORMANCE_RESULTS_FILENAME");
    CLI::App app("Tests an OpenCL driver. Exit status: 0 if nothing failed, 1 if something did, 2 for bad input.",
                 program);
    add_actions(app, options);
    add_path(app, "--results", options.results_path, "FILE", "Write each case's result as JSON Lines");
    app.add_flag("--in-process", options.in_process, "Run without workers or time-outs, for a debugger");
    std::ranges::replace(arguments, std::string("-list"), std::string("--list"));
    if (!parse_run_options(app, arguments, "Tests or cases to run", options))
        return std::nullopt;
    return options;
}

} // namespace clconform
