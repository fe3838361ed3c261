#pragma once

#include "report/baseline.hpp"
#include "runner/scheduler.hpp"

// The files of deqp-runner, as baselines. A case is named AREA.CASE. A team's files may also speak of other suites, so
// a line that is not about these workloads is passed over. Each function throws UsageError, naming the line at fault.
namespace clconform {

/// Lines of "name,Status".
Baseline read_deqp_fails(const std::string &path, const std::vector<AreaWork> &workloads);
/// A regular expression on each line. The cases that it matches are expected to skip.
Baseline read_deqp_skips(const std::string &path, const std::vector<AreaWork> &workloads);
/// The same, for cases that may pass, fail, crash or hang.
Baseline read_deqp_flakes(const std::string &path, const std::vector<AreaWork> &workloads);

} // namespace clconform
