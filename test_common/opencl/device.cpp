#include "opencl/device.hpp"

#include "core/text.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace clconform {
namespace {

constexpr cl_device_info kHalfFloatConfig = 0x1033; // CL_DEVICE_HALF_FP_CONFIG

std::optional<Version> find_named(const std::vector<cl_name_version> &list, std::string_view name)
{
    for (const cl_name_version &item : list)
        if (name == std::string_view(item.name, strnlen(item.name, sizeof item.name)))
            return Version::unpack(item.version);
    return std::nullopt;
}

} // namespace

Device::Device(cl_device_id id)
    : id_(id), platform_(info<cl_platform_id>(CL_DEVICE_PLATFORM)),
      version_(Version::parse(info<std::string>(CL_DEVICE_VERSION), "OpenCL "))
{
}

Getter Device::getter(cl_device_info parameter) const
{
    return [id = id_, parameter](size_t size, void *value, size_t *size_ret) {
        return clGetDeviceInfo(id, parameter, size, value, size_ret);
    };
}

std::string Device::query_name(cl_device_info parameter) { return fmt::format("clGetDeviceInfo({:#x})", parameter); }

bool Device::has_extension(std::string_view name) const
{
    return std::ranges::count(split(info<std::string>(CL_DEVICE_EXTENSIONS)), name) > 0;
}

std::optional<Version> Device::extension_version(std::string_view name) const
{
    if (version_ < Version{3, 0} && !has_extension("cl_khr_extended_versioning"))
        return std::nullopt;
    return find_named(info<std::vector<cl_name_version>>(CL_DEVICE_EXTENSIONS_WITH_VERSION), name);
}

bool Device::has_feature(std::string_view name) const
{
    if (version_ < Version{3, 0})
        return has_feature_before_3_0(name);
    return find_named(info<std::vector<cl_name_version>>(CL_DEVICE_OPENCL_C_FEATURES), name).has_value();
}

bool Device::has_feature_before_3_0(std::string_view name) const
{
    const bool c_2_0 = c_versions().back() >= Version{2, 0};
    if (name == "__opencl_c_images")
        return has_images();
    if (name == "__opencl_c_fp64")
        return supports(Scalar::f64);
    if (name == "__opencl_c_int64")
        return supports(Scalar::i64);
    if (name == "__opencl_c_subgroups")
        return has_sub_groups();
    if (name == "__opencl_c_3d_image_writes")
        return has_extension("cl_khr_3d_image_writes");
    if (name == "__opencl_c_read_write_images")
        return c_2_0 && has_images();
    constexpr std::string_view kCoreInC20[] = {
        "__opencl_c_atomic_order_acq_rel",
        "__opencl_c_atomic_order_seq_cst",
        "__opencl_c_atomic_scope_device",
        "__opencl_c_atomic_scope_all_devices",
        "__opencl_c_device_enqueue",
        "__opencl_c_generic_address_space",
        "__opencl_c_pipes",
        "__opencl_c_program_scope_global_variables",
        "__opencl_c_work_group_collective_functions",
    };
    return c_2_0 && std::ranges::count(kCoreInC20, name) > 0;
}

std::vector<Version> Device::c_versions() const
{
    std::vector<Version> versions;
    if (version_ >= Version{3, 0}) {
        for (const cl_name_version &item : info<std::vector<cl_name_version>>(CL_DEVICE_OPENCL_C_ALL_VERSIONS))
            versions.push_back(Version::unpack(item.version));
    } else {
        const Version newest = Version::parse(info<std::string>(CL_DEVICE_OPENCL_C_VERSION), "OpenCL C ");
        for (const Version known : {Version{1, 0}, Version{1, 1}, Version{1, 2}, Version{2, 0}})
            if (known <= newest)
                versions.push_back(known);
    }
    if (versions.empty())
        throw Failure("the device reports no OpenCL C version");
    std::ranges::sort(versions);
    return versions;
}

bool Device::is_embedded() const { return info<std::string>(CL_DEVICE_PROFILE) == "EMBEDDED_PROFILE"; }
bool Device::has_images() const { return info<cl_bool>(CL_DEVICE_IMAGE_SUPPORT) != CL_FALSE; }

bool Device::has_sub_groups() const
{
    return has_extension("cl_khr_subgroups") ||
           (version_ >= Version{2, 1} && info<cl_uint>(CL_DEVICE_MAX_NUM_SUB_GROUPS) > 0);
}

bool Device::supports(Scalar scalar) const
{
    if (scalar == Scalar::f16)
        return has_extension("cl_khr_fp16");
    if (scalar == Scalar::f64)
        return has_extension("cl_khr_fp64");
    if (scalar == Scalar::i64 || scalar == Scalar::u64)
        return !is_embedded() || has_extension("cles_khr_int64");
    return true;
}

cl_device_fp_config Device::float_config(Scalar scalar) const
{
    return info<cl_device_fp_config>(scalar == Scalar::f16   ? kHalfFloatConfig
                                     : scalar == Scalar::f32 ? CL_DEVICE_SINGLE_FP_CONFIG
                                                             : CL_DEVICE_DOUBLE_FP_CONFIG);
}

cl_device_svm_capabilities Device::svm() const
{
    if (version_ < Version{2, 0})
        return 0;
    const auto capabilities = info<cl_device_svm_capabilities>(CL_DEVICE_SVM_CAPABILITIES);
    if (version_.major == 2 && (capabilities & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER) == 0)
        throw Failure("an OpenCL 2.x device must support coarse-grain SVM, and this one does not");
    return capabilities;
}

cl_command_queue_properties Device::queue_properties() const
{
    return info<cl_command_queue_properties>(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES);
}

void *Device::entry_address(const char *name, Where where) const
{
    void *const address = clGetExtensionFunctionAddressForPlatform(platform_, name);
    if (address == nullptr)
        throw Failure(fmt::format("the platform has no entry point for {}", name), where);
    return address;
}

Context Device::create_context() const
{
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform_),
                                                0};
    return CL_CREATE(clCreateContext, properties, 1, &id_, nullptr, nullptr);
}

Queue Device::create_queue(cl_context context, cl_command_queue_properties properties) const
{
    if (version_ < Version{2, 0})
        return CL_CREATE(clCreateCommandQueue, context, id_, properties);
    const cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, properties, 0};
    return CL_CREATE(clCreateCommandQueueWithProperties, context, id_, properties == 0 ? nullptr : list);
}

} // namespace clconform
