#pragma once

#include "opencl/status.hpp"

#include <fmt/core.h>
#include <memory>

namespace clconform {

struct SvmDeleter {
    cl_context context;
    void operator()(void *address) const { clSVMFree(context, address); }
};

/// Freeing does not wait for commands, so one that they use must be kept by the case.
using SvmAllocation = std::unique_ptr<void, SvmDeleter>;

/// Throws Failure if the driver gives NULL.
inline SvmAllocation allocate_svm(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment = 0,
                                  Where where = Where::current())
{
    SvmAllocation memory(clSVMAlloc(context, flags, size, alignment), {context});
    if (memory == nullptr)
        throw Failure(fmt::format("clSVMAlloc returned NULL for {} bytes, with flags {:#x} and alignment {}", size,
                                  flags, alignment),
                      where);
    return memory;
}

} // namespace clconform
