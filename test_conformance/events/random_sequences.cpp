// Seeded random sequences of commands over several queues, compared with the host model.

#include "harness/command_graph.hpp"
#include "profile.hpp"
#include "support.hpp"

#include <algorithm>

namespace clconform::events {
namespace {

constexpr size_t kNodes = 24, kObjects = 4;

struct Target {
    const char *name;
    std::vector<cl_command_queue_properties> queues;
    Needs needs{};
};

std::vector<Target> targets()
{
    const Need out_of_order = needs::out_of_order_queue();
    return {{"in_order_queues", {0, 0, 0}},
            {"profiling_queues", {CL_QUEUE_PROFILING_ENABLE, CL_QUEUE_PROFILING_ENABLE}},
            {"out_of_order_queue", {kOutOfOrder}, {out_of_order}},
            {"mixed_queues", {kOutOfOrder, 0, kOutOfOrder}, {out_of_order}}};
}

class Player {
public:
    Player(Test &t, const Target &target)
        : t_(t), kernel_(t.kernel(Mix::kSource)), scene_(t, {.objects = kObjects}),
          is_profiled_(target.queues.front() == CL_QUEUE_PROFILING_ENABLE)
    {
        for (const cl_command_queue_properties properties : target.queues)
            queues_.push_back(t.new_queue(properties));
    }

    Scene &scene() { return scene_; }

    std::optional<std::string> play(const Graph &graph, unsigned times)
    {
        t_.progress();
        const std::vector<GraphStep> steps = steps_of(graph, queues_);
        for (unsigned time = 0; time < times; ++time) {
            scene_.refresh();
            // Either commands race with the host that enqueues them, or all are waiting when the first starts.
            const bool is_gated = time % 2 == 1;
            run(steps, is_gated);
            apply_to_model(graph);
            if (const auto differences = scene_.model().differences(); !differences.empty())
                return fmt::format("{}\nafter these commands{}:\n{}", differences.front(),
                                   is_gated ? ", held back until all were enqueued" : "", describe(steps));
        }
        return std::nullopt;
    }

private:
    cl_int enqueue_step(const GraphStep &step, const Events &e)
    {
        cl_command_queue queue = queues_[step.queue];
        if (step.node == nullptr)
            return clEnqueueBarrierWithWaitList(queue, e.count(), e.list(), e.event);
        const Mix *const mix = std::get_if<Mix>(&step.node->work);
        if (mix == nullptr)
            return enqueue(queue, std::get<MemoryCommand>(step.node->work), e);
        set_arguments(kernel_, mix->arguments(t_.by_level<cl_uint>(1000, Mix::kLongStall, Mix::kLongStall)));
        return clEnqueueNDRangeKernel(queue, kernel_, 1, nullptr, &Mix::kWords, nullptr, e.count(), e.list(), e.event);
    }

    void run(const std::vector<GraphStep> &steps, bool is_gated)
    {
        Gate &gate = t_.gate();
        std::vector<Event> events(steps.size());
        for (size_t i = 0; i < steps.size(); ++i) {
            EventList after(steps[i].after.size());
            std::ranges::transform(steps[i].after, after.begin(),
                                   [&](size_t earlier) { return events[earlier].get(); });
            if (is_gated && after.empty() && steps[i].node != nullptr)
                after.push_back(gate.event());
            t_.random().shuffle(after);
            check_status(enqueue_step(steps[i], {after, events[i].out()}), fmt::format("the enqueue of step {}", i));
            if (!is_gated && t_.random().below(4) == 0)
                flush(queues_);
        }
        gate.open();
        flush(queues_);
        for (cl_command_queue queue : queues_)
            drain(queue);
        for (size_t i = 0; i < steps.size() && is_profiled_; ++i)
            if (steps[i].node != nullptr)
                Profile::of(t_, events[i]);
    }

    Test &t_;
    Kernel kernel_;
    Scene scene_;
    bool is_profiled_;
    Queues queues_;
};

REGISTER_TEST_OVER(random_sequences, row, combine(targets(), palettes()), .spec = "api:execution-model-sync",
                   .rule = "Commands that are ordered wherever they share an object act as if they ran one by one.")
{
    const auto &[target, palette] = row;
    Player player(t, target);
    for (unsigned left = t.by_level(2, 12, 1000); left > 0 && !t.has_failed(); --left)
        expect_plays(t, random_graph(t.random(), player.scene(), palette.kinds, kNodes),
                     std::bind_front(&Player::play, &player));
}

} // namespace
} // namespace clconform::events
