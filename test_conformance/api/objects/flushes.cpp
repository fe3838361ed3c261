// clFlush, clFinish, and the calls that flush implicitly.

#include "harness/claims.hpp"
#include "harness/hold.hpp"
#include "objects/supplies.hpp"

namespace clconform::objects {
namespace {

constexpr size_t kWords = 256, kBytes = kWords * sizeof(cl_uint);

struct QueueKind {
    const char *name;
    cl_command_queue_properties properties;
    Needs needs{};
};

std::vector<QueueKind> queue_kinds()
{
    return {{"in_order", 0}, {"out_of_order", kOutOfOrder, {needs::out_of_order_queue()}}};
}

Event enqueue_copy(cl_command_queue queue, cl_mem from, cl_mem to, const cl_event *after = nullptr)
{
    Event done;
    CL_CHECK(clEnqueueCopyBuffer(queue, from, to, 0, 0, kBytes, after != nullptr ? 1 : 0, after, done.out()));
    return done;
}

cl_mem scratch(Test &t) { return t.keep(t.poisoned({Scalar::u32}, kWords)); }

void blocking_map(Test &t, Queue &queue)
{
    const cl_mem buffer = scratch(t);
    void *const mapped =
        CL_RESULT(clEnqueueMapBuffer, queue, buffer, CL_TRUE, CL_MAP_READ, 0, kBytes, 0, nullptr, nullptr);
    CL_CHECK(clEnqueueUnmapMemObject(t.queue(), buffer, mapped, 0, nullptr, nullptr));
}

struct Trigger {
    const char *name;
    /// None of these depends on the queue's earlier command.
    void (*issue)(Test &, Queue &);
};

constexpr Trigger kTriggers[] = {
    {"flush", [](Test &, Queue &queue) { CL_CHECK(clFlush(queue)); }},
    {"last_release", [](Test &, Queue &queue) { queue.release(); }},
    {"other_release",
     [](Test &, Queue &queue) {
         CL_CHECK(clRetainCommandQueue(queue));
         CL_CHECK(clReleaseCommandQueue(queue));
     }},
    {"blocking_read",
     [](Test &t, Queue &queue) {
         CL_CHECK(clEnqueueReadBuffer(queue, scratch(t), CL_TRUE, 0, kBytes, t.host_memory(kBytes).data(), 0, nullptr,
                                      nullptr));
     }},
    {"blocking_write",
     [](Test &t, Queue &queue) {
         CL_CHECK(clEnqueueWriteBuffer(queue, scratch(t), CL_TRUE, 0, kBytes, t.host_memory(kBytes).data(), 0, nullptr,
                                       nullptr));
     }},
    {"blocking_map", blocking_map},
    {"wait_for_event",
     [](Test &t, Queue &queue) {
         CL_CHECK(clWaitForEvents(1, enqueue_copy(queue, scratch(t), scratch(t)).address()));
     }},
};

REGISTER_TEST_OVER(flush_by, row, combine(kTriggers, queue_kinds()), .spec = "api:clFlush api:clReleaseCommandQueue",
                   .rule = "A flush, a release and each blocking call issue all of a queue's earlier commands, so that "
                           "another queue can wait for them.")
{
    const auto &[trigger, kind] = row;
    const Values words = t.samples({Scalar::u32}, kWords);
    const Buffer from = t.upload(words), between = t.poisoned_like(words), to = t.poisoned_like(words);
    Queue queue = t.device().create_queue(t.context(), kind.properties);
    const Event first = enqueue_copy(queue, from, between);
    trigger.issue(t, queue);
    // Only the other queue's event is polled, since a driver may flush a queue whose event it is asked about.
    const Event second = enqueue_copy(t.queue(), between, to, first.address());
    CL_CHECK(clFlush(t.queue()));
    const bool has_run = eventually([&] { return is_complete(second); });
    if (!t.expect(has_run, "the command was never issued") && queue != nullptr)
        CL_CHECK(clFlush(queue));
    if (has_run)
        t.expect_contents(to, words);
}

REGISTER_TEST_OVER(
    released_queues_finish, kind, queue_kinds(), .spec = "api:clReleaseCommandQueue",
    .rule = "A released queue lives until its commands have finished, though they wait for other queues.")
{
    const Values words = t.samples({Scalar::u32}, kWords);
    const Buffer first = t.upload(words), second = t.poisoned_like(words), third = t.poisoned_like(words);
    Gate &gate = t.gate();
    Queue early = t.device().create_queue(t.context(), kind.properties);
    Queue late = t.device().create_queue(t.context(), kind.properties);
    // A flush or a release may block until the queue is empty.
    Hold hold(gate);
    const Event copied = enqueue_copy(early, first, second, gate.address());
    CL_CHECK(clFlush(early));
    const Event done = enqueue_copy(late, second, third, copied.address());
    late.release();
    early.release();
    hold.expect_blocked(t, "the last copy", done);
    if (t.expect(eventually([&] { return is_complete(done); }), "the released queues never finished"))
        t.expect_contents(third, words);
}

REGISTER_TEST_OVER(finish_waits, kind, queue_kinds(), .spec = "api:clFinish",
                   .rule = "clFinish returns only when every earlier command is complete, the oldest included.")
{
    const Values words = t.samples({Scalar::u32}, kWords);
    const Buffer from = t.upload(words);
    const cl_command_queue queue = t.new_queue(kind.properties);
    CL_EXPECT(t, clFinish(queue), {CL_SUCCESS});
    Gate &gate = t.gate();
    std::vector<Event> reads(4);
    std::vector<std::span<std::byte>> results;
    const Hold hold(gate);
    for (Event &read : reads) {
        const bool is_oldest = results.empty();
        results.push_back(t.host_memory(kBytes));
        CL_CHECK(clEnqueueReadBuffer(queue, from, CL_FALSE, 0, kBytes, results.back().data(), is_oldest ? 1 : 0,
                                     is_oldest ? gate.address() : nullptr, read.out()));
    }
    CL_CHECK(clFinish(queue));
    for (size_t i = 0; i < reads.size(); ++i)
        if (t.expect(is_complete(reads[i]), "read {} is not complete after clFinish", i))
            t.expect_bytes("what it read", results[i], words.bytes());
}

struct Function {
    const char *name;
    decltype(&clFlush) call;
};

struct Victim {
    const char *name;
    cl_command_queue (*make)(Test &);
    Needs needs{};
};

auto invalid_calls()
{
    const Function functions[] = {{"clFlush", clFlush}, {"clFinish", clFinish}};
    const Victim victims[] = {{"null_queue", [](Test &) { return cl_command_queue{}; }},
                              {"device_queue", [](Test &t) { return new_device_queue(t); }, {needs::device_queues()}}};
    return combine(functions, victims);
}

REGISTER_TEST_OVER(flush_rejects, row, invalid_calls(), .spec = "api:clFlush api:clFinish",
                   .rule = "Anything but a host queue gives CL_INVALID_COMMAND_QUEUE.")
{
    const auto &[function, victim] = row;
    t.expect_status(function.name, function.call(t.queue()), {CL_SUCCESS});
    t.expect_status(function.name, function.call(victim.make(t)), {CL_INVALID_COMMAND_QUEUE});
}

} // namespace
} // namespace clconform::objects
