#pragma once

// cl_khr_command_buffer_mutable_dispatch, in every revision.

#include "opencl/extensions/command_buffer.hpp"

namespace clconform::command_buffer::mutable_dispatch {

inline constexpr const char *kExtension = "cl_khr_command_buffer_mutable_dispatch";

/// What each revision brought.
namespace revision {
inline constexpr Version kAsserts{0, 9, 1};
/// An ABI break: clUpdateMutableCommandsKHR takes arrays, where it took a chain of structures.
inline constexpr Version kConfigArrays{0, 9, 2};
inline constexpr Version kOwnsSimultaneousUse{0, 9, 4};
inline constexpr Version kUnsetArguments{0, 9, 5};
inline constexpr Version kNewestKnown = kUnsetArguments;
} // namespace revision

inline constexpr cl_int kInvalidMutableCommand = -1141;

inline constexpr cl_device_info kDeviceFields = 0x12B0;
inline constexpr cl_bitfield kGlobalOffset = 1U << 0U, kGlobalSize = 1U << 1U, kLocalSize = 1U << 2U,
                             kArguments = 1U << 3U, kExecInfo = 1U << 4U;

/// A flag of a command buffer.
inline constexpr cl_bitfield kMutable = 1U << 1U;
/// A property of a command buffer.
inline constexpr Property kBufferAsserts = 0x12B7;
/// Properties of a command.
inline constexpr Property kUpdatableFields = 0x12B1, kCommandAsserts = 0x12B8;
inline constexpr cl_bitfield kNoAdditionalWorkGroups = 1U << 0U;

/// From revision::kUnsetArguments.
inline constexpr cl_uint kStateFinalized = 2;

inline constexpr cl_uint kCommandQueue = 0x12A0, kCommandBuffer = 0x12A1, kCommandProperties = 0x12A2,
                         kCommandKernel = 0x12A3, kCommandDimensions = 0x12A4, kCommandGlobalOffset = 0x12A5,
                         kCommandGlobalSize = 0x12A6, kCommandLocalSize = 0x12A7, kCommandCommandType = 0x12AD;

struct ArgumentConfig {
    cl_uint index;
    size_t size;
    const void *value;
};

struct ExecInfoConfig {
    cl_uint name;
    size_t size;
    const void *value;
};

struct DispatchConfig {
    MutableCommand command;
    cl_uint num_args, num_svm_args, num_exec_infos, work_dim;
    const ArgumentConfig *args, *svm_args;
    const ExecInfoConfig *exec_infos;
    const size_t *global_offset, *global_size, *local_size;
};
inline constexpr cl_uint kDispatchConfigType = 0;

/// clUpdateMutableCommandsKHR and clGetMutableCommandInfoKHR.
using Update = cl_int CL_API_CALL(RawBuffer, cl_uint num_configs, const cl_uint *types, const void **configs);
using GetCommandInfo = cl_int CL_API_CALL(MutableCommand, cl_uint name, size_t size, void *value, size_t *size_ret);

/// Before revision::kConfigArrays.
namespace chained {

inline constexpr cl_uint kBaseConfigType = 0, kDispatchConfigType = 1;

struct DispatchConfig {
    cl_uint type;
    const void *next;
    mutable_dispatch::DispatchConfig config;
};

struct BaseConfig {
    cl_uint type;
    const void *next;
    cl_uint num_dispatches;
    const DispatchConfig *dispatches;
};

using Update = cl_int CL_API_CALL(RawBuffer, const BaseConfig *);

} // namespace chained
} // namespace clconform::command_buffer::mutable_dispatch
