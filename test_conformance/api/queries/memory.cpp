// What buffers, images and pipes say about themselves.

#include "harness/claims.hpp"
#include "harness/image_format.hpp"
#include "harness/limits.hpp"
#include "queries/subject.hpp"

namespace clconform::queries {
namespace {

using namespace answers;

constexpr size_t kBytes = 1000;
constexpr cl_mem_flags kAccess = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
constexpr cl_mem_flags kFromHost = CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR;
constexpr cl_mem_properties kNoProperties[] = {0};

/// A driver may spell out the default access, and the flags that an object has from its parent.
Answer flags_given(cl_mem_flags given, cl_mem_flags inherited = 0)
{
    return flags(given, inherited | ((given & kAccess) == 0 ? CL_MEM_READ_WRITE : 0));
}

/// The answers of a new object with no parent, host pointer or properties.
Specimen plain(Test &t, cl_mem memory, cl_mem_object_type type, cl_mem_flags given, const Answer &size)
{
    return {std::bind_front(clGetMemObjectInfo, memory),
            {{CL_MEM_TYPE, is(type)},
             {CL_MEM_FLAGS, flags_given(given)},
             {CL_MEM_SIZE, size},
             {CL_MEM_HOST_PTR, is<void *>(nullptr)},
             {CL_MEM_MAP_COUNT, is(cl_uint{0})},
             {CL_MEM_REFERENCE_COUNT, held_count()},
             {CL_MEM_CONTEXT, is(t.context())},
             {CL_MEM_ASSOCIATED_MEMOBJECT, is(cl_mem{})},
             {CL_MEM_OFFSET, is(size_t{0})},
             {CL_MEM_USES_SVM_POINTER, is(cl_bool{CL_FALSE})},
             {CL_MEM_PROPERTIES, exactly({})}}};
}

struct BufferRecipe {
    cl_mem_flags flags = CL_MEM_READ_WRITE;
    bool is_svm = false;
    /// Asks a sub-buffer with these flags instead.
    std::optional<cl_mem_flags> part{};
};

Specimen buffer(const BufferRecipe &recipe, Test &t)
{
    const size_t origin = recipe.part ? 3 * base_alignment(t.device()) : 0;
    const size_t size = origin + kBytes;
    std::byte *host = nullptr;
    if ((recipe.flags & kFromHost) != 0)
        host = (recipe.is_svm ? t.svm_memory(size) : t.host_memory(size)).data();
    const cl_mem whole = t.keep(CL_CREATE(clCreateBuffer, t.context(), recipe.flags, size, host));

    Specimen specimen = plain(t, whole, CL_MEM_OBJECT_BUFFER, recipe.flags, is(size));
    if (recipe.part) {
        const cl_buffer_region region{origin, kBytes - 7};
        const cl_mem part =
            t.keep(CL_CREATE(clCreateSubBuffer, whole, *recipe.part, CL_BUFFER_CREATE_TYPE_REGION, &region));
        const cl_mem_flags access = (*recipe.part & kAccess) == 0 ? recipe.flags & kAccess : 0;
        const cl_mem_flags host_access = recipe.flags & CL_MEM_HOST_READ_ONLY;
        specimen = plain(t, part, CL_MEM_OBJECT_BUFFER, 0, is(region.size));
        specimen.answers[CL_MEM_FLAGS] = flags_given(*recipe.part | access | host_access, recipe.flags & ~kAccess);
        specimen.answers[CL_MEM_ASSOCIATED_MEMOBJECT] = is(whole);
        specimen.answers[CL_MEM_OFFSET] = is(origin);
    }
    if ((recipe.flags & CL_MEM_USE_HOST_PTR) != 0)
        specimen.answers[CL_MEM_HOST_PTR] = is(host + origin);
    specimen.answers[CL_MEM_USES_SVM_POINTER] = is(cl_bool{recipe.is_svm});
    return specimen;
}

Specimen buffer_with_properties(const cl_mem_properties *properties, Test &t)
{
    const cl_mem memory =
        t.keep(CL_CREATE(clCreateBufferWithProperties, t.context(), properties, CL_MEM_READ_ONLY, kBytes, nullptr));
    Specimen specimen = plain(t, memory, CL_MEM_OBJECT_BUFFER, CL_MEM_READ_ONLY, is(kBytes));
    if (properties != nullptr)
        specimen.answers[CL_MEM_PROPERTIES] = is(kNoProperties);
    return specimen;
}

/// Three maps and one unmap.
Specimen mapped_buffer(Test &t)
{
    const cl_mem memory = t.keep(CL_CREATE(clCreateBuffer, t.context(), CL_MEM_READ_WRITE, kBytes, nullptr));
    const cl_command_queue queue = t.keep(t.device().create_queue(t.context()));
    const auto map = [&](size_t offset) {
        void *const address =
            CL_RESULT(clEnqueueMapBuffer, queue, memory, CL_TRUE, CL_MAP_READ, offset, 128, 0, nullptr, nullptr);
        return std::shared_ptr<void>(address, [=](void *mapped) {
            clEnqueueUnmapMemObject(queue, memory, mapped, 0, nullptr, nullptr);
            clFinish(queue);
        });
    };
    t.keep_shared(map(0));
    t.keep_shared(map(256));
    map(512);
    Specimen specimen = plain(t, memory, CL_MEM_OBJECT_BUFFER, CL_MEM_READ_WRITE, is(kBytes));
    specimen.answers[CL_MEM_MAP_COUNT] = is(cl_uint{2});
    return specimen;
}

enum class Creation { plain, pitched, from_buffer, deprecated, null_properties, empty_properties };

/// An image, and all that it was made from.
struct MadeImage {
    MadeImage(Test &t, const ImageType &type, Creation creation);

