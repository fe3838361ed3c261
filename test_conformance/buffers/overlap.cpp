// Copies within one allocation, at every distance around the one at which their regions meet.

#include "common.hpp"
#include "harness/limits.hpp"
#include "harness/memory_bench.hpp"

#include <algorithm>

namespace clconform::memory {
namespace {

constexpr auto kSpec =
    "api:check-copy-overlap api:clEnqueueCopyBuffer api:clEnqueueCopyBufferRect api:clEnqueueCopyImage";
constexpr auto kRule = "A copy whose regions share a byte gives CL_MEM_COPY_OVERLAP and changes nothing. One whose "
                       "regions do not, however close they lie, is carried out.";

/// A box that stays in the middle of a grid, while another takes every place in it.
constexpr Size3 kGrid{9, 6, 6}, kBox{3, 2, 2}, kMiddle{3, 2, 2};

struct Outcome {
    const char *name;
    bool do_overlap;
};

constexpr Outcome kOutcomes[] = {{"apart", false}, {"overlapping", true}};

/// The places, of the box in `grid`, that have this outcome with the box at `middle`.
std::vector<Size3> places(const Outcome &outcome, const Size3 &grid, const Size3 &box, const Size3 &middle)
{
    std::vector<Size3> all;
    for (size_t i = 0; i < volume(grid); ++i) {
        const Size3 at{i % grid[0], i / grid[0] % grid[1], i / grid[0] / grid[1]};
        bool fits = true, overlaps = true;
        for (size_t axis = 0; axis < at.size(); ++axis) {
            fits &= at[axis] + box[axis] <= grid[axis];
            overlaps &= at[axis] < middle[axis] + box[axis] && middle[axis] < at[axis] + box[axis];
        }
        if (fits && overlaps == outcome.do_overlap)
            all.push_back(at);
    }
    return all;
}

void expect_outcome(Bench &bench, const Outcome &outcome)
{
    if (outcome.do_overlap)
        bench.expect_refusals({CL_MEM_COPY_OVERLAP});
}

/// The same bytes in two objects, or twice in one, from the given offsets on.
struct Pair {
    const ModelBuffer *a, *b;
    size_t a_start = 0, b_start = 0;
};

struct Relation {
    const char *name;
    Pair (*create)(MemoryModel &, size_t size, size_t alignment);
};

Pair one_buffer(MemoryModel &model, size_t size, size_t)
{
    const ModelBuffer &buffer = model.buffer(size);
    return {&buffer, &buffer};
}

Pair one_sub_buffer(MemoryModel &model, size_t size, size_t alignment)
{
    const ModelBuffer &part = model.sub_buffer(model.buffer(alignment + size), alignment, size);
    return {&part, &part};
}

Pair siblings(MemoryModel &model, size_t size, size_t alignment)
{
    // A whole number of slices, so that both see the grid alike.
    const size_t gap = alignment * kGrid[0] * kGrid[1];
    const ModelBuffer &parent = model.buffer(alignment + gap + size);
    return {&model.sub_buffer(parent, alignment, gap + size), &model.sub_buffer(parent, alignment + gap, size), gap, 0};
}

constexpr Relation kRelations[] = {{"buffer", one_buffer}, {"sub_buffer", one_sub_buffer}, {"siblings", siblings}};

struct Shape {
    const char *name;
    Size3 grid, box, middle;
};

constexpr Shape kShapes[] = {{"range", {40, 1, 1}, {12, 1, 1}, {14}}, {"rect", kGrid, kBox, kMiddle}};

MemoryCommand copy_between(const Shape &shape, const Pair &pair, const Size3 &in_a, const Size3 &in_b)
{
    if (shape.grid[1] == 1)
        return CopyBuffer{pair.a, pair.b, pair.a_start + in_a[0], pair.b_start + in_b[0], shape.box[0]};
    const auto place = [](Size3 origin, size_t start) {
        origin[2] += start / (kGrid[0] * kGrid[1]);
        return Placement{origin, kGrid[0], kGrid[0] * kGrid[1]};
    };
    return CopyBufferRect{pair.a, pair.b, place(in_a, pair.a_start), place(in_b, pair.b_start), shape.box};
}

/// A copy between sub-buffers that overlap is left open unless its regions do.
auto defined_copies()
{
    return only(combine(kShapes, kRelations, kOutcomes), [](const auto &row) {
        return std::get<Relation>(row).create != siblings || std::get<Outcome>(row).do_overlap;
    });
}

REGISTER_TEST_OVER(buffer_overlap, row, defined_copies(), .spec = kSpec, .rule = kRule)
{
    const auto &[shape, relation, outcome] = row;
    Bench bench(t);
    const Pair forth = relation.create(bench.model, volume(shape.grid), base_alignment(t.device()));
    const Pair back{forth.b, forth.a, forth.b_start, forth.a_start};
    expect_outcome(bench, outcome);
    for (const Size3 &at : places(outcome, shape.grid, shape.box, shape.middle)) {
        bench.run(copy_between(shape, forth, shape.middle, at));
        bench.run(copy_between(shape, back, at, shape.middle));
        if (t.has_failed() || !bench.check())
            return;
        // Copy upon copy would leave the same few bytes everywhere.
        t.random().fill(forth.a->expected);
        bench.model.upload(*forth.a);
    }
}

REGISTER_TEST_OVER(
    copy_between_neighbours, shape, kShapes, .spec = kSpec,
    .rule = "Sub-buffers that only touch do not overlap, so a copy between them is carried out even at equal offsets.")
{
    Bench bench(t);
    const size_t size = base_alignment(t.device()) * 8;
    const ModelBuffer &parent = bench.model.buffer(3 * size);
    const ModelBuffer *const middle = &bench.model.sub_buffer(parent, size, size);
    for (const size_t origin : {size_t{0}, 2 * size}) {
        const ModelBuffer *const neighbour = &bench.model.sub_buffer(parent, origin, size);
        bench.run(copy_between(shape, {middle, neighbour}, shape.middle, shape.middle));
        bench.check();
        if (shape.grid[1] == 1)
            bench.run(CopyBuffer{neighbour, middle, 0, 0, size});
        else
            bench.run(CopyBufferRect{neighbour, middle, {}, {}, {size / 8, 4, 2}});
        bench.check();
    }
}

REGISTER_TEST(
    rect_overlap_across_rows, .spec = kSpec,
    .rule = "Rectangles overlap if they share a byte, also where one runs on past the end of a row or a slice.")
{
    constexpr size_t kRow = 8, kSlice = 32;
    constexpr Size3 kRegion{4, 2, 2};
    Bench bench(t);
    const ModelBuffer &buffer = bench.model.buffer(8 * kSlice);
    const auto copy = [&](const Size3 &from, const Size3 &to) {
        bench.run(CopyBufferRect{&buffer, &buffer, {from, kRow, kSlice}, {to, kRow, kSlice}, kRegion});
    };
    copy({6, 0, 0}, {0, 0, 4});
    bench.expect_refusals({CL_MEM_COPY_OVERLAP});
    copy({6, 0, 0}, {0, 2, 0});
    copy({0, 3, 0}, {0, 0, 2});
    copy({kSlice, 0, 0}, {0, 0, 1});
    if (!t.has_failed())
        bench.check();
}

REGISTER_TEST_OVER(image_overlap, row, combine(kImageTypes, kOutcomes), .spec = kSpec, .rule = kRule,
                   .needs = {needs::images()})
{
    const auto &[type, outcome] = row;
    if (!has_images_of(t, type.type) && t.device().is_embedded())
        t.skip("the device has no images of this type");
    Bench bench(t);
    const ModelImage &image = bench.model.image(type.shape(kGrid), {});
    const Size3 box = type.shape(kBox).extent;
    Size3 middle{};
    std::copy_n(kMiddle.begin(), type.coordinates, middle.begin());
    expect_outcome(bench, outcome);
    for (const Size3 &at : places(outcome, image.shape.extent, box, middle)) {
        bench.run(CopyImage{&image, &image, middle, at, box});
        if (t.has_failed() || !bench.check())
            return;
    }
}

} // namespace
} // namespace clconform::memory
