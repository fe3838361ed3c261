// The errors of the clGet*Info functions, but for too little room.

#include "harness/claims.hpp"
#include "harness/device_sets.hpp"
#include "harness/image_format.hpp"
#include "queries/objects.hpp"
#include "queries/subject.hpp"

namespace clconform::queries {
namespace {

constexpr auto kSpec = "api:valid-object-definition api:clGetDeviceInfo api:clGetMemObjectInfo";

/// One function, bound to a valid object and to NULL.
struct Target {
    Ask valid, null;
};

template <class Raw, class... Rest>
Target target(const auto &function, Raw object, Rest... rest)
{
    return {std::bind_front(function, object, rest...), std::bind_front(function, Raw{}, rest...)};
}

struct Function {
    const char *name;
    /// A query that the object answers.
    cl_uint parameter;
    /// Success where the text lets a driver choose what NULL means.
    cl_int null_error;
    Target (*bind)(Test &);
    Needs needs{};
};

Need needs_online_compiler()
{
    return needs::that("programs built from source by the driver", [](const Device &device) {
        return claims::compiler(device) && device.offline_compilation() == nullptr;
    });
}

Target sub_group_target(Test &t)
{
    return {sub_group_asker(shared_kernel(t), t.device().id()), sub_group_asker(nullptr, t.device().id())};
}

const Function kFunctions[] = {
    {"clGetPlatformInfo", CL_PLATFORM_VERSION, CL_SUCCESS,
     [](Test &t) { return target(clGetPlatformInfo, t.device().platform()); }},
    {"clGetDeviceInfo", CL_DEVICE_VERSION, CL_INVALID_DEVICE,
     [](Test &t) { return target(clGetDeviceInfo, t.device().id()); }},
    {"clGetContextInfo", CL_CONTEXT_DEVICES, CL_INVALID_CONTEXT,
     [](Test &t) { return target(clGetContextInfo, t.context()); }},
    {"clGetCommandQueueInfo", CL_QUEUE_DEVICE, CL_INVALID_COMMAND_QUEUE,
     [](Test &t) { return target(clGetCommandQueueInfo, t.queue()); }},
    {"clGetMemObjectInfo", CL_MEM_SIZE, CL_INVALID_MEM_OBJECT,
     [](Test &t) { return target(clGetMemObjectInfo, any_buffer(t)); }},
    {"clGetImageInfo",
     CL_IMAGE_WIDTH,
     CL_INVALID_MEM_OBJECT,
     [](Test &t) { return target(clGetImageInfo, any_image(t)); },
     {needs::images()}},
    {"clGetPipeInfo",
     CL_PIPE_PACKET_SIZE,
     CL_INVALID_MEM_OBJECT,
     [](Test &t) { return target(clGetPipeInfo, any_pipe(t)); },
     {needs::pipes()}},
    {"clGetSamplerInfo",
     CL_SAMPLER_CONTEXT,
     CL_INVALID_SAMPLER,
     [](Test &t) { return target(clGetSamplerInfo, any_sampler(t)); },
     {needs::images()}},
    {"clGetProgramInfo", CL_PROGRAM_DEVICES, CL_INVALID_PROGRAM,
     [](Test &t) { return target(clGetProgramInfo, source_program(t)); }},
    {"clGetProgramBuildInfo", CL_PROGRAM_BUILD_STATUS, CL_INVALID_PROGRAM,
     [](Test &t) { return target(clGetProgramBuildInfo, source_program(t), t.device().id()); }},
    {"clGetKernelInfo", CL_KERNEL_NUM_ARGS, CL_INVALID_KERNEL,
     [](Test &t) { return target(clGetKernelInfo, shared_kernel(t)); }},
    {"clGetKernelArgInfo",
     CL_KERNEL_ARG_NAME,
     CL_INVALID_KERNEL,
     [](Test &t) { return target(clGetKernelArgInfo, shared_kernel(t), 0); },
     {needs_online_compiler()}},
    {"clGetKernelWorkGroupInfo", CL_KERNEL_WORK_GROUP_SIZE, CL_INVALID_KERNEL,
     [](Test &t) { return target(clGetKernelWorkGroupInfo, shared_kernel(t), t.device().id()); }},
    {"clGetKernelSubGroupInfo",
     CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE,
     CL_INVALID_KERNEL,
     sub_group_target,
     {needs::that("sub-groups", claims::sub_groups)}},
    {"clGetEventInfo", CL_EVENT_COMMAND_TYPE, CL_INVALID_EVENT,
     [](Test &t) { return target(clGetEventInfo, write_event(t, t.queue())); }},
    {"clGetEventProfilingInfo", CL_PROFILING_COMMAND_END, CL_INVALID_EVENT,
     [](Test &t) { return target(clGetEventProfilingInfo, write_event(t, t.new_queue(CL_QUEUE_PROFILING_ENABLE))); }},
};

cl_int status_of(const Ask &ask, cl_uint parameter)
{
    std::array<cl_ulong, 512> room{};
    return ask(parameter, sizeof room, room.data(), nullptr);
}

struct Spoil {
    const char *name;
    void (*expect)(Test &, const Function &, const Target &);
};

void null_object(Test &t, const Function &function, const Target &bound)
{
    t.expect_status("the query of NULL", status_of(bound.null, function.parameter), {function.null_error});
}

void unknown_name(Test &t, const Function &function, const Target &bound)
{
    // Nothing, a number that is not assigned, and a query of another kind of object.
    const cl_uint foreign = function.parameter == CL_SAMPLER_CONTEXT ? CL_EVENT_CONTEXT : CL_SAMPLER_CONTEXT;
    for (const cl_uint parameter : {0U, 0x0FFFU, foreign})
        t.expect_status(fmt::format("the query {:#x}", parameter), status_of(bound.valid, parameter),
                        {CL_INVALID_VALUE});
}

void no_room(Test &t, const Function &function, const Target &bound)
{
    expect_refuses_no_room(t, std::bind_front(bound.valid, function.parameter));
}

constexpr Spoil kSpoils[] = {{"null_object", null_object}, {"unknown_name", unknown_name}, {"no_room", no_room}};

bool is_defined(const std::tuple<Function, Spoil> &row)
{
    return std::get<Spoil>(row).expect != null_object || std::get<Function>(row).null_error != CL_SUCCESS;
}

REGISTER_TEST_OVER(query_rejects, row, only(combine(kFunctions, kSpoils), is_defined), .spec = kSpec,
                   .rule = "In every clGet*Info function, a NULL object gives the error of its kind. An unknown name, "
                           "or a param_value whose size is 0, gives CL_INVALID_VALUE.")
{
    const auto &[function, spoil] = row;
    const Target bound = function.bind(t);
    CL_CHECK(status_of(bound.valid, function.parameter));
    spoil.expect(t, function, bound);
}

REGISTER_TEST_OVER(query_without_value, function, kFunctions, .spec = kSpec,
                   .rule = "In every clGet*Info function, param_value_size is ignored if param_value is NULL, and "
                           "param_value_size_ret may be NULL too.")
{
    expect_ignores_unused_room(t, std::bind_front(function.bind(t).valid, function.parameter));
}

/// A query that is valid for some objects, or with some arguments, but not these.
struct Refusal {
    const char *name;
    cl_int error;
    std::vector<cl_uint> parameters;
    Ask (*bind)(Test &);
    Needs needs{};
};

Ask of_failed_build(Test &t)
{
    const cl_program program = source_program(t, "#error on purpose\n");
    CL_EXPECT(t, clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), {CL_BUILD_PROGRAM_FAILURE});
    return std::bind_front(clGetProgramInfo, program);
}

Ask of_compiled_program(Test &t)
{
    const cl_program program = source_program(t);
    CL_CHECK(clCompileProgram(program, 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr));
    return std::bind_front(clGetProgramInfo, program);
}

cl_kernel kernel_of_two_devices(Test &t)
{
    const cl_program program = source_program(t, kMarkSource, two_device_context(t));
    CL_CHECK(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
    return t.keep(create_kernel(program, "mark"));
}

template <size_t Size, bool IsNull = false>
Ask with_sub_group_input(Test &t)
{
    static constexpr size_t kInput[] = {1, 1};
    return [kernel = shared_kernel(t), device = t.device().id()](cl_uint name, size_t room, void *value, size_t *size) {
        return clGetKernelSubGroupInfo(kernel, device, name, Size, IsNull ? nullptr : kInput, room, value, size);
    };
}

std::vector<Refusal> object_refusals()
{
    const std::vector<cl_uint> times{CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_SUBMIT,
                                     CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END};
    const Need pipes = needs::pipes(), second = needs::version(2, 0);
    return {
        {"queue/size_of_host_queue",
         CL_INVALID_COMMAND_QUEUE,
         {CL_QUEUE_SIZE},
         [](Test &t) -> Ask { return std::bind_front(clGetCommandQueueInfo, t.queue()); },
         {needs::version(3, 0)}},
        {"image/of_buffer",
         CL_INVALID_MEM_OBJECT,
         {CL_IMAGE_FORMAT, CL_IMAGE_WIDTH},
         [](Test &t) -> Ask { return std::bind_front(clGetImageInfo, any_buffer(t)); }},
        {"image/of_pipe",
         CL_INVALID_MEM_OBJECT,
         {CL_IMAGE_FORMAT, CL_IMAGE_WIDTH},
         [](Test &t) -> Ask { return std::bind_front(clGetImageInfo, any_pipe(t)); },
         {pipes}},
        {"pipe/of_buffer",
         CL_INVALID_MEM_OBJECT,
         {CL_PIPE_PACKET_SIZE, CL_PIPE_MAX_PACKETS},
         [](Test &t) -> Ask { return std::bind_front(clGetPipeInfo, any_buffer(t)); },
         {second}},
        {"pipe/of_image",
         CL_INVALID_MEM_OBJECT,
         {CL_PIPE_PACKET_SIZE, CL_PIPE_MAX_PACKETS},
         [](Test &t) -> Ask { return std::bind_front(clGetPipeInfo, any_image(t)); },
         {second, needs::images()}},
        {"profiling/not_enabled", CL_PROFILING_INFO_NOT_AVAILABLE, times,
         [](Test &t) -> Ask { return std::bind_front(clGetEventProfilingInfo, write_event(t, t.queue())); }},
        {"profiling/not_complete", CL_PROFILING_INFO_NOT_AVAILABLE, times,
         [](Test &t) -> Ask {
             return std::bind_front(clGetEventProfilingInfo,
                                    write_event(t, t.new_queue(CL_QUEUE_PROFILING_ENABLE), &t.gate()));
         }},
        {"profiling/user_event", CL_PROFILING_INFO_NOT_AVAILABLE, times,
         [](Test &t) -> Ask {
             Gate &gate = t.gate();
             gate.open();
             return std::bind_front(clGetEventProfilingInfo, gate.event());
         }},
    };
}

std::vector<Refusal> program_refusals()
{
    const std::vector<cl_uint> of_kernels{CL_PROGRAM_NUM_KERNELS, CL_PROGRAM_KERNEL_NAMES};
    const auto unbuilt = [](Test &t) -> Ask { return std::bind_front(clGetProgramInfo, source_program(t)); };
    return {
        {"program/unbuilt", CL_INVALID_PROGRAM_EXECUTABLE, of_kernels, unbuilt},
        {"program/unbuilt_constructors",
         CL_INVALID_PROGRAM_EXECUTABLE,
         {CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT, CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT},
         unbuilt,
         // Later devices may answer CL_FALSE unconditionally.
         {needs::that("OpenCL 2.2 exactly", [](const Device &device) { return device.version() == Version{2, 2}; })}},
        {"program/failed", CL_INVALID_PROGRAM_EXECUTABLE, of_kernels, of_failed_build, {needs::compiler()}},
        {"program/only_compiled", CL_INVALID_PROGRAM_EXECUTABLE, of_kernels, of_compiled_program, {needs::compiler()}},
        {"build/null_device",
         CL_INVALID_DEVICE,
         {CL_PROGRAM_BUILD_STATUS, CL_PROGRAM_BUILD_LOG},
         [](Test &t) -> Ask { return std::bind_front(clGetProgramBuildInfo, source_program(t), nullptr); }},
    };
}

std::vector<Refusal> kernel_refusals()
{
    const std::vector<cl_uint> with_input{CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
                                          CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE,
                                          CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT};
    const Need sub_groups = needs::that("sub-groups", claims::sub_groups);
    return {
        {"argument/one_past_last",
         CL_INVALID_ARG_INDEX,
         {CL_KERNEL_ARG_NAME, CL_KERNEL_ARG_ADDRESS_QUALIFIER},
         [](Test &t) -> Ask { return std::bind_front(clGetKernelArgInfo, shared_kernel(t), 1); },
         {needs_online_compiler()}},
        {"argument/largest_index",
         CL_INVALID_ARG_INDEX,
         {CL_KERNEL_ARG_NAME, CL_KERNEL_ARG_ADDRESS_QUALIFIER},
         [](Test &t) -> Ask { return std::bind_front(clGetKernelArgInfo, shared_kernel(t), CL_UINT_MAX); },
         {needs_online_compiler()}},
        {"work_group/not_built_in",
         CL_INVALID_VALUE,
         {CL_KERNEL_GLOBAL_WORK_SIZE},
         [](Test &t) -> Ask { return std::bind_front(clGetKernelWorkGroupInfo, shared_kernel(t), t.device().id()); }},
        {"work_group/null_of_two_devices",
         CL_INVALID_DEVICE,
         {CL_KERNEL_WORK_GROUP_SIZE},
         [](Test &t) -> Ask { return std::bind_front(clGetKernelWorkGroupInfo, kernel_of_two_devices(t), nullptr); },
         {needs::compiler(), needs::second_device()}},
        {"sub_group/null_of_two_devices",
         CL_INVALID_DEVICE,
         {CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE},
         [](Test &t) { return sub_group_asker(kernel_of_two_devices(t), nullptr); },
         {sub_groups, needs::compiler(), needs::second_device()}},
        {"sub_group/null_input",
         CL_INVALID_VALUE,
         with_input,
         with_sub_group_input<sizeof(size_t), true>,
         {sub_groups}},
        {"sub_group/empty_input", CL_INVALID_VALUE, with_input, with_sub_group_input<0>, {sub_groups}},
        {"sub_group/ragged_input",
         CL_INVALID_VALUE,
         with_input,
         with_sub_group_input<sizeof(size_t) + 1>,
         {sub_groups}},
    };
}

REGISTER_TEST_OVER(query_refuses, refusal, concatenated({object_refusals(), program_refusals(), kernel_refusals()}),
                   .spec = "api:clGetCommandQueueInfo api:clGetImageInfo api:clGetPipeInfo api:clGetProgramInfo "
                           "api:clGetProgramBuildInfo api:clGetKernelArgInfo api:clGetKernelWorkGroupInfo "
                           "api:clGetKernelSubGroupInfo api:clGetEventProfilingInfo",
                   .rule = "A query that does not apply to this object, or to these arguments, gives the listed error.")
{
    const Ask ask = refusal.bind(t);
    for (const cl_uint parameter : refusal.parameters) {
        // Three dimensions and no more, since one sub-group query reads them from the room.
        std::array<size_t, 3> room{};
        t.expect_status(fmt::format("the query {:#x}", parameter), ask(parameter, sizeof room, room.data(), nullptr),
                        {refusal.error});
    }
}

REGISTER_TEST(query_argument_unavailable, .spec = "api:clGetKernelArgInfo",
              .rule = "Without -cl-kernel-arg-info, an argument's name is right or CL_KERNEL_ARG_INFO_NOT_AVAILABLE.",
              .needs = {needs::compiler()})
{
    const cl_program from_source = source_program(t);
    CL_CHECK(clBuildProgram(from_source, 0, nullptr, "", nullptr, nullptr));
    const cl_program from_binary = reloaded(t, from_source);
    CL_CHECK(clBuildProgram(from_binary, 0, nullptr, "", nullptr, nullptr));
    for (const cl_program program : {from_source, from_binary}) {
        const Handle<cl_kernel> kernel = create_kernel(program, "mark");
        const Getter name = std::bind_front(clGetKernelArgInfo, kernel.get(), 0, CL_KERNEL_ARG_NAME);
        const cl_int status = name(0, nullptr, nullptr);
        t.expect_status("the query", status, {CL_SUCCESS, CL_KERNEL_ARG_INFO_NOT_AVAILABLE});
        if (status == CL_SUCCESS)
            expect_answer(t, "CL_KERNEL_ARG_NAME", name, answers::text_among({"out"}));
    }
}

} // namespace
} // namespace clconform::queries
