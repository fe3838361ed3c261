// Kernels that take several images, and images that pass from one launch to the next.

#include "harness/memory_model.hpp"

#include <algorithm>

namespace clconform::memory {
namespace {

constexpr ImageShape kShape{CL_MEM_OBJECT_IMAGE2D, {7, 5, 1}};
constexpr ImageFormat kBytesFormat{CL_RGBA, CL_UNSIGNED_INT8};
const Range kRange{{kShape.extent[0], kShape.extent[1]}, {1, 1}};

/// As many images as the limit and the room for parameters allow, beside one more argument.
size_t most_images(const Device &device, cl_device_info limit)
{
    return std::min<size_t>(device.info<cl_uint>(limit),
                            device.info<size_t>(CL_DEVICE_MAX_PARAMETER_SIZE) / sizeof(cl_ulong) - 1);
}

/// A kernel with `count` images and then `out`, and a statement for each image, in which `#` is its number.
std::string source_with(size_t count, std::string_view access, const std::string &statement)
{
    std::string parameters, statements;
    for (size_t i = 0; i < count; ++i) {
        parameters += fmt::format("{} image2d_t image{}, ", access, i);
        statements += "    " + replace_all(statement, "#", std::to_string(i)) + "\n";
    }
    return fmt::format("kernel void entry({}global uint4 *data)\n{{\n"
                       "    const int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
                       "    const size_t count = get_global_size(0) * get_global_size(1);\n"
                       "    data += at.y * get_global_size(0) + at.x;\n{}}}",
                       parameters, statements);
}

Color color_at(const ModelImage &image, size_t index)
{
    const size_t size = image.format.element_size();
    return image.format.decode(image.expected.subspan(index * size, size));
}

struct Readers {
    const char *name;
    std::vector<cl_channel_type> types;
    bool is_at_limit = false;
};

const Readers kReaders[] = {
    {"one_format", {CL_UNORM_INT8}},
    {"mixed_formats", {CL_UNORM_INT8, CL_UNORM_INT16, CL_HALF_FLOAT, CL_FLOAT}},
    {"at_limit", {CL_UNORM_INT8}, true},
};

REGISTER_TEST_OVER(image_arguments_read, readers, kReaders,
                   .spec = "api:clSetKernelArg c:built-in-image-read-functions",
                   .rule = "A kernel reads each of its image arguments, up to CL_DEVICE_MAX_READ_IMAGE_ARGS of them, "
                           "in that image's own format.",
                   .needs = {needs::images()})
{
    const size_t limit = most_images(t.device(), CL_DEVICE_MAX_READ_IMAGE_ARGS), texels = volume(kShape.extent);
    const size_t count = readers.is_at_limit ? limit : std::min<size_t>(limit, 8);
    // Every format holds a multiple of 1/255 closely enough to give that multiple back.
    const Kernel kernel = t.kernel(
        source_with(count, "read_only", "data[# * count] = convert_uint4_rte(255 * read_imagef(image#, at));"));
    MemoryModel model(t);
    Arguments arguments;
    Values expected(type_of<cl_uint>(4), count * texels);
    for (size_t i = 0; i < count; ++i) {
        const ModelImage &image =
            model.image(kShape, {CL_RGBA, readers.types[i % readers.types.size()]}, CL_MEM_READ_ONLY);
        for (size_t texel = 0; texel < texels; ++texel) {
            Color color{};
            for (size_t lane = 0; lane < color.size(); ++lane) {
                expected.set_bits(i * texels + texel, lane, t.random().below(256));
                color[lane] = expected.number(i * texels + texel, lane) / 255;
            }
            std::ranges::copy(image.format.encode(color), &image.expected[texel * image.format.element_size()]);
        }
        model.upload(image);
        arguments.emplace_back(image);
    }
    const Buffer out = t.poisoned_like(expected);
    arguments.emplace_back(out);
    t.run(kernel, kRange, arguments);
    t.expect_contents(out, expected);
}

REGISTER_TEST(image_arguments_write, .spec = "api:clSetKernelArg c:built-in-image-write-functions",
              .rule = "A kernel writes each of its image arguments, up to CL_DEVICE_MAX_WRITE_IMAGE_ARGS of them.",
              .needs = {needs::images()})
{
    const size_t count = most_images(t.device(), CL_DEVICE_MAX_WRITE_IMAGE_ARGS), texels = volume(kShape.extent);
    const Kernel kernel = t.kernel(source_with(count, "write_only", "write_imageui(image#, at, data[# * count]);"));
    MemoryModel model(t);
    Arguments arguments;
    Values colors(type_of<cl_uint>(4), count * texels);
    for (size_t i = 0; i < count; ++i) {
        const ModelImage &image = model.image(kShape, kBytesFormat, CL_MEM_WRITE_ONLY | CL_MEM_COPY_HOST_PTR);
        t.random().fill(image.expected);
        for (size_t byte = 0; byte < image.size(); ++byte)
            colors.set_bits(i * texels + byte / 4, byte % 4, static_cast<uint8_t>(image.expected[byte]));
        arguments.emplace_back(image);
    }
    const Buffer data = t.upload(colors);
    arguments.emplace_back(data);
    t.run(kernel, kRange, arguments);
    model.check();
}

/// It reads the running result one texel to the right, so each pass needs the whole of the pass before it.
constexpr auto kPass = R"cl(
kernel void entry(read_only image2d_t so_far, read_only image2d_t next, write_only image2d_t result, sampler_t sampler)
{
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    const int2 right = (int2)((at.x + 1) % get_image_width(so_far), at.y);
    write_imagef(result, at, fabs(read_imagef(so_far, sampler, PLACE(right)) - read_imagef(next, sampler, PLACE(at))));
})cl";

struct Coordinates {
    const char *name, *place;
    cl_bool is_normalized = CL_FALSE;
};

constexpr Coordinates kCoordinates[] = {
    {"integer", "(at)"},
    {"float", "(convert_float2(at) + 0.5f)"},
    {"normalized", "((convert_float2(at) + 0.5f) / convert_float2(get_image_dim(next)))", CL_TRUE},
};

void apply_pass(const ModelImage &so_far, const ModelImage &next, const ModelImage &result)
{
    const size_t width = kShape.extent[0];
    for (size_t i = 0; i < volume(kShape.extent); ++i) {
        Color color = color_at(so_far, i / width * width + (i + 1) % width);
        std::ranges::transform(color, color_at(next, i), color.begin(),
                               [](double a, double b) { return std::abs(a - b); });
        std::ranges::copy(result.format.encode(color), result.texel({i % width, i / width, 0}).begin());
    }
}

REGISTER_TEST_OVER(image_passes, coordinates, kCoordinates, .spec = "api:clSetKernelArg api:clEnqueueNDRangeKernel",
                   .rule = "Each launch keeps the images that were its arguments when it was enqueued, and reads what "
                           "the launch before it wrote.",
                   .needs = {needs::images()})
{
    const Kernel kernel = t.kernel(kPass, {{"PLACE(at)", coordinates.place}});
    MemoryModel model(t);
    const ModelImage *so_far = &model.image(kShape, {}), *result = &model.image(kShape, {});
    std::vector<const ModelImage *> inputs(8);
    std::ranges::generate(inputs, [&] { return &model.image(kShape, {}, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR); });
    cl_sampler sampler = t.keep(CL_CREATE(clCreateSampler, t.context(), coordinates.is_normalized,
                                          CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST));
    cl_kernel built = kernel;

    // Nothing runs until all arguments have been overwritten.
    Gate &gate = t.gate();
    CL_CHECK(clEnqueueBarrierWithWaitList(t.queue(), 1, gate.address(), nullptr));
    for (const ModelImage *next : inputs) {
        t.run(built, kRange, {*so_far, *next, *result, sampler});
        apply_pass(*so_far, *next, *result);
        std::swap(so_far, result);
    }
    gate.open();
    model.check();
}

} // namespace
} // namespace clconform::memory
