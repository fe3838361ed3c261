// The fault layer. CLCONFORM_FAULT is one fault's name, `?` for a probe, or `@file`. That file is read before each
// case; it holds one of the other two, and may add the word `reuse` to keep programs between runs of one case.

#include "core/text.hpp"
#include "core/text_file.hpp"
#include "layers/faults/early_commands.hpp"
#include "layers/faults/program_pool.hpp"
#include "layers/faults/site.hpp"
#include "layers/faults/source.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

namespace clconform::layers {
namespace {

/// The reordering fault: one command is moved to a queue of its own, and runs only after the next blocking command.
class LateCommand {
public:
    void hold(const Site &site)
    {
        Call &call = site.call;
        const bool moves_data = call.has("size") || call.has("region") || call.has("kernel");
        if (!moves_data || !call.has("queue") || !call.entry().returns_status || call.get("blocking") != CL_FALSE ||
            call.get("event") != 0 || call.get("waits") != 0 || !site.is_armed("reorder"))
            return;
        const std::scoped_lock lock(mutex_);
        if (gate_ != nullptr)
            return;
        const auto queue = call.get<cl_command_queue>("queue");
        const auto context = ask<cl_context>(below().clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
        const auto device = ask<cl_device_id>(below().clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
        if (context == nullptr)
            return;
        queue_ = below().clCreateCommandQueue(context, device, 0, nullptr);
        gate_ = below().clCreateUserEvent(context, nullptr);
        call.set("queue", queue_);
        call.set("waits", 1);
        call.set("wait_list", &gate_);
    }

    /// Returns whether there was one.
    bool run()
    {
        const std::scoped_lock lock(mutex_);
        if (gate_ == nullptr)
            return false;
        below().clSetUserEventStatus(gate_, CL_COMPLETE);
        below().clFinish(queue_);
        below().clReleaseEvent(std::exchange(gate_, nullptr));
        below().clReleaseCommandQueue(queue_);
        return true;
    }

private:
    std::recursive_mutex mutex_;
    cl_command_queue queue_ = nullptr;
    cl_event gate_ = nullptr;
};

class Faults : public Layer {
public:
    Faults() { plan_.begin("start-up", is_steered() ? "" : setting_); }

    void handle(Call &call) override
    {
        const Site site{plan_, call};
        const bool is_target = plan_.concerns(call.name());
        if (call.is("clCreateProgramWithSource") && plan_.concerns("source"))
            spoil_source(call);
        early_.run_first(site);
        if (is_target) {
            early_.divert(site);
            spoil_arguments(site);
            late_.hold(site);
            spoil_program(site);
            spoil_callback(site);
            spoil_execution(site);
        }
        const bool is_spoiled = call.is_answered();
        if (!is_spoiled && reuses_programs_)
            pool_.forward(call);
        else if (!is_spoiled)
            call.forward();
        if (is_target && !is_spoiled)
            spoil_answer(site);

        early_.note_buffer(call);
        plan_.forget(call.result);
        if (call.has("kernel") && call.succeeded() && is_miscompiled_)
            plan_.fire();
        if (call.get("blocking") != CL_FALSE && late_.run())
            plan_.fire();
        else if (call.is("clFinish") || call.is("clWaitForEvents"))
            late_.run();
    }

    void case_started(const std::string &name) override
    {
        const std::vector<std::string> words = is_steered() ? split(read_file(setting_.substr(1))) : split(setting_);
        const std::string fault = words.empty() ? "" : words.front();
        if (std::exchange(case_, name) != name)
            pool_.clear();
        pool_.begin_run();
        reuses_programs_ = std::ranges::count(words, "reuse") > 0 && fault.find("Program") == std::string::npos;
        is_miscompiled_ = false;
        plan_.begin(name, fault);
    }

    bool case_ended(bool) override
    {
        late_.run();
        early_.clear();
        plan_.end();
        return is_steered();
    }

    void process_ending() override { plan_.end(); }

private:
    bool is_steered() const { return setting_.starts_with('@'); }

    /// This fires only once a kernel is launched, since the changed text may not build.
    void spoil_source(Call &call)
    {
        const std::string text = source_text(call);
        const std::string changed =
            miscompile(text, [&](const std::string &mutation) { return plan_.is_armed("source:" + mutation); });
        if (changed == text)
            return;
        const void *const kept = plan_.keep(changed.c_str(), changed.size() + 1);
        call.set("string_count", 1);
        call.set("strings", plan_.keep(static_cast<const void *>(&kept), sizeof kept));
        call.set("lengths", 0);
        is_miscompiled_ = true;
    }

    const std::string setting_ = environment_variable("CLCONFORM_FAULT");
    std::string case_;
    Plan plan_;
    ProgramPool pool_;
    LateCommand late_;
    EarlyCommands early_;
    std::atomic<bool> reuses_programs_ = false, is_miscompiled_ = false;
};

} // namespace

std::unique_ptr<Layer> make_layer() { return std::make_unique<Faults>(); }

} // namespace clconform::layers
