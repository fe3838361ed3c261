#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace clconform {

/// What this process holds of the things that a driver can leak.
struct ProcessUsage {
    size_t resident_kib = 0, descriptors = 0, threads = 0;

    /// Empty on a system without /proc.
    static std::optional<ProcessUsage> now();
};

/// Describes each quantity that went on growing over like rounds, given the usage after each. The first round fills a
/// driver's caches and pools, so growth is counted from its end.
std::vector<std::string> steady_growth(const std::vector<ProcessUsage> &after_rounds);

} // namespace clconform
