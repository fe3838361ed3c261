#include "harness/language/lanes.hpp"
#include "language/compile_cost.hpp"
#include "language/shapes.hpp"

#include <algorithm>

namespace clconform::language {
namespace {

constexpr auto kSpec = "c:async-copies";

// Each group fills a tile, copies into the middle of it, shows what it then holds, and copies that middle out again.
// `tiles` is volatile only so that its loops compile quickly.
// A split copy comes in two parts, which share an event on the way in, and have one each on the way out.
constexpr auto kCopy = R"cl(
#if IS_STRIDED
#define COPY(to, from, count, event) async_work_group_strided_copy(to, from, count, stride, event)
#else
#define COPY(to, from, count, event) async_work_group_copy(to, from, count, event)
#endif
kernel KERNEL_ATTRIBUTES void entry(global const T *in, volatile global STORED *tiles, global T *out, local T *tile, uint count, uint stride)
{
    const uint room = count + 2, part = IS_SPLIT ? count / 3 : count, start = GROUP_INDEX * room * stride + 1;
    tiles += GROUP_INDEX * room;
    for (uint k = LOCAL_INDEX; k < room; k += GROUP_ITEMS)
        ((local STORED *)tile)[k] = tiles[k];
    barrier(CLK_LOCAL_MEM_FENCE);

    event_t events[2];
    events[0] = COPY(tile + 1, in + start, part, 0);
    if (IS_SPLIT)
        events[0] = COPY(tile + 1 + part, in + start + part * stride, count - part, events[0]);
    wait_group_events(1, events);
    for (uint k = LOCAL_INDEX; k < room; k += GROUP_ITEMS)
        tiles[k] = ((local STORED *)tile)[k];

    events[0] = COPY(out + start, tile + 1, part, 0);
    if (IS_SPLIT)
        events[1] = COPY(out + start + part * stride, tile + 1 + part, count - part, 0);
    wait_group_events(1 + IS_SPLIT, events);
})cl";

Type as_stored(Type type) { return type.with_width(type.stored_lanes()); }

Kernel declare_copy(Test &t, Type type, bool is_strided, bool is_split = false)
{
    return t.kernel(with_group_macros(kCopy), {{"T", type},
                                               vector_hint(t, type),
                                               {"STORED", as_stored(type)},
                                               {"IS_STRIDED", int{is_strided}},
                                               {"IS_SPLIT", int{is_split}}});
}

/// The count is cut to what half of the local memory holds. Only the lanes of `type` are compared.
void expect_copies(Test &t, cl_kernel kernel, Type type, const Shape &shape, size_t count, size_t stride)
{
    const Range range = range_of(t, kernel, shape);
    const size_t room = std::min(count + 2, local_memory_size(t.device()) / 2 / type.size()),
                 groups = group_count(range);
    count = room - 2;
    const Values in = random_values(t, as_stored(type), groups * room * stride);
    Values tiles = random_values(t, in.type(), groups * room), out = random_values(t, in.type(), in.size());
    const Buffer tiles_buffer = t.upload(tiles), out_buffer = t.upload(out);
    t.run(kernel, range,
          {t.upload(in), tiles_buffer, out_buffer, LocalBytes{room * type.size()}, cl_uint(count), cl_uint(stride)});

    for (size_t group = 0; group < groups; ++group)
        for (size_t k = 0; k < count; ++k) {
            const size_t place = group * room * stride + 1 + k * stride;
            copy_elements(tiles, group * room + 1 + k, in, place);
            copy_elements(out, place, in, place);
        }
    const auto judge = [&](const char *direction, const Buffer &buffer, const Values &expected) {
        const auto complaint = difference(reinterpret(t.download(buffer), type), reinterpret(expected, type));
        t.expect(!complaint, "{} elements at stride {}, {}: {}", count, stride, direction, complaint.value_or(""));
    };
    judge("global to local", tiles_buffer, tiles);
    judge("local to global", out_buffer, out);
    t.progress();
}

const Shape kUsualShape{"", {3}, {24}};

REGISTER_TEST_OVER(async_copy, type, vectors_of(kAllScalars), .spec = kSpec,
                   .rule = "async_work_group_copy moves exactly the elements named, in either direction.", .batch = 33)
{
    const Kernel kernel = declare_copy(t, type, false);
    for (const size_t count : {1, 13, 72, t.by_level(101, 401, 1 << 20)})
        expect_copies(t, kernel, type, kUsualShape, count, 1);
}

REGISTER_TEST_OVER(async_strided_copy, type, vectors_of(kAllScalars), .spec = kSpec,
                   .rule = "async_work_group_strided_copy gathers from global memory or scatters to it, and leaves the "
                           "elements between alone.",
                   .batch = 33)
{
    const Kernel kernel = declare_copy(t, type, true);
    const size_t many = t.by_level(41, 101, 1 << 16);
    for (const auto &[count, stride] : {std::pair<size_t, size_t>{many, 1}, {many, 3}, {72, 4}, {13, 5}, {2, 67}})
        expect_copies(t, kernel, type, kUsualShape, count, stride);
}

REGISTER_TEST(async_copy_fourth_lane, .spec = kSpec,
              .rule = "A 3-vector is copied as a 4-vector is, with the lane that pads it.")
{
    const Type type{Scalar::i32, 3};
    const Kernel plain = declare_copy(t, type, false), strided = declare_copy(t, type, true);
    expect_copies(t, plain, as_stored(type), kUsualShape, 13, 1);
    expect_copies(t, strided, as_stored(type), kUsualShape, 13, 3);
}

const Shape kShapes[] = {
    {"one_item", {2}, {1}},
    {"largest", {2}, {kLargest}},
    {"3d", {2, 1, 2}, {3, 2, 5}, {7, 0, 1}},
    ragged("non_uniform", {2, 2}, {6, 4}),
};

REGISTER_TEST_OVER(
    async_copy_groups, shape, kShapes, .spec = kSpec,
    .rule = "A work-group of any shape copies any number of elements, and waits on a shared event or on several.")
{
    const Type type{Scalar::u32, 4};
    const Kernel plain = declare_copy(t, type, false, true), strided = declare_copy(t, type, true, true);
    for (const size_t count : {5, t.by_level(1000, 8000, 1 << 20)}) {
        expect_copies(t, plain, type, shape, count, 1);
        expect_copies(t, strided, type, shape, count, 2);
    }
}

constexpr auto kPrefetch = R"cl(
void entry(global const T *in, global T *out, uint count)
{
    const size_t i = get_global_id(0);
    prefetch(in + i, count - i);
    out[i] = in[i];
})cl";

REGISTER_TEST_OVER(prefetch, type, vectors_of(kAllScalars), .spec = kSpec,
                   .rule = "prefetch takes every type, and changes nothing.")
{
    constexpr cl_uint kCount = 64;
    const Kernel kernel = t.kernel(kPrefetch, {{"T", type}, vector_hint(t, type)});
    const Values values = random_values(t, type, kCount);
    const Buffer in = t.upload(values), out = t.poisoned_like(values);
    t.run(kernel, kCount, {in, out, kCount});
    t.expect_contents(out, values);
    t.expect_contents(in, values);
}

} // namespace
} // namespace clconform::language
