// The OpenCL C built-ins, within one work-item and between the work-items that share a clock.

#include "clock.hpp"

namespace clconform::kernel_clock {
namespace {

constexpr auto kSpec = "c:kernel-clock-functions c:features";

// The work is volatile, because a compiler may move a pure computation across a clock read.
constexpr auto kSampling = R"cl(
#if defined(cl_khr_subgroups) && __OPENCL_C_VERSION__ >= 200
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
#if !EVEN_IS_HILO
uint2 OWN(words)(ulong ticks) { return (uint2)((uint)ticks, (uint)(ticks >> 32)); }
#endif
#define READ_0() OWN(words)(JOIN(clock_read_, SCOPE)())
#define READ_1() JOIN(clock_read_hilo_, SCOPE)()
#define READ(n) ((n) % 2 == 0 ? JOIN(READ_, EVEN_IS_HILO)() : JOIN(READ_, ODD_IS_HILO)())
#define WORK() for (uint i = 0; i < work; ++i) ((volatile global uint *)zeros)[1 + get_global_id(0)] = i
#define STORE(index, ticks, earlier) samples[index] = (uint4)(ticks, (uint)(earlier), WRITTEN)

__attribute__((noinline)) uint2 OWN(read_in_callee)(uint n) { return READ(n); }

void entry(global uint4 *samples, global uint *zeros, uint work)
{
    BODY
})cl";

/// A way to take samples in a known order.
struct Pattern {
    const char *name;
    Sampled sampled;
    /// The narrowest clock that all its work-items share. Wider clocks have lower capability bits.
    Scope (*spans)();
    const char *body;
    Needs needs{};
};

// The first three tempt a compiler to merge reads, to hoist one, and to take a function for pure.
constexpr auto kStraight = R"cl(
    const uint2 a = READ(0); WORK(); const uint2 b = READ(1); WORK(); const uint2 c = READ(2); WORK();
    const uint2 d = READ(4); WORK(); const uint2 e = READ(3); WORK(); const uint2 f = READ(5);
    STORE(0, a, 0); STORE(1, b, 0); STORE(2, c, 1); STORE(3, d, 2); STORE(4, e, 3); STORE(5, f, 4);)cl";

constexpr auto kLoop = R"cl(
    for (uint n = 0; n < SAMPLES; ++n) {
        WORK();
        STORE(n, READ(n), max(n, 1u) - 1);
    })cl";

constexpr auto kCalls = R"cl(
    for (uint n = 0; n < SAMPLES; ++n) {
        WORK();
        STORE(n, OWN(read_in_callee)(n / 2), max(n, 1u) - 1);
    })cl";

// Work-items take turns from the last to the first: against the order in which a CPU would loop over them.
constexpr auto kSubGroupTurns = R"cl(
    const uint size = get_sub_group_size();
    uint first = get_sub_group_local_id() == 0 ? atomic_add(zeros, size * SAMPLES) : 0;
    first = sub_group_broadcast(first, 0);
    for (uint n = 0; n < size * SAMPLES; ++n) {
        if (get_sub_group_local_id() == size - 1 - n % size) {
            WORK();
            STORE(first + n, READ(n), first + max(n, 1u) - 1);
        }
        sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
    })cl";

constexpr auto kWorkGroupTurns = R"cl(
    const uint size = get_local_size(0), first = get_group_id(0) * size * SAMPLES;
    for (uint n = 0; n < size * SAMPLES; ++n) {
        if (get_local_id(0) == size - 1 - n % size) {
            WORK();
            STORE(first + n, READ(n), first + max(n, 1u) - 1);
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    })cl";

// Work-groups cannot wait for each other, so each sample names the latest that any work-item had announced.
constexpr auto kAnnouncements = R"cl(
    for (uint n = 0; n < SAMPLES; ++n) {
        const uint index = get_global_id(0) * SAMPLES + n, announced = atomic_or(zeros, 0);
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        WORK();
        STORE(index, READ(n), announced == 0 ? index : announced - 1);
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        atomic_xchg(zeros, index + 1);
    })cl";

auto cases_for(const Scope &scope)
{
    const Pattern patterns[] = {
        {"straight", Sampled::by_one_item, sub_group_clock, kStraight},
        {"loop", Sampled::by_one_item, sub_group_clock, kLoop},
        {"calls", Sampled::by_one_item, sub_group_clock, kCalls},
        {"across_sub_group",
         Sampled::by_many_items,
         sub_group_clock,
         kSubGroupTurns,
         {needs::sub_groups(), needs::c_version(2, 0)}},
        {"across_work_group", Sampled::by_many_items, work_group_clock, kWorkGroupTurns},
        {"across_device", Sampled::by_many_items, device_clock, kAnnouncements},
    };
    const auto is_promised = [&](const Pattern &pattern) { return scope.capability <= pattern.spans().capability; };
    return combine(only(patterns, is_promised), all_forms());
}

void check(Test &t, const Scope &scope, const std::tuple<Pattern, Form> &row)
{
    const auto &[pattern, form] = row;
    const Kernel kernel = t.kernel(kSampling, {{"SCOPE", scope.name},
                                               {"EVEN_IS_HILO", int{form.even_is_hilo}},
                                               {"ODD_IS_HILO", int{form.odd_is_hilo}},
                                               {"SAMPLES", kSamplesPerItem},
                                               {"WRITTEN", kWritten},
                                               {"BODY", pattern.body}});
    expect_monotonic(t, kernel, pattern.sampled);
}

REGISTER_TEST_OVER(device_scope, row, cases_for(device_clock()), .spec = kSpec,
                   .rule = "Both forms sample, when they execute, one rising clock that the whole device shares.",
                   .needs = device_clock().needs)
{
    check(t, device_clock(), row);
}

REGISTER_TEST_OVER(workgroup_scope, row, cases_for(work_group_clock()), .spec = kSpec,
                   .rule = "Both forms sample, when they execute, one rising clock that a work-group shares.",
                   .needs = work_group_clock().needs)
{
    check(t, work_group_clock(), row);
}

REGISTER_TEST_OVER(subgroup_scope, row, cases_for(sub_group_clock()), .spec = kSpec,
                   .rule = "Both forms sample, when they execute, one rising clock that a sub-group shares.",
                   .needs = sub_group_clock().needs)
{
    check(t, sub_group_clock(), row);
}

REGISTER_PARITY("extensions/cl_khr_kernel_clock/test_cl_khr_kernel_clock", {"device_scope", "device_scope"},
                {"subgroup_scope", "subgroup_scope"}, {"workgroup_scope", "workgroup_scope"});

} // namespace
} // namespace clconform::kernel_clock
