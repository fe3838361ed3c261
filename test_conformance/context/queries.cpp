#include "harness/device_sets.hpp"

#include <algorithm>

namespace clconform {
namespace {

constexpr auto kSpec = "api:clGetContextInfo";

Bytes bytes_of(const auto &list)
{
    const auto bytes = std::as_bytes(std::span(list));
    return {bytes.begin(), bytes.end()};
}

struct Query {
    const char *name;
    cl_context_info parameter;
    /// For a new context of that one device.
    Bytes (*answer)(const Device &);
};

constexpr Query kQueries[] = {
    {"reference_count", CL_CONTEXT_REFERENCE_COUNT, [](const Device &) { return bytes_of(std::array{cl_uint{1}}); }},
    {"num_devices", CL_CONTEXT_NUM_DEVICES, [](const Device &) { return bytes_of(std::array{cl_uint{1}}); }},
    {"devices", CL_CONTEXT_DEVICES, [](const Device &device) { return bytes_of(std::array{device.id()}); }},
    {"properties", CL_CONTEXT_PROPERTIES, [](const Device &device) { return bytes_of(platform_properties(device)); }},
};

REGISTER_TEST_OVER(context_info, query, kQueries, .spec = kSpec,
                   .rule = "A query writes its value and its size to whichever of the two outputs is not NULL, and "
                           "nothing beyond the room that it was given.")
{
    cl_context context = context_of(t, {t.device()});
    const Bytes answer = query.answer(t.device());
    constexpr size_t kSpare = 24;

    for (const size_t ignored_room : {0, 1}) {
        size_t size = SIZE_MAX;
        if (CL_EXPECT(t, clGetContextInfo(context, query.parameter, ignored_room, nullptr, &size), {CL_SUCCESS}))
            t.expect_equal("the size, asked alone", size, answer.size());
    }
    CL_EXPECT(t, clGetContextInfo(context, query.parameter, 0, nullptr, nullptr), {CL_SUCCESS});

    for (const size_t room : {answer.size(), answer.size() + kSpare})
        for (const bool wants_size : {true, false}) {
            const Bytes junk = t.random().bytes(room + kSpare);
            Bytes value = junk;
            size_t size = SIZE_MAX;
            CL_CHECK(clGetContextInfo(context, query.parameter, room, value.data(), wants_size ? &size : nullptr));
            t.expect_bytes("the value", std::span(value).first(answer.size()), answer);
            t.expect_bytes("the bytes beyond the room", std::span(value).last(kSpare), std::span(junk).last(kSpare));
            if (wants_size)
                t.expect_equal("the size", size, answer.size());
        }
}

REGISTER_TEST_OVER(context_info_too_small, query, kQueries, .spec = kSpec,
                   .rule = "Less room than the value needs gives CL_INVALID_VALUE, and is not overrun.")
{
    const size_t needed = query.answer(t.device()).size();
    for (const size_t room : {needed - 1, size_t{0}}) {
        const Bytes junk = t.random().bytes(needed);
        Bytes value = junk;
        CL_EXPECT(t, clGetContextInfo(t.context(), query.parameter, room, value.data(), nullptr), {CL_INVALID_VALUE});
        t.expect_bytes("the bytes beyond the room", std::span(value).subspan(room), std::span(junk).subspan(room));
    }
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
