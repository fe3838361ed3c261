#pragma once

// cl_khr_semaphore, cl_khr_external_semaphore and the extensions that add its handle types.

#include <CL/cl.h>

namespace clconform::semaphore {

inline constexpr const char *kExtension = "cl_khr_semaphore";
inline constexpr const char *kExternalExtension = "cl_khr_external_semaphore";

struct Object;
/// cl_semaphore_khr.
using Raw = Object *;
using Property = cl_properties;
using Payload = cl_ulong;
using Info = cl_uint;

inline constexpr cl_int kInvalidSemaphore = -1142;
inline constexpr cl_uint kBinary = 1;

/// Each is also the name of the property whose value is such a handle.
using HandleType = cl_uint;
inline constexpr HandleType kOpaqueFd = 0x2055;
inline constexpr HandleType kOpaqueWin32 = 0x2056;
inline constexpr HandleType kOpaqueWin32Kmt = 0x2057;
inline constexpr HandleType kSyncFd = 0x2058;

inline constexpr cl_platform_info kPlatformTypes = 0x2036;
inline constexpr cl_platform_info kPlatformImportTypes = 0x2037;
inline constexpr cl_platform_info kPlatformExportTypes = 0x2038;
inline constexpr cl_device_info kDeviceTypes = 0x204C;
inline constexpr cl_device_info kDeviceImportTypes = 0x204D;
inline constexpr cl_device_info kDeviceExportTypes = 0x204E;

inline constexpr Info kContext = 0x2039;
inline constexpr Info kReferenceCount = 0x203A;
inline constexpr Info kProperties = 0x203B;
inline constexpr Info kPayload = 0x203C;
inline constexpr Info kExportable = 0x2054;
/// These three are also properties. The values of the last two are lists that end with 0.
inline constexpr Info kType = 0x203D;
inline constexpr Info kDeviceList = 0x2053;
inline constexpr Info kExportTypes = 0x203F;

inline constexpr cl_command_type kCommandWait = 0x2042;
inline constexpr cl_command_type kCommandSignal = 0x2043;

inline constexpr const char *kCreateName = "clCreateSemaphoreWithPropertiesKHR";
using Create = Raw CL_API_CALL(cl_context context, const Property *properties, cl_int *errcode_ret);

inline constexpr const char *kWaitName = "clEnqueueWaitSemaphoresKHR";
inline constexpr const char *kSignalName = "clEnqueueSignalSemaphoresKHR";
using Enqueue = cl_int CL_API_CALL(cl_command_queue queue, cl_uint count, const Raw *semaphores,
                                   const Payload *payloads, cl_uint wait_count, const cl_event *wait_list,
                                   cl_event *event);

inline constexpr const char *kRetainName = "clRetainSemaphoreKHR";
inline constexpr const char *kReleaseName = "clReleaseSemaphoreKHR";
using RetainOrRelease = cl_int CL_API_CALL(Raw semaphore);

inline constexpr const char *kGetInfoName = "clGetSemaphoreInfoKHR";
using GetInfo = cl_int CL_API_CALL(Raw semaphore, Info name, size_t size, void *value, size_t *size_ret);

inline constexpr const char *kGetHandleName = "clGetSemaphoreHandleForTypeKHR";
using GetHandle = cl_int CL_API_CALL(Raw semaphore, cl_device_id device, HandleType type, size_t size, void *handle,
                                     size_t *size_ret);

inline constexpr const char *kReImportName = "clReImportSemaphoreSyncFdKHR";
using ReImport = cl_int CL_API_CALL(Raw semaphore, Property *properties, int fd);

} // namespace clconform::semaphore
