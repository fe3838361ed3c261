#pragma once

#include "harness/memory_model.hpp"

namespace clconform::memory {

/// A MemoryModel with the commands that involve host memory: reads, writes and maps of a random part of an object.
///
/// Each command is at random blocking, waited for through its event, or left in the queue. One that is known to be
/// complete is judged at once, before anything else can finish it.
class Bench {
public:
    explicit Bench(Test &t) : t(t), model(t), random(t.random()) {}

    void run(const MemoryCommand &command);
    void read(const ModelBuffer &buffer);
    void write(const ModelBuffer &buffer);
    void read_rect(const ModelBuffer &buffer);
    void write_rect(const ModelBuffer &buffer);
    void read(const ModelImage &image);
    void write(const ModelImage &image);
    /// Maps, compares what it may read, changes what it may write, and unmaps.
    void map(const ModelBuffer &buffer, cl_map_flags flags);
    void map(const ModelImage &image, cl_map_flags flags);

    /// From now on each command must be refused with one of these errors, and change nothing.
    void expect_refusals(Errors errors) { refusals_ = std::move(errors); }
    /// From now on each command gets an event, which must report the command's type.
    void expect_command_types() { checks_types_ = true; }
    /// Makes the next command wait for `earlier`, which is held back in another queue until that command is enqueued.
    void hold_next_behind(const MemoryCommand &earlier);
    /// Compares every object, and all host memory that was read into or written from.
    bool check(Where where = Where::current());

    Test &t;
    MemoryModel model;
    Random &random;

private:
    enum class Pace { blocking, event, unwatched };
    enum class State { refused, queued, complete };

    struct Call {
        std::string text;
        cl_command_type type;
        /// Gets the host pointer, if the command has one.
        std::function<cl_int(cl_bool blocking, void *host, const Events &)> enqueue;
    };

    /// A box in an object's host copy, and where it lies in the memory that the driver sees. `region[0]` is in bytes.
    struct Box {
        const ModelMemory &object;
        Placement place, host_place;
        Size3 region;
    };

    struct HostBlock {
        std::string text;
        std::span<std::byte> actual;
        Bytes expected;
    };

    Pace any_pace();
    State submit(const Call &call, Pace pace, void *host = nullptr);
    void release_hold(const Call &call, cl_event held);
    void transfer(bool is_write, const Box &box, const Call &call);
    void transfer_range(bool is_write, const ModelBuffer &buffer);
    void transfer_rect(bool is_write, const ModelBuffer &buffer);
    void transfer_image(bool is_write, const ModelImage &image);
    bool submit_map(const Call &call, void *const &mapped);
    void use_map(const Box &box, cl_map_flags flags, void *mapped);

    Errors refusals_;
    bool checks_types_ = false;
    Gate *gate_ = nullptr;
    cl_command_queue other_queue_ = nullptr;
    Event earlier_;
    std::vector<HostBlock> unjudged_;
};

} // namespace clconform::memory
