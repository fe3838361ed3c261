// The first errors of two commands. The areas buffers and events go into depth.

#include "harness/image_format.hpp"
#include "queries/objects.hpp"

namespace clconform::queries {
namespace {

struct MarkerCall {
    cl_command_queue queue;
    cl_event awaited;
    cl_uint count = 1;
};

const Misuse<MarkerCall> kMarkerMisuses[] = {
    {"null_queue", {CL_INVALID_COMMAND_QUEUE}, [](MarkerCall &c, Test &) { c.queue = nullptr; }},
    {"uncounted_list", {CL_INVALID_EVENT_WAIT_LIST}, [](MarkerCall &c, Test &) { c.count = 0; }},
    {"null_event", {CL_INVALID_EVENT_WAIT_LIST}, [](MarkerCall &c, Test &) { c.awaited = nullptr; }},
};

REGISTER_TEST_OVER(marker_rejects, misuse, kMarkerMisuses, .spec = "api:clEnqueueMarkerWithWaitList",
                   .rule = "An invalid argument gives the listed error.")
{
    MarkerCall c{t.queue(), write_event(t, t.queue())};
    CL_CHECK(clEnqueueMarkerWithWaitList(c.queue, c.count, &c.awaited, nullptr));
    misuse.spoil(c, t);
    CL_EXPECT(t, clEnqueueMarkerWithWaitList(c.queue, c.count, &c.awaited, nullptr), misuse.errors);
}

struct MapCall {
    cl_mem image;
    Size3 origin{}, region{1, 1, 1};
    bool has_row_pitch = true;
};

cl_mem hidden_image(Test &t)
{
    const cl_image_format format = ImageFormat{}.raw();
    const cl_image_desc descriptor = ImageShape{}.descriptor();
    return t.keep(CL_CREATE(clCreateImage, t.context(), CL_MEM_HOST_NO_ACCESS, &format, &descriptor, nullptr));
}

const Misuse<MapCall> kMapMisuses[] = {
    {"null_image", {CL_INVALID_MEM_OBJECT}, [](MapCall &c, Test &) { c.image = nullptr; }},
    {"out_of_bounds", {CL_INVALID_VALUE}, [](MapCall &c, Test &) { c.origin[1] = 1000; }},
    {"null_row_pitch", {CL_INVALID_VALUE}, [](MapCall &c, Test &) { c.has_row_pitch = false; }},
    {"no_host_access", {CL_INVALID_OPERATION}, [](MapCall &c, Test &t) { c.image = hidden_image(t); }},
};

REGISTER_TEST_OVER(map_image_rejects, misuse, kMapMisuses, .spec = "api:clEnqueueMapImage",
                   .rule = "An invalid argument gives NULL and the listed error.", .needs = {needs::images()})
{
    MapCall c{any_image(t)};
    misuse.spoil(c, t);
    size_t row_pitch = 0;
    CL_EXPECT_REJECTED(t, misuse.errors, clEnqueueMapImage, t.queue(), c.image, CL_TRUE, CL_MAP_READ, c.origin.data(),
                       c.region.data(), c.has_row_pitch ? &row_pitch : nullptr, nullptr, 0, nullptr, nullptr);
}

} // namespace
} // namespace clconform::queries
