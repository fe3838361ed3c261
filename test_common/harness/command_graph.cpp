#include "harness/command_graph.hpp"

#include <algorithm>

namespace clconform {
namespace {

constexpr unsigned kPlays = 2, kPlaysWhileShrinking = 4;

struct Access {
    const ModelObject *read, *written;

    bool conflicts_with(const Access &other) const
    {
        return written == other.written || written == other.read || read == other.written;
    }
};

Access access_of(const GraphNode &node)
{
    const auto of = [](const auto &work) -> Access {
        if constexpr (requires { work.from; })
            return {work.from, work.to};
        else
            return {nullptr, work.to};
    };
    const Mix *const mix = std::get_if<Mix>(&node.work);
    return mix != nullptr ? of(*mix) : std::visit(of, std::get<MemoryCommand>(node.work));
}

std::string text_of(const GraphNode &node)
{
    const Mix *const mix = std::get_if<Mix>(&node.work);
    if (mix == nullptr)
        return describe(std::get<MemoryCommand>(node.work));
    return fmt::format("{}kernel: {} words from {} at {} into {} at {}", mix->is_slow ? "slow " : "", Mix::kWords,
                       mix->from->name, mix->from_word, mix->to->name, mix->to_word);
}

void apply_mix(const Mix &mix)
{
    for (size_t i = 0; i < Mix::kWords; ++i) {
        cl_uint from = 0, to = 0;
        std::byte *const target = &mix.to->expected[(mix.to_word + i) * sizeof to];
        std::memcpy(&from, &mix.from->expected[(mix.from_word + i) * sizeof from], sizeof from);
        std::memcpy(&to, target, sizeof to);
        to = 3 * to + from;
        std::memcpy(target, &to, sizeof to);
    }
}

bool is_in_order(cl_command_queue queue)
{
    const auto properties = CL_QUERY(cl_command_queue_properties, clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES);
    return (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
}

void shrink(Graph graph, const std::function<bool(const Graph &)> &fails)
{
    for (size_t run = graph.size() / 2; run > 0;) {
        const size_t size_before = graph.size();
        for (size_t first = 0; first + run <= graph.size();) {
            Graph smaller = graph;
            smaller.erase(smaller.begin() + first, smaller.begin() + first + run);
            if (fails(smaller))
                graph = std::move(smaller);
            else
                first += run;
        }
        if (graph.size() == size_before)
            run /= 2;
    }
}

} // namespace

const char *const Mix::kSource = R"cl(
kernel void entry(global const uint *from, volatile global uint *to, uint from_word, uint to_word, uint stall)
{
    const size_t i = get_global_id(0);
    for (volatile uint left = i == 0 ? stall : 0; left > 0; --left) {}
    to[to_word + i] = 3 * to[to_word + i] + ((volatile global const uint *)from)[from_word + i];
})cl";

Arguments Mix::arguments(cl_uint stall) const { return {*from, *to, from_word, to_word, is_slow ? stall : 0}; }

std::vector<Palette> palettes()
{
    using enum Kind;
    const auto with = [](std::vector<Kind> more) {
        more.insert(more.begin(), {kernel, kernel, copy_buffer, copy_buffer_rect, fill_buffer});
        return more;
    };
    return {{"buffers", with({}), {}},
            {"images", with({copy_image, copy_image_to_buffer, copy_buffer_to_image, fill_image}), {needs::images()}},
            {"svm", with({copy_svm, fill_svm}), {needs::svm()}}};
}

Graph random_graph(Random &random, Scene &scene, const std::vector<Kind> &kinds, size_t size)
{
    constexpr Wait kWaits[] = {Wait::own_list, Wait::own_list,          Wait::own_list,
                               Wait::own_list, Wait::barrier_with_list, Wait::barrier_for_all};
    const auto first_word = [&] {
        return static_cast<cl_uint>(random.between(0, Scene::kBytes / sizeof(cl_uint) - Mix::kWords));
    };
    const auto work = [&]() -> decltype(GraphNode::work) {
        if (const Kind kind = random.pick(kinds); kind != Kind::kernel)
            return scene.sample(kind);
        const auto [from, to] = scene.pick_two();
        return Mix{&scene.buffer(from), &scene.buffer(to), first_word(), first_word(), random.coin()};
    };
    Graph graph;
    while (graph.size() < size)
        graph.push_back({work(), random.pick(kWaits), random.below(6)});
    return graph;
}

std::vector<GraphStep> steps_of(const Graph &graph, std::span<const cl_command_queue> queues)
{
    std::vector<GraphStep> steps;
    std::vector<size_t> last_full_barrier(queues.size());
    for (const GraphNode &node : graph) {
        const size_t queue = node.queue % queues.size();
        if (node.wait == Wait::barrier_for_all) {
            last_full_barrier[queue] = steps.size();
            steps.push_back({nullptr, queue, {}});
        }
        const bool relies_on_order = node.wait == Wait::own_list && is_in_order(queues[queue]);
        std::vector<size_t> after;
        for (size_t index = 0; index < steps.size(); ++index) {
            const GraphStep &earlier = steps[index];
            const bool is_implied = earlier.queue == queue && (relies_on_order || index < last_full_barrier[queue]);
            if (earlier.node != nullptr && !is_implied && access_of(*earlier.node).conflicts_with(access_of(node)))
                after.push_back(index);
        }
        if (node.wait == Wait::barrier_with_list && !after.empty())
            steps.push_back({nullptr, queue, std::exchange(after, {})});
        steps.push_back({&node, queue, std::move(after)});
    }
    return steps;
}

std::string describe(const std::vector<GraphStep> &steps)
{
    std::vector<std::string> lines;
    for (const auto &[node, queue, after] : steps) {
        std::string line =
            fmt::format("{}: queue {}: {}", lines.size(), queue, node != nullptr ? text_of(*node) : "barrier");
        for (const size_t earlier : after)
            line += fmt::format("{}{}", earlier == after.front() ? "; after " : ", ", earlier);
        lines.push_back(std::move(line));
    }
    return join(lines, "\n");
}

void apply_to_model(const Graph &graph)
{
    for (const GraphNode &node : graph)
        if (const Mix *const mix = std::get_if<Mix>(&node.work))
            apply_mix(*mix);
        else
            apply_to_model(std::get<MemoryCommand>(node.work));
}

void expect_plays(Test &t, const Graph &graph, const GraphPlayer &play, Where where)
{
    std::optional<std::string> complaint = play(graph, kPlays);
    if (complaint)
        shrink(graph, [&](const Graph &part) {
            auto smaller = play(part, kPlaysWhileShrinking);
            return smaller && (complaint = std::move(smaller));
        });
    t.record(complaint, where);
}

} // namespace clconform
