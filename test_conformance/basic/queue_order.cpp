// The rules of queues and events that the other tests rely on.

#include "harness/hold.hpp"
#include "harness/test.hpp"

namespace clconform {
namespace {

struct QueueKind {
    const char *name;
    cl_command_queue_properties properties;
    Needs needs{};
};

const QueueKind kQueueKinds[] = {
    {"in_order", 0},
    {"profiling", CL_QUEUE_PROFILING_ENABLE},
    {"out_of_order", CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, {needs::out_of_order_queue()}},
};

REGISTER_TEST_OVER(queue_info, kind, kQueueKinds, .spec = "api:clGetCommandQueueInfo",
                   .rule = "A queue reports the context, the device and the properties that it was created with.")
{
    cl_command_queue queue = t.new_queue(kind.properties);
    t.expect_equal("its context", CL_QUERY(cl_context, clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT), t.context());
    t.expect_equal("its device", CL_QUERY(cl_device_id, clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE),
                   t.device().id());
    t.expect_equal("its properties", CL_QUERY(cl_bitfield, clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES),
                   kind.properties);
}

REGISTER_TEST_OVER(barrier_command_waits, kind, kQueueKinds, .spec = "api:clEnqueueBarrierWithWaitList",
                   .rule = "A barrier does not complete before the events in its wait list.")
{
    cl_command_queue queue = t.new_queue(kind.properties);
    Gate &gate = t.gate();
    Hold hold(gate);
    Event barrier;
    CL_CHECK(clEnqueueBarrierWithWaitList(queue, 1, gate.address(), barrier.out()));
    CL_CHECK(clFlush(queue));
    hold.expect_blocked(t, "the barrier", barrier);
    drain(queue);
}

REGISTER_TEST(
    wait_for_failed_event, .spec = "api:clWaitForEvents",
    .rule = "A wait for an event whose status is negative gives CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST.",
    .isolation = Isolation::context)
{
    Gate &completed = t.gate(), &failed = t.gate();
    completed.open();
    CL_EXPECT(t, clWaitForEvents(1, completed.address()), {CL_SUCCESS});
    failed.open(-5);
    CL_EXPECT(t, clWaitForEvents(1, failed.address()), {CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST});
}

constexpr size_t kSide = 16, kBytes = 4 * kSide * kSide;
constexpr size_t kOrigin[] = {0, 0, 0}, kTexels[] = {kSide, kSide, 1}, kRows[] = {4 * kSide, kSide, 1};

Memory new_buffer(cl_context context) { return CL_CREATE(clCreateBuffer, context, 0, kBytes, nullptr); }

Memory new_image(cl_context context)
{
    const cl_image_format format{CL_RGBA, CL_UNSIGNED_INT8};
    cl_image_desc shape{};
    shape.image_type = CL_MEM_OBJECT_IMAGE2D;
    shape.image_width = shape.image_height = kSide;
    return CL_CREATE(clCreateImage, context, CL_MEM_READ_ONLY, &format, &shape, nullptr);
}

using Transfer = cl_int (*)(cl_command_queue, cl_mem, cl_bool blocking, void *host);

template <auto Enqueue>
cl_int whole(cl_command_queue queue, cl_mem object, cl_bool blocking, void *host)
{
    return Enqueue(queue, object, blocking, 0, kBytes, host, 0, nullptr, nullptr);
}

template <auto Enqueue>
cl_int rectangle(cl_command_queue queue, cl_mem object, cl_bool blocking, void *host)
{
    return Enqueue(queue, object, blocking, kOrigin, kOrigin, kRows, 0, 0, 0, 0, host, 0, nullptr, nullptr);
}

template <auto Enqueue>
cl_int texels(cl_command_queue queue, cl_mem object, cl_bool blocking, void *host)
{
    return Enqueue(queue, object, blocking, kOrigin, kTexels, 0, 0, host, 0, nullptr, nullptr);
}

struct Route {
    const char *name;
    Memory (*create)(cl_context);
    Transfer read, write;
    Needs needs{};
};

const Route kRoutes[] = {
    {"buffer", new_buffer, whole<clEnqueueReadBuffer>, whole<clEnqueueWriteBuffer>},
    {"rect", new_buffer, rectangle<clEnqueueReadBufferRect>, rectangle<clEnqueueWriteBufferRect>},
    {"image", new_image, texels<clEnqueueReadImage>, texels<clEnqueueWriteImage>, {needs::images()}},
};

REGISTER_TEST_OVER(transfers_keep_order, route, kRoutes, .spec = "api:clCreateCommandQueueWithProperties",
                   .rule = "In an in-order queue, a blocking read or write does not overtake a non-blocking one.")
{
    const Memory object = route.create(t.context());
    const auto first = t.host_memory(kBytes), second = t.host_memory(kBytes), seen = t.host_memory(kBytes);
    CL_CHECK(route.write(t.queue(), object, CL_FALSE, first.data()));
    CL_CHECK(route.read(t.queue(), object, CL_TRUE, seen.data()));
    t.expect_bytes("a blocking read after a write", seen, first);

    const auto seen_early = t.host_memory(kBytes);
    CL_CHECK(route.read(t.queue(), object, CL_FALSE, seen_early.data()));
    CL_CHECK(route.write(t.queue(), object, CL_TRUE, second.data()));
    CL_CHECK(clFinish(t.queue()));
    t.expect_bytes("a read before a blocking write", seen_early, first);
}

} // namespace
} // namespace clconform
