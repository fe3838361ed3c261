#pragma once

// Extensions that add only device queries to the host API.

#include <CL/cl.h>

namespace clconform::device_queries {

// cl_khr_fp16
inline constexpr cl_device_info kHalfFloatConfig = 0x1033;

// cl_khr_extended_versioning. Its other queries have the numbers of OpenCL 3.0's.
inline constexpr cl_device_info kNumericCVersion = 0x105F;

// cl_khr_integer_dot_product, which is core from OpenCL 3.1.
inline constexpr cl_device_info kDotProductCapabilities = 0x1073;
inline constexpr cl_device_info kDotProductAcceleration = 0x1074;
inline constexpr cl_device_info kPackedDotProductAcceleration = 0x1075;
inline constexpr cl_bitfield kDotProductPacked = 1U << 0U, kDotProductVector = 1U << 1U;
inline constexpr size_t kAccelerationMembers = 6;

// cl_khr_spirv_queries, which is core from OpenCL 3.1.
inline constexpr cl_device_info kSpirvInstructionSets = 0x12B9;
inline constexpr cl_device_info kSpirvExtensions = 0x12BA;
inline constexpr cl_device_info kSpirvCapabilities = 0x12BB;

// cl_khr_subgroup_named_barrier
inline constexpr cl_device_info kMaxNamedBarriers = 0x2035;

// cl_khr_spir
inline constexpr cl_device_info kSpirVersions = 0x40E0;

// cl_khr_pci_bus_info
inline constexpr cl_device_info kPciBusInfo = 0x410F;

// cl_ext_cxx_for_opencl
inline constexpr cl_device_info kCxxVersion = 0x4230;

// cl_khr_icd, on the platform.
inline constexpr cl_platform_info kIcdSuffix = 0x0920;

} // namespace clconform::device_queries
