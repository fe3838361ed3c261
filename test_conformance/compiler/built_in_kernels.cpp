// What a built-in kernel computes is its vendor's to say, so none is run.

#include "harness/device_sets.hpp"
#include "programs.hpp"

namespace clconform::compiler {
namespace {

std::vector<std::string> built_in_names(const Device &device)
{
    return split(device.info<std::string>(CL_DEVICE_BUILT_IN_KERNELS), "; ");
}

const Need kHasBuiltIns =
    needs::that("built-in kernels", [](const Device &device) { return !built_in_names(device).empty(); });

Program load_built_ins(Test &t, const std::vector<std::string> &names)
{
    cl_device_id device = t.device().id();
    return CL_CREATE(clCreateProgramWithBuiltInKernels, t.context(), 1, &device, join(names, ";").c_str());
}

REGISTER_TEST(built_in_kernels, .spec = "api:clCreateProgramWithBuiltInKernels",
              .rule = "The listed built-in kernels load, alone or together, and can be created without a build.",
              .needs = {kHasBuiltIns})
{
    const std::vector<std::string> all = built_in_names(t.device());
    for (const std::vector<std::string> &names : {std::vector{all.front()}, all}) {
        const Program program = load_built_ins(t, names);
        for (const std::string &name : names)
            t.expect_equal(
                "CL_KERNEL_FUNCTION_NAME",
                CL_QUERY(std::string, clGetKernelInfo, t.keep(create_kernel(program, name)), CL_KERNEL_FUNCTION_NAME),
                name);
    }
}

REGISTER_TEST_OVER(built_in_kernels_not_built, route, kRoutes, .spec = "api:clBuildProgram api:clCompileProgram",
                   .rule = "A program of built-in kernels can be neither built nor compiled.",
                   .needs = {kHasBuiltIns, needs::compiler()})
{
    const Program program = load_built_ins(t, {built_in_names(t.device()).front()});
    t.expect_status(route.call(), route.translate(program, ""), {CL_INVALID_OPERATION});
}

struct Call {
    cl_context context;
    cl_device_id device;
    std::optional<std::string> names;
    cl_uint count = 1;
    bool has_devices = true;
};

const Misuse<Call> kMisuses[] = {
    {"null_context", {CL_INVALID_CONTEXT}, [](Call &c, Test &) { c.context = nullptr; }, {kHasBuiltIns}},
    {"null_device", {CL_INVALID_DEVICE}, [](Call &c, Test &) { c.device = nullptr; }, {kHasBuiltIns}},
    {"null_device_list", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.has_devices = false; }},
    {"no_devices", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.count = 0; }},
    {"null_names", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.names.reset(); }},
    {"unknown_name", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.names = "no_such_kernel"; }},
    {"unknown_second_name", {CL_INVALID_VALUE}, [](Call &c, Test &) { *c.names += ";no_such_kernel"; }, {kHasBuiltIns}},
};

REGISTER_TEST_OVER(create_with_built_ins_rejects, misuse, kMisuses, .spec = "api:clCreateProgramWithBuiltInKernels",
                   .rule = "An invalid argument gives NULL and the listed error.")
{
    const std::vector<std::string> all = built_in_names(t.device());
    Call c{t.context(), t.device().id(), all.empty() ? "no_such_kernel" : all.front()};
    if (!all.empty())
        load_built_ins(t, {all.front()});
    misuse.spoil(c, t);
    CL_EXPECT_REJECTED(t, misuse.errors, clCreateProgramWithBuiltInKernels, c.context, c.count,
                       c.has_devices ? &c.device : nullptr, c.names ? c.names->c_str() : nullptr);
}

REGISTER_TEST_OVER(built_in_kernels_foreign_device, source, device_sources(),
                   .spec = "api:clCreateProgramWithBuiltInKernels",
                   .rule = "A device outside the context gives NULL and CL_INVALID_DEVICE.")
{
    const std::vector<Device> devices = source.devices(t);
    const std::vector<std::string> names = built_in_names(devices[1]);
    if (names.empty())
        t.skip("needs built-in kernels on the second device");
    cl_device_id foreign = devices[1].id();
    CL_EXPECT_REJECTED(t, {CL_INVALID_DEVICE}, clCreateProgramWithBuiltInKernels, context_of(t, {devices[0]}), 1,
                       &foreign, names.front().c_str());
}

} // namespace
} // namespace clconform::compiler
