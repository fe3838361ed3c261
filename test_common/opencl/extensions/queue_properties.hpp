#pragma once

// cl_khr_create_command_queue, cl_khr_priority_hints and cl_khr_throttle_hints.

#include <CL/cl.h>

namespace clconform::queue_properties {

inline constexpr const char *kCreateExtension = "cl_khr_create_command_queue";
inline constexpr const char *kCreateName = "clCreateCommandQueueWithPropertiesKHR";
using Create = cl_command_queue CL_API_CALL(cl_context context, cl_device_id device, const cl_properties *properties,
                                            cl_int *errcode_ret);

inline constexpr const char *kPriorityExtension = "cl_khr_priority_hints";
inline constexpr const char *kThrottleExtension = "cl_khr_throttle_hints";
inline constexpr cl_properties kPriority = 0x1096, kThrottle = 0x1097;
/// The values of both hints.
inline constexpr cl_properties kHigh = 1U << 0U, kMedium = 1U << 1U, kLow = 1U << 2U;

} // namespace clconform::queue_properties
