// The rules of clRetain* and clRelease*, for every kind of object.

#include "harness/claims.hpp"
#include "platform/partitions.hpp"
#include "queries/objects.hpp"

namespace clconform::queries {
namespace {

constexpr auto kSpec = "api:clRetainDevice api:clRetainContext api:clRetainCommandQueue api:clRetainMemObject "
                       "api:clRetainSampler api:clRetainProgram api:clRetainKernel api:clRetainEvent";

/// An object of any kind.
struct Object {
    void *handle;
    std::function<cl_int()> retain, release;
    std::function<cl_uint()> count;
};

template <class Raw>
Object erased(Raw raw, cl_int(CL_API_CALL *retain)(Raw), const auto &get_info, cl_uint parameter)
{
    return {raw, [=] { return retain(raw); }, [=] { return release_object(raw); },
            [=, get = &get_info] { return CL_QUERY(cl_uint, get, raw, parameter); }};
}

Object object(cl_device_id raw) { return erased(raw, clRetainDevice, clGetDeviceInfo, CL_DEVICE_REFERENCE_COUNT); }
Object object(cl_context raw) { return erased(raw, clRetainContext, clGetContextInfo, CL_CONTEXT_REFERENCE_COUNT); }
Object object(cl_mem raw) { return erased(raw, clRetainMemObject, clGetMemObjectInfo, CL_MEM_REFERENCE_COUNT); }
Object object(cl_sampler raw) { return erased(raw, clRetainSampler, clGetSamplerInfo, CL_SAMPLER_REFERENCE_COUNT); }
Object object(cl_program raw) { return erased(raw, clRetainProgram, clGetProgramInfo, CL_PROGRAM_REFERENCE_COUNT); }
Object object(cl_kernel raw) { return erased(raw, clRetainKernel, clGetKernelInfo, CL_KERNEL_REFERENCE_COUNT); }
Object object(cl_event raw) { return erased(raw, clRetainEvent, clGetEventInfo, CL_EVENT_REFERENCE_COUNT); }

Object object(cl_command_queue raw)
{
    return erased(raw, clRetainCommandQueue, clGetCommandQueueInfo, CL_QUEUE_REFERENCE_COUNT);
}

struct Null {
    const char *name;
    Object object;
    cl_int error;
};

std::vector<Null> nulls()
{
    return {{"device", object(cl_device_id{}), CL_INVALID_DEVICE},
            {"context", object(cl_context{}), CL_INVALID_CONTEXT},
            {"queue", object(cl_command_queue{}), CL_INVALID_COMMAND_QUEUE},
            {"memory", object(cl_mem{}), CL_INVALID_MEM_OBJECT},
            {"sampler", object(cl_sampler{}), CL_INVALID_SAMPLER},
            {"program", object(cl_program{}), CL_INVALID_PROGRAM},
            {"kernel", object(cl_kernel{}), CL_INVALID_KERNEL},
            {"event", object(cl_event{}), CL_INVALID_EVENT}};
}

REGISTER_TEST_OVER(handle_null, null, nulls(), .spec = "api:valid-object-definition",
                   .rule = "To retain or to release NULL gives the error of that kind of object.")
{
    t.expect_status("the retain", null.object.retain(), {null.error});
    t.expect_status("the release", null.object.release(), {null.error});
}

struct Kind {
    const char *name;
    /// Each call makes a new object, whose first reference the case keeps.
    std::function<Object(Test &)> make;
    Needs needs{};
    /// The driver may hold references that come and go, so only a lower bound is known.
    bool is_in_use = false;
};

Object sub_buffer(Test &t)
{
    const cl_buffer_region region{0, 16};
    return object(t.keep(CL_CREATE(clCreateSubBuffer, any_buffer(t), 0, CL_BUFFER_CREATE_TYPE_REGION, &region)).get());
}

/// Drivers may hand out one object for samplers that are alike.
Object sampler(Test &t)
{
    return object(
        t.keep(CL_CREATE(clCreateSampler, t.new_context(), CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST)).get());
}

Object kernel(Test &t) { return object(t.keep(create_kernel(t.build(kMarkSource), "mark")).get()); }

std::vector<Kind> kinds()
{
    return {
        {"sub_device", [](Test &t) { return object(halves(t, t.device()).front()); }, {needs_halves()}},
        {"context", [](Test &t) { return object(t.new_context()); }},
        {"queue", [](Test &t) { return object(t.new_queue()); }},
        {"buffer", [](Test &t) { return object(any_buffer(t)); }},
        {"sub_buffer", sub_buffer},
        {"image", [](Test &t) { return object(any_image(t)); }, {needs::images()}},
        {"pipe", [](Test &t) { return object(any_pipe(t)); }, {needs::pipes()}},
        {"sampler", sampler, {needs::images()}},
        {"program", [](Test &t) { return object(source_program(t)); }},
        {"kernel", kernel},
        {"user_event", [](Test &t) { return object(t.gate().event()); }, {}, true},
        {"command_event", [](Test &t) { return object(write_event(t, t.queue())); }, {}, true},
    };
}

REGISTER_TEST_OVER(handle_count, kind, kinds(), .spec = kSpec,
                   .rule = "A new object has a handle of its own and one reference. Each retain adds one and each "
                           "release takes one, from that object only.")
{
    // Past what a byte could count.
    constexpr cl_uint kRetains = 300;
    const Object subject = kind.make(t), other = kind.make(t);
    t.expect(subject.handle != other.handle, "two living objects have the same handle");
    const auto has_count = [&](const Object &one, cl_uint expected, std::string_view when) {
        const cl_uint count = one.count();
        return t.expect(kind.is_in_use ? count >= expected : count == expected, "the count {} is {}, not {}", when,
                        count, expected);
    };
    has_count(subject, 1, "of a new object");
    const cl_uint first = kind.is_in_use ? 1 : subject.count();

    // A release after a retain that had no effect would be undefined, so a wrong count ends the case.
    for (cl_uint held = 1; held <= kRetains; ++held)
        if (!t.expect_status("the retain", subject.retain(), {CL_SUCCESS}) ||
            !has_count(subject, first + held, "after a retain"))
            return;
    has_count(other, first, "of another object");
    for (cl_uint held = kRetains; held-- > 0;)
        if (!t.expect_status("the release", subject.release(), {CL_SUCCESS}) ||
            !has_count(subject, first + held, "after a release"))
            return;
    t.expect(subject.count() < kRetains, "the releases did not lower the count");
}

REGISTER_TEST(handle_root_device, .spec = "api:clRetainDevice api:clReleaseDevice",
              .rule = "To retain or to release a root device succeeds, and leaves its count at 1.",
              .isolation = Isolation::process)
{
    const Object root = object(t.device().id());
    for (const auto &step : {root.retain, root.retain, root.release, root.release}) {
        t.expect_status("the retain or release", step(), {CL_SUCCESS});
        t.expect_equal("the count", root.count(), 1);
    }
}

} // namespace
} // namespace clconform::queries
