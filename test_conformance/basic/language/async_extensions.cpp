#include "harness/language/lanes.hpp"
#include "language/shapes.hpp"

namespace clconform::language {
namespace {

constexpr Type kByte{Scalar::u8};
const Shape kShape{"", {3}, {24}};

// One side of the copy is the group's part of `far`. The other is a tile, which is loaded from `near` and saved to it.
constexpr auto kBlockCopy = R"cl(
kernel void entry(global uchar *near, global uchar *far, local uchar *tile, uint tile_size, uint far_size, uint4 block,
                  uint4 from, uint4 to)
{
    near += GROUP_INDEX * tile_size;
    far += GROUP_INDEX * far_size;
    for (uint k = LOCAL_INDEX; k < tile_size; k += GROUP_ITEMS)
        tile[k] = near[k];
    barrier(CLK_LOCAL_MEM_FENCE);
#if DIMENSIONS == 2
    event_t event = async_work_group_copy_2D2D(TARGET, to.x, SOURCE, from.x, block.x, block.y, block.z, from.y, to.y, 0);
#else
    event_t event = async_work_group_copy_3D3D(TARGET, to.x, SOURCE, from.x, block.x, block.y, block.z, block.w,
                                               from.y, from.z, to.y, to.z, 0);
#endif
    wait_group_events(1, &event);
    for (uint k = LOCAL_INDEX; k < tile_size; k += GROUP_ITEMS)
        near[k] = tile[k];
})cl";

/// Laid out as the kernel's uint4 arguments are.
struct Block {
    cl_uint element_size, elements, lines, planes;
};

struct Layout {
    cl_uint offset, line, plane, size;

    /// With or without a gap before the block, after each line and after each plane, by the bits of `gaps`.
    static Layout around(const Block &block, unsigned gaps)
    {
        const cl_uint offset = (gaps & 1U) * 3, line = block.elements + (gaps & 2U);
        const cl_uint plane = line * block.lines + (gaps & 4U) / 4 * 5;
        return {offset, line, plane, (offset + plane * block.planes + 1) * block.element_size};
    }
    size_t line_start(const Block &block, size_t group, size_t z, size_t y) const
    {
        return group * size + (offset + z * plane + y * line) * block.element_size;
    }
};

void expect_block_copy(Test &t, cl_kernel kernel, bool to_local, const Block &block, const Layout &from,
                       const Layout &to)
{
    const Range range = range_of(t, kernel, kShape);
    const size_t groups = group_count(range);
    const Values source = random_values(t, kByte, groups * from.size);
    Values target = random_values(t, kByte, groups * to.size);
    const Buffer source_buffer = t.upload(source), target_buffer = t.upload(target);
    const Layout &near = to_local ? to : from, &far = to_local ? from : to;
    t.run(kernel, range,
          {to_local ? target_buffer : source_buffer, to_local ? source_buffer : target_buffer, LocalBytes{near.size},
           near.size, far.size, block, from, to});

    for (size_t group = 0; group < groups; ++group)
        for (size_t z = 0; z < block.planes; ++z)
            for (size_t y = 0; y < block.lines; ++y)
                copy_elements(target, to.line_start(block, group, z, y), source, from.line_start(block, group, z, y),
                              block.elements * block.element_size);
    const auto complaint = difference(t.download(target_buffer).bytes(), target.bytes());
    t.expect(!complaint, "{}x{}x{} elements of {} bytes; offset, line and plane {}, {}, {} to {}, {}, {}: {}",
             block.elements, block.lines, block.planes, block.element_size, from.offset, from.line, from.plane,
             to.offset, to.line, to.plane, complaint.value_or(""));
    t.expect_contents(source_buffer, source);
}

constexpr std::string_view kDimensions[] = {"2d", "3d"}, kDirections[] = {"to_local", "to_global"};

REGISTER_TEST_OVER(async_block_copy, row, combine(kDimensions, kDirections), .spec = "c:extended-async-copies",
                   .rule = "A 2D or 3D copy moves each line of elements of any size, and nothing between the lines.",
                   .needs = {needs::extension("cl_khr_extended_async_copies")})
{
    const bool is_3d = std::get<0>(row) == "3d", to_local = std::get<1>(row) == "to_local";
    const Kernel kernel = t.kernel(
        with_group_macros(kBlockCopy),
        {{"DIMENSIONS", is_3d ? 3 : 2}, {"TARGET", to_local ? "tile" : "far"}, {"SOURCE", to_local ? "far" : "tile"}});
    const unsigned layouts = is_3d ? 8 : 4;
    const auto draw = [&](size_t most) { return cl_uint(t.random().between(1, most)); };
    for (const cl_uint element_size : {1, 2, 3, 4, 5, 6, 7, 8, 13, 16, 32, 47, 64})
        for (unsigned gaps = 0; gaps < layouts * layouts; ++gaps) {
            Block block{element_size, draw(11), draw(7), is_3d ? draw(3) : 1};
            if (Layout::around(block, 7).size > local_memory_size(t.device()) / 2)
                block = {element_size, 1, 1, 1};
            expect_block_copy(t, kernel, to_local, block, Layout::around(block, gaps % layouts),
                              Layout::around(block, gaps / layouts));
        }
}

// The group has two blocks in global memory and two in local memory, numbered in that order.
constexpr auto kFencedCopies = R"cl(
#define BLOCK_0 memory
#define BLOCK_1 (memory + count)
#define BLOCK_2 tile
#define BLOCK_3 (tile + count)
#define COPY(to, from, event) async_work_group_copy(JOIN(BLOCK_, to), JOIN(BLOCK_, from), count, event)
kernel void entry(global T *memory, local T *tile, uint count)
{
    memory += GROUP_INDEX * 4 * count;
    for (uint k = LOCAL_INDEX; k < 2 * count; k += GROUP_ITEMS)
        tile[k] = memory[2 * count + k];
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t event = COPY(FIRST_TO, FIRST_FROM, 0);
    async_work_group_copy_fence(FLAGS);
    event = COPY(SECOND_TO, SECOND_FROM, event);
    wait_group_events(1, &event);
    for (uint k = LOCAL_INDEX; k < 2 * count; k += GROUP_ITEMS)
        memory[2 * count + k] = tile[k];
})cl";

