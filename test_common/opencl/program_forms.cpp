#include "opencl/program_forms.hpp"

namespace clconform {

Program create_program(cl_context context, const std::string &source)
{
    const char *text = source.c_str();
    return CL_CREATE(clCreateProgramWithSource, context, 1, &text, nullptr);
}

Program load_binary(cl_context context, cl_device_id device, const Binary &binary)
{
    const size_t size = binary.size();
    const unsigned char *start = binary.data();
    return CL_CREATE(clCreateProgramWithBinary, context, 1, &device, &size, &start, nullptr);
}

std::vector<Binary> binaries_of(cl_program program)
{
    std::vector<Binary> binaries;
    std::vector<unsigned char *> starts;
    for (const size_t size : CL_QUERY(std::vector<size_t>, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES))
        starts.push_back(binaries.emplace_back(size).data());
    if (binaries.empty())
        throw Failure("CL_PROGRAM_BINARY_SIZES has no entry for any device");
    CL_CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, std::span(starts).size_bytes(), starts.data(), nullptr));
    return binaries;
}

Binary binary_of(cl_program program) { return binaries_of(program).front(); }

} // namespace clconform
