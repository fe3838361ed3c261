#pragma once

// Flags and small objects that several of this area's files use.

#include "harness/memory_model.hpp"
#include "opencl/extensions/immutable_memory.hpp"

namespace clconform::memory {

/// The valid values of each of the three groups of memory flags.
inline constexpr cl_mem_flags kKernelAccesses[] = {0, CL_MEM_READ_WRITE, CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY};
inline constexpr cl_mem_flags kHostAccesses[] = {0, CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY,
                                                 CL_MEM_HOST_NO_ACCESS};
inline constexpr cl_mem_flags kStorages[] = {0, CL_MEM_ALLOC_HOST_PTR, CL_MEM_COPY_HOST_PTR,
                                             CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR, CL_MEM_USE_HOST_PTR};
inline constexpr cl_mem_flags kStorage = kTakesHostPointer | CL_MEM_ALLOC_HOST_PTR;

/// No extension gives this bit a meaning in the flags of an object, a map or a migration.
inline constexpr cl_bitfield kUnknownFlag = cl_bitfield{1} << 58U;

/// Every valid combination of the core flags for a buffer, or for an RGBA8 image of this type.
std::vector<cl_mem_flags> valid_flags(Test &t, cl_mem_object_type type = CL_MEM_OBJECT_BUFFER);
/// CL_MEM_FLAGS must be `expected`. A driver may spell out the default, CL_MEM_READ_WRITE.
void expect_flags(Test &t, cl_mem memory, cl_mem_flags expected, Where where = Where::current());

size_t largest_allocation(const Device &device);
/// Whether the context has RGBA8 images of this type. An embedded device need not have every type.
bool has_images_of(Test &t, cl_mem_object_type type, cl_mem_flags kernel_access = 0);

Memory create_sub_buffer(cl_mem parent, size_t origin, size_t size);
/// It lives until the case ends.
cl_mem create_pipe(Test &t);

} // namespace clconform::memory
