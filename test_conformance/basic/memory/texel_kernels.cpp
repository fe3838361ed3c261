#include "texel_kernels.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace clconform::memory {
namespace {

// One kernel serves float, int and uint formats, since compilation is the cost. Colours travel as their bits.
constexpr auto kCommon = R"cl(
#ifdef cl_khr_3d_image_writes
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#endif
#define READ(image, sampler, at) \
    (kind == 0 ? as_uint4(read_imagef(image, sampler, at)) \
               : kind == 1 ? as_uint4(read_imagei(image, sampler, at)) : read_imageui(image, sampler, at))
#define FETCH(image, at) \
    (kind == 0 ? as_uint4(read_imagef(image, at)) : kind == 1 ? as_uint4(read_imagei(image, at)) : read_imageui(image, at))
#define WRITE(image, at, bits) \
    if (kind == 0) write_imagef(image, at, as_float4(bits)); \
    else if (kind == 1) write_imagei(image, at, as_int4(bits)); \
    else write_imageui(image, at, bits)
)cl";

constexpr auto kRead = R"cl(
constant sampler_t OWN(plain) = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

// The samplers of one image parameter must agree on whether coordinates are normalized, so there are two.
kernel void entry(read_only IMAGE image, read_only IMAGE again, sampler_t given, sampler_t normalized, uint kind,
                  global const int4 *where, global uint4 *out, global int4 *size)
{
    const size_t i = get_global_id(0), count = get_global_size(0);
    const int4 at = where[i], extent = (int4)(get_image_width(image), REST_OF_EXTENT, 0);
    if (i == 0)
        *size = extent;
    out[i] = FETCH(image, at.LANES);
#if SAMPLED
    const float4 half_texel = 0.5f * (float4)(SPATIAL), centre = convert_float4(at) + half_texel;
    const float4 scale = select((float4)1, convert_float4(extent), half_texel > 0);
    out[i + count] = READ(image, OWN(plain), at.LANES);
    out[i + 2 * count] = READ(image, given, centre.LANES);
    out[i + 3 * count] = READ(again, normalized, (centre / scale).LANES);
#endif
})cl";

constexpr const char *kWaysToRead[] = {"without a sampler", "with a constant sampler and integer coordinates",
                                       "with a sampler argument and float coordinates", "with normalized coordinates"};

constexpr auto kWrite = R"cl(
kernel void entry(write_only IMAGE image, uint kind, global const int4 *where, global const uint4 *colors)
{
    const size_t i = get_global_id(0);
    WRITE(image, where[i].LANES, colors[i]);
})cl";

constexpr auto kExchange = R"cl(
kernel void entry(read_write IMAGE image, uint kind, global const int4 *where, global const uint4 *colors,
                  global uint4 *before, global uint4 *after)
{
    const size_t i = get_global_id(0);
    before[i] = FETCH(image, where[i].LANES);
    WRITE(image, where[i].LANES, colors[i]);
    atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
    after[i] = FETCH(image, where[i].LANES);
})cl";

/// How OpenCL C spells what depends on the type of image.
struct Spelling {
    cl_mem_object_type type;
    const char *lanes, *spatial, *rest_of_extent;
};

constexpr Spelling kSpellings[] = {
    {CL_MEM_OBJECT_IMAGE1D, "x", "1, 0, 0, 0", "1, 1"},
    {CL_MEM_OBJECT_IMAGE1D_BUFFER, "x", "1, 0, 0, 0", "1, 1"},
    {CL_MEM_OBJECT_IMAGE1D_ARRAY, "xy", "1, 0, 0, 0", "(int)get_image_array_size(image), 1"},
    {CL_MEM_OBJECT_IMAGE2D, "xy", "1, 1, 0, 0", "get_image_height(image), 1"},
    {CL_MEM_OBJECT_IMAGE2D_ARRAY, "xyzw", "1, 1, 0, 0", "get_image_height(image), (int)get_image_array_size(image)"},
    {CL_MEM_OBJECT_IMAGE3D, "xyzw", "1, 1, 1, 0", "get_image_height(image), get_image_depth(image)"},
};

