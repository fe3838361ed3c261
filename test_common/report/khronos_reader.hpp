#pragma once

#include "report/comparison.hpp"

namespace clconform {

/// Whether a file starts like the results JSON of the Khronos suite.
bool is_khronos_results(const std::string &path);

/// Reads a file for each executable, whose name gives the area. Throws UsageError.
ComparedRun read_khronos_results(const std::vector<std::string> &paths);

} // namespace clconform
