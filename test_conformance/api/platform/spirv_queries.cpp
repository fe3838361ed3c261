// What a device says of its SPIR-V environment.

#include "harness/claims.hpp"
#include "opencl/extensions/device_queries.hpp"

#include <algorithm>

namespace clconform {
namespace {

using namespace device_queries;

constexpr auto kSpec = "api:cl_khr_spirv_queries env:required-capabilities env:opencl_extensions";

using Condition = std::function<bool(const Device &)>;

bool always(const Device &) { return true; }

Condition with_spirv(unsigned minor, Condition condition)
{
    return [minor, condition = std::move(condition)](const Device &device) {
        const auto versions = split(device.info<std::string>(CL_DEVICE_IL_VERSION));
        return std::ranges::count(versions, fmt::format("SPIR-V_1.{}", minor)) > 0 && condition(device);
    };
}

Condition extension(const char *name)
{
    return [name](const Device &device) { return device.has_extension(name); };
}

Condition dot_product(cl_bitfield input)
{
    return [input](const Device &device) {
        return device.has_extension("cl_khr_integer_dot_product") &&
               (device.info<cl_bitfield>(kDotProductCapabilities) & input) != 0;
    };
}

struct Capability {
    const char *name;
    cl_uint token;
    Condition is_required;
    /// The capability that it declares implicitly, or 0.
    cl_uint parent = 0;
    /// The SPIR-V extension that defines it.
    const char *extension = nullptr;
};

constexpr cl_uint kKernel = 6, kInt64 = 11, kImageBasic = 13, kPipes = 17, kDeviceEnqueue = 19, kAddresses = 4;
constexpr cl_uint kInt8 = 39, kSampled1D = 43, kSampledBuffer = 46, kNonUniform = 61;

std::vector<Capability> capabilities()
{
    const auto has_groups = [](const Device &device) {
        return claims::sub_groups(device) || claims::collective_functions(device);
    };
    return {
        {"Addresses", kAddresses, always},
        {"Linkage", 5, always},
        {"Kernel", kKernel, always},
        {"Vector16", 7, always, kKernel},
        {"Float16Buffer", 8, always, kKernel},
        {"Int16", 22, always},
        {"Int8", kInt8, always},
        {"Int64", kInt64, [](const Device &device) { return device.supports(Scalar::i64); }},
        {"Float16", 9, claims::fp16},
        {"Float64", 10, claims::fp64},
        {"Int64Atomics", 12, extension("cl_khr_int64_base_atomics"), kInt64},
        {"ImageBasic", kImageBasic, claims::images, kKernel},
        {"ImageReadWrite", 14, claims::read_write_images, kImageBasic},
        {"ImageMipmap", 15, extension("cl_khr_mipmap_image_writes"), kImageBasic},
        {"LiteralSampler", 20, claims::images, kKernel},
        {"Sampled1D", kSampled1D, claims::images},
        {"Image1D", 44, claims::images, kSampled1D},
        {"SampledBuffer", kSampledBuffer, claims::images},
        {"ImageBuffer", 47, claims::images, kSampledBuffer},
        {"Pipes", kPipes, claims::pipes, kKernel},
        {"Groups", 18, has_groups},
        {"DeviceEnqueue", kDeviceEnqueue, claims::device_queues, kKernel},
        {"GenericPointer", 38, claims::generic_address_space, kAddresses},
        {"SubgroupDispatch", 58, with_spirv(1, claims::sub_groups)},
        {"NamedBarrier", 59, with_spirv(1, extension("cl_khr_subgroup_named_barrier")), kKernel},
        {"PipeStorage", 60, with_spirv(1, [](const Device &device) { return device.version() == Version{2, 2}; }),
         kPipes},
        {"GroupNonUniform", kNonUniform, with_spirv(3, extension("cl_khr_subgroup_non_uniform_vote"))},
        {"GroupNonUniformVote", 62, with_spirv(3, extension("cl_khr_subgroup_non_uniform_vote")), kNonUniform},
        {"GroupNonUniformArithmetic", 63, with_spirv(3, extension("cl_khr_subgroup_non_uniform_arithmetic")),
         kNonUniform},
        {"GroupNonUniformBallot", 64, with_spirv(3, extension("cl_khr_subgroup_ballot")), kNonUniform},
        {"GroupNonUniformShuffle", 65, with_spirv(3, extension("cl_khr_subgroup_shuffle")), kNonUniform},
        {"GroupNonUniformShuffleRelative", 66, with_spirv(3, extension("cl_khr_subgroup_shuffle_relative")),
         kNonUniform},
        {"GroupNonUniformClustered", 67, with_spirv(3, extension("cl_khr_subgroup_clustered_reduce")), kNonUniform},
        {"ShaderClockKHR", 5055, extension("cl_khr_kernel_clock"), 0, "SPV_KHR_shader_clock"},
        {"ExpectAssumeKHR", 5629, extension("cl_khr_expect_assume"), 0, "SPV_KHR_expect_assume"},
        {"DotProductInput4x8Bit", 6017, dot_product(kDotProductVector), kInt8},
        {"DotProductInput4x8BitPacked", 6018, dot_product(kDotProductPacked)},
        {"DotProduct", 6019, extension("cl_khr_integer_dot_product")},
        {"BitInstructions", 6025, extension("cl_khr_extended_bit_ops"), 0, "SPV_KHR_bit_instructions"},
        {"GroupNonUniformRotateKHR", 6026, extension("cl_khr_subgroup_rotate"), kNonUniform, "SPV_KHR_subgroup_rotate"},
        {"GroupUniformArithmeticKHR", 6400, extension("cl_khr_work_group_uniform_arithmetic"), 0,
         "SPV_KHR_uniform_group_instructions"},
    };
}

/// An extension or an instruction set.
struct Name {
    const char *name;
    cl_device_info list;
    Condition is_required;
};

std::vector<Name> names()
{
    return {
        {"OpenCL.std", kSpirvInstructionSets, always},
        {"OpenCL.DebugInfo.100", kSpirvInstructionSets, extension("cl_khr_spirv_extended_debug_info")},
        {"SPV_KHR_bit_instructions", kSpirvExtensions, extension("cl_khr_extended_bit_ops")},
        {"SPV_KHR_expect_assume", kSpirvExtensions, extension("cl_khr_expect_assume")},
        {"SPV_KHR_integer_dot_product", kSpirvExtensions, extension("cl_khr_integer_dot_product")},
        {"SPV_KHR_linkonce_odr", kSpirvExtensions, extension("cl_khr_spirv_linkonce_odr")},
        {"SPV_KHR_no_integer_wrap_decoration", kSpirvExtensions, extension("cl_khr_spirv_no_integer_wrap_decoration")},
        {"SPV_KHR_shader_clock", kSpirvExtensions, extension("cl_khr_kernel_clock")},
        {"SPV_KHR_subgroup_rotate", kSpirvExtensions, extension("cl_khr_subgroup_rotate")},
        {"SPV_KHR_uniform_group_instructions", kSpirvExtensions, extension("cl_khr_work_group_uniform_arithmetic")},
    };
}

bool lists_name(const Device &device, cl_device_info list, std::string_view name)
{
    return std::ranges::any_of(device.info<std::vector<const char *>>(list),
                               [&](const char *listed) { return listed != nullptr && listed == name; });
}

Needs needs_spirv_queries()
{
    return {needs::extension("cl_khr_spirv_queries"), needs::that("SPIR-V", claims::intermediate_languages)};
}

REGISTER_TEST(
    spirv_required, .spec = kSpec,
    .rule = "A device lists the SPIR-V capabilities, extensions and instruction sets that its features require.",
    .needs = needs_spirv_queries())
{
    const auto listed = t.device().info<std::vector<cl_uint>>(kSpirvCapabilities);
    for (const Capability &capability : capabilities())
        if (capability.is_required(t.device()))
            t.expect(std::ranges::count(listed, capability.token) > 0, "the capability {} is not listed",
                     capability.name);
    for (const Name &name : names())
        if (name.is_required(t.device()))
            t.expect(lists_name(t.device(), name.list, name.name), "{} is not listed", name.name);
}

REGISTER_TEST(spirv_dependencies, .spec = kSpec,
              .rule = "A listed SPIR-V capability comes with the capability and the extension that it depends on.",
              .needs = needs_spirv_queries())
{
    const auto listed = t.device().info<std::vector<cl_uint>>(kSpirvCapabilities);
    for (const Capability &capability : capabilities()) {
        if (std::ranges::count(listed, capability.token) == 0)
            continue;
        t.expect(capability.parent == 0 || std::ranges::count(listed, capability.parent) > 0,
                 "{} is listed without the capability {}", capability.name, capability.parent);
        if (capability.extension != nullptr)
            t.expect(lists_name(t.device(), kSpirvExtensions, capability.extension), "{} is listed without {}",
                     capability.name, capability.extension);
    }
}

} // namespace
} // namespace clconform
