#include "layers/faults/early_commands.hpp"

#include "opencl/extensions/command_buffer.hpp"

#include <utility>

namespace clconform::layers {
namespace {

void apply(std::string_view function, Word buffer)
{
    Call call(*find_entry(function));
    call.set("object", buffer);
    call.forward();
}

} // namespace

void EarlyCommands::note_buffer(const Call &call)
{
    if (call.result == 0 || !call.has("queues"))
        return;
    const auto queues = call.list<const cl_command_queue>("queue_count", "queues");
    const std::scoped_lock lock(mutex_);
    buffers_[call.result] = {{queues.begin(), queues.end()}, {}};
}

void EarlyCommands::divert(const Site &site)
{
    Call &call = site.call;
    // A barrier without a list waits for every earlier command.
    if (call.get("syncs") == 0 || call.get("handle") != 0 || call.is(command_buffer::kBarrier.name))
        return;
    const std::scoped_lock lock(mutex_);
    Buffer &buffer = buffers_[call.get("buffer")];
    const bool is_ordered = buffer.queues.empty() || (buffer.queues.size() == 1 && !is_out_of_order(buffer.queues[0]));
    if (is_ordered || !site.is_armed("sync_list:ignored"))
        return;

    Call creation(*find_entry("clCreateCommandBufferKHR"));
    creation.set("queue_count", buffer.queues.size());
    creation.set("queues", buffer.queues.data());
    creation.forward();
    if (!creation.succeeded())
        return;
    Call early = call;
    early.set("buffer", creation.result);
    for (const char *role : {"syncs", "sync_list", "sync_point"})
        early.set(role, 0);
    early.forward();
    apply("clFinalizeCommandBufferKHR", creation.result);
    buffer.early.push_back(creation.result);
    replace_with_empty_command(call);
}

void EarlyCommands::run_first(const Site &site)
{
    Call &call = site.call;
    if (!call.is("clEnqueueCommandBufferKHR"))
        return;
    const std::scoped_lock lock(mutex_);
    for (const Word buffer : buffers_[call.get("buffer")].early) {
        Call early = call;
        early.set("buffer", buffer);
        early.set("event", &events_.emplace_back());
        early.forward();
        if (!early.succeeded())
            continue;
        call.set("waits", 1);
        call.set("wait_list", &events_.back());
        site.plan.fire();
    }
}

void EarlyCommands::clear()
{
    const std::scoped_lock lock(mutex_);
    for (const auto &[meant, buffer] : std::exchange(buffers_, {}))
        for (const Word early : buffer.early)
            apply("clReleaseCommandBufferKHR", early);
    for (cl_event event : std::exchange(events_, {}))
        if (event != nullptr)
            below().clReleaseEvent(event);
}

} // namespace clconform::layers
