// What programs and kernels say about themselves.

#include "harness/claims.hpp"
#include "queries/objects.hpp"
#include "queries/subject.hpp"

namespace clconform::queries {
namespace {

using namespace answers;

constexpr auto kSource = R"cl(
kernel void mark(global volatile uint *restrict out, local uint *scratch)
{
    scratch[get_local_id(0)] = out[1];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[0] = scratch[0];
}
kernel __attribute__((reqd_work_group_size(1,1,1))) void single(global uint *out) { out[0] = 1; }
)cl";
constexpr auto kOptions = "-cl-kernel-arg-info -DUNUSED=1";

cl_program built(cl_program program)
{
    CL_CHECK(clBuildProgram(program, 0, nullptr, kOptions, nullptr, nullptr));
    return program;
}

Specimen unbuilt_program(Test &t, cl_program program)
{
    return {std::bind_front(clGetProgramInfo, program),
            {{CL_PROGRAM_REFERENCE_COUNT, held_count()},
             {CL_PROGRAM_CONTEXT, is(t.context())},
             {CL_PROGRAM_NUM_DEVICES, is(cl_uint{1})},
             {CL_PROGRAM_DEVICES, is(t.device().id())},
             {CL_PROGRAM_SOURCE, text_among({kSource})},
             {CL_PROGRAM_IL, exactly({})}}};
}

Specimen built_program(Test &t, cl_program program)
{
    Specimen specimen = unbuilt_program(t, built(program));
    specimen.answers[CL_PROGRAM_BINARY_SIZES] = any(sizeof(size_t));
    specimen.answers[CL_PROGRAM_NUM_KERNELS] = is(size_t{2});
    specimen.answers[CL_PROGRAM_KERNEL_NAMES] = text_among({"mark;single", "single;mark"});
    return specimen;
}

Specimen program_from_binary(Test &t)
{
    Specimen specimen = built_program(t, reloaded(t, built(source_program(t, kSource))));
    // "A null string" may be one with no bytes at all.
    const Bytes whole = bytes_of(std::string_view(kSource, std::strlen(kSource) + 1));
    specimen.answers[CL_PROGRAM_SOURCE] = among(1, {{}, Bytes(1), whole});
    return specimen;
}

Specimen without_binary(Test &t)
{
    return {std::bind_front(clGetProgramInfo, source_program(t)), {{CL_PROGRAM_BINARY_SIZES, is(size_t{0})}}};
}

/// OpenCL C has no constructors.
Specimen constructors(Test &t)
{
    return {std::bind_front(clGetProgramInfo, built(source_program(t, kSource))),
            {{CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT, is(cl_bool{CL_FALSE})},
             {CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT, is(cl_bool{CL_FALSE})}}};
}

Specimen build_state(Test &t, cl_program program, cl_build_status status, cl_program_binary_type type)
{
    const bool has_begun = status != CL_BUILD_NONE;
    return {std::bind_front(clGetProgramBuildInfo, program, t.device().id()),
            {{CL_PROGRAM_BUILD_STATUS, is(status)},
             {CL_PROGRAM_BUILD_OPTIONS, text_among({has_begun ? kOptions : ""})},
             {CL_PROGRAM_BUILD_LOG, has_begun ? text() : text_among({""})},
             {CL_PROGRAM_BINARY_TYPE, is(type)}}};
}

Specimen finished_build(Test &t)
{
    Specimen specimen =
        build_state(t, built(source_program(t, kSource)), CL_BUILD_SUCCESS, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    specimen.answers[CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE] =
        claims::global_variables(t.device()) ? any(sizeof(size_t)) : is(size_t{0});
    return specimen;
}

Specimen failed_build(Test &t)
{
    const cl_program program = source_program(t, "#error on purpose\n");
    CL_EXPECT(t, clBuildProgram(program, 0, nullptr, kOptions, nullptr, nullptr), {CL_BUILD_PROGRAM_FAILURE});
    return build_state(t, program, CL_BUILD_ERROR, CL_PROGRAM_BINARY_TYPE_NONE);
}

cl_kernel kernel_named(Test &t, const char *name)
{
    return t.keep(create_kernel(built(source_program(t, kSource)), name));
}

Specimen kernel(Test &t)
{
    const cl_program program = built(source_program(t, kSource));
    const auto has_attribute = [](const std::string &text) {
        return text.find("reqd_work_group_size") != std::string::npos;
    };
    return {std::bind_front(clGetKernelInfo, t.keep(create_kernel(program, "single")).get()),
            {{CL_KERNEL_FUNCTION_NAME, text_among({"single"})},
             {CL_KERNEL_NUM_ARGS, is(cl_uint{1})},
             {CL_KERNEL_REFERENCE_COUNT, held_count()},
             {CL_KERNEL_CONTEXT, is(t.context())},
             {CL_KERNEL_PROGRAM, is(program)},
             {CL_KERNEL_ATTRIBUTES, text_that("reqd_work_group_size among them", has_attribute)}}};
}

Specimen work_group(bool names_device, Test &t)
{
    constexpr size_t kScratch = 512;
    const cl_kernel mark = kernel_named(t, "mark");
    Argument(LocalBytes{kScratch}).set(mark, 1);
    return {std::bind_front(clGetKernelWorkGroupInfo, mark, names_device ? t.device().id() : nullptr),
            {{CL_KERNEL_WORK_GROUP_SIZE,
              between(sizeof(size_t), 1, t.device().info<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE))},
             {CL_KERNEL_COMPILE_WORK_GROUP_SIZE, is(std::array<size_t, 3>{})},
             {CL_KERNEL_LOCAL_MEM_SIZE, between(sizeof(cl_ulong), kScratch)},
             {CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, between(sizeof(size_t), 1)},
             {CL_KERNEL_PRIVATE_MEM_SIZE, any(sizeof(cl_ulong))}}};
}

Specimen sub_group(bool names_device, Test &t)
{
    return {sub_group_asker(kernel_named(t, "mark"), names_device ? t.device().id() : nullptr),
            {{CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, between(sizeof(size_t), 1)},
             {CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, is(size_t{1})},
             {CL_KERNEL_MAX_NUM_SUB_GROUPS, between(sizeof(size_t), 1)},
             {CL_KERNEL_COMPILE_NUM_SUB_GROUPS, is(size_t{0})}}};
}

Specimen argument(Test &t)
{
    return {std::bind_front(clGetKernelArgInfo, kernel_named(t, "mark"), 0),
            {{CL_KERNEL_ARG_ADDRESS_QUALIFIER, is(cl_kernel_arg_address_qualifier{CL_KERNEL_ARG_ADDRESS_GLOBAL})},
             {CL_KERNEL_ARG_ACCESS_QUALIFIER, is(cl_kernel_arg_access_qualifier{CL_KERNEL_ARG_ACCESS_NONE})},
             {CL_KERNEL_ARG_TYPE_NAME, text_among({"uint*"})},
             {CL_KERNEL_ARG_TYPE_QUALIFIER, flags(CL_KERNEL_ARG_TYPE_VOLATILE | CL_KERNEL_ARG_TYPE_RESTRICT, 0)},
             {CL_KERNEL_ARG_NAME, text_among({"out"})}}};
}

REGISTER_TEST(query_language_of_source, .spec = "api:program-info-table",
              .rule = "For a program from source, CL_PROGRAM_IL leaves param_value unchanged.",
              .needs = {needs::version(2, 1)})
{
    const Bytes junk = t.random().bytes(16);
    Bytes room = junk;
    CL_CHECK(clGetProgramInfo(source_program(t), CL_PROGRAM_IL, room.size(), room.data(), nullptr));
    t.expect_bytes("the room", room, junk);
}

REGISTER_TEST(query_binaries, .spec = "api:program-info-table",
              .rule = "CL_PROGRAM_BINARIES takes a pointer for each device, and fills it with a binary of the "
                      "announced size from which the program can be made again.",
              .needs = {needs::compiler()})
{
    constexpr size_t kGuard = 64;
    const cl_program program = built(source_program(t));
    const auto size = CL_QUERY(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
    const Bytes junk = t.random().bytes(size + kGuard);
    Bytes binary = junk;
    std::byte *start = binary.data();
    size_t written = 0;
    CL_CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof start, &start, &written));
    t.expect_equal("the size", written, sizeof start);
    t.expect_equal("the pointer", start, binary.data());
    t.expect_bytes("the bytes after the binary", std::span(binary).last(kGuard), std::span(junk).last(kGuard));
    expect_marks(t, create_kernel(built(reloaded(t, program)), "mark"), t.queue());
}

