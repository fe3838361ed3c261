#include "harness/queries.hpp"
#include "harness/device_sets.hpp"

namespace clconform {
namespace {

constexpr auto kSpec = "api:clGetContextInfo";

struct Query {
    const char *name;
    cl_context_info parameter;
    /// For a new context of that one device.
    Bytes (*answer)(const Device &);
};

constexpr Query kQueries[] = {
    {"reference_count", CL_CONTEXT_REFERENCE_COUNT, [](const Device &) { return bytes_of(cl_uint{1}); }},
    {"num_devices", CL_CONTEXT_NUM_DEVICES, [](const Device &) { return bytes_of(cl_uint{1}); }},
    {"devices", CL_CONTEXT_DEVICES, [](const Device &device) { return bytes_of(device.id()); }},
    {"properties", CL_CONTEXT_PROPERTIES, [](const Device &device) { return bytes_of(platform_properties(device)); }},
};

REGISTER_TEST_OVER(context_info, query, kQueries, .spec = kSpec,
                   .rule = "A query writes its value and its size to whichever of the two outputs is not NULL, and "
                           "nothing beyond the room that it was given.")
{
    const Getter getter = std::bind_front(clGetContextInfo, context_of(t, {t.device()}), query.parameter);
    expect_answer(t, getter, query.answer(t.device()));
    expect_ignores_unused_room(t, getter);
}

REGISTER_TEST_OVER(context_info_too_small, query, kQueries, .spec = kSpec,
                   .rule = "Less room than the value needs gives CL_INVALID_VALUE, and is not overrun.")
{
    const Getter getter = std::bind_front(clGetContextInfo, t.context(), query.parameter);
    expect_refuses_short_room(t, getter);
    expect_refuses_no_room(t, getter);
}

REGISTER_TEST(context_info_unknown, .spec = kSpec, .rule = "A name that is not a context query gives CL_INVALID_VALUE.")
{
    size_t size = 0;
    CL_CHECK(clGetContextInfo(t.context(), CL_CONTEXT_DEVICES, 0, nullptr, &size));
    for (const cl_context_info name : {0, CL_CONTEXT_PLATFORM, CL_QUEUE_CONTEXT})
        CL_EXPECT(t, clGetContextInfo(t.context(), name, 0, nullptr, &size), {CL_INVALID_VALUE});
}

struct ContextCall {
    const char *name;
    cl_int (*call)(cl_context);
    Needs needs{};
};

const ContextCall kContextCalls[] = {
    {"clRetainContext", [](cl_context context) { return clRetainContext(context); }},
    {"clReleaseContext", [](cl_context context) { return clReleaseContext(context); }},
    {"clGetContextInfo",
     [](cl_context context) { return clGetContextInfo(context, CL_CONTEXT_DEVICES, 0, nullptr, nullptr); }},
    {"clSetContextDestructorCallback",
     [](cl_context context) { return clSetContextDestructorCallback(context, [](cl_context, void *) {}, nullptr); },
     {needs::version(3, 0)}},
};

REGISTER_TEST_OVER(null_context, row, kContextCalls,
                   .spec = "api:clRetainContext api:clReleaseContext api:clGetContextInfo "
                           "api:clSetContextDestructorCallback",
                   .rule = "NULL is not a valid context, and gives CL_INVALID_CONTEXT.")
{
    t.expect_status(row.name, row.call(nullptr), {CL_INVALID_CONTEXT});
}

} // namespace
} // namespace clconform
