#include "harness/language/lanes.hpp"
#include "language/compile_cost.hpp"
#include "language/shapes.hpp"

#include <algorithm>

namespace clconform::language {
namespace {

constexpr auto kSpec = "c:vector-data-load-and-store-functions";
/// Each work-item loads or stores in a window of this many lanes. The pointer that it passes is up to 15 lanes in.
constexpr size_t kWindow = 48, kShifts = 16, kItems = 4 * kShifts;
constexpr size_t kLargestWindow = kWindow * sizeof(cl_ulong);

struct Space {
    const char *name;
    /// The window that the function is given: `memory` itself, or a copy of it in `shared` or `own`.
    const char *window;
    Needs needs{};

    std::string_view qualifier() const { return std::string_view(name) == "generic" ? "" : name; }
    bool is_copy() const { return std::string_view(window) != "memory"; }
};

const Space kSpaces[] = {
    {"global", "memory"},
    {"local", "shared"},
    {"private", "own"},
    {"generic",
     "i % 3 == 0 ? (T_LANE *)memory : i % 3 == 1 ? (T_LANE *)shared : (T_LANE *)own",
     {needs::feature("__opencl_c_generic_address_space")}},
    {"constant", "memory"},
};

// So that the copying loops compile quickly, `lanes` is an argument and one side is volatile.
constexpr auto kLoad = R"cl(
void entry(MEMORY_SPACE T_LANE *memory, global const uint2 *places, global T *out, local T_LANE *scratch, uint lanes)
{
    const size_t i = get_global_id(0);
    local T_LANE *shared = scratch + get_local_id(0) * WINDOW_LANES;
    T_LANE own[WINDOW_LANES];
    SPACE T_LANE *window = WINDOW;
#if IS_COPY
    for (uint k = 0; !IS_MEMORY && k < lanes; ++k)
        window[k] = ((volatile global T_LANE *)memory)[k];
#endif
    out[i] = JOIN(vload, T_WIDTH)(places[i].y, (const SPACE T_LANE *)window + places[i].x);
})cl";

constexpr auto kStore = R"cl(
void entry(global T_LANE *all, global const uint2 *places, global const T *in, local T_LANE *scratch, uint lanes)
{
    const size_t i = get_global_id(0);
    global T_LANE *memory = all + i * WINDOW_LANES;
    local T_LANE *shared = scratch + get_local_id(0) * WINDOW_LANES;
    T_LANE own[WINDOW_LANES];
    SPACE T_LANE *window = WINDOW;
    volatile global T_LANE *original = memory;
    for (uint k = 0; IS_COPY && k < lanes; ++k)
        window[k] = original[k];
    JOIN(vstore, T_WIDTH)(in[i], places[i].y, window + places[i].x);
    for (uint k = 0; IS_COPY && k < lanes; ++k)
        original[k] = window[k];
})cl";

/// For each work-item, how far its pointer is into the window, and the offset that it passes.
struct Places {
    Places(Test &t, size_t width) : width(width), values({Scalar::u32, 2}, kItems * t.by_level(1, 2, 16))
    {
        for (size_t i = 0; i < values.size(); ++i) {
            const size_t shift = i % kShifts, offsets = (kWindow - shift) / width;
            values.set_bits(i, 0, shift);
            values.set_bits(i, 1, i < kShifts ? 0 : i < 2 * kShifts ? offsets - 1 : t.random().below(offsets));
        }
    }
    size_t first_lane(size_t i) const { return values.bits(i, 0) + values.bits(i, 1) * width; }

    size_t width;
    Values values;
};

Kernel declare(Test &t, const char *source, const Space &space, Type type)
{
    // The harness reads the parameters before any macro is expanded.
    const char *const memory = space.qualifier() == "constant" ? "constant" : "global";
    return t.kernel(replace_all(source, "MEMORY_SPACE", memory),
                    {{"T", type},
                     vector_hint(t, type),
                     {"SPACE", space.qualifier()},
                     {"WINDOW", space.window},
                     {"WINDOW_LANES", kWindow},
                     {"IS_COPY", int{space.is_copy()}},
                     {"IS_MEMORY", space.qualifier().empty() ? "(i % 3 == 0)" : "0"}});
}

void run_windows(Test &t, cl_kernel kernel, cl_mem memory, const Places &places, cl_mem vectors)
{
    const size_t wanted = std::clamp<size_t>(local_memory_size(t.device()) / 2 / kLargestWindow, 1, kShifts);
    Range range = range_of(t, kernel, {"", {1}, {wanted}});
    range.global = {places.values.size()};
    while (kItems % range.local[0] != 0)
        --range.local[0];
    t.run(kernel, range,
          {memory, t.upload(places.values), vectors, LocalBytes{range.local[0] * kLargestWindow}, cl_uint{kWindow}});
}

REGISTER_TEST_OVER(vload, row, combine(kSpaces, true_vectors()), .spec = kSpec,
                   .rule = "vloadN reads N lanes from p + offset * N, which need only be aligned for one lane.",
                   .batch = 55)
{
    const auto &[space, type] = row;
    const Kernel kernel = declare(t, kLoad, space, type);
    const Places places(t, type.width);
    const Values window = random_values(t, type.lane(), kWindow);
    const Buffer out = t.poisoned(type, places.values.size());
    run_windows(t, kernel, t.upload(window), places, out);

    const auto loaded = [&](size_t i, size_t lane) { return window.bits(places.first_lane(i) + lane); };
    t.expect_contents(out, generate(type, out.size(), loaded));
}

REGISTER_TEST_OVER(vstore, row, combine(std::span(kSpaces).first(4), true_vectors()), .spec = kSpec,
                   .rule = "vstoreN writes N lanes at p + offset * N, which need only be aligned for one lane, and "
                           "nothing else.",
                   .batch = 55)
{
    const auto &[space, type] = row;
    const Kernel kernel = declare(t, kStore, space, type);
    const Places places(t, type.width);
    const Values vectors = random_values(t, type, places.values.size());
    Values windows = random_values(t, type.lane(), vectors.size() * kWindow);
    const Buffer memory = t.upload(windows);
    run_windows(t, kernel, memory, places, t.upload(vectors));

    for (size_t i = 0; i < vectors.size(); ++i)
        for (size_t lane = 0; lane < type.width; ++lane)
            windows.set_bits(i * kWindow + places.first_lane(i) + lane, 0, vectors.bits(i, lane));
    t.expect_contents(memory, windows);
}

constexpr auto kStream = R"cl(
void entry(global const T_LANE *in, global T_LANE *out)
{
    const size_t i = get_global_id(0);
    JOIN(vstore, T_WIDTH)(JOIN(vload, T_WIDTH)(i, in + 1), i, out + 3);
})cl";

REGISTER_TEST_OVER(vload_vstore_stream, type, true_vectors(), .spec = kSpec,
                   .rule = "Work-items that store side by side, at an odd address, leave each other's lanes alone.")
{
    const Kernel kernel = t.kernel(kStream, {{"T", type}, vector_hint(t, type)});
    const size_t items = t.by_level(320, 1280, 81920), lanes = items * type.width;
    const Values in = random_values(t, type.lane(), lanes + 1);
    Values expected = random_values(t, type.lane(), lanes + 3);
    const Buffer out = t.upload(expected);
    t.run(kernel, items, {t.upload(in), out});

    copy_elements(expected, 3, in, 1, lanes);
    t.expect_contents(out, expected);
}

} // namespace
} // namespace clconform::language
