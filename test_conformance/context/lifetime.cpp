#include "harness/memory_model.hpp"
#include "harness/obituaries.hpp"
#include "workload.hpp"

#include <algorithm>

namespace clconform {
namespace {

constexpr auto kDestructorSpec = "api:clSetContextDestructorCallback api:clReleaseContext";

cl_uint reference_count(cl_context context)
{
    return CL_QUERY(cl_uint, clGetContextInfo, context, CL_CONTEXT_REFERENCE_COUNT);
}

REGISTER_TEST(context_reference_count, .spec = "api:clRetainContext api:clReleaseContext",
              .rule = "A new context has one reference. Each retain adds one and each release takes one, in that "
                      "context only, and it works until the last is gone.")
{
    constexpr cl_uint kMost = 300;
    cl_context context = t.new_context(), other = t.new_context();
    for (cl_uint count = 1; count < kMost; ++count) {
        t.expect_equal("the count on the way up", reference_count(context), count);
        CL_CHECK(clRetainContext(context));
    }
    t.expect_equal("the other context's count", reference_count(other), 1);
    for (cl_uint count = kMost; count > 1 && !t.has_failed(); --count) {
        t.expect_equal("the count on the way down", reference_count(context), count);
        CL_CHECK(clReleaseContext(context));
    }
    t.expect_equal("the last count", reference_count(context), 1);
    MemoryModel model(t, context, t.new_queue(0, context));
    model.buffer(64);
    model.check();
}

constexpr int kCallbackCounts[] = {1, 2, 40};

REGISTER_TEST_OVER(context_destructor_order, count, kCallbackCounts, .spec = kDestructorSpec,
                   .rule = "The last release of a context runs its own destructor callbacks, once each and in the "
                           "reverse order of their registration.",
                   .needs = {needs::version(3, 0)})
{
    Obituaries &ours = Obituaries::kept_by(t), &theirs = Obituaries::kept_by(t);
    Context context = t.device().create_context(), other = t.device().create_context();
    theirs.watch(other);
    for (int i = 0; i < count; ++i)
        ours.watch(context);
    CL_CHECK(clRetainContext(context));
    CL_CHECK(clReleaseContext(context));
    ours.expect_none(t, "while a reference was left");
    context.release();
    ours.expect_all(t);
    theirs.expect_none(t, "of another context");
    other.release();
    theirs.expect_all(t);
}

REGISTER_TEST(context_destructor_rejects_null, .spec = kDestructorSpec,
              .rule = "A NULL callback gives CL_INVALID_VALUE, and leaves the registered ones as they were.",
              .needs = {needs::version(3, 0)})
{
    Obituaries &obituaries = Obituaries::kept_by(t);
    Context context = t.device().create_context();
    obituaries.watch(context);
    CL_EXPECT(t, clSetContextDestructorCallback(context, nullptr, nullptr), {CL_INVALID_VALUE});
    context.release();
    obituaries.expect_all(t);
}

/// A reference to an object of any kind, which is released when this is destroyed.
struct Held {
    template <class Raw, class Name>
    Held(std::string name, Handle<Raw> handle, cl_int(CL_API_CALL *info)(Raw, Name, size_t, void *, size_t *),
         std::type_identity_t<Name> parameter)
        : name(std::move(name))
    {
        const auto shared = std::make_shared<Handle<Raw>>(std::move(handle));
        context = [=] { return CL_QUERY(cl_context, info, *shared, parameter); };
        release = [=] { shared->release(); };
    }

