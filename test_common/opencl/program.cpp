#include "opencl/program.hpp"

#include "core/text.hpp"
#include "opencl/offline_compiler.hpp"

#include <fmt/core.h>

namespace clconform {

BuildFailure::BuildFailure(std::string cause, std::string source, std::string options, std::string log, Where where)
    : Failure(fmt::format("{} with options '{}'; its log:\n{}", cause, options, trim(log).substr(0, 2000)), where),
      cause(std::move(cause)), source(std::move(source)), options(std::move(options)), log(std::move(log))
{
}

std::string language_option(const Device &device)
{
    Version newest{1, 1}; // The oldest that -cl-std can name.
    for (const Version version : device.c_versions())
        if (version > newest && version < Version{3, 1})
            newest = version;
    return fmt::format("-cl-std=CL{}.{}", newest.major, newest.minor);
}

Program build_program(cl_context context, const Device &device, const std::string &source, const std::string &options,
                      Where where)
{
    const char *text = source.c_str();
    Program program;
    if (device.offline_compilation() != nullptr)
        program = compile_offline(context, device, source, options, where);
    if (program == nullptr)
        program = CL_CREATE(clCreateProgramWithSource, context, 1, &text, nullptr);
    cl_device_id id = device.id();
    const cl_int status = clBuildProgram(program, 1, &id, options.c_str(), nullptr, nullptr);
    if (status == CL_SUCCESS)
        return program;

    std::string log;
    try {
        log = CL_QUERY(std::string, clGetProgramBuildInfo, program, id, CL_PROGRAM_BUILD_LOG);
    } catch (const Failure &no_log) {
        log = no_log.what();
    }
    throw BuildFailure("clBuildProgram returned " + status_name(status), source, options, log, where);
}

Handle<cl_kernel> create_kernel(cl_program program, const std::string &name)
{
    return CL_CREATE(clCreateKernel, program, name.c_str());
}

} // namespace clconform