REGISTER_TEST(query_binaries_short_room, .spec = "api:clGetProgramInfo",
              .rule = "CL_PROGRAM_BINARIES with less room than a pointer for each device gives CL_INVALID_VALUE.",
              .needs = {needs::compiler()})
{
    const cl_program program = built(source_program(t));
    Bytes binary(CL_QUERY(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES));
    std::byte *start = binary.data();
    CL_EXPECT(t, clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof start - 1, &start, nullptr), {CL_INVALID_VALUE});
}

std::vector<Subject> kernel_subjects()
{
    const Needs compiler{needs::compiler()},
        sub_groups{needs::compiler(), needs::that("sub-groups", claims::sub_groups)};
    return concatenated({
        all_at_once("kernel", {{"new", kernel, compiler}},
                    {{NAMED(CL_KERNEL_FUNCTION_NAME)},
                     {NAMED(CL_KERNEL_NUM_ARGS)},
                     {NAMED(CL_KERNEL_REFERENCE_COUNT)},
                     {NAMED(CL_KERNEL_CONTEXT)},
                     {NAMED(CL_KERNEL_PROGRAM)},
                     {NAMED(CL_KERNEL_ATTRIBUTES), {1, 2}}}),
        all_at_once("work_group",
                    {{"named_device", std::bind_front(work_group, true), compiler},
                     {"null_device", std::bind_front(work_group, false), compiler}},
                    {{NAMED(CL_KERNEL_WORK_GROUP_SIZE)},
                     {NAMED(CL_KERNEL_COMPILE_WORK_GROUP_SIZE)},
                     {NAMED(CL_KERNEL_LOCAL_MEM_SIZE)},
                     {NAMED(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE), {1, 1}},
                     {NAMED(CL_KERNEL_PRIVATE_MEM_SIZE), {1, 1}}}),
        all_at_once("sub_group",
                    {{"named_device", std::bind_front(sub_group, true), sub_groups},
                     {"null_device", std::bind_front(sub_group, false), sub_groups}},
                    {{NAMED(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE), {2, 1}},
                     {NAMED(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE), {2, 1}},
                     {NAMED(CL_KERNEL_MAX_NUM_SUB_GROUPS), {2, 1}},
                     {NAMED(CL_KERNEL_COMPILE_NUM_SUB_GROUPS), {2, 1}}}),
        all_at_once("argument", {{"pointer", argument, compiler}},
                    {{NAMED(CL_KERNEL_ARG_ADDRESS_QUALIFIER), {1, 2}},
                     {NAMED(CL_KERNEL_ARG_ACCESS_QUALIFIER), {1, 2}},
                     {NAMED(CL_KERNEL_ARG_TYPE_NAME), {1, 2}},
                     {NAMED(CL_KERNEL_ARG_TYPE_QUALIFIER), {1, 2}},
                     {NAMED(CL_KERNEL_ARG_NAME), {1, 2}}}),
    });
}

} // namespace

