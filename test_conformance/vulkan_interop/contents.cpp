#include "harness/hold.hpp"
#include "imports.hpp"

#include <algorithm>

namespace clconform {
namespace {

constexpr auto kSpec = "api:acquiring-external-memory api:external-memory-handle-types";
constexpr VkMemoryPropertyFlags kMappable = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;

constexpr vulkan::Placement kPlacements[] = {
    {"plain"},
    kDeviceLocal,
    {"dedicated", kDeviceLocal.properties, true},
    {"host_visible", kMappable},
    {"host_cached", kMappable | VK_MEMORY_PROPERTY_HOST_CACHED_BIT},
    {"device_local_host_visible", kDeviceLocal.properties | kMappable},
};

/// Less than a word, a page, and past the 2 MiB in which GPUs often allocate.
constexpr size_t kSizes[] = {3, 4096, (2U << 20U) + 260};

constexpr auto kInvert = R"cl(
void entry(global uchar *bytes)
{
    bytes[get_global_id(0)] ^= 0xFF;
})cl";

REGISTER_TEST_OVER(buffer_contents, row, combine(kPlacements, kSizes, memory_kinds()), .spec = kSpec,
                   .rule = "An imported buffer is Vulkan's memory, whatever its size and its memory type.",
                   .needs = needs_memory_import())
{
    const auto &[placement, size, kind] = row;
    const Kernel invert = t.kernel(kInvert);
    if (size > t.device().info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE))
        t.skip(fmt::format("needs buffers of {} bytes", size));
    Exported &exported = t.keep(Exported(t, kind, size, placement));
    const cl_mem memory = t.keep(exported.import());
    exported.expect_shared_with(t.queue(), memory);

    acquire(t, t.queue(), {memory});
    t.run(invert, size, {memory});
    release(t, t.queue(), {memory});
    drain(t.queue());
    for (std::byte &byte : exported.contents)
        byte = ~byte;
    exported.expect_in_vulkan();
}

/// A command on part of an acquired buffer, which it also applies to the expected contents.
struct BufferCommand {
    const char *name;
    cl_mem_flags flags;
    void (*run)(Test &, cl_mem memory, size_t offset, std::span<std::byte> part);
};

void map_part(Test &t, cl_mem memory, size_t offset, std::span<std::byte> part)
{
    void *const address = CL_RESULT(clEnqueueMapBuffer, t.queue(), memory, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, offset,
                                    part.size(), 0, nullptr, nullptr);
    const std::span mapped(static_cast<std::byte *>(address), part.size());
    t.expect_bytes("the mapped region", mapped, part);
    t.random().fill(part);
    std::ranges::copy(part, mapped.begin());
    CL_CHECK(clEnqueueUnmapMemObject(t.queue(), memory, address, 0, nullptr, nullptr));
}

void fill_part(Test &t, cl_mem memory, size_t offset, std::span<std::byte> part)
{
    const Bytes pattern = t.random().bytes(4);
    CL_CHECK(clEnqueueFillBuffer(t.queue(), memory, pattern.data(), 4, offset, part.size(), 0, nullptr, nullptr));
    for (size_t i = 0; i < part.size(); ++i)
        part[i] = pattern[i % 4];
}

void copy_into_part(Test &t, cl_mem memory, size_t offset, std::span<std::byte> part)
{
    const Values source = t.samples(type_of<cl_uchar>(), part.size());
    CL_CHECK(clEnqueueCopyBuffer(t.queue(), t.upload(source), memory, 0, offset, part.size(), 0, nullptr, nullptr));
    std::ranges::copy(source.bytes(), part.begin());
}

void copy_from_part(Test &t, cl_mem memory, size_t offset, std::span<std::byte> part)
{
    const Buffer out = t.poisoned(type_of<cl_uchar>(), part.size());
    CL_CHECK(clEnqueueCopyBuffer(t.queue(), memory, out, offset, 0, part.size(), 0, nullptr, nullptr));
    t.expect_bytes("the copy", t.download(out).bytes(), part);
}

constexpr BufferCommand kCommands[] = {
    {"map", CL_MEM_READ_WRITE, map_part},
    {"fill", CL_MEM_READ_WRITE, fill_part},
    {"copy_into_write_only", CL_MEM_WRITE_ONLY, copy_into_part},
    {"copy_from_read_only", CL_MEM_READ_ONLY, copy_from_part},
};

REGISTER_TEST_OVER(buffer_commands, command, kCommands, .spec = kSpec,
                   .rule = "A command on part of an imported buffer acts on those bytes of Vulkan's, and no others.",
                   .needs = needs_memory_import())
{
    Exported &exported = t.keep(Exported(t, first_memory_kind(t), 20000));
    const cl_mem memory = t.keep(exported.import(nullptr, command.flags));
    for (const size_t offset : {4100, 12}) {
        exported.write_in_vulkan();
        acquire(t, t.queue(), {memory});
        command.run(t, memory, offset, std::span(exported.contents).subspan(offset, 9000));
        release(t, t.queue(), {memory});
        drain(t.queue());
        exported.expect_in_vulkan();
    }
}

