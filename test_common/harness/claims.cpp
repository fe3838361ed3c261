#include "harness/claims.hpp"

#include <algorithm>

namespace clconform::claims {
namespace {

/// For a feature that OpenCL 2.x requires and 3.0 made optional. The size is not checked, so that a wrong one fails the
/// case of that query and not all that ask for the feature.
template <class Value>
bool optional_since_3_0(const Device &device, cl_device_info query, Value mask = ~Value{0})
{
    if (device.version().major < 3)
        return device.version().major == 2;
    Value value = 0;
    CL_CHECK(clGetDeviceInfo(device.id(), query, sizeof value, &value, nullptr));
    return (value & mask) != 0;
}

} // namespace

bool images(const Device &device) { return device.has_images(); }

bool images_3d(const Device &device)
{
    const bool is_optional = device.is_embedded() && device.version() < Version{2, 0};
    return images(device) && (!is_optional || device.info<size_t>(CL_DEVICE_IMAGE3D_MAX_WIDTH) > 0);
}

bool read_write_images(const Device &device)
{
    return images(device) && optional_since_3_0<cl_uint>(device, CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS);
}

bool image_2d_from_buffer(const Device &device)
{
    return images(device) && (device.version().major == 2 || device.has_extension("cl_khr_image2d_from_buffer"));
}

bool image_3d_writes(const Device &device) { return images(device) && device.has_extension("cl_khr_3d_image_writes"); }
bool fp16(const Device &device) { return device.supports(Scalar::f16); }
bool fp64(const Device &device) { return device.supports(Scalar::f64); }
bool svm(const Device &device) { return device.svm() != 0; }
bool pipes(const Device &device) { return optional_since_3_0<cl_bool>(device, CL_DEVICE_PIPE_SUPPORT); }

bool device_queues(const Device &device)
{
    return optional_since_3_0<cl_bitfield>(device, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, CL_DEVICE_QUEUE_SUPPORTED);
}

bool replaceable_device_queue(const Device &device)
{
    return device.version() >= Version{2, 1} &&
           optional_since_3_0<cl_bitfield>(device, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES,
                                           CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT);
}

bool global_variables(const Device &device)
{
    return optional_since_3_0<size_t>(device, CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE);
}

bool generic_address_space(const Device &device)
{
    return optional_since_3_0<cl_bool>(device, CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT);
}

bool non_uniform_groups(const Device &device)
{
    return optional_since_3_0<cl_bool>(device, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT);
}

bool collective_functions(const Device &device)
{
    return optional_since_3_0<cl_bool>(device, CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT);
}

bool sub_groups(const Device &device)
{
    return device.version() >= Version{2, 1} && device.info<cl_uint>(CL_DEVICE_MAX_NUM_SUB_GROUPS) > 0;
}

bool intermediate_languages(const Device &device)
{
    return (device.version() >= Version{2, 1} || device.has_extension("cl_khr_il_program")) &&
           !device.info<std::string>(CL_DEVICE_IL_VERSION).empty();
}

bool compiler(const Device &device) { return device.info<cl_bool>(CL_DEVICE_COMPILER_AVAILABLE) != CL_FALSE; }
bool linker(const Device &device) { return device.info<cl_bool>(CL_DEVICE_LINKER_AVAILABLE) != CL_FALSE; }

bool native_kernels(const Device &device)
{
    return (device.info<cl_device_exec_capabilities>(CL_DEVICE_EXECUTION_CAPABILITIES) & CL_EXEC_NATIVE_KERNEL) != 0;
}

bool timers(const Device &device)
{
    return platform_version(device) >= Version{2, 1} &&
           of_platform<cl_ulong>(device, CL_PLATFORM_HOST_TIMER_RESOLUTION) > 0;
}

Version platform_version(const Device &device)
{
    return Version::parse(of_platform<std::string>(device, CL_PLATFORM_VERSION), "OpenCL ");
}

bool platform_has_extension(const Device &device, std::string_view name)
{
    return std::ranges::count(split(of_platform<std::string>(device, CL_PLATFORM_EXTENSIONS)), name) > 0;
}

} // namespace clconform::claims

namespace clconform::needs {

constexpr auto kVersioning = "cl_khr_extended_versioning";

Need pipes() { return that("pipes", claims::pipes); }

Need device_queues()
{
    // Tests create such queues, so the number that the device allows decides.
    return that("on-device queues", [](const Device &device) {
        return device.version().major >= 2 && device.info<cl_uint>(CL_DEVICE_MAX_ON_DEVICE_QUEUES) > 0;
    });
}

Need native_kernels() { return that("native kernels", claims::native_kernels); }
Need non_uniform_groups() { return that("non-uniform work-groups", claims::non_uniform_groups); }
Need images_from_buffers() { return that("2D images from buffers", claims::image_2d_from_buffer); }
Need linker() { return that("a linker", claims::linker); }
Need timers() { return that("device and host timer synchronization", claims::timers); }

Need versioned_device()
{
    return that(fmt::format("OpenCL 3.0 or {}", kVersioning), [](const Device &device) {
        return device.version() >= Version{3, 0} || device.has_extension(kVersioning);
    });
}

Need versioned_platform()
{
    return that(fmt::format("a platform with OpenCL 3.0 or {}", kVersioning), [](const Device &device) {
        return claims::platform_version(device) >= Version{3, 0} || claims::platform_has_extension(device, kVersioning);
    });
}

Need version_before(unsigned major, unsigned minor)
{
    const Version end{major, minor};
    return that("a version before OpenCL " + end.text(), [=](const Device &device) { return device.version() < end; });
}

Need without(const std::string &what, Need need)
{
    return that("a device without " + what,
                [need = std::move(need)](const Device &device) { return need(device).has_value(); });
}

Need without_extension(const std::string &name) { return without(name, extension(name)); }

} // namespace clconform::needs