std::vector<Subject> program_subjects()
{
    const Needs compiler{needs::compiler()};
    const auto untouched_build = [](Test &t) {
        return build_state(t, source_program(t, kSource), CL_BUILD_NONE, CL_PROGRAM_BINARY_TYPE_NONE);
    };
    return concatenated({
        all_at_once("program",
                    {{"built", [](Test &t) { return built_program(t, source_program(t, kSource)); }, compiler},
                     {"unbuilt", [](Test &t) { return unbuilt_program(t, source_program(t, kSource)); }},
                     {"without_binary", without_binary},
                     {"from_binary", program_from_binary, compiler},
                     {"constructors", constructors, {needs::compiler(), needs::version(2, 2)}}},
                    {{NAMED(CL_PROGRAM_REFERENCE_COUNT)},
                     {NAMED(CL_PROGRAM_CONTEXT)},
                     {NAMED(CL_PROGRAM_NUM_DEVICES)},
                     {NAMED(CL_PROGRAM_DEVICES)},
                     {NAMED(CL_PROGRAM_SOURCE)},
                     {NAMED(CL_PROGRAM_IL), {2, 1}},
                     {NAMED(CL_PROGRAM_BINARY_SIZES)},
                     {NAMED(CL_PROGRAM_NUM_KERNELS), {1, 2}},
                     {NAMED(CL_PROGRAM_KERNEL_NAMES), {1, 2}},
                     {NAMED(CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT), {2, 2}},
                     {NAMED(CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT), {2, 2}}}),
        all_at_once(
            "build",
            {{"finished", finished_build, compiler}, {"none", untouched_build}, {"failed", failed_build, compiler}},
            {{NAMED(CL_PROGRAM_BUILD_STATUS)},
             {NAMED(CL_PROGRAM_BUILD_OPTIONS)},
             {NAMED(CL_PROGRAM_BUILD_LOG)},
             {NAMED(CL_PROGRAM_BINARY_TYPE), {1, 2}},
             {NAMED(CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE), {2, 0}}}),
        kernel_subjects(),
    });
}

} // namespace clconform::queries
