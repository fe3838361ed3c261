// Valid uses of clUpdateMutableCommandsKHR.

#include "fixture/arguments.hpp"
#include "fixture/mutable_launch.hpp"
#include "harness/hold.hpp"

namespace clconform::command_buffer::mutable_dispatch {
namespace {

constexpr auto kSpec = "api:clUpdateMutableCommandsKHR";
constexpr cl_uint kDimensions[] = {1, 2, 3};

REGISTER_TEST_OVER(update_field, row, combine(launch_fields(), kDimensions), .spec = kSpec,
                   .rule = "An update changes the given fields, and no others, for every later enqueue.",
                   .needs = {needs::mutable_dispatch()})
{
    const auto &[field, dimensions] = row;
    LaunchProbe probe(t);
    CommandBuffer buffer(t, mutable_properties());
    MutableLaunch launch(probe, buffer, dimensions, {kUpdatableFields, field.on(t.device())});
    buffer.finalize();
    buffer.run();
    launch.expect_ran();
    for (const size_t variant : {1, 2, 0}) {
        update(buffer, {launch.change(field.on(t.device()), variant)});
        probe.expect_no_launch();
        for (int replay = 0; replay < 2; ++replay) {
            buffer.run();
            if (!launch.expect_ran())
                return;
        }
    }
}

REGISTER_TEST_OVER(update_overwrites, field, launch_fields(), .spec = kSpec,
                   .rule = "Of two updates of a field before an enqueue, the later one holds.",
                   .needs = {needs::mutable_dispatch()})
{
    LaunchProbe probe(t);
    CommandBuffer buffer(t, mutable_properties());
    MutableLaunch launch(probe, buffer, 2);
    buffer.finalize();
    for (const size_t variant : {2, 1})
        update(buffer, {launch.change(field.on(t.device()), variant)});
    buffer.run();
    launch.expect_ran();
}

REGISTER_TEST(updates_accumulate, .spec = kSpec,
              .rule = "Separate updates of different fields before an enqueue all hold.",
              .needs = {needs::mutable_dispatch(), needs::updatable_launch()})
{
    LaunchProbe probe(t);
    CommandBuffer buffer(t, mutable_properties());
    MutableLaunch launch(probe, buffer, 3);
    buffer.finalize();
    for (const cl_bitfield field : {kGlobalSize, kArguments, kGlobalOffset, kLocalSize})
        if ((updatable_fields(t.device()) & field) != 0)
            update(buffer, {launch.change(field, 1)});
    // And one that changes nothing.
    update(buffer, {launch.change(0, 0)});
    buffer.run();
    launch.expect_ran();
}

REGISTER_TEST(argument_updates_accumulate, .spec = kSpec,
              .rule = "Separate updates of different arguments before an enqueue all hold.",
              .needs = {needs::mutable_dispatch(), needs::updatable(kArguments)})
{
    LaunchProbe recorded(t), updated = recorded.sibling();
    CommandBuffer buffer(t, mutable_properties());
    const MutableLaunch launch(recorded, buffer, 1);
    buffer.finalize();
    cl_mem output = updated.output();
    cl_uint tag = 5;
    update(buffer, {{launch.handle(), 1, {}, {{LaunchProbe::kOutput, sizeof output, static_cast<void *>(&output)}}}});
    update(buffer, {{launch.handle(), 1, {}, {{LaunchProbe::kTag, sizeof tag, &tag}}}});
    // As with clSetKernelArg, the values have been copied.
    output = nullptr;
    tag = 6;
    buffer.run();
    updated.expect_launch(launch.range(), 5);
    recorded.expect_no_launch();
}

REGISTER_TEST_OVER(update_among_commands, field, launch_fields(), .spec = kSpec,
                   .rule = "Each configuration changes its own command only, although the commands share a kernel.",
                   .needs = {needs::mutable_dispatch()})
{
    LaunchProbe first_probe(t), second_probe = first_probe.sibling();
    CommandBuffer buffer(t, mutable_properties());
    MutableLaunch first(first_probe, buffer, 2), second(second_probe, buffer, 2);
    buffer.finalize();
    const cl_bitfield fields = field.on(t.device());
    const auto expect_after = [&](const std::vector<DispatchUpdate> &updates) {
        update(buffer, updates);
        buffer.run();
        first.expect_ran();
        second.expect_ran();
    };
    expect_after({second.change(fields, 1)});
    expect_after({first.change(fields, 2)});
    expect_after({second.change(fields, 2), first.change(fields, 1)});
}

REGISTER_TEST(update_is_apart_from_kernel, .spec = kSpec,
              .rule = "An update does not change the kernel object, and the kernel's later arguments do not reach an "
                      "updated command.",
              .needs = {needs::mutable_dispatch(), needs::updatable_launch()})
{
    LaunchProbe recorded(t), ordinary = recorded.sibling();
    CommandBuffer buffer(t, mutable_properties());
    MutableLaunch launch(recorded, buffer, 1);
    buffer.finalize();
    const Range range = ordinary.launch(launch.range(), 5).range;
    update(buffer, {launch.change(updatable_launch_fields(t.device()), 1)});
    buffer.run();
    launch.expect_ran();
    ordinary.expect_no_launch();
    t.run(ordinary.kernel(), range, {});
    ordinary.expect_launch(range, 5);
}

REGISTER_TEST(update_with_zero_dimensions, .spec = kSpec,
              .rule = "A work_dim of 0 leaves the number of dimensions as it is.",
              .needs = {needs::mutable_dispatch(revision::kOwnsSimultaneousUse), needs::updatable_launch()})
{
    LaunchProbe probe(t);
    CommandBuffer buffer(t, mutable_properties());
    MutableLaunch launch(probe, buffer, 3);
    buffer.finalize();
    DispatchUpdate change = launch.change(updatable_launch_fields(t.device()), 1);
    change.dimensions = 0;
    update(buffer, {change});
    buffer.run();
    launch.expect_ran();
}

std::vector<ArgumentKind> updatable_arguments()
{
    std::vector<ArgumentKind> kinds = argument_kinds();
    for (ArgumentKind &kind : kinds)
        kind.needs.push_back(needs::updatable(kind.fields));
    return kinds;
}

REGISTER_TEST_OVER(update_argument, kind, updatable_arguments(), .spec = kSpec,
                   .rule = "An update sets an argument of any sort, as clSetKernelArg and its kin would.",
                   .needs = {needs::mutable_dispatch()})
{
    const Kernel kernel = t.kernel(kind.source);
    const ArgumentValues values[] = {kind.values(t, 0), kind.values(t, 1)};
    const Buffer out = t.poisoned(type_of<cl_uint>(), 1);
    set_arguments(kernel, {out});
    values[0].set_on(kernel);
    CommandBuffer buffer(t, mutable_properties());
    MutableCommand command = nullptr;
    buffer.record(dispatch(kernel, {{1}}), {.handle = &command});
    buffer.finalize();
    buffer.run();
    t.expect_contents(out, std::vector{values[0].result});
    for (const ArgumentValues &next : {values[1], values[0]}) {
        update(buffer, {{command, 1, {}, next.plain, next.svm, next.exec_infos}});
        buffer.run();
        t.expect_contents(out, std::vector{next.result});
    }
}

REGISTER_TEST(
    deferred_arguments, .spec = "api:clUpdateMutableCommandsKHR api:clGetCommandBufferInfoKHR",
    .rule = "With an argument unset, a command buffer is finalized but not executable until an update sets it.",
    .needs = {needs::mutable_dispatch(revision::kUnsetArguments), needs::updatable(kArguments)})
{
    LaunchProbe probe(t);
    const Range range{{8}};
    CommandBuffer buffer(t, mutable_properties());
    MutableCommand command = nullptr;
    buffer.record(dispatch(probe.kernel(), range), {.properties = {kUpdatableFields, kArguments}, .handle = &command});
    buffer.finalize();
    cl_mem output = probe.output();
    const cl_uint tag = 5;
    for (const ArgumentConfig &argument :
         {ArgumentConfig{LaunchProbe::kOutput, sizeof output, static_cast<void *>(&output)},
          ArgumentConfig{LaunchProbe::kTag, sizeof tag, &tag}}) {
        t.expect_equal("the state with an argument unset", buffer.state(), kStateFinalized);
        CL_EXPECT(t, buffer.api().enqueue(0, nullptr, buffer, 0, nullptr, nullptr), {CL_INVALID_OPERATION});
        update(buffer, {{command, 1, {}, {argument}}});
    }
    t.expect_equal("the state with all arguments set", buffer.state(), kStateExecutable);
    buffer.run();
    probe.expect_launch(range, tag);
}

struct Overlap {
    const char *name;
    bool is_simultaneous;
    Needs needs;
};

/// Before 0.9.4, only a command buffer for simultaneous use may be updated while it is in flight.
bool may_update_in_flight(const Device &device)
{
    return revision_of(device, kExtension) >= revision::kOwnsSimultaneousUse;
}

std::vector<Overlap> overlaps()
{
    const auto allows_ordered = [](const Device &device) {
        return may_update_in_flight(device) || can_use_simultaneously(device);
    };
    return {{"ordered", false, {needs::that("simultaneous use, or mutable dispatch 0.9.4", allows_ordered)}},
            {"simultaneous", true, {needs::simultaneous_use()}}};
}

struct Route {
    const char *name;
    cl_command_queue_properties order;
    bool uses_second_queue;
    Needs needs{needs::executing_queue(order)};
};

std::vector<Route> routes()
{
    return {{"in_order", kInOrder, false}, {"out_of_order", kOutOfOrder, false}, {"two_queues", kInOrder, true}};
}

REGISTER_TEST_OVER(update_in_flight, row, combine(overlaps(), routes()), .spec = kSpec,
                   .rule = "An update applies to later enqueues, and not to one that is already in flight.",
                   .needs = {needs::mutable_dispatch(), needs::updatable_launch()})
{
    const auto &[overlap, route] = row;
    LaunchProbe probe(t);
    const bool has_flag = overlap.is_simultaneous || !may_update_in_flight(t.device());
    CommandBuffer buffer(t, executing_queue(t, route.order), {kFlags, kMutable | (has_flag ? kSimultaneousUse : 0)});
    MutableLaunch launch(probe, buffer, 2);
    buffer.finalize();

    Gate &first_gate = t.gate(), &second_gate = t.gate();
    const Event first = buffer.enqueue({first_gate.event()});
    CL_CHECK(clFlush(buffer.queue()));
    const MutableLaunch as_recorded = launch;
    update(buffer, {launch.change(updatable_launch_fields(t.device()), 1)});
    std::vector<cl_event> after{second_gate.event()};
    if (!overlap.is_simultaneous)
        after.push_back(first);
    const Event second = buffer.enqueue(after, route.uses_second_queue ? Queues{executing_queue(t)} : Queues{});

    first_gate.open();
    wait_for(first);
    as_recorded.expect_ran();
    second_gate.open();
    wait_for(second);
    launch.expect_ran();
}

struct Assertion {
    const char *name;
    bool on_buffer, on_command;

