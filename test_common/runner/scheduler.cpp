#include "runner/scheduler.hpp"

#include "runner/worker_process.hpp"

#include <algorithm>
#include <chrono>
#include <csignal>
#include <fmt/core.h>
#include <list>
#include <set>

namespace clconform {
namespace {

using Clock = std::chrono::steady_clock;

/// After this many workers in a row have died at start-up, the device is taken to be gone.
constexpr unsigned kMaxFailedStarts = 3;

struct Slot {
    const Catalog *catalog = nullptr;
    std::optional<WorkerProcess> process;
    std::optional<Batch> batch;
    Clock::time_point case_start = Clock::now();
    /// Held until the worker has gone, when the driver's output is complete.
    std::optional<Result> failure;
    bool is_ready = false, is_shared = false, is_dismissed = false, said_goodbye = false;

    bool is_idle() const { return !batch && !is_dismissed; }
};

class Scheduler {
public:
    Scheduler(const Schedule &schedule, RunObserver &observer)
        : schedule_(schedule), observer_(observer),
          queue_([&](Result result) { observer.on_result(std::move(result)); })
    {
        for (const int signal : {SIGINT, SIGTERM, SIGHUP})
            catch_signal(signal);
    }

    int run(const std::vector<Workload> &workloads)
    {
        for (const auto &[catalog, selection] : workloads)
            queue_.add(*catalog, *selection);
        try {
            for (dispatch(); !slots_.empty() && signal_ == 0; dispatch()) {
                loop_.run_once();
                reap();
            }
        } catch (...) {
            stop_workers();
            throw;
        }
        stop_workers();
        return signal_;
    }

private:
    void catch_signal(int signal)
    {
#ifndef _WIN32
        // As under nohup.
        if (signal == SIGHUP && std::signal(signal, SIG_IGN) == SIG_IGN)
            return;
#endif
        const auto on_signal = [](uv_signal_t *handle, int number) {
            static_cast<Scheduler *>(handle->data)->signal_ = number;
        };
        uv_signal_start(signals_.emplace_back(loop_.open(uv_signal_init, this)).get(), on_signal, signal);
    }

    void dispatch()
    {
        while (signal_ == 0 && !queue_.empty() && may_start(queue_.next())) {
            const Batch &next = queue_.next();
            const auto fits = [&](const Slot &slot) {
                return slot.is_idle() && slot.catalog == next.catalog && !next.test->own_process;
            };
            const auto idle = std::ranges::find_if(slots_, fits);
            if (idle == slots_.end()) {
                dismiss_idle();
                start_worker(queue_.take());
            } else {
                idle->batch = queue_.take();
                send_order(*idle, *idle->batch);
            }
        }
        if (queue_.empty() || queue_.next().test->alone)
            dismiss_idle();
    }

    bool may_start(const Batch &next) const
    {
        unsigned busy = 0;
        for (const Slot &slot : slots_)
            if (slot.batch) {
                if (next.test->alone || slot.batch->test->alone)
                    return false;
                ++busy;
            }
        return busy < schedule_.jobs;
    }

    void start_worker(Batch batch)
    {
        Slot &slot = slots_.emplace_back();
        slot.catalog = batch.catalog;
        slot.batch = std::move(batch);
        slot.process.emplace(loop_, slot.catalog->executable, schedule_.echo_driver_output,
                             [this, &slot](protocol::Event event) {
                                 if (!is_stopping_)
                                     std::visit([&](auto &kind) { handle(slot, kind); }, event);
                             });
        slot.process->send(encode(schedule_.setup));
        slot.process->set_deadline(schedule_.timeout);
    }

    void send_order(Slot &slot, const Batch &batch)
    {
        slot.process->send(encode(protocol::Order{batch.test->name, {batch.cases.begin(), batch.cases.end()}}));
        await_case(slot);
    }

    void await_case(Slot &slot) const
    {
        slot.case_start = Clock::now();
        slot.is_shared = false;
        slot.process->set_deadline(slot.batch ? schedule_.timeout : 0);
    }

    void dismiss(Slot &slot) const
    {
        slot.is_dismissed = true;
        slot.case_start = Clock::now();
        slot.process->dismiss();
        slot.process->set_deadline(schedule_.timeout);
    }

