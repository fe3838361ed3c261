#pragma once

// cl_khr_device_uuid, which is core from OpenCL 3.1.

#include <CL/cl.h>
#include <array>

namespace clconform::device_uuid {

inline constexpr const char *kExtension = "cl_khr_device_uuid";

using Uuid = std::array<cl_uchar, 16>;
using Luid = std::array<cl_uchar, 8>;

inline constexpr cl_device_info kDeviceUuid = 0x106A;
inline constexpr cl_device_info kDriverUuid = 0x106B;
inline constexpr cl_device_info kLuidValid = 0x106C;
inline constexpr cl_device_info kLuid = 0x106D;
inline constexpr cl_device_info kNodeMask = 0x106E;

} // namespace clconform::device_uuid