    ImageFormat format{CL_RGBA, CL_UNSIGNED_INT16};
    ImageShape shape;
    cl_image_desc descriptor = shape.descriptor();
    cl_mem_flags flags = CL_MEM_READ_ONLY;
    void *host = nullptr;
    cl_mem image = nullptr;

private:
    Memory create(cl_context context, Creation creation) const;
};

MadeImage::MadeImage(Test &t, const ImageType &type, Creation creation) : shape(type.shape({13, 5, 3}))
{
    const size_t element = format.element_size();
    if (creation == Creation::pitched) {
        const size_t rows = type.type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 2 : shape.extent[1] + 1;
        descriptor.image_row_pitch = (shape.extent[0] + 3) * element;
        descriptor.image_slice_pitch = shape.has_slices() ? rows * descriptor.image_row_pitch : 0;
        flags |= CL_MEM_USE_HOST_PTR;
        host = t.host_memory(descriptor.image_row_pitch * rows * 5).data();
    }
    if (creation == Creation::from_buffer) {
        size_t row = shape.extent[0] * element;
        if (type.type == CL_MEM_OBJECT_IMAGE2D) {
            const size_t alignment = std::max(t.device().info<cl_uint>(CL_DEVICE_IMAGE_PITCH_ALIGNMENT), 1U);
            descriptor.image_row_pitch = row = (shape.extent[0] / alignment + 1) * alignment * element;
        }
        descriptor.buffer = t.keep(CL_CREATE(clCreateBuffer, t.context(), flags, row * shape.extent[1], nullptr));
    }
    image = t.keep(create(t.context(), creation));
}

Memory MadeImage::create(cl_context context, Creation creation) const
{
    const cl_image_format raw = format.raw();
    if (creation == Creation::deprecated && shape.type == CL_MEM_OBJECT_IMAGE2D)
        return CL_CREATE(clCreateImage2D, context, flags, &raw, shape.extent[0], shape.extent[1], 0, nullptr);
    if (creation == Creation::deprecated)
        return CL_CREATE(clCreateImage3D, context, flags, &raw, shape.extent[0], shape.extent[1], shape.extent[2], 0, 0,
                         nullptr);
    if (creation == Creation::null_properties || creation == Creation::empty_properties)
        return CL_CREATE(clCreateImageWithProperties, context,
                         creation == Creation::null_properties ? nullptr : kNoProperties, flags, &raw, &descriptor,
                         host);
    return CL_CREATE(clCreateImage, context, flags, &raw, &descriptor, host);
}

Specimen image_as_memory(const ImageType &type, Creation creation, Test &t)
{
    const MadeImage made(t, type, creation);
    Specimen specimen = plain(t, made.image, type.type, made.flags,
                              between(sizeof(size_t), volume(made.shape.extent) * made.format.element_size()));
    specimen.answers[CL_MEM_HOST_PTR] = is(made.host);
    specimen.answers[CL_MEM_ASSOCIATED_MEMOBJECT] = is(made.descriptor.buffer);
    if (creation == Creation::empty_properties)
        specimen.answers[CL_MEM_PROPERTIES] = is(kNoProperties);
    return specimen;
}

Specimen image_as_image(const ImageType &type, Creation creation, Test &t)
{
    const MadeImage made(t, type, creation);
    const Size3 &extent = made.shape.extent;
    const bool is_3d = type.type == CL_MEM_OBJECT_IMAGE3D, is_array = made.shape.has_slices() && !is_3d;
    const bool has_rows = type.coordinates - (is_array ? 1 : 0) > 1;
    // Before OpenCL 3.0 the text let a driver report a pitch of its own.
    const auto pitch = [&](size_t given, size_t tight) {
        if (t.device().version() < Version{3, 0} && tight > 0)
            return between(sizeof(size_t), tight);
        return is(given > 0 ? given : tight);
    };
    const size_t row = extent[0] * made.format.element_size();
    const size_t slice = made.shape.has_slices() ? row * (has_rows ? extent[1] : 1) : 0;
    return {std::bind_front(clGetImageInfo, made.image),
            {{CL_IMAGE_FORMAT, is(std::array{made.format.order, made.format.type})},
             {CL_IMAGE_ELEMENT_SIZE, is(made.format.element_size())},
             {CL_IMAGE_ROW_PITCH, pitch(made.descriptor.image_row_pitch, row)},
             {CL_IMAGE_SLICE_PITCH, pitch(made.descriptor.image_slice_pitch, slice)},
             {CL_IMAGE_WIDTH, is(extent[0])},
             {CL_IMAGE_HEIGHT, is(has_rows ? extent[1] : 0)},
             {CL_IMAGE_DEPTH, is(is_3d ? extent[2] : 0)},
             {CL_IMAGE_ARRAY_SIZE, is(is_array ? extent[type.coordinates - 1] : 0)},
             {CL_IMAGE_BUFFER, is(made.descriptor.buffer)},
             {CL_IMAGE_NUM_MIP_LEVELS, is(cl_uint{0})},
             {CL_IMAGE_NUM_SAMPLES, is(cl_uint{0})}}};
}

std::vector<Sample> image_samples(Specimen (*describe)(const ImageType &, Creation, Test &))
{
    std::vector<Sample> samples;
    const auto add = [&](cl_mem_object_type raw, const char *suffix, Creation creation, const Need &need) {
        const ImageType &type = image_type(raw);
        const Need has_type =
            raw == CL_MEM_OBJECT_IMAGE3D ? needs::that("3D images", claims::images_3d) : needs::images();
        samples.push_back({fmt::format("image_{}{}", type.name, suffix),
                           std::bind_front(describe, type, creation),
                           {has_type, need}});
    };
    for (const ImageType &type : kImageTypes) {
        const bool has_buffer = type.type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
        add(type.type, "", has_buffer ? Creation::from_buffer : Creation::plain, needs::version(1, 2));
        if (!has_buffer)
            add(type.type, "_pitched", Creation::pitched, needs::version(1, 2));
    }
    add(CL_MEM_OBJECT_IMAGE2D, "_from_buffer", Creation::from_buffer, needs::images_from_buffers());
    add(CL_MEM_OBJECT_IMAGE2D, "_deprecated", Creation::deprecated, needs::version(1, 0));
    add(CL_MEM_OBJECT_IMAGE3D, "_deprecated", Creation::deprecated, needs::version(1, 0));
    add(CL_MEM_OBJECT_IMAGE2D, "_null_properties", Creation::null_properties, needs::version(3, 0));
    add(CL_MEM_OBJECT_IMAGE2D, "_empty_properties", Creation::empty_properties, needs::version(3, 0));
    return samples;
}

constexpr cl_mem_flags kPipeFlags = CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS;
constexpr cl_uint kPacketSize = 12, kPackets = 37;

cl_mem new_pipe(Test &t)
{
    return t.keep(CL_CREATE(clCreatePipe, t.context(), kPipeFlags, kPacketSize, kPackets, nullptr));
}

Specimen pipe_as_memory(Test &t) { return plain(t, new_pipe(t), CL_MEM_OBJECT_PIPE, kPipeFlags, any(sizeof(size_t))); }

Specimen pipe_as_pipe(Test &t)
{
    return {std::bind_front(clGetPipeInfo, new_pipe(t)),
            {{CL_PIPE_PACKET_SIZE, is(kPacketSize)},
             {CL_PIPE_MAX_PACKETS, is(kPackets)},
             {CL_PIPE_PROPERTIES, exactly({})}}};
}

std::vector<Sample> memory_samples()
{
    const auto of = [](BufferRecipe recipe) { return std::bind_front(buffer, recipe); };
    constexpr cl_mem_flags kGuarded = CL_MEM_READ_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_COPY_HOST_PTR;
    std::vector<Sample> samples{
        {"buffer", of({})},
        {"buffer_no_flags", of({0})},
        {"buffer_used", of({CL_MEM_WRITE_ONLY | CL_MEM_USE_HOST_PTR | CL_MEM_HOST_NO_ACCESS})},
        {"buffer_copied", of({kGuarded})},
        {"buffer_allocated", of({CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR | CL_MEM_HOST_WRITE_ONLY})},
        {"buffer_mapped", mapped_buffer},
        {"buffer_on_svm", of({CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, true}), {needs::svm()}},
        {"buffer_null_properties", std::bind_front(buffer_with_properties, nullptr), {needs::version(3, 0)}},
        {"buffer_empty_properties", std::bind_front(buffer_with_properties, +kNoProperties), {needs::version(3, 0)}},
        {"sub_buffer", of({CL_MEM_READ_WRITE, false, CL_MEM_WRITE_ONLY})},
        {"sub_buffer_inheriting", of({kGuarded, false, 0})},
        {"sub_buffer_used", of({CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, false, CL_MEM_HOST_NO_ACCESS})},
        {"sub_buffer_on_svm", of({CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, true, 0}), {needs::svm()}},
        {"pipe", pipe_as_memory, {needs::pipes()}},
    };
    const std::vector<Sample> images = image_samples(image_as_memory);
    samples.insert(samples.end(), images.begin(), images.end());
    return samples;
}

} // namespace

std::vector<Subject> memory_subjects()
{
    return concatenated({
        one_by_one("object", memory_samples(),
                   {{NAMED(CL_MEM_TYPE)},
                    {NAMED(CL_MEM_FLAGS)},
                    {NAMED(CL_MEM_SIZE)},
                    {NAMED(CL_MEM_HOST_PTR)},
                    {NAMED(CL_MEM_MAP_COUNT)},
                    {NAMED(CL_MEM_REFERENCE_COUNT)},
                    {NAMED(CL_MEM_CONTEXT)},
                    {NAMED(CL_MEM_ASSOCIATED_MEMOBJECT), {1, 1}},
                    {NAMED(CL_MEM_OFFSET), {1, 1}},
                    {NAMED(CL_MEM_USES_SVM_POINTER), {2, 0}},
                    {NAMED(CL_MEM_PROPERTIES), {3, 0}}}),
        one_by_one("image", image_samples(image_as_image),
                   {{NAMED(CL_IMAGE_FORMAT)},
                    {NAMED(CL_IMAGE_ELEMENT_SIZE)},
                    {NAMED(CL_IMAGE_ROW_PITCH)},
                    {NAMED(CL_IMAGE_SLICE_PITCH)},
                    {NAMED(CL_IMAGE_WIDTH)},
                    {NAMED(CL_IMAGE_HEIGHT)},
                    {NAMED(CL_IMAGE_DEPTH)},
                    {NAMED(CL_IMAGE_ARRAY_SIZE), {1, 2}},
                    {NAMED(CL_IMAGE_BUFFER), {1, 2}},
                    {NAMED(CL_IMAGE_NUM_MIP_LEVELS), {1, 2}},
                    {NAMED(CL_IMAGE_NUM_SAMPLES), {1, 2}}}),
        one_by_one("pipe", {{"new", pipe_as_pipe, {needs::pipes()}}},
                   {{NAMED(CL_PIPE_PACKET_SIZE), {2, 0}},
                    {NAMED(CL_PIPE_MAX_PACKETS), {2, 0}},
                    {NAMED(CL_PIPE_PROPERTIES), {3, 0}}}),
    });
}

} // namespace clconform::queries
