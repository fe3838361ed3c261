#include "harness/memory_objects.hpp"
#include "harness/memory_operations.hpp"
#include "harness/memory_samples.hpp"

#include <algorithm>

namespace clconform::memory {
namespace {

constexpr auto kRule = "A command moves exactly the bytes that its arguments name, and changes no other byte of any "
                       "object or of the host's memory.";

size_t sample_buffer_size(Test &t) { return 2 + sample_size(t.random()); }

REGISTER_TEST_OVER(buffer_create, backing, kBufferBackings,
                   .spec = "api:clCreateBuffer api:clCreateSubBuffer api:clGetMemObjectInfo",
                   .rule = "A buffer of any size starts with the contents of its host pointer, and reports how it was "
                           "created.")
{
    for (const size_t size : {1, 2, 3, 63, 64, 4095, 4096, 4097, 70001}) {
        MemoryModel model(t);
        const ModelBuffer &buffer = backing.buffer(t, model, size, CL_MEM_READ_WRITE);
        t.expect_equal("CL_MEM_TYPE", CL_QUERY(cl_mem_object_type, clGetMemObjectInfo, buffer, CL_MEM_TYPE),
                       CL_MEM_OBJECT_BUFFER);
        t.expect_equal("CL_MEM_SIZE", CL_QUERY(size_t, clGetMemObjectInfo, buffer, CL_MEM_SIZE), size);
        t.expect_equal("CL_MEM_FLAGS", CL_QUERY(cl_mem_flags, clGetMemObjectInfo, buffer, CL_MEM_FLAGS), buffer.flags);
        t.expect_equal("CL_MEM_HOST_PTR", CL_QUERY(void *, clGetMemObjectInfo, buffer, CL_MEM_HOST_PTR),
                       buffer.host.data());
        if (!model.check())
            return;
    }
}

REGISTER_TEST_OVER(buffer_command, row, combine(buffer_operations(), kBufferBackings), .spec = kBufferCommandsSpec,
                   .rule = kRule)
{
    const auto &[operation, backing] = row;
    for (size_t round = 0; round < t.by_level<size_t>(8, 32, 1000) && !t.has_failed(); ++round) {
        Bench bench(t);
        operation.run(bench, backing.buffer(t, bench.model, sample_buffer_size(t)));
        bench.check();
    }
}

REGISTER_TEST_OVER(buffer_fill_pattern, pattern_size, kPatternSizes, .spec = "api:clEnqueueFillBuffer",
                   .rule = "A fill repeats a pattern of any scalar's or vector's size, which it copies when it is "
                           "enqueued.")
{
    Bench bench(t);
    const ModelBuffer &buffer = bench.model.buffer(300 * pattern_size + 1);
    for (size_t round = 0; round < 24 && bench.check(); ++round) {
        FillBuffer fill = sample_fill(t.random(), buffer, pattern_size);
        // A driver may take a short cut for a pattern that repeats itself, and must then see the one byte that differs.
        if (round % 3 == 0) {
            std::ranges::fill(fill.pattern, round % 2 == 0 ? std::byte{0} : fill.pattern[0]);
            fill.pattern.back() ^= std::byte(round % 4 < 2 ? 0 : 0x80);
        }
        bench.run(fill);
    }
    bench.check();
}

// Drivers split, stage or thread a transfer above some size.
REGISTER_TEST_OVER(buffer_large, operation, buffer_operations(), .spec = kBufferCommandsSpec, .rule = kRule)
{
    Bench bench(t);
    const size_t most = t.device().info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE) / 2;
    const ModelBuffer &buffer = bench.model.buffer(std::min(most, t.by_level<size_t>(1, 4, 64) << 20U) + 13, 0);
    for (size_t round = 0; round < 2; ++round)
        operation.run(bench, buffer);
    bench.check();
}

REGISTER_TEST_OVER(buffer_sequence, backing, kBufferBackings, .spec = kBufferCommandsSpec,
                   .rule = "Commands in an in-order queue take effect one after another, whatever their kinds.")
{
    const auto operations =
        only(buffer_operations(), [&](const auto &one) { return !first_unmet(one.needs, t.device()); });
    for (size_t round = 0; round < t.by_level<size_t>(2, 8, 200) && !t.has_failed(); ++round) {
        Bench bench(t);
        const ModelBuffer *a = &backing.buffer(t, bench.model, sample_buffer_size(t));
        const ModelBuffer *b = &bench.model.buffer(sample_buffer_size(t));
        for (size_t step = 0; step < 12; ++step, std::swap(a, b)) {
            t.random().pick(operations).run(bench, *a);
            bench.run(sample_copy(t.random(), *a, *b));
        }
        bench.check();
    }
}

REGISTER_TEST_OVER(buffer_waits, operation, buffer_operations(), .spec = kBufferCommandsSpec,
                   .rule = "A command does not start before the events in its wait list are complete, and then sees "
                           "what their commands wrote.")
{
    Bench bench(t);
    const ModelBuffer &buffer = bench.model.buffer(4000), &fresh = bench.model.buffer(4000);
    bench.hold_next_behind(CopyBuffer{&fresh, &buffer, 0, 0, buffer.size()});
    operation.run(bench, buffer);
    bench.check();
}

REGISTER_TEST_OVER(buffer_event_type, operation, buffer_operations(), .spec = "api:clGetEventInfo",
                   .rule = "The event of a buffer command has that command's type.")
{
    Bench bench(t);
    bench.expect_command_types();
    operation.run(bench, bench.model.buffer(400));
}

REGISTER_TEST_OVER(buffer_maps_at_once, backing, kBufferBackings,
                   .spec = "api:accessing-mapped-regions api:clEnqueueMapBuffer",
                   .rule = "A buffer may have many mappings at once: for reading anywhere, and for writing where they "
                           "do not overlap. They may be unmapped in any order.")
{
    constexpr size_t kMaps = 6, kStep = 301;
    MemoryModel model(t);
    const ModelBuffer &buffer = backing.buffer(t, model, (kMaps + 1) * kStep);
    for (const cl_map_flags flags : {CL_MAP_WRITE, CL_MAP_READ}) {
        const size_t size = flags == CL_MAP_READ ? 2 * kStep : kStep;
        std::vector<std::pair<std::byte *, size_t>> maps;
        for (size_t offset = 0; offset < kMaps * kStep; offset += kStep)
            maps.emplace_back(static_cast<std::byte *>(CL_RESULT(clEnqueueMapBuffer, t.queue(), buffer, CL_TRUE, flags,
                                                                 offset, size, 0, nullptr, nullptr)),
                              offset);
        t.expect_equal("CL_MEM_MAP_COUNT", CL_QUERY(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), kMaps);
        t.random().shuffle(maps);
        for (const auto &[mapped, offset] : maps) {
            const std::span<std::byte> expected = buffer.expected.subspan(offset, size);
            t.expect_bytes(fmt::format("the mapping at {}", offset), {mapped, size}, expected);
            if (flags == CL_MAP_WRITE) {
                t.random().fill(expected);
                std::ranges::copy(expected, mapped);
            }
            CL_CHECK(clEnqueueUnmapMemObject(t.queue(), buffer, mapped, 0, nullptr, nullptr));
            CL_CHECK(clFinish(t.queue()));
        }
        model.check();
    }
}

REGISTER_TEST(buffer_giant, .spec = "api:clEnqueueFillBuffer api:clEnqueueCopyBuffer",
              .rule = "Sizes and offsets of 2 GiB and more are not cut to 32 bits.", .alone = true)
{
    require_exhaustive(t);
    constexpr size_t kWindow = 4096;
    const size_t size =
        std::min<cl_ulong>(t.device().info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE), (1ULL << 32U) + (1 << 20)) /
        kWindow * kWindow;
    if (size <= 1ULL << 31U)
        t.skip("needs buffers of more than 2 GiB");
    cl_mem giant = t.keep(CL_CREATE(clCreateBuffer, t.context(), 0, size, nullptr));
    MemoryModel model(t);
    const ModelBuffer &mark = model.buffer(kWindow);
    const std::byte pattern{0x5A};
    CL_CHECK(clEnqueueFillBuffer(t.queue(), giant, &pattern, 1, 0, size, 0, nullptr, nullptr));
    CL_CHECK(clEnqueueCopyBuffer(t.queue(), mark, giant, 0, size - kWindow, kWindow, 0, nullptr, nullptr));

    Bytes actual(size_t{64} << 20U), expected(actual.size(), pattern);
    for (size_t offset = 0; offset < size && !t.has_failed(); offset += actual.size()) {
        const size_t count = std::min(actual.size(), size - offset);
        std::ranges::fill(actual, ~pattern);
        CL_CHECK(clEnqueueReadBuffer(t.queue(), giant, CL_TRUE, offset, count, actual.data(), 0, nullptr, nullptr));
        if (offset + count == size)
            std::ranges::copy(mark.expected, &expected[count - kWindow]);
        t.expect_bytes(fmt::format("the part from {}", offset), std::span(actual).first(count),
                       std::span(expected).first(count));
        t.progress();
    }
}

} // namespace
} // namespace clconform::memory
