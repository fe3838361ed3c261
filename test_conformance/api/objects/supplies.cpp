#include "objects/supplies.hpp"

#include "harness/image_format.hpp"

#include <algorithm>

namespace clconform::objects {

Need needs_source_builds()
{
    return needs::that("programs built from source",
                       [](const Device &device) { return device.offline_compilation() == nullptr; });
}

cl_mem new_image(Test &t, cl_mem_object_type type, cl_mem_flags flags, cl_image_format format)
{
    if (std::ranges::count(
            supported_formats(t.context(), type, flags & (CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)),
            ImageFormat{format.image_channel_order, format.image_channel_data_type}) == 0)
        Test::skip(fmt::format("needs {} images of that format", image_type(type).name));
    cl_image_desc description = image_type(type).shape({2, 2, 2}).descriptor();
    if (type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        description.buffer = t.keep(t.poisoned({Scalar::u32}, 2));
    return t.keep(CL_CREATE(clCreateImage, t.context(), flags, &format, &description, nullptr));
}

cl_command_queue new_device_queue(Test &t, cl_command_queue_properties more)
{
    const Properties list{CL_QUEUE_PROPERTIES, kOnDevice | more, 0};
    return t.keep(CL_CREATE(clCreateCommandQueueWithProperties, t.context(), t.device().id(), list.data()));
}

cl_program program_of(cl_kernel kernel) { return CL_QUERY(cl_program, clGetKernelInfo, kernel, CL_KERNEL_PROGRAM); }

std::string name_of(cl_kernel kernel)
{
    return CL_QUERY(std::string, clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
}

} // namespace clconform::objects
