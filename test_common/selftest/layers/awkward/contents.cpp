// What the specification leaves unsaid: the contents of new memory, and the order of lists.

#include "layers/awkward/habits.hpp"

#include <algorithm>
#include <cstring>

namespace clconform::layers {
namespace {

constexpr cl_uchar kJunk = 0xb7;
/// Filling more would mostly cost time.
constexpr size_t kMostJunk = size_t{16} << 20U;

void fill_on_own_queue(cl_context context, const std::function<void(cl_command_queue)> &fill)
{
    std::array<cl_device_id, 64> devices{};
    below().clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices.data(), nullptr);
    cl_command_queue queue = below().clCreateCommandQueue(context, devices[0], 0, nullptr);
    fill(queue);
    below().clFinish(queue);
    below().clReleaseCommandQueue(queue);
}

void fill_image(cl_command_queue queue, cl_mem image, const cl_image_desc &shape)
{
    const cl_mem_object_type type = shape.image_type;
    const bool is_flat = type == CL_MEM_OBJECT_IMAGE1D || type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    std::array<size_t, 3> region{shape.image_width, is_flat ? 1 : shape.image_height,
                                 type == CL_MEM_OBJECT_IMAGE3D ? shape.image_depth : 1};
    if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        region[is_flat ? 1 : 2] = shape.image_array_size;
    const size_t size =
        region[0] * region[1] * region[2] * ask<size_t>(below().clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE);
    if (size > kMostJunk)
        return;
    const std::array<size_t, 3> origin{};
    const std::vector<cl_uchar> junk(size, kJunk);
    below().clEnqueueWriteImage(queue, image, CL_TRUE, origin.data(), region.data(), 0, 0, junk.data(), 0, nullptr,
                                nullptr);
}

template <class Item>
void reverse_filled(Call &call, const Next &next, std::string_view role)
{
    cl_uint own_count = 0;
    if (call.get("count_ret") == 0)
        call.set("count_ret", &own_count);
    next(call);
    const auto slots = call.list<Item>("capacity", role);
    if (call.succeeded())
        std::ranges::reverse(slots.first(std::min<size_t>(slots.size(), *call.get<cl_uint *>("count_ret"))));
}

} // namespace

void fill_with_junk(Call &call, const Next &next)
{
    next(call);
    if (call.result == 0)
        return;
    const auto context = call.get<cl_context>("context");
    const auto memory = from_word<cl_mem>(call.result);
    const size_t size = call.get("size") + call.get("bytes");
    const auto *const shape = call.get<const cl_image_desc *>("description");
    // Properties may import memory that already has contents.
    const bool is_blank = call.has("host") && call.get("host") == 0 && call.get("properties") == 0;

    if (size > kMostJunk)
        return;
    if (call.is("clEnqueueMapBuffer") && call.get("blocking") != CL_FALSE &&
        call.get("map_flags") == CL_MAP_WRITE_INVALIDATE_REGION)
        std::memset(from_word<void *>(call.result), kJunk, size);
    else if (call.is("clSVMAlloc"))
        fill_on_own_queue(context, [&](cl_command_queue queue) {
            below().clEnqueueSVMMemFill(queue, from_word<void *>(call.result), &kJunk, 1, size, 0, nullptr, nullptr);
        });
    else if (is_blank && size > 0)
        fill_on_own_queue(context, [&](cl_command_queue queue) {
            below().clEnqueueFillBuffer(queue, memory, &kJunk, 1, 0, size, 0, nullptr, nullptr);
        });
    else if (is_blank && shape != nullptr && shape->buffer == nullptr)
        fill_on_own_queue(context, [&](cl_command_queue queue) { fill_image(queue, memory, *shape); });
}

void reverse_lists(Call &call, const Next &next)
{
    struct List {
        std::string_view function;
        cl_uint param;
        char separator;
    };
    constexpr List kLists[] = {
        {"clGetPlatformInfo", CL_PLATFORM_EXTENSIONS, ' '},
        {"clGetPlatformInfo", CL_PLATFORM_EXTENSIONS_WITH_VERSION, 0},
        {"clGetDeviceInfo", CL_DEVICE_EXTENSIONS, ' '},
        {"clGetDeviceInfo", CL_DEVICE_EXTENSIONS_WITH_VERSION, 0},
        {"clGetDeviceInfo", CL_DEVICE_OPENCL_C_ALL_VERSIONS, 0},
        {"clGetDeviceInfo", CL_DEVICE_OPENCL_C_FEATURES, 0},
        {"clGetDeviceInfo", CL_DEVICE_ILS_WITH_VERSION, 0},
        {"clGetProgramInfo", CL_PROGRAM_KERNEL_NAMES, ';'},
    };
    for (const auto &[function, param, separator] : kLists)
        if (call.is(function) && call.get("param") == param)
            return rewrite_names(call, next, separator, [](auto &names) { std::ranges::reverse(names); });
    if (call.is("clCreateKernelsInProgram"))
        reverse_filled<cl_kernel>(call, next, "created");
    else if (call.is("clGetSupportedImageFormats"))
        reverse_filled<cl_image_format>(call, next, "formats");
    else
        next(call);
}

} // namespace clconform::layers
