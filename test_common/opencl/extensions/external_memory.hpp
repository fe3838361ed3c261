#pragma once

// cl_khr_external_memory and the extensions that add its handle types.

#include <CL/cl.h>

namespace clconform::external_memory {

inline constexpr const char *kExtension = "cl_khr_external_memory";

/// Each is also the name of the property whose value is such a handle.
using HandleType = cl_uint;
inline constexpr HandleType kOpaqueFd = 0x2060;
inline constexpr HandleType kOpaqueWin32 = 0x2061;
inline constexpr HandleType kOpaqueWin32Kmt = 0x2062;
inline constexpr HandleType kDmaBuf = 0x2067;

inline constexpr cl_platform_info kPlatformImportTypes = 0x2044;
inline constexpr cl_device_info kDeviceImportTypes = 0x204F;
inline constexpr cl_device_info kDeviceLinearImageTypes = 0x2052;

/// A property whose value is a list of devices that ends with 0.
inline constexpr cl_mem_properties kDeviceList = 0x2051;

inline constexpr cl_command_type kCommandAcquire = 0x2047;
inline constexpr cl_command_type kCommandRelease = 0x2048;

inline constexpr const char *kAcquireName = "clEnqueueAcquireExternalMemObjectsKHR";
inline constexpr const char *kReleaseName = "clEnqueueReleaseExternalMemObjectsKHR";
/// The type of both.
using Enqueue = cl_int CL_API_CALL(cl_command_queue queue, cl_uint count, const cl_mem *objects, cl_uint wait_count,
                                   const cl_event *wait_list, cl_event *event);

} // namespace clconform::external_memory
