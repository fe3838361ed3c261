// The queries of a platform, and those of a device that are not limits.

#include "harness/claims.hpp"
#include "opencl/extensions/device_queries.hpp"
#include "opencl/extensions/device_uuid.hpp"
#include "queries/subject.hpp"

#include <algorithm>
#include <bit>

namespace clconform::queries {
namespace {

using namespace answers;
using namespace device_queries;
using needs::extension;
using needs::version;

constexpr size_t kUint = sizeof(cl_uint), kUlong = sizeof(cl_ulong), kSize = sizeof(size_t);

std::function<Answer(const Device &)> always(Answer answer)
{
    return [answer = std::move(answer)](const Device &) { return answer; };
}

/// One answer for a device that has a feature, and zero for any other.
std::function<Answer(const Device &)> with(claims::Claim claim, Answer answer)
{
    return [claim, answer = std::move(answer)](const Device &device) {
        return claim(device) ? answer : exactly(Bytes(answer.unit));
    };
}

Answer profile() { return text_among({"FULL_PROFILE", "EMBEDDED_PROFILE"}); }

/// The padding of a name is not part of the answer, so it need not be the same twice.
Answer named_versions()
{
    const auto judge = [](const Bytes &value) -> std::optional<std::string> {
        for (size_t at = 0; at < value.size(); at += sizeof(cl_name_version)) {
            const auto name =
                std::span(value).subspan(at + offsetof(cl_name_version, name), CL_NAME_VERSION_MAX_NAME_SIZE);
            if (name.front() == std::byte{0} || std::ranges::count(name, std::byte{0}) == 0)
                return fmt::format("name {} is empty or has no terminating null", at / sizeof(cl_name_version));
        }
        return std::nullopt;
    };
    return {sizeof(cl_name_version), true, judge, true};
}

Answer device_type()
{
    return one_of(sizeof(cl_device_type),
                  {CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ACCELERATOR, CL_DEVICE_TYPE_CUSTOM});
}

/// Before OpenCL 3.0 the type could be a combination.
Answer type_of(const Device &device)
{
    return device.version() >= Version{3, 0} ? device_type() : between(sizeof(cl_device_type), 1);
}

Answer single_config(const Device &device)
{
    if (!device.is_embedded())
        return flags(CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN);
    return number(kUlong, "CL_FP_ROUND_TO_ZERO or CL_FP_ROUND_TO_NEAREST",
                  [](uint64_t bits) { return (bits & (CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_NEAREST)) != 0; });
}

Answer double_config(const Device &device)
{
    const cl_bitfield directed = device.version() < Version{2, 0} ? CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF : 0;
    return with(claims::fp64,
                flags(CL_FP_FMA | CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN | CL_FP_DENORM | directed))(device);
}

Answer half_config()
{
    return number(kUlong, "CL_FP_ROUND_TO_ZERO, or CL_FP_ROUND_TO_NEAREST and CL_FP_INF_NAN", [](uint64_t bits) {
        constexpr uint64_t kNearest = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN;
        return (bits & CL_FP_ROUND_TO_ZERO) != 0 || (bits & kNearest) == kNearest;
    });
}

Answer atomic_capabilities(cl_bitfield required)
{
    return number(kUlong, fmt::format("the flags {:#x}, and with each order and scope all weaker ones", required),
                  [required](uint64_t bits) {
                      const auto implies = [bits](uint64_t strong, uint64_t weak) {
                          return (bits & strong) == 0 || (bits & weak) != 0;
                      };
                      return (bits & required) == required &&
                             implies(CL_DEVICE_ATOMIC_ORDER_SEQ_CST, CL_DEVICE_ATOMIC_ORDER_ACQ_REL) &&
                             implies(CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES, CL_DEVICE_ATOMIC_SCOPE_DEVICE);
                  });
}

Answer true_if(bool is_required) { return is_required ? is(cl_bool{CL_TRUE}) : boolean(); }

Answer forward_progress(const Device &device)
{
    return device.has_sub_groups() ? true_if(device.has_extension("cl_khr_subgroups")) : is(cl_bool{CL_FALSE});
}

Answer partition_schemes(const Device &device)
{
    const bool can_be_split = device.info<cl_uint>(CL_DEVICE_PARTITION_MAX_SUB_DEVICES) >= 2;
    const auto judge = [can_be_split](const Bytes &value) -> std::optional<std::string> {
        if (value.empty())
            return "it lists no scheme, not even 0";
        if (!can_be_split && value != bytes_of(cl_device_partition_property{0}))
            return "it lists a scheme, but the device cannot have two sub-devices";
        return std::nullopt;
    };
    return {sizeof(cl_device_partition_property), true, judge};
}

Answer no_partition()
{
    return among(sizeof(cl_device_partition_property), {{}, bytes_of(cl_device_partition_property{0})});
}

Answer dot_product_inputs(const Device &device)
{
    const bool has_vectors = device.extension_version("cl_khr_integer_dot_product").value_or(Version{}).major >= 2;
    return flags(kDotProductPacked | (has_vectors ? kDotProductVector : 0));
}

Answer accelerations()
{
    const auto judge = [](const Bytes &value) {
        std::array<cl_bool, kAccelerationMembers> members{};
        std::memcpy(members.data(), value.data(), sizeof members);
        return std::ranges::max(members) <= CL_TRUE ? std::nullopt
                                                    : std::optional<std::string>("a member is not a cl_bool");
    };
    return {kAccelerationMembers * sizeof(cl_bool), false, judge};
}

bool has_luid(const Device &device) { return device.info<cl_bool>(device_uuid::kLuidValid) != CL_FALSE; }

Answer luid(const Device &device)
{
    return has_luid(device) ? any(sizeof(device_uuid::Luid)) : changing(any(sizeof(device_uuid::Luid)));
}

Answer node_mask(const Device &device)
{
    return has_luid(device) ? number(kUint, "one bit", std::has_single_bit<uint64_t>) : changing(any(kUint));
}

std::vector<DeviceQuery> identity()
{
    const Need first = version(1, 0), versioned = needs::versioned_device();
    return {
        {NAMED(CL_DEVICE_TYPE), first, type_of},
        {NAMED(CL_DEVICE_VENDOR_ID), first, always(between(kUint, 1))},
        {NAMED(CL_DEVICE_PLATFORM), first, [](const Device &device) { return is(device.platform()); }},
        {NAMED(CL_DEVICE_NAME), first, always(text())},
        {NAMED(CL_DEVICE_VENDOR), first, always(text())},
        {NAMED(CL_DRIVER_VERSION), first, always(text())},
        {NAMED(CL_DEVICE_PROFILE), first, always(profile())},
        {NAMED(CL_DEVICE_VERSION), first, always(text())},
        {NAMED(CL_DEVICE_NUMERIC_VERSION), versioned, always(any(sizeof(cl_version)))},
        {NAMED(CL_DEVICE_OPENCL_C_VERSION), version(1, 1), always(text())},
        {NAMED(CL_DEVICE_OPENCL_C_ALL_VERSIONS), version(3, 0), always(named_versions())},
        {NAMED(CL_DEVICE_OPENCL_C_FEATURES), version(3, 0), always(named_versions())},
        {NAMED(CL_DEVICE_EXTENSIONS), first, always(text())},
        {NAMED(CL_DEVICE_EXTENSIONS_WITH_VERSION), versioned, always(named_versions())},
        {NAMED(CL_DEVICE_IL_VERSION), version(2, 1), always(text())},
        {NAMED(CL_DEVICE_ILS_WITH_VERSION), versioned, always(named_versions())},
        {NAMED(CL_DEVICE_BUILT_IN_KERNELS), version(1, 2), always(text())},
        {NAMED(CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION), versioned, always(named_versions())},
        {NAMED(CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED), version(3, 0), always(text())},
        {NAMED(CL_DEVICE_PARENT_DEVICE), version(1, 2), always(is(cl_device_id{}))},
        {NAMED(CL_DEVICE_PARTITION_PROPERTIES), version(1, 2), partition_schemes},
        {NAMED(CL_DEVICE_PARTITION_AFFINITY_DOMAIN), version(1, 2), always(flags(0))},
        {NAMED(CL_DEVICE_PARTITION_TYPE), version(1, 2), always(no_partition())},
        {NAMED(CL_DEVICE_REFERENCE_COUNT), version(1, 2), always(is(cl_uint{1}))},
    };
}

std::vector<DeviceQuery> hardware()
{
    const Need first = version(1, 0), second = version(1, 1);
    const Answer width = between(kUint, 1);
    // An embedded device may lack 64-bit integers, and the text gives no width for that.
    const auto long_width = [](const Device &device) { return between(kUint, device.supports(Scalar::i64) ? 1 : 0); };
    return {
        {NAMED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR), first, always(width)},
        {NAMED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT), first, always(width)},
        {NAMED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT), first, always(width)},
        {NAMED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG), first, long_width},
        {NAMED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT), first, always(width)},
        {NAMED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE), first, with(claims::fp64, any(kUint))},
        {NAMED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF), second, with(claims::fp16, any(kUint))},
        {NAMED(CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR), second, always(width)},
        {NAMED(CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT), second, always(width)},
        {NAMED(CL_DEVICE_NATIVE_VECTOR_WIDTH_INT), second, always(width)},
        {NAMED(CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG), second, long_width},
        {NAMED(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT), second, always(width)},
        {NAMED(CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE), second, with(claims::fp64, any(kUint))},
        {NAMED(CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF), second, with(claims::fp16, any(kUint))},
        {NAMED(CL_DEVICE_MAX_CLOCK_FREQUENCY), first, always(changing(any(kUint)))},
        {NAMED(CL_DEVICE_ADDRESS_BITS), first, always(one_of(kUint, {32, 64}))},
        {NAMED(CL_DEVICE_GLOBAL_MEM_CACHE_TYPE), first,
         always(one_of(kUint, {CL_NONE, CL_READ_ONLY_CACHE, CL_READ_WRITE_CACHE}))},
        {NAMED(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE), first, always(any(kUint))},
        {NAMED(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE), first, always(any(kUlong))},
        {NAMED(CL_DEVICE_LOCAL_MEM_TYPE), first, always(one_of(kUint, {CL_LOCAL, CL_GLOBAL}))},
        {NAMED(CL_DEVICE_ERROR_CORRECTION_SUPPORT), first, always(boolean())},
        {NAMED(CL_DEVICE_HOST_UNIFIED_MEMORY), second, always(boolean())},
        {NAMED(CL_DEVICE_PROFILING_TIMER_RESOLUTION), first,
         [](const Device &device) { return between(kSize, claims::timers(device) ? 1 : 0); }},
        {NAMED(CL_DEVICE_ENDIAN_LITTLE), first, always(boolean())},
        {NAMED(CL_DEVICE_AVAILABLE), first, always(boolean())},
        {NAMED(CL_DEVICE_PREFERRED_INTEROP_USER_SYNC), version(1, 2), always(boolean())},
        {NAMED(CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT), version(2, 0), always(any(kUint))},
        {NAMED(CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT), version(2, 0), always(any(kUint))},
        {NAMED(CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT), version(2, 0), always(any(kUint))},
        {NAMED(CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE), version(3, 0), always(between(kSize, 1))},
    };
}

