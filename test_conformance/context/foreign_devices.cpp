// Every core function that takes a device must refuse one that is not in the context.

#include "harness/device_sets.hpp"
#include "workload.hpp"

namespace clconform {
namespace {

constexpr auto kSource = "kernel void mark(global uint *out) { out[0] = 1; }";

/// A context of one device, and the device to name in a call.
struct Call {
    cl_context context;
    Device member;
    cl_device_id named;

    Program built() const { return build_program(context, member, kSource); }
};

/// The status of a creating call. What it created is released.
cl_int status_of(const auto &create)
{
    cl_int status = kStatusUnset;
    auto *const object = create(&status);
    if (status == CL_SUCCESS)
        CL_CHECK(release_object(object));
    else if (status == CL_INVALID_DEVICE && object != nullptr)
        throw Failure("the call reported CL_INVALID_DEVICE but did not return NULL");
    return status;
}

cl_int from_binary(const Call &c)
{
    const std::vector<unsigned char> binary = binary_of(c.built());
    const size_t size = binary.size();
    const unsigned char *start = binary.data();
    if (size == 0)
        Checks::skip("the driver offers no program binary");
    return status_of([&](cl_int *status) {
        return clCreateProgramWithBinary(c.context, 1, &c.named, &size, &start, nullptr, status);
    });
}

cl_int link(const Call &c)
{
    const Program object = create_program(c.context, kSource);
    CL_CHECK(clCompileProgram(object, 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr));
    return status_of([&](cl_int *status) {
        return clLinkProgram(c.context, 1, &c.named, "", 1, object.address(), nullptr, nullptr, status);
    });
}

struct Function {
    const char *name;
    cl_int (*call)(const Call &);
    Needs needs{needs::compiler()};
};

const Function kFunctions[] = {
    {"clCreateCommandQueue",
     [](const Call &c) {
         return status_of([&](cl_int *status) { return clCreateCommandQueue(c.context, c.named, 0, status); });
     },
     {}},
    {"clCreateCommandQueueWithProperties",
     [](const Call &c) {
         return status_of(
             [&](cl_int *status) { return clCreateCommandQueueWithProperties(c.context, c.named, nullptr, status); });
     },
     {needs::version(2, 0)}},
    {"clBuildProgram",
     [](const Call &c) {
         return clBuildProgram(create_program(c.context, kSource), 1, &c.named, "", nullptr, nullptr);
     }},
    {"clCompileProgram",
     [](const Call &c) {
         return clCompileProgram(create_program(c.context, kSource), 1, &c.named, "", 0, nullptr, nullptr, nullptr,
                                 nullptr);
     }},
    {"clLinkProgram", link},
    {"clCreateProgramWithBinary", from_binary},
    {"clGetProgramBuildInfo",
     [](const Call &c) {
         cl_build_status status = 0;
         return clGetProgramBuildInfo(c.built(), c.named, CL_PROGRAM_BUILD_STATUS, sizeof status, &status, nullptr);
     }},
    {"clGetKernelWorkGroupInfo",
     [](const Call &c) {
         size_t size = 0;
         return clGetKernelWorkGroupInfo(create_kernel(c.built(), "mark"), c.named, CL_KERNEL_WORK_GROUP_SIZE,
                                         sizeof size, &size, nullptr);
     }},
};

REGISTER_TEST_OVER(foreign_device, row, combine(device_sources(), kFunctions), .spec = "api:clCreateContext",
                   .rule = "A function that is given a device outside its context returns CL_INVALID_DEVICE, as its "
                           "list of errors says.")
{
    const auto &[source, function] = row;
    const std::vector<Device> devices = source.devices(t);
    Call call{context_of(t, {devices[0]}), devices[0], devices[0].id()};
    check_status(function.call(call), function.name);
    call.named = devices[1].id();
    t.expect_status(function.name, function.call(call), {CL_INVALID_DEVICE});
}

} // namespace
} // namespace clconform
