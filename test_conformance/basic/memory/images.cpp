#include "harness/memory_objects.hpp"
#include "harness/memory_operations.hpp"
#include "harness/memory_samples.hpp"

#include <algorithm>

namespace clconform::memory {
namespace {

constexpr auto kRule = "A command moves exactly the texels that its arguments name, and changes no other byte of any "
                       "object or of the host's memory.";

void expect_description(Test &t, const ModelImage &image)
{
    const auto size_of = [&](cl_image_info name) { return CL_QUERY(size_t, clGetImageInfo, image, name); };
    const auto [order, type] = CL_QUERY(cl_image_format, clGetImageInfo, image, CL_IMAGE_FORMAT);
    const cl_image_desc descriptor = image.shape.descriptor();
    t.expect_equal("CL_IMAGE_FORMAT", ImageFormat{order, type}.name(), image.format.name());
    t.expect_equal("CL_MEM_TYPE", CL_QUERY(cl_mem_object_type, clGetMemObjectInfo, image, CL_MEM_TYPE),
                   image.shape.type);
    t.expect_equal("CL_IMAGE_ELEMENT_SIZE", size_of(CL_IMAGE_ELEMENT_SIZE), image.format.element_size());
    t.expect_equal("CL_IMAGE_WIDTH", size_of(CL_IMAGE_WIDTH), descriptor.image_width);
    t.expect_equal("CL_IMAGE_HEIGHT", size_of(CL_IMAGE_HEIGHT), descriptor.image_height);
    t.expect_equal("CL_IMAGE_DEPTH", size_of(CL_IMAGE_DEPTH), descriptor.image_depth);
    t.expect_equal("CL_IMAGE_ARRAY_SIZE", size_of(CL_IMAGE_ARRAY_SIZE), descriptor.image_array_size);
}

REGISTER_TEST_OVER(image_info, type, kImageTypes, .spec = "api:clGetImageInfo",
                   .rule = "An image reports its type, format and size, with 0 for each dimension that it lacks.",
                   .needs = {needs::images()})
{
    MemoryModel model(t);
    for (const ImageFormat &format : dense_formats(t, type))
        if (!t.has_failed())
            expect_description(t, model.image(sample_shape(t.random(), type), format));
}

REGISTER_TEST_OVER(image_create, row, image_kinds(), .spec = "api:clCreateImage api:image-descriptor",
                   .rule = "An image of any listed format starts with the texels of its host pointer, at the pitches "
                           "that were given.",
                   .needs = {needs::images()})
{
    const auto &[type, backing] = row;
    MemoryModel model(t);
    for (const ImageFormat &format : dense_formats(t, type))
        backing.image(t, model, sample_shape(t.random(), type), format);
    backing.image(t, model, type.shape({1, 1, 1}), {});
    model.check();
}

REGISTER_TEST_OVER(image_command, row, combine(image_operations(), image_kinds()), .spec = kImageCommandsSpec,
                   .rule = kRule, .needs = {needs::images()})
{
    const auto &[operation, kind] = row;
    const auto &[type, backing] = kind;
    // Every format on the device; with a host pointer, every element size.
    const bool is_thorough = t.by_level(false, backing.flags == 0, true);
    const std::vector<ImageFormat> formats = is_thorough ? dense_formats(t, type) : formats_by_size(t, type);
    for (size_t round = 0; round < t.by_level<size_t>(2, is_thorough ? 1 : 2, 10); ++round)
        for (const ImageFormat &format : formats) {
            Bench bench(t);
            operation.run(bench, backing.image(t, bench.model, sample_shape(t.random(), type), format));
            if (!bench.check())
                return;
        }
}

REGISTER_TEST_OVER(image_copy_between, row, combine(kImageTypes, kImageTypes), .spec = "api:clEnqueueCopyImage",
                   .rule = "A region can be copied between images of any two types that have one format.",
                   .needs = {needs::images()})
{
    const auto &[from_type, to_type] = row;
    const std::vector<ImageFormat> allowed = dense_formats(t, to_type);
    for (const ImageFormat &format : formats_by_size(t, from_type)) {
        Bench bench(t);
        const ImageFormat common = std::ranges::count(allowed, format) > 0 ? format : ImageFormat{};
        const ModelImage &from = bench.model.image(sample_shape(t.random(), from_type), common);
        const ModelImage &to = bench.model.image(sample_shape(t.random(), to_type), common);
        for (size_t round = 0; round < t.by_level<size_t>(6, 6, 100); ++round) {
            bench.run(sample_copy(t.random(), from, to));
            if (!bench.check())
                return;
        }
    }
}

REGISTER_TEST_OVER(image_fill_color, row, combine(kImageTypes, kFormatFamilies), .spec = "api:clEnqueueFillImage",
                   .rule = "A fill converts its colour to the image's channel type and order.",
                   .needs = {needs::images()})
{
    const auto &[type, family] = row;
    for (const ImageFormat &format : family.formats(t, type, CL_MEM_READ_WRITE)) {
        Bench bench(t);
        const ModelImage &image = bench.model.image(type.shape({5, 3, 2}), format);
        for (size_t round = 0; round < t.by_level<size_t>(2, 8, 500); ++round) {
            bench.run(sample_fill(t.random(), image));
            if (!bench.check())
                break;
        }
    }
}

// Drivers tile, split or stage an image above some size.
REGISTER_TEST_OVER(image_large, row,
                   combine(image_operations(),
                           std::array{image_type(CL_MEM_OBJECT_IMAGE2D), image_type(CL_MEM_OBJECT_IMAGE3D)}),
                   .spec = kImageCommandsSpec, .rule = kRule, .needs = {needs::images()})
{
    const auto &[operation, type] = row;
    const bool is_flat = type.coordinates == 2;
    if (!is_flat && t.device().info<size_t>(CL_DEVICE_IMAGE3D_MAX_DEPTH) == 0)
        t.skip("needs 3D images");
    const size_t side = t.by_level(1, 2, 4) * (is_flat ? 400 : 40) + 3;
    Bench bench(t);
    const ModelImage &image = bench.model.image(type.shape({side, side - 2, side + 2}), {}, 0);
    for (size_t round = 0; round < 2; ++round)
        operation.run(bench, image);
    bench.check();
}

REGISTER_TEST_OVER(image_sequence, type, kImageTypes, .spec = kImageCommandsSpec,
                   .rule = "Commands in an in-order queue take effect one after another, whatever their kinds.",
                   .needs = {needs::images()})
{
    const auto operations = plain_image_operations();
    for (const ImageFormat &format : formats_by_size(t, type)) {
        Bench bench(t);
        const ModelImage *a = &bench.model.image(sample_shape(t.random(), type), format);
        const ModelImage *b = &bench.model.image(sample_shape(t.random(), type), format, 0);
        for (size_t step = 0; step < t.by_level<size_t>(24, 24, 400); ++step, std::swap(a, b)) {
            t.random().pick(operations).run(bench, *a);
            bench.run(sample_copy(t.random(), *a, *b));
        }
        if (!bench.check())
            return;
    }
}

REGISTER_TEST_OVER(image_waits, operation, image_operations(), .spec = kImageCommandsSpec,
                   .rule = "A command does not start before the events in its wait list are complete, and then sees "
                           "what their commands wrote.",
                   .needs = {needs::images()})
{
    Bench bench(t);
    const ImageShape shape{CL_MEM_OBJECT_IMAGE2D, {31, 18, 1}};
    const ModelImage &image = bench.model.image(shape, {}), &fresh = bench.model.image(shape, {});
    bench.hold_next_behind(CopyImage{&fresh, &image, {}, {}, shape.extent});
    operation.run(bench, image);
    bench.check();
}

REGISTER_TEST_OVER(image_event_type, row, combine(kImageTypes, plain_image_operations()), .spec = "api:clGetEventInfo",
                   .rule = "The event of an image command has that command's type, whatever the type of the image.",
                   .needs = {needs::images()})
{
    const auto &[type, operation] = row;
    Bench bench(t);
    bench.expect_command_types();
    operation.run(bench, bench.model.image(type.shape({9, 5, 3}), dense_formats(t, type).front()));
}

REGISTER_TEST_OVER(image_map_slice_pitch, type,
                   (std::array{image_type(CL_MEM_OBJECT_IMAGE1D), image_type(CL_MEM_OBJECT_IMAGE2D)}),
                   .spec = "api:clEnqueueMapImage", .rule = "The map of a 1D or 2D image gives a slice pitch of zero.",
                   .needs = {needs::images()})
{
    MemoryModel model(t);
    const ModelImage &image = model.image(type.shape({9, 5, 1}), {});
    const Size3 origin{};
    Pitches pitches{0, SIZE_MAX};
    void *const mapped = CL_RESULT(clEnqueueMapImage, t.queue(), image, CL_TRUE, CL_MAP_READ, origin.data(),
                                   image.shape.extent.data(), &pitches.row, &pitches.slice, 0, nullptr, nullptr);
    t.expect_equal("the slice pitch", pitches.slice, 0);
    CL_CHECK(clEnqueueUnmapMemObject(t.queue(), image, mapped, 0, nullptr, nullptr));
}

constexpr ImageShape kLayers{CL_MEM_OBJECT_IMAGE1D_ARRAY, {6, 4, 1}};
// A transfer's slice pitch must be at least "row_pitch times height". This one is, even if the layers count as height.
constexpr Pitches kWideLayers{32, 160};

/// Reads or writes the whole array, with `kWideLayers` on the host.
void transfer_layers(MemoryModel &model, bool is_write)
{
    const ModelImage &image = model.image(kLayers, {});
    const ModelPointer &host = model.host(kLayers.extent[1] * kWideLayers.slice);
    const Size3 origin{}, bytes = image.in_bytes(kLayers.extent);
    const auto call = [&](auto *function) {
        return function(model.queue(), image, CL_TRUE, origin.data(), kLayers.extent.data(), kWideLayers.row,
                        kWideLayers.slice, host.address, 0, nullptr, nullptr);
    };
    if (is_write) {
        CL_CHECK(call(clEnqueueWriteImage));
        copy_box(host.expected, kWideLayers.placement(kLayers), image.expected, {}, bytes);
    } else {
        CL_CHECK(call(clEnqueueReadImage));
        copy_box(image.expected, {}, host.expected, kWideLayers.placement(kLayers), bytes);
    }
}

/// Maps the whole array after a write, so that every layer must be brought to its place in the application's memory.
void map_layers(Bench &bench)
{
    const ModelImage &image = bench.model.image(kLayers, {}, CL_MEM_USE_HOST_PTR, kWideLayers);
    if (!bench.check())
        return;
    bench.random.fill(image.expected);
    bench.model.upload(image);

    const Size3 origin{};
    Pitches pitches;
    void *const mapped = CL_RESULT(clEnqueueMapImage, bench.model.queue(), image, CL_TRUE, CL_MAP_READ, origin.data(),
                                   kLayers.extent.data(), &pitches.row, &pitches.slice, 0, nullptr, nullptr);
    Bytes layers(image.size());
    copy_box(image.host, kWideLayers.placement(kLayers), layers, {}, image.in_bytes(kLayers.extent));
    bench.t.expect_bytes("the layers in the application's memory", layers, image.expected);
    bench.t.expect_equal<void *>("the mapped pointer", mapped, image.host.data());
    bench.t.expect_equal("the map's slice pitch", pitches.slice, kWideLayers.slice);
    CL_CHECK(clEnqueueUnmapMemObject(bench.model.queue(), image, mapped, 0, nullptr, nullptr));
}

struct LayerUse {
    const char *name;
    void (*use)(Bench &);
};

constexpr LayerUse kLayerUses[] = {
    {"read", [](Bench &b) { transfer_layers(b.model, false); }},
    {"write", [](Bench &b) { transfer_layers(b.model, true); }},
    {"copy_host", [](Bench &b) { b.model.image(kLayers, {}, CL_MEM_COPY_HOST_PTR, kWideLayers); }},
    {"use_host", map_layers},
};

REGISTER_TEST_OVER(image_layer_pitch, row, kLayerUses, .spec = "api:clEnqueueReadImage api:image-descriptor",
                   .rule = "In host memory the layers of a 1D image array are a slice pitch apart, not a row pitch.",
                   .needs = {needs::images()})
{
    Bench bench(t);
    row.use(bench);
    if (!t.has_failed())
        bench.check();
}

} // namespace
} // namespace clconform::memory
