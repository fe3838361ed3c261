// A driver that runs nothing, starts at once and misbehaves on demand, for testing the runner.
//
//   MOCK_FAULT=<point>:<mishap>  dies at load, create_context, release_context or unload
//   MOCK_ONCE=<path>             only in the process that first creates this file
//   MOCK_DRIVER_VERSION=<text>   its CL_DRIVER_VERSION
//   MOCK_LOST=<path>             while this file exists, the device is listed but takes no commands
//   MOCK_BUILD_LOG=<path>        gets a line for each build
//
// A program fails to build if it has "#error", or "CLASH" twice. The compiler crashes on "POISON", or "BRAWL" twice.

#include "mishap.hpp"

#include <CL/cl_icd.h>
#include <cstring>
#include <filesystem>
#include <string>

namespace {

const cl_icd_dispatch *dispatch();

struct Object {
    const cl_icd_dispatch *table = dispatch();
    std::string text{};
};

template <class Handle>
Handle handle_of(Object *object)
{
    return reinterpret_cast<Handle>(object);
}

const std::string &text_of(void *handle) { return static_cast<Object *>(handle)->text; }

cl_platform_id the_platform()
{
    static Object platform;
    return handle_of<cl_platform_id>(&platform);
}

std::string variable(const char *name, const char *otherwise = "")
{
    const char *const value = std::getenv(name);
    return value != nullptr ? value : otherwise;
}

void fault_point(const std::string &point)
{
    const std::string fault = variable("MOCK_FAULT"), once = variable("MOCK_ONCE");
    if (fault.starts_with(point + ":") && (once.empty() || std::fopen(once.c_str(), "wx") != nullptr))
        clconform::mishap(fault.substr(point.size() + 1));
}

struct Reply {
    size_t room;
    void *value;
    size_t *size_ret;

