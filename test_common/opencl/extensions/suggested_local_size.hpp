#pragma once

// cl_khr_suggested_local_work_size, which is core from OpenCL 3.1.

#include <CL/cl.h>

namespace clconform::suggested_local_size {

inline constexpr const char *kExtension = "cl_khr_suggested_local_work_size";

inline constexpr const char *kSuggestName = "clGetKernelSuggestedLocalWorkSizeKHR";
using Suggest = cl_int CL_API_CALL(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                                   const size_t *global, size_t *suggested);

} // namespace clconform::suggested_local_size
