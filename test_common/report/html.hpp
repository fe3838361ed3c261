#pragma once

#include "report/comparison.hpp"

namespace clconform {

/// Writes the report as one file that needs no network. `comparison`, if any, is with an older run. Throws UsageError.
void write_html(RecordedRun &run, const std::string &path, const RunComparison *comparison = nullptr);

} // namespace clconform
