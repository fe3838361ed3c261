#pragma once

#include "layers/faults/site.hpp"

namespace clconform::layers {

/// The fault `sync_list:ignored`. Merely leaving out a command's sync points would start a race, so the command is
/// recorded to a command buffer of its own, which runs before the one that it was meant for.
class EarlyCommands {
public:
    /// For every answered call.
    void note_buffer(const Call &call);
    /// This may answer a recording.
    void divert(const Site &site);
    /// For every call, before the driver sees it.
    void run_first(const Site &site);
    void clear();

private:
    struct Buffer {
        std::vector<cl_command_queue> queues;
        std::vector<Word> early;
    };

    std::mutex mutex_;
    std::map<Word, Buffer> buffers_;
    std::deque<cl_event> events_;
};

} // namespace clconform::layers
