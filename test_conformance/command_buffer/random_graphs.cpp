// Seeded random graphs of commands, replayed and compared with the host model.

#include "fixture/command_buffer.hpp"
#include "harness/command_graph.hpp"

#include <algorithm>

namespace clconform::command_buffer {
namespace {

constexpr size_t kNodes = 20, kObjects = 4;

std::vector<Palette> recordable_palettes()
{
    std::vector<Palette> rows = palettes();
    for (Palette &palette : rows)
        palette.needs = row_of(palette.kinds.back()).needs;
    return rows;
}

struct Target {
    const char *name;
    cl_command_queue_properties order;
    size_t queues;
    bool is_remapped;
    Needs needs;
};

std::vector<Target> targets()
{
    const Need in_order = needs::executing_queue(kInOrder), out_of_order = needs::executing_queue(kOutOfOrder);
    return {{"in_order", kInOrder, 1, false, {in_order}},
            {"out_of_order", kOutOfOrder, 1, false, {out_of_order}},
            {"three_queues", kInOrder, 3, false, {in_order, needs::multi_device(), needs::several_queues()}},
            {"remapped", kOutOfOrder, 1, true, {out_of_order, needs::multi_device(), needs::remapping()}}};
}

class Player {
public:
    Player(Test &t, const Target &target) : t_(t), kernel_(t.kernel(Mix::kSource)), scene_(t, {.objects = kObjects})
    {
        while (queues_.size() < target.queues) {
            queues_.push_back(executing_queue(t, target.order));
            if (target.is_remapped)
                remapped_queues_.push_back(executing_queue(t, target.order));
        }
    }

    Scene &scene() { return scene_; }

    /// What went wrong, if anything did, with the graph as it was recorded.
    std::optional<std::string> play(const Graph &graph, unsigned replays)
    {
        t_.progress();
        CommandBuffer buffer(t_, queues_, {});
        const std::vector<GraphStep> steps = steps_of(graph, queues_);
        record(buffer, steps);
        buffer.finalize();
        if (!remapped_queues_.empty())
            buffer = remapped(t_, buffer, remapped_queues_);
        for (unsigned replay = 1; replay <= replays; ++replay) {
            scene_.refresh();
            buffer.run();
            apply_to_model(graph);
            if (const auto differences = scene_.model().differences(); !differences.empty())
                return fmt::format("{}\nafter replay {} of this graph:\n{}", differences.front(), replay,
                                   describe(steps));
        }
        return std::nullopt;
    }

private:
    Command command_of(const GraphNode &node)
    {
        const Mix *const mix = std::get_if<Mix>(&node.work);
        if (mix == nullptr)
            return command_for(std::get<MemoryCommand>(node.work));
        cl_kernel kernel = new_kernel_like(t_, kernel_);
        set_arguments(kernel, mix->arguments());
        return dispatch(kernel, {{Mix::kWords}});
    }

    void record(CommandBuffer &buffer, const std::vector<GraphStep> &steps)
    {
        std::vector<SyncPoint> points;
        for (const GraphStep &step : steps) {
            std::vector<SyncPoint> after(step.after.size());
            std::ranges::transform(step.after, after.begin(), [&](size_t earlier) { return points[earlier]; });
            points.push_back(buffer.record(step.node != nullptr ? command_of(*step.node) : barrier(),
                                           {after, queues_.size() > 1 ? queues_[step.queue] : nullptr}));
        }
    }

    Test &t_;
    Kernel kernel_;
    Scene scene_;
    Queues queues_, remapped_queues_;
};

REGISTER_TEST_OVER(random_graphs, row, combine(targets(), recordable_palettes()), .spec = "api:cl_khr_command_buffer",
                   .rule = "Commands that are ordered wherever they share an object act as if they ran one by one.",
                   .needs = {needs::command_buffers()})
{
    const auto &[target, palette] = row;
    Player player(t, target);
    for (unsigned left = t.by_level(4, 20, 1000); left > 0 && !t.has_failed(); --left) {
        Graph graph = random_graph(t.random(), player.scene(), palette.kinds, kNodes);
        // What a barrier holds back in other queues is not clear from the text, so with several there are none.
        if (target.queues > 1)
            for (GraphNode &node : graph)
                node.wait = Wait::own_list;
        expect_plays(t, graph, std::bind_front(&Player::play, &player));
    }
}

} // namespace
} // namespace clconform::command_buffer
