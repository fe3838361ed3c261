// Several queues, on one device or on several, that share the objects of one context.

#include "harness/device_sets.hpp"
#include "harness/limits.hpp"
#include "harness/memory_model.hpp"
#include "harness/memory_samples.hpp"
#include "workload.hpp"

#include <algorithm>

namespace clconform {
namespace {

constexpr auto kSpec = "api:shared-opencl-objects api:clCreateContext";
constexpr auto kRelayRule = "The queues of a context share its programs, buffers and events: each sees what the "
                            "commands that it waited for have written, on whichever device.";
constexpr size_t kItems = 256;
constexpr size_t kBytes = kItems * sizeof(cl_uint);

/// The result depends on the order of the steps, and on each running exactly once.
constexpr auto kStep = R"cl(
kernel void advance(global uint *data, uint stamp)
{
    data[get_global_id(0)] = data[get_global_id(0)] * FACTOR + stamp;
})cl";
constexpr cl_uint kFactor = 31;

std::string factor_option(cl_uint factor) { return fmt::format("-DFACTOR={}u", factor); }

/// A context with its queues dealt out over its devices, and the step kernel for them all.
class Team {
public:
    Team(Test &t, const std::vector<Device> &devices, size_t queue_count)
        : context(context_of(t, devices)), model(t, context, t.new_queue(0, context, &devices.front())), t_(t)
    {
        for (size_t i = 0; i < queue_count; ++i)
            queues.push_back(t.new_queue(0, context, &devices[i % devices.size()]));
    }

    void build()
    {
        const Program program = create_program(context, kStep);
        CL_CHECK(clBuildProgram(program, 0, nullptr, factor_option(kFactor).c_str(), nullptr, nullptr));
        kernel = create_kernel(program, "advance");
    }

    void step(cl_command_queue queue, const ModelBuffer &data, const Events &events = {}, cl_uint factor = kFactor)
    {
        const auto stamp = static_cast<cl_uint>(t_.random().next());
        set_arguments(kernel, {data, stamp});
        CL_CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &kItems, nullptr, events.count(), events.list(),
                                        events.event));
        const Values before(type_of<cl_uint>(), Bytes(data.expected.begin(), data.expected.begin() + kBytes));
        const Values after = map_lanes<set_of(Scalar::u32)>([&](cl_uint x) { return x * factor + stamp; }, before);
        std::ranges::copy(after.bytes(), data.expected.begin());
    }

    /// Has `command` enqueue on the queue, so that it waits for the command before it, whichever queue that was in.
    void relay(cl_command_queue queue, const std::function<void(const Events &)> &command)
    {
        Event done;
        command({{baton_.address(), baton_ == nullptr ? 0U : 1U}, done.out()});
        CL_CHECK(clFlush(queue));
        baton_ = std::move(done);
    }

    bool check(Where where = Where::current())
    {
        for (cl_command_queue queue : queues)
            CL_CHECK(clFinish(queue));
        return model.check(where);
    }

    cl_context context;
    MemoryModel model;
    std::vector<cl_command_queue> queues;
    Handle<cl_kernel> kernel;

private:
    Test &t_;
    Event baton_;
};

/// Every queue works on a buffer of its own, all at once. Then one buffer goes round them all.
void check_relay(Test &t, const std::vector<Device> &devices, size_t queue_count)
{
    Team team(t, devices, queue_count);

    team.build();
    std::vector<const ModelBuffer *> own;
    for (size_t i = 0; i < queue_count; ++i) {
        own.push_back(&team.model.buffer(kBytes));
        t.expect_equal("a queue's device",
                       CL_QUERY(cl_device_id, clGetCommandQueueInfo, team.queues[i], CL_QUEUE_DEVICE),
                       devices[i % devices.size()].id());
    }
    for (size_t round = 0; round < t.by_level<size_t>(4, 32, 256); ++round) {
        for (size_t i = 0; i < queue_count; ++i)
            team.step(team.queues[i], *own[i]);
        t.progress();
    }
    team.model.log("each queue ran kernels on its own buffer");
    if (!team.check())
        return;

    const ModelBuffer &shared = team.model.buffer(kBytes);
    for (size_t lap = 0; lap < 4; ++lap)
        for (cl_command_queue queue : team.queues)
            team.relay(queue, [&](const Events &events) { team.step(queue, shared, events); });
    team.model.log("the queues ran kernels on the last buffer in turn, each waiting for the event of the one before");
    team.check();
}

REGISTER_TEST(hundred_queues, .spec = kSpec, .rule = kRelayRule, .needs = {needs::compiler()})
{
    check_relay(t, {t.device()}, 100);
}

REGISTER_TEST_OVER(two_devices, source, device_sources(), .spec = kSpec, .rule = kRelayRule,
                   .needs = {needs::compiler()})
{
    const std::vector<Device> devices = source.devices(t);
    check_relay(t, {devices[0], devices[1]}, 2);
}

REGISTER_TEST(max_devices, .spec = kSpec, .rule = kRelayRule, .needs = {needs::compiler()})
{
    const std::vector<Device> devices = usable_devices(t.device());
    check_relay(t, devices, 2 * devices.size());
}

/// Passes commands between the devices at random.
void check_commands(Test &t, Team &team, const std::function<MemoryCommand()> &sample)
{
    for (size_t round = 0; round < 8; ++round) {
        for (size_t i = 0; i < 4; ++i) {
            const MemoryCommand command = sample();
            cl_command_queue queue = t.random().pick(team.queues);
            team.relay(queue, [&](const Events &events) { CL_CHECK(enqueue(queue, command, events)); });
            team.model.apply(command);
        }
        if (!team.check())
            return;
    }
}

