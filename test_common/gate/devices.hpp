#pragma once

#include "runner/scheduler.hpp"

// What `clconform` learns of the drivers. Each question goes to a copy of the program, which may crash or hang in them:
// the functions then throw NoAnswer.
namespace clconform {

/// The device that a worker would take. Throws UsageError if there is none.
DeviceIdentity ask_device(const Schedule &schedule);
/// Every device that fits the choice. Throws UsageError if there is none.
std::vector<DeviceIdentity> ask_devices(const Schedule &schedule);
/// Every platform and device, as `describe_devices()` has them. Throws UsageError if there is no platform.
std::string ask_platforms(double timeout);
/// What becomes of one of `icd_sources()` when it is the only driver in its process.
std::string ask_icd(const std::string &source, double timeout);
/// What becomes of each of them, in that order, once the loader has loaded what it can.
std::vector<std::string> ask_icds_together(double timeout);
/// The ICD loader's own name and version, if it tells them.
std::string ask_loader(double timeout);

/// If `arguments` are one of those questions, answers and ends the process.
void answer_device_query(const std::vector<std::string> &arguments);

} // namespace clconform
