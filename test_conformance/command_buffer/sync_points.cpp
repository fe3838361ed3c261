// The order of commands within a command buffer. No event can hold one of them back, so the earlier command is slow:
// a later one that does not wait for it overtakes it.

#include "fixture/accumulator.hpp"
#include "harness/scene.hpp"

#include <algorithm>

namespace clconform::command_buffer {
namespace {

constexpr auto kSpec = "api:cl_khr_command_buffer api:clCommandBarrierWithWaitListKHR";
constexpr auto kSlow = Accumulator::Pace::slow;
constexpr size_t kBytes = Accumulator::kItems * sizeof(cl_uint);

unsigned replays(const Test &t) { return t.by_level(2, 4, 100); }

/// Records steps 1 and 2 on `data`, linked so that they must run in that order, and step 3 on `other`.
struct Link {
    const char *name;
    void (*record)(CommandBuffer &, const Accumulator &data, const Accumulator &other);
};

constexpr Link kLinks[] = {
    {"direct",
     [](CommandBuffer &buffer, const Accumulator &data, const Accumulator &other) {
         const SyncPoint first = buffer.record(data.step(1, kSlow));
         buffer.record(other.step(3));
         buffer.record(data.step(2), {{first}});
     }},
    {"first_of_two",
     [](CommandBuffer &buffer, const Accumulator &data, const Accumulator &other) {
         const SyncPoint quick = buffer.record(other.step(3)), first = buffer.record(data.step(1, kSlow));
         buffer.record(data.step(2), {{first, quick}});
     }},
    {"last_of_two",
     [](CommandBuffer &buffer, const Accumulator &data, const Accumulator &other) {
         const SyncPoint quick = buffer.record(other.step(3)), first = buffer.record(data.step(1, kSlow));
         buffer.record(data.step(2), {{quick, first}});
     }},
    {"transitive",
     [](CommandBuffer &buffer, const Accumulator &data, const Accumulator &other) {
         const SyncPoint first = buffer.record(data.step(1, kSlow));
         const SyncPoint between = buffer.record(other.step(3), {{first}});
         buffer.record(data.step(2), {{between}});
     }},
    {"barrier_for_all",
     [](CommandBuffer &buffer, const Accumulator &data, const Accumulator &other) {
         buffer.record(data.step(1, kSlow));
         buffer.record(other.step(3));
         buffer.record(barrier());
         buffer.record(data.step(2));
     }},
    {"barrier_with_list",
     [](CommandBuffer &buffer, const Accumulator &data, const Accumulator &other) {
         const SyncPoint first = buffer.record(data.step(1, kSlow));
         buffer.record(barrier(), {{first}});
         buffer.record(other.step(3));
         buffer.record(data.step(2));
     }},
    {"barrier_sync_point",
     [](CommandBuffer &buffer, const Accumulator &data, const Accumulator &other) {
         const SyncPoint quick = buffer.record(other.step(3)), first = buffer.record(data.step(1, kSlow));
         const SyncPoint joined = buffer.record(barrier(), {{quick, first}});
         buffer.record(data.step(2), {{joined}});
     }},
};

REGISTER_TEST_OVER(sync_points, row, combine(both_orders(), kLinks), .spec = kSpec,
                   .rule = "A command waits for each sync point in its list, and for each barrier before it.",
                   .needs = {needs::command_buffers()})
{
    const auto &[order, link] = row;
    Accumulator data(t), other = data.sibling();
    CommandBuffer buffer(t, executing_queue(t, order.properties));
    link.record(buffer, data, other);
    buffer.finalize();
    for (unsigned left = replays(t); left > 0 && !t.has_failed(); --left) {
        buffer.run();
        data.expect_steps({1, 2});
        other.expect_steps({3});
    }
}

REGISTER_TEST_OVER(kernels_and_copies, order, both_orders(), .spec = kSpec,
                   .rule = "Commands of different kinds keep their order: that of recording on an in-order queue, and "
                           "that of their sync points on any other.",
                   .needs = {needs::command_buffers()})
{
    Accumulator data(t), stage = data.sibling();
    CommandBuffer buffer(t, executing_queue(t, order.properties));
    buffer.append(data.step(1, kSlow));
    buffer.append({.kind = Kind::copy_buffer, .from = data.memory(), .to = stage.memory(), .size = kBytes});
    buffer.append(stage.step(2, kSlow));
    buffer.append({.kind = Kind::fill_buffer, .to = data.memory(), .size = kBytes, .pattern = Bytes(4)});
    buffer.append({.kind = Kind::copy_buffer, .from = stage.memory(), .to = data.memory(), .size = kBytes});
    buffer.append(data.step(3));
    buffer.finalize();
    for (unsigned left = replays(t); left > 0 && !t.has_failed(); --left) {
        buffer.run();
        data.expect_steps({1, 2, 3});
    }
}

/// A fill of the whole object that a copy writes to.
struct Cover {
    Random &random;