std::vector<DeviceQuery> capabilities()
{
    const Need first = version(1, 0), third = version(3, 0);
    constexpr cl_bitfield kLeastAtomics = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP;
    return {
        {NAMED(CL_DEVICE_IMAGE_SUPPORT), first, always(boolean())},
        {NAMED(CL_DEVICE_SINGLE_FP_CONFIG), first, single_config},
        {NAMED(CL_DEVICE_DOUBLE_FP_CONFIG), version(1, 2), double_config},
        {NAMED(CL_DEVICE_COMPILER_AVAILABLE), first,
         [](const Device &device) { return true_if(!device.is_embedded()); }},
        {NAMED(CL_DEVICE_LINKER_AVAILABLE), version(1, 2),
         [](const Device &device) { return true_if(!device.is_embedded() || claims::compiler(device)); }},
        {NAMED(CL_DEVICE_EXECUTION_CAPABILITIES), first, always(flags(CL_EXEC_KERNEL))},
        {NAMED(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES), first, always(flags(CL_QUEUE_PROFILING_ENABLE))},
        {NAMED(CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES), version(2, 0),
         with(claims::device_queues, flags(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE))},
        {NAMED(CL_DEVICE_SVM_CAPABILITIES), version(2, 0),
         [](const Device &device) {
             return flags(device.version().major == 2 ? CL_DEVICE_SVM_COARSE_GRAIN_BUFFER : 0);
         }},
        {NAMED(CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS), version(2, 1), forward_progress},
        {NAMED(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES), third, always(atomic_capabilities(kLeastAtomics))},
        {NAMED(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES), third,
         always(atomic_capabilities(kLeastAtomics | CL_DEVICE_ATOMIC_ORDER_ACQ_REL))},
        {NAMED(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT), third, always(boolean())},
        {NAMED(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT), third, always(boolean())},
        {NAMED(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT), third, always(boolean())},
        {NAMED(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES), third, with(claims::device_queues, flags(0))},
        {NAMED(CL_DEVICE_PIPE_SUPPORT), third, always(boolean())},
    };
}