    cl_int bytes(const void *data, size_t size) const
    {
        if (value != nullptr && room < size)
            return CL_INVALID_VALUE;
        if (value != nullptr)
            std::memcpy(value, data, size);
        if (size_ret != nullptr)
            *size_ret = size;
        return CL_SUCCESS;
    }
    cl_int text(const std::string &text) const { return bytes(text.c_str(), text.size() + 1); }
    cl_int plain(auto plain) const { return bytes(&plain, sizeof plain); }
};

cl_int platform_info(cl_platform_id, cl_platform_info name, size_t room, void *value, size_t *size_ret)
{
    const char *const text = name == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd"
                             : name == CL_PLATFORM_VERSION  ? "OpenCL 1.2 mock"
                                                            : "Mock";
    return Reply{room, value, size_ret}.text(text);
}

cl_int device_ids(cl_platform_id, cl_device_type type, cl_uint room, cl_device_id *list, cl_uint *count_ret)
{
    static Object cpu{.text = "Mock CPU"}, gpu{.text = "Mock GPU"};
    cl_uint count = 0;
    for (Object *device : {&cpu, &gpu})
        if ((type & (device == &cpu ? CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_DEFAULT : CL_DEVICE_TYPE_GPU)) != 0) {
            if (list != nullptr && count < room)
                list[count] = handle_of<cl_device_id>(device);
            ++count;
        }
    if (count_ret != nullptr)
        *count_ret = count;
    return count > 0 ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

cl_int device_info(cl_device_id device, cl_device_info name, size_t room, void *value, size_t *size_ret)
{
    const Reply reply{room, value, size_ret};
    switch (name) {
    case CL_DEVICE_PLATFORM:
        return reply.plain(the_platform());
    case CL_DEVICE_TYPE:
        return reply.plain(cl_device_type(text_of(device) == "Mock CPU" ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU));
    case CL_DEVICE_NAME:
        return reply.text(text_of(device));
    case CL_DEVICE_VERSION:
        return reply.text("OpenCL 1.2 mock");
    case CL_DEVICE_OPENCL_C_VERSION:
        return reply.text("OpenCL C 1.2 mock");
    case CL_DRIVER_VERSION:
        return reply.text(variable("MOCK_DRIVER_VERSION", "1.0"));
    case CL_DEVICE_PROFILE:
        return reply.text("FULL_PROFILE");
    case CL_DEVICE_EXTENSIONS:
        return reply.text("cl_khr_fp64 cl_mock_extension");
    case CL_DEVICE_ADDRESS_BITS:
        return reply.plain(cl_uint{64});
    case CL_DEVICE_IMAGE_SUPPORT:
    case CL_DEVICE_COMPILER_AVAILABLE:
        return reply.plain(cl_bool{CL_TRUE});
    default:
        return CL_INVALID_VALUE;
    }
}

template <class Handle>
Handle create(cl_int *status, std::string text = {})
{
    *status = CL_SUCCESS;
    return handle_of<Handle>(new Object{.text = std::move(text)});
}

template <class Handle>
cl_int release(Handle handle)
{
    delete reinterpret_cast<Object *>(handle);
    return CL_SUCCESS;
}

cl_int build(cl_program program, cl_uint, const cl_device_id *, const char *, void (*)(cl_program, void *), void *)
{
    if (std::FILE *const log = std::fopen(variable("MOCK_BUILD_LOG").c_str(), "a")) {
        std::fputs("build\n", log);
        std::fclose(log);
    }
    const std::string &source = text_of(program);
    const auto once = [&](const char *word) { return source.find(word) != std::string::npos; };
    const auto twice = [&](const char *word) { return source.find(word) != source.rfind(word); };
    if (once("POISON") || twice("BRAWL"))
        clconform::mishap("crash");
    return once("#error") || twice("CLASH") ? CL_BUILD_PROGRAM_FAILURE : CL_SUCCESS;
}

cl_icd_dispatch make_table()
{
    cl_icd_dispatch table{};
    table.clGetPlatformInfo = platform_info;
    table.clGetDeviceIDs = device_ids;
    table.clGetDeviceInfo = device_info;
    table.clGetExtensionFunctionAddressForPlatform = [](auto, auto) -> void * { return nullptr; };
    table.clCreateContext = [](auto, auto, auto, auto, auto, cl_int *status) {
        fault_point("create_context");
        return create<cl_context>(status);
    };
    table.clReleaseContext = [](cl_context context) {
        fault_point("release_context");
        return release(context);
    };
    table.clCreateCommandQueue = [](auto, auto, auto, cl_int *status) { return create<cl_command_queue>(status); };
    table.clReleaseCommandQueue = release;
    table.clCreateBuffer = [](auto, auto, auto, auto, cl_int *status) { return create<cl_mem>(status); };
    table.clEnqueueWriteBuffer = [](auto, auto, auto, auto, auto, auto, auto, auto, auto) {
        return std::filesystem::exists(variable("MOCK_LOST")) ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
    };
    table.clReleaseMemObject = release;
    table.clFlush = table.clFinish = [](auto) { return CL_SUCCESS; };
    table.clCreateProgramWithSource = [](auto, auto, const char **texts, auto, cl_int *status) {
        return create<cl_program>(status, texts[0]);
    };
    table.clCreateProgramWithBinary = [](auto, auto, auto, auto sizes, auto binaries, auto, cl_int *status) {
        return create<cl_program>(status, std::string(binaries[0], binaries[0] + sizes[0]));
    };
    table.clBuildProgram = build;
    table.clGetProgramBuildInfo = [](auto, auto, auto, size_t room, void *value, size_t *size_ret) {
        return Reply{room, value, size_ret}.text("the mock compiler objects");
    };
    table.clReleaseProgram = release;
    table.clCreateKernel = [](auto, auto, cl_int *status) { return create<cl_kernel>(status); };
    table.clSetKernelArg = [](auto, auto, auto, auto) { return CL_SUCCESS; };
    table.clReleaseKernel = release;
    return table;
}

const cl_icd_dispatch *dispatch()
{
    static const cl_icd_dispatch table = make_table();
    return &table;
}

cl_int platform_ids(cl_uint room, cl_platform_id *list, cl_uint *count)
{
    fault_point("load");
    std::atexit([] { fault_point("unload"); });
    if (list != nullptr && room > 0)
        list[0] = the_platform();
    if (count != nullptr)
        *count = 1;
    return CL_SUCCESS;
}

} // namespace

void *clGetExtensionFunctionAddress(const char *func_name)
{
    const std::string_view name = func_name;
    return name == "clIcdGetPlatformIDsKHR" ? reinterpret_cast<void *>(platform_ids)
           : name == "clGetPlatformInfo"    ? reinterpret_cast<void *>(platform_info)
                                            : nullptr;
}
