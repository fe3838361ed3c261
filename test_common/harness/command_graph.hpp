#pragma once

// Random graphs of commands. A graph is a list whose effect is that of running it in order. Its edges are worked out
// from what each node reads and writes, so any part of a graph is a graph too, which makes shrinking simple.

#include "harness/scene.hpp"

namespace clconform {

/// A kernel over a range of words: `to = 3 * to + from`.
struct Mix {
    static constexpr size_t kWords = 32;
    static constexpr cl_uint kLongStall = 1U << 18U;
    static const char *const kSource;

    const ModelBuffer *from, *to;
    cl_uint from_word, to_word;
    /// So that a later command which does not wait for it overtakes it.
    bool is_slow;

    /// A slow kernel first goes `stall` times round a loop.
    Arguments arguments(cl_uint stall = kLongStall) const;
};

/// How a node waits for those that it depends on.
enum class Wait { own_list, barrier_with_list, barrier_for_all };

struct GraphNode {
    std::variant<MemoryCommand, Mix> work;
    Wait wait;
    /// Taken modulo the number of queues.
    size_t queue;
};

using Graph = std::vector<GraphNode>;

/// One command to enqueue or to record.
struct GraphStep {
    /// Null for a barrier.
    const GraphNode *node;
    size_t queue;
    /// The earlier steps in its wait list.
    std::vector<size_t> after;
};

/// The kinds of command in a graph: kernels, those on buffers, and perhaps others.
struct Palette {
    const char *name;
    std::vector<Kind> kinds;
    Needs needs;
};

std::vector<Palette> palettes();
Graph random_graph(Random &random, Scene &scene, const std::vector<Kind> &kinds, size_t size);
/// Each node with the edges that it needs on these queues, and no others.
std::vector<GraphStep> steps_of(const Graph &graph, std::span<const cl_command_queue> queues);
std::string describe(const std::vector<GraphStep> &steps);
void apply_to_model(const Graph &graph);

/// Plays a graph this many times, and says what went wrong, if anything did.
using GraphPlayer = std::function<std::optional<std::string>(const Graph &, unsigned times)>;
/// Fails the case with the complaint about a part of the graph from which no single node can be taken.
void expect_plays(Test &t, const Graph &graph, const GraphPlayer &play, Where where = Where::current());

} // namespace clconform
