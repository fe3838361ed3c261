#include "common.hpp"

#include <algorithm>

namespace clconform::memory {

std::vector<cl_mem_flags> valid_flags(Test &t, cl_mem_object_type type)
{
    std::vector<cl_mem_flags> all;
    for (const cl_mem_flags kernel : kKernelAccesses)
        if (type == CL_MEM_OBJECT_BUFFER || has_images_of(t, type, kernel))
            for (const auto &[host, storage] : combine(kHostAccesses, kStorages))
                all.push_back(kernel | host | storage);
    return all;
}

void expect_flags(Test &t, cl_mem memory, cl_mem_flags expected, Where where)
{
    const auto actual = CL_QUERY(cl_mem_flags, clGetMemObjectInfo, memory, CL_MEM_FLAGS);
    const bool is_spelled_out = (expected & kKernelAccess) == 0 && actual == (expected | CL_MEM_READ_WRITE);
    t.expect_equal("CL_MEM_FLAGS", fmt::format("{:#x}", is_spelled_out ? expected : actual),
                   fmt::format("{:#x}", expected), where);
}

size_t largest_allocation(const Device &device)
{
    return std::min<cl_ulong>(device.info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE), SIZE_MAX);
}

bool has_images_of(Test &t, cl_mem_object_type type, cl_mem_flags kernel_access)
{
    const auto formats = supported_formats(t.context(), type, kernel_access != 0 ? kernel_access : CL_MEM_READ_WRITE);
    return std::ranges::count(formats, ImageFormat{}) > 0;
}

Memory create_sub_buffer(cl_mem parent, size_t origin, size_t size)
{
    const cl_buffer_region region{origin, size};
    return CL_CREATE(clCreateSubBuffer, parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

cl_mem create_pipe(Test &t) { return t.keep(CL_CREATE(clCreatePipe, t.context(), 0, 16, 64, nullptr)); }

} // namespace clconform::memory