    MemoryCommand of(const ModelBuffer *to) const { return FillBuffer{to, random.bytes(4), 0, to->size()}; }
    MemoryCommand of(const ModelPointer *to) const { return FillSvm{to, random.bytes(4), 0, to->size()}; }
    MemoryCommand of(const ModelImage *to) const
    {
        return FillImage{to, to->format.exact_color(random), {}, to->shape.extent};
    }
    MemoryCommand operator()(const auto &copy) const { return of(copy.to); }
};

auto copy_kinds()
{
    return only(all_kinds(), [](const KindRow &kind) { return kind.from != OperandKind::none; });
}
constexpr const char *kPlaces[] = {"after_fill", "before_fill"};

REGISTER_TEST_OVER(memory_sync_points, row, combine(copy_kinds(), kPlaces), .spec = kSpec,
                   .rule = "Each kind of copy and fill waits for its sync points, and can be waited for.",
                   .needs = {needs::command_buffers(), needs::executing_queue(kOutOfOrder)})
{
    const auto &[kind, place] = row;
    Accumulator delay(t);
    Scene scene(t);
    std::vector<MemoryCommand> commands{scene.sample(kind.kind)};
    commands.insert(place == kPlaces[0] ? commands.begin() : commands.end(),
                    std::visit(Cover{t.random()}, commands[0]));
    CommandBuffer buffer(t, executing_queue(t, kOutOfOrder));
    buffer.append(delay.step(1, kSlow));
    for (const MemoryCommand &command : commands)
        buffer.append(command_for(command));
    buffer.finalize();
    for (unsigned left = replays(t); left > 0 && !t.has_failed(); --left) {
        scene.refresh();
        buffer.run();
        for (const MemoryCommand &command : commands)
            scene.model().apply(command);
        scene.model().check();
        delay.expect_steps({1});
    }
}

REGISTER_TEST(event_covers_all_commands, .spec = "api:clEnqueueCommandBufferKHR",
              .rule = "The event of an enqueue completes after every command, not only after the last recorded.",
              .needs = {needs::command_buffers(), needs::executing_queue(kOutOfOrder)})
{
    Accumulator slow(t), quick = slow.sibling();
    CommandBuffer buffer(t, executing_queue(t, kOutOfOrder));
    buffer.record(slow.step(1, kSlow));
    buffer.record(quick.step(2));
    buffer.finalize();
    for (unsigned left = replays(t); left > 0 && !t.has_failed(); --left) {
        buffer.run();
        slow.expect_steps({1});
        quick.expect_steps({2});
    }
}

REGISTER_TEST(sync_points_are_unique, .spec = kSpec,
              .rule = "Each command gets a sync point of its own, and may decline it with NULL.",
              .needs = {needs::command_buffers()})
{
    Accumulator data(t);
    CommandBuffer buffer(t);
    std::vector<SyncPoint> seen;
    for (const cl_uint addend : {1, 2, 3}) {
        CL_CHECK(buffer.api().record({buffer}, data.step(addend)));
        for (const Command &command : {barrier(), data.step(10 * addend), barrier()}) {
            const SyncPoint point = buffer.record(command);
            t.expect(std::ranges::count(seen, point) == 0, "sync point {} was returned twice", point);
            seen.push_back(point);
        }
    }
    buffer.finalize();
    buffer.run();
    data.expect_steps({1, 10, 2, 20, 3, 30});
}

} // namespace
} // namespace clconform::command_buffer
