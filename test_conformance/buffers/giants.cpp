// Offsets and sizes that do not fit in 31 or 32 bits. Only some windows of each buffer have a host copy.

#include "harness/limits.hpp"
#include "routes.hpp"

#include <algorithm>

namespace clconform::memory {
namespace {

constexpr size_t kWindow = 4096, kBeyond = size_t{1} << 20U;

struct Boundary {
    const char *name;
    uint64_t bytes;
};

constexpr Boundary kBoundaries[] = {{"2GiB", uint64_t{1} << 31U}, {"4GiB", uint64_t{1} << 32U}};

/// Skips the case if the device allows less than `least` bytes, or has no room for them now.
cl_mem create_giant(Test &t, uint64_t least, uint64_t size)
{
    if (t.settings().level == Level::quick)
        t.skip("takes gigabytes of memory, so it does not run with --level quick");
    if (largest_allocation(t.device()) < least)
        t.skip(fmt::format("needs buffers of {} bytes", least));
    try {
        cl_mem giant = t.keep(CL_CREATE(clCreateBuffer, t.context(), 0, size, nullptr));
        // A driver may allocate at the first use.
        CL_CHECK(clEnqueueFillBuffer(t.queue(), giant, "", 1, 0, 1, 0, nullptr, nullptr));
        CL_CHECK(clFinish(t.queue()));
        return giant;
    } catch (const CallFailure &failure) {
        if (!is_resource_error(failure.status()))
            throw;
        t.skip(fmt::format("the device has no room for a buffer of {} bytes now", size));
    }
}

/// Windows of one buffer, which start with random contents.
class Windows {
public:
    Windows(const Carrier &carrier, cl_mem buffer, const std::vector<size_t> &offsets) : carrier_(carrier)
    {
        for (const size_t offset : offsets) {
            all.push_back({buffer, offset, carrier.t.keep(Bytes(kWindow))});
            carrier.scramble(transfer_, all.back());
        }
    }

    bool check(Where where = Where::current()) const
    {
        carrier_.t.progress();
        return std::ranges::all_of(
            all, [&](const Stretch &window) { return carrier_.expect_contents(transfer_, window, where); });
    }

