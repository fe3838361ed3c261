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
};

class RunObserver {
public:
    virtual ~RunObserver() = default;
    /// Comes once, before any case runs, unless the driver never starts. Throwing ends the run.
    virtual void on_device(const DeviceIdentity &device) = 0;
    virtual void on_result(Result result) = 0;
};

struct Workload {
    const Catalog *catalog;
    const Selection *selection;
};

/// Runs every case in worker processes, and never loads a driver itself. Returns the signal that cut the run short,
/// or 0. Throws UsageError if the device cannot be had.
int run_supervised(const Schedule &schedule, const std::vector<Workload> &workloads, RunObserver &observer);

/// Runs them in this process, for a debugger. Nothing protects it from the driver.
void run_in_process(const Schedule &schedule, const Workload &workload, RunObserver &observer);

} // namespace clconform
