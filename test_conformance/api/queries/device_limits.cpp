// The least that a device may report for each limit, by profile and version.

#include "harness/claims.hpp"
#include "queries/subject.hpp"

#include <algorithm>
#include <bit>

namespace clconform::queries {
namespace {

using namespace answers;

constexpr size_t kUint = sizeof(cl_uint), kUlong = sizeof(cl_ulong), kSize = sizeof(size_t);
constexpr uint64_t kKiB = 1024, kMiB = 1024 * kKiB;

struct Least {
    uint64_t full, embedded = full;
};

struct Limit {
    const char *name;
    cl_device_info parameter;
    size_t size;
    Version since;
    Least least;
    /// Without this feature the limit is 0.
    claims::Claim feature = nullptr;
    /// For a limit that OpenCL 2.0 raised.
    Least before_2_0 = least;
};

constexpr Limit kLimits[] = {
    {NAMED(CL_DEVICE_MAX_COMPUTE_UNITS), kUint, {1, 0}, {1}},
    {NAMED(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS), kUint, {1, 0}, {3}},
    {NAMED(CL_DEVICE_MAX_WORK_GROUP_SIZE), kSize, {1, 0}, {1}},
    {NAMED(CL_DEVICE_GLOBAL_MEM_SIZE), kUlong, {1, 0}, {1}},
    {NAMED(CL_DEVICE_MAX_PARAMETER_SIZE), kSize, {1, 0}, {1024, 256}},
    {NAMED(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE), kUlong, {1, 0}, {64 * kKiB, kKiB}},
    {NAMED(CL_DEVICE_MAX_CONSTANT_ARGS), kUint, {1, 0}, {8, 4}},
    {NAMED(CL_DEVICE_LOCAL_MEM_SIZE), kUlong, {1, 0}, {32 * kKiB, kKiB}},
    {NAMED(CL_DEVICE_PRINTF_BUFFER_SIZE), kSize, {1, 2}, {kMiB, kKiB}},
    {NAMED(CL_DEVICE_MAX_READ_IMAGE_ARGS), kUint, {1, 0}, {128, 8}, claims::images},
    {NAMED(CL_DEVICE_MAX_WRITE_IMAGE_ARGS), kUint, {1, 0}, {64, 8}, claims::images, {8, 1}},
    {NAMED(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS), kUint, {2, 0}, {64, 8}, claims::read_write_images},
    {NAMED(CL_DEVICE_MAX_SAMPLERS), kUint, {1, 0}, {16, 8}, claims::images},
    {NAMED(CL_DEVICE_IMAGE2D_MAX_WIDTH), kSize, {1, 0}, {16384, 2048}, claims::images, {8192, 2048}},
    {NAMED(CL_DEVICE_IMAGE2D_MAX_HEIGHT), kSize, {1, 0}, {16384, 2048}, claims::images, {8192, 2048}},
    {NAMED(CL_DEVICE_IMAGE3D_MAX_WIDTH), kSize, {1, 0}, {2048}, claims::images, {2048, 0}},
    {NAMED(CL_DEVICE_IMAGE3D_MAX_HEIGHT), kSize, {1, 0}, {2048}, claims::images, {2048, 0}},
    {NAMED(CL_DEVICE_IMAGE3D_MAX_DEPTH), kSize, {1, 0}, {2048}, claims::images, {2048, 0}},
    {NAMED(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE), kSize, {1, 2}, {65536, 2048}, claims::images},
    {NAMED(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE), kSize, {1, 2}, {2048, 256}, claims::images},
    {NAMED(CL_DEVICE_MAX_PIPE_ARGS), kUint, {2, 0}, {16}, claims::pipes},
    {NAMED(CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS), kUint, {2, 0}, {1}, claims::pipes},
    {NAMED(CL_DEVICE_PIPE_MAX_PACKET_SIZE), kUint, {2, 0}, {1024}, claims::pipes},
    {NAMED(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE), kSize, {2, 0}, {64 * kKiB}, claims::global_variables},
    {NAMED(CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE), kSize, {2, 0}, {0}, claims::global_variables},
    {NAMED(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE), kUint, {2, 0}, {16 * kKiB}, claims::device_queues},
    {NAMED(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE), kUint, {2, 0}, {256 * kKiB, 64 * kKiB}, claims::device_queues},
    {NAMED(CL_DEVICE_MAX_ON_DEVICE_QUEUES), kUint, {2, 0}, {1}, claims::device_queues},
    {NAMED(CL_DEVICE_MAX_ON_DEVICE_EVENTS), kUint, {2, 0}, {1024}, claims::device_queues},
};

/// The demand for 0 came with OpenCL 3.0.
Answer without_feature(const Device &device, size_t size)
{
    return device.version() >= Version{3, 0} ? exactly(Bytes(size)) : any(size);
}

Answer answer_for(const Limit &limit, const Device &device)
{
    if (limit.feature != nullptr && !limit.feature(device))
        return without_feature(device, limit.size);
    const Least least = device.version() < Version{2, 0} ? limit.before_2_0 : limit.least;
    return between(limit.size, device.is_embedded() ? least.embedded : least.full);
}

Answer item_sizes(const Device &device)
{
    const auto judge = [](const Bytes &value) -> std::optional<std::string> {
        for (size_t at = 0; at < value.size(); at += kSize)
            if (std::ranges::equal(std::span(value).subspan(at, kSize), Bytes(kSize)))
                return fmt::format("dimension {} allows no work-item", at / kSize);
        return std::nullopt;
    };
    return {kSize * device.info<cl_uint>(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS), false, judge};
}

Answer allocation_size(const Device &device)
{
    const auto memory = device.info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE);
    const uint64_t floor = device.is_embedded() && device.version() < Version{3, 0} ? kMiB : 32 * kMiB;
    return between(kUlong, std::max(std::min<uint64_t>(1024 * kMiB, memory / 4), floor));
}

uint64_t widest_type(const Device &device)
{
    return device.supports(Scalar::i64) ? sizeof(cl_long16) : sizeof(cl_int16);
}

Answer image_alignment(const Device &device)
{
    return claims::image_2d_from_buffer(device) ? number(kUint, "a power of 2", std::has_single_bit<uint64_t>)
                                                : without_feature(device, kUint);
}

Answer sub_group_count(const Device &device)
{
    const bool is_required = device.version().major != 3 || device.version().minor > 0;
    return between(kUint, is_required || device.has_extension("cl_khr_subgroups") ? 1 : 0);
}

} // namespace

