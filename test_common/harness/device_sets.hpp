#pragma once

#include "harness/test.hpp"

namespace clconform {

/// A way to come by several devices of one platform.
struct DeviceSource {
    const char *name;
    Needs needs;
    /// At least two, where the needs are met. They live until the case ends.
    std::vector<Device> (*devices)(Test &);
};

/// The platform's own devices, and two halves of the selected one.
std::vector<DeviceSource> device_sources();

/// Releases a sub-device a moment after the case. A driver that frees it while its own threads still hold a queue would
/// otherwise crash in some later case, which is not at fault. api.sub_device_released_early looks for that defect.
void keep_sub_device(Test &t, cl_device_id id);

/// The selected device, and then each other one of its platform that is available and has a compiler.
std::vector<Device> usable_devices(const Device &selected);

std::vector<cl_device_id> ids_of(const std::vector<Device> &devices);
/// A property list that names the device's platform.
std::vector<cl_context_properties> platform_properties(const Device &device);
/// It lives until the case ends.
cl_context context_of(Test &t, const std::vector<Device> &devices);

/// The first usable device besides the selected one. It relies on `needs::second_device`.
Device second_device(const Device &selected);
/// A context of those two.
cl_context two_device_context(Test &t);

/// CL_CONTEXT_DEVICES, which must agree with CL_CONTEXT_NUM_DEVICES.
std::vector<cl_device_id> devices_in(Test &t, cl_context context);
/// The context must hold exactly these devices, in any order.
void expect_devices(Test &t, cl_context context, const std::vector<cl_device_id> &expected,
                    Where where = Where::current());

namespace needs {

Need second_device();

} // namespace needs
} // namespace clconform
