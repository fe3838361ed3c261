#pragma once

#include "opencl/device.hpp"

#include <string>

namespace clconform {

/// Valid source did not build.
class BuildFailure : public Failure {
public:
    BuildFailure(std::string cause, std::string source, std::string options, std::string log, Where where);

    std::string cause, source, options, log;
};

/// `-cl-std` for the device's newest OpenCL C up to 3.0. Without it a compiler defaults to 1.x.
std::string language_option(const Device &device);

/// Builds for one device with exactly these options, through the outside compiler if there is one. Throws BuildFailure.
Program build_program(cl_context context, const Device &device, const std::string &source,
                      const std::string &options = {}, Where where = Where::current());

Handle<cl_kernel> create_kernel(cl_program program, const std::string &name);

} // namespace clconform
