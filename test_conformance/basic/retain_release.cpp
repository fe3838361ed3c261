#include "harness/test.hpp"

namespace clconform {
namespace {

/// Counts are not compared, since the driver may hold references of its own.
template <class Raw>
void retain_and_release(Test &t, Handle<Raw> object, cl_int(CL_API_CALL *retain)(Raw))
{
    const Raw raw = object.disown();
    if (CL_EXPECT(t, retain(raw), {CL_SUCCESS}))
        CL_EXPECT(t, release_object(raw), {CL_SUCCESS});
    CL_EXPECT(t, release_object(raw), {CL_SUCCESS});
}

void check_event(Test &t)
{
    Event event;
    CL_CHECK(clEnqueueMarkerWithWaitList(t.queue(), 0, nullptr, event.out()));
    retain_and_release(t, std::move(event), clRetainEvent);
}

void check_sampler(Test &t)
{
    retain_and_release(t, CL_CREATE(clCreateSampler, t.context(), CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST),
                       clRetainSampler);
}

/// For a root device, neither call changes anything.
void check_device(Test &t) { retain_and_release(t, Handle(t.device().id()), clRetainDevice); }

struct Kind {
    const char *name;
    void (*check)(Test &);
    Needs needs{};
};

const Kind kKinds[] = {
    {"event", check_event}, {"sampler", check_sampler, {needs::images()}}, {"root_device", check_device}};

REGISTER_TEST_OVER(retain_and_release, kind, kKinds,
                   .spec = "api:clReleaseEvent api:clReleaseSampler api:clReleaseDevice",
                   .rule = "Each retain and each release of a valid object succeeds, the last one included.")
{
    kind.check(t);
}

} // namespace
} // namespace clconform
