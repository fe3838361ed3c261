#include "layers/awkward/habits.hpp"

#include <algorithm>

namespace clconform::layers {
namespace {

constexpr Word kKiB = 1024, kMiB = 1024 * kKiB;

struct Limit {
    cl_device_info query;
    Word full, embedded;
};

constexpr Limit kLimits[] = {
    {CL_DEVICE_MAX_WORK_GROUP_SIZE, 1, 1},
    {CL_DEVICE_MAX_WORK_ITEM_SIZES, 1, 1},
    {CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, 1, 1},
    {CL_DEVICE_MAX_NUM_SUB_GROUPS, 1, 1},
    // The least allocation is allowed only with at most four times that much memory.
    {CL_DEVICE_GLOBAL_MEM_SIZE, 128 * kMiB, 128 * kMiB},
    {CL_DEVICE_MAX_MEM_ALLOC_SIZE, 32 * kMiB, 32 * kMiB},
    {CL_DEVICE_LOCAL_MEM_SIZE, 32 * kKiB, kKiB},
    {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, 64 * kKiB, kKiB},
    {CL_DEVICE_MAX_CONSTANT_ARGS, 8, 4},
    {CL_DEVICE_MAX_PARAMETER_SIZE, 1024, 256},
    {CL_DEVICE_PRINTF_BUFFER_SIZE, kMiB, kKiB},
    {CL_DEVICE_MAX_READ_IMAGE_ARGS, 128, 8},
    {CL_DEVICE_MAX_WRITE_IMAGE_ARGS, 64, 8},
    {CL_DEVICE_MAX_SAMPLERS, 16, 8},
    {CL_DEVICE_IMAGE2D_MAX_WIDTH, 16384, 2048},
    {CL_DEVICE_IMAGE2D_MAX_HEIGHT, 16384, 2048},
    {CL_DEVICE_IMAGE3D_MAX_WIDTH, 2048, 2048},
    {CL_DEVICE_IMAGE3D_MAX_HEIGHT, 2048, 2048},
    {CL_DEVICE_IMAGE3D_MAX_DEPTH, 2048, 2048},
    {CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, 65536, 2048},
    {CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, 2048, 256},
};

constexpr std::array<size_t, 3> kOneItem{1, 1, 1};

/// A work-group of one item has one sub-group, and no local size gives more.
void limit_sub_groups(Call &call, const Next &next)
{
    next(call);
    const auto *const count = call.get<const size_t *>("question");
    auto *const answer = call.get<size_t *>("value");
    if (!call.succeeded() || answer == nullptr)
        return;
    if (call.get("param") == CL_KERNEL_MAX_NUM_SUB_GROUPS)
        *answer = 1;
    if (call.get("param") == CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT && count != nullptr)
        std::fill_n(answer, std::min(call.get<size_t>("room") / sizeof(size_t), kOneItem.size()), *count == 1 ? 1 : 0);
}

struct Limits {
    bool is_embedded;

    Word of(Word query) const
    {
        const auto *const limit = std::ranges::find(kLimits, query, &Limit::query);
        return limit == std::end(kLimits) ? UINT64_MAX : is_embedded ? limit->embedded : limit->full;
    }

    bool fits(const cl_image_desc &shape) const
    {
        const cl_mem_object_type type = shape.image_type;
        if (type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
            return shape.image_width <= of(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE);
        if (type == CL_MEM_OBJECT_IMAGE3D)
            return std::max({shape.image_width, shape.image_height, shape.image_depth}) <=
                   of(CL_DEVICE_IMAGE3D_MAX_WIDTH);
        const bool has_rows = type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
        const bool is_array = type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
        return std::max(shape.image_width, has_rows ? shape.image_height : 0) <= of(CL_DEVICE_IMAGE2D_MAX_WIDTH) &&
               (!is_array || shape.image_array_size <= of(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE));
    }

    /// The error for a call that exceeds a limit, or CL_SUCCESS.
    cl_int judge(const Call &call) const
    {
        if (call.has("context") && call.get("size") + call.get("bytes") > of(CL_DEVICE_MAX_MEM_ALLOC_SIZE))
            return CL_INVALID_BUFFER_SIZE;
        if (const auto *shape = call.get<const cl_image_desc *>("description"); shape != nullptr && !fits(*shape))
            return CL_INVALID_IMAGE_SIZE;
        if (!call.has("local") || call.get("dims") > kOneItem.size())
            return CL_SUCCESS;
        if (std::ranges::any_of(call.list<const size_t>("dims", "local"), [](size_t size) { return size > 1; }))
            return CL_INVALID_WORK_GROUP_SIZE;
        const auto local_memory = ask<cl_ulong>(below().clGetKernelWorkGroupInfo, call.get<cl_kernel>("kernel"),
                                                nullptr, CL_KERNEL_LOCAL_MEM_SIZE);
        return local_memory > of(CL_DEVICE_LOCAL_MEM_SIZE) ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
    }

    void operator()(Call &call, const Next &next) const
    {
        if (call.name().starts_with("clGetKernelSubGroupInfo"))
            return limit_sub_groups(call, next);
        Word limit = call.is("clGetDeviceInfo") ? of(call.get("param")) : UINT64_MAX;
        if (call.is("clGetKernelWorkGroupInfo") && (call.get("param") == CL_KERNEL_WORK_GROUP_SIZE ||
                                                    call.get("param") == CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE))
            limit = 1;
        if (limit != UINT64_MAX)
            return rewrite_numbers(call, next, [&](Word value) { return std::min(value, limit); });
        if (const cl_int error = judge(call); error != CL_SUCCESS)
            return call.answer(error);
        // A recorded command is left alone, because it can be asked what it was given.
        if (call.is("clEnqueueNDRangeKernel") && call.get("local") == 0)
            call.set("local", kOneItem.data());
        next(call);
    }
};

} // namespace

Habit minimum_limits(bool is_embedded) { return Limits{is_embedded}; }

} // namespace clconform::layers
