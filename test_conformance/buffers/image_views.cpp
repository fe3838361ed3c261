// A 2D image that is created from another, to see its texels in another channel order.

#include "common.hpp"
#include "harness/claims.hpp"

#include <algorithm>

namespace clconform::memory {
namespace {

constexpr auto kSpec = "api:clCreateImage api:compatibile-image-channel-orders-table";
constexpr ImageShape kShape{CL_MEM_OBJECT_IMAGE2D, {16, 5, 1}};
constexpr ImageFormat kSrgb{CL_sRGBA, CL_UNORM_INT8};

/// Valid as it is constructed: an sRGB view of a read-only linear image.
struct View {
    View(Test &t, MemoryModel &model) : context(t.context())
    {
        // Without images from buffers, a device may also refuse those from other images.
        if (!claims::image_2d_from_buffer(t.device()))
            t.skip("needs 2D images that are created from other objects");
        if (std::ranges::count(supported_formats(context, kShape.type, CL_MEM_READ_ONLY), kSrgb) == 0)
            t.skip("needs sRGB images");
        parent = &model.image(kShape, {}, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR);
        descriptor.buffer = *parent;
    }

    cl_mem create(cl_int *status) const { return clCreateImage(context, flags, &format, &descriptor, nullptr, status); }
    Memory created() const
    {
        return Memory(checked_result([&](cl_int *status) { return create(status); }, "clCreateImage of a valid view"));
    }

    cl_context context;
    const ModelImage *parent = nullptr;
    cl_mem_flags flags = CL_MEM_READ_ONLY;
    cl_image_format format = kSrgb.raw();
    cl_image_desc descriptor = kShape.descriptor();
};

struct Access {
    const char *name;
    cl_mem_flags flags;
};

constexpr Access kAccesses[] = {{"own_access", CL_MEM_READ_ONLY}, {"inherited_access", 0}};

REGISTER_TEST_OVER(
    image_view, access, kAccesses, .spec = kSpec,
    .rule = "An image that is created from another shares its texels, with access flags of its own or without.",
    .needs = {needs::version(2, 0), needs::images()})
{
    MemoryModel model(t);
    View view(t, model);
    view.flags = access.flags;
    const ModelImage &child =
        model.adopt(ModelImage{{{{}, view.parent->expected}, t.keep(view.created())}, kShape, kSrgb});
    for (const ModelImage *written : {view.parent, &child}) {
        t.random().fill(written->expected);
        model.upload(*written);
        model.check();
    }
}

// OpenCL 2.x gives the first for any breach of the rules on views, and 3.0.18 the second for any invalid descriptor.
const Errors kMismatch{CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, CL_INVALID_IMAGE_DESCRIPTOR};
// From 3.0.18 on, dimensions that are not valid have an error of their own.
const Errors kOtherSize{CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, CL_INVALID_IMAGE_DESCRIPTOR, CL_INVALID_IMAGE_SIZE};

const Misuse<View> kMisuses[] = {
    {"other_width", kOtherSize, [](View &v, Test &) { v.descriptor.image_width /= 2; }},
    {"other_height", kOtherSize, [](View &v, Test &) { --v.descriptor.image_height; }},
    {"other_channel_type", kMismatch, [](View &v, Test &) { v.format = {CL_RGBA, CL_UNSIGNED_INT8}; }},
    {"incompatible_order", kMismatch, [](View &v, Test &) { v.format.image_channel_order = CL_BGRA; }},
    {"wider_access",
     {CL_INVALID_VALUE, CL_IMAGE_FORMAT_NOT_SUPPORTED},
     [](View &v, Test &) { v.flags = CL_MEM_READ_WRITE; }},
    {"storage", {CL_INVALID_VALUE}, [](View &v, Test &) { v.flags |= CL_MEM_ALLOC_HOST_PTR; }},
};

REGISTER_TEST_OVER(image_view_rejects, misuse, kMisuses, .spec = kSpec,
                   .rule = "An image may differ from the one that it is created from only by a compatible channel "
                           "order and by narrower access.",
                   .needs = {needs::version(2, 0), needs::images()})
{
    MemoryModel model(t);
    View view(t, model);
    view.created();
    misuse.spoil(view, t);
    cl_int status = kStatusUnset;
    cl_mem created = view.create(&status);
    t.expect_rejected("clCreateImage", created, status, misuse.errors);
}

} // namespace
} // namespace clconform::memory
