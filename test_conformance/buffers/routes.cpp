#include "routes.hpp"

#include <algorithm>

namespace clconform::memory {
namespace {

using Host = std::span<std::byte>;

cl_int enqueue_transfer(const Carrier &c, cl_mem buffer, size_t offset, Host host, bool is_inward, cl_bool blocks,
                        cl_event *event = nullptr)
{
    const auto with = [&](auto *function) {
        return function(c.queue, buffer, blocks, offset, host.size(), host.data(), 0, nullptr, event);
    };
    return is_inward ? with(clEnqueueWriteBuffer) : with(clEnqueueReadBuffer);
}

void transfer(const Carrier &c, cl_mem buffer, size_t offset, Host host, bool is_inward)
{
    check_status(enqueue_transfer(c, buffer, offset, host, is_inward, CL_TRUE),
                 fmt::format("a blocking {} at {}", is_inward ? "write" : "read", offset));
}

void transfer_async(const Carrier &c, cl_mem buffer, size_t offset, Host host, bool is_inward)
{
    Event event;
    CL_CHECK(enqueue_transfer(c, buffer, offset, host, is_inward, CL_FALSE, event.out()));
    if (!is_inward)
        CL_CHECK(clWaitForEvents(1, event.address()));
}

void transfer_before_barrier(const Carrier &c, cl_mem buffer, size_t offset, Host host, bool is_inward)
{
    Event barrier;
    CL_CHECK(enqueue_transfer(c, buffer, offset, host, is_inward, CL_FALSE));
    CL_CHECK(clEnqueueBarrierWithWaitList(c.queue, 0, nullptr, barrier.out()));
    if (!is_inward)
        CL_CHECK(clWaitForEvents(1, barrier.address()));
}

/// Rows of 64 bytes, and slices of two rows. Nearly all of the offset is in the slice.
struct Boxed {
    Boxed(size_t offset, size_t size) : origin{offset % 128, 0, offset / 128}, region{64, 2, size / 128} {}

