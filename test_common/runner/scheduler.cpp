#include "runner/scheduler.hpp"

#include "runner/worker_process.hpp"

#include <algorithm>
#include <chrono>
#include <csignal>
#include <fmt/core.h>
#include <list>
#include <set>
#include <utility>

namespace clconform {
namespace {

using Clock = std::chrono::steady_clock;

/// After this many workers in a row have died at start-up, the device is taken to be gone.
constexpr unsigned kMaxFailedStarts = 3;
constexpr uint64_t kRetryMilliseconds = 250;
/// A worker that has failed gets only so long to recover, and then for each step. Running out costs a new worker and
/// no verdict.
constexpr double kRecoverySeconds = 1, kStepAfterFailureSeconds = 10;
/// A hang that the baseline lists is waited for only this share of the time-out.
constexpr double kKnownHangShare = 1.0 / 12;

struct Slot {
    const Catalog *catalog = nullptr;
    std::optional<WorkerProcess> process;
    std::optional<Batch> batch;
    Clock::time_point case_start = Clock::now();
    /// Held until the worker has gone or recovered, when the driver's output is complete.
    std::optional<Result> failure;
    std::vector<protocol::Order> history;
    /// What a rerun's current case has sent ahead.
    std::vector<Attachment> attachments;
    bool is_probed = false, is_ready = false, is_shared = false, is_dismissed = false, said_goodbye = false;
    /// It has served its purpose, and nothing more that it says or does counts.
    bool is_discarded = false;

    bool is_idle() const { return !batch && !is_dismissed; }
};

class Scheduler {
public:
    Scheduler(const Schedule &schedule, RunObserver &observer)
        : schedule_(schedule), observer_(observer), pause_(loop_.open(uv_timer_init, this)),
          queue_([&](Result result) { observer.on_result(std::move(result)); },
                 [&](const Result &result) { return observer.reruns_for(result); }),
          may_probe_(schedule.device_wait.has_value())
    {
        for (const int signal : {SIGINT, SIGTERM, SIGHUP})
            catch_signal(signal);
    }