struct Hazard {
    struct Copy {
        size_t to, from;
    };
    const char *name, *flags;
    Copy first, second;
};

constexpr auto kLocal = "CLK_LOCAL_MEM_FENCE", kGlobal = "CLK_GLOBAL_MEM_FENCE";
constexpr auto kBoth = "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE";

constexpr Hazard kHazards[] = {
    {"import_after_export/local", kLocal, {0, 2}, {2, 1}},   {"import_after_export/global", kGlobal, {0, 2}, {3, 0}},
    {"import_after_export/both", kBoth, {0, 2}, {2, 0}},     {"export_after_import/local", kLocal, {2, 0}, {1, 2}},
    {"export_after_import/global", kGlobal, {2, 0}, {0, 3}}, {"export_after_import/both", kBoth, {2, 0}, {0, 2}},
    {"import_after_import/local", kLocal, {2, 0}, {2, 1}},   {"export_after_export/global", kGlobal, {0, 2}, {0, 3}},
};

// The fence takes no type, and async_copy covers them all. These differ in size, which may pick a copy's path.
const Type kFencedTypes[] = {{Scalar::u8},     {Scalar::i16},    {Scalar::u8, 3},  {Scalar::f32},
                             {Scalar::u32, 2}, {Scalar::f32, 4}, {Scalar::i32, 8}, {Scalar::u64, 16}};

REGISTER_TEST_OVER(async_copy_fence, row, combine(kHazards, kFencedTypes),
                   .spec = "c:async-copies c:cl_khr_async_work_group_copy_fence",
                   .rule = "A copy after a fence starts only when those before it have finished with the memory named.",
                   .needs = {needs::extension("cl_khr_async_work_group_copy_fence")}, .batch = 33)
{
    const auto &[hazard, type] = row;
    const Kernel kernel = t.kernel(with_group_macros(kFencedCopies), {{"T", type},
                                                                      {"FLAGS", hazard.flags},
                                                                      {"FIRST_TO", hazard.first.to},
                                                                      {"FIRST_FROM", hazard.first.from},
                                                                      {"SECOND_TO", hazard.second.to},
                                                                      {"SECOND_FROM", hazard.second.from}});
    const Range range = range_of(t, kernel, kShape);
    const size_t count = std::min<size_t>(local_memory_size(t.device()) / 4 / type.size(), 301);
    Values blocks = random_values(t, type, group_count(range) * 4 * count);
    const Buffer memory = t.upload(blocks);
    t.run(kernel, range, {memory, LocalBytes{2 * count * type.size()}, cl_uint(count)});

    for (size_t group = 0; group < group_count(range); ++group)
        for (const Hazard::Copy &copy : {hazard.first, hazard.second})
            copy_elements(blocks, (4 * group + copy.to) * count, blocks, (4 * group + copy.from) * count, count);
    t.expect_contents(memory, blocks);
}

} // namespace
} // namespace clconform::language