    std::string name;
    std::function<cl_context()> context;
    std::function<void()> release;
};

Held held(Queue queue) { return {"queue", std::move(queue), clGetCommandQueueInfo, CL_QUEUE_CONTEXT}; }
Held held(Program program) { return {"program", std::move(program), clGetProgramInfo, CL_PROGRAM_CONTEXT}; }
Held held(Handle<cl_kernel> kernel) { return {"kernel", std::move(kernel), clGetKernelInfo, CL_KERNEL_CONTEXT}; }
Held held(Event event) { return {"event", std::move(event), clGetEventInfo, CL_EVENT_CONTEXT}; }
Held held(Sampler sampler) { return {"sampler", std::move(sampler), clGetSamplerInfo, CL_SAMPLER_CONTEXT}; }
Held held(Memory memory, const char *name) { return {name, std::move(memory), clGetMemObjectInfo, CL_MEM_CONTEXT}; }

Memory sub_buffer_of(cl_mem parent, size_t size)
{
    const cl_buffer_region region{0, size};
    return CL_CREATE(clCreateSubBuffer, parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

struct Attachment {
    const char *name;
    Held (*create)(cl_context, const Device &);
    Needs needs{};
};

const Attachment kAttachments[] = {
    {"queue", [](cl_context c, const Device &device) { return held(device.create_queue(c)); }},
    {"buffer",
     [](cl_context c, const Device &) { return held(CL_CREATE(clCreateBuffer, c, 0, 64, nullptr), "buffer"); }},
    {"sub_buffer",
     [](cl_context c, const Device &) {
         return held(sub_buffer_of(CL_CREATE(clCreateBuffer, c, 0, 64, nullptr), 32), "sub-buffer");
     }},
    {"image",
     [](cl_context c, const Device &) {
         const cl_image_format format = ImageFormat{}.raw();
         const cl_image_desc descriptor = ImageShape{}.descriptor();
         return held(CL_CREATE(clCreateImage, c, 0, &format, &descriptor, nullptr), "image");
     },
     {needs::images()}},
    {"sampler",
     [](cl_context c, const Device &) {
         return held(CL_CREATE(clCreateSampler, c, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST));
     },
     {needs::images()}},
    {"user_event",
     [](cl_context c, const Device &) {
         Event event = CL_CREATE(clCreateUserEvent, c);
         CL_CHECK(clSetUserEventStatus(event, CL_COMPLETE));
         return held(std::move(event));
     }},
    {"program",
     [](cl_context c, const Device &device) { return held(build_workload(c, device)); },
     {needs::compiler()}},
    {"kernel",
     [](cl_context c, const Device &device) { return held(create_kernel(build_workload(c, device), "copy")); },
     {needs::compiler()}},
};

REGISTER_TEST_OVER(context_outlives, attachment, kAttachments, .spec = kDestructorSpec,
                   .rule = "A released context is deleted when the last object attached to it is released, and not "
                           "before.",
                   .needs = {needs::version(3, 0)})
{
    Obituaries &obituaries = Obituaries::kept_by(t);
    Context context = t.device().create_context();
    cl_context raw = context;
    obituaries.watch(context);
    const Held object = attachment.create(context, t.device());
    context.release();
    obituaries.expect_none(t, fmt::format("while its {} was alive", object.name));
    t.expect_equal("the object's context", object.context(), raw);
    object.release();
    obituaries.expect_all(t);
}

/// Starts a kernel and a read of its output, and releases their objects: `first`, and then the rest in a random order.
void check_release_order(Test &t, const WorkloadBinary &binary, std::string_view first)
{
    constexpr size_t kItems = 512, kBytes = kItems * sizeof(cl_uint);
    Bytes data = t.random().bytes(kBytes);
    const std::span<std::byte> result = t.host_memory(kBytes);
    Context context = t.device().create_context();
    cl_context raw = context;
    Queue queue = t.device().create_queue(context);
    Program program = binary.load(context);
    Handle<cl_kernel> kernel = create_kernel(program, "copy");
    Memory parent = CL_CREATE(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, kBytes, data.data());
    Memory input = sub_buffer_of(parent, kBytes), output = CL_CREATE(clCreateBuffer, context, 0, kBytes, nullptr);
    launch(queue, kernel, {{kItems}}, {input, output});
    Event done;
    CL_CHECK(clEnqueueReadBuffer(queue, output, CL_FALSE, 0, kBytes, result.data(), 0, nullptr, done.out()));
    CL_CHECK(clFlush(queue));

    cl_event event = done;
    std::vector<Held> alive{held(std::move(queue)),
                            held(std::move(program)),
                            held(std::move(kernel)),
                            held(std::move(parent), "parent"),
                            held(std::move(input), "input"),
                            held(std::move(output), "output"),
                            held(std::move(done))};
    std::vector<std::string> order{"context"};
    for (const Held &object : alive)
        order.push_back(object.name);
    t.random().shuffle(order);
    std::iter_swap(order.begin(), std::ranges::find(order, first));

    for (const std::string &name : order) {
        // Commands may be abandoned once nothing holds their context, so the wait comes before that.
        if (event != nullptr && (name == "event" || alive.size() <= 2))
            CL_CHECK(clWaitForEvents(1, std::array{std::exchange(event, nullptr)}.data()));
        if (const auto object = std::ranges::find(alive, name, &Held::name); object != alive.end()) {
            object->release();
            alive.erase(object);
        } else {
            context.release();
        }
        for (const Held &object : alive)
            t.expect_equal(fmt::format("the {}'s context after the {}'s release", object.name, name), object.context(),
                           raw);
    }
    t.expect_bytes("the output, after releasing " + join(order, ", "), result, data);
}

constexpr const char *kReleasedFirst[] = {"context", "queue", "program", "kernel", "parent", "input", "output"};

REGISTER_TEST_OVER(release_first, first, kReleasedFirst,
                   .spec = "api:clReleaseContext api:clReleaseCommandQueue api:clReleaseMemObject api:clReleaseKernel "
                           "api:clReleaseProgram",
                   .rule = "Objects may be released in any order. Each lives on while a command or another object "
                           "uses it.",
                   .needs = {needs::compiler()})
{
    const WorkloadBinary binary(t.device());
    for (size_t round = 0; round < t.by_level<size_t>(1, 4, 50) && !t.has_failed(); ++round) {
        check_release_order(t, binary, first);
        t.progress();
    }
}

REGISTER_TEST(released_context_goes_on_working, .spec = "api:clReleaseContext",
              .rule = "The objects of a released context stay usable until they are released themselves.",
              .needs = {needs::compiler()})
{
    Tenant tenant(t.device(), "the released context", t.random());
    tenant.context.release();
    tenant.program.release();
    // A context that was freed too early is likely to be overwritten by the next.
    Tenant successor(t.device(), "its successor", t.random().fork(1));
    successor.work.exercise(t);
    tenant.work.exercise(t);
}

} // namespace
} // namespace clconform
