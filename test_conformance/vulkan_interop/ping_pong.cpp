#include "handover.hpp"
#include "harness/hold.hpp"
#include "harness/limits.hpp"
#include "harness/relay.hpp"
#include "imports.hpp"

#include <algorithm>

namespace clconform {
namespace {

constexpr auto kSpec = "api:acquiring-external-memory api:external-memory-handle-types "
                       "api:external-semaphore-handle-types";

/// OpenCL's side of a round: it takes the memory on one queue, and works and hands it back on another or the same.
struct Player {
    cl_mem memory;
    Handover *handover;
    cl_command_queue acquiring, working;
    /// Enqueues a step, and applies it to the expected contents.
    std::function<void(cl_command_queue, cl_uint round)> step;
};

void take_turn(Test &t, const Player &player, vulkan::Resource &resource, cl_uint round, vulkan::Sync &next)
{
    const auto properties =
        CL_QUERY(cl_command_queue_properties, clGetCommandQueueInfo, player.working, CL_QUEUE_PROPERTIES);
    const bool is_in_order =
        player.acquiring == player.working && (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
    const auto after = [&](cl_event event) { return is_in_order ? WaitList{} : WaitList{event}; };

    const Event arrived = player.handover->to_opencl(resource, player.acquiring);
    const Event acquired = acquire(t, player.acquiring, {player.memory}, after(arrived));
    if (!is_in_order) {
        CL_CHECK(clFlush(player.acquiring));
        CL_CHECK(clEnqueueBarrierWithWaitList(player.working, 1, acquired.address(), nullptr));
    }
    player.step(player.working, round);
    const Event worked = is_in_order ? Event() : enqueue_marker(player.working);
    const Event released = release(t, player.working, {player.memory}, after(worked));
    next.wait = player.handover->to_vulkan(player.working, after(released));
}

/// With semaphores in both directions, the host waits for nothing until the last round.
void play(Test &t, Exported &exported, const std::vector<Player> &players)
{
    vulkan::Sync sync;
    const cl_uint rounds = t.by_level(4, 12, 512);
    for (cl_uint round = 0; round < rounds; ++round) {
        const Player &player = players[round % players.size()];
        sync.signal = player.handover->vulkan_signal();
        exported.in_vulkan().submit_step(2 * round, sync);
        relay::step(exported.contents, 2 * round);
        take_turn(t, player, exported.in_vulkan(), 2 * round + 1, sync);
        t.progress();
    }
    exported.expect_in_vulkan({.wait = sync.wait});
}

enum class Layout { one_queue, two_queues, out_of_order, sub_buffers, imported_twice, two_contexts };

struct LayoutRow {
    const char *name;
    Layout layout;
    Needs needs{};
};

const LayoutRow kLayouts[] = {
    {"one_queue", Layout::one_queue},
    {"two_queues", Layout::two_queues},
    {"out_of_order", Layout::out_of_order, {needs::out_of_order_queue()}},
    {"sub_buffers", Layout::sub_buffers},
    {"imported_twice", Layout::imported_twice},
    {"two_contexts", Layout::two_contexts},
};

/// A second player, who has the first one's queues the other way round.
Player opposite(Player player)
{
    std::swap(player.acquiring, player.working);
    return player;
}

Player buffer_player(Test &t, Exported &exported, const HandoverKind &handover, cl_kernel kernel, cl_context context,
                     cl_command_queue_properties properties = 0)
{
    const cl_mem memory = t.keep(exported.import(context));
    const cl_command_queue queue = t.new_queue(properties, context);
    const auto step = [=, &exported](cl_command_queue on, cl_uint round) {
        launch(on, kernel, {{exported.contents.size() / sizeof round}}, {memory, round});
        relay::step(exported.contents, round);
    };
    return {memory, &t.keep(Handover(t, handover, context)), queue, queue, step};
}

/// The same player, working on a part of the buffer.
Player narrowed(Test &t, Player player, Exported &exported, cl_kernel kernel, cl_buffer_region region)
{
    const cl_mem part = t.keep(CL_CREATE(clCreateSubBuffer, player.memory, 0, CL_BUFFER_CREATE_TYPE_REGION, &region));
    player.step = [=, &exported](cl_command_queue on, cl_uint round) {
        launch(on, kernel, {{region.size / sizeof round}}, {part, round});
        relay::step(std::span(exported.contents).subspan(region.origin, region.size), round);
    };
    return player;
}

REGISTER_TEST_OVER(buffer_ping_pong, row, combine(kLayouts, handover_kinds(), memory_kinds()), .spec = kSpec,
                   .rule = "Vulkan and OpenCL, taking turns on a buffer, each see what the other wrote.",
                   .needs = needs_memory_import(), .batch = 256)
{
    const auto &[layout_row, handover, kind] = row;
    const Layout layout = layout_row.layout;
    const Kernel kernel = t.kernel(relay::kStepKernel);
    const size_t alignment = base_alignment(t.device());
    const size_t unit = std::max<size_t>(alignment, 65536);
    Exported &exported = t.keep(Exported(t, kind, 4 * unit));
    Player first = buffer_player(t, exported, handover, kernel, t.context(),
                                 layout == Layout::out_of_order ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0);
    switch (layout) {
    case Layout::one_queue:
    case Layout::out_of_order:
        return play(t, exported, {first});
    case Layout::two_queues:
        first.working = t.new_queue();
        return play(t, exported, {first, opposite(first)});
    case Layout::sub_buffers:
        return play(t, exported,
                    {narrowed(t, first, exported, kernel, {alignment, unit}),
                     narrowed(t, first, exported, kernel, {3 * unit, unit})});
    case Layout::imported_twice: {
        const Player second = buffer_player(t, exported, handover, kernel, t.context());
        t.expect(first.memory != second.memory, "two imports gave one memory object");
        return play(t, exported, {first, second});
    }
    case Layout::two_contexts: {
        const cl_context context = t.new_context();
        const cl_kernel other = t.keep(create_kernel(build_program(context, t.device(), relay::kStepKernel), "entry"));
        return play(t, exported, {first, buffer_player(t, exported, handover, other, context)});
    }
    }
}

// Both treat the image as a list of words, in the byte order of the device.
constexpr auto kLoad = R"cl(
kernel void entry(read_only IMAGE image, global uchar4 *texels)
{
    const int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
    texels[at.x + get_global_size(0) * (at.y + get_global_size(1) * at.z)] = convert_uchar4(read_imageui(image, at.AT));
})cl";

constexpr auto kStore = R"cl(
#ifdef cl_khr_3d_image_writes
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#endif
kernel void entry(write_only IMAGE image, global const uchar4 *texels)
{
    const int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
    write_imageui(image, at.AT, convert_uint4(texels[at.x + get_global_size(0) * (at.y + get_global_size(1) * at.z)]));
})cl";

constexpr const char *kQueueCounts[] = {"one_queue", "two_queues"};

REGISTER_TEST_OVER(image_ping_pong, row, combine(kQueueCounts, image_dimensions(), handover_kinds(), memory_kinds()),
                   .spec = kSpec, .rule = "Vulkan and OpenCL, taking turns on an image, each see what the other wrote.",
                   .needs = needs_image_import(), .batch = 256)
{
    const auto &[queues, dimensions, handover, kind] = row;
    if (dimensions.coordinates == 3 && !t.device().has_feature("__opencl_c_3d_image_writes"))
        t.skip("needs writes to 3D images");
    const Kernel load = t.kernel(kLoad, image_defines(dimensions)), store = t.kernel(kStore, image_defines(dimensions));
    const Kernel change = t.kernel(relay::kStepKernel);
    const ImageShape shape = dimensions.shape({200, 36, 6});
    Exported &exported = t.keep(Exported(t, kind, shape));
    const cl_mem image = t.keep(exported.import());
    const Buffer words = t.poisoned(type_of<cl_uint>(), volume(shape.extent));

    const Range texels{{shape.extent.begin(), shape.extent.end()}};
    const auto step = [&](cl_command_queue on, cl_uint round) {
        launch(on, load, texels, {image, words});
        launch(on, change, {{words.size()}}, {words, round});
        launch(on, store, texels, {image, words});
        relay::step(exported.contents, round);
    };
    const Player first{image, &t.keep(Handover(t, handover, t.context())), t.queue(),
                       queues == kQueueCounts[0] ? t.queue() : t.new_queue(), step};
    play(t, exported, {first, opposite(first)});
}

} // namespace
} // namespace clconform
