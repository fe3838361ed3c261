#pragma once

// Two ways to reach clGetKernelSuggestedLocalWorkSize, which older ICD loaders do not export.

#include "harness/test.hpp"
#include "opencl/extensions/suggested_local_size.hpp"

namespace clconform::objects {

using suggested_local_size::Suggest;

/// An OpenCL 3.1 platform whose objects start with a dispatch table.
Need needs_core_suggestion();
/// From the dispatch table, where a newer loader would find it. Layers do not see these calls.
Suggest *core_suggestion(const Device &device, Where where = Where::current());

Need needs_any_suggestion();
/// The extension's function if the device has it, and otherwise the core one.
Suggest *any_suggestion(const Device &device);

} // namespace clconform::objects
