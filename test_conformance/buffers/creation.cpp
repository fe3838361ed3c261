#include "creation.hpp"

#include "harness/property_lists.hpp"

namespace clconform::memory {
namespace {

template <class Value>
const Value *or_null(const std::optional<Value> &value)
{
    return value ? &*value : nullptr;
}

cl_mem buffer(const Creation &c, cl_int *status) { return clCreateBuffer(c.context, c.flags, c.size, c.host, status); }

cl_mem buffer_with_properties(const Creation &c, cl_int *status)
{
    return clCreateBufferWithProperties(c.context, list_or_null(c.properties), c.flags, c.size, c.host, status);
}

cl_mem image(const Creation &c, cl_int *status)
{
    return clCreateImage(c.context, c.flags, or_null(c.format), or_null(c.descriptor), c.host, status);
}

cl_mem image_with_properties(const Creation &c, cl_int *status)
{
    return clCreateImageWithProperties(c.context, list_or_null(c.properties), c.flags, or_null(c.format),
                                       or_null(c.descriptor), c.host, status);
}

cl_mem image_2d(const Creation &c, cl_int *status)
{
    const cl_image_desc &d = *c.descriptor;
    return clCreateImage2D(c.context, c.flags, or_null(c.format), d.image_width, d.image_height, d.image_row_pitch,
                           c.host, status);
}

cl_mem image_3d(const Creation &c, cl_int *status)
{
    const cl_image_desc &d = *c.descriptor;
    return clCreateImage3D(c.context, c.flags, or_null(c.format), d.image_width, d.image_height, d.image_depth,
                           d.image_row_pitch, d.image_slice_pitch, c.host, status);
}

} // namespace

std::vector<Creator> creators()
{
    const std::vector<cl_mem_object_type> types{CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE1D,
                                                CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_OBJECT_IMAGE2D_ARRAY,
                                                CL_MEM_OBJECT_IMAGE3D};
    const Need images = needs::images(), newer = needs::version(3, 0);
    return {
        {"clCreateBuffer", kSize, buffer, {CL_MEM_OBJECT_BUFFER}},
        {"clCreateBufferWithProperties", kSize | kProperties, buffer_with_properties, {CL_MEM_OBJECT_BUFFER}, {newer}},
        {"clCreateImage", kFormat | kDescriptor, image, types, {images}},
        {"clCreateImageWithProperties",
         kFormat | kDescriptor | kProperties,
         image_with_properties,
         types,
         {newer, images}},
        {"clCreateImage2D", kFormat, image_2d, {CL_MEM_OBJECT_IMAGE2D}, {images}},
        {"clCreateImage3D", kFormat, image_3d, {CL_MEM_OBJECT_IMAGE3D}, {images}},
    };
}

std::vector<Creator> image_creators()
{
    return only(creators(), [](const Creator &creator) { return (creator.traits & kFormat) != 0; });
}

unsigned Creator::traits_with(cl_mem_object_type type) const
{
    switch (type) {
    case CL_MEM_OBJECT_IMAGE1D_ARRAY:
        return traits | kLayers | kSlices;
    case CL_MEM_OBJECT_IMAGE2D:
        return traits | kRows;
    case CL_MEM_OBJECT_IMAGE2D_ARRAY:
        return traits | kRows | kLayers | kSlices;
    case CL_MEM_OBJECT_IMAGE3D:
        return traits | kRows | kDepth | kSlices;
    default:
        return traits;
    }
}

std::vector<cl_mem_object_type> Creator::available_types(Test &t) const
{
    const auto available = only(types, [&](cl_mem_object_type type) {
        return type == CL_MEM_OBJECT_BUFFER || !t.device().is_embedded() || has_images_of(t, type);
    });
    if (available.empty())
        t.skip("the device has no images of this type");
    return available;
}

Creation::Creation(Test &t, const Creator &creator, cl_mem_object_type type, cl_mem_flags flags)
    : t(t), creator(creator),
      shape(type == CL_MEM_OBJECT_BUFFER ? ImageShape{type, {61, 1, 1}} : image_type(type).shape({7, 5, 3})),
      context(t.context()), flags(flags), size(4 * volume(shape.extent)), host_memory(t.host_memory(2048)),
      host((flags & kTakesHostPointer) != 0 ? host_memory.data() : nullptr)
{
    if (type != CL_MEM_OBJECT_BUFFER)
        descriptor = shape.descriptor();
}

std::string Creation::text() const
{
    std::string object = fmt::format("{} bytes", size);
    if (shape.type != CL_MEM_OBJECT_BUFFER)
        object = fmt::format("a {} image", image_type(shape.type).name);
    if (descriptor && format)
        object += " in " + ImageFormat{format->image_channel_order, format->image_channel_data_type}.name();
    return fmt::format("{} of {} with flags {:#x}", creator.name, object, flags);
}

Memory Creation::create() const
{
    return Memory(checked_result([&](cl_int *status) { return creator.create(*this, status); }, text()));
}

void Creation::expect_refused(const Errors &errors) const
{
    cl_int status = kStatusUnset;
    cl_mem created = creator.create(*this, &status);
    t.expect_rejected(text(), created, status, errors);
}

} // namespace clconform::memory
