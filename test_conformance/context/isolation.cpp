// What happens in one context never shows in another.

#include "workload.hpp"

#include "harness/hold.hpp"

namespace clconform {
namespace {

/// Runs the program's kernel `answer`, which writes one `uint`.
cl_uint answer_of(cl_program program, cl_command_queue queue)
{
    cl_uint answer = 0xBAD;
    cl_context context = CL_QUERY(cl_context, clGetProgramInfo, program, CL_PROGRAM_CONTEXT);
    const Memory out = CL_CREATE(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, sizeof answer, &answer);
    launch(queue, create_kernel(program, "answer"), {{1}}, {out});
    CL_CHECK(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof answer, &answer, 0, nullptr, nullptr));
    return answer;
}

std::string answering(std::string_view expression)
{
    return fmt::format("kernel void answer(global uint *out) {{ *out = {}; }}\n", expression);
}

Program with_header(cl_context context, const Device &, cl_uint value)
{
    const Program header = create_program(context, fmt::format("#define VALUE {}\n", value));
    const Program object = create_program(context, "#include \"value.h\"\n" + answering("VALUE"));
    const char *name = "value.h";
    CL_CHECK(clCompileProgram(object, 0, nullptr, "", 1, header.address(), &name, nullptr, nullptr));
    return CL_CREATE(clLinkProgram, context, 0, nullptr, "", 1, object.address(), nullptr, nullptr);
}

/// Programs that differ in one place only, which a cache shared between contexts might overlook.
struct Twin {
    const char *name;
    Program (*build)(cl_context, const Device &, cl_uint value);
};

constexpr Twin kTwins[] = {
    {"source", [](cl_context context, const Device &device,
                  cl_uint value) { return build_program(context, device, answering(std::to_string(value))); }},
    {"options",
     [](cl_context context, const Device &device, cl_uint value) {
         return build_program(context, device, answering("VALUE"), fmt::format("-DVALUE={}", value));
     }},
    {"header", with_header},
};

REGISTER_TEST_OVER(isolated_programs, twin, kTwins, .spec = "api:clBuildProgram api:clCompileProgram",
                   .rule = "A kernel runs the code of its own program, whatever another context has built under "
                           "the same name.",
                   .needs = {needs::compiler()})
{
    const Program ours = twin.build(t.context(), t.device(), 17);
    t.expect_equal("the first context's answer", answer_of(ours, t.queue()), 17);
    cl_context other = t.new_context();
    Program theirs = twin.build(other, t.device(), 71);
    t.expect_equal("the second context's answer", answer_of(theirs, t.new_queue(0, other)), 71);
    theirs.release();
    t.expect_equal("the first context's answer afterwards", answer_of(ours, t.queue()), 17);
}

REGISTER_TEST(isolated_program_variables, .spec = "c:global-or-global",
              .rule = "A program-scope variable belongs to its program object, even if another context builds the "
                      "same source.",
              .needs = {needs::compiler(), needs::feature("__opencl_c_program_scope_global_variables")})
{
    const std::string source = "global uint count = 100;\n" + answering("++count");
    const Program ours = t.build(source, language_option(t.device()));
    t.expect_equal("the first context's count", answer_of(ours, t.queue()), 101);
    t.expect_equal("the first context's next count", answer_of(ours, t.queue()), 102);
    cl_context other = t.new_context();
    const Program theirs = build_program(other, t.device(), source, language_option(t.device()));
    t.expect_equal("the second context's count", answer_of(theirs, t.new_queue(0, other)), 101);
    t.expect_equal("the first context's last count", answer_of(ours, t.queue()), 103);
}

void fail_build(Test &t)
{
    const Program program = create_program(t.new_context(), "kernel void copy(global uint *out) { on purpose }");
    CL_EXPECT(t, clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), {CL_BUILD_PROGRAM_FAILURE});
}

void fail_calls(Test &t)
{
    cl_context context = t.new_context();
    cl_command_queue queue = t.new_queue(0, context);
    const Memory buffer = CL_CREATE(clCreateBuffer, context, 0, 64, nullptr);
    CL_EXPECT_REJECTED(t, Errors{CL_INVALID_BUFFER_SIZE}, clCreateBuffer, context, 0, 0, nullptr);
    CL_EXPECT(t, clEnqueueReadBuffer(queue, buffer, CL_TRUE, 1, 64, t.host_memory(64).data(), 0, nullptr, nullptr),
              {CL_INVALID_VALUE});
}

/// Enqueues a command that waits for the gate, and returns its event.
cl_event held_command(Test &t, cl_context context, cl_command_queue queue, const Gate &gate)
{
    cl_mem buffer = t.keep(CL_CREATE(clCreateBuffer, context, 0, 64, nullptr));
    Event &event = t.keep(Event());
    const cl_uint pattern = 0;
    CL_CHECK(clEnqueueFillBuffer(queue, buffer, &pattern, sizeof pattern, 0, 64, 1, gate.address(), event.out()));
    return event;
}

void fail_command(Test &t)
{
    cl_context context = t.new_context();
    // Not the case's own queue, which must finish without an error: what this one does next is left open.
    cl_command_queue queue = t.keep(t.device().create_queue(context));
    Gate &gate = t.gate(context);
    cl_event event = held_command(t, context, queue, gate);
    gate.open(-1);
    CL_EXPECT(t, clWaitForEvents(1, &event), {CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST});
}

void release_busy_context(Test &t)
{
    Tenant tenant(t.device(), "the other context", t.random().fork(1));
    tenant.work.start(3);
}

struct Disturbance {
    const char *name;
    void (*happen)(Test &);
};

constexpr Disturbance kDisturbances[] = {
    {"failed_build", fail_build},
    {"failed_calls", fail_calls},
    {"failed_command", fail_command},
    {"released_context", release_busy_context},
    {"unloaded_compiler", [](Test &t) { CL_CHECK(clUnloadPlatformCompiler(t.device().platform())); }},
};

REGISTER_TEST_OVER(isolated_from, disturbance, kDisturbances,
                   .spec = "api:clCreateContext api:clReleaseContext api:clUnloadPlatformCompiler",
                   .rule = "A context keeps its data, runs its kernels and builds programs, whatever goes wrong in "
                           "another or is released there.",
                   .needs = {needs::compiler()}, .isolation = Isolation::process)
{
    Tenant bystander(t.device(), "the bystander", t.random().fork(0));
    bystander.work.start(1);
    disturbance.happen(t);
    bystander.work.verify(t);
    bystander.work.exercise(t);
    t.expect_equal("a new program's answer",
                   answer_of(build_program(bystander.context, t.device(), answering("17")), bystander.queue), 17);
}

REGISTER_TEST(isolated_from_waiting, .spec = "api:clCreateUserEvent api:clFinish",
              .rule = "A command that waits for a user event holds back nothing in another context, and work there "
                      "does not set it free.",
              .needs = {needs::compiler()})
{
    // Kept, because nothing may be released while a command waits for a user event.
    Tenant &bystander = *t.keep(std::make_unique<Tenant>(t.device(), "the bystander", t.random()));
    cl_command_queue queue = t.queue();
    Gate &gate = t.gate();
    cl_event event = held_command(t, t.context(), queue, gate);
    bystander.work.exercise(t);
    t.expect(status_of(event) > CL_RUNNING, "the held command has status {}", status_of(event));
    gate.open();
    CL_CHECK(clWaitForEvents(1, &event));
    t.expect_equal("its status once it was set free", status_of(event), CL_COMPLETE);
}

} // namespace
} // namespace clconform
