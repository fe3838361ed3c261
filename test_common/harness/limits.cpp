#include "harness/limits.hpp"

#include <algorithm>

namespace clconform {
namespace {

bool fits(const Device &device, const std::vector<size_t> &shape, size_t most_items)
{
    const std::vector<size_t> limits = item_limits(device);
    return Range{shape}.items() <= most_items && shape.size() <= limits.size() &&
           std::equal(shape.begin(), shape.end(), limits.begin(), std::less_equal());
}

cl_device_info limit_query(const ImageSide &side)
{
    constexpr std::array kOf2d{CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT,
                               CL_DEVICE_IMAGE_MAX_ARRAY_SIZE};
    constexpr std::array kOf3d{CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_DEPTH};
    if (side.type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        return CL_DEVICE_IMAGE_MAX_BUFFER_SIZE;
    if (side.type == CL_MEM_OBJECT_IMAGE1D_ARRAY && side.axis == 1)
        return CL_DEVICE_IMAGE_MAX_ARRAY_SIZE;
    return (side.type == CL_MEM_OBJECT_IMAGE3D ? kOf3d : kOf2d).at(side.axis);
}

} // namespace

size_t base_alignment(const Device &device) { return device.info<cl_uint>(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8; }

std::vector<size_t> item_limits(const Device &device)
{
    return device.info<std::vector<size_t>>(CL_DEVICE_MAX_WORK_ITEM_SIZES);
}

size_t group_limit(const Device &device, cl_kernel kernel)
{
    return CL_QUERY(size_t, clGetKernelWorkGroupInfo, kernel, device.id(), CL_KERNEL_WORK_GROUP_SIZE);
}

size_t longest_group(const Device &device, cl_kernel kernel)
{
    return std::min(item_limits(device).at(0), group_limit(device, kernel));
}

void require_groups_of(const Test &t, cl_kernel kernel, const std::vector<size_t> &shape)
{
    if (!fits(t.device(), shape, group_limit(t.device(), kernel)))
        t.skip("needs work-groups of " + shape_text(shape));
}

std::string shape_text(const std::vector<size_t> &sizes)
{
    std::vector<std::string> words(sizes.size());
    std::ranges::transform(sizes, words.begin(), [](size_t size) { return std::to_string(size); });
    return join(words, "x");
}

size_t ImageSide::longest(const Test &t) const
{
    const auto length = t.device().info<size_t>(limit_query(*this));
    if (length == 0 && t.device().is_embedded())
        t.skip("the device has no images of this type");
    return length;
}

ImageShape ImageSide::shape(size_t length) const
{
    Size3 extent{3, 2, 2};
    extent.at(axis) = length;
    return image_type(type).shape(extent);
}

Need needs::groups_of(const std::vector<size_t> &shape)
{
    return that("work-groups of " + shape_text(shape), [=](const Device &device) {
        return fits(device, shape, device.info<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE));
    });
}

} // namespace clconform
