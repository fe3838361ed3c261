#pragma once

// The objects that several files make. Each object lives until the case ends.

#include "harness/test.hpp"

namespace clconform::objects {

/// A property list with its terminator. An empty one is passed as NULL.
using Properties = std::vector<cl_properties>;

inline constexpr cl_command_queue_properties kOutOfOrder = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
inline constexpr cl_command_queue_properties kOnDevice = kOutOfOrder | CL_QUEUE_ON_DEVICE;

/// Programs reach the driver as source, so that it knows their declarations.
Need needs_source_builds();

/// A small RGBA image of bytes, with nothing in it.
cl_mem new_image(Test &t, cl_mem_object_type type, cl_mem_flags flags = CL_MEM_READ_WRITE,
                 cl_image_format format = {CL_RGBA, CL_UNORM_INT8});
cl_command_queue new_device_queue(Test &t, cl_command_queue_properties more = 0);

/// The program that a kernel came from, and its name there.
cl_program program_of(cl_kernel kernel);
std::string name_of(cl_kernel kernel);

} // namespace clconform::objects
