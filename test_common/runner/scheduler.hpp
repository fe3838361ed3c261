#pragma once

#include "runner/protocol.hpp"
#include "runner/work_queue.hpp"

namespace clconform {

struct Schedule {
    protocol::Setup setup;
    unsigned jobs = 1;
    /// How long a case may go without a sign of life. Zero means for ever.
    double timeout = 120;
    bool echo_driver_output = false;
    /// How long to keep trying when workers no longer start. After that the run stops, and the cases that are left get
    /// no result. Without it, each failed start costs a case, and a few in a row fail all that are left.
    std::optional<double> device_wait;
};

class RunObserver {
public:
    virtual ~RunObserver() = default;
    /// Comes once, before any case runs, unless the driver never starts. Throwing ends the run.
    virtual void on_device(const DeviceIdentity &device) = 0;
    virtual void on_result(Result result) = 0;
    /// A long case has done this share of its work.
    virtual void on_progress(const std::string & /*name*/, double /*share_done*/) {}
    /// How often to rerun this failure alone, to label it, before it goes to `on_result`.
    virtual unsigned reruns_for(const Result &) const { return 0; }
    /// Whether a time-out of this case would be a known defect.
    virtual bool may_hang(const std::string & /*area*/, const std::string & /*name*/) const { return false; }
};

struct AreaWork {
    const Catalog *catalog;
    const Selection *selection;
};

/// The driver no longer starts, or its device does no work.
class DeviceGone : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Runs every case in worker processes, and never loads a driver itself. Returns the signal that cut the run short,
/// or 0. Throws UsageError if the device cannot be had, and DeviceGone if `device_wait` runs out.
int run_supervised(const Schedule &schedule, std::vector<Batch> batches, RunObserver &observer);

/// Runs them in this process, for a debugger. Nothing protects it from the driver.
void run_in_process(const Schedule &schedule, const AreaWork &workload, RunObserver &observer);

} // namespace clconform
