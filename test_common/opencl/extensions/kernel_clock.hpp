#pragma once

// cl_khr_kernel_clock. It has no entry points.

#include <CL/cl.h>

namespace clconform::kernel_clock {

inline constexpr const char *kExtension = "cl_khr_kernel_clock";

inline constexpr cl_device_info kDeviceCapabilities = 0x1076;
inline constexpr cl_bitfield kScopeDevice = 1U << 0U, kScopeWorkGroup = 1U << 1U, kScopeSubGroup = 1U << 2U;

} // namespace clconform::kernel_clock
