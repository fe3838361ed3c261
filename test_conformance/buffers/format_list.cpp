#include "common.hpp"

namespace clconform::memory {
namespace {

constexpr auto kSpec = "api:clGetSupportedImageFormats";

struct Listing {
    explicit Listing(Test &t) : context(t.context()), list(t.host_memory(room * sizeof(cl_image_format))) {}

    cl_int fetch()
    {
        return clGetSupportedImageFormats(context, flags, type, room, reinterpret_cast<cl_image_format *>(list.data()),
                                          &count);
    }

    cl_context context;
    cl_mem_flags flags = CL_MEM_READ_ONLY;
    cl_mem_object_type type = CL_MEM_OBJECT_IMAGE2D;
    cl_uint room = 1024, count = 0;
    std::span<std::byte> list;
};

const Misuse<Listing> kMisuses[] = {
    {"null_context", {CL_INVALID_CONTEXT}, [](Listing &l, Test &) { l.context = nullptr; }},
    {"unknown_flag", {CL_INVALID_VALUE}, [](Listing &l, Test &) { l.flags |= kUnknownFlag; }},
    {"clashing_flags", {CL_INVALID_VALUE}, [](Listing &l, Test &) { l.flags |= CL_MEM_READ_WRITE; }},
    {"type_of_no_image", {CL_INVALID_VALUE}, [](Listing &l, Test &) { l.type = CL_MEM_OBJECT_BUFFER; }},
    {"list_without_room", {CL_INVALID_VALUE}, [](Listing &l, Test &) { l.room = 0; }},
};

REGISTER_TEST_OVER(format_list_rejects, misuse, kMisuses, .spec = kSpec,
                   .rule = "An invalid argument gives the listed error.", .needs = {needs::images()})
{
    Listing listing(t);
    CL_CHECK(listing.fetch());
    misuse.spoil(listing, t);
    t.expect_status("clGetSupportedImageFormats", listing.fetch(), misuse.errors);
}

REGISTER_TEST(
    format_list_stops_at_its_room, .spec = kSpec,
    .rule = "No more formats are written than the list has room for, and the count is still that of them all.",
    .needs = {needs::images()})
{
    Listing all(t), first(t);
    CL_CHECK(all.fetch());
    first.room = 1;
    const std::span<std::byte> rest = first.list.subspan(sizeof(cl_image_format));
    const Bytes before(rest.begin(), rest.end());
    CL_CHECK(first.fetch());
    t.expect_equal("the number of formats", first.count, all.count);
    t.expect_bytes("the memory after the list", rest, before);
}

} // namespace
} // namespace clconform::memory