    std::vector<Stretch> all;

private:
    const Carrier &carrier_;
    Route transfer_ = route("transfer");
};

/// A buffer that goes a little past a boundary. Its first two windows lie across the boundary and at its end, and the
/// others where an offset that has lost its high bits would lead.
Windows far_windows(const Carrier &carrier, const Boundary &boundary)
{
    const size_t size = boundary.bytes + kBeyond;
    cl_mem giant = create_giant(carrier.t, boundary.bytes + kBeyond, size);
    return {carrier, giant, {size - kBeyond - kWindow / 2, size - kWindow, 0, kBeyond - kWindow}};
}

REGISTER_TEST_OVER(
    far_offset, row, combine(kBoundaries, routes()),
    .spec = "api:clEnqueueReadBuffer api:clEnqueueCopyBufferRect api:clEnqueueMapBuffer",
    .rule = "Commands and kernels reach the bytes at and beyond offsets of 2 GiB and 4 GiB, and no others.",
    .alone = true)
{
    const auto &[boundary, way] = row;
    const Carrier carrier(t);
    const Windows windows = far_windows(carrier, boundary);
    for (const Stretch &window : std::span(windows.all).first(2)) {
        carrier.expect_contents(way, window);
        carrier.scramble(way, window);
        windows.check();
    }
}

REGISTER_TEST_OVER(far_sub_buffer, boundary, kBoundaries, .spec = "api:clCreateSubBuffer",
                   .rule = "A sub-buffer's origin and size may be 2 GiB or 4 GiB and more.", .alone = true)
{
    const Carrier carrier(t);
    const Windows windows = far_windows(carrier, boundary);
    const Stretch &last = windows.all[1];
    for (const size_t origin : {last.offset + kWindow - kBeyond, base_alignment(t.device())}) {
        const size_t size = last.offset + kWindow - origin;
        cl_mem part = t.keep(create_sub_buffer(last.buffer, origin, size));
        t.expect_equal("CL_MEM_OFFSET", CL_QUERY(size_t, clGetMemObjectInfo, part, CL_MEM_OFFSET), origin);
        t.expect_equal("CL_MEM_SIZE", CL_QUERY(size_t, clGetMemObjectInfo, part, CL_MEM_SIZE), size);
        for (const Route &way : {route("kernel"), route("transfer"), route("fill")}) {
            carrier.expect_contents(way, {part, size - kWindow, last.expected});
            carrier.scramble(way, {part, size - kWindow, last.expected});
            windows.check();
        }
    }
}

REGISTER_TEST_OVER(far_pitch, boundary, kBoundaries, .spec = "api:clEnqueueReadBufferRect api:clEnqueueCopyBufferRect",
                   .rule = "A rectangle's row or slice pitch may be 2 GiB or 4 GiB and more.", .alone = true)
{
    const Carrier carrier(t, t.queue(), nullptr);
    const Windows windows = far_windows(carrier, boundary);
    const Stretch &first = windows.all[2], &last = windows.all[1];
    MemoryModel model(t);
    const ModelBuffer &small = model.buffer(2 * kWindow);
    const Size3 origin{};
    // The two windows as two rows, and as two slices.
    for (const auto &[region, row_pitch, slice_pitch] :
         {std::tuple{Size3{kWindow, 2, 1}, last.offset, size_t{0}}, {Size3{kWindow, 1, 2}, kWindow, last.offset}}) {
        t.random().fill(small.expected);
        CL_CHECK(clEnqueueWriteBufferRect(t.queue(), first.buffer, CL_TRUE, origin.data(), origin.data(), region.data(),
                                          row_pitch, slice_pitch, 0, 0, small.expected.data(), 0, nullptr, nullptr));
        std::ranges::copy(small.expected.first(kWindow), first.expected.begin());
        std::ranges::copy(small.expected.last(kWindow), last.expected.begin());
        windows.check();
        Bytes read(small.size());
        CL_CHECK(clEnqueueReadBufferRect(t.queue(), first.buffer, CL_TRUE, origin.data(), origin.data(), region.data(),
                                         row_pitch, slice_pitch, 0, 0, read.data(), 0, nullptr, nullptr));
        t.expect_bytes("the rectangle that was read", read, small.expected);
        CL_CHECK(clEnqueueCopyBufferRect(t.queue(), first.buffer, small, origin.data(), origin.data(), region.data(),
                                         row_pitch, slice_pitch, 0, 0, 0, nullptr, nullptr));
        model.check();
    }
}

/// A stretch of at least a boundary's bytes, with a window before and after it where the device allows.
struct Expanse {
    /// At the standard level one buffer of 2 GiB is touched in full. More needs the exhaustive level.
    Expanse(Test &t, const Boundary &boundary, size_t buffers)
        : whole_size(std::min<uint64_t>(largest_allocation(t.device()), boundary.bytes + kBeyond) / kWindow * kWindow),
          offset(whole_size >= boundary.bytes + 2 * kWindow ? kWindow : 0), size(whole_size - 2 * offset),
          least(boundary.bytes)
    {
        if (buffers * boundary.bytes > kBoundaries[0].bytes && t.settings().level != Level::exhaustive)
            t.skip("takes 4 GiB of memory or more, so it runs only with --level exhaustive");
        // A CPU device shares that memory with everything else.
        if (2 * buffers * boundary.bytes > t.device().info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE))
            t.skip("would take more than half of the device's memory");
    }

    /// One window in each 4 MiB, and one on each side of both ends.
    Windows create(const Carrier &carrier) const
    {
        constexpr size_t kStep = size_t{4} << 20U;
        cl_mem giant = create_giant(carrier.t, least, whole_size);
        std::vector<size_t> offsets{0, kWindow, whole_size - 2 * kWindow, whole_size - kWindow};
        for (size_t end = kStep; end < whole_size - 2 * kWindow; end += kStep)
            offsets.push_back(end - kWindow);
        return {carrier, giant, offsets};
    }

    bool holds(const Stretch &window) const { return window.offset >= offset && window.offset < offset + size; }

