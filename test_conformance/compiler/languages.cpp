// Each -cl-std, and the macros that must agree with the device's claims under it.

#include "programs.hpp"

#include <algorithm>

namespace clconform::compiler {
namespace {

bool has_language(const Device &device, Version version)
{
    return std::ranges::any_of(device.c_versions(),
                               [&](Version has) { return has.major == version.major && has.minor == version.minor; });
}

struct Language {
    std::string name;
    Version version;
    Needs needs;

    std::string option() const { return "-cl-std=CL" + version.text(); }
};

/// From `oldest` on, for devices that have them or else for those that do not.
std::vector<Language> languages(Version oldest, bool is_supported = true)
{
    std::vector<Language> rows;
    for (const Version version : {Version{1, 1}, Version{1, 2}, Version{2, 0}, Version{3, 0}, Version{3, 1}})
        if (version >= oldest)
            rows.push_back(
                {fmt::format("{}_{}", version.major, version.minor),
                 version,
                 {needs::compiler(),
                  needs::that(fmt::format("{}OpenCL C {}", is_supported ? "" : "a device without ", version.text()),
                              [=](const Device &device) { return has_language(device, version) == is_supported; })}});
    return rows;
}

REGISTER_TEST_OVER(language_unsupported, row, combine(kRoutes, languages({2, 0}, false)),
                   .spec = "api:opencl-c-version", .rule = "A -cl-std that the device does not list fails to compile.")
{
    const auto &[route, language] = row;
    t.expect_status(route.call(), route.translate(create_program(t.context(), answering("1")), language.option()),
                    {route.failure(), route.invalid_options()});
}

REGISTER_TEST_OVER(language_version, language, languages({1, 2}), .spec = "api:opencl-c-version",
                   .rule = "Each listed -cl-std selects that language, with the device's image macro, when compiling "
                           "separately too.")
{
    Conditions conditions{
        fmt::format("__OPENCL_C_VERSION__ == {}", 100 * language.version.major + 10 * language.version.minor)};
    conditions.add(t.device().has_images() ? "__IMAGE_SUPPORT__ == 1" : "!defined(__IMAGE_SUPPORT__)");
    conditions.expect_true(t, kCompile.make(t, conditions.source(), language.option()));
}

/// Extensions that change the language, by the oldest OpenCL C in which they must all be usable.
constexpr std::pair<Version, std::string_view> kLanguageExtensions[] = {
    {{1, 1},
     "cl_khr_fp16 cl_khr_fp64 cl_khr_byte_addressable_store cl_khr_3d_image_writes cl_khr_int64_base_atomics "
     "cl_khr_int64_extended_atomics cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics "
     "cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics"},
    {{1, 2}, "cl_khr_gl_msaa_sharing"},
    {{3, 0},
     "cl_khr_async_work_group_copy_fence cl_khr_extended_async_copies cl_khr_extended_bit_ops "
     "cl_khr_integer_dot_product cl_khr_kernel_clock cl_khr_mipmap_image cl_khr_mipmap_image_writes "
     "cl_khr_srgb_image_writes cl_khr_subgroup_ballot cl_khr_subgroup_clustered_reduce "
     "cl_khr_subgroup_extended_types cl_khr_subgroup_non_uniform_arithmetic cl_khr_subgroup_non_uniform_vote "
     "cl_khr_subgroup_rotate cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative "
     "cl_khr_work_group_uniform_arithmetic"},
};

REGISTER_TEST_OVER(language_extension_macros, language, languages({1, 1}),
                   .spec = "c:preprocessor-directives-for-optional-extensions",
                   .rule = "Under each -cl-std, a language extension's macro is defined if and only if the device "
                           "reports the extension.")
{
    Conditions conditions;
    for (const auto &[oldest, names] : kLanguageExtensions)
        for (const std::string &name : split(names))
            if (const bool is_claimed = t.device().has_extension(name); language.version >= oldest || !is_claimed)
                conditions.add_defined(name, is_claimed);
    conditions.expect_true(t, kBuild.make(t, conditions.source(), language.option()));
}

/// The optional features, by what the device's other queries say of them.
std::vector<std::pair<std::string, bool>> features_by_query(const Device &device)
{
    const auto is_set = [&](cl_device_info name) { return device.info<cl_uint>(name) != 0; };
    const auto atomics = device.info<cl_device_atomic_capabilities>(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES);
    return {
        {"3d_image_writes", device.has_extension("cl_khr_3d_image_writes")},
        {"atomic_order_acq_rel", (atomics & CL_DEVICE_ATOMIC_ORDER_ACQ_REL) != 0},
        {"atomic_order_seq_cst", (atomics & CL_DEVICE_ATOMIC_ORDER_SEQ_CST) != 0},
        {"atomic_scope_device", (atomics & CL_DEVICE_ATOMIC_SCOPE_DEVICE) != 0},
        {"atomic_scope_all_devices", (atomics & CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES) != 0},
        {"device_enqueue", is_set(CL_DEVICE_MAX_ON_DEVICE_QUEUES)},
        {"fp64", device.supports(Scalar::f64)},
        {"generic_address_space", is_set(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT)},
        {"images", device.has_images()},
        {"int64", device.supports(Scalar::i64)},
        {"pipes", is_set(CL_DEVICE_PIPE_SUPPORT)},
        {"program_scope_global_variables", device.info<size_t>(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE) != 0},
        {"read_write_images", is_set(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS)},
        {"subgroups", is_set(CL_DEVICE_MAX_NUM_SUB_GROUPS)},
        {"work_group_collective_functions", is_set(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT)},
    };
}

REGISTER_TEST_OVER(language_feature_macros, language, languages({3, 0}),
                   .spec = "c:features api:opencl-3.0-backwards-compatibility",
                   .rule = "Each feature that the device lists is a macro of value 1, and the core features agree with "
                           "the queries for them.")
{
    Conditions conditions;
    for (const auto &[feature, is_claimed] : features_by_query(t.device()))
        conditions.add_defined("__opencl_c_" + feature, is_claimed);
    for (const cl_name_version &listed : t.device().info<std::vector<cl_name_version>>(CL_DEVICE_OPENCL_C_FEATURES)) {
        const std::string name(listed.name, strnlen(listed.name, sizeof listed.name));
        if (name.starts_with("__opencl_c_") && Version::unpack(listed.version) <= language.version)
            conditions.add(name + " == 1");
    }
    conditions.expect_true(t, kBuild.make(t, conditions.source(), language.option()));
}

REGISTER_TEST_OVER(language_feature_coupling, language, languages({3, 0}), .spec = "c:features",
                   .rule = "A feature's macro comes with the macros of the features that it builds on.")
{
    constexpr std::pair<std::string_view, std::string_view> kImplications[] = {
        {"3d_image_writes", "images"},
        {"read_write_images", "images"},
        {"pipes", "generic_address_space"},
        {"device_enqueue", "generic_address_space"},
        {"device_enqueue", "program_scope_global_variables"},
    };
    Conditions conditions;
    for (const auto &[feature, basis] : kImplications)
        conditions.add(fmt::format("!defined(__opencl_c_{}) || defined(__opencl_c_{})", feature, basis));
    if (t.device().info<cl_uint>(CL_DEVICE_ADDRESS_BITS) == 64 || !t.device().is_embedded())
        conditions.add_defined("__opencl_c_int64", true);
    conditions.expect_true(t, kBuild.make(t, conditions.source(), language.option()));
}

} // namespace
} // namespace clconform::compiler
