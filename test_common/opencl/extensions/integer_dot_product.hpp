#pragma once

// cl_khr_integer_dot_product. It has no entry points.

#include <CL/cl.h>

namespace clconform::integer_dot_product {

inline constexpr const char *kExtension = "cl_khr_integer_dot_product";

inline constexpr cl_device_info kCapabilities = 0x1073;
inline constexpr cl_bitfield kInput4x8BitPacked = 1U << 0U, kInput4x8Bit = 1U << 1U;

} // namespace clconform::integer_dot_product