    size_t whole_size, offset, size;
    uint64_t least;
};

constexpr auto kSizeRule = "A command of 2 GiB or 4 GiB and more is carried out in full, and stops at its end.";

REGISTER_TEST_OVER(giant_fill, boundary, kBoundaries, .spec = "api:clEnqueueFillBuffer", .rule = kSizeRule,
                   .alone = true)
{
    const Carrier carrier(t, t.queue(), nullptr);
    const Expanse expanse(t, boundary, 1);
    const Windows windows = expanse.create(carrier);
    // With the first there are as many patterns as bytes.
    constexpr size_t kSizes[] = {1, 16, 2, 4, 8, 32, 64, 128};
    for (const size_t pattern_size : std::span(kSizes).first(t.by_level<size_t>(0, 2, std::size(kSizes)))) {
        const Bytes pattern = t.random().bytes(pattern_size);
        CL_CHECK(clEnqueueFillBuffer(t.queue(), windows.all[0].buffer, pattern.data(), pattern_size, expanse.offset,
                                     expanse.size, 0, nullptr, nullptr));
        for (const Stretch &window : windows.all)
            for (size_t i = 0; expanse.holds(window) && i < kWindow; i += pattern_size)
                std::ranges::copy(pattern, &window.expected[i]);
        if (!windows.check())
            return;
    }
}

/// Moves an expanse from one buffer to another.
struct Haul {
    const char *name;
    void (*run)(cl_command_queue, cl_mem from, cl_mem to, const Expanse &);
};

void copy(cl_command_queue queue, cl_mem from, cl_mem to, const Expanse &e)
{
    CL_CHECK(clEnqueueCopyBuffer(queue, from, to, e.offset, e.offset, e.size, 0, nullptr, nullptr));
}

void copy_rect(cl_command_queue queue, cl_mem from, cl_mem to, const Expanse &e)
{
    const Size3 origin{0, e.offset / kWindow}, region{kWindow, e.size / kWindow, 1};
    CL_CHECK(clEnqueueCopyBufferRect(queue, from, to, origin.data(), origin.data(), region.data(), 0, 0, 0, 0, 0,
                                     nullptr, nullptr));
}

void read_into_map(cl_command_queue queue, cl_mem from, cl_mem to, const Expanse &e)
{
    void *const mapped = CL_RESULT(clEnqueueMapBuffer, queue, to, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, e.offset,
                                   e.size, 0, nullptr, nullptr);
    CL_CHECK(clEnqueueReadBuffer(queue, from, CL_TRUE, e.offset, e.size, mapped, 0, nullptr, nullptr));
    CL_CHECK(clEnqueueUnmapMemObject(queue, to, mapped, 0, nullptr, nullptr));
}

void write_from_map(cl_command_queue queue, cl_mem from, cl_mem to, const Expanse &e)
{
    void *const mapped =
        CL_RESULT(clEnqueueMapBuffer, queue, from, CL_TRUE, CL_MAP_READ, e.offset, e.size, 0, nullptr, nullptr);
    CL_CHECK(clEnqueueWriteBuffer(queue, to, CL_TRUE, e.offset, e.size, mapped, 0, nullptr, nullptr));
    CL_CHECK(clEnqueueUnmapMemObject(queue, from, mapped, 0, nullptr, nullptr));
}

constexpr Haul kHauls[] = {
    {"copy", copy}, {"copy_rect", copy_rect}, {"read_into_map", read_into_map}, {"write_from_map", write_from_map}};

REGISTER_TEST_OVER(
    giant_copy, row, combine(kBoundaries, kHauls),
    .spec = "api:clEnqueueCopyBuffer api:clEnqueueCopyBufferRect api:clEnqueueReadBuffer api:clEnqueueMapBuffer",
    .rule = kSizeRule, .alone = true)
{
    const auto &[boundary, haul] = row;
    const Carrier carrier(t, t.queue(), nullptr);
    const Expanse expanse(t, boundary, 2);
    const Windows from = expanse.create(carrier), to = expanse.create(carrier);
    haul.run(t.queue(), from.all[0].buffer, to.all[0].buffer, expanse);
    for (size_t i = 0; i < to.all.size(); ++i)
        if (expanse.holds(to.all[i]))
            std::ranges::copy(from.all[i].expected, to.all[i].expected.begin());
    to.check();
    from.check();
}

} // namespace
} // namespace clconform::memory