Need core_in_3_1(const std::string &name, Version revision = {})
{
    return needs::that(fmt::format("OpenCL 3.1 or {}{}", name, revision.major > 0 ? " " + revision.text() : ""),
                       [=](const Device &device) {
                           return device.version() >= Version{3, 1} ||
                                  (device.has_extension(name) &&
                                   device.extension_version(name).value_or(Version{}) >= revision);
                       });
}

std::vector<DeviceQuery> extensions()
{
    const Need uuid = core_in_3_1(device_uuid::kExtension), spirv = core_in_3_1("cl_khr_spirv_queries");
    const Need dot = core_in_3_1("cl_khr_integer_dot_product");
    const Need dot_2 = core_in_3_1("cl_khr_integer_dot_product", {2, 0});
    return {
        {"CL_DEVICE_UUID", device_uuid::kDeviceUuid, uuid, always(any(sizeof(device_uuid::Uuid)))},
        {"CL_DRIVER_UUID", device_uuid::kDriverUuid, uuid, always(any(sizeof(device_uuid::Uuid)))},
        {"CL_DEVICE_LUID_VALID", device_uuid::kLuidValid, uuid, always(boolean())},
        {"CL_DEVICE_LUID", device_uuid::kLuid, uuid, luid},
        {"CL_DEVICE_NODE_MASK", device_uuid::kNodeMask, uuid, node_mask},
        {"CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES", kDotProductCapabilities, dot, dot_product_inputs},
        {"CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT", kDotProductAcceleration, dot_2,
         always(accelerations())},
        {"CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED", kPackedDotProductAcceleration, dot_2,
         always(accelerations())},
        {"CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS", kSpirvInstructionSets, spirv,
         always(changing(list(sizeof(char *))))},
        {"CL_DEVICE_SPIRV_EXTENSIONS", kSpirvExtensions, spirv, always(changing(list(sizeof(char *))))},
        {"CL_DEVICE_SPIRV_CAPABILITIES", kSpirvCapabilities, spirv, always(list(kUint))},
        {"CL_DEVICE_HALF_FP_CONFIG", kHalfFloatConfig, extension("cl_khr_fp16"), always(half_config())},
        {"CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR", kNumericCVersion, extension("cl_khr_extended_versioning"),
         always(any(sizeof(cl_version)))},
        {"CL_DEVICE_PCI_BUS_INFO_KHR", kPciBusInfo, extension("cl_khr_pci_bus_info"), always(any(4 * kUint))},
        {"CL_DEVICE_SPIR_VERSIONS", kSpirVersions, extension("cl_khr_spir"), always(text())},
        {"CL_DEVICE_MAX_NAMED_BARRIER_COUNT_KHR", kMaxNamedBarriers, extension("cl_khr_subgroup_named_barrier"),
         always(between(kUint, 8))},
        {"CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT", kCxxVersion, extension("cl_ext_cxx_for_opencl"),
         always(any(sizeof(cl_version)))},
    };
}

} // namespace

