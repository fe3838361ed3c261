// Images at the device's limits, and of every awkward size below them.

#include "harness/limits.hpp"
#include "harness/memory_bench.hpp"
#include "harness/memory_objects.hpp"
#include "texel_kernels.hpp"

#include <algorithm>

namespace clconform::memory {
namespace {

constexpr auto kSpec = "api:image-descriptor api:clCreateImage";

constexpr ImageSide kSides[] = {
    {"1d/width", CL_MEM_OBJECT_IMAGE1D, 0},
    {"1d_array/width", CL_MEM_OBJECT_IMAGE1D_ARRAY, 0},
    {"1d_array/layers", CL_MEM_OBJECT_IMAGE1D_ARRAY, 1},
    {"2d/width", CL_MEM_OBJECT_IMAGE2D, 0},
    {"2d/height", CL_MEM_OBJECT_IMAGE2D, 1},
    {"2d_array/width", CL_MEM_OBJECT_IMAGE2D_ARRAY, 0},
    {"2d_array/height", CL_MEM_OBJECT_IMAGE2D_ARRAY, 1},
    {"2d_array/layers", CL_MEM_OBJECT_IMAGE2D_ARRAY, 2},
    {"3d/width", CL_MEM_OBJECT_IMAGE3D, 0},
    {"3d/height", CL_MEM_OBJECT_IMAGE3D, 1},
    {"3d/depth", CL_MEM_OBJECT_IMAGE3D, 2},
};

REGISTER_TEST_OVER(image_at_limit, side, kSides, .spec = kSpec,
                   .rule = "Commands and kernels reach every texel of an image that is as long as the device allows.",
                   .needs = {needs::images()})
{
    const ImageType &type = image_type(side.type);
    const TexelKernels kernels(t, type);
    for (const size_t length : {side.longest(t), side.longest(t) - 1}) {
        Bench bench(t);
        const ImageShape shape = side.shape(length);
        const ModelImage &image = bench.model.image(shape, {}, 0), &copy = bench.model.image(shape, {});
        kernels.expect_reads(image, sample_texels(t.random(), shape.extent, 256));
        if (is_writable(t.device(), type))
            kernels.write(image, sample_texels(t.random(), shape.extent, 256));
        bench.run(CopyImage{&image, &copy, {}, {}, shape.extent});
        const Size3 last{shape.extent[0] - 1, shape.extent[1] - 1, shape.extent[2] - 1};
        bench.run(FillImage{&image, image.format.exact_color(t.random()), last, {1, 1, 1}});
        bench.map(image, CL_MAP_READ);
        if (!bench.check())
            return;
    }
}

REGISTER_TEST_OVER(image_past_limit, side, kSides, .spec = kSpec,
                   .rule = "An image that is longer than the device allows is refused.", .needs = {needs::images()})
{
    const cl_image_format format = ImageFormat{}.raw();
    const cl_image_desc fits = side.shape(side.longest(t)).descriptor();
    const cl_image_desc too_long = side.shape(side.longest(t) + 1).descriptor();
    CL_CREATE(clCreateImage, t.context(), 0, &format, &fits, nullptr);
    const Errors errors{CL_INVALID_IMAGE_SIZE, CL_INVALID_IMAGE_DESCRIPTOR};
    CL_EXPECT_REJECTED(t, errors, clCreateImage, t.context(), 0, &format, &too_long, nullptr);
}

// The limit is often a gigabyte or more, so only the far end is touched and modelled.
REGISTER_TEST(image_buffer_at_limit, .spec = kSpec,
              .rule = "Kernels reach the last texels of a 1D buffer image that is as wide as the device allows.",
              .needs = {needs::images()})
{
    constexpr size_t kWindow = 1024;
    const ImageType &type = image_type(CL_MEM_OBJECT_IMAGE1D_BUFFER);
    const TexelKernels kernels(t, type);
    // The smallest, whatever the order in which the driver lists them.
    const ImageFormat format = std::ranges::min(only(dense_formats(t, type), suits_kernels), {}, [](const auto &one) {
        return std::tuple(one.element_size(), one.raw().image_channel_order, one.raw().image_channel_data_type);
    });
    const size_t element = format.element_size();
    const size_t width = std::min<cl_ulong>({t.device().info<size_t>(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE), CL_INT_MAX,
                                             t.device().info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE) / element});
    const size_t first = width - kWindow, bytes = kWindow * element;
    MemoryModel model(t);
    const ModelBuffer &window = model.buffer(bytes);
    cl_mem buffer = nullptr;
    try {
        buffer = t.keep(CL_CREATE(clCreateBuffer, t.context(), 0, width * element, nullptr));
        CL_CHECK(clEnqueueCopyBuffer(t.queue(), window, buffer, 0, first * element, bytes, 0, nullptr, nullptr));
    } catch (const CallFailure &failure) {
        if (!is_resource_error(failure.status()))
            throw;
        t.skip(fmt::format("the device has no room for a buffer of {} bytes now", width * element));
    }

