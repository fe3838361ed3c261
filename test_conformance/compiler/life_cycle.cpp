// What a program reports before, between and after its builds, whether or not they succeed.

#include "harness/hold.hpp"
#include "programs.hpp"

#include <atomic>

namespace clconform::compiler {
namespace {

/// The option -D NAME=... names its kernel, and without that it does not compile.
constexpr auto kNamed = R"cl(
#ifndef NAME
#error the_kernel_has_no_name
#endif
kernel void NAME(global uint *out) {}
)cl";

void expect_no_executable(Test &t, cl_program program, const char *kernel)
{
    size_t count = 0;
    CL_EXPECT(t, clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, sizeof count, &count, nullptr),
              {CL_INVALID_PROGRAM_EXECUTABLE});
    CL_EXPECT_REJECTED(t, {CL_INVALID_PROGRAM_EXECUTABLE}, clCreateKernel, program, kernel);
}

REGISTER_TEST(state_unbuilt, .spec = "api:clGetProgramBuildInfo",
              .rule = "A new program has no status, options, log or kernels.")
{
    const Program program = create_program(t.context(), answering("1"));
    expect_state(t, program, CL_BUILD_NONE, CL_PROGRAM_BINARY_TYPE_NONE);
    t.expect_equal("CL_PROGRAM_BUILD_OPTIONS", options_of(t, program), "");
    t.expect_equal("CL_PROGRAM_BUILD_LOG", log_of(t, program), "");
    expect_no_executable(t, program, "answer");
}

