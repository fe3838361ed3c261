#pragma once

// Programs before they are built, and the binaries that they give after.

#include "opencl/device.hpp"

namespace clconform {

using Binary = std::vector<unsigned char>;

/// A program that is not built yet.
Program create_program(cl_context context, const std::string &source);
Program load_binary(cl_context context, cl_device_id device, const Binary &binary);

/// In the order of CL_PROGRAM_DEVICES. A device without a binary has an empty one.
std::vector<Binary> binaries_of(cl_program program);
/// For the program's first device.
Binary binary_of(cl_program program);

} // namespace clconform
