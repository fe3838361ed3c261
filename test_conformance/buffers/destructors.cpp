// When a memory object is deleted, as its destructor callbacks show.

#include "harness/claims.hpp"
#include "harness/hold.hpp"
#include "harness/obituaries.hpp"
#include "routes.hpp"

namespace clconform::memory {
namespace {

constexpr auto kSpec = "api:clSetMemObjectDestructorCallback api:clReleaseMemObject";
constexpr size_t kBytes = 256;

Memory buffer(Test &t) { return CL_CREATE(clCreateBuffer, t.context(), 0, kBytes, nullptr); }

Memory image(Test &t, cl_mem_object_type type, cl_mem over = nullptr)
{
    const cl_image_format format = ImageFormat{}.raw();
    cl_image_desc descriptor = image_type(type).shape({8, 2, 1}).descriptor();
    descriptor.buffer = over;
    return CL_CREATE(clCreateImage, t.context(), 0, &format, &descriptor, nullptr);
}

struct Subject {
    const char *name;
    Memory (*create)(Test &);
    Needs needs{};
};

const Subject kSubjects[] = {
    {"buffer", buffer},
    {"host_buffer",
     [](Test &t) {
         return CL_CREATE(clCreateBuffer, t.context(), CL_MEM_USE_HOST_PTR, kBytes, t.host_memory(kBytes).data());
     }},
    {"sub_buffer", [](Test &t) { return create_sub_buffer(t.keep(buffer(t)), 0, kBytes / 2); }},
    {"image", [](Test &t) { return image(t, CL_MEM_OBJECT_IMAGE2D); }, {needs::images()}},
    {"image_over_buffer",
     [](Test &t) { return image(t, CL_MEM_OBJECT_IMAGE1D_BUFFER, t.keep(buffer(t))); },
     {needs::images()}},
    {"pipe", [](Test &t) { return CL_CREATE(clCreatePipe, t.context(), 0, 4, 16, nullptr); }, {needs::pipes()}},
};

REGISTER_TEST_OVER(destructor_order, subject, kSubjects, .spec = kSpec,
                   .rule = "The last release of a memory object runs its own destructor callbacks, once each and in "
                           "the reverse order of their registration.")
{
    for (const int count : {1, 2, 40}) {
        Obituaries &ours = Obituaries::kept_by(t), &theirs = Obituaries::kept_by(t);
        Memory object = subject.create(t), other = subject.create(t);
        theirs.watch(other);
        for (int i = 0; i < count; ++i)
            ours.watch(object);
        CL_CHECK(clRetainMemObject(object));
        CL_CHECK(clReleaseMemObject(object));
        ours.expect_none(t, "while a reference was left");
        object.release();
        ours.expect_all(t);
        if (t.has_failed())
            return;
        theirs.expect_none(t, "of another object");
        other.release();
        theirs.expect_all(t);
    }
}

REGISTER_TEST(destructor_waits_for_sub_buffers, .spec = kSpec,
              .rule = "A released buffer is deleted when its last sub-buffer is, and not before.")
{
    Obituaries &of_parent = Obituaries::kept_by(t), &of_first = Obituaries::kept_by(t);
    Memory parent = buffer(t), first = create_sub_buffer(parent, 0, 16), last = create_sub_buffer(parent, 0, kBytes);
    of_parent.watch(parent);
    of_first.watch(first);
    parent.release();
    first.release();
    of_first.expect_all(t);
    of_parent.expect_none(t, "while a sub-buffer was left");
    last.release();
    of_parent.expect_all(t);
}

std::vector<Route> queued_routes()
{
    return only(routes(), [](const Route &one) { return !one.blocks; });
}

REGISTER_TEST_OVER(destructor_waits_for_commands, writer, queued_routes(), .spec = kSpec,
                   .rule = "A released buffer is deleted when the queued commands that use it have finished, and not "
                           "before. They still have their effect.")
{
    const Carrier carrier(t);
    MemoryModel model(t);
    const ModelBuffer &result = model.buffer(kBytes);
    // The kernel is built before anything is held back.
    carrier.scramble(writer, whole(result));
    CL_CHECK(clFinish(t.queue()));

    Obituaries &of_written = Obituaries::kept_by(t), &of_read = Obituaries::kept_by(t);
    Memory written = buffer(t), read = buffer(t);
    of_written.watch(written);
    of_read.watch(read);
    Gate &gate = t.gate();
    Hold hold(gate);
    CL_CHECK(clEnqueueBarrierWithWaitList(t.queue(), 1, gate.address(), nullptr));
    Bytes lost(kBytes);
    carrier.scramble(writer, {written, 0, lost});
    carrier.scramble(writer, {read, 0, result.expected});
    CL_CHECK(clEnqueueCopyBuffer(t.queue(), read, result, 0, 0, kBytes, 0, nullptr, nullptr));
    written.release();
    read.release();
    hold.expect_blocked(t, "the deletion of a buffer", [&] { return of_written.count() + of_read.count() > 0; });
    model.check();
    of_written.expect_all(t);
    if (!t.has_failed())
        of_read.expect_all(t);
}

REGISTER_TEST(destructor_rejects_null_object, .spec = kSpec, .rule = "A NULL object gives CL_INVALID_MEM_OBJECT.")
{
    const auto ignore = [](cl_mem, void *) {};
    CL_CHECK(clSetMemObjectDestructorCallback(buffer(t), ignore, nullptr));
    CL_EXPECT(t, clSetMemObjectDestructorCallback(nullptr, ignore, nullptr), {CL_INVALID_MEM_OBJECT});
}

REGISTER_TEST(destructor_rejects_null_callback, .spec = kSpec,
              .rule = "A NULL callback gives CL_INVALID_VALUE, and leaves the registered ones as they were.")
{
    Obituaries &obituaries = Obituaries::kept_by(t);
    Memory object = buffer(t);
    obituaries.watch(object);
    CL_EXPECT(t, clSetMemObjectDestructorCallback(object, nullptr, nullptr), {CL_INVALID_VALUE});
    object.release();
    obituaries.expect_all(t);
}

} // namespace
} // namespace clconform::memory
