#pragma once

// The device's limits, in the forms in which tests use them.

#include "harness/image_format.hpp"
#include "harness/test.hpp"

namespace clconform {

/// In bytes. A sub-buffer's origin must be a multiple of this.
size_t base_alignment(const Device &device);

/// CL_DEVICE_MAX_WORK_ITEM_SIZES.
std::vector<size_t> item_limits(const Device &device);
/// CL_KERNEL_WORK_GROUP_SIZE.
size_t group_limit(const Device &device, cl_kernel kernel);
/// The most work-items that the kernel can have in a work-group of one dimension.
size_t longest_group(const Device &device, cl_kernel kernel);
/// Skips the case unless the kernel can run in work-groups of this shape.
void require_groups_of(const Test &t, cl_kernel kernel, const std::vector<size_t> &shape);
/// "4x3x1", for any number of dimensions.
std::string shape_text(const std::vector<size_t> &sizes);

/// One side of one type of image, as a row for a table of cases.
struct ImageSide {
    const char *name;
    cl_mem_object_type type;
    /// An index into ImageShape::extent.
    size_t axis;

    /// Skips the case on an embedded device that lacks this type.
    size_t longest(const Test &t) const;
    /// A thin image that has this length on this side.
    ImageShape shape(size_t length) const;
};

namespace needs {

/// That the device allows work-groups of this shape, for some kernel.
Need groups_of(const std::vector<size_t> &shape);

} // namespace needs
} // namespace clconform
