#include "harness/memory_operations.hpp"

#include "harness/memory_objects.hpp"
#include "harness/memory_samples.hpp"
#include "opencl/extensions/immutable_memory.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace clconform::memory {
namespace {

/// Another object, of another size, to copy from or to.
const ModelBuffer &partner(Bench &b, const ModelBuffer &subject, cl_mem_flags flags = CL_MEM_COPY_HOST_PTR)
{
    return b.model.buffer(b.random.coin() ? subject.size() : subject.size() + b.random.below(200), flags);
}

const ModelImage &partner(Bench &b, const ModelImage &subject, cl_mem_flags flags = CL_MEM_COPY_HOST_PTR)
{
    ImageShape shape = subject.shape;
    // Smaller, since the subject may be at a limit.
    for (size_t &side : shape.extent)
        side -= side > 4 ? b.random.below(4) : 0;
    return b.model.image(shape, subject.format, flags);
}

const ModelBuffer &buffer_for(Bench &b, const ModelImage &image)
{
    return b.model.buffer(image.size() + b.random.below(4) * image.format.element_size() + b.random.below(2));
}

/// An RGBA8 image, for a buffer that holds at least one texel.
const ModelImage &image_for(Bench &b, const ModelBuffer &buffer)
{
    const auto side = static_cast<size_t>(std::sqrt(buffer.size() / 4));
    return b.model.image(
        {CL_MEM_OBJECT_IMAGE2D, {std::min<size_t>(side + 1, 2048), std::min<size_t>(side + 2, 2048), 1}}, {});
}

/// Two boxes of one size within an extent. They lie apart along one axis, where they may touch.
struct DisjointBoxes {
    DisjointBoxes(Random &random, const Size3 &extent, size_t axis)
    {
        axis = extent[axis] < 2 ? 0 : axis;
        Size3 half = extent;
        half[axis] /= 2;
        region = sample_region(random, half);
        from = sample_origin(random, half, region);
        to = sample_origin(random, half, region);
        (random.coin() ? from : to)[axis] += half[axis];
    }

    Size3 region{}, from{}, to{};
};

void copy_within(Bench &b, const ModelBuffer &buffer)
{
    const DisjointBoxes boxes(b.random, {buffer.size(), 1, 1}, 0);
    b.run(CopyBuffer{&buffer, &buffer, boxes.from[0], boxes.to[0], boxes.region[0]});
}

void copy_rect_within(Bench &b, const ModelBuffer &buffer)
{
    const size_t rows = b.random.between(1, std::min<size_t>(9, buffer.size() / 2));
    const size_t slices = b.random.between(1, std::min<size_t>(5, buffer.size() / 2 / rows));
    const size_t width = buffer.size() / rows / slices;
    const DisjointBoxes boxes(b.random, {width, rows, slices}, b.random.below(3));
    b.run(CopyBufferRect{
        &buffer, &buffer, {boxes.from, width, width * rows}, {boxes.to, width, width * rows}, boxes.region});
}

void copy_within(Bench &b, const ModelImage &image)
{
    for (size_t axis = 0; axis < image_type(image.shape.type).coordinates; ++axis) {
        const DisjointBoxes boxes(b.random, image.shape.extent, axis);
        b.run(CopyImage{&image, &image, boxes.from, boxes.to, boxes.region});
    }
}

void fill(Bench &b, const ModelBuffer &buffer)
{
    b.run(sample_fill(b.random, buffer, std::min(b.random.pick(kPatternSizes), std::bit_floor(buffer.size()))));
}

/// The operations that buffers and images have in common.
template <class Subject>
std::vector<Operation<Subject>> common_operations()
{
    using S = const Subject &;
    return {
        {"read", kHostReads, [](Bench &b, S s) { b.read(s); }},
        {"write", kHostWrites, [](Bench &b, S s) { b.write(s); }},
        {"map_read", kHostReads, [](Bench &b, S s) { b.map(s, CL_MAP_READ); }},
        {"map_write", kHostWrites, [](Bench &b, S s) { b.map(s, CL_MAP_WRITE); }},
        {"map_read_write", kHostReads | kHostWrites, [](Bench &b, S s) { b.map(s, CL_MAP_READ | CL_MAP_WRITE); }},
        {"map_invalidate", kHostWrites, [](Bench &b, S s) { b.map(s, CL_MAP_WRITE_INVALIDATE_REGION); }},
        {"copy_out", 0, [](Bench &b, S s) { b.run(sample_copy(b.random, s, partner(b, s))); }},
        {"copy_in", kDeviceWrites, [](Bench &b, S s) { b.run(sample_copy(b.random, partner(b, s), s)); }},
        {"copy_alike", kDeviceWrites, [](Bench &b, S s) { b.run(sample_copy(b.random, partner(b, s, s.flags), s)); }},
        {"copy_within", kDeviceWrites, copy_within},
    };
}

} // namespace

unsigned forbidden_effects(cl_mem_flags flags)
{
    const auto if_any = [&](cl_mem_flags causes, unsigned effects) { return (flags & causes) != 0 ? effects : 0U; };
    return if_any(CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS, kHostReads) |
           if_any(CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS, kHostWrites) |
           if_any(immutable_memory::kImmutable, kHostWrites | kDeviceWrites);
}

std::vector<Operation<ModelBuffer>> buffer_operations()
{
    using S = const ModelBuffer &;
    auto all = common_operations<ModelBuffer>();
    all.insert(
        all.end(),
        {
            {"read_rect", kHostReads, [](Bench &b, S s) { b.read_rect(s); }},
            {"write_rect", kHostWrites, [](Bench &b, S s) { b.write_rect(s); }},
            {"copy_rect_out", 0, [](Bench &b, S s) { b.run(sample_copy_rect(b.random, s, partner(b, s))); }},
            {"copy_rect_in", kDeviceWrites, [](Bench &b, S s) { b.run(sample_copy_rect(b.random, partner(b, s), s)); }},
            {"copy_rect_within", kDeviceWrites, copy_rect_within},
            {"fill", kDeviceWrites, fill},
            {"to_image", 0, [](Bench &b, S s) { b.run(sample_copy(b.random, s, image_for(b, s))); }, {needs::images()}},
            {"from_image",
             kDeviceWrites,
             [](Bench &b, S s) { b.run(sample_copy(b.random, image_for(b, s), s)); },
             {needs::images()}},
        });
    return all;
}

std::vector<Operation<ModelImage>> image_operations()
{
    using S = const ModelImage &;
    auto all = common_operations<ModelImage>();
    all.insert(
        all.end(),
        {
            {"fill", kDeviceWrites, [](Bench &b, S s) { b.run(sample_fill(b.random, s)); }},
            {"to_buffer", 0, [](Bench &b, S s) { b.run(sample_copy(b.random, s, buffer_for(b, s))); }},
            {"from_buffer", kDeviceWrites, [](Bench &b, S s) { b.run(sample_copy(b.random, buffer_for(b, s), s)); }},
        });
    return all;
}

std::vector<Operation<ModelImage>> plain_image_operations()
{
    return only(image_operations(), [](const auto &one) { return one.name != std::string_view("copy_within"); });
}

} // namespace clconform::memory