    const cl_image_format raw = format.raw();
    cl_image_desc descriptor = type.shape({width}).descriptor();
    descriptor.buffer = buffer;
    const Memory image = CL_CREATE(clCreateImage, t.context(), 0, &raw, &descriptor, nullptr);
    const ModelImage end{
        {{fmt::format("the end of a {} image of {} texels", format.name(), width), window.expected}, image},
        type.shape({kWindow}),
        format};
    kernels.expect_reads(end, sample_texels(t.random(), end.shape.extent, 128), first);
    kernels.write(end, sample_texels(t.random(), end.shape.extent, 128), first);
    CL_CHECK(clEnqueueCopyBuffer(t.queue(), buffer, window, first * element, 0, bytes, 0, nullptr, nullptr));
    model.check();
}

constexpr auto kCopy = R"cl(
kernel void entry(read_only image2d_t from, write_only image2d_t to, sampler_t sampler)
{
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (all(at < get_image_dim(to)))
        write_imagef(to, at, read_imagef(from, sampler, at));
})cl";

constexpr auto kSizeRule = "A kernel copies every texel of a 2D image of any width and height within the limits.";

/// Has a kernel copy an RGBA8 image, with a work-item for each texel.
void check_copy(Test &t, cl_kernel kernel, size_t width, size_t height)
{
    MemoryModel model(t);
    const ImageShape shape{CL_MEM_OBJECT_IMAGE2D, {width, height, 1}};
    const ModelImage &from = model.image(shape, {}, CL_MEM_READ_ONLY), &to = model.image(shape, {}, CL_MEM_WRITE_ONLY);
    const Sampler sampler =
        CL_CREATE(clCreateSampler, t.context(), CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST);
    const size_t group = std::min(size_t{4}, longest_group(t.device(), kernel));
    t.run(kernel, {{(width + group - 1) / group * group, height}, {group, 1}}, {from, to, sampler});
    std::ranges::copy(from.expected, to.expected.begin());
    model.check();
    t.progress();
}

struct Nudge {
    const char *name;
    int width, height;
};

constexpr Nudge kNudges[] = {{"pow2", 0, 0}, {"below_pow2", -1, -1}, {"above_pow2", 1, 1}};
constexpr size_t kWidthExponents[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14};

REGISTER_TEST_OVER(image_size, row, combine(kNudges, kWidthExponents), .spec = kSpec, .rule = kSizeRule,
                   .needs = {needs::images()})
{
    const auto &[nudge, exponent] = row;
    const Kernel kernel = t.kernel(kCopy);
    const auto side = [](size_t power, int step, size_t most) { return std::clamp<size_t>(power + step, 1, most); };
    const auto most_wide = t.device().info<size_t>(CL_DEVICE_IMAGE2D_MAX_WIDTH);
    const auto most_high = t.device().info<size_t>(CL_DEVICE_IMAGE2D_MAX_HEIGHT);
    const size_t most_texels = std::min<size_t>(t.by_level(1 << 14, 1 << 17, 1 << 23),
                                                t.device().info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE) / 16);
    const size_t width = size_t{1} << exponent;
    for (size_t height = 1; height <= std::min(most_high, most_texels / width) && !t.has_failed(); height *= 2)
        check_copy(t, kernel, side(width, nudge.width, most_wide), side(height, nudge.height, most_high));
}

REGISTER_TEST_OVER(image_giant, nudge, std::span(kNudges).first(2), .spec = kSpec, .rule = kSizeRule,
                   .needs = {needs::images()}, .alone = true)
{
    require_exhaustive(t);
    const Kernel kernel = t.kernel(kCopy);
    // The case holds about six times the image, on the device and the host together.
    const cl_ulong most_bytes =
        std::min({t.device().info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                  t.device().info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE) / 8, cl_ulong{1} << 30U});
    Size3 extent{t.device().info<size_t>(CL_DEVICE_IMAGE2D_MAX_WIDTH),
                 t.device().info<size_t>(CL_DEVICE_IMAGE2D_MAX_HEIGHT), 1};
    while (4 * volume(extent) > most_bytes)
        *std::ranges::max_element(extent) /= 2;
    check_copy(t, kernel, extent[0] + nudge.width, extent[1] + nudge.height);
}

} // namespace
} // namespace clconform::memory
