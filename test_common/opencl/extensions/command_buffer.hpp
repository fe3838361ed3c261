#pragma once

// cl_khr_command_buffer, in every revision. No one version of cl_ext.h describes them all.

#include "opencl/version.hpp"

#include <CL/cl.h>

namespace clconform::command_buffer {

inline constexpr const char *kExtension = "cl_khr_command_buffer";

/// What each revision brought.
namespace revision {
inline constexpr Version kFirst{0, 9, 0};
inline constexpr Version kSecondFinalizeFails{0, 9, 1};
inline constexpr Version kContextQuery{0, 9, 2};
inline constexpr Version kNoInvalidState{0, 9, 3};
inline constexpr Version kSvmCommands{0, 9, 4};
/// An ABI break: every clCommand* function gains `properties`, as its third parameter.
inline constexpr Version kCommandProperties{0, 9, 5};
inline constexpr Version kSupportedPropertiesQuery{0, 9, 6};
inline constexpr Version kQueueCheckedAtEnqueue{0, 9, 7};
inline constexpr Version kNoPendingState{0, 9, 8};
inline constexpr Version kNewestKnown = kNoPendingState;
} // namespace revision

using RawBuffer = struct OpaqueBuffer *;
using MutableCommand = struct OpaqueCommand *;
using SyncPoint = cl_uint;
using Property = cl_ulong;

inline constexpr cl_int kInvalidCommandBuffer = -1138, kInvalidSyncPointWaitList = -1139,
                        kIncompatibleCommandQueue = -1140;

inline constexpr cl_device_info kDeviceCapabilities = 0x12A9, kDeviceRequiredQueueProperties = 0x12AA,
                                kDeviceSupportedQueueProperties = 0x129A;
inline constexpr cl_bitfield kCanPrintf = 1U << 0U, kCanEnqueueOnDevice = 1U << 1U, kCanUseSimultaneously = 1U << 2U;
/// Before revision::kSupportedPropertiesQuery.
inline constexpr cl_bitfield kCanRecordOutOfOrder = 1U << 3U;

inline constexpr Property kFlags = 0x1293;
inline constexpr cl_bitfield kSimultaneousUse = 1U << 0U;

inline constexpr cl_uint kInfoQueues = 0x1294, kInfoNumQueues = 0x1295, kInfoReferenceCount = 0x1296,
                         kInfoState = 0x1297, kInfoProperties = 0x1298, kInfoContext = 0x1299;
inline constexpr cl_uint kStateRecording = 0, kStateExecutable = 1;
/// Before revision::kNoPendingState.
inline constexpr cl_uint kStatePending = 2;

inline constexpr cl_command_type kCommandType = 0x12A8;

// Each type is that of the function with its name: Finalize is clFinalizeCommandBufferKHR.
using Create = RawBuffer CL_API_CALL(cl_uint num_queues, const cl_command_queue *queues, const Property *properties,
                                     cl_int *errcode_ret);
using Finalize = cl_int CL_API_CALL(RawBuffer);
using Retain = cl_int CL_API_CALL(RawBuffer);
using Release = cl_int CL_API_CALL(RawBuffer);
using Enqueue = cl_int CL_API_CALL(cl_uint num_queues, cl_command_queue *queues, RawBuffer, cl_uint num_events,
                                   const cl_event *wait_list, cl_event *event);
using GetInfo = cl_int CL_API_CALL(RawBuffer, cl_uint name, size_t size, void *value, size_t *size_ret);

/// A clCommand* function, given the parameters that are its own.
template <class... Operands>
struct Recorder {
    using WithProperties = cl_int CL_API_CALL(RawBuffer, cl_command_queue, const Property *, Operands...,
                                              cl_uint num_sync_points, const SyncPoint *wait_list, SyncPoint *,
                                              MutableCommand *);
    /// Before revision::kCommandProperties, for all but kNDRangeKernel.
    using WithoutProperties = cl_int CL_API_CALL(RawBuffer, cl_command_queue, Operands..., cl_uint num_sync_points,
                                                 const SyncPoint *wait_list, SyncPoint *, MutableCommand *);

    const char *name;
    Version takes_properties_from = revision::kCommandProperties;
};

/// Three sizes: an origin or a region.
using Triple = const size_t *;

inline constexpr Recorder<> kBarrier{"clCommandBarrierWithWaitListKHR"};
/// Source, target, source offset, target offset, size.
inline constexpr Recorder<cl_mem, cl_mem, size_t, size_t, size_t> kCopyBuffer{"clCommandCopyBufferKHR"};
/// Source, target, their origins, region, the source's row and slice pitch, the target's.
inline constexpr Recorder<cl_mem, cl_mem, Triple, Triple, Triple, size_t, size_t, size_t, size_t> kCopyBufferRect{
    "clCommandCopyBufferRectKHR"};
/// Buffer, image, offset, origin, region.
inline constexpr Recorder<cl_mem, cl_mem, size_t, Triple, Triple> kCopyBufferToImage{"clCommandCopyBufferToImageKHR"};
/// Source, target, their origins, region.
inline constexpr Recorder<cl_mem, cl_mem, Triple, Triple, Triple> kCopyImage{"clCommandCopyImageKHR"};
/// Image, buffer, origin, region, offset.
inline constexpr Recorder<cl_mem, cl_mem, Triple, Triple, size_t> kCopyImageToBuffer{"clCommandCopyImageToBufferKHR"};
/// Buffer, pattern, its size, offset, size.
inline constexpr Recorder<cl_mem, const void *, size_t, size_t, size_t> kFillBuffer{"clCommandFillBufferKHR"};
/// Image, colour, origin, region.
inline constexpr Recorder<cl_mem, const void *, Triple, Triple> kFillImage{"clCommandFillImageKHR"};
/// Kernel, dimensions, offset, global size, local size.
inline constexpr Recorder<cl_kernel, cl_uint, const size_t *, const size_t *, const size_t *> kNDRangeKernel{
    "clCommandNDRangeKernelKHR", revision::kFirst};
/// Target, source, size.
inline constexpr Recorder<void *, const void *, size_t> kSvmMemcpy{"clCommandSVMMemcpyKHR"};
/// Target, pattern, its size, size.
inline constexpr Recorder<void *, const void *, size_t, size_t> kSvmMemFill{"clCommandSVMMemFillKHR"};

} // namespace clconform::command_buffer
