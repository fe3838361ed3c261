// cl_khr_command_buffer_multi_device: several queues in one command buffer, and remapping.

#include "fixture/accumulator.hpp"
#include "fixture/mutable_launch.hpp"
#include "harness/hold.hpp"
#include "harness/queries.hpp"
#include "opencl/discovery.hpp"

#include <algorithm>

namespace clconform::command_buffer::multi_device {
namespace {

constexpr auto kSpec = "api:cl_khr_command_buffer_multi_device";
constexpr auto kSlow = Accumulator::Pace::slow;

REGISTER_TEST(multi_device_claims, .spec = kSpec,
              .rule = "The sync devices are root devices of the platform, as many as reported. Automatic remapping "
                      "implies remapping.",
              .needs = {needs::multi_device()})
{
    const auto listed = t.device().info<std::vector<cl_device_id>>(kDeviceSyncDevices);
    const std::vector<cl_device_id> roots = devices_of(t.device().platform());
    t.expect_equal("the number of sync devices", t.device().info<cl_uint>(kDeviceNumSyncDevices), count_of(listed));
    for (cl_device_id device : listed)
        t.expect(std::ranges::count(roots, device) == 1, "a sync device is not a root device of the platform");
    const cl_bitfield capabilities = platform_capabilities(t.device());
    t.expect((capabilities & kAutomaticRemap) == 0 || (capabilities & kRemapQueues) != 0,
             "only automatic remapping is claimed");
}

REGISTER_TEST(records_to_named_queue, .spec = kSpec, .rule = "With one queue, a command may name that queue or NULL.",
              .needs = {needs::multi_device()})
{
    Accumulator data(t);
    CommandBuffer buffer(t);
    const SyncPoint first = buffer.record(data.step(1), {.queue = buffer.queue()});
    buffer.record(data.step(2), {{first}});
    buffer.finalize();
    buffer.run();
    data.expect_steps({1, 2});
}

struct Layout {
    const char *name;
    bool has_two_devices;
    Needs needs;
};

/// An accumulator, and queues on the two devices of a layout. They may be one device.
struct Setting {
    Setting(Test &t, const Layout &layout)
        : t(t), context(layout.has_two_devices ? peer_context(t) : nullptr),
          second(layout.has_two_devices ? *other_device(t.device()) : t.device()),
          data(layout.has_two_devices ? Accumulator(t, context) : Accumulator(t))
    {
    }

    Queues new_queues() const { return {executing_queue(t, 0, context), executing_queue(t, 0, context, &second)}; }