std::vector<DeviceQuery> device_limits()
{
    const Need first = needs::version(1, 0);
    std::vector<DeviceQuery> queries{
        {NAMED(CL_DEVICE_MAX_WORK_ITEM_SIZES), first, item_sizes},
        {NAMED(CL_DEVICE_MAX_MEM_ALLOC_SIZE), first, allocation_size},
        {NAMED(CL_DEVICE_MEM_BASE_ADDR_ALIGN), first,
         [](const Device &device) { return between(kUint, 8 * widest_type(device)); }},
        {NAMED(CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE), first,
         [](const Device &device) { return between(kUint, widest_type(device)); }},
        {NAMED(CL_DEVICE_IMAGE_PITCH_ALIGNMENT), needs::version(2, 0), image_alignment},
        {NAMED(CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT), needs::version(2, 0), image_alignment},
        {NAMED(CL_DEVICE_MAX_NUM_SUB_GROUPS), needs::version(2, 1), sub_group_count},
        {NAMED(CL_DEVICE_PARTITION_MAX_SUB_DEVICES), needs::version(1, 2),
         [](const Device &device) { return between(kUint, 0, device.info<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS)); }},
    };
    for (const Limit &limit : kLimits)
        queries.push_back({limit.name, limit.parameter, needs::version(limit.since.major, limit.since.minor),
                           std::bind_front(answer_for, limit)});
    return queries;
}

} // namespace clconform::queries