std::vector<DeviceQuery> platform_queries()
{
    const Need first = version(1, 0), versioned = needs::versioned_platform();
    const Need has_timer_query = needs::that("an OpenCL 2.1 platform", [](const Device &device) {
        return claims::platform_version(device) >= Version{2, 1};
    });
    const Need is_installable = needs::that("cl_khr_icd on the platform", [](const Device &device) {
        return claims::platform_has_extension(device, "cl_khr_icd");
    });
    return {
        {NAMED(CL_PLATFORM_PROFILE), first,
         [](const Device &device) { return device.is_embedded() ? profile() : text_among({"FULL_PROFILE"}); }},
        {NAMED(CL_PLATFORM_VERSION), first, always(text())},
        {NAMED(CL_PLATFORM_NUMERIC_VERSION), versioned, always(any(sizeof(cl_version)))},
        {NAMED(CL_PLATFORM_NAME), first, always(text())},
        {NAMED(CL_PLATFORM_VENDOR), first, always(text())},
        {NAMED(CL_PLATFORM_EXTENSIONS), first, always(text())},
        {NAMED(CL_PLATFORM_EXTENSIONS_WITH_VERSION), versioned, always(named_versions())},
        {NAMED(CL_PLATFORM_HOST_TIMER_RESOLUTION), has_timer_query,
         [](const Device &device) { return between(kUlong, claims::platform_version(device).major == 2 ? 1 : 0); }},
        {"CL_PLATFORM_ICD_SUFFIX_KHR", kIcdSuffix, is_installable, always(text())},
    };
}

std::vector<DeviceQuery> device_properties()
{
    return concatenated({identity(), hardware(), capabilities(), extensions()});
}

} // namespace clconform::queries