REGISTER_TEST_OVER(devices_share_buffers, source, device_sources(), .spec = kSpec,
                   .rule = "A command that changes part of a buffer on one device keeps what the others wrote.")
{
    const std::vector<Device> devices = source.devices(t);
    Team team(t, devices, devices.size());
    const ModelBuffer *a = &team.model.buffer(5000), *b = &team.model.buffer(3000, CL_MEM_USE_HOST_PTR);
    check_commands(t, team, [&]() -> MemoryCommand {
        std::swap(a, b);
        if (t.random().coin())
            return sample_copy(t.random(), *a, *b);
        return sample_fill(t.random(), *a, t.random().pick(kPatternSizes));
    });
}

REGISTER_TEST_OVER(devices_share_images, source, device_sources(), .spec = kSpec,
                   .rule = "A command that changes part of an image on one device keeps what the others wrote.",
                   .needs = {needs::images()})
{
    std::vector<Device> devices = source.devices(t);
    std::erase_if(devices, [](const Device &device) { return !device.has_images(); });
    if (devices.size() < 2)
        t.skip("needs a second device with image support");
    Team team(t, devices, devices.size());
    const ImageShape shape{CL_MEM_OBJECT_IMAGE2D, {33, 17, 1}};
    const ModelImage *a = &team.model.image(shape, {}), *b = &team.model.image(shape, {});
    check_commands(t, team, [&]() -> MemoryCommand {
        std::swap(a, b);
        if (t.random().coin())
            return sample_copy(t.random(), *a, *b);
        return sample_fill(t.random(), *a);
    });
}

REGISTER_TEST_OVER(devices_split_a_buffer, source, device_sources(), .spec = "api:clCreateSubBuffer",
                   .rule = "Devices may write at once to sub-buffers that do not overlap, and the parent gets it all.",
                   .needs = {needs::compiler()})
{
    const std::vector<Device> devices = source.devices(t);
    size_t share = kBytes;
    for (const Device &device : devices)
        share = std::max(share, base_alignment(device));
    Team team(t, devices, devices.size());
    team.build();
    const ModelBuffer &whole = team.model.buffer(share * (devices.size() + 1));
    for (size_t i = 0; i < devices.size(); ++i)
        team.step(team.queues[i], team.model.sub_buffer(whole, i * share, share));
    team.check();
}

REGISTER_TEST_OVER(devices_migrate, source, device_sources(), .spec = "api:clEnqueueMigrateMemObjects",
                   .rule = "A buffer keeps its contents when it migrates to another device or to the host.",
                   .needs = {needs::compiler()})
{
    const std::vector<Device> devices = source.devices(t);
    Team team(t, devices, devices.size());
    team.build();
    const ModelBuffer &data = team.model.buffer(kBytes), &idle = team.model.buffer(kBytes);
    const cl_mem both[] = {idle, data};
    for (const cl_mem_migration_flags flags : {0, CL_MIGRATE_MEM_OBJECT_HOST, 0})
        for (cl_command_queue queue : team.queues) {
            team.relay(queue, [&](const Events &events) {
                CL_CHECK(
                    clEnqueueMigrateMemObjects(queue, 2, both, flags, events.count(), events.list(), events.event));
            });
            team.relay(queue, [&](const Events &events) { team.step(queue, data, events); });
        }
    team.check();
}

REGISTER_TEST_OVER(devices_build_apart, source, device_sources(),
                   .spec = "api:clBuildProgram api:clEnqueueNDRangeKernel",
                   .rule = "A program is built for the listed devices only, and keeps an executable for each. A device "
                           "without one refuses its kernels.",
                   .needs = {needs::compiler()})
{
    const std::vector<Device> devices = source.devices(t);
    const std::vector<cl_device_id> ids = ids_of(devices);
    Team team(t, devices, 2);
    const ModelBuffer &data = team.model.buffer(kBytes);
    const Program program = create_program(team.context, kStep);
    const auto status_on = [&](cl_device_id id) {
        return CL_QUERY(cl_build_status, clGetProgramBuildInfo, program, id, CL_PROGRAM_BUILD_STATUS);
    };

    CL_CHECK(clBuildProgram(program, 1, &ids[1], factor_option(7).c_str(), nullptr, nullptr));
    t.expect_equal("the build status on the listed device", status_on(ids[1]), CL_BUILD_SUCCESS);
    t.expect_equal("the build status on the other", status_on(ids[0]), CL_BUILD_NONE);
    team.kernel = create_kernel(program, "advance");
    team.step(team.queues[1], data, {}, 7);
    team.check();
    CL_EXPECT(t, clEnqueueNDRangeKernel(team.queues[0], team.kernel, 1, nullptr, &kItems, nullptr, 0, nullptr, nullptr),
              {CL_INVALID_PROGRAM_EXECUTABLE});
    if (t.has_failed())
        return;

    team.kernel.release();
    CL_CHECK(clBuildProgram(program, 1, ids.data(), factor_option(11).c_str(), nullptr, nullptr));
    team.kernel = create_kernel(program, "advance");
    team.relay(team.queues[0], [&](const Events &events) { team.step(team.queues[0], data, events, 11); });
    team.relay(team.queues[1], [&](const Events &events) { team.step(team.queues[1], data, events, 7); });
    team.model.log("each device ran the kernel, as built for it with its own -D option");
    team.check();
}

} // namespace
} // namespace clconform
