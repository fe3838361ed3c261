#include "opencl/discovery.hpp"

#include "core/text.hpp"
#include "opencl/icd_files.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace clconform {
namespace {

constexpr cl_int kPlatformNotFound = -1001; // CL_PLATFORM_NOT_FOUND_KHR

std::string name_of(cl_platform_id id) { return CL_QUERY(std::string, clGetPlatformInfo, id, CL_PLATFORM_NAME); }
std::string name_of(cl_device_id id) { return CL_QUERY(std::string, clGetDeviceInfo, id, CL_DEVICE_NAME); }

std::string_view type_name(cl_device_type type)
{
    return (type & CL_DEVICE_TYPE_GPU) != 0           ? "gpu"
           : (type & CL_DEVICE_TYPE_CPU) != 0         ? "cpu"
           : (type & CL_DEVICE_TYPE_ACCELERATOR) != 0 ? "accelerator"
           : (type & CL_DEVICE_TYPE_CUSTOM) != 0      ? "custom"
                                                      : "default";
}

std::vector<cl_platform_id> required_platforms()
{
    std::vector<cl_platform_id> platforms = all_platforms();
    if (platforms.empty())
        throw UsageError("no OpenCL platform was found.\n" + describe_icd_files());
    return platforms;
}

std::string describe(const DeviceChoice &choice)
{
    std::vector<std::string> terms;
    if (choice.platform_index)
        terms.push_back(fmt::format("pid{}", *choice.platform_index));
    if (choice.device_index)
        terms.push_back(fmt::format("id{}", *choice.device_index));
    if (choice.type != CL_DEVICE_TYPE_ALL)
        terms.emplace_back(type_name(choice.type));
    if (!choice.name.empty())
        terms.push_back("--device " + shell_word(choice.name));
    return terms.empty() ? "was found" : "matches " + join(terms, " ");
}

std::vector<cl_device_id> required_matches(const DeviceChoice &choice, bool on_any_platform)
{
    const std::vector<cl_platform_id> platforms = required_platforms();
    const auto named = [&](auto id) {
        return lowercase(name_of(id)).find(lowercase(choice.name)) != std::string::npos;
    };

    std::vector<cl_device_id> matches;
    for (size_t p = 0; p < platforms.size(); ++p) {
        if (choice.platform_index.value_or(p) != p)
            continue;
        const std::vector<cl_device_id> devices = devices_of(platforms[p], choice.type);
        for (size_t d = 0; d < devices.size(); ++d)
            if (choice.device_index.value_or(d) == d && (named(devices[d]) || named(platforms[p])))
                matches.push_back(devices[d]);
        if (!on_any_platform && !devices.empty())
            break;
    }
    if (matches.empty())
        throw UsageError(fmt::format("no device {}. There are:\n{}", describe(choice), describe_devices()));
    return matches;
}

} // namespace

std::vector<cl_platform_id> all_platforms()
{
    cl_uint count = 0;
    if (const cl_int status = clGetPlatformIDs(0, nullptr, &count); status != kPlatformNotFound)
        check_status(status, "clGetPlatformIDs");
    std::vector<cl_platform_id> platforms(count);
    if (count > 0)
        CL_CHECK(clGetPlatformIDs(count, platforms.data(), nullptr));
    return platforms;
}

std::vector<cl_device_id> devices_of(cl_platform_id platform, cl_device_type type)
{
    cl_uint count = 0;
    const cl_int status = clGetDeviceIDs(platform, type, 0, nullptr, &count);
    if (status == CL_DEVICE_NOT_FOUND)
        return {};
    check_status(status, "clGetDeviceIDs");
    std::vector<cl_device_id> devices(count);
    if (count > 0)
        CL_CHECK(clGetDeviceIDs(platform, type, count, devices.data(), nullptr));
    return devices;
}

std::vector<Device> choose_devices(const DeviceChoice &choice)
{
    const std::vector<cl_device_id> matches = required_matches(choice, true);
    return {matches.begin(), matches.end()};
}

Device choose_device(const DeviceChoice &choice)
{
    // Indices never spill over into the next platform: that would test a driver that nobody asked for.
    const std::vector<cl_device_id> matches = required_matches(choice, !choice.name.empty());
    if (matches.size() > 1 && !choice.name.empty())
        throw UsageError(fmt::format("more than one device {}; add pid<N> and id<N>. There are:\n{}", describe(choice),
                                     describe_devices()));
    return Device(matches.front());
}

DeviceIdentity identify(const Device &device)
{
    const auto position = [](const auto &list, auto item) { return std::ranges::find(list, item) - list.begin(); };
    return {.platform = name_of(device.platform()),
            .device = name_of(device.id()),
            .driver = device.info<std::string>(CL_DRIVER_VERSION),
            .opencl = device.version().text(),
            .address = fmt::format("pid{} id{}", position(all_platforms(), device.platform()),
                                   position(devices_of(device.platform()), device.id()))};
}

std::string describe_devices()
{
    std::vector<std::string> lines;
    const std::vector<cl_platform_id> platforms = required_platforms();
    for (size_t p = 0; p < platforms.size(); ++p) {
        const std::vector<cl_device_id> devices = devices_of(platforms[p]);
        if (devices.empty())
            lines.push_back(fmt::format("  pid{}      {}: no devices", p, name_of(platforms[p])));
        for (size_t d = 0; d < devices.size(); ++d) {
            const Device device(devices[d]);
            lines.push_back(fmt::format("  pid{} id{}  {}: {} ({}, OpenCL {}, driver {})", p, d, name_of(platforms[p]),
                                        name_of(devices[d]), type_name(device.info<cl_device_type>(CL_DEVICE_TYPE)),
                                        device.version().text(), device.info<std::string>(CL_DRIVER_VERSION)));
        }
    }
    return join(lines, "\n");
}

} // namespace clconform