    Test &t;
    cl_context context;
    Device second;
    Accumulator data;
};

bool syncs_natively(const Device &a, const Device &b)
{
    return std::ranges::count(sync_devices(a), b.id()) > 0 && std::ranges::count(sync_devices(b), a.id()) > 0;
}

bool has_universal_sync(const Device &device) { return (platform_capabilities(device) & kUniversalSync) != 0; }

std::vector<Layout> recording_layouts()
{
    const auto can_sync = [](const Device &device) {
        return has_universal_sync(device) || syncs_natively(device, *other_device(device));
    };
    return {{"one_device", false, {needs::several_queues()}},
            {"two_devices", true, {needs::peer_device(), needs::that("sync points between two devices", can_sync)}}};
}

/// Steps 1, 2 and 3, which go from the first queue to the second and back.
CommandBuffer zigzag(Setting &setting, const Queues &queues)
{
    CommandBuffer buffer(setting.t, queues, {});
    const SyncPoint first = buffer.record(setting.data.step(1, kSlow), {{}, queues[0]});
    const SyncPoint second = buffer.record(setting.data.step(2, kSlow), {{first}, queues[1]});
    buffer.record(setting.data.step(3), {{second}, queues[0]});
    buffer.finalize();
    return buffer;
}

REGISTER_TEST_OVER(sync_between_queues, layout, recording_layouts(), .spec = kSpec,
                   .rule = "Sync points order commands across queues, and the event waits for all of them.",
                   .needs = {needs::multi_device()})
{
    Setting setting(t, layout);
    const CommandBuffer buffer = zigzag(setting, setting.new_queues());
    for (const Queues &queues : {buffer.queues(), setting.new_queues()}) {
        wait_for(buffer.enqueue({}, queues));
        setting.data.expect_steps({1, 2, 3});
        // Where a blocked queue holds back its own commands, a command of the other that ignores its sync point
        // overtakes them.
        for (cl_command_queue blocked : queues) {
            Gate &gate = block(t, blocked);
            const Event event = buffer.enqueue({}, queues);
            for (cl_command_queue queue : queues)
                CL_CHECK(clFlush(queue));
            ends_soon(event);
            gate.open();
            wait_for(event);
            setting.data.expect_steps({1, 2, 3});
        }
    }
}

REGISTER_TEST_OVER(several_queues_wait, layout, recording_layouts(), .spec = "api:clEnqueueCommandBufferKHR",
                   .rule = "The wait list holds back the commands of every queue.", .needs = {needs::multi_device()})
{
    Setting setting(t, layout);
    CommandBuffer buffer(t, setting.new_queues(), {});
    buffer.record(setting.data.step(2), {{}, buffer.queues()[1]});
    buffer.finalize();
    buffer.run();
    Gate &gate = t.gate(setting.context);
    const Event event = buffer.enqueue({gate.event()});
    CL_CHECK(clFlush(buffer.queues()[1]));
    expect_held(t, buffer.queue(), event);
    wait_for(setting.data.enqueue(t.new_queue(0, setting.context), 1));
    gate.open();
    wait_for(event);
    setting.data.expect_steps({2, 1, 2});
}

REGISTER_TEST(several_queues_info, .spec = "api:clGetCommandBufferInfoKHR",
              .rule = "A command buffer reports its queues in their order.",
              .needs = {needs::multi_device(), needs::several_queues()})
{
    const CommandBuffer buffer(t, Queues{executing_queue(t), executing_queue(t), executing_queue(t)}, {});
    expect_answer(t, buffer.getter(kInfoNumQueues), bytes_of(cl_uint{3}));
    expect_answer(t, buffer.getter(kInfoQueues), bytes_of(buffer.queues()));
}

REGISTER_TEST(several_queues_event, .spec = "api:clGetEventInfo",
              .rule = "The event of an enqueue to several queues has no queue.",
              .needs = {needs::multi_device(), needs::several_queues()})
{
    Setting setting(t, recording_layouts().front());
    const CommandBuffer buffer = zigzag(setting, setting.new_queues());
    const Event event = buffer.enqueue();
    t.expect_equal("its queue", CL_QUERY(cl_command_queue, clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE), nullptr);
    wait_for(event);
    setting.data.expect_steps({1, 2, 3});
}

REGISTER_TEST_OVER(several_queues_reject_null_queue, kind,
                   only(all_kinds(), [](const KindRow &k) { return k.to == OperandKind::none; }),
                   .spec = "api:clCommandBarrierWithWaitListKHR api:clCommandNDRangeKernelKHR",
                   .rule = "With several queues, a command must name one.",
                   .needs = {needs::multi_device(), needs::several_queues()})
{
    const Accumulator data(t);
    CommandBuffer buffer(t, Queues{executing_queue(t), executing_queue(t)}, {});
    const Command command = kind.kind == Kind::kernel ? data.step(1) : barrier();
    buffer.record(command, {.queue = buffer.queue()});
    CL_EXPECT(t, buffer.api().record({buffer}, command), {CL_INVALID_COMMAND_QUEUE});
}

REGISTER_TEST(
    device_side_sync, .spec = "api:clCreateCommandBufferKHR",
    .rule = "The device-side sync flag is accepted exactly if the devices report that they sync with each other.",
    .needs = {needs::multi_device(), needs::peer_device()})
{
    const Device other = *other_device(t.device());
    cl_context context = peer_context(t);
    const Queues queues{executing_queue(t, 0, context), executing_queue(t, 0, context, &other)};
    const Properties properties{kFlags, kDeviceSideSync};
    // The flag is then also a valid property that the devices do not support.
    const Errors refusals{kIncompatibleCommandQueue, CL_INVALID_PROPERTY};
    if (syncs_natively(t.device(), other))
        t.expect_equal("the state", CommandBuffer(t, queues, properties).state(), kStateRecording);
    else
        CL_EXPECT_REJECTED(t, refusals, Api(t.device()).create, 2, queues.data(), terminated(properties).data());
}

std::vector<Layout> remapping_layouts()
{
    return {{"one_device", false, {}}, {"two_devices", true, {needs::peer_device()}}};
}

struct Remapping {
    const char *name;
    cl_bool automatic;
    Needs needs{needs::remapping(automatic == CL_TRUE)};
};

REGISTER_TEST_OVER(remap, row,
                   combine(std::vector<Remapping>{{"explicit", CL_FALSE}, {"automatic", CL_TRUE}}, remapping_layouts()),
                   .spec = "api:clRemapCommandBufferKHR",
                   .rule = "A remapped command buffer is a deep copy on the new queues, in the state of the original.",
                   .needs = {needs::multi_device()})
{
    const auto &[remapping, layout] = row;
    Setting setting(t, layout);
    const Queues queues = setting.new_queues();
    CommandBuffer original(t, queues[0]);
    const SyncPoint first = original.record(setting.data.step(1, kSlow));
    original.record(setting.data.step(2), {{first}});
    CommandBuffer unfinished = remapped(t, original, {queues[1]}, remapping.automatic);
    t.expect_equal("the state of a copy made while recording", unfinished.state(), kStateRecording);
    for (const auto &[buffer, addend] : {std::pair{&original, 3U}, std::pair{&unfinished, 4U}}) {
        buffer->record(barrier());
        buffer->record(setting.data.step(addend));
        buffer->finalize();
    }
    const CommandBuffer finished = remapped(t, original, {queues[1]}, remapping.automatic);
    t.expect_equal("the state of a copy made after finalizing", finished.state(), kStateExecutable);
    t.expect(finished.info<Queues>(kInfoQueues) == finished.queues(), "the copy does not report the new queue");

    original.run();
    original.release();
    setting.data.expect_steps({1, 2, 3});
    unfinished.run();
    finished.run();
    setting.data.expect_steps({1, 2, 4, 1, 2, 3});
}

REGISTER_TEST(
    remap_handles, .spec = "api:clRemapCommandBufferKHR",
    .rule = "Each returned handle names the same command in the copy, which can be updated apart from the original.",
    .needs = {needs::multi_device(), needs::remapping(), needs::mutable_dispatch(), needs::updatable_launch()})
{
    LaunchProbe probe(t);
    CommandBuffer original(t, mutable_properties());
    const MutableLaunch launch(probe, original, 2);
    original.finalize();
    const Queues queues{executing_queue(t)};
    MutableCommand handle = launch.handle(), copied_handle = nullptr;
    const CommandBuffer copy(
        t, CL_RESULT(original.api().remap(), original, CL_FALSE, 1, queues.data(), 1, &handle, &copied_handle), queues);
    if (!t.expect(copied_handle != nullptr, "no handle was returned"))
        return;

    MutableLaunch copied = launch;
    DispatchUpdate change = copied.change(updatable_launch_fields(t.device()), 1);
    change.command = copied_handle;
    update(copy, {change});
    copy.run();
    copied.expect_ran();
    original.run();
    launch.expect_ran();
}

} // namespace
} // namespace clconform::command_buffer::multi_device
