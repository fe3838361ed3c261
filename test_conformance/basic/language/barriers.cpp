#include "harness/language/lanes.hpp"
#include "language/shapes.hpp"

namespace clconform::language {
namespace {

constexpr auto kSpec = "c:synchronization-functions";
constexpr auto kRule =
    "No work-item passes a barrier until all of its group have reached it, and their writes are visible.";

// In an exchange each work-item does a different amount of work, shows its value, and mixes in a distant one's.
constexpr auto kExchanges = R"cl(
uint OWN(mixed)(uint value, uint distance, SPACE uint *slots)
{
    const uint id = LOCAL_INDEX, items = GROUP_ITEMS;
    for (uint work = value % 4; work > 0; --work)
        value = value * 5 + 1;
    slots[id] = value;
    BARRIER;
    value = value * 31 + slots[(items - 1 - id + distance) % items];
    BARRIER;
    return value;
}
#define exchange(distance) (*result = value = OWN(mixed)(value, distance, JOIN(SPACE, _slots)))
kernel void entry(global uint *values, global uint *global_slots, local uint *local_slots)
{
    const uint group = GROUP_INDEX;
    global uint *result = values + group * GROUP_ITEMS + LOCAL_INDEX;
    global_slots += group * GROUP_ITEMS;
    uint value = *result;
    FLOW
})cl";

using Exchange = std::function<void(unsigned distance)>;

struct Flow {
    const char *name, *source;
    void (*model)(unsigned group, const Exchange &exchange);
};

/// The same statements run in the kernel and on the host.
#define FLOW(name, ...)                                                                                                \
    Flow                                                                                                               \
    {                                                                                                                  \
        #name, #__VA_ARGS__, [](unsigned group, const Exchange &exchange) { __VA_ARGS__ }                              \
    }

// clang-format off
constexpr Flow kLoop = FLOW(loop, for (unsigned k = 0; k < group + 2; ++k) exchange(k););
constexpr Flow kFlows[] = {
    FLOW(straight, exchange(group); exchange(33);),
    kLoop,
    FLOW(branches, if (group % 2 == 0) { exchange(1); } else if (group == 3) { exchange(2); } exchange(3);),
    FLOW(early_return, exchange(1); if (group % 2 == 1) { return; } exchange(2);),
    FLOW(nested_loops, for (unsigned j = 0; j < group; ++j) { for (unsigned k = j; k < 3; ++k) exchange(j + k); }),
    FLOW(break_continue,
         unsigned k = 0;
         do {
             if (++k == group) { continue; }
             exchange(k);
             if (k > group + 1) { break; }
         } while (k < 4);),
};
// clang-format on

struct Fence {
    const char *name, *space, *call;
    Needs needs{};
};

const Fence kLocalBarrier{"barrier/local", "local", "barrier(CLK_LOCAL_MEM_FENCE)"};
const Need kC20 = needs::c_version(2, 0);
const Fence kFences[] = {
    kLocalBarrier,
    {"barrier/global", "global", "barrier(CLK_GLOBAL_MEM_FENCE)"},
    {"barrier/both", "global", "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)"},
    {"barrier/among_fences", "local",
     "write_mem_fence(CLK_LOCAL_MEM_FENCE); barrier(CLK_LOCAL_MEM_FENCE); read_mem_fence(CLK_LOCAL_MEM_FENCE); "
     "mem_fence(CLK_GLOBAL_MEM_FENCE)"},
    {"work_group_barrier/local", "local", "work_group_barrier(CLK_LOCAL_MEM_FENCE)", {kC20}},
    {"work_group_barrier/global", "global", "work_group_barrier(CLK_GLOBAL_MEM_FENCE)", {kC20}},
    {"work_group_barrier/group_scope",
     "local",
     "work_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_scope_work_group)",
     {kC20}},
    {"work_group_barrier/device_scope",
     "global",
     "work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device)",
     {needs::feature("__opencl_c_atomic_scope_device")}},
};

void model_exchange(std::span<cl_uint> group, unsigned distance)
{
    for (cl_uint &value : group)
        for (unsigned work = value % 4; work > 0; --work)
            value = value * 5 + 1;
    const std::vector slots(group.begin(), group.end());
    for (size_t id = 0; id < slots.size(); ++id)
        group[id] = slots[id] * 31 + slots[(slots.size() - 1 - id + distance) % slots.size()];
}

void expect_exchanges(Test &t, const Fence &fence, const Flow &flow, Shape shape)
{
    const Kernel kernel = t.kernel(with_group_macros(kExchanges),
                                   {{"SPACE", fence.space}, {"BARRIER", fence.call}, {"FLOW", flow.source}});
    shape.group_size[0] = std::min(shape.group_size[0], local_memory_size(t.device()) / 2 / sizeof(cl_uint));
    const Range range = range_of(t, kernel, shape);
    const size_t items = group_items(range);
    std::vector<cl_uint> values(range.items());
    t.random().fill(std::as_writable_bytes(std::span(values)));
    const Buffer buffer = t.upload(values);
    t.run(kernel, range, {buffer, t.poisoned(buffer.type(), values.size()), LocalBytes{items * sizeof(cl_uint)}});

    for (unsigned group = 0; group < group_count(range); ++group)
        flow.model(group, [&](unsigned distance) {
            model_exchange(std::span(values).subspan(group * items, items), distance);
        });
    t.expect_contents(buffer, values);
}

const Shape kLargestGroups{"largest", {4}, {kLargest}};
const Shape kFlowShapes[] = {kLargestGroups, {"3d", {2, 1, 2}, {5, 3, 7}}};
const Shape kSmallShapes[] = {{"1", {4}, {1}}, {"2", {4}, {2}}, {"33", {4}, {33}}, {"1x67", {2, 2}, {1, 67}}};

REGISTER_TEST_OVER(barrier_forms, fence, kFences, .spec = kSpec, .rule = kRule)
{
    expect_exchanges(t, fence, kLoop, kLargestGroups);
}

REGISTER_TEST_OVER(barrier_in_control_flow, row, combine(kFlows, kFlowShapes), .spec = kSpec, .rule = kRule)
{
    expect_exchanges(t, kLocalBarrier, std::get<Flow>(row), std::get<Shape>(row));
}

REGISTER_TEST_OVER(barrier_group_sizes, shape, kSmallShapes, .spec = kSpec, .rule = kRule)
{
    expect_exchanges(t, kLocalBarrier, kLoop, shape);
}

} // namespace
} // namespace clconform::language
