#include "harness/claims.hpp"
#include "harness/device_sets.hpp"
#include "harness/hold.hpp"
#include "objects/supplies.hpp"
#include "opencl/program_forms.hpp"
#include "queries/objects.hpp"

#include <algorithm>

namespace clconform::objects {
namespace {

constexpr auto kSpec = "api:clCreateKernel";

/// Names that a careless comparison confuses. Kernel N writes N + 1.
const std::vector<std::string> kNames = {"mark", "mark_2", "Mark", std::string(60, 'n') + "a",
                                         std::string(60, 'n') + "b"};

std::string marker(size_t index)
{
    return fmt::format("kernel void {}(global uint *out) {{ *out = is_odd({}) ? {} : 0; }}\n", kNames[index],
                       2 * index + 1, index + 1);
}

constexpr auto kHelper = "bool is_odd(uint x) { const bool odd = x & 1; return odd; }\n";

std::string source_of(size_t kernels)
{
    std::string source = kHelper;
    for (size_t i = 0; i < kernels; ++i)
        source += marker(i);
    return source;
}

/// The kernels are in a program that sibling cases share.
cl_program shared_program(Test &t) { return program_of(t.kernel(source_of(kNames.size()) + "kernel void entry() {}")); }

void expect_kernel(Test &t, cl_kernel kernel, cl_program program, size_t index)
{
    t.expect_equal("its name", name_of(kernel), kNames[index]);
    t.expect_equal("its program", program_of(kernel), program);
    t.expect_equal("its context", CL_QUERY(cl_context, clGetKernelInfo, kernel, CL_KERNEL_CONTEXT), t.context());
    t.expect_equal("its arguments", CL_QUERY(cl_uint, clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS), 1);
    const Buffer out = t.poisoned({Scalar::u32}, 1);
    t.run(kernel, 1, {out});
    t.expect_contents(out, std::vector{static_cast<cl_uint>(index + 1)});
}

REGISTER_TEST(create_kernel_by_name, .spec = kSpec,
              .rule = "A name picks the kernel function with exactly that name, and each call makes a new object.")
{
    const cl_program program = shared_program(t);
    for (size_t i = 0; i < kNames.size(); ++i) {
        const Handle<cl_kernel> kernel = create_kernel(program, kNames[i]);
        const Handle<cl_kernel> twin(clCreateKernel(program, kNames[i].c_str(), nullptr));
        t.expect(twin != nullptr && twin != kernel, "a second call, without errcode_ret, made no new object");
        expect_kernel(t, kernel, program, i);
    }
}

REGISTER_TEST(create_all_kernels, .spec = "api:clCreateKernelsInProgram",
              .rule = "A program of several strings gives one object for each kernel function in any of them.",
              .needs = {needs::compiler()})
{
    const std::string first = source_of(1), second = marker(1);
    const char *strings[] = {first.c_str(), second.c_str()};
    const Program program = CL_CREATE(clCreateProgramWithSource, t.context(), 2, strings, nullptr);
    cl_uint count = 0;
    CL_EXPECT(t, clCreateKernelsInProgram(program, 0, nullptr, &count), {CL_INVALID_PROGRAM_EXECUTABLE});
    CL_CHECK(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));

