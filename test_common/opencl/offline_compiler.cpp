#include "opencl/offline_compiler.hpp"

#include "core/command.hpp"
#include "core/text.hpp"
#include "core/text_file.hpp"
#include "opencl/program.hpp"

#include <fmt/core.h>

namespace clconform {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxProgramBytes = size_t{1} << 30U;

std::string il_version(const Device &device)
{
    const bool has_il = device.version() >= Version{2, 1} || device.has_extension("cl_khr_il_program");
    return has_il ? device.info<std::string>(CL_DEVICE_IL_VERSION) : "";
}

std::string device_file(const Device &device)
{
    const auto text = [&](cl_device_info name) { return device.info<std::string>(name); };
    return fmt::format("CL_DEVICE_ADDRESS_BITS={}\nCL_DEVICE_EXTENSIONS=\"{}\"\nCL_DEVICE_IL_VERSION=\"{}\"\n"
                       "CL_DEVICE_VERSION=\"{}\"\nCL_DEVICE_IMAGE_SUPPORT={}\nCL_DEVICE_NAME=\"{}\"\n",
                       device.info<cl_uint>(CL_DEVICE_ADDRESS_BITS), text(CL_DEVICE_EXTENSIONS), il_version(device),
                       text(CL_DEVICE_VERSION), device.has_images() ? 1 : 0, text(CL_DEVICE_NAME));
}

/// The files of one compilation. They are made in a folder of their own and then moved into the cache, where another
/// worker must never see half of one.
class Job {
public:
    Job(const Device &device, const std::string &source, const std::string &options, Where where)
        : settings_(*device.offline_compilation()), source_(source), options_(options), device_(device_file(device)),
          stem_(fmt::format("{:016x}", Random(0, source + '\0' + options + '\0' + device_).next())), where_(where)
    {
    }

    void dump() const
    {
        const ScratchFolder scratch(settings_.cache_path);
        write_inputs(scratch);
        publish(scratch);
    }

    std::string compiled() const
    {
        const fs::path cached = fs::path(settings_.cache_path) / output_name();
        if (settings_.cache_mode == "force-read" && !fs::exists(cached))
            throw std::runtime_error(fmt::format("{} is not in the cache", cached.string()));
        if (!settings_.cache_path.empty() && settings_.cache_mode != "overwrite" && fs::exists(cached))
            return validated(cached.string());

        const ScratchFolder scratch(settings_.cache_path);
        write_inputs(scratch);
        const std::string output = scratch.file(output_name());
        std::vector<std::string> command{settings_.program,
                                         "--mode=" + settings_.mode,
                                         "--source=" + scratch.file(stem_ + ".cl"),
                                         "--output=" + output,
                                         "--cl-device-info=" + scratch.file(stem_ + ".device"),
                                         "--"};
        for (std::string &option : split(options_))
            command.push_back(std::move(option));
        run(command);
        std::string bytes = validated(output);
        if (!settings_.cache_path.empty())
            publish(scratch);
        return bytes;
    }

private:
    std::string output_name() const { return stem_ + (settings_.mode == "spir-v" ? ".spv" : ".bin"); }

    void write_inputs(const ScratchFolder &scratch) const
    {
        write_file(scratch.file(stem_ + ".cl"), source_);
        write_file(scratch.file(stem_ + ".options"), options_);
        write_file(scratch.file(stem_ + ".device"), device_);
    }

    void publish(const ScratchFolder &scratch) const
    {
        for (const std::string &name : {stem_ + ".cl", stem_ + ".options", stem_ + ".device", output_name()})
            if (fs::exists(scratch.file(name)))
                fs::rename(scratch.file(name), fs::path(settings_.cache_path) / name);
    }

    void run(const std::vector<std::string> &command) const
    {
        if (const CommandResult ran = run_command(command); !ran.succeeded)
            throw BuildFailure(command.front() + " failed", source_, options_, ran.output, where_);
    }

    std::string validated(const std::string &path) const
    {
        if (!fs::exists(path))
            throw BuildFailure(settings_.program + " wrote no output", source_, options_, "", where_);
        if (settings_.mode == "spir-v" && !settings_.validator.empty())
            run({settings_.validator, path});
        return read_file(path, kMaxProgramBytes);
    }

    const OfflineCompilation &settings_;
    std::string source_, options_, device_, stem_;
    Where where_;
};

} // namespace

std::vector<std::string> OfflineCompilation::arguments() const
{
    using Self = OfflineCompilation;
    std::vector<std::string> words;
    for (const auto &[option, member] :
         {std::pair("--compilation-mode", &Self::mode), std::pair("--compilation-program", &Self::program),
          std::pair("--compilation-cache-path", &Self::cache_path),
          std::pair("--compilation-cache-mode", &Self::cache_mode), std::pair("--spirv-validator", &Self::validator)})
        if (this->*member != Self().*member)
            words.push_back((this->*member).empty() ? "--disable-spirv-validation"
                                                    : fmt::format("{}={}", option, this->*member));
    return words;
}

void use_offline_compilation(Device &device, const OfflineCompilation &compilation)
{
    if (compilation.cache_path.empty() && (compilation.only_dumps() || compilation.cache_mode == "force-read"))
        throw UsageError(fmt::format("the cache mode {} needs --compilation-cache-path", compilation.cache_mode));
    if (compilation.mode == "online" && compilation.cache_mode == "force-read")
        throw UsageError("the cache mode force-read needs --compilation-mode binary or spir-v");
    if (compilation.mode == "online" && !compilation.only_dumps())
        return;
    if (compilation.mode == "spir-v" && il_version(device).find("SPIR-V") == std::string::npos)
        throw UsageError(fmt::format("{} does not take SPIR-V", device.info<std::string>(CL_DEVICE_NAME)));

    device.set_offline_compilation(std::make_shared<OfflineCompilation>(compilation));
    try {
        const Job trial(device, "kernel void trial(global int *out) { *out = 1; }\n", language_option(device), {});
        if (compilation.only_dumps())
            trial.dump();
        else
            trial.compiled();
    } catch (const std::exception &error) {
        throw UsageError(fmt::format("offline compilation does not work for a trivial kernel: {}", error.what()));
    }
}

Program compile_offline(cl_context context, const Device &device, const std::string &source, const std::string &options,
                        Where where)
{
    const Job job(device, source, options, where);
    if (device.offline_compilation()->only_dumps()) {
        job.dump();
        return {};
    }

    const std::string compiled = job.compiled();
    const size_t size = compiled.size();
    if (device.offline_compilation()->mode == "spir-v") {
        auto *const create = device.version() >= Version{2, 1}
                                 ? clCreateProgramWithIL
                                 : device.entry_point<decltype(clCreateProgramWithIL)>("clCreateProgramWithILKHR");
        return Program(checked_result([&](cl_int *status) { return create(context, compiled.data(), size, status); },
                                      "clCreateProgramWithIL", where));
    }
    cl_device_id id = device.id();
    const auto *bytes = reinterpret_cast<const unsigned char *>(compiled.data());
    return CL_CREATE(clCreateProgramWithBinary, context, 1, &id, &size, &bytes, nullptr);
}

} // namespace clconform
