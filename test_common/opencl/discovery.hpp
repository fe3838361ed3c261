#pragma once

#include "core/result.hpp"
#include "opencl/device.hpp"

#include <optional>
#include <string>
#include <vector>

namespace clconform {

/// What the user said about the device. The first device that fits it all is taken.
struct DeviceChoice {
    std::optional<unsigned> platform_index;
    /// Counts the platform's devices of `type`.
    std::optional<unsigned> device_index;
    cl_device_type type = CL_DEVICE_TYPE_ALL;
    /// Part of the device's or its platform's name, in any letter case.
    std::string name;
};

std::vector<cl_platform_id> all_platforms();
std::vector<cl_device_id> devices_of(cl_platform_id platform, cl_device_type type = CL_DEVICE_TYPE_ALL);

/// These throw UsageError, which lists the devices or, with no platform, says what became of each ICD file.
Device choose_device(const DeviceChoice &choice);
/// Every device that fits, on any platform.
std::vector<Device> choose_devices(const DeviceChoice &choice);
std::string describe_devices();

DeviceIdentity identify(const Device &device);

} // namespace clconform
