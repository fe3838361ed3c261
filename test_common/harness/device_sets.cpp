#include "harness/device_sets.hpp"

#include "harness/environment.hpp"
#include "opencl/discovery.hpp"

#include <algorithm>

namespace clconform {
namespace {

bool can_be_halved(const Device &device)
{
    using Properties = std::vector<cl_device_partition_property>;
    return device.info<cl_uint>(CL_DEVICE_PARTITION_MAX_SUB_DEVICES) >= 2 &&
           std::ranges::count(device.info<Properties>(CL_DEVICE_PARTITION_PROPERTIES), CL_DEVICE_PARTITION_BY_COUNTS) >
               0;
}

std::vector<Device> halves(Test &t)
{
    const cl_device_partition_property units = t.device().info<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS) / 2;
    const cl_device_partition_property counts[] = {CL_DEVICE_PARTITION_BY_COUNTS, units, units,
                                                   CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0};
    cl_device_id ids[2] = {};
    CL_CHECK(clCreateSubDevices(t.device().id(), counts, 2, ids, nullptr));
    for (cl_device_id id : ids)
        keep_sub_device(t, id);
    return {Device(ids[0]), Device(ids[1])};
}

} // namespace

void keep_sub_device(Test &t, cl_device_id id) { Environment::linger(t, std::make_shared<Handle<cl_device_id>>(id)); }

std::vector<DeviceSource> device_sources()
{
    return {
        {"root_devices", {needs::second_device()}, [](Test &t) { return usable_devices(t.device()); }},
        {"sub_devices", {needs::that("a device that can be partitioned by counts", can_be_halved)}, halves},
    };
}

std::vector<Device> usable_devices(const Device &selected)
{
    std::vector<Device> devices{selected};
    for (cl_device_id id : devices_of(selected.platform()))
        if (const Device other(id); id != selected.id() && other.info<cl_bool>(CL_DEVICE_AVAILABLE) != CL_FALSE &&
                                    other.info<cl_bool>(CL_DEVICE_COMPILER_AVAILABLE) != CL_FALSE &&
                                    (other.info<cl_device_type>(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CUSTOM) == 0)
            devices.push_back(other);
    return devices;
}

std::vector<cl_device_id> ids_of(const std::vector<Device> &devices)
{
    std::vector<cl_device_id> ids(devices.size());
    std::ranges::transform(devices, ids.begin(), &Device::id);
    return ids;
}

std::vector<cl_context_properties> platform_properties(const Device &device)
{
    return {CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(device.platform()), 0};
}

cl_context context_of(Test &t, const std::vector<Device> &devices)
{
    return t.keep(CL_CREATE(clCreateContext, platform_properties(t.device()).data(), devices.size(),
                            ids_of(devices).data(), nullptr, nullptr));
}

Device second_device(const Device &selected) { return usable_devices(selected).at(1); }
cl_context two_device_context(Test &t) { return context_of(t, {t.device(), second_device(t.device())}); }

std::vector<cl_device_id> devices_in(Test &t, cl_context context)
{
    const auto devices = CL_QUERY(std::vector<cl_device_id>, clGetContextInfo, context, CL_CONTEXT_DEVICES);
    t.expect_equal<size_t>("CL_CONTEXT_NUM_DEVICES",
                           CL_QUERY(cl_uint, clGetContextInfo, context, CL_CONTEXT_NUM_DEVICES), devices.size());
    return devices;
}

void expect_devices(Test &t, cl_context context, const std::vector<cl_device_id> &expected, Where where)
{
    const std::vector<cl_device_id> actual = devices_in(t, context);
    if (t.expect_equal("the length of CL_CONTEXT_DEVICES", actual.size(), expected.size(), where) &&
        !std::ranges::is_permutation(actual, expected))
        t.record("CL_CONTEXT_DEVICES does not list the devices that the context was given", where);
}

Need needs::second_device()
{
    return that("a second device on the platform",
                [](const Device &device) { return usable_devices(device).size() >= 2; });
}

} // namespace clconform
