#include "objects/supplies.hpp"

#include "harness/device_sets.hpp"
#include "harness/image_format.hpp"
#include "platform/claims.hpp"

#include <algorithm>

namespace clconform::objects {
namespace {

std::string list_text(const Properties &list)
{
    std::vector<std::string> words;
    for (const cl_properties word : list)
        words.push_back(fmt::format("{:#x}", word));
    return "{" + join(words, ", ") + "}";
}

} // namespace

Need needs_pipes() { return needs::that("pipes", claims::pipes); }

Need needs_second_device()
{
    return needs::that("a second device on the platform",
                       [](const Device &device) { return usable_devices(device).size() >= 2; });
}

Need needs_device_queues()
{
    return needs::that("on-device queues", [](const Device &device) {
        return device.version().major >= 2 && device.info<cl_uint>(CL_DEVICE_MAX_ON_DEVICE_QUEUES) > 0;
    });
}

Need needs_source_builds()
{
    return needs::that("programs built from source",
                       [](const Device &device) { return device.offline_compilation() == nullptr; });
}

Need needs_older_than(unsigned major, unsigned minor)
{
    const Version end{major, minor};
    return needs::that("a version before OpenCL " + end.text(),
                       [=](const Device &device) { return device.version() < end; });
}

Need needs_no(const std::string &what, Need need)
{
    return needs::that("a device without " + what,
                       [need = std::move(need)](const Device &device) { return need(device).has_value(); });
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

std::string shape_text(const std::vector<size_t> &sizes)
{
    std::vector<std::string> words(sizes.size());
    std::ranges::transform(sizes, words.begin(), [](size_t size) { return std::to_string(size); });
    return join(words, "x");
}

size_t group_limit(const Test &t, cl_kernel kernel)
{
    return CL_QUERY(size_t, clGetKernelWorkGroupInfo, kernel, t.device().id(), CL_KERNEL_WORK_GROUP_SIZE);
}

std::vector<size_t> item_limits(const Device &device)
{
    return device.info<std::vector<size_t>>(CL_DEVICE_MAX_WORK_ITEM_SIZES);
}

Need needs_groups_of(const std::vector<size_t> &shape)
{
    return needs::that("work-groups of " + shape_text(shape), [=](const Device &device) {
        const std::vector<size_t> limits = item_limits(device);
        return Range{shape}.items() <= device.info<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE) &&
               shape.size() <= limits.size() &&
               std::equal(shape.begin(), shape.end(), limits.begin(), std::less_equal());
    });
}

void expect_properties(Test &t, std::string_view query, const Properties &actual, const Properties &given, Where where)
{
    t.expect_equal(query, list_text(actual), list_text(given), where);
}

} // namespace clconform::objects
