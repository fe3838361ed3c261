// Memory of each kind, as large as the device allows.

#include "harness/limits.hpp"

#include <algorithm>

namespace clconform {
namespace {

constexpr auto kSpec = "api:device-queries-table";
constexpr Type kUint{Scalar::u32};
constexpr cl_ulong kMiB = 1024 * 1024;

constexpr auto kGather = R"cl(
kernel void entry(constant uint *table, global const uint *at, global uint *out)
{
    out[get_global_id(0)] = table[at[get_global_id(0)]];
})cl";

REGISTER_TEST(limit_constant_size, .spec = kSpec,
              .rule = "A kernel reads all parts of a constant buffer of CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE bytes.")
{
    const Kernel kernel = t.kernel(kGather);
    // Some devices allow as much as for any buffer.
    const size_t count = std::min({t.device().info<cl_ulong>(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
                                   t.device().info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                                   t.by_level(4 * kMiB, 64 * kMiB, 1024 * kMiB)}) /
                         sizeof(cl_uint);
    Values table(kUint, t.random().bytes(count * sizeof(cl_uint)));
    const Memory constant = CL_CREATE(clCreateBuffer, t.context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                      table.bytes().size(), table.bytes().data());
    std::vector<cl_uint> at{0, cl_uint(count - 1)}, expected;
    while (at.size() < 256)
        at.push_back(t.random().below(count));
    expected.reserve(at.size());
    for (const cl_uint index : at)
        expected.push_back(table.get<cl_uint>(index));
    const Buffer out = t.poisoned(kUint, at.size());
    t.run(kernel, {{at.size()}, {1}}, {constant, t.upload(at), out});
    t.expect_contents(out, expected);
}

constexpr auto kReverse = R"cl(
kernel void entry(global uint *data, local uint *scratch, uint count)
{
    for (uint i = get_local_id(0); i < count; i += get_local_size(0))
        scratch[i] = data[i];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (uint i = get_local_id(0); i < count; i += get_local_size(0))
        data[i] = scratch[count - 1 - i];
})cl";

REGISTER_TEST(limit_local_size, .spec = "api:device-queries-table api:kernel-workgroup-info-table",
              .rule = "A kernel whose local memory adds up to CL_DEVICE_LOCAL_MEM_SIZE can use all of it.")
{
    const Kernel kernel = t.kernel(kReverse);
    const auto limit = t.device().info<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE);
    const auto used_with = [&](size_t bytes) {
        Argument(LocalBytes{bytes}).set(kernel, 1);
        return CL_QUERY(cl_ulong, clGetKernelWorkGroupInfo, kernel, t.device().id(), CL_KERNEL_LOCAL_MEM_SIZE);
    };
    // The driver may need some for itself, and may round the argument up.
    constexpr size_t kStep = 128;
    size_t bytes = std::min(limit, 64 * kMiB) / kStep * kStep;
    while (bytes > limit / 2 && used_with(bytes) > limit)
        bytes -= kStep;
    if (!t.expect(bytes > 0 && used_with(bytes) <= limit,
                  "an argument of {} bytes takes the kernel past the limit of {}", bytes, limit))
        return;

    const size_t count = bytes / sizeof(cl_uint);
    const Values before(kUint, t.random().bytes(bytes));
    Values after(kUint, count);
    for (size_t i = 0; i < count; ++i)
        after.set_bits(i, 0, before.bits(count - 1 - i));
    const Buffer data = t.upload(before);
    const size_t items = std::min(size_t{16}, longest_group(t.device(), kernel));
    t.run(kernel, {{items}, {items}}, {data, LocalBytes{bytes}, cl_uint(count)});
    t.expect_contents(data, after);
}

REGISTER_TEST(limit_allocation, .spec = kSpec,
              .rule = "A buffer of CL_DEVICE_MAX_MEM_ALLOC_SIZE bytes can be created, and holds data at both ends.",
              .alone = true)
{
    constexpr size_t kWindow = 4096;
    const size_t size = std::min(t.device().info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                                 t.by_level<cl_ulong>(128 * kMiB, SIZE_MAX / 4, SIZE_MAX / 4));
    const Bytes ends = t.random().bytes(2 * kWindow);
    Bytes read(ends.size());
    try {
        const Memory buffer = CL_CREATE(clCreateBuffer, t.context(), 0, size, nullptr);
        for (const size_t end : {0, 1})
            CL_CHECK(clEnqueueWriteBuffer(t.queue(), buffer, CL_TRUE, end * (size - kWindow), kWindow,
                                          &ends[end * kWindow], 0, nullptr, nullptr));
        for (const size_t end : {0, 1})
            CL_CHECK(clEnqueueReadBuffer(t.queue(), buffer, CL_TRUE, end * (size - kWindow), kWindow,
                                         &read[end * kWindow], 0, nullptr, nullptr));
    } catch (const CallFailure &failure) {
        if (!is_resource_error(failure.status()))
            throw;
        t.skip(fmt::format("the device has no room for a buffer of {} bytes now", size));
    }
    t.expect_bytes("the two ends", read, ends);
}

