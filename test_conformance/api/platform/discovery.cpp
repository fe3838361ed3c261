// Finding platforms, devices and extension functions, and unloading the compiler.

#include "opencl/discovery.hpp"
#include "harness/claims.hpp"
#include "platform/listing.hpp"
#include "queries/objects.hpp"

#include <algorithm>

namespace clconform {
namespace {

cl_int list_platforms(cl_uint capacity, void *items, cl_uint *count)
{
    return clGetPlatformIDs(capacity, static_cast<cl_platform_id *>(items), count);
}

Lister device_lister(const Device &device, cl_device_type type)
{
    return [platform = device.platform(), type](cl_uint capacity, void *items, cl_uint *count) {
        return clGetDeviceIDs(platform, type, capacity, static_cast<cl_device_id *>(items), count);
    };
}

REGISTER_TEST(platform_list, .spec = "api:clGetPlatformIDs",
              .rule = "The list holds each platform once, the device's among them, and is cut to the room given.")
{
    expect_listing(t, list_platforms, sizeof(cl_platform_id));
    t.expect(std::ranges::count(all_platforms(), t.device().platform()) == 1, "the device's platform is not listed");
}

REGISTER_TEST(device_list, .spec = "api:clGetDeviceIDs",
              .rule = "The list holds each device of the platform once, and is cut to the room given.")
{
    expect_listing(t, device_lister(t.device(), CL_DEVICE_TYPE_ALL), sizeof(cl_device_id));
    for (const cl_device_id id : devices_of(t.device().platform()))
        t.expect_equal("a listed device's platform", Device(id).platform(), t.device().platform());
}

struct DeviceType {
    const char *name;
    cl_device_type bits;
};

constexpr DeviceType kTypes[] = {
    {"cpu", CL_DEVICE_TYPE_CPU},
    {"gpu", CL_DEVICE_TYPE_GPU},
    {"accelerator", CL_DEVICE_TYPE_ACCELERATOR},
    {"custom", CL_DEVICE_TYPE_CUSTOM},
    {"cpu_or_gpu", CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU},
    {"gpu_or_accelerator", CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR},
};

bool is_of_type(cl_device_id id, cl_device_type bits)
{
    return (Device(id).info<cl_device_type>(CL_DEVICE_TYPE) & bits) != 0;
}

REGISTER_TEST_OVER(device_list_by_type, type, kTypes, .spec = "api:device-types-table",
                   .rule = "A type selects the platform's devices of that type, or gives CL_DEVICE_NOT_FOUND.")
{
    const cl_platform_id platform = t.device().platform();
    const auto expected = only(devices_of(platform), [&](cl_device_id id) { return is_of_type(id, type.bits); });
    // Older versions leave custom devices out of CL_DEVICE_TYPE_ALL.
    const bool may_be_more = type.bits == CL_DEVICE_TYPE_CUSTOM;
    const Errors allowed = !expected.empty() ? Errors{CL_SUCCESS}
                           : may_be_more     ? Errors{CL_SUCCESS, CL_DEVICE_NOT_FOUND}
                                             : Errors{CL_DEVICE_NOT_FOUND};
    cl_uint count = 0;
    const cl_int status = clGetDeviceIDs(platform, type.bits, 0, nullptr, &count);
    if (!t.expect_status("clGetDeviceIDs", status, allowed) || status != CL_SUCCESS)
        return;
    const std::vector<cl_device_id> listed = devices_of(platform, type.bits);
    t.expect(!listed.empty(), "the call succeeds with no device");
    for (const cl_device_id id : listed)
        t.expect(is_of_type(id, type.bits), "a listed device is of another type");
    for (const cl_device_id id : expected)
        t.expect(std::ranges::count(listed, id) == 1, "a device of this type is not listed once");
}

REGISTER_TEST(device_list_default, .spec = "api:device-types-table",
              .rule = "One of the platform's devices is the default, and it is custom only if it is the only one.")
{
    const auto all = devices_of(t.device().platform()),
               chosen = devices_of(t.device().platform(), CL_DEVICE_TYPE_DEFAULT);
    if (!t.expect_equal("the number of default devices", chosen.size(), 1))
        return;
    t.expect(std::ranges::count(all, chosen[0]) == 1, "the default device is not among all devices");
    t.expect(all.size() == 1 || !is_of_type(chosen[0], CL_DEVICE_TYPE_CUSTOM), "the default device is a custom one");
}

struct ListCall {
    Lister lister;
    cl_uint capacity = 1;
    bool has_list = true, has_count = true;
};

const Misuse<ListCall> kListMisuses[] = {
    {"no_room", {CL_INVALID_VALUE}, [](ListCall &c, Test &) { c.capacity = 0; }},
    {"no_output", {CL_INVALID_VALUE}, [](ListCall &c, Test &) { c.has_list = c.has_count = false; }},
};

void expect_rejected(Test &t, const Lister &lister, const Misuse<ListCall> &misuse)
{
    ListCall c{lister};
    void *item = nullptr;
    cl_uint count = 0;
    const auto call = [&] {
        return c.lister(c.capacity, c.has_list ? &item : nullptr, c.has_count ? &count : nullptr);
    };
    CL_CHECK(call());
    misuse.spoil(c, t);
    t.expect_status("the call", call(), misuse.errors);
}

REGISTER_TEST_OVER(platform_list_rejects, misuse, kListMisuses, .spec = "api:clGetPlatformIDs",
                   .rule = "A list without room, or a call without any output, gives CL_INVALID_VALUE.")
{
    expect_rejected(t, list_platforms, misuse);
}

std::vector<Misuse<ListCall>> device_list_misuses()
{
    // No device matches such a type either.
    const Errors no_such_type{CL_INVALID_DEVICE_TYPE, CL_DEVICE_NOT_FOUND};
    std::vector misuses = to_rows(kListMisuses);
    misuses.push_back({"no_type", no_such_type, [](ListCall &c, Test &t) { c.lister = device_lister(t.device(), 0); }});
    misuses.push_back({"unknown_type", no_such_type,
                       [](ListCall &c, Test &t) { c.lister = device_lister(t.device(), cl_device_type{1} << 20U); }});
    return misuses;
}

REGISTER_TEST_OVER(device_list_rejects, misuse, device_list_misuses(), .spec = "api:clGetDeviceIDs",
                   .rule = "An invalid argument gives the listed error.")
{
    expect_rejected(t, device_lister(t.device(), CL_DEVICE_TYPE_ALL), misuse);
}

struct Extension {
    const char *name;
    const char *functions;
    Needs needs{needs::that(name, [extension = name](const Device &device) {
        return device.has_extension(extension) || claims::platform_has_extension(device, extension);
    })};
};

/// Those whose functions no other area resolves.
const Extension kExtensions[] = {
    {"cl_khr_create_command_queue", "clCreateCommandQueueWithPropertiesKHR"},
    {"cl_khr_egl_event", "clCreateEventFromEGLSyncKHR"},
    {"cl_khr_egl_image", "clCreateFromEGLImageKHR clEnqueueAcquireEGLObjectsKHR clEnqueueReleaseEGLObjectsKHR"},
    {"cl_khr_gl_event", "clCreateEventFromGLsyncKHR"},
    {"cl_khr_gl_sharing", "clGetGLContextInfoKHR"},
    {"cl_khr_il_program", "clCreateProgramWithILKHR"},
    {"cl_khr_subgroups", "clGetKernelSubGroupInfoKHR"},
    {"cl_khr_suggested_local_work_size", "clGetKernelSuggestedLocalWorkSizeKHR"},
    {"cl_khr_terminate_context", "clTerminateContextKHR"},
    {"cl_ext_buffer_device_address", "clSetKernelArgDevicePointerEXT"},
    {"cl_ext_device_fission", "clCreateSubDevicesEXT clRetainDeviceEXT clReleaseDeviceEXT"},
    {"cl_ext_image_requirements_info", "clGetImageRequirementsInfoEXT"},
    {"cl_ext_migrate_memobject", "clEnqueueMigrateMemObjectEXT"},
};

REGISTER_TEST_OVER(function_address, extension, kExtensions, .spec = "api:clGetExtensionFunctionAddressForPlatform",
                   .rule = "Each function of a listed extension has an address.")
{
    for (const std::string &name : split(extension.functions)) {
        t.expect(clGetExtensionFunctionAddressForPlatform(t.device().platform(), name.c_str()) != nullptr,
                 "{} has no address", name);
        // Without a platform, the loader chooses whose functions it finds.
        if (clGetExtensionFunctionAddress(name.c_str()) == nullptr)
            t.note("the deprecated clGetExtensionFunctionAddress does not find " + name);
    }
}

REGISTER_TEST(unload_compiler, .spec = "api:clUnloadPlatformCompiler api:clUnloadCompiler",
              .rule = "After the compiler is unloaded, a program that was built still runs and another still builds.",
              .needs = {needs::compiler()}, .isolation = Isolation::process)
{
    const Program before = t.build(queries::kMarkSource);
    const cl_program after = queries::source_program(t);
    CL_EXPECT(t, clUnloadPlatformCompiler(t.device().platform()), {CL_SUCCESS});
    CL_EXPECT(t, clUnloadPlatformCompiler(t.device().platform()), {CL_SUCCESS});
    CL_EXPECT(t, clUnloadCompiler(), {CL_SUCCESS});
    queries::expect_marks(t, create_kernel(before, "mark"), t.queue());
    CL_CHECK(clBuildProgram(after, 0, nullptr, "", nullptr, nullptr));
    queries::expect_marks(t, create_kernel(after, "mark"), t.queue());
}

} // namespace
} // namespace clconform
