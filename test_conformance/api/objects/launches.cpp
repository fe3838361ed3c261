#include "harness/hold.hpp"
#include "harness/limits.hpp"
#include "objects/suggestion.hpp"
#include "objects/tally.hpp"

namespace clconform::objects {
namespace {

constexpr auto kSpec = "api:clEnqueueNDRangeKernel", kSuggestSpec = "api:clGetKernelSuggestedLocalWorkSize";

cl_command_type command_of(cl_event event)
{
    return CL_QUERY(cl_command_type, clGetEventInfo, event, CL_EVENT_COMMAND_TYPE);
}

struct Required {
    const char *name;
    std::vector<size_t> size;
};

const Required kTaskSizes[] = {{"plain", {}}, {"required_size_of_one", {1, 1, 1}}};

REGISTER_TEST_OVER(task, required, kTaskSizes, .spec = "api:clEnqueueTask",
                   .rule = "A task is a launch of one work-item, whatever the kernel's last launch was.")
{
    const Tally tally(t, required.size);
    tally.launch({{5, 2}, {1, 1}, {7, 9}});
    tally.expect(10);
    Event done;
    CL_CHECK(clEnqueueTask(t.queue(), tally, 0, nullptr, nullptr));
    CL_CHECK(clEnqueueTask(t.queue(), tally, 0, nullptr, done.out()));
    wait_for(done);
    tally.expect(2, {1});
}

struct Shape {
    const char *name;
    Range range;
    Needs needs{};
};

std::vector<Shape> local_shapes()
{
    return {{"1d", {{18}, {6}}, {needs::groups_of({6})}},
            {"2d", {{4, 9}, {2, 3}}, {needs::groups_of({2, 3})}},
            {"3d", {{3, 4, 4}, {3, 1, 2}, {1, 2, 3}}, {needs::groups_of({3, 1, 2})}},
            {"many_groups", {{70001}, {1}}},
            {"many_rows", {{1, 70001}, {1, 1}}},
            {"many_slices", {{1, 1, 70001}, {1, 1, 1}}}};
}

REGISTER_TEST_OVER(
    launch_sizes, shape, local_shapes(), .spec = kSpec,
    .rule = "A launch has the sizes that it was given, though their arrays change once the call returns.")
{
    const Tally tally(t);
    require_groups_of(t, tally, shape.range.local);
    if (shape.range.items() > 1000 && t.settings().level == Level::quick)
        Test::skip("needs the standard level");
    Gate &gate = block(t, t.queue());
    Range &passed = t.keep(shape.range);
    tally.launch(passed);
    for (std::vector<size_t> *sizes : {&passed.global, &passed.local, &passed.offset})
        std::fill(sizes->begin(), sizes->end(), 1);
    gate.open();
    tally.expect(shape.range.items(), shape.range.local);
}

REGISTER_TEST(launch_chooses_uniform_groups, .spec = kSpec,
              .rule = "Where work-groups must be uniform, the size chosen for a NULL local size divides the range.")
{
    const Kernel kernel = t.kernel(R"cl(
void entry(global uint *count)
{
    if (get_local_size(0) * get_num_groups(0) == get_global_size(0) &&
        get_local_size(1) * get_num_groups(1) == get_global_size(1))
        atomic_inc(count);
})cl",
                                   {}, "-cl-std=CL1.2");
    for (const Range &range : {Range{{1031}}, Range{{67, 34}}}) {
        const Buffer count = t.upload(std::vector<cl_uint>{0});
        t.run(kernel, range, {count});
        t.expect_contents(count, std::vector{static_cast<cl_uint>(range.items())});
    }
}

// The texts before 3.0 list an error for this launch.
REGISTER_TEST(launch_at_required_size, .spec = kSpec,
              .rule = "With a NULL local size, a kernel and its clone run at their reqd_work_group_size.",
              .needs = {needs::version(3, 0), needs::groups_of({3, 2, 1})})
{
    const Tally tally(t, {3, 2, 1});
    const Handle<cl_kernel> clone = CL_CREATE(clCloneKernel, tally);
    for (const cl_kernel kernel : {cl_kernel(tally), clone.get()})
        for (const Range &range : {Range{{12, 8}}, Range{{3, 2, 5}, {}, {1, 1, 1}}}) {
            t.run(kernel, range, {});
            tally.expect(range.items(), {3, 2});
        }
}

const Shape kEmptyShapes[] = {{"null", {}}, {"1d", {{0}}}, {"2d", {{0, 4}, {1, 1}}}, {"3d", {{4, 2, 0}}}};

REGISTER_TEST_OVER(empty_launch, shape, kEmptyShapes, .spec = kSpec,
                   .rule = "A launch with no work-items runs nothing, and completes only after its wait list.",
                   .needs = {needs::version(2, 1)})
{
    const Tally tally(t);
    const Range &range = shape.range;
    Gate &gate = t.gate();
    Hold hold(gate);
    Event done;
    if (!CL_EXPECT(t,
                   clEnqueueNDRangeKernel(t.queue(), tally, std::max<cl_uint>(range.dimensions(), 1), nullptr,
                                          range.global.empty() ? nullptr : range.global.data(), range.local_or_null(),
                                          1, gate.address(), done.out()),
                   {CL_SUCCESS}))
        return;
    CL_CHECK(clFlush(t.queue()));
    hold.expect_blocked(t, "the empty launch", done);
    t.expect(eventually([&] { return is_complete(done); }), "the empty launch never completed");
    t.expect_equal("its command type", command_of(done), CL_COMMAND_NDRANGE_KERNEL);
    tally.expect(0);
}

void expect_suggestion(Test &t, Suggest *suggest, const Tally &tally, const Range &range)
{
    std::vector<size_t> size(range.dimensions() + 1, SIZE_MAX);
    if (!t.expect_status(
            "clGetKernelSuggestedLocalWorkSize",
            suggest(t.queue(), tally, range.dimensions(), range.offset_or_null(), range.global.data(), size.data()),
            {CL_SUCCESS}))
        return;
    t.expect(size.back() == SIZE_MAX, "it wrote past the last dimension");
    size.pop_back();
    tally.launch(range);
    // A non-uniform group is no larger than the range.
    for (size_t d = 0; d < size.size(); ++d)
        size[d] = std::min(size[d], range.global[d]);
    tally.expect(range.items(), size);
}

const Shape kSuggestedShapes[] = {
    {"1d/one", {{1}}},
    {"1d/prime", {{1031}}},
    {"1d/round", {{16384}}},
    {"1d/offset", {{1200}, {}, {77}}},
    {"2d/odd", {{35, 18}}},
    {"2d/round", {{128, 64}}},
    {"2d/offset", {{1, 600}, {}, {5, 9}}},
    {"3d/odd", {{7, 11, 13}}},
    {"3d/round", {{32, 16, 8}}},
    {"3d/offset", {{6, 1, 22}, {}, {1, 2, 3}}},
};

constexpr auto kSuggestRule = "The suggested local size is the one that a launch with a NULL local size gets.";

REGISTER_TEST_OVER(suggested_size, shape, kSuggestedShapes, .spec = kSuggestSpec, .rule = kSuggestRule,
                   .needs = {needs_any_suggestion()})
{
    const Tally tally(t);
    expect_suggestion(t, any_suggestion(t.device()), tally, shape.range);
}

REGISTER_TEST(suggested_size_is_required_size, .spec = kSuggestSpec,
              .rule = "The suggested local size of a kernel with reqd_work_group_size is that size.",
              .needs = {needs_any_suggestion(), needs::version(3, 0), needs::groups_of({3, 2, 1})})
{
    const Tally tally(t, {3, 2, 1});
    const size_t global[] = {48, 32};
    std::vector<size_t> size(2);
    CL_EXPECT(t, any_suggestion(t.device())(t.queue(), tally, 2, nullptr, global, size.data()), {CL_SUCCESS});
    t.expect_equal("the suggestion", shape_text(size), "3x2");
}

REGISTER_TEST(suggested_size_is_core, .spec = kSuggestSpec, .rule = kSuggestRule, .needs = {needs_core_suggestion()})
{
    const Tally tally(t);
    for (const Shape &shape : kSuggestedShapes)
        expect_suggestion(t, core_suggestion(t.device()), tally, shape.range);
}

} // namespace
} // namespace clconform::objects
