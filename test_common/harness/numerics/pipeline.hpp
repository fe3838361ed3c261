#pragma once

#include "harness/numerics/tally.hpp"

#include <CL/cl.h>

namespace clconform::numerics {

/// One for each of a function's widths, in their order.
using WidthKernels = std::span<const cl_kernel>;

/// Sends the inputs through the device in chunks, until all are judged or a chunk shows a failure. While the device
/// works on some chunks, the host's threads judge another and refill it. Only the calling thread uses the driver.
void run_pipeline(Test &t, const Function &function, WidthKernels kernels, const InputSet &inputs, Tally &tally);

} // namespace clconform::numerics