constexpr ImageSide kSides[] = {
    {"CL_DEVICE_IMAGE2D_MAX_WIDTH", CL_MEM_OBJECT_IMAGE2D, 0},
    {"CL_DEVICE_IMAGE2D_MAX_HEIGHT", CL_MEM_OBJECT_IMAGE2D, 1},
    {"CL_DEVICE_IMAGE3D_MAX_WIDTH", CL_MEM_OBJECT_IMAGE3D, 0},
    {"CL_DEVICE_IMAGE3D_MAX_HEIGHT", CL_MEM_OBJECT_IMAGE3D, 1},
    {"CL_DEVICE_IMAGE3D_MAX_DEPTH", CL_MEM_OBJECT_IMAGE3D, 2},
    {"CL_DEVICE_IMAGE_MAX_ARRAY_SIZE", CL_MEM_OBJECT_IMAGE2D_ARRAY, 2},
    {"CL_DEVICE_IMAGE_MAX_BUFFER_SIZE", CL_MEM_OBJECT_IMAGE1D_BUFFER, 0},
};

REGISTER_TEST_OVER(limit_image_side, side, kSides, .spec = kSpec,
                   .rule = "An image that is as long as the device allows can be created, and holds its last texel.",
                   .needs = {needs::images()})
{
    const ImageFormat format;
    const cl_ulong most_bytes = std::min(t.device().info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                                         t.by_level(32 * kMiB, 512 * kMiB, 2047 * kMiB));
    const ImageShape shape = side.shape(std::min<cl_ulong>(side.longest(t), most_bytes / format.element_size()));
    cl_image_desc descriptor = shape.descriptor();
    if (side.type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        descriptor.buffer =
            t.keep(CL_CREATE(clCreateBuffer, t.context(), 0, shape.extent[0] * format.element_size(), nullptr));
    const cl_image_format raw = format.raw();
    const Memory image = CL_CREATE(clCreateImage, t.context(), CL_MEM_READ_ONLY, &raw, &descriptor, nullptr);

    const Size3 last{shape.extent[0] - 1, shape.extent[1] - 1, shape.extent[2] - 1}, one{1, 1, 1};
    const Bytes texel = t.random().bytes(format.element_size());
    Bytes read(texel.size());
    CL_CHECK(clEnqueueWriteImage(t.queue(), image, CL_TRUE, last.data(), one.data(), 0, 0, texel.data(), 0, nullptr,
                                 nullptr));
    CL_CHECK(
        clEnqueueReadImage(t.queue(), image, CL_TRUE, last.data(), one.data(), 0, 0, read.data(), 0, nullptr, nullptr));
    t.expect_bytes("the last texel", read, texel);
}

constexpr auto kInspect = R"cl(
kernel void entry(global uint *out, global WIDEST_TYPE *first, global const WIDEST_TYPE *second)
{
    out[0] = 8 * sizeof(first);
    out[1] = (uintptr_t)first % sizeof(*first);
    out[2] = (uintptr_t)second % sizeof(*second);
    out[3] = 1;
    out[3] = *(global uchar *)&out[3];
    *first = *second;
})cl";

REGISTER_TEST(limit_addresses, .spec = "api:device-queries-table api:clCreateSubBuffer",
              .rule = "Pointers have CL_DEVICE_ADDRESS_BITS, and bytes the order of CL_DEVICE_ENDIAN_LITTLE. A buffer, "
                      "and a sub-buffer at CL_DEVICE_MEM_BASE_ADDR_ALIGN, are aligned for the widest type.")
{
    const Kernel kernel = t.kernel(kInspect);
    const size_t widest = t.device().supports(Scalar::i64) ? sizeof(cl_long16) : sizeof(cl_int16);
    const cl_buffer_region region{base_alignment(t.device()), widest};
    const Values bytes({Scalar::u8}, t.random().bytes(region.origin + widest));
    const Buffer whole = t.upload(bytes), copy = t.poisoned({Scalar::u8}, widest), out = t.poisoned(kUint, 4);
    const Memory part = CL_CREATE(clCreateSubBuffer, whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region);
    t.run(kernel, {{1}, {1}}, {out, copy, part});
    t.expect_contents(out, std::vector<cl_uint>{t.device().info<cl_uint>(CL_DEVICE_ADDRESS_BITS), 0, 0,
                                                t.device().info<cl_bool>(CL_DEVICE_ENDIAN_LITTLE)});
    t.expect_bytes("the copy", t.download(copy).bytes(), bytes.bytes().subspan(region.origin));
}

constexpr auto kCountItems = R"cl(
kernel void entry(global uint *out, uint dimension)
{
    out[get_global_id(dimension)] = get_local_size(dimension) * 65536 + get_local_id(dimension) + get_work_dim();
})cl";

REGISTER_TEST(limit_work_group, .spec = "api:device-queries-table api:kernel-workgroup-info-table",
              .rule = "In each of its dimensions, a device runs work-groups as long as it and the kernel allow.")
{
    const Kernel kernel = t.kernel(kCountItems);
    const auto sides = item_limits(t.device());
    const auto most = group_limit(t.device(), kernel);
    for (cl_uint dimension = 0; dimension < sides.size(); ++dimension) {
        const size_t side = std::min(most, sides[dimension]);
        Range range{std::vector<size_t>(sides.size(), 1), std::vector<size_t>(sides.size(), 1)};
        range.local[dimension] = side;
        range.global[dimension] = 2 * side;
        std::vector<cl_uint> expected(2 * side);
        for (size_t i = 0; i < expected.size(); ++i)
            expected[i] = side * 65536 + i % side + sides.size();
        const Buffer out = t.poisoned(kUint, expected.size());
        t.run(kernel, range, {out, dimension});
        t.expect_contents(out, expected);
    }
}

} // namespace
} // namespace clconform
