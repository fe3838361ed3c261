#include "programs.hpp"

#include <algorithm>

namespace clconform::compiler {
namespace {

void require(Test &t, std::string_view call, cl_int status, cl_program program, const std::string &options, Where where)
{
    t.progress();
    if (status == CL_SUCCESS)
        return;
    std::string source, log;
    try {
        log = log_of(t, program);
        source = CL_QUERY(std::string, clGetProgramInfo, program, CL_PROGRAM_SOURCE);
    } catch (const Failure &unavailable) {
        log += unavailable.what();
    }
    throw BuildFailure(fmt::format("{} returned {}", call, status_name(status)), source, options, log, where);
}

std::vector<std::string> kernel_names(cl_program program)
{
    return split(CL_QUERY(std::string, clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), ";");
}

} // namespace

void build(Test &t, cl_program program, const char *options, Where where)
{
    require(t, "clBuildProgram", clBuildProgram(program, 0, nullptr, options, nullptr, nullptr), program,
            options != nullptr ? options : "", where);
}

void compile(Test &t, cl_program program, const std::string &options, const std::vector<Header> &headers, Where where)
{
    std::vector<Program> owned;
    std::vector<cl_program> programs;
    std::vector<const char *> names;
    for (const Header &header : headers) {
        programs.push_back(owned.emplace_back(create_program(t.context(), header.text)));
        names.push_back(header.name.c_str());
    }
    const cl_int status = clCompileProgram(program, 0, nullptr, options.c_str(), headers.size(),
                                           headers.empty() ? nullptr : programs.data(),
                                           headers.empty() ? nullptr : names.data(), nullptr, nullptr);
    require(t, "clCompileProgram", status, program, options, where);
}

Program link(Test &t, const std::vector<cl_program> &inputs, const std::string &options, Where where)
{
    cl_int status = kStatusUnset;
    Program linked(clLinkProgram(t.context(), 0, nullptr, options.c_str(), inputs.size(), inputs.data(), nullptr,
                                 nullptr, &status));
    require(t, "clLinkProgram", status, linked, options, where);
    return linked;
}

Program object_of(Test &t, const std::string &source, const std::string &options, Where where)
{
    Program object = create_program(t.context(), source);
    compile(t, object, options, {}, where);
    return object;
}

Program library_of(Test &t, const std::vector<cl_program> &inputs, Where where)
{
    return link(t, inputs, "-create-library", where);
}

Binary offered_binary(cl_program program)
{
    Binary binary = binary_of(program);
    if (binary.empty())
        Checks::skip("the driver offers no program binary");
    return binary;
}

Program Route::finish(Test &t, Program program, const std::string &options, Where where) const
{
    require(t, call(), translate(program, options), program, options, where);
    return is_separate ? link(t, {program}, {}, where) : std::move(program);
}

Program Route::make(Test &t, const std::string &source, const std::string &options, Where where) const
{
    return finish(t, create_program(t.context(), source), options, where);
}

cl_int Route::translate(cl_program program, const std::string &options) const
{
    return is_separate ? clCompileProgram(program, 0, nullptr, options.c_str(), 0, nullptr, nullptr, nullptr, nullptr)
                       : clBuildProgram(program, 0, nullptr, options.c_str(), nullptr, nullptr);
}

cl_program_binary_type Route::product() const
{
    return is_separate ? CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT : CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
}

std::string answering(std::string_view expression)
{
    return fmt::format("kernel void answer(global uint *out)\n{{\n    *out = {};\n}}\n", expression);
}

bool expect_output(Test &t, cl_kernel kernel, const std::vector<cl_uint> &expected, Where where)
{
    const Buffer out = t.poisoned_like(expected);
    t.run(kernel, 1, {out}, where);
    return t.expect_contents(out, expected, {}, where);
}

bool expect_answer(Test &t, cl_program program, cl_uint expected, Where where)
{
    const bool holds = expect_output(t, create_kernel(program, "answer"), {expected}, where);
    // Until its launch is over the kernel counts as attached, and the program cannot be built again.
    CL_CHECK(clFinish(t.queue()));
    return holds;
}

void expect_kernels(Test &t, cl_program program, std::vector<std::string> names, Where where)
{
    std::vector<std::string> actual = kernel_names(program);
    std::ranges::sort(actual);
    std::ranges::sort(names);
    t.expect_equal("CL_PROGRAM_KERNEL_NAMES, sorted", join(actual, ";"), join(names, ";"), where);
    t.expect_equal("CL_PROGRAM_NUM_KERNELS", CL_QUERY(size_t, clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS),
                   names.size(), where);
}

void Conditions::add_defined(const std::string &macro, bool is_defined)
{
    add(fmt::format("{}defined({})", is_defined ? "" : "!", macro));
}

std::string Conditions::source() const
{
    std::string text;
    for (size_t i = 0; i < conditions_.size(); ++i)
        text += fmt::format("#if !({})\nkernel void false_{}(global int *out) {{}}\n#endif\n", conditions_[i], i);
    return text + "kernel void judged(global int *out) {}\n";
}

void Conditions::expect_true(Test &t, cl_program program, Where where) const
{
    const std::vector<std::string> names = kernel_names(program);
    const auto has = [&](const std::string &name) { return std::ranges::count(names, name) > 0; };
    std::vector<std::string> complaints;
    if (!has("judged"))
        complaints.emplace_back("CL_PROGRAM_KERNEL_NAMES lacks the program's last kernel");
    for (size_t i = 0; i < conditions_.size(); ++i)
        if (has(fmt::format("false_{}", i)))
            complaints.push_back("false in #if: " + conditions_[i]);
    t.record(complaints.empty() ? std::nullopt : std::optional(join(complaints, "\n")), where);
}

std::string log_of(Test &t, cl_program program)
{
    return CL_QUERY(std::string, clGetProgramBuildInfo, program, t.device().id(), CL_PROGRAM_BUILD_LOG);
}

std::string options_of(Test &t, cl_program program)
{
    return CL_QUERY(std::string, clGetProgramBuildInfo, program, t.device().id(), CL_PROGRAM_BUILD_OPTIONS);
}

cl_build_status build_status_of(cl_program program, cl_device_id device)
{
    return CL_QUERY(cl_build_status, clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_STATUS);
}

cl_program_binary_type binary_type_of(cl_program program, cl_device_id device)
{
    return CL_QUERY(cl_program_binary_type, clGetProgramBuildInfo, program, device, CL_PROGRAM_BINARY_TYPE);
}

void expect_state(Test &t, cl_program program, cl_build_status status, cl_program_binary_type type, Where where)
{
    t.expect_equal("CL_PROGRAM_BUILD_STATUS", build_status_of(program, t.device().id()), status, where);
    t.expect_equal("CL_PROGRAM_BINARY_TYPE", binary_type_of(program, t.device().id()), type, where);
}

} // namespace clconform::compiler
