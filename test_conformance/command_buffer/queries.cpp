// What devices and command buffers say about themselves.

#include "harness/queries.hpp"
#include "fixture/accumulator.hpp"

#include <algorithm>

namespace clconform::command_buffer {
namespace {

constexpr auto kSpec = "api:clGetCommandBufferInfoKHR";

REGISTER_TEST(
    device_claims, .spec = "api:cl_khr_command_buffer api:clGetDeviceInfo",
    .rule = "Command buffers support profiling and each property that they require, and execute on a queue with all "
            "that they support.",
    .needs = {needs::command_buffers()})
{
    const Device &device = t.device();
    const auto required = required_properties(device), supported = supported_properties(device);
    t.expect((supported & kProfiling) != 0, "the supported queue properties {:#x} lack profiling", supported);
    t.expect((required & ~device.queue_properties()) == 0, "no queue can have the required properties {:#x}", required);
    if (revision_of(device) >= revision::kSupportedPropertiesQuery)
        t.expect((required & ~supported) == 0, "properties {:#x} are required, and only {:#x} supported", required,
                 supported);
    if (is_capable(device, kCanEnqueueOnDevice))
        t.expect(device.has_feature("__opencl_c_device_enqueue"),
                 "device-side enqueue is claimed only for command buffers");

    Accumulator data(t);
    one_step(t, data, 1, executing_queue(t, supported & device.queue_properties() & (kOutOfOrder | kProfiling))).run();
    data.expect_steps({1});
}

struct Query {
    const char *name;
    cl_uint parameter;
    Bytes (*answer)(Test &, const CommandBuffer &);
    Needs needs{};
};

const Properties kDefaultFlags{kFlags, 0};

std::vector<Query> queries()
{
    return {
        {"num_queues", kInfoNumQueues, [](Test &, const CommandBuffer &) { return bytes_of(cl_uint{1}); }},
        {"queues", kInfoQueues, [](Test &, const CommandBuffer &buffer) { return bytes_of(buffer.queues()); }},
        {"reference_count", kInfoReferenceCount, [](Test &, const CommandBuffer &) { return bytes_of(cl_uint{1}); }},
        {"state", kInfoState, [](Test &, const CommandBuffer &) { return bytes_of(kStateRecording); }},
        {"properties", kInfoProperties,
         [](Test &, const CommandBuffer &) { return bytes_of(terminated(kDefaultFlags)); }},
        {"context",
         kInfoContext,
         [](Test &t, const CommandBuffer &) { return bytes_of(t.context()); },
         {needs::command_buffers(revision::kContextQuery)}},
    };
}

REGISTER_TEST_OVER(info, query, queries(), .spec = kSpec,
                   .rule = "A query returns its value and the value's size, and writes no more than it has room for.",
                   .needs = {needs::command_buffers()})
{
    const CommandBuffer buffer(t, kDefaultFlags);
    expect_answer(t, buffer.getter(query.parameter), query.answer(t, buffer));
}

REGISTER_TEST_OVER(info_rejects_short_room, query, queries(), .spec = kSpec,
                   .rule = "Too little room for the value gives CL_INVALID_VALUE.", .needs = {needs::command_buffers()})
{
    const CommandBuffer buffer(t, kDefaultFlags);
    expect_refuses_short_room(t, buffer.getter(query.parameter));
}

REGISTER_TEST(info_of_null_properties, .spec = kSpec,
              .rule = "A command buffer created with NULL properties reports none, or only the terminating 0.",
              .needs = {needs::command_buffers()})
{
    const Properties reported = CommandBuffer(t).info<Properties>(kInfoProperties);
    t.expect(reported.empty() || reported == Properties{0}, "it reports {} values", reported.size());
}

REGISTER_TEST(create_with_empty_properties, .spec = "api:clCreateCommandBufferKHR api:clGetCommandBufferInfoKHR",
              .rule = "A property list may hold only its terminating 0, and is then reported as it was given.",
              .needs = {needs::command_buffers()})
{
    const Api api(t.device());
    const Queues queues{executing_queue(t)};
    const Properties empty{0};
    const CommandBuffer buffer(t, CL_RESULT(api.create, 1, queues.data(), empty.data()), queues);
    expect_answer(t, buffer.getter(kInfoProperties), bytes_of(empty));
}

REGISTER_TEST(create_without_errcode, .spec = "api:clCreateCommandBufferKHR", .rule = "errcode_ret may be NULL.",
              .needs = {needs::command_buffers()})
{
    const Api api(t.device());
    const Queues queues{executing_queue(t)};
    t.expect(api.create(0, queues.data(), nullptr, nullptr) == nullptr, "a command buffer was made without a queue");
    const CommandBuffer buffer(t, api.create(1, queues.data(), nullptr, nullptr), queues);
    t.expect_equal("the state", buffer.state(), kStateRecording);
}

/// Every flag that the device claims to take with one queue.
cl_bitfield claimed_flags(const Device &device)
{
    cl_bitfield flags = can_use_simultaneously(device) ? kSimultaneousUse : 0;
    if (has_mutable_dispatch(device))
        flags |= mutable_dispatch::kMutable;
    if (has_multi_device(device) && std::ranges::count(sync_devices(device), device.id()) > 0)
        flags |= multi_device::kDeviceSideSync;
    return flags;
}

REGISTER_TEST(create_with_flags, .spec = "api:clCreateCommandBufferKHR",
              .rule = "Any combination of the flags that the device supports gives a working command buffer.",
              .needs = {needs::command_buffers()})
{
    Accumulator data(t);
    const cl_bitfield claimed = claimed_flags(t.device());
    for (cl_bitfield flags = 0; flags <= claimed; ++flags)
        if ((flags & ~claimed) == 0) {
            const CommandBuffer buffer = one_step(t, data, 1, nullptr, {kFlags, flags});
            buffer.run();
            data.expect_steps({1});
        }
}

} // namespace
} // namespace clconform::command_buffer
