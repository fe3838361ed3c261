#include "harness/memory_bench.hpp"
#include "harness/memory_objects.hpp"
#include "texel_kernels.hpp"

namespace clconform::memory {
namespace {

size_t texel_count(Test &t) { return t.by_level(32, 128, 4096); }

void require_writable(Test &t, const ImageType &type)
{
    if (!is_writable(t.device(), type))
        t.skip("needs writes to 3D images");
}

std::vector<ImageFormat> writable_formats(Test &t, const ImageType &type, const FormatFamily &family,
                                          cl_mem_flags flags)
{
    const bool writes_srgb = t.device().has_extension("cl_khr_srgb_image_writes");
    return only(family.formats(t, type, flags),
                [&](const ImageFormat &format) { return suits_kernels(format) && (writes_srgb || !format.is_srgb()); });
}

/// The colour with each lane beyond one end of the range of any normalized or narrow integer channel.
Color out_of_range(Random &random, const ImageFormat &format)
{
    const Scalar scalar = format.color_scalar();
    const double high = scalar == Scalar::f32 ? 1.5 : scalar == Scalar::i32 ? CL_INT_MAX : CL_UINT_MAX;
    const double low = scalar == Scalar::f32 ? -0.5 : scalar == Scalar::i32 ? CL_INT_MIN : 65536;
    return {random.coin() ? high : low, random.coin() ? high : low, random.coin() ? high : low, high};
}

REGISTER_TEST_OVER(image_kernel_read, row, combine(kImageTypes, kFormatFamilies),
                   .spec = "c:built-in-image-read-functions c:built-in-image-sampler-less-read-functions "
                           "c:converting-normalized-integer-channel-data-types-to-floating-point-values",
                   .rule = "A kernel reads a texel's channels in RGBA order, converted as its format says.",
                   .needs = {needs::images()})
{
    const auto &[type, family] = row;
    const TexelKernels kernels(t, type);
    MemoryModel model(t);
    for (const ImageFormat &format : only(family.formats(t, type, CL_MEM_READ_ONLY), suits_kernels)) {
        const ModelImage &image =
            model.image(sample_shape(t.random(), type), format, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR);
        kernels.expect_reads(image, sample_texels(t.random(), image.shape.extent, texel_count(t)));
    }
    model.check();
}

REGISTER_TEST_OVER(
    image_kernel_write, row, combine(kImageTypes, kFormatFamilies),
    .spec = "c:built-in-image-write-functions "
            "c:converting-floating-point-values-to-normalized-integer-channel-data-types",
    .rule = "A kernel's write converts and saturates a colour to the format, and changes one texel only.",
    .needs = {needs::images()})
{
    const auto &[type, family] = row;
    require_writable(t, type);
    const TexelKernels kernels(t, type);
    MemoryModel model(t);
    for (const ImageFormat &format : writable_formats(t, type, family, CL_MEM_WRITE_ONLY)) {
        const ModelImage &image =
            model.image(sample_shape(t.random(), type), format, CL_MEM_WRITE_ONLY | CL_MEM_COPY_HOST_PTR);
        const Texels texels = sample_texels(t.random(), image.shape.extent, texel_count(t));
        std::vector<Color> colors(texels.size());
        for (size_t i = 0; i < colors.size(); ++i)
            colors[i] =
                family.saturates && i % 8 == 1 ? out_of_range(t.random(), format) : format.exact_color(t.random());
        kernels.write(image, texels, colors);
    }
    model.check();
}

REGISTER_TEST_OVER(image_kernel_read_write, row, combine(kImageTypes, kFormatFamilies),
                   .spec = "c:access-qualifiers c:reading-and-writing-to-the-same-image-in-a-kernel",
                   .rule = "A kernel can read and write one read_write image, and after a fence a work-item reads what "
                           "it wrote.",
                   .needs = {needs::images(), needs::feature("__opencl_c_read_write_images")})
{
    const auto &[type, family] = row;
    require_writable(t, type);
    const TexelExchanger exchanger(t, type);
    MemoryModel model(t);
    for (const ImageFormat &format : writable_formats(t, type, family, CL_MEM_KERNEL_READ_AND_WRITE)) {
        const ModelImage &image = model.image(sample_shape(t.random(), type), format);
        exchanger.expect_exchange(image, sample_texels(t.random(), image.shape.extent, texel_count(t)));
    }
    model.check();
}

REGISTER_TEST_OVER(image_in_kernel, row, image_kinds(), .spec = "api:memory-flags-table api:image-descriptor",
                   .rule = "Wherever an image lives, and at any pitch, a kernel sees what was written or mapped into "
                           "it, and reads and maps see what a kernel wrote.",
                   .needs = {needs::images()})
{
    const auto &[type, backing] = row;
    const TexelKernels kernels(t, type);
    for (const cl_channel_type channel_type : {CL_UNORM_INT8, CL_UNSIGNED_INT16, CL_SIGNED_INT32}) {
        Bench bench(t);
        const ModelImage &image =
            backing.image(t, bench.model, sample_shape(t.random(), type), {CL_RGBA, channel_type});
        const auto texels = [&] { return sample_texels(t.random(), image.shape.extent, texel_count(t)); };
        kernels.expect_reads(image, texels());
        bench.map(image, CL_MAP_WRITE);
        kernels.expect_reads(image, texels());
        if (is_writable(t.device(), type)) {
            kernels.write(image, texels());
            bench.map(image, CL_MAP_READ);
            kernels.write(image, texels());
            kernels.expect_reads(image, texels());
        }
        if (!bench.check())
            return;
    }
}

} // namespace
} // namespace clconform::memory
