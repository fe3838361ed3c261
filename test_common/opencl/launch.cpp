#include "opencl/launch.hpp"

#include <fmt/core.h>
#include <functional>
#include <numeric>

namespace clconform {

size_t Range::items() const { return std::accumulate(global.begin(), global.end(), size_t{1}, std::multiplies()); }

void Argument::set(cl_kernel kernel, cl_uint index, Where where) const
{
    if (is_svm_)
        check_status(clSetKernelArgSVMPointer(kernel, index, svm_),
                     fmt::format("clSetKernelArgSVMPointer for argument {}", index), where);
    else
        check_status(clSetKernelArg(kernel, index, size_, bytes_.empty() ? nullptr : bytes_.data()),
                     fmt::format("clSetKernelArg for argument {}, of {} bytes,", index, size_), where);
}

void set_arguments(cl_kernel kernel, const Arguments &arguments, Where where)
{
    for (cl_uint index = 0; index < arguments.size(); ++index)
        arguments[index].set(kernel, index, where);
}

void launch(cl_command_queue queue, cl_kernel kernel, const Range &range, const Arguments &arguments, Where where)
{
    set_arguments(kernel, arguments, where);
    check_status(clEnqueueNDRangeKernel(queue, kernel, range.dimensions(), range.offset_or_null(), range.global.data(),
                                        range.local_or_null(), 0, nullptr, nullptr),
                 "clEnqueueNDRangeKernel", where);
}

} // namespace clconform
