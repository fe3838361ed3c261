#include "gate/areas.hpp"
#include "gate/commands.hpp"
#include "gate/devices.hpp"
#include "opencl/icd_files.hpp"
#include "report/baseline.hpp"
#include "runner/area_queries.hpp"
#include "runner/command_line.hpp"
#include "runner/options.hpp"
#include "runner/query.hpp"

#ifndef _WIN32
#include <dlfcn.h>
#endif

namespace clconform {
namespace {

constexpr size_t kListedReasons = 3;

/// Prints each finding as it is made, since a driver may hang.
class Doctor {
public:
    explicit Doctor(Schedule schedule) : schedule_(std::move(schedule)) {}

    bool is_content() const { return is_content_; }

    void examine_loader()
    {
        say("Loader");
#ifndef _WIN32
        if (Dl_info library; dladdr(reinterpret_cast<void *>(&clGetPlatformIDs), &library) != 0)
            say(fmt::format("  {}", library.dli_fname));
#endif
        attempt("  asking for its version", [&] {
            const std::string name = ask_loader(schedule_.timeout);
            say("  " + (name.empty() ? "it gives no name: it is old, or a driver that is linked directly" : name));
        });
        for (const char *name : {"OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH", "OCL_ICD_FILENAMES", "OPENCL_LAYERS"})
            if (const char *const value = std::getenv(name))
                say(fmt::format("  {}={}", name, value));
    }

    void examine_icd_files()
    {
        say("\nICD files");
        const std::vector<std::string> sources = icd_sources();
        if (sources.empty())
            say(describe_icd_files());
        std::vector<std::string> alone;
        for (const std::string &source : sources)
            attempt("  loading the driver of " + source,
                    [&] { say(alone.emplace_back(ask_icd(source, schedule_.timeout))); });
        if (alone.size() < 2 || !is_content_)
            return;
        // One driver can keep another out, as by loading an older C++ runtime first.
        attempt("  loading them together", [&] {
            for (const std::string &line : ask_icds_together(schedule_.timeout))
                if (std::ranges::count(alone, line) == 0)
                    say(fmt::format("  But beside the others, {}", trim(line)));
        });
    }

    void examine_devices(const std::list<Area> &areas)
    {
        std::vector<DeviceIdentity> devices;
        say("\nDevices");
        try {
            attempt("  listing them", [&] {
                say(ask_platforms(schedule_.timeout));
                devices = ask_devices(schedule_);
            });
        } catch (const UsageError &) {
            is_content_ = false;
            say("  No device was found.");
        }
        for (const DeviceIdentity &device : devices) {
            say(fmt::format("\n{}: {}", device.address, device.device));
            const auto baseline = Baseline::for_driver(device, shipped_baselines());
            say("  Shipped baseline: " + (baseline ? baseline->name() : "none"));
            schedule_.setup.device = parse_address("an address", device.address);
            for (const Area &area : areas)
                attempt("  checking the needs of " + area.catalog.area, [&] { forecast(area.catalog); });
        }
    }

private:
    static void say(std::string_view text)
    {
        fmt::print("{}\n", printable(text));
        std::fflush(stdout);
    }

    void attempt(std::string_view doing, const std::function<void()> &body)
    {
        try {
            body();
        } catch (const NoAnswer &error) {
            is_content_ = false;
            say(fmt::format("{}, the process {}", doing, error.what()));
        }
    }

    void forecast(const Catalog &catalog) const
    {
        const auto [runs, skips] = ask_forecast(catalog.executable, schedule_.setup, schedule_.timeout);
        std::vector<std::pair<std::string, size_t>> reasons(skips.begin(), skips.end());
        std::ranges::sort(reasons, std::greater(), [](const auto &one) { return std::tie(one.second, one.first); });
        size_t cases = runs;
        for (const auto &[reason, count] : reasons)
            cases += count;

        say(runs == 0 ? fmt::format("  {}: will skip", catalog.area)
                      : fmt::format("  {}: will run {} of {}", catalog.area, runs, counted(cases, "case")));
        for (size_t i = 0; i < std::min(reasons.size(), kListedReasons); ++i)
            say(fmt::format("  {:>7} skipped: {}", reasons[i].second, reasons[i].first));
        if (reasons.size() > kListedReasons)
            say(fmt::format("          and {}", counted(reasons.size() - kListedReasons, "other reason")));
    }

    Schedule schedule_;
    bool is_content_ = true;
};

} // namespace

int doctor_command(const std::vector<std::string> &arguments)
{
    Schedule schedule;
    schedule.timeout = 30;
    std::vector<std::string> names, places;
    CLI::App app("Shows the loader, the drivers and the devices, and which areas will run on each. Exits with 1 if "
                 "there is no device, or a driver crashes or hangs.",
                 "clconform doctor");
    app.add_option("AREA", names, "The areas to look at (globs work; default: all)")->type_name("");
    add_path(app, "--areas", places, "PATH", "A further area's executable, or a folder of them");
    add_number(app, "--timeout", schedule.timeout, 1, 3600, "Seconds to wait for a driver (default: 30)");
    if (!parse_command_line(app, arguments))
        return 0;

    const std::list<Area> areas = find_areas(places, names);
    Doctor doctor(schedule);
    doctor.examine_loader();
    doctor.examine_icd_files();
    doctor.examine_devices(areas);
    return doctor.is_content() ? 0 : 1;
}

} // namespace clconform