Kernel declare_one(Test &t, const char *source, const ImageType &type)
{
    const Spelling &spelling = *std::ranges::find(kSpellings, type.type, &Spelling::type);
    return t.kernel(std::string(kCommon) + source, {{"IMAGE", fmt::format("image{}_t", type.name)},
                                                    {"LANES", spelling.lanes},
                                                    {"SPATIAL", spelling.spatial},
                                                    {"REST_OF_EXTENT", spelling.rest_of_extent},
                                                    {"SAMPLED", type.type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? 0 : 1}});
}

/// Returns the type's kernel, if the device can have it. The other types' kernels are declared too: then every case
/// builds the same program, and a driver's cache compiles each kernel once for all the tests.
std::optional<Kernel> declare(Test &t, const char *source, const ImageType &wanted, bool writes)
{
    std::optional<Kernel> found;
    for (const ImageType &type : kImageTypes) {
        if (writes && !is_writable(t.device(), type))
            continue;
        const Kernel kernel = declare_one(t, source, type);
        if (type.type == wanted.type)
            found = kernel;
    }
    return found;
}

cl_uint kind_of(const ImageFormat &format)
{
    const Scalar scalar = format.color_scalar();
    return scalar == Scalar::f32 ? 0 : scalar == Scalar::i32 ? 1 : 2;
}

/// One work-item for each texel. The local size is fixed, since some drivers compile again for each.
Range range_over(const Texels &texels) { return {{texels.size()}, {1}}; }

Values coordinates(const Texels &texels, size_t first)
{
    Values values(type_of<cl_int>(4), texels.size());
    for (size_t i = 0; i < texels.size(); ++i)
        for (size_t axis = 0; axis < 3; ++axis)
            values.set_bits(i, axis, texels[i][axis] + (axis == 0 ? first : 0));
    return values;
}

std::vector<Color> exact_colors(Random &random, const ImageFormat &format, size_t count)
{
    std::vector<Color> colors(count);
    std::ranges::generate(colors, [&] { return format.exact_color(random); });
    return colors;
}

/// Puts the colours into the host copy, and returns them as a kernel takes them.
Values store(const ModelImage &image, const Texels &texels, const std::vector<Color> &colors)
{
    Values values(type_of<cl_uint>(4), texels.size());
    for (size_t i = 0; i < texels.size(); ++i) {
        std::ranges::copy(image.format.encode(colors[i]), image.texel(texels[i]).begin());
        const auto bits = image.format.color_bits(colors[i]);
        for (size_t lane = 0; lane < bits.size(); ++lane)
            values.set_bits(i, lane, bits[lane]);
    }
    return values;
}

/// Whether a kernel may read `actual` from a texel whose exact colour is `exact`.
bool is_right_color(const ImageFormat &format, const Color &actual, const Color &exact, double ulps)
{
    const bool is_real = format.type == CL_FLOAT || format.type == CL_HALF_FLOAT;
    const bool is_normalized = !is_real && format.color_scalar() == Scalar::f32;
    // The precision of sRGB is stated by the way back to the texel, and that of 5 and 6 bits is not stated at all.
    const bool is_loose = format.is_srgb() || format.type == CL_UNORM_SHORT_565 || format.type == CL_UNORM_SHORT_555;
    if (is_loose)
        return format.decode(format.encode(actual)) == exact && std::abs(actual[3] - exact[3]) < 1e-6;
    return std::ranges::equal(actual, exact, [&](double got, double value) {
        // Denormals may be flushed, and not every device has infinities and NaNs.
        if (is_real && value != 0 &&
            (!std::isfinite(value) || std::abs(value) < (format.type == CL_FLOAT ? 0x1p-126 : 0x1p-14)))
            return true;
        if (!is_normalized || value == 0 || std::abs(value) == 1)
            return got == value;
        return std::abs(got - value) <= ulps * std::ldexp(1.0, std::ilogb(value) - 23);
    });
}

