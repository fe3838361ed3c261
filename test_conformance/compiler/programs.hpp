#pragma once

// The steps from source to executable, each of which must succeed, and ways to see what came of them.

#include "harness/test.hpp"
#include "opencl/program_forms.hpp"

namespace clconform::compiler {

struct Header {
    std::string name, text;
};

/// These throw BuildFailure, with the log.
void build(Test &t, cl_program program, const char *options = "", Where where = Where::current());
void compile(Test &t, cl_program program, const std::string &options = {}, const std::vector<Header> &headers = {},
             Where where = Where::current());
Program link(Test &t, const std::vector<cl_program> &inputs, const std::string &options = {},
             Where where = Where::current());

Program object_of(Test &t, const std::string &source, const std::string &options = {}, Where where = Where::current());
Program library_of(Test &t, const std::vector<cl_program> &inputs, Where where = Where::current());
/// Skips if the driver offers none.
Binary offered_binary(cl_program program);

/// clBuildProgram, or clCompileProgram and then clLinkProgram.
struct Route {
    const char *name;
    bool is_separate;

    /// The program itself, or the one that it was linked into.
    Program finish(Test &t, Program program, const std::string &options = {}, Where where = Where::current()) const;
    Program make(Test &t, const std::string &source, const std::string &options = {},
                 Where where = Where::current()) const;

    /// The status of the step that takes source.
    cl_int translate(cl_program program, const std::string &options) const;
    const char *call() const { return is_separate ? "clCompileProgram" : "clBuildProgram"; }
    cl_int failure() const { return is_separate ? CL_COMPILE_PROGRAM_FAILURE : CL_BUILD_PROGRAM_FAILURE; }
    cl_int invalid_options() const { return is_separate ? CL_INVALID_COMPILER_OPTIONS : CL_INVALID_BUILD_OPTIONS; }
    cl_program_binary_type product() const;
};

inline constexpr Route kBuild{"build", false}, kCompile{"compile", true};
inline constexpr Route kRoutes[] = {kBuild, kCompile};

/// A kernel named `answer` that stores a `uint`.
std::string answering(std::string_view expression);
/// Runs one work-item of a kernel whose only argument is its output.
bool expect_output(Test &t, cl_kernel kernel, const std::vector<cl_uint> &expected, Where where = Where::current());
bool expect_answer(Test &t, cl_program program, cl_uint expected, Where where = Where::current());

/// The program must hold exactly these kernels. That shows what was compiled without the cost of a launch.
void expect_kernels(Test &t, cl_program program, std::vector<std::string> names, Where where = Where::current());

/// Conditions for `#if`, all judged by one build: each that is false leaves a kernel behind.
class Conditions {
public:
    Conditions(std::initializer_list<std::string> conditions = {}) : conditions_(conditions) {}

    void add(std::string condition) { conditions_.push_back(std::move(condition)); }
    void add_defined(const std::string &macro, bool is_defined);
    std::string source() const;
    void expect_true(Test &t, cl_program program, Where where = Where::current()) const;

private:
    std::vector<std::string> conditions_;
};

std::string log_of(Test &t, cl_program program);
std::string options_of(Test &t, cl_program program);
cl_build_status build_status_of(cl_program program, cl_device_id device);
cl_program_binary_type binary_type_of(cl_program program, cl_device_id device);
void expect_state(Test &t, cl_program program, cl_build_status status, cl_program_binary_type type,
                  Where where = Where::current());

} // namespace clconform::compiler
