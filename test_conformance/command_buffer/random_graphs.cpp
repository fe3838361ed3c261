// Seeded random graphs of commands, replayed and compared with the host model.

#include "fixture/graph.hpp"

namespace clconform::command_buffer {
namespace {

constexpr size_t kNodes = 20, kObjects = 4;
constexpr unsigned kReplays = 2, kReplaysWhileShrinking = 4;

/// The commands of a graph, besides kernels and those on buffers.
struct Palette {
    const char *name;
    std::vector<Kind> kinds;
    Needs needs{};
};

std::vector<Palette> palettes()
{
    return {{"buffers", {}},
            {"images",
             {Kind::copy_image, Kind::copy_image_to_buffer, Kind::copy_buffer_to_image, Kind::fill_image},
             row_of(Kind::copy_image).needs},
            {"svm", {Kind::copy_svm, Kind::fill_svm}, row_of(Kind::copy_svm).needs}};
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
        const std::string listing = record_graph(buffer, graph, [&] { return new_kernel_like(t_, kernel_); });
        buffer.finalize();
        if (!remapped_queues_.empty())
            buffer = remapped(t_, buffer, remapped_queues_);
        for (unsigned replay = 1; replay <= replays; ++replay) {
            scene_.refresh();
            buffer.run();
            apply_to_model(graph);
            if (const auto complaint = scene_.first_difference())
                return fmt::format("{}\nafter replay {} of this graph:\n{}", *complaint, replay, listing);
        }
        return std::nullopt;
    }

private:
    Test &t_;
    Kernel kernel_;
    Scene scene_;
    Queues queues_, remapped_queues_;
};

REGISTER_TEST_OVER(random_graphs, row, combine(targets(), palettes()), .spec = "api:cl_khr_command_buffer",
                   .rule = "Commands that are ordered wherever they share an object act as if they ran one by one.",
                   .needs = {needs::command_buffers()})
{
    const auto &[target, palette] = row;
    std::vector<Kind> kinds{Kind::kernel, Kind::kernel, Kind::copy_buffer, Kind::copy_buffer_rect, Kind::fill_buffer};
    kinds.insert(kinds.end(), palette.kinds.begin(), palette.kinds.end());
    Player player(t, target);
    for (unsigned left = t.by_level(4, 20, 1000); left > 0 && !t.has_failed(); --left) {
        const Graph graph = random_graph(t.random(), player.scene(), kinds, kNodes);
        std::optional<std::string> complaint = player.play(graph, kReplays);
        if (complaint)
            shrink(graph, [&](const Graph &part) {
                auto smaller = player.play(part, kReplaysWhileShrinking);
                return smaller && (complaint = std::move(smaller));
            });
        t.record(complaint);
    }
}

} // namespace
} // namespace clconform::command_buffer
