#pragma once

#include "report/recorded_run.hpp"

namespace clconform {

/// Writes JUnit XML that shows a failure or an error exactly if the run did not pass. Throws UsageError.
void write_junit(RecordedRun &run, const std::string &path);

} // namespace clconform
