// Unloading the compiler, and using it from several threads.

#include "harness/threads.hpp"
#include "programs.hpp"

namespace clconform::compiler {
namespace {

REGISTER_TEST(unload_compiler, .spec = "api:clUnloadPlatformCompiler api:clUnloadCompiler",
              .rule = "Unloading the compiler succeeds at any point, and changes nothing that a program can do or "
                      "report.",
              .needs = {needs::compiler()}, .isolation = Isolation::process)
{
    const auto unload = [&] {
        CL_EXPECT(t, clUnloadPlatformCompiler(t.device().platform()), {CL_SUCCESS});
        CL_EXPECT(t, clUnloadCompiler(), {CL_SUCCESS});
    };
    unload();
    unload();
    const Program built = kBuild.make(t, answering("VALUE"), "-D VALUE=42");
    const std::string log = log_of(t, built);
    unload();
    expect_state(t, built, CL_BUILD_SUCCESS, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    t.expect_equal("CL_PROGRAM_BUILD_OPTIONS", options_of(t, built), "-D VALUE=42");
    t.expect_equal("CL_PROGRAM_BUILD_LOG", log_of(t, built), log);
    const Handle<cl_kernel> kernel = create_kernel(built, "answer");
    unload();
    expect_output(t, kernel, {42});

    const Program caller = object_of(t, "uint helper(void);\n" + answering("helper()"));
    unload();
    const Program helper = object_of(t, "uint helper(void) { return 43; }\n");
    unload();
    Program linked = link(t, {caller, helper});
    unload();
    if (const Binary binary = binary_of(linked); !binary.empty()) {
        linked = load_binary(t.context(), t.device().id(), binary);
        unload();
        build(t, linked);
    }
    expect_answer(t, linked, 43);
}

constexpr std::string_view kCompanies[] = {"building", "unloading"};

REGISTER_TEST_OVER(build_in_threads, company, kCompanies, .spec = "api:clBuildProgram api:clUnloadPlatformCompiler",
                   .rule = "Threads that build at once each get their own program, even if they unload the compiler.",
                   .needs = {needs::compiler()}, .isolation = Isolation::process)
{
    cl_context context = t.context();
    in_threads(t, 3, [&](size_t thread) {
        for (size_t round = 0; round < t.by_level<size_t>(1, 1, 20); ++round) {
            const std::string name = fmt::format("thread_{}_round_{}", thread, round);
            const Program program = create_program(context, "kernel void NAME(global uint *out) {}\n");
            build(t, program, ("-D NAME=" + name).c_str());
            if (company == "unloading")
                CL_EXPECT(t, clUnloadPlatformCompiler(t.device().platform()), {CL_SUCCESS});
            expect_kernels(t, program, {name});
        }
    });
}

} // namespace
} // namespace clconform::compiler