/// Judges the colours that a kernel read from the texels, which start at element `start`.
bool expect_colors(Test &t, std::string_view how, const ModelImage &image, const Texels &texels, const Values &read,
                   size_t start = 0)
{
    const auto text = [](const Color &c) {
        return fmt::format("({:.9g}, {:.9g}, {:.9g}, {:.9g})", c[0], c[1], c[2], c[3]);
    };
    const double ulps = t.device().is_embedded() ? 2 : 1.5;
    for (size_t i = 0; i < texels.size(); ++i) {
        const size_t at = start + i;
        const Color exact = image.format.decode(image.texel(texels[i]));
        const Color actual{read.number(at, 0), read.number(at, 1), read.number(at, 2), read.number(at, 3)};
        if (!is_right_color(image.format, actual, exact, ulps))
            return t.record(fmt::format("{}, read {} at {}: expected {}, got {}", image.name, how, to_text(texels[i]),
                                        text(exact), text(actual)));
    }
    return t.record(std::nullopt);
}

} // namespace

Texels sample_texels(Random &random, const Size3 &extent, size_t count)
{
    std::set<Size3> chosen;
    for (size_t corner = 0; corner < 8; ++corner)
        chosen.insert({corner % 2 * (extent[0] - 1), corner / 2 % 2 * (extent[1] - 1), corner / 4 * (extent[2] - 1)});
    while (chosen.size() < std::min(count, volume(extent)))
        chosen.insert({random.below(extent[0]), random.below(extent[1]), random.below(extent[2])});
    Texels texels(chosen.begin(), chosen.end());
    random.shuffle(texels);
    return texels;
}

bool is_writable(const Device &device, const ImageType &type)
{
    return type.type != CL_MEM_OBJECT_IMAGE3D || device.has_feature("__opencl_c_3d_image_writes");
}

bool suits_kernels(const ImageFormat &format) { return format.order != CL_DEPTH; }

TexelKernels::TexelKernels(Test &t, const ImageType &type)
    : t_(t), reader_(declare(t, kRead, type, false).value()), writer_(declare(t, kWrite, type, true))
{
}

void TexelKernels::expect_reads(const ModelImage &image, const Texels &texels, size_t first) const
{
    const size_t ways = image.shape.type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? 1 : std::size(kWaysToRead);
    const Sampler given = CL_CREATE(clCreateSampler, t_.context(), CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST);
    const Sampler normalized =
        CL_CREATE(clCreateSampler, t_.context(), CL_TRUE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST);
    const Buffer out = t_.poisoned({image.format.color_scalar(), 4}, ways * texels.size());
    const Buffer size = t_.poisoned(type_of<cl_int>(4), 1);
    t_.run(reader_, range_over(texels),
           {image, image, given, normalized, kind_of(image.format), t_.upload(coordinates(texels, first)), out, size});

    const Values colors = t_.download(out);
    for (size_t way = 0; way < ways; ++way)
        if (!expect_colors(t_, kWaysToRead[way], image, texels, colors, way * texels.size()))
            break;
    if (const auto wrong = difference(t_.download(size), coordinates({image.shape.extent}, first)))
        t_.record(fmt::format("the size of {} in a kernel: {}", image.name, *wrong));
}

void TexelKernels::write(const ModelImage &image, const Texels &texels, const std::vector<Color> &colors,
                         size_t first) const
{
    t_.run(
        writer_.value(), range_over(texels),
        {image, kind_of(image.format), t_.upload(coordinates(texels, first)), t_.upload(store(image, texels, colors))});
}

void TexelKernels::write(const ModelImage &image, const Texels &texels, size_t first) const
{
    write(image, texels, exact_colors(t_.random(), image.format, texels.size()), first);
}

TexelExchanger::TexelExchanger(Test &t, const ImageType &type)
    : t_(t), kernel_(declare(t, kExchange, type, true).value())
{
}

void TexelExchanger::expect_exchange(const ModelImage &image, const Texels &texels) const
{
    Bytes old_bytes(image.expected.begin(), image.expected.end());
    ModelImage old = image;
    old.expected = old_bytes;
    const Values colors = store(image, texels, exact_colors(t_.random(), image.format, texels.size()));
    const Type color{image.format.color_scalar(), 4};
    const Buffer before = t_.poisoned(color, texels.size()), after = t_.poisoned(color, texels.size());
    t_.run(kernel_, range_over(texels),
           {image, kind_of(image.format), t_.upload(coordinates(texels, 0)), t_.upload(colors), before, after});
    expect_colors(t_, "before the write", old, texels, t_.download(before));
    expect_colors(t_, "after the write and a fence", image, texels, t_.download(after));
}

} // namespace clconform::memory
