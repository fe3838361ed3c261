// Versions, and the lists that a device gives both as text and with versions.

#include "harness/claims.hpp"
#include "opencl/discovery.hpp"
#include "opencl/extensions/device_queries.hpp"

#include <algorithm>
#include <set>

namespace clconform {
namespace {

using claims::of_platform;
using Names = std::vector<std::string>;
using NamedVersions = std::vector<cl_name_version>;

constexpr auto kDeviceTable = "api:device-queries-table";

std::string name_of(const cl_name_version &item) { return {item.name, strnlen(item.name, sizeof item.name)}; }

Version without_patch(cl_version packed) { return {CL_VERSION_MAJOR(packed), CL_VERSION_MINOR(packed)}; }

/// "<prefix><major>.<minor> <anything>". With nothing to follow it, the space is let go.
Version expect_form(Test &t, const std::string &text, std::string_view prefix)
{
    const Version version = Version::parse(text, prefix);
    const std::string start = fmt::format("{}{}.{}", prefix, version.major, version.minor);
    t.expect(text == start || text.starts_with(start + " "), "'{}' has no space after its version", text);
    return version;
}

REGISTER_TEST(version_strings, .spec = "api:platform-queries-table api:device-queries-table api:opencl-framework",
              .rule = "Platform and device name a released version of OpenCL, and the device's is not the higher.")
{
    constexpr Version kReleased[] = {{1, 0}, {1, 1}, {1, 2}, {2, 0}, {2, 1}, {2, 2}, {3, 0}, {3, 1}};
    const Version platform = expect_form(t, of_platform<std::string>(t.device(), CL_PLATFORM_VERSION), "OpenCL ");
    const Version device = expect_form(t, t.device().info<std::string>(CL_DEVICE_VERSION), "OpenCL ");
    for (const Version version : {platform, device})
        t.expect(std::ranges::count(kReleased, version) > 0, "there is no OpenCL {}", version.text());
    t.expect(device <= platform, "the device has OpenCL {}, and its platform {}", device.text(), platform.text());
}

struct Numeric {
    const char *name;
    cl_version (*number)(const Device &);
    Version (*text)(const Device &);
    Needs needs;
};

Version c_version(const Device &device)
{
    return Version::parse(device.info<std::string>(CL_DEVICE_OPENCL_C_VERSION), "OpenCL C ");
}

const Numeric kNumerics[] = {
    {"platform",
     [](const Device &device) { return of_platform<cl_version>(device, CL_PLATFORM_NUMERIC_VERSION); },
     claims::platform_version,
     {needs::versioned_platform()}},
    {"device",
     [](const Device &device) { return device.info<cl_version>(CL_DEVICE_NUMERIC_VERSION); },
     [](const Device &device) { return device.version(); },
     {needs::versioned_device()}},
    {"language",
     [](const Device &device) { return device.info<cl_version>(device_queries::kNumericCVersion); },
     c_version,
     {needs::extension("cl_khr_extended_versioning"), needs::compiler()}},
};

REGISTER_TEST_OVER(version_number, row, kNumerics, .spec = "api:platform-queries-table api:device-queries-table",
                   .rule = "A numeric version has the major and minor numbers of the version string.")
{
    t.expect_equal("the numeric version", without_patch(row.number(t.device())).text(), row.text(t.device()).text());
}

REGISTER_TEST(version_of_language, .spec = kDeviceTable,
              .rule = "CL_DEVICE_OPENCL_C_VERSION is at least what the device's version requires, and at most the "
                      "platform's. From OpenCL 3.0 it exceeds 1.2 only with all the features of OpenCL C 2.0.",
              .needs = {needs::compiler()})
{
    const Device &device = t.device();
    const Version version = expect_form(t, device.info<std::string>(CL_DEVICE_OPENCL_C_VERSION), "OpenCL C ");
    const Version least = device.version().major == 2 ? Version{2, 0} : std::min(device.version(), Version{1, 2});
    t.expect(least <= version && version <= claims::platform_version(device), "an OpenCL {} device has OpenCL C {}",
             device.version().text(), version.text());
    if (device.version().major < 3 || version.major < 2)
        return;
    for (const char *feature : {"atomic_order_acq_rel", "atomic_order_seq_cst", "atomic_scope_device",
                                "atomic_scope_all_devices", "device_enqueue", "generic_address_space", "pipes",
                                "program_scope_global_variables", "work_group_collective_functions"})
        t.expect(device.has_feature(fmt::format("__opencl_c_{}", feature)),
                 "it reports OpenCL C {} without __opencl_c_{}", version.text(), feature);
}

REGISTER_TEST(version_list_of_languages, .spec = kDeviceTable,
              .rule = "CL_DEVICE_OPENCL_C_ALL_VERSIONS lists OpenCL C 1.0 to 1.2, each 3.x up to the device's version, "
                      "and the one that CL_DEVICE_OPENCL_C_VERSION names.",
              .needs = {needs::version(3, 0), needs::compiler()})
{
    std::set<Version> listed, required{{1, 0}, {1, 1}, {1, 2}, {3, 0}, t.device().version(), c_version(t.device())};
    for (const cl_name_version &item : t.device().info<NamedVersions>(CL_DEVICE_OPENCL_C_ALL_VERSIONS)) {
        t.expect_equal("a language's name", name_of(item), "OpenCL C");
        listed.insert(without_patch(item.version));
    }
    for (const Version version : required)
        t.expect(listed.contains(version), "OpenCL C {} is not listed", version.text());
}

REGISTER_TEST(version_of_features, .spec = kDeviceTable,
              .rule = "Each optional feature of OpenCL C 3.0 is listed with that version, which introduced its macro.",
              .needs = {needs::version(3, 0), needs::compiler()})
{
    const Names core =
        split("3d_image_writes atomic_order_acq_rel atomic_order_seq_cst atomic_scope_device "
              "atomic_scope_all_devices device_enqueue generic_address_space fp64 images int64 pipes "
              "program_scope_global_variables read_write_images subgroups work_group_collective_functions");
    const auto listed =
        only(t.device().info<NamedVersions>(CL_DEVICE_OPENCL_C_FEATURES), [&](const cl_name_version &item) {
            return std::ranges::count(core, replace_all(name_of(item), "__opencl_c_", "")) > 0;
        });
    if (listed.empty())
        t.skip("the device has none of these features");
    for (const cl_name_version &item : listed)
        t.expect_equal("the version of " + name_of(item), Version::unpack(item.version).text(), "3.0");
}

/// Each of the two forms of a list, as names.
struct TwoForms {
    const char *name;
    Names (*from_text)(const Device &);
    Names (*from_array)(const Device &);
    Needs needs;
};

Names names_of(const NamedVersions &items)
{
    Names names(items.size());
    std::ranges::transform(items, names.begin(), name_of);
    return names;
}

Names languages_in_text(const Device &device) { return split(device.info<std::string>(CL_DEVICE_IL_VERSION), " "); }

Names languages_in_array(const Device &device)
{
    Names names;
    for (const cl_name_version &item : device.info<NamedVersions>(CL_DEVICE_ILS_WITH_VERSION))
        names.push_back(
            fmt::format("{}_{}.{}", name_of(item), CL_VERSION_MAJOR(item.version), CL_VERSION_MINOR(item.version)));
    return names;
}

const TwoForms kLists[] = {
    {"platform_extensions",
     [](const Device &device) { return split(of_platform<std::string>(device, CL_PLATFORM_EXTENSIONS), " "); },
     [](const Device &device) {
         return names_of(of_platform<NamedVersions>(device, CL_PLATFORM_EXTENSIONS_WITH_VERSION));
     },
     {needs::versioned_platform()}},
    {"device_extensions",
     [](const Device &device) { return split(device.info<std::string>(CL_DEVICE_EXTENSIONS), " "); },
     [](const Device &device) { return names_of(device.info<NamedVersions>(CL_DEVICE_EXTENSIONS_WITH_VERSION)); },
     {needs::versioned_device()}},
    {"built_in_kernels",
     [](const Device &device) { return split(device.info<std::string>(CL_DEVICE_BUILT_IN_KERNELS), "; "); },
     [](const Device &device) { return names_of(device.info<NamedVersions>(CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION)); },
     {needs::versioned_device()}},
    {"intermediate_languages",
     languages_in_text,
     languages_in_array,
     {needs::version(2, 1), needs::versioned_device()}},
};

/// Those of `names` that `others` lacks, as one string.
std::string missing_from(const Names &others, const Names &names)
{
    return join(only(names, [&](const std::string &name) { return std::ranges::count(others, name) == 0; }), " ");
}

REGISTER_TEST_OVER(version_list, list, kLists, .spec = "api:platform-queries-table api:device-queries-table",
                   .rule = "A _WITH_VERSION query lists the same names as its string, each of them once.")
{
    const Names text = list.from_text(t.device()), array = list.from_array(t.device());
    t.expect_equal("the names that only the string has", missing_from(array, text), "");
    t.expect_equal("the names that only the array has", missing_from(text, array), "");
    for (const std::string &name : std::set(array.begin(), array.end()))
        t.expect(std::ranges::count(array, name) == 1, "the array repeats {}", name);
}

REGISTER_TEST(version_of_spirv, .spec = kDeviceTable,
              .rule = "A device lists SPIR-V 1.0 for OpenCL 2.1 or cl_khr_il_program, up to 1.2 for OpenCL 2.2, and up "
                      "to 1.4 for OpenCL 3.1.",
              .needs = {needs::that("a version or an extension that requires SPIR-V", [](const Device &device) {
                  return (device.version() >= Version{2, 1} && device.version() != Version{3, 0}) ||
                         device.has_extension("cl_khr_il_program");
              })})
{
    const Version version = t.device().version();
    Names required;
    for (int minor = version >= Version{3, 1} ? 4 : version == Version{2, 2} ? 2 : 0; minor >= 0; --minor)
        required.push_back(fmt::format("SPIR-V_1.{}", minor));
    t.expect_equal("the versions that are not listed", missing_from(languages_in_text(t.device()), required), "");
}

struct Required {
    const char *name;
    const char *extensions;
    Needs needs;
};

const Required kRequired[] = {
    {"1_1",
     "cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics "
     "cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics",
     {needs::version(1, 1)}},
    {"2_x",
     "cl_khr_3d_image_writes cl_khr_depth_images cl_khr_image2d_from_buffer",
     {needs::that("a full-profile OpenCL 2.x device",
                  [](const Device &device) { return device.version().major == 2 && !device.is_embedded(); }),
      needs::images()}},
    {"3_1",
     "cl_khr_device_uuid cl_khr_extended_bit_ops cl_khr_integer_dot_product cl_khr_spirv_queries "
     "cl_khr_subgroup_extended_types cl_khr_subgroup_rotate cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative "
     "cl_khr_suggested_local_work_size",
     {needs::version(3, 1)}},
};

Names extensions_of(const Device &device) { return split(device.info<std::string>(CL_DEVICE_EXTENSIONS)); }

REGISTER_TEST_OVER(extensions_required, row, kRequired, .spec = "api:required-opencl-extensions",
                   .rule = "A device lists the extensions that its version of OpenCL has adopted.")
{
    t.expect_equal("the extensions that are not listed", missing_from(extensions_of(t.device()), split(row.extensions)),
                   "");
}

REGISTER_TEST(extensions_of_platform, .spec = "api:platform-queries-table",
              .rule = "A platform lists each extension that all of its devices support.",
              .needs = {needs::version(3, 0)})
{
    Names common = extensions_of(t.device());
    for (const cl_device_id id : devices_of(t.device().platform())) {
        const Names of_other = extensions_of(Device(id));
        std::erase_if(common, [&](const std::string &name) { return std::ranges::count(of_other, name) == 0; });
    }
    t.expect_equal("the extensions that the platform does not list",
                   missing_from(split(of_platform<std::string>(t.device(), CL_PLATFORM_EXTENSIONS)), common), "");
}

} // namespace
} // namespace clconform
