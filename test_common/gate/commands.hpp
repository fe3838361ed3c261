#pragma once

#include <string>
#include <vector>

// The subcommands of `clconform`. Each takes the words after its name, returns the exit status, and throws UsageError
// for bad input.
namespace clconform {

int run_command(const std::vector<std::string> &arguments);
int doctor_command(const std::vector<std::string> &arguments);
int coverage_command(const std::vector<std::string> &arguments);
int compare_command(const std::vector<std::string> &arguments);
int merge_command(const std::vector<std::string> &arguments);
int report_command(const std::vector<std::string> &arguments);

} // namespace clconform
