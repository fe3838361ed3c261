// Faults that drop or repeat a call, or that break the process.

#include "layers/faults/site.hpp"
#include "opencl/extensions/command_buffer.hpp"

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <unistd.h>

namespace clconform::layers {
namespace {

/// Functions that do nothing but their effect, so that a driver could forget it and report success.
constexpr std::string_view kForgettable[] = {
    "clSet",  "clRetain",   "clRelease", "clBuild",    "clCompile",     "clFlush",         "clFinish",
    "clWait", "clFinalize", "clUpdate",  "clReImport", "clEnqueueWait", "clEnqueueBarrier"};

void break_process(const Site &site)
{
    if (site.strikes("process:crash")) {
        // LLVM, inside a driver, installs a handler that returns.
        std::signal(SIGSEGV, SIG_DFL);
        std::raise(SIGSEGV);
    }
    if (site.strikes("process:abort"))
        std::abort();
    if (site.strikes("process:exit"))
        std::exit(EXIT_SUCCESS);
    if (site.strikes("process:hang"))
        while (true)
            pause();
}

/// A command that keeps this one's dependencies and its event, and does nothing.
const Entry *empty_command_for(const Call &call)
{
    if (call.has("sync_list"))
        return call.get("handle") == 0 ? find_entry(command_buffer::kBarrier.name) : nullptr;
    const bool is_replaceable = call.has("queue") && call.has("event") && call.entry().returns_status;
    return is_replaceable ? find_entry("clEnqueueMarkerWithWaitList") : nullptr;
}

void drop(const Site &site)
{
    Call &call = site.call;
    if (const Entry *empty = empty_command_for(call)) {
        if (call.name().starts_with("clEnqueueMarker") || empty == &call.entry() || !site.strikes("drop"))
            return;
        return replace_with_empty_command(call);
    }
    // With no event to return, no stand-in is needed.
    const bool is_forgettable =
        (call.is("clEnqueueCommandBufferKHR") && call.get("event") == 0) ||
        std::ranges::any_of(kForgettable, [&](std::string_view start) { return call.name().starts_with(start); });
    if (!is_forgettable)
        return;
    const bool changes_state = !call.name().starts_with("clRe") && (call.has("object") || call.has("buffer"));
    const bool is_second =
        changes_state && site.plan.has_seen(call.get("object") + call.get("buffer"),
                                            std::string(call.name()) + std::to_string(call.get("index")));
    if (site.strikes("drop") || (is_second && site.strikes("drop_again")))
        call.answer(CL_SUCCESS);
}

/// Only code can tell that it ran twice: a copy or a fill gives the same bytes.
void repeat(const Site &site)
{
    const bool runs_code = site.call.has("kernel") || site.call.is("clEnqueueCommandBufferKHR");
    if (!runs_code || !site.strikes("repeat"))
        return;
    Call extra = site.call;
    for (const char *output : {"event", "sync_point", "handle"})
        if (extra.has(output))
            extra.set(output, 0);
    extra.forward();
}

} // namespace

void replace_with_empty_command(Call &call)
{
    Call stand_in = call.recast(*empty_command_for(call));
    if (stand_in.has("properties"))
        stand_in.set("properties", 0);
    stand_in.forward();
    if (call.get("blocking") != CL_FALSE)
        below().clFinish(call.get<cl_command_queue>("queue"));
    call.answer(stand_in.status);
}

void spoil_execution(const Site &site)
{
    break_process(site);
    repeat(site);
    drop(site);
    if (!site.call.is("clSVMFree") && site.strikes("refused"))
        site.call.answer(CL_INVALID_OPERATION);
}

} // namespace clconform::layers