    Properties buffer_properties() const
    {
        return on_buffer ? Properties{kFlags, kMutable, kBufferAsserts, kNoAdditionalWorkGroups} : mutable_properties();
    }
    Properties command_properties() const
    {
        return on_command ? Properties{kCommandAsserts, kNoAdditionalWorkGroups} : Properties{};
    }
};
constexpr Assertion kAssertions[] = {{"on_buffer", true, false}, {"on_command", false, true}, {"on_both", true, true}};

REGISTER_TEST_OVER(no_additional_work_groups, assertion, kAssertions, .spec = kSpec,
                   .rule = "Under the assertion, updates to at most the recorded number of work-groups still work.",
                   .needs = {needs::mutable_dispatch(revision::kAsserts), needs::updatable_launch()})
{
    LaunchProbe probe(t);
    CommandBuffer buffer(t, assertion.buffer_properties());
    MutableLaunch launch(probe, buffer, 3, assertion.command_properties());
    buffer.finalize();
    for (const size_t variant : {2, 0}) {
        update(buffer, {launch.change(updatable_launch_fields(t.device()), variant)});
        buffer.run();
        launch.expect_ran();
    }
}

REGISTER_TEST_OVER(no_additional_work_groups_rejects_null_local_size, assertion, kAssertions,
                   .spec = "api:clCommandNDRangeKernelKHR",
                   .rule = "Under the assertion, a NULL local size gives CL_INVALID_VALUE.",
                   .needs = {needs::mutable_dispatch(revision::kAsserts)})
{
    LaunchProbe probe(t);
    CommandBuffer buffer(t, assertion.buffer_properties());
    const MutableLaunch control(probe, buffer, 1, assertion.command_properties());
    const Properties properties = terminated(assertion.command_properties());
    MutableCommand command = nullptr;
    const Site site{.buffer = buffer, .properties = data_or_null(properties), .handle = &command};
    CL_EXPECT(t, buffer.api().record(site, probe.launch({control.range().global}, 1)), {CL_INVALID_VALUE});
}

} // namespace
} // namespace clconform::command_buffer::mutable_dispatch
