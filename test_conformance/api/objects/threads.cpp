// Several host threads on one object. The context area has those that each work on objects of their own.

#include "harness/threads.hpp"
#include "harness/limits.hpp"
#include "objects/tally.hpp"
#include "queries/objects.hpp"

namespace clconform::objects {
namespace {

constexpr auto kSpec = "api:shared-opencl-objects";
constexpr size_t kThreads = 4;

size_t rounds(const Test &t) { return t.by_level<size_t>(20, 100, 5000); }

/// A new object, with its calls bound.
struct Counted {
    std::function<cl_int()> retain, release;
    std::function<cl_uint()> count;
};

template <class Raw>
Counted counted_by(Raw object, cl_int(CL_API_CALL *retain)(Raw),
                   cl_int(CL_API_CALL *get_info)(Raw, cl_uint, size_t, void *, size_t *), cl_uint name)
{
    return {[=] { return retain(object); }, [=] { return release_object(object); },
            [=] { return CL_QUERY(cl_uint, get_info, object, name); }};
}

struct Kind {
    const char *name;
    Counted (*make)(Test &);
    Needs needs{};
};

std::vector<Kind> kinds()
{
    return {
        {"queue",
         [](Test &t) {
             return counted_by(t.queue(), clRetainCommandQueue, clGetCommandQueueInfo, CL_QUEUE_REFERENCE_COUNT);
         }},
        {"buffer",
         [](Test &t) {
             return counted_by(queries::any_buffer(t), clRetainMemObject, clGetMemObjectInfo, CL_MEM_REFERENCE_COUNT);
         }},
        {"sampler",
         [](Test &t) {
             return counted_by(queries::any_sampler(t), clRetainSampler, clGetSamplerInfo, CL_SAMPLER_REFERENCE_COUNT);
         },
         {needs::images()}},
        {"program",
         [](Test &t) {
             return counted_by(queries::source_program(t), clRetainProgram, clGetProgramInfo,
                               CL_PROGRAM_REFERENCE_COUNT);
         }},
        {"kernel",
         [](Test &t) {
             return counted_by<cl_kernel>(Tally(t), clRetainKernel, clGetKernelInfo, CL_KERNEL_REFERENCE_COUNT);
         }},
        {"event",
         [](Test &t) { return counted_by(t.gate().event(), clRetainEvent, clGetEventInfo, CL_EVENT_REFERENCE_COUNT); }},
    };
}

REGISTER_TEST_OVER(threads_retain, kind, kinds(), .spec = kSpec,
                   .rule = "No retain or release is lost when host threads make them at the same time.")
{
    const Counted object = kind.make(t);
    const size_t each = 100 * rounds(t), before = object.count();
    const auto on_all_threads = [&](const std::function<cl_int()> &call) {
        in_threads(t, kThreads, [&](size_t) {
            for (size_t i = 0; i < each; ++i)
                CL_CHECK(call());
        });
    };
    on_all_threads(object.retain);
    if (!t.expect_equal<size_t>("the count after the retains", object.count(), before + kThreads * each))
        return;
    on_all_threads(object.release);
    t.expect_equal<size_t>("the count after the releases", object.count(), before);
}

struct KernelUse {
    const char *name;
    bool is_shared, is_cloned;
    Needs needs{};
};

std::vector<KernelUse> kernel_uses()
{
    return {{"one_object", true, false},
            {"created_objects", false, false},
            {"cloned_objects", false, true, {needs::version(2, 1)}}};
}

REGISTER_TEST_OVER(threads_launch, use, kernel_uses(), .spec = kSpec,
                   .rule = "Host threads may enqueue one kernel object at the same time, and may each make, set and "
                           "release objects of their own.")
{
    const Tally tally(t);
    const cl_kernel shared = tally;
    const cl_command_queue queue = t.queue();
    const cl_program program = program_of(shared);
    const std::string name = name_of(shared);
    const Arguments arguments = tally.arguments();
    const size_t count = rounds(t);
    in_threads(t, kThreads, [&](size_t thread) {
        // Each thread has a size of its own, so that a launch that takes another's changes the total.
        const Range range{{1 + thread * thread}, {1}};
        Handle<cl_kernel> own;
        for (size_t round = 0; round < count; ++round) {
            if (use.is_shared) {
                launch(queue, shared, range, {});
            } else if (use.is_cloned && own != nullptr) {
                own = CL_CREATE(clCloneKernel, own);
                launch(queue, own, range, {});
            } else {
                own = create_kernel(program, name);
                launch(queue, own, range, arguments);
            }
        }
    });
    size_t items = 0;
    for (size_t thread = 0; thread < kThreads; ++thread)
        items += count * (1 + thread * thread);
    tally.expect(items);
}

REGISTER_TEST(
    threads_share_a_buffer, .spec = kSpec,
    .rule = "Host threads may write, read, flush and finish through one queue, each in its own part of a buffer.")
{
    constexpr size_t kPart = 4096;
    const Buffer buffer = t.poisoned({Scalar::u8}, kThreads * kPart);
    const cl_command_queue queue = t.queue();
    const Random base = t.random();
    std::vector<Bytes> parts(kThreads);
    const size_t count = rounds(t);
    in_threads(t, kThreads, [&](size_t thread) {
        Random random = base.fork(thread);
        Bytes &part = parts[thread], back(kPart);
        const size_t at = thread * kPart;
        for (size_t round = 0; round < count && !t.has_failed(); ++round) {
            part = random.bytes(kPart);
            CL_CHECK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, at, kPart, part.data(), 0, nullptr, nullptr));
            CL_CHECK(random.coin() ? clFlush(queue) : clFinish(queue));
            CL_CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, at, kPart, back.data(), 0, nullptr, nullptr));
            t.expect_bytes("what a thread read back", back, part);
        }
    });
    const Values whole = t.download(buffer);
    for (size_t thread = 0; thread < kThreads; ++thread)
        t.expect_bytes("a thread's part", whole.bytes().subspan(thread * kPart, kPart), parts[thread]);
}

REGISTER_TEST(
    threads_create_objects, .spec = kSpec,
    .rule =
        "Host threads may create, query and release queues, sub-buffers and events of one context at the same time.")
{
    const cl_context context = t.context();
    const size_t step = base_alignment(t.device());
    const Memory parent = CL_CREATE(clCreateBuffer, context, CL_MEM_READ_WRITE, kThreads * step, nullptr);
    const size_t count = rounds(t);
    in_threads(t, kThreads, [&](size_t thread) {
        const cl_buffer_region region{thread * step, step};
        const cl_command_queue_properties properties = thread % 2 == 0 ? 0 : CL_QUEUE_PROFILING_ENABLE;
        for (size_t round = 0; round < count && !t.has_failed(); ++round) {
            const Memory part = CL_CREATE(clCreateSubBuffer, parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region);
            const Event event = CL_CREATE(clCreateUserEvent, context);
            CL_CHECK(clSetUserEventStatus(event, CL_COMPLETE));
            t.expect_equal("a sub-buffer's offset", CL_QUERY(size_t, clGetMemObjectInfo, part, CL_MEM_OFFSET),
                           region.origin);
            // A queue costs far more than the others.
            if (round % 10 != 0)
                continue;
            const Queue queue = t.device().create_queue(context, properties);
            t.expect_equal("a queue's properties",
                           CL_QUERY(cl_bitfield, clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES), properties);
        }
    });
}

} // namespace
} // namespace clconform::objects
