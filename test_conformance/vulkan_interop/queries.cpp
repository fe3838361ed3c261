#include "imports.hpp"
#include "opencl/discovery.hpp"

#include <algorithm>
#include <bit>

namespace clconform {
namespace {

using device_uuid::Luid;
using device_uuid::Uuid;

REGISTER_TEST(platform_info, .spec = "api:clGetPlatformInfo",
              .rule = "A platform lists the memory handle types that all of its devices import.",
              .needs = needs_memory_import())
{
    expect_common_types(t, external_memory::kExtension, external_memory::kPlatformImportTypes,
                        external_memory::kDeviceImportTypes);
}

REGISTER_TEST(device_info, .spec = "api:clGetDeviceInfo api:external-memory-handle-types",
              .rule = "A device has the extension of each memory handle type that it imports, and assumes linear "
                      "images only for such types.",
              .needs = needs_memory_import())
{
    const Device &device = t.device();
    const auto imports = [](const Device &one) {
        return one.has_extension(external_memory::kExtension) &&
               !one.info<std::vector<cl_uint>>(external_memory::kDeviceImportTypes).empty();
    };
    t.expect(std::ranges::any_of(devices_of(device.platform()), [&](cl_device_id id) { return imports(Device(id)); }),
             "no device of the platform imports any handle type");
    for (const MemoryKind &kind : memory_kinds())
        if (is_listed(device, external_memory::kDeviceImportTypes, kind.type))
            t.expect(device.has_extension(kind.extension), "{} is listed without {}", kind.name, kind.extension);
    for (const cl_uint type : device.info<std::vector<cl_uint>>(external_memory::kDeviceLinearImageTypes))
        t.expect(is_listed(device, external_memory::kDeviceImportTypes, type), "{:#x} is linear, but not imported",
                 type);
}

Need needs_uuid()
{
    return needs::that(device_uuid::kExtension, [](const Device &device) {
        return device.version() >= Version{3, 1} || device.has_extension(device_uuid::kExtension);
    });
}

REGISTER_TEST(device_identifiers, .spec = "api:clGetDeviceInfo api:cl_khr_device_uuid",
              .rule = "A device's UUIDs never change, and with a valid LUID its node mask has exactly one bit.",
              .needs = {needs_uuid()})
{
    const Device &device = t.device();
    const auto uuids = [&] {
        return std::pair(device.info<Uuid>(device_uuid::kDeviceUuid), device.info<Uuid>(device_uuid::kDriverUuid));
    };
    const auto before = uuids();
    t.context();
    t.expect(uuids() == before, "a UUID has changed");

    // Neither query is an error without a valid LUID.
    device.info<Luid>(device_uuid::kLuid);
    const auto node_mask = device.info<cl_uint>(device_uuid::kNodeMask);
    const auto is_valid = device.info<cl_bool>(device_uuid::kLuidValid);
    t.expect(is_valid == CL_TRUE || is_valid == CL_FALSE, "CL_DEVICE_LUID_VALID is {}", is_valid);
    t.expect(is_valid == CL_FALSE || std::has_single_bit(node_mask), "the node mask is {:#x}", node_mask);
}

REGISTER_TEST(same_device_in_vulkan, .spec = "api:clGetDeviceInfo api:cl_khr_device_uuid",
              .rule = "The Vulkan device with the same UUID is the same device: it has the same vendor and LUID.",
              .needs = {needs_uuid()})
{
    const Device &device = t.device();
    const vulkan::Identity identity = vulkan::identify(device);
    t.expect_equal("CL_DEVICE_VENDOR_ID", device.info<cl_uint>(CL_DEVICE_VENDOR_ID), identity.vendor);
    if (identity.luid && device.info<cl_bool>(device_uuid::kLuidValid) != CL_FALSE) {
        t.expect(device.info<Luid>(device_uuid::kLuid) == *identity.luid, "the LUIDs differ");
        t.expect_equal("the node mask", device.info<cl_uint>(device_uuid::kNodeMask), identity.node_mask);
    }
}

} // namespace
} // namespace clconform