    cl_kernel made[2]{};
    CL_EXPECT(t, clCreateKernelsInProgram(nullptr, 2, made, &count), {CL_INVALID_PROGRAM});
    CL_EXPECT(t, clCreateKernelsInProgram(program, 1, made, &count), {CL_INVALID_VALUE});
    CL_CHECK(clCreateKernelsInProgram(program, 2, made, &count));
    for (const cl_kernel kernel : made)
        t.keep(Handle(kernel));
    t.expect_equal("num_kernels_ret", count, 2);
    std::ranges::sort(made, {}, name_of);
    for (size_t i = 0; i < std::size(made); ++i)
        expect_kernel(t, made[i], program, i);
}

struct Call {
    cl_program program;
    const char *name = "mark";
};

cl_program compiled(Test &t)
{
    const cl_program program = queries::source_program(t);
    CL_CHECK(clCompileProgram(program, 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr));
    return program;
}

void use_library(Call &c, Test &t)
{
    const cl_program object = compiled(t);
    c.program =
        t.keep(CL_CREATE(clLinkProgram, t.context(), 0, nullptr, "-create-library", 1, &object, nullptr, nullptr));
}

void use_failed_build(Call &c, Test &t)
{
    c.program = t.keep(create_program(t.context(), source_of(1) + "#error on purpose\n"));
    CL_EXPECT(t, clBuildProgram(c.program, 0, nullptr, "", nullptr, nullptr), {CL_BUILD_PROGRAM_FAILURE});
}

/// Builds for two root devices, the second with another parameter. A sub-device may share its siblings' executable.
void use_unequal_builds(Call &c, Test &t)
{
    const std::vector<Device> devices{t.device(), usable_devices(t.device())[1]};
    const std::vector<cl_device_id> ids = ids_of(devices);
    c.program =
        queries::source_program(t, "kernel void same() {} kernel void mark(PARAMETER a) {}", context_of(t, devices));
    CL_CHECK(clBuildProgram(c.program, 1, &ids[0], "-D PARAMETER=uchar", nullptr, nullptr));
    CL_CHECK(clBuildProgram(c.program, 1, &ids[1], "-D PARAMETER=uint4", nullptr, nullptr));
    CL_CREATE(clCreateKernel, c.program, "same");
}

std::vector<Misuse<Call>> misuses()
{
    const Errors name{CL_INVALID_KERNEL_NAME}, executable{CL_INVALID_PROGRAM_EXECUTABLE};
    const Needs compiler{needs::compiler()};
    const Needs linker{needs::compiler(), needs::linker()};
    const Needs two_devices{needs::compiler(), needs::second_device()};
    return {
        {"null_program", {CL_INVALID_PROGRAM}, [](Call &c, Test &) { c.program = nullptr; }},
        {"null_name", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.name = nullptr; }},
        {"empty_name", name, [](Call &c, Test &) { c.name = ""; }},
        {"prefix_of_name", name, [](Call &c, Test &) { c.name = "mar"; }},
        {"longer_name", name, [](Call &c, Test &) { c.name = "mark_22"; }},
        {"other_case", name, [](Call &c, Test &) { c.name = "MARK"; }},
        {"trailing_space", name, [](Call &c, Test &) { c.name = "mark "; }},
        {"plain_function", name, [](Call &c, Test &) { c.name = "is_odd"; }},
        {"unbuilt", executable, [](Call &c, Test &t) { c.program = queries::source_program(t); }},
        {"build_failed", executable, use_failed_build, compiler},
        {"only_compiled", executable, [](Call &c, Test &t) { c.program = compiled(t); }, linker},
        {"library", executable, use_library, linker},
        {"unequal_definitions", {CL_INVALID_KERNEL_DEFINITION}, use_unequal_builds, two_devices},
    };
}

REGISTER_TEST_OVER(create_kernel_rejects, misuse, misuses(), .spec = kSpec,
                   .rule = "An invalid argument gives NULL and the listed error.")
{
    Call c{shared_program(t)};
    CL_CREATE(clCreateKernel, c.program, c.name);
    misuse.spoil(c, t);
    CL_EXPECT_REJECTED(t, misuse.errors, clCreateKernel, c.program, c.name);
}

constexpr auto kWithConstant = R"cl(
constant uint addend = 1000;
kernel void add(global uint *word, uint more) { *word += addend + more; }
)cl";

constexpr std::string_view kReleaseOrders[] = {"program_first", "kernel_first"};

REGISTER_TEST_OVER(kernel_outlives_handles, order, kReleaseOrders, .spec = "api:clReleaseKernel api:clReleaseProgram",
                   .rule = "A kernel keeps its program, and a launch keeps its kernel, whatever is released.")
{
    const Buffer word = t.upload(std::vector<cl_uint>{0});
    const cl_uint rounds = t.by_level(2, 3, 100);
    for (cl_uint round = 0; round < rounds; ++round) {
        Program program = t.build(kWithConstant);
        Handle<cl_kernel> kernel = create_kernel(program, "add");
        if (order == "program_first")
            program.release();
        Gate &gate = block(t, t.queue());
        t.run(kernel, 1, {word, cl_uint{7}});
        kernel.release();
        if (program != nullptr)
            program.release();
        gate.open();
        t.expect_contents(word, std::vector{1007 * (round + 1)});
    }
}

} // namespace
} // namespace clconform::objects