    int run(std::vector<Batch> batches)
    {
        queue_.add(std::move(batches));
        try {
            for (dispatch(); !(slots_.empty() && queue_.empty()) && !is_cut_short(); dispatch()) {
                loop_.run_once();
                resume_recovered();
                reap();
            }
        } catch (...) {
            stop_workers();
            throw;
        }
        stop_workers();
        for (Slot &slot : slots_)
            if (slot.batch)
                queue_.put_back(std::move(*slot.batch));
        queue_.cut_short(why_gone_ ? "the device was gone before it could be rerun"
                                   : "the run was interrupted before it could be rerun",
                         why_gone_.has_value());
        if (why_gone_)
            throw DeviceGone(*why_gone_);
        return signal_;
    }

private:
    bool is_cut_short() const { return signal_ != 0 || why_gone_; }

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
        while (!is_cut_short() && !queue_.empty() && may_start(queue_.next())) {
            const Batch &next = queue_.next();
            const auto fits = [&](const Slot &slot) {
                return slot.is_idle() && slot.catalog == next.catalog && !next.needs_new_process();
            };
            const auto idle = std::ranges::find_if(slots_, fits);
            if (idle == slots_.end()) {
                dismiss_idle();
                if (is_paused_)
                    break;
                start_worker(queue_.take());
            } else {
                idle->batch = queue_.take();
                send_orders(*idle);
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
        slot.process.emplace(loop_, std::vector<std::string>{slot.catalog->executable, protocol::kWorkerFlag},
                             schedule_.echo_driver_output,
                             [this, &slot](std::string_view line) { return hear(slot, line); });
        protocol::Setup setup = schedule_.setup;
        // A case that asks for a process of its own gets it untouched.
        setup.probes_device = slot.is_probed = may_probe_ && !slot.batch->test->own_process;
        setup.streams_attachments = slot.batch->retrial != nullptr;
        setup.may_recover = !slot.batch->needs_new_process();
        slot.process->send(encode(setup));
        slot.process->set_deadline(schedule_.timeout);
    }

    void send_orders(Slot &slot)
    {
        for (protocol::Order &order : slot.batch->orders())
            slot.process->send(encode(slot.history.emplace_back(std::move(order))));
        await_case(slot);
    }

    void await_case(Slot &slot) const
    {
        slot.case_start = Clock::now();
        slot.is_shared = false;
        slot.attachments.clear();
        slot.process->set_deadline(slot.batch ? patience(slot) : 0);
    }

    bool may_hang(const Slot &slot) const
    {
        return slot.is_ready && slot.batch && !slot.batch->cases.empty() && !slot.batch->retrial &&
               observer_.may_hang(slot.catalog->area, slot.batch->cases.front());
    }

    double time_out(const Slot &slot) const { return schedule_.timeout * (may_hang(slot) ? kKnownHangShare : 1); }

    double patience(const Slot &slot) const
    {
        if (!slot.batch || !slot.batch->first_failure)
            return time_out(slot);
        return schedule_.timeout > 0 ? std::min(schedule_.timeout, kStepAfterFailureSeconds) : kStepAfterFailureSeconds;
    }

    static void discard(Slot &slot)
    {
        slot.batch.reset();
        slot.is_discarded = slot.is_dismissed = true;
        slot.process->kill();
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

    bool hear(Slot &slot, std::string_view line)
    {
        protocol::Event event;
        try {
            event = protocol::decode_event(line);
        } catch (const std::exception &) {
            return false;
        }
        if (!is_stopping_ && !slot.is_discarded)
            std::visit([&](auto &kind) { handle(slot, kind); }, event);
        return true;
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
        send_orders(slot);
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
        if (progress.share_done > 0 && slot.batch && !slot.batch->cases.empty())
            observer_.on_progress(slot.batch->cases.front(), progress.share_done);
        if (!slot.failure)
            slot.process->set_deadline(patience(slot));
    }

    static void handle(Slot &slot, Attachment &attachment) { slot.attachments.push_back(std::move(attachment)); }

    void handle(Slot &slot, Result &result)
    {
        if (is_failure(result.verdict) || !slot.batch) {
            slot.failure = std::move(result);
            slot.process->set_deadline(kRecoverySeconds);
            return;
        }
        if (schedule_.device_wait && result.verdict == Verdict::pass)
            failed_starts_ = 0;
        const bool is_rerun = slot.batch->retrial != nullptr, is_spent = slot.batch->test->own_process;
        const bool has_failed = slot.batch->first_failure.has_value();
        if (is_rerun)
            result.attachments = std::move(slot.attachments);
        queue_.finish_first(*slot.batch, std::move(result), false);
        if (slot.batch->cases.empty())
            slot.batch.reset();
        await_case(slot);
        if ((is_rerun || has_failed) && !slot.batch)
            discard(slot);
        else if (is_spent)
            dismiss(slot);
    }

    static void handle(Slot &slot, protocol::Goodbye) { slot.said_goodbye = true; }

    void resume_recovered()
    {
        for (Slot &slot : slots_) {
            auto output = slot.failure && slot.batch ? slot.process->take_output_if_recovered() : std::nullopt;
            if (!output)
                continue;
            slot.failure->driver_output = std::move(*output);
            slot.batch->history = slot.history;
            queue_.finish_first(*slot.batch, *std::exchange(slot.failure, std::nullopt), slot.is_shared, true);
            if (slot.batch->cases.empty()) {
                discard(slot);
            } else {
                slot.process->send(fmt::format("{}\n", protocol::kGoOn));
                await_case(slot);
            }
        }
    }

    void reap()
    {
        slots_.remove_if([&](Slot &slot) {
            const auto ending = slot.process->ending();
            if (ending && !slot.is_discarded)
                account_for(slot, *ending);
            return ending.has_value();
        });
    }

    Result cause_of_death(const Slot &slot, const WorkerProcess::Ending &ending) const
    {
        const char *const when = !slot.is_ready                       ? " while loading the driver"
                                 : !slot.batch                        ? " after its last case"
                                 : may_hang(slot) && ending.timed_out ? ", the limit for a known hang"
                                                                      : "";
        Result result = slot.failure.value_or(
            Result{.verdict = ending.timed_out ? Verdict::timeout : Verdict::crash,
                   .seconds = std::chrono::duration<double>(Clock::now() - slot.case_start).count(),
                   .message = ending.timed_out ? fmt::format("no progress for {:g} s{}", time_out(slot), when)
                                               : fmt::format("the process {}{}", ending.how, when)});
        result.driver_output = ending.output;
        if (result.attachments.empty())
            result.attachments = slot.attachments;
        return result;
    }

    void account_for(Slot &slot, const WorkerProcess::Ending &ending)
    {
        Result result = cause_of_death(slot, ending);
        if (!slot.is_ready && schedule_.device_wait) {
            wait_for_device(slot, std::move(result));
        } else if (slot.batch) {
            slot.batch->history = std::move(slot.history);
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

    void wait_for_device(Slot &slot, Result start)
    {
        const std::string cause = start.message;
        if (!slot.batch->bad_start || slot.batch->bad_start->verdict == Verdict::fail)
            slot.batch->bad_start = std::move(start);
        queue_.put_back(*std::exchange(slot.batch, std::nullopt));
        // A probe that has never worked shows a defect, not a lost device, and the cases will say more about it.
        if (slot.is_probed && !device_) {
            may_probe_ = false;
            return;
        }

        if (failed_starts_++ == 0)
            first_failed_start_ = Clock::now();
        const double waited = std::chrono::duration<double>(Clock::now() - first_failed_start_).count();
        const bool is_in_use = std::ranges::any_of(slots_, [](const Slot &one) { return one.is_ready && one.batch; });
        if (failed_starts_ >= kMaxFailedStarts && waited >= *schedule_.device_wait && !is_in_use)
            why_gone_ = fmt::format("{} workers in a row did not start, in {:.0f} s. The last: {}", failed_starts_,
                                    waited, cause);
        else
            pause_starts();
    }

    void pause_starts()
    {
        const auto resume = [](uv_timer_t *timer) {
            auto *self = static_cast<Scheduler *>(timer->data);
            self->loop_.guard([&] { self->is_paused_ = false; });
        };
        is_paused_ = true;
        uv_timer_start(pause_.get(), resume, kRetryMilliseconds, 0);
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
    UvHandle<uv_timer_t> pause_;
    WorkQueue queue_;
    std::list<Slot> slots_;
    std::optional<DeviceIdentity> device_;
    std::set<const Catalog *> bad_teardowns_;
    unsigned failed_starts_ = 0;
    Clock::time_point first_failed_start_;
    std::optional<std::string> why_gone_;
    int signal_ = 0;
    bool may_probe_, is_paused_ = false, is_stopping_ = false;
};

} // namespace

int run_supervised(const Schedule &schedule, std::vector<Batch> batches, RunObserver &observer)
{
#ifndef _WIN32
    std::signal(SIGPIPE, SIG_IGN); // A worker may die with an order on its way.
#endif
    return Scheduler(schedule, observer).run(std::move(batches));
}

} // namespace clconform
