#pragma once

#include "harness/environment.hpp"
#include "runner/protocol.hpp"

namespace clconform {

/// Loads the driver. Throws UsageError if there is no such device, or it lacks a required extension.
Device open_device(const protocol::Setup &setup);

void run_order(Environment &environment, const protocol::Order &order);

/// Makes this process end with its supervisor, and keeps what it prints from being lost in a crash.
void serve_supervisor();

/// The main function of a worker process, the only kind that loads a driver.
int worker_main();

} // namespace clconform
