#pragma once

// cl_ext_immutable_memory_objects. It has no entry points.

#include <CL/cl.h>

namespace clconform::immutable_memory {

inline constexpr const char *kExtension = "cl_ext_immutable_memory_objects";

inline constexpr cl_mem_flags kImmutable = 1U << 6U;

} // namespace clconform::immutable_memory
