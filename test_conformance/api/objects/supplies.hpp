#pragma once

// Optional features, and the objects that several files make. Each object lives until the case ends.

#include "harness/test.hpp"

namespace clconform::objects {

/// A property list with its terminator. An empty one is passed as NULL.
using Properties = std::vector<cl_properties>;
inline const cl_properties *list_or_null(const Properties &list) { return list.empty() ? nullptr : list.data(); }

inline constexpr cl_command_queue_properties kOutOfOrder = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
inline constexpr cl_command_queue_properties kOnDevice = kOutOfOrder | CL_QUEUE_ON_DEVICE;

Need needs_pipes();
Need needs_second_device();
Need needs_device_queues();
/// Programs reach the driver as source, so that it knows their declarations.
Need needs_source_builds();
/// For a rule that ended with this version.
Need needs_older_than(unsigned major, unsigned minor);
/// The opposite of a need: `needs_no("pipes", needs_pipes())`.
Need needs_no(const std::string &what, Need need);

/// A small RGBA image of bytes, with nothing in it.
cl_mem new_image(Test &t, cl_mem_object_type type, cl_mem_flags flags = CL_MEM_READ_WRITE,
                 cl_image_format format = {CL_RGBA, CL_UNORM_INT8});
cl_command_queue new_device_queue(Test &t, cl_command_queue_properties more = 0);

/// The program that a kernel came from, and its name there.
cl_program program_of(cl_kernel kernel);
std::string name_of(cl_kernel kernel);

/// "4x3x1", for any number of dimensions.
std::string shape_text(const std::vector<size_t> &sizes);
/// CL_KERNEL_WORK_GROUP_SIZE, on the selected device.
size_t group_limit(const Test &t, cl_kernel kernel);
/// CL_DEVICE_MAX_WORK_ITEM_SIZES.
std::vector<size_t> item_limits(const Device &device);
/// Whether the device allows work-groups of this shape, for some kernel.
Need needs_groups_of(const std::vector<size_t> &shape);

void expect_properties(Test &t, std::string_view query, const Properties &actual, const Properties &given,
                       Where where = Where::current());

} // namespace clconform::objects
