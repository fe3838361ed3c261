// Kernels with as many arguments, and as large ones, as the device allows.

#include "harness/claims.hpp"
#include "harness/image_format.hpp"

#include <algorithm>
#include <numeric>

namespace clconform {
namespace {

constexpr auto kSpec = "api:device-queries-table api:clSetKernelArg";
constexpr Type kUint{Scalar::u32};

/// `pattern` for each index below `count`, which it names as {0}.
std::string repeated(std::string_view pattern, size_t count)
{
    std::string text;
    for (size_t i = 0; i < count; ++i)
        text += fmt::format(fmt::runtime(pattern), i);
    return text;
}

size_t parameter_bytes(const Device &device) { return device.info<size_t>(CL_DEVICE_MAX_PARAMETER_SIZE); }

size_t most_arguments(const Device &device)
{
    return !device.is_embedded() && parameter_bytes(device) == 1024 ? 128 : 255;
}

/// How many objects a kernel can take besides `others`. Each is reckoned as a 64-bit pointer.
size_t most_objects(const Device &device, cl_device_info limit, size_t others)
{
    const size_t room = std::min(most_arguments(device), parameter_bytes(device) / sizeof(cl_ulong));
    return std::min<size_t>(device.info<cl_uint>(limit), room - others);
}

/// One work-item, in the one local size that every device has.
const Range kOneItem{{1}, {1}};

REGISTER_TEST(limit_argument_count, .spec = kSpec,
              .rule = "A kernel receives as many arguments as CL_DEVICE_MAX_PARAMETER_SIZE allows.")
{
    // Pairs, so that the bytes run out together with the count on a device with the least size.
    const Type type = kUint.with_width(2);
    const size_t count = std::min(most_arguments(t.device()), parameter_bytes(t.device()) / type.size()) - 1;
    const Kernel kernel =
        t.kernel(fmt::format("kernel void entry(global uint2 *out{})\n{{\n{}}}", repeated(", uint2 a{0}", count),
                             repeated("    out[{0}] = a{0};\n", count)));
    const Values values(type, t.random().bytes(count * type.size()));
    const Buffer out = t.poisoned_like(values);
    Arguments arguments{out};
    for (size_t i = 0; i < count; ++i)
        arguments.emplace_back(std::array{values.get<cl_uint>(i, 0), values.get<cl_uint>(i, 1)});
    t.run(kernel, kOneItem, arguments);
    t.expect_contents(out, values);
}

constexpr auto kLargeArgument = R"cl(
typedef struct { uint words[COUNT]; } OWN(Block);
kernel void entry(global uint *out, OWN(Block) block)
{
    for (uint i = 0; i < COUNT; ++i)
        out[i] = block.words[i];
})cl";

REGISTER_TEST(limit_argument_size, .spec = kSpec,
              .rule = "A kernel receives arguments that fill CL_DEVICE_MAX_PARAMETER_SIZE.")
{
    // A larger structure would strain the private memory into which a compiler may copy it.
    const size_t bytes = std::min<size_t>(parameter_bytes(t.device()), 64 * 1024);
    const size_t count = (bytes - sizeof(cl_ulong)) / sizeof(cl_uint);
    const Kernel kernel = t.kernel(kLargeArgument, {{"COUNT", count}});
    const Values values(kUint, t.random().bytes(count * sizeof(cl_uint)));
    const Buffer out = t.poisoned_like(values);
    t.run(kernel, kOneItem, {out, values});
    t.expect_contents(out, values);
}

REGISTER_TEST(limit_constant_arguments, .spec = kSpec,
              .rule = "A kernel reads each of CL_DEVICE_MAX_CONSTANT_ARGS arguments in constant memory.")
{
    const size_t count = most_objects(t.device(), CL_DEVICE_MAX_CONSTANT_ARGS, 1);
    const Kernel kernel =
        t.kernel(fmt::format("kernel void entry(global uint *out{})\n{{\n{}}}",
                             repeated(", constant uint *a{0}", count), repeated("    out[{0}] = *a{0};\n", count)));
    Values values(kUint, t.random().bytes(count * sizeof(cl_uint)));
    const Buffer out = t.poisoned_like(values);
    Arguments arguments{out};
    for (size_t i = 0; i < count; ++i)
        arguments.emplace_back(t.keep(CL_CREATE(clCreateBuffer, t.context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                                sizeof(cl_uint), &values.bytes()[i * sizeof(cl_uint)])));
    t.run(kernel, kOneItem, arguments);
    t.expect_contents(out, values);
}

/// A row of texels whose red channels are `reds`.
template <class Channel>
cl_mem row_image(Test &t, cl_mem_flags flags, const std::vector<Channel> &reds)
{
    const cl_image_format format{CL_RGBA, std::is_floating_point_v<Channel> ? CL_FLOAT : CL_UNSIGNED_INT32};
    const cl_image_desc descriptor = ImageShape{CL_MEM_OBJECT_IMAGE2D, {reds.size(), 1, 1}}.descriptor();
    std::vector<Channel> texels(4 * reds.size());
    for (size_t i = 0; i < reds.size(); ++i)
        texels[4 * i] = reds[i];
    return t.keep(
        CL_CREATE(clCreateImage, t.context(), flags | CL_MEM_COPY_HOST_PTR, &format, &descriptor, texels.data()));
}

REGISTER_TEST(limit_samplers, .spec = kSpec, .rule = "A kernel reads through each of CL_DEVICE_MAX_SAMPLERS samplers.",
              .needs = {needs::images()})
{
    struct Mode {
        cl_addressing_mode addressing;
        /// What it reads at x = 1.3125 of the eight texels below.
        float red;
    };
    // All are normalized, since the samplers of one image must agree in that. Their number is odd, so that slots which
    // wrap at a power of 2 get another mode.
    constexpr Mode kModes[] = {{CL_ADDRESS_CLAMP_TO_EDGE, 8}, {CL_ADDRESS_REPEAT, 3}, {CL_ADDRESS_MIRRORED_REPEAT, 6}};
    const size_t count =
        std::min(most_objects(t.device(), CL_DEVICE_MAX_SAMPLERS, 2), t.by_level<size_t>(16, 255, 255));
    const Kernel kernel =
        t.kernel(fmt::format("kernel void entry(global float *out, read_only image2d_t image{})\n{{\n{}}}",
                             repeated(", sampler_t s{0}", count),
                             repeated("    out[{0}] = read_imagef(image, s{0}, (float2)(1.3125f, 0.5f)).x;\n", count)));
    const Buffer out = t.poisoned({Scalar::f32}, count);
    Arguments arguments{out, row_image<float>(t, CL_MEM_READ_ONLY, {1, 2, 3, 4, 5, 6, 7, 8})};
    std::vector<float> expected;
    for (size_t i = 0; i < count; ++i) {
        const Mode &mode = kModes[i % std::size(kModes)];
        arguments.emplace_back(
            t.keep(CL_CREATE(clCreateSampler, t.context(), CL_TRUE, mode.addressing, CL_FILTER_NEAREST)));
        expected.push_back(mode.red);
    }
    t.run(kernel, kOneItem, arguments);
    t.expect_contents(out, expected);
}

struct ImageAccess {
    const char *name;
    cl_device_info limit;
    cl_mem_flags flags;
    /// Swaps what it may of image {0} and `data[{0}]`.
    const char *statement;
    Needs needs;
};

const ImageAccess kImageAccesses[] = {
    {"read_only",
     CL_DEVICE_MAX_READ_IMAGE_ARGS,
     CL_MEM_READ_ONLY,
     "data[{0}] = read_imageui(a{0}, at).x;",
     {needs::images()}},
    {"write_only",
     CL_DEVICE_MAX_WRITE_IMAGE_ARGS,
     CL_MEM_WRITE_ONLY,
     "write_imageui(a{0}, at, (uint4)(data[{0}]));",
     {needs::images()}},
    {"read_write",
     CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS,
     CL_MEM_READ_WRITE,
     "{{ uint old = read_imageui(a{0}, at).x; write_imageui(a{0}, at, (uint4)(data[{0}])); data[{0}] = old; }}",
     {needs::that("full-profile read-write images",
                  [](const Device &device) { return claims::read_write_images(device) && !device.is_embedded(); })}},
};

REGISTER_TEST_OVER(limit_image_arguments, access, kImageAccesses, .spec = kSpec,
                   .rule = "A kernel takes as many image arguments of one access as the device allows.")
{
    const size_t count = most_objects(t.device(), access.limit, 1);
    // Each use is slow to compile on a CPU, and the basic area has kernels that read or write every image.
    const size_t stride = t.by_level(64, 32, 1);
    std::vector<cl_uint> in_buffer(count), in_images(count);
    std::iota(in_buffer.begin(), in_buffer.end(), 1000);
    std::iota(in_images.begin(), in_images.end(), 2000);
    std::vector<cl_uint> buffer_after = in_buffer, images_after = in_images;
    std::string uses;
    for (size_t i = (count - 1) % stride; i < count; i += stride) {
        uses += "    " + fmt::format(fmt::runtime(access.statement), i) + "\n";
        if (access.flags != CL_MEM_WRITE_ONLY)
            buffer_after[i] = in_images[i];
        if (access.flags != CL_MEM_READ_ONLY)
            images_after[i] = in_buffer[i];
    }
    const Kernel kernel =
        t.kernel(fmt::format("kernel void entry(global uint *data{})\n{{\n    const int2 at = 0;\n{}}}",
                             repeated(fmt::format(", {} image2d_t a{{0}}", access.name), count), uses));
    const Buffer data = t.upload(in_buffer);
    std::vector<cl_mem> images;
    Arguments arguments{data};
    for (size_t i = 0; i < count; ++i)
        arguments.emplace_back(images.emplace_back(row_image<cl_uint>(t, access.flags, {in_images[i]})));
    t.run(kernel, kOneItem, arguments);

    t.expect_contents(data, buffer_after);
    Values reds(kUint, count);
    for (size_t i = 0; i < count; ++i) {
        std::array<cl_uint, 4> texel{};
        CL_CHECK(clEnqueueReadImage(t.queue(), images[i], CL_TRUE, Size3{}.data(), Size3{1, 1, 1}.data(), 0, 0,
                                    texel.data(), 0, nullptr, nullptr));
        reds.set(i, 0, texel[0]);
    }
    t.expect_values(reds, images_after);
}

} // namespace
} // namespace clconform