REGISTER_TEST(state_compiled_and_linked, .spec = "api:clGetProgramBuildInfo",
              .rule = "An object and what it is linked into each report their own step.", .needs = {needs::compiler()})
{
    const Program object = object_of(t, kNamed, "-D NAME=named");
    cl_device_id device = t.device().id();
    const Program linked =
        CL_CREATE(clLinkProgram, t.context(), 1, &device, nullptr, 1, object.address(), nullptr, nullptr);
    expect_state(t, object, CL_BUILD_SUCCESS, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    t.expect_equal("the object's options", options_of(t, object), "-D NAME=named");

    expect_state(t, linked, CL_BUILD_SUCCESS, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    t.expect_equal("the linked program's options", options_of(t, linked), "");
    t.expect_equal("the linked program's context", CL_QUERY(cl_context, clGetProgramInfo, linked, CL_PROGRAM_CONTEXT),
                   t.context());
    expect_kernels(t, linked, {"named"});
}

REGISTER_TEST(state_not_executable, .spec = "api:clCreateKernel api:clGetProgramInfo api:clGetProgramBuildInfo",
              .rule = "An object and a library have no kernels, and a library reports its linking option.",
              .needs = {needs::compiler()})
{
    const Program object = object_of(t, kNamed, "-D NAME=named"), library = library_of(t, {object});
    expect_no_executable(t, object, "named");
    expect_no_executable(t, library, "named");
    t.expect_equal("the library's options", options_of(t, library), "-create-library");
}

bool logs_error(Test &t, cl_program program)
{
    return log_of(t, program).find("the_kernel_has_no_name") != std::string::npos;
}

REGISTER_TEST_OVER(state_failed, route, kRoutes,
                   .spec = "api:clGetProgramBuildInfo c:preprocessor-directives-and-macros",
                   .rule = "After #error a program has the error status, its options, the message in its log and no "
                           "binary.",
                   .needs = {needs::compiler()})
{
    const Program program = create_program(t.context(), kNamed);
    t.expect_status(route.call(), route.translate(program, "-D OTHER"), {route.failure()});
    expect_state(t, program, CL_BUILD_ERROR, CL_PROGRAM_BINARY_TYPE_NONE);
    t.expect_equal("CL_PROGRAM_BUILD_OPTIONS", options_of(t, program), "-D OTHER");
    t.expect(logs_error(t, program), "the log lacks the text of the #error: {}", log_of(t, program));
    expect_no_executable(t, program, "NAME");
}

REGISTER_TEST_OVER(rebuild_after_failure, route, kRoutes, .spec = "api:clGetProgramBuildInfo",
                   .rule = "The status, options and log are those of the last attempt alone.",
                   .needs = {needs::compiler()})
{
    const Program program = create_program(t.context(), kNamed);
    for (const std::string options : {"", "-D NAME=first", "-D OTHER", "-D NAME=second"}) {
        const bool is_valid = options.starts_with("-D NAME");
        const std::string after = fmt::format("after '{}', ", options);
        t.expect_status(after + route.call(), route.translate(program, options),
                        {is_valid ? CL_SUCCESS : route.failure()});
        t.expect_equal(after + "CL_PROGRAM_BUILD_STATUS", build_status_of(program, t.device().id()),
                       is_valid ? CL_BUILD_SUCCESS : CL_BUILD_ERROR);
        t.expect_equal(after + "CL_PROGRAM_BUILD_OPTIONS", options_of(t, program), options);
        t.expect_equal(after + "the log has the #error", logs_error(t, program), !is_valid);
    }
    expect_kernels(t, route.is_separate ? t.keep(link(t, {program})) : program, {"second"});
}

REGISTER_TEST(rebuild, .spec = "api:clBuildProgram",
              .rule = "Once its kernels are gone a program builds again, with the new options alone, and gives the new "
                      "code and binary.",
              .needs = {needs::compiler()})
{
    const Program program = create_program(t.context(), "#ifndef VALUE\n#define VALUE 7\n#else\n"
                                                        "kernel void extra(global uint *out) {}\n#endif\n" +
                                                            answering("VALUE"));
    build(t, program, "-D VALUE=5");
    expect_kernels(t, program, {"answer", "extra"});
    expect_answer(t, program, 5);
    binary_of(program);
    // A driver may hold the kernel for a moment after its launch has finished.
    cl_int status = kStatusUnset;
    eventually([&] {
        return (status = clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr)) != CL_INVALID_OPERATION;
    });
    check_status(status, "the second clBuildProgram");
    t.expect_equal("CL_PROGRAM_BUILD_OPTIONS", options_of(t, program), "");
    expect_kernels(t, program, {"answer"});
    expect_answer(t, program, 7);
    if (const Binary binary = binary_of(program); !binary.empty())
        expect_answer(t, kBuild.finish(t, load_binary(t.context(), t.device().id(), binary)), 7);
}

REGISTER_TEST(rebuild_by_other_route, .spec = "api:clBuildProgram api:clCompileProgram",
              .rule = "A program of source may be compiled and built by turns, and is what the last call made it.",
              .needs = {needs::compiler()})
{
    const Program program = create_program(t.context(), kNamed);
    for (const Route &route : {kCompile, kBuild, kCompile}) {
        check_status(route.translate(program, fmt::format("-D NAME=by_{}", route.name)), route.call());
        expect_state(t, program, CL_BUILD_SUCCESS, route.product());
        expect_kernels(t, route.is_separate ? t.keep(link(t, {program})) : program, {fmt::format("by_{}", route.name)});
    }
}

struct Mistake {
    const char *name, *statement;
};

constexpr Mistake kMistakes[] = {
    {"syntax", "*out = (1;"},
    {"undeclared", "*out = nowhere;"},
    {"missing_header", "\n#include \"no_such_header.h\"\n"},
    {"open_conditional", "\n#if 1\n"},
    {"undefined_function", "*out = declared_only();"},
    {"vector_conversion", "int4 a = 1; float4 b = a; *out = b.x;"},
    {"lane_out_of_range", "uint2 a = 1; *out = a.z;"},
    {"write_to_constant", "fixed = 2;"},
    {"address_space", "local uint *p = out; *p = 1;"},
};

REGISTER_TEST_OVER(invalid_source, mistake, kMistakes,
                   .spec = "api:clBuildProgram c:implicit-conversions c:vector-components c:address-space-qualifiers",
                   .rule = "Source that the language forbids gives CL_BUILD_PROGRAM_FAILURE and the error status.",
                   .needs = {needs::compiler()})
{
    const Program program =
        create_program(t.context(), fmt::format("constant uint fixed = 1;\nuint declared_only(void);\n"
                                                "kernel void answer(global uint *out) {{ {} }}\n",
                                                mistake.statement));
    CL_EXPECT(t, clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), {CL_BUILD_PROGRAM_FAILURE});
    t.expect_equal("CL_PROGRAM_BUILD_STATUS", build_status_of(program, t.device().id()), CL_BUILD_ERROR);
}

/// What a build callback saw.
struct Notice {
    cl_device_id device = nullptr;
    cl_program program = nullptr;
    cl_build_status status = CL_BUILD_NONE;
    std::atomic<size_t> calls = 0;

    static void CL_CALLBACK take(cl_program program, void *data)
    {
        auto &notice = *static_cast<Notice *>(data);
        notice.program = program;
        clGetProgramBuildInfo(program, notice.device, CL_PROGRAM_BUILD_STATUS, sizeof notice.status, &notice.status,
                              nullptr);
        ++notice.calls;
    }
};

struct Step {
    const char *name;
    cl_int failure;
    /// Starts the step with a callback, and returns the program that it is about.
    Program (*start)(Test &, const std::string &source, Notice &, cl_int &status);
};

Program start_link(Test &t, const std::string &source, const char *options, Notice &notice, cl_int &status)
{
    const Program &object = t.keep(object_of(t, source));
    return Program(
        clLinkProgram(t.context(), 0, nullptr, options, 1, object.address(), Notice::take, &notice, &status));
}