    Size3 origin, region, start{};
};

void transfer_rect(const Carrier &c, cl_mem buffer, size_t offset, Host host, bool is_inward)
{
    const Boxed box(offset, host.size());
    const auto with = [&](auto *function) {
        return function(c.queue, buffer, !is_inward, box.origin.data(), box.start.data(), box.region.data(), 0, 0, 0, 0,
                        host.data(), 0, nullptr, nullptr);
    };
    CL_CHECK(is_inward ? with(clEnqueueWriteBufferRect) : with(clEnqueueReadBufferRect));
}

template <cl_map_flags InwardFlags>
void map(const Carrier &c, cl_mem buffer, size_t offset, Host host, bool is_inward)
{
    void *const mapped = CL_RESULT(clEnqueueMapBuffer, c.queue, buffer, CL_TRUE, is_inward ? InwardFlags : CL_MAP_READ,
                                   offset, host.size(), 0, nullptr, nullptr);
    std::memcpy(is_inward ? mapped : host.data(), is_inward ? host.data() : mapped, host.size());
    CL_CHECK(clEnqueueUnmapMemObject(c.queue, buffer, mapped, 0, nullptr, nullptr));
}

void fill(const Carrier &c, cl_mem buffer, size_t offset, Host host, bool is_inward)
{
    if (!is_inward)
        return transfer(c, buffer, offset, host, false);
    CL_CHECK(
        clEnqueueFillBuffer(c.queue, buffer, host.data(), c.element_size, offset, host.size(), 0, nullptr, nullptr));
}

struct Spot {
    cl_mem buffer;
    size_t offset;
};

/// Goes through another buffer, with a command that copies between two.
template <void (*Copy)(const Carrier &, Spot from, Spot to, size_t size)>
void staged(const Carrier &c, cl_mem buffer, size_t offset, Host host, bool is_inward)
{
    const Memory stage = CL_CREATE(clCreateBuffer, c.context(), CL_MEM_COPY_HOST_PTR, host.size(), host.data());
    if (is_inward)
        return Copy(c, {stage, 0}, {buffer, offset}, host.size());
    Copy(c, {buffer, offset}, {stage, 0}, host.size());
    transfer(c, stage, 0, host, false);
}

void copy(const Carrier &c, Spot from, Spot to, size_t size)
{
    CL_CHECK(clEnqueueCopyBuffer(c.queue, from.buffer, to.buffer, from.offset, to.offset, size, 0, nullptr, nullptr));
}

void copy_rect(const Carrier &c, Spot from, Spot to, size_t size)
{
    const Boxed source(from.offset, size), target(to.offset, size);
    CL_CHECK(clEnqueueCopyBufferRect(c.queue, from.buffer, to.buffer, source.origin.data(), target.origin.data(),
                                     source.region.data(), 0, 0, 0, 0, 0, nullptr, nullptr));
}

void copy_through_image(const Carrier &c, Spot from, Spot to, size_t size)
{
    const ImageShape shape{CL_MEM_OBJECT_IMAGE2D, {32, size / 128, 1}};
    const cl_image_format format = ImageFormat{}.raw();
    const cl_image_desc descriptor = shape.descriptor();
    const Memory image = CL_CREATE(clCreateImage, c.context(), 0, &format, &descriptor, nullptr);
    const Size3 origin{};
    CL_CHECK(clEnqueueCopyBufferToImage(c.queue, from.buffer, image, from.offset, origin.data(), shape.extent.data(), 0,
                                        nullptr, nullptr));
    CL_CHECK(clEnqueueCopyImageToBuffer(c.queue, image, to.buffer, origin.data(), shape.extent.data(), to.offset, 0,
                                        nullptr, nullptr));
}

void copy_in_kernel(const Carrier &c, Spot from, Spot to, size_t size)
{
    const auto halves = [](uint64_t offset) {
        return std::array{static_cast<cl_uint>(offset), static_cast<cl_uint>(offset >> 32U)};
    };
    cl_kernel kernel = c.kernel();
    launch(c.queue, kernel, {{64}},
           {from.buffer, halves(from.offset), to.buffer, halves(to.offset), static_cast<cl_uint>(size)});
    // From here on only the command refers to the buffers.
    for (const cl_uint index : {0, 2})
        CL_CHECK(clSetKernelArg(kernel, index, sizeof(cl_mem), nullptr));
}

} // namespace

std::vector<Route> routes()
{
    return {
        {.name = "transfer", .move = transfer, .is_host_access = true, .blocks = true},
        {.name = "transfer_async", .move = transfer_async, .is_host_access = true},
        {.name = "transfer_barrier", .move = transfer_before_barrier, .is_host_access = true},
        {.name = "transfer_rect", .move = transfer_rect, .is_host_access = true},
        {.name = "map", .move = map<CL_MAP_WRITE>, .is_host_access = true, .blocks = true},
        {.name = "map_invalidate", .move = map<CL_MAP_WRITE_INVALIDATE_REGION>, .is_host_access = true, .blocks = true},
        {.name = "fill", .move = fill, .repeats = true},
        {.name = "copy", .move = staged<copy>},
        {.name = "copy_rect", .move = staged<copy_rect>},
        {.name = "image", .move = staged<copy_through_image>, .needs = {needs::images()}},
        {.name = "kernel", .move = staged<copy_in_kernel>},
    };
}

Route route(std::string_view name)
{
    return only(routes(), [&](const Route &one) { return one.name == name; }).at(0);
}

Carrier::Carrier(Test &t)
    : t(t), kernel([declared = t.kernel(kCarryKernel)]() -> cl_kernel { return declared; }), queue(t.queue())
{
}

Carrier::Carrier(Test &t, cl_command_queue queue, std::function<cl_kernel()> kernel)
    : t(t), kernel(std::move(kernel)), queue(queue)
{
}

cl_context Carrier::context() const { return CL_QUERY(cl_context, clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT); }

void Carrier::scramble(const Route &route, const Stretch &stretch) const
{
    t.random().fill(stretch.expected);
    put(route, stretch);
}

void Carrier::put(const Route &route, const Stretch &stretch) const
{
    const Host bytes = stretch.expected, host = t.host_memory(bytes.size(), 128);
    for (size_t i = element_size; route.repeats && i < bytes.size(); ++i)
        bytes[i] = bytes[i - element_size];
    std::ranges::copy(bytes, host.begin());
    route.move(*this, stretch.buffer, stretch.offset, host, true);
}

bool Carrier::expect_contents(const Route &route, const Stretch &stretch, Where where) const
{
    const Host host = t.host_memory(stretch.expected.size(), 128);
    route.move(*this, stretch.buffer, stretch.offset, host, false);
    return t.expect_bytes(fmt::format("the bytes from {}, fetched by {}", stretch.offset, route.name), host,
                          stretch.expected, where);
}

} // namespace clconform::memory
