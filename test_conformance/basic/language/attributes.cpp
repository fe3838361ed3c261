#include "harness/language/lanes.hpp"
#include "harness/limits.hpp"
#include "language/shapes.hpp"

#include <array>

namespace clconform::language {
namespace {

constexpr auto kSpec = "c:optional-attribute-qualifiers";

/// Each work-item marks its own element with its index and the size of its group.
Kernel declare_marker(Test &t, std::string_view qualifiers)
{
    return t.kernel(with_group_macros(fmt::format(R"cl({} void entry(global uint *out)
{{
    const uint i = GROUP_INDEX * GROUP_ITEMS + LOCAL_INDEX;
    out[i] = i << 16 | GROUP_ITEMS;
}})cl",
                                                  qualifiers)));
}

void expect_marks(Test &t, cl_kernel kernel, const Range &range, size_t items_in_group)
{
    const Buffer out = t.poisoned({Scalar::u32}, range.items());
    t.run(kernel, range, {out});
    t.expect_contents(out,
                      generate(out.type(), out.size(), [&](size_t i, size_t) { return i << 16U | items_in_group; }));
}

/// No vector width divides these sizes, or matches the hint.
void expect_hint_is_harmless(Test &t, std::string_view qualifiers)
{
    const Kernel kernel = declare_marker(t, qualifiers);
    const Range range = range_of(t, kernel, {"", {3}, {19}});
    expect_marks(t, kernel, range, group_items(range));
}

REGISTER_TEST_OVER(vector_type_hint, type, vectors_of(kAllScalars), .spec = kSpec,
                   .rule = "vec_type_hint takes every type, and the kernel still runs at any size.")
{
    expect_hint_is_harmless(t, fmt::format("kernel __attribute__((vec_type_hint({})))", type.name()));
}

struct Hint {
    const char *name, *qualifiers;
};

constexpr Hint kHints[] = {
    {"one", "kernel __attribute__((work_group_size_hint(1, 1, 1)))"},
    {"3d", "__attribute__((work_group_size_hint(8, 4, 2))) kernel"},
    {"with_type", "kernel __attribute__((work_group_size_hint(64, 1, 1), vec_type_hint(float4)))"},
};

REGISTER_TEST_OVER(group_size_hint, hint, kHints, .spec = kSpec, .rule = "work_group_size_hint does not bind a launch.")
{
    expect_hint_is_harmless(t, hint.qualifiers);
}

struct Required {
    const char *name;
    std::array<size_t, 3> size;
    size_t dimensions;

    Kernel declare(Test &t) const
    {
        if (const auto reason = needs::groups_of({size.begin(), size.end()})(t.device()))
            t.skip(*reason);
        return declare_marker(
            t, fmt::format("kernel __attribute__((reqd_work_group_size({}, {}, {})))", size[0], size[1], size[2]));
    }
    size_t items() const { return size[0] * size[1] * size[2]; }
    Range range() const
    {
        Range range{{size.begin(), size.begin() + dimensions}};
        range.local = range.global;
        for (size_t &extent : range.global)
            extent *= 4;
        return range;
    }
};

constexpr Required kRequired[] = {
    {"1d", {6, 1, 1}, 1}, {"1d_as_3d", {6, 1, 1}, 3}, {"2d", {2, 3, 1}, 2}, {"3d", {4, 3, 2}, 3}};

REGISTER_TEST_OVER(required_group_size, required, kRequired,
                   .spec = "c:optional-attribute-qualifiers api:clEnqueueNDRangeKernel",
                   .rule = "A kernel reports its reqd_work_group_size, runs at that size, and is refused any other.")
{
    const Kernel kernel = required.declare(t);
    using Sizes = std::array<size_t, 3>;
    const auto reported =
        CL_QUERY(Sizes, clGetKernelWorkGroupInfo, kernel, t.device().id(), CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
    t.expect(reported == required.size, "CL_KERNEL_COMPILE_WORK_GROUP_SIZE is {}x{}x{}", reported[0], reported[1],
             reported[2]);
    Range range = required.range();
    expect_marks(t, kernel, range, required.items());

    set_arguments(kernel, {t.keep(t.poisoned({Scalar::u32}, range.items()))});
    range.local[0] /= 2;
    CL_EXPECT(t,
              clEnqueueNDRangeKernel(t.queue(), kernel, range.dimensions(), nullptr, range.global.data(),
                                     range.local.data(), 0, nullptr, nullptr),
              {CL_INVALID_WORK_GROUP_SIZE});
}

// The texts before 3.0 list an error for this launch.
REGISTER_TEST(required_group_size_is_the_default, .spec = "c:optional-attribute-qualifiers api:clEnqueueNDRangeKernel",
              .rule = "With a NULL local size, a kernel runs at its reqd_work_group_size.",
              .needs = {needs::version(3, 0)})
{
    std::vector<Kernel> kernels;
    for (const Required &required : kRequired)
        kernels.push_back(required.declare(t));
    for (size_t k = 0; k < kernels.size(); ++k)
        expect_marks(t, kernels[k], {kRequired[k].range().global}, kRequired[k].items());
}

constexpr auto kUnrolled = R"cl(
#define LOOPS(hint) \
    __attribute__((hint)) for (uint j = 0; j < 7; ++j) value = value * 3 + j; \
    __attribute__((hint)) while (k < i) value = value * 5 + k++;
kernel void entry(global uint *values, uint which)
{
    const uint i = get_global_id(0);
    uint value = values[i], k = 0;
    switch (which) {
    case 0: LOOPS(opencl_unroll_hint) values[i] = value; break;
    case 1: LOOPS(opencl_unroll_hint(1)) values[i] = value; break;
    case 2: LOOPS(opencl_unroll_hint(3)) values[i] = value; break;
    case 3: LOOPS(opencl_unroll_hint(16)) values[i] = value; break;
    }
})cl";

REGISTER_TEST(unroll_hints, .spec = "c:specifying-attribute-for-unrolling-loops",
              .rule = "An unrolled loop runs as often as it did, whatever the remainder.",
              .needs = {needs::c_version(2, 0)})
{
    const Kernel kernel = t.kernel(kUnrolled);
    const Values start = random_values(t, {Scalar::u32}, 64);
    const Values expected = generate(start.type(), start.size(), [&](size_t i, size_t) {
        uint64_t value = start.bits(i);
        for (size_t j = 0; j < 7; ++j)
            value = value * 3 + j;
        for (size_t k = 0; k < i; ++k)
            value = value * 5 + k;
        return value;
    });
    for (cl_uint which = 0; which < 4; ++which) {
        const Buffer values = t.upload(start);
        t.run(kernel, start.size(), {values, which});
        t.expect_contents(values, expected);
    }
}

} // namespace
} // namespace clconform::language