    void dismiss_idle()
    {
        for (Slot &slot : slots_)
            if (slot.is_idle())
                dismiss(slot);
    }

    void handle(Slot &slot, const DeviceIdentity &device)
    {
        if (!device_) {
            device_ = device;
            observer_.on_device(device);
        } else if (device.device != device_->device || device.driver != device_->driver) {
            // With its device gone, the same choice can land on another.
            slot.process->kill();
            return handle(slot, protocol::Refused{"its place was taken by " + device.device});
        }
        failed_starts_ = 0;
        slot.is_ready = true;
        send_order(slot, slot.batch.value());
    }

    void handle(Slot &slot, const protocol::Refused &refused) const
    {
        if (!device_)
            throw UsageError(refused.message);
        slot.failure = Result{.verdict = Verdict::fail, .message = "the device has gone: " + refused.message};
    }

    void handle(Slot &slot, const protocol::Progress &progress) const
    {
        slot.is_shared = progress.is_shared;
        slot.process->set_deadline(schedule_.timeout);
    }

    void handle(Slot &slot, Result &result)
    {
        if (is_failure(result.verdict) || !slot.batch) {
            slot.failure = std::move(result);
            return;
        }
        queue_.finish_first(*slot.batch, std::move(result), false);
        const bool is_spent = slot.batch->test->own_process;
        if (slot.batch->cases.empty())
            slot.batch.reset();
        await_case(slot);
        if (is_spent)
            dismiss(slot);
    }

    static void handle(Slot &slot, protocol::Goodbye) { slot.said_goodbye = true; }

    void reap()
    {
        slots_.remove_if([&](Slot &slot) {
            const auto ending = slot.process->ending();
            if (ending)
                account_for(slot, *ending);
            return ending.has_value();
        });
    }

    Result cause_of_death(const Slot &slot, const WorkerProcess::Ending &ending) const
    {
        const char *const when = !slot.is_ready ? " while loading the driver"
                                 : !slot.batch  ? " after its last case"
                                                : "";
        Result result = slot.failure.value_or(
            Result{.verdict = ending.timed_out ? Verdict::timeout : Verdict::crash,
                   .seconds = std::chrono::duration<double>(Clock::now() - slot.case_start).count(),
                   .message = ending.timed_out ? fmt::format("no progress for {} s{}", schedule_.timeout, when)
                                               : fmt::format("the process {}{}", ending.how, when)});
        result.driver_output = ending.output;
        return result;
    }

    void account_for(Slot &slot, const WorkerProcess::Ending &ending)
    {
        Result result = cause_of_death(slot, ending);
        if (slot.batch) {
            queue_.finish_first(*slot.batch, result, slot.is_shared);
            if (!slot.is_ready && ++failed_starts_ >= kMaxFailedStarts) {
                result.seconds = 0;
                result.message =
                    fmt::format("not run, after {} failed starts in a row: {}", kMaxFailedStarts, result.message);
                queue_.abandon(result);
            }
        } else if (!(slot.said_goodbye && ending.is_clean) && bad_teardowns_.insert(slot.catalog).second) {
            result.area = slot.catalog->area;
            result.name = kTeardown;
            observer_.on_result(std::move(result));
        }
    }

    void stop_workers()
    {
        is_stopping_ = true;
        std::erase_if(slots_, [](const Slot &slot) { return !slot.process; });
        for (Slot &slot : slots_)
            slot.process->kill();
        while (!std::ranges::all_of(slots_, [](const Slot &slot) { return slot.process->ending().has_value(); }))
            loop_.run_once();
    }

    const Schedule &schedule_;
    RunObserver &observer_;
    EventLoop loop_;
    std::vector<UvHandle<uv_signal_t>> signals_;
    WorkQueue queue_;
    std::list<Slot> slots_;
    std::optional<DeviceIdentity> device_;
    std::set<const Catalog *> bad_teardowns_;
    unsigned failed_starts_ = 0;
    int signal_ = 0;
    bool is_stopping_ = false;
};

} // namespace

int run_supervised(const Schedule &schedule, const std::vector<Workload> &workloads, RunObserver &observer)
{
#ifndef _WIN32
    std::signal(SIGPIPE, SIG_IGN); // A worker may die with an order on its way.
#endif
    return Scheduler(schedule, observer).run(workloads);
}

} // namespace clconform