struct FormatRow {
    ImageFormat format;
    VkFormat in_vulkan;
    std::string name = format.name();
};

std::vector<FormatRow> format_rows()
{
    struct Family {
        cl_channel_type type;
        VkFormat r, rg, rgba;
    };
#define FAMILY(type, bits, kind)                                                                                       \
    Family                                                                                                             \
    {                                                                                                                  \
        type, VK_FORMAT_R##bits##_##kind, VK_FORMAT_R##bits##G##bits##_##kind,                                         \
            VK_FORMAT_R##bits##G##bits##B##bits##A##bits##_##kind                                                      \
    }
    constexpr Family kFamilies[] = {
        FAMILY(CL_UNORM_INT8, 8, UNORM),   FAMILY(CL_UNORM_INT16, 16, UNORM),   FAMILY(CL_SNORM_INT8, 8, SNORM),
        FAMILY(CL_SNORM_INT16, 16, SNORM), FAMILY(CL_UNSIGNED_INT8, 8, UINT),   FAMILY(CL_UNSIGNED_INT16, 16, UINT),
        FAMILY(CL_SIGNED_INT8, 8, SINT),   FAMILY(CL_UNSIGNED_INT32, 32, UINT), FAMILY(CL_SIGNED_INT16, 16, SINT),
        FAMILY(CL_SIGNED_INT32, 32, SINT), FAMILY(CL_HALF_FLOAT, 16, SFLOAT),   FAMILY(CL_FLOAT, 32, SFLOAT),
    };
#undef FAMILY
    std::vector<FormatRow> rows{
        {{CL_BGRA, CL_UNORM_INT8}, VK_FORMAT_B8G8R8A8_UNORM},
        {{CL_BGRA, CL_SNORM_INT8}, VK_FORMAT_B8G8R8A8_SNORM},
        {{CL_BGRA, CL_UNSIGNED_INT8}, VK_FORMAT_B8G8R8A8_UINT},
        {{CL_BGRA, CL_SIGNED_INT8}, VK_FORMAT_B8G8R8A8_SINT},
        {{CL_sRGBA, CL_UNORM_INT8}, VK_FORMAT_R8G8B8A8_SRGB},
        {{CL_sBGRA, CL_UNORM_INT8}, VK_FORMAT_B8G8R8A8_SRGB},
        {{CL_RGB, CL_UNORM_SHORT_565}, VK_FORMAT_R5G6B5_UNORM_PACK16},
    };
    for (const Family &family : kFamilies) {
        rows.push_back({{CL_R, family.type}, family.r});
        rows.push_back({{CL_RG, family.type}, family.rg});
        rows.push_back({{CL_RGBA, family.type}, family.rgba});
    }
    return rows;
}

struct Tiling {
    const char *name;
    bool is_linear;
};

constexpr Tiling kTilings[] = {{"linear", true}, {"optimal", false}};

constexpr auto kReadTexels = R"cl(
kernel void entry(read_only IMAGE image, global T *colors)
{
    const int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
    colors[at.x + get_global_size(0) * (at.y + get_global_size(1) * at.z)] = READ(image, at.AT);
})cl";

REGISTER_TEST_OVER(image_contents, row, combine(kTilings, image_dimensions(), format_rows()), .spec = kSpec,
                   .rule = "An imported image has Vulkan's texels, for transfers and for kernels.",
                   .needs = needs_image_import(), .batch = 512)
{
    const auto &[tiling, dimensions, format_row] = row;
    const ImageFormat &format = format_row.format;
    const Type color{format.color_scalar(), 4};
    std::vector<Define> defines = image_defines(dimensions);
    defines.emplace_back("T", color);
    defines.emplace_back("READ", color.is_float()            ? "read_imagef"
                                 : color.is_signed_integer() ? "read_imagei"
                                                             : "read_imageui");
    const Kernel read = t.kernel(kReadTexels, defines);

    // No size is a multiple of a tile.
    const ImageShape shape = dimensions.shape({75, 19, 3});
    Exported &exported =
        t.keep(Exported(t, first_memory_kind(t), {shape, format, format_row.in_vulkan, tiling.is_linear}));
    const cl_mem image = t.keep(exported.import());
    exported.expect_shared_with(t.queue(), image);

    exported.write_in_vulkan();
    const Buffer out = t.poisoned(color, volume(shape.extent));
    acquire(t, t.queue(), {image});
    t.run(read, Range{{shape.extent.begin(), shape.extent.end()}}, {image, out});
    release(t, t.queue(), {image});
    // Encoded again, a colour that was read within the allowed error is the texel.
    const Values colors = t.download(out);
    Bytes texels;
    for (size_t i = 0; i < colors.size(); ++i)
        std::ranges::copy(
            format.encode({colors.number(i, 0), colors.number(i, 1), colors.number(i, 2), colors.number(i, 3)}),
            std::back_inserter(texels));
    t.expect_bytes("the texels that a kernel reads", texels, exported.contents);
}

} // namespace
} // namespace clconform
