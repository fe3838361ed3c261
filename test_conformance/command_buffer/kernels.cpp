// Recorded kernels: their ranges, their arguments, and what they may call.

#include "fixture/accumulator.hpp"
#include "fixture/arguments.hpp"
#include "fixture/launch_probe.hpp"
#include "harness/claims.hpp"
#include "harness/hold.hpp"
#include "harness/limits.hpp"

namespace clconform::command_buffer {
namespace {

constexpr auto kSpec = "api:clCommandNDRangeKernelKHR";

struct Shape {
    const char *name;
    Range range;
    Needs needs{};
};

std::vector<Shape> shapes()
{
    return {{"1d", {{60}}},
            {"1d_local_offset", {{16}, {4}, {9}}},
            {"2d", {{6, 5}}},
            {"2d_local_offset", {{8, 4}, {2, 2}, {3, 7}}},
            {"3d_offset", {{5, 3, 2}, {}, {1, 0, 4}}},
            {"3d_local_offset", {{16, 2, 4}, {4, 1, 2}, {2, 5, 11}}},
            {"no_items", {{0}}, {needs::version(2, 1)}}};
}

REGISTER_TEST_OVER(ndrange, shape, shapes(), .spec = kSpec,
                   .rule = "Each replay launches the recorded dimensions, offset, global size and local size.",
                   .needs = {needs::command_buffers()})
{
    LaunchProbe probe(t);
    CommandBuffer buffer(t);
    buffer.record(probe.launch(shape.range, 1));
    buffer.finalize();
    probe.expect_no_launch();
    for (int replay = 0; replay < 2; ++replay) {
        buffer.run();
        probe.expect_launch(shape.range, 1);
    }
}

REGISTER_TEST(non_uniform_ndrange, .spec = kSpec,
              .rule = "The work-items that remain after the full work-groups form a smaller one.",
              .needs = {needs::command_buffers(), needs::c_version(2, 0), needs::non_uniform_groups()})
{
    const Kernel kernel =
        t.kernel("kernel void entry(global uint *out) { out[get_global_id(0)] = get_local_size(0); }");
    require_groups_of(t, kernel, {2});
    const Buffer out = t.poisoned(type_of<cl_uint>(), 5);
    set_arguments(kernel, {out});
    CommandBuffer buffer(t);
    buffer.record(dispatch(kernel, {{5}, {2}}));
    buffer.finalize();
    buffer.run();
    t.expect_contents(out, std::vector<cl_uint>{2, 2, 2, 2, 1});
}

constexpr auto kRequiredSize = "__attribute__((reqd_work_group_size(2, 2, 1)))";
const Range kRequiredRange{{8, 4}, {2, 2}};

struct LocalSize {
    const char *name;
    std::vector<size_t> given;
};

const LocalSize kValidLocalSizes[] = {{"given", {2, 2}}, {"null", {}}};

REGISTER_TEST_OVER(required_work_group_size, local, kValidLocalSizes,
                   .spec = "api:clCommandNDRangeKernelKHR api:clEnqueueNDRangeKernel",
                   .rule = "A kernel runs with its required work-group size, whether that is given or left NULL.",
                   .needs = {needs::command_buffers()})
{
    LaunchProbe probe(t, kRequiredSize);
    Command command = probe.launch(kRequiredRange, 1);
    command.range.local = local.given;
    CommandBuffer buffer(t);
    const cl_int status = buffer.api().record({buffer}, command);
    // The texts of OpenCL 1.x and 2.x listed an error for NULL.
    const bool may_refuse = local.given.empty() && t.device().version() < Version{3, 0};
    t.expect_status("recording", status,
                    may_refuse ? Errors{CL_SUCCESS, CL_INVALID_WORK_GROUP_SIZE} : Errors{CL_SUCCESS});
    if (status != CL_SUCCESS)
        return t.note("a NULL local size is refused, as texts before OpenCL 3.0 allowed");
    buffer.finalize();
    buffer.run();
    probe.expect_launch(kRequiredRange, 1);
}

REGISTER_TEST(required_work_group_size_rejects_other, .spec = kSpec,
              .rule = "A local size that differs from the required one is an error of the recording.",
              .needs = {needs::command_buffers()})
{
    const LaunchProbe probe(t, kRequiredSize);
    CommandBuffer buffer(t);
    Command command = probe.launch(kRequiredRange, 1);
    buffer.record(command);
    command.range.local = {2, 1};
    CL_EXPECT(t, buffer.api().record({buffer}, command), {CL_INVALID_WORK_GROUP_SIZE});
}

REGISTER_TEST_OVER(captures_argument, kind, argument_kinds(), .spec = kSpec,
                   .rule = "Each command keeps the arguments that its kernel had when it was recorded.",
                   .needs = {needs::command_buffers()})
{
    const Kernel kernel = t.kernel(kind.source);
    const ArgumentValues values[] = {kind.values(t, 0), kind.values(t, 1)};

    const Buffer outs[] = {t.poisoned(type_of<cl_uint>(), 1), t.poisoned(type_of<cl_uint>(), 1)};
    CommandBuffer buffer(t);
    // The larger local arrays come first, where the kernel's last sizes would be too small for them.
    for (const size_t variant : {1, 0}) {
        set_arguments(kernel, {outs[variant]});
        values[variant].set_on(kernel);
        buffer.append_bounded(dispatch(kernel, {{1}}));
    }
    buffer.finalize();
    buffer.run();
    for (const size_t variant : {0, 1})
        t.expect_contents(outs[variant], std::vector{values[variant].result});
}

enum class Moment { before_finalize, after_finalize, after_enqueue };

struct Change {
    const char *name;
    Moment moment;
};
constexpr Change kChanges[] = {{"before_finalize", Moment::before_finalize},
                               {"after_finalize", Moment::after_finalize},
                               {"after_enqueue", Moment::after_enqueue}};

REGISTER_TEST_OVER(set_kernel_arg, change, kChanges, .spec = kSpec,
                   .rule = "Setting a kernel's arguments has no effect on a command that was recorded earlier, and "
                           "executing that command has none on the kernel.",
                   .needs = {needs::command_buffers()})
{
    Accumulator recorded(t), other = recorded.sibling();
    const Command command = recorded.step(1);
    const auto reach = [&](Moment moment) {
        if (moment == change.moment)
            other.set_step(command.kernel, 2);
    };
    CommandBuffer buffer(t);
    buffer.record(command);
    reach(Moment::before_finalize);
    buffer.finalize();
    reach(Moment::after_finalize);
    Gate &gate = t.gate();
    const Event event = buffer.enqueue({gate.event()});
    reach(Moment::after_enqueue);
    gate.open();
    wait_for(event);
    buffer.run();

    t.run(command.kernel, Accumulator::kItems, {});
    CL_CHECK(clFinish(t.queue()));
    recorded.expect_steps({1, 1});
    other.expect_steps({2});
}

} // namespace
} // namespace clconform::command_buffer
