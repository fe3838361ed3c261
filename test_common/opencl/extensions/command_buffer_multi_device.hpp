#pragma once

// cl_khr_command_buffer_multi_device. Its ABI is the same in every revision.

#include "opencl/extensions/command_buffer.hpp"

namespace clconform::command_buffer::multi_device {

inline constexpr const char *kExtension = "cl_khr_command_buffer_multi_device";

namespace revision {
inline constexpr Version kNewestKnown{0, 9, 2};
} // namespace revision

inline constexpr cl_platform_info kPlatformCapabilities = 0x0908;
inline constexpr cl_bitfield kUniversalSync = 1U << 0U, kRemapQueues = 1U << 1U, kAutomaticRemap = 1U << 2U;

inline constexpr cl_device_info kDeviceNumSyncDevices = 0x12AB, kDeviceSyncDevices = 0x12AC;
/// A bit of command_buffer::kDeviceCapabilities.
inline constexpr cl_bitfield kCanUseMultipleQueues = 1U << 4U;
/// A flag of a command buffer.
inline constexpr cl_bitfield kDeviceSideSync = 1U << 2U;

/// clRemapCommandBufferKHR.
using Remap = RawBuffer CL_API_CALL(RawBuffer, cl_bool automatic, cl_uint num_queues, const cl_command_queue *queues,
                                    cl_uint num_handles, const MutableCommand *handles, MutableCommand *handles_ret,
                                    cl_int *errcode_ret);

} // namespace clconform::command_buffer::multi_device
