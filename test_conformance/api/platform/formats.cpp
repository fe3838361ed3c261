// clGetSupportedImageFormats, and the formats that every device must have.

#include "harness/claims.hpp"
#include "harness/image_format.hpp"
#include "platform/listing.hpp"

#include <algorithm>

namespace clconform {
namespace {

using Formats = std::vector<ImageFormat>;

struct Access {
    const char *name;
    cl_mem_flags flags;
    Needs needs{};
};

const Access kAccesses[] = {
    {"read_only", CL_MEM_READ_ONLY},
    {"write_only", CL_MEM_WRITE_ONLY},
    {"read_write", CL_MEM_READ_WRITE},
    {"in_one_kernel", CL_MEM_KERNEL_READ_AND_WRITE, {needs::that("read-write images", claims::read_write_images)}},
};

void add(Formats &formats, std::initializer_list<cl_channel_order> orders, std::initializer_list<cl_channel_type> types)
{
    for (const cl_channel_order order : orders)
        for (const cl_channel_type type : types)
            formats.push_back({order, type});
}

Formats required_formats(const Device &device, cl_mem_object_type type, cl_mem_flags flags)
{
    const auto common = {CL_UNORM_INT8,     CL_SIGNED_INT8,    CL_SIGNED_INT16, CL_SIGNED_INT32, CL_UNSIGNED_INT8,
                         CL_UNSIGNED_INT16, CL_UNSIGNED_INT32, CL_HALF_FLOAT,   CL_FLOAT};
    const bool is_full = !device.is_embedded(), is_2_x = is_full && device.version().major == 2;
    const bool is_in_one_kernel = flags == CL_MEM_KERNEL_READ_AND_WRITE;
    Formats formats;
    if (is_in_one_kernel && !is_full)
        return formats;
    for (const cl_channel_type channel : common) {
        add(formats, {CL_RGBA}, {channel});
        if (is_in_one_kernel || is_2_x)
            add(formats, {CL_R}, {channel});
        if (!is_in_one_kernel && is_2_x)
            add(formats, {CL_RG}, {channel});
    }
    if (is_in_one_kernel)
        return formats;
    add(formats, {CL_RGBA}, {CL_UNORM_INT16});
    if (is_full)
        add(formats, {CL_BGRA}, {CL_UNORM_INT8});
    if (is_2_x) {
        add(formats, {CL_R, CL_RG}, {CL_UNORM_INT16});
        add(formats, {CL_R, CL_RG, CL_RGBA}, {CL_SNORM_INT8, CL_SNORM_INT16});
        if (flags == CL_MEM_READ_ONLY && type != CL_MEM_OBJECT_IMAGE1D_BUFFER)
            add(formats, {CL_sRGBA}, {CL_UNORM_INT8});
    }
    const bool is_2d = type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    if (is_2d && (is_2_x || device.has_extension("cl_khr_depth_images")))
        add(formats, {CL_DEPTH}, {CL_UNORM_INT16, CL_FLOAT});
    return formats;
}

void skip_unless_possible(Test &t, cl_mem_object_type type, cl_mem_flags flags)
{
    const Device &device = t.device();
    const bool is_written = flags != CL_MEM_READ_ONLY;
    if (type == CL_MEM_OBJECT_IMAGE3D && !(is_written ? claims::image_3d_writes : claims::images_3d)(device))
        t.skip("needs 3D images with this access");
    if (type == CL_MEM_OBJECT_IMAGE2D_ARRAY && is_written && device.is_embedded() && device.version() < Version{2, 0} &&
        !device.has_extension("cles_khr_2d_image_array_writes"))
        t.skip("needs cles_khr_2d_image_array_writes");
}

REGISTER_TEST_OVER(
    formats_required, row, combine(kImageTypes, kAccesses),
    .spec = "api:minimum-list-of-supported-image-formats api:min-supported-image-formats-embedded-profile",
    .rule = "The formats that the device's version and profile require are listed for each type of image.",
    .needs = {needs::images()})
{
    const auto &[type, access] = row;
    skip_unless_possible(t, type.type, access.flags);
    const Formats required = required_formats(t.device(), type.type, access.flags);
    if (required.empty())
        t.skip("the embedded profile requires no such format");
    const Formats listed = listed_formats(t.context(), type.type, access.flags);
    std::vector<std::string> missing;
    for (const ImageFormat &format : required)
        if (std::ranges::count(listed, format) == 0)
            missing.push_back(format.name());
    t.expect(missing.empty(), "not listed: {}", join(missing, " "));
}

REGISTER_TEST_OVER(formats_created, type, kImageTypes, .spec = "api:clGetSupportedImageFormats api:image-info-table",
                   .rule = "An image can be created in each listed format, and reports that format and its size.",
                   .needs = {needs::images()})
{
    skip_unless_possible(t, type.type, CL_MEM_READ_ONLY);
    cl_image_desc descriptor = type.shape({4, 2, 2}).descriptor();
    if (type.type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        descriptor.buffer = t.keep(CL_CREATE(clCreateBuffer, t.context(), 0, 4 * sizeof(cl_float4), nullptr));
    for (const ImageFormat &format : supported_formats(t.context(), type.type, CL_MEM_READ_ONLY)) {
        const cl_image_format raw = format.raw();
        cl_int status = kStatusUnset;
        const Memory image(clCreateImage(t.context(), CL_MEM_READ_ONLY, &raw, &descriptor, nullptr, &status));
        if (!t.expect_status("clCreateImage in " + format.name(), status, {CL_SUCCESS}))
            continue;
        const auto reported = CL_QUERY(cl_image_format, clGetImageInfo, image, CL_IMAGE_FORMAT);
        t.expect_equal("the format", ImageFormat{reported.image_channel_order, reported.image_channel_data_type}.name(),
                       format.name());
        t.expect_equal("the element size of " + format.name(),
                       CL_QUERY(size_t, clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE), format.element_size());
    }
}

struct Call {
    cl_context context;
    cl_mem_flags flags = CL_MEM_READ_ONLY;
    cl_mem_object_type type = CL_MEM_OBJECT_IMAGE2D;
    cl_uint capacity = 1;

    cl_int operator()(cl_uint room, void *formats, cl_uint *count) const
    {
        return clGetSupportedImageFormats(context, flags, type, room, static_cast<cl_image_format *>(formats), count);
    }
};

REGISTER_TEST(formats_list, .spec = "api:clGetSupportedImageFormats",
              .rule = "The list holds each format once and is cut to the room given. The count is of all formats.",
              .needs = {needs::images()})
{
    expect_listing(t, Call{t.context()}, sizeof(cl_image_format));
}

const Misuse<Call> kMisuses[] = {
    {"null_context", {CL_INVALID_CONTEXT}, [](Call &c, Test &) { c.context = nullptr; }},
    {"unknown_flag", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.flags |= cl_mem_flags{1} << 62U; }},
    {"two_accesses", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.flags |= CL_MEM_WRITE_ONLY; }},
    {"buffer_type", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.type = CL_MEM_OBJECT_BUFFER; }},
    {"no_type", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.type = 0; }},
    {"no_room", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.capacity = 0; }},
};

REGISTER_TEST_OVER(formats_rejects, misuse, kMisuses, .spec = "api:clGetSupportedImageFormats",
                   .rule = "An invalid argument gives the listed error.", .needs = {needs::images()})
{
    Call call{t.context()};
    // More than the driver is told of, so that one which overruns the list fails the test of that rule and not this.
    std::vector<cl_image_format> formats(4096);
    cl_uint count = 0;
    CL_CHECK(call(call.capacity, formats.data(), &count));
    misuse.spoil(call, t);
    t.expect_status("clGetSupportedImageFormats", call(call.capacity, formats.data(), &count), misuse.errors);
}

} // namespace
} // namespace clconform
