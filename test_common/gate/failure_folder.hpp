#pragma once

#include "report/results_file.hpp"

#include <filesystem>

namespace clconform {

/// Fills a folder with all that a bug report needs: failure.txt, rerun.sh and the attachments. Throws UsageError.
void write_failure_folder(const std::filesystem::path &folder, const Result &failure, const RunHeader &run);

} // namespace clconform