constexpr Step kSteps[] = {
    {"build", CL_BUILD_PROGRAM_FAILURE,
     [](Test &t, const std::string &source, Notice &notice, cl_int &status) {
         Program program = create_program(t.context(), source);
         status = clBuildProgram(program, 0, nullptr, "", Notice::take, &notice);
         return program;
     }},
    {"compile", CL_COMPILE_PROGRAM_FAILURE,
     [](Test &t, const std::string &source, Notice &notice, cl_int &status) {
         Program program = create_program(t.context(), source);
         status = clCompileProgram(program, 0, nullptr, "", 0, nullptr, nullptr, Notice::take, &notice);
         return program;
     }},
    {"link", CL_LINK_PROGRAM_FAILURE,
     [](Test &t, const std::string &source, Notice &notice, cl_int &status) {
         return start_link(t, source, "", notice, status);
     }},
    {"library", CL_SUCCESS,
     [](Test &t, const std::string &source, Notice &notice, cl_int &status) {
         return start_link(t, source, "-create-library", notice, status);
     }},
};

Program await_step(Test &t, const Step &step, const std::string &source, bool succeeds)
{
    const auto notice = std::make_shared<Notice>();
    t.keep_shared(notice);
    notice->device = t.device().id();
    cl_int status = kStatusUnset;
    Program program = step.start(t, source, *notice, status);
    t.expect_status(step.name, status, succeeds ? Errors{CL_SUCCESS} : Errors{CL_SUCCESS, step.failure});
    if (program == nullptr)
        throw Failure("the step returned no program");
    // A build may take any time. Only what follows it is bounded.
    while (notice->calls == 0 && build_status_of(program, notice->device) == CL_BUILD_IN_PROGRESS)
        eventually([&] { return notice->calls > 0; });
    if (!eventually([&] { return notice->calls > 0; }))
        throw Failure("the callback was not called");
    t.expect_equal("the callback's program", notice->program, program.get());
    t.expect_equal("CL_PROGRAM_BUILD_STATUS in the callback", notice->status,
                   succeeds ? CL_BUILD_SUCCESS : CL_BUILD_ERROR);
    t.expect_equal<size_t>("the number of calls", notice->calls, 1);
    return program;
}

constexpr auto kCallbackSpec = "api:clBuildProgram api:clCompileProgram api:clLinkProgram";

REGISTER_TEST_OVER(callback_on_success, step, kSteps, .spec = kCallbackSpec,
                   .rule = "The callback comes once, with the program, when its result can be seen and used.",
                   .needs = {needs::compiler()})
{
    Program program = await_step(t, step, answering("42"), true);
    if (binary_type_of(program, t.device().id()) != CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
        program = link(t, {program});
    expect_answer(t, program, 42);
}

REGISTER_TEST_OVER(callback_on_failure, step, std::span(kSteps).first(3), .spec = kCallbackSpec,
                   .rule = "The callback comes after a failure too, and sees the error status.",
                   .needs = {needs::compiler()})
{
    const bool must_compile = step.failure == CL_LINK_PROGRAM_FAILURE;
    await_step(t, step, must_compile ? "uint missing(void);\n" + answering("missing()") : kNamed, false);
}

/// Notes the order of release callbacks, each of which has a Slot as its data.
struct Releases {
    struct Slot {
        Releases *all;
        cl_program program = nullptr;
        size_t turn = 0;
    };
    Slot slots[2] = {{this}, {this}};
    std::atomic<size_t> begun = 0, ended = 0;

    static void CL_CALLBACK note(cl_program program, void *data)
    {
        auto &slot = *static_cast<Slot *>(data);
        slot.program = program;
        slot.turn = slot.all->begun++;
        ++slot.all->ended;
    }
};

REGISTER_TEST(release_callback, .spec = "api:clSetProgramReleaseCallback",
              .rule = "Release callbacks run last first when the program goes, unless the device, from OpenCL 3.0, "
                      "refuses them with CL_INVALID_OPERATION.",
              .needs = {needs::version(2, 2), needs::compiler()})
{
    const auto releases = std::make_shared<Releases>();
    t.keep_shared(releases);
    Program program = kBuild.make(t, answering("42"));
    const cl_int status = clSetProgramReleaseCallback(program, Releases::note, &releases->slots[0]);
    const bool is_optional = t.device().version() >= Version{3, 0};
    t.expect_status("clSetProgramReleaseCallback", status,
                    is_optional ? Errors{CL_SUCCESS, CL_INVALID_OPERATION} : Errors{CL_SUCCESS});
    if (status != CL_SUCCESS)
        return;
    CL_CHECK(clSetProgramReleaseCallback(program, Releases::note, &releases->slots[1]));
    cl_program raw = program;
    Handle<cl_kernel> kernel = create_kernel(program, "answer");
    program.release();
    t.expect_equal<size_t>("the callbacks while a kernel holds the program", releases->begun, 0);
    kernel.release();
    if (!eventually([&] { return releases->ended >= 2; }))
        throw Failure("the callbacks were not called");
    t.expect_equal("the turn of the callback that was set first", releases->slots[0].turn, 1);
    t.expect_equal("the callback's program", releases->slots[0].program, raw);
}

} // namespace
} // namespace clconform::compiler
