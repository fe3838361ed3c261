#pragma once

#include "opencl/device.hpp"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace clconform {

/// Something that a case needs. It gives the reason to skip, or nothing if the device has it.
using Need = std::function<std::optional<std::string>(const Device &)>;
using Needs = std::vector<Need>;

/// The first reason to skip. Needs are asked in order, so a later one may rely on an earlier.
std::optional<std::string> first_unmet(const Needs &needs, const Device &device);

namespace needs {

/// `that("a device with two queues", predicate)` skips with "needs a device with two queues".
Need that(std::string what, std::function<bool(const Device &)> holds);

Need version(unsigned major, unsigned minor);
/// This OpenCL C version or a later one.
Need c_version(unsigned major, unsigned minor);
Need extension(const std::string &name);
Need feature(const std::string &name);
Need type(Type type);
Need compiler();
Need images();
Need sub_groups();
Need svm(cl_device_svm_capabilities capability = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
Need out_of_order_queue();

} // namespace needs
} // namespace clconform
