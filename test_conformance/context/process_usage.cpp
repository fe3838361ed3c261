#include "process_usage.hpp"

#include <filesystem>
#include <fmt/core.h>
#include <fstream>

namespace clconform {
namespace {

struct Quantity {
    const char *unit;
    size_t ProcessUsage::*member;
    /// Less than this in a round is taken for noise.
    size_t least_step;
};

constexpr Quantity kQuantities[] = {
    {"KiB of resident memory", &ProcessUsage::resident_kib, 256},
    {"file descriptors", &ProcessUsage::descriptors, 1},
    {"threads", &ProcessUsage::threads, 1},
};

} // namespace

std::optional<ProcessUsage> ProcessUsage::now()
{
    std::error_code error;
    const std::filesystem::directory_iterator descriptors("/proc/self/fd", error);
    if (error)
        return std::nullopt;
    ProcessUsage usage{.descriptors = static_cast<size_t>(std::distance(descriptors, {}))};
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word;) {
        if (word == "VmRSS:")
            status >> usage.resident_kib;
        else if (word == "Threads:")
            status >> usage.threads;
    }
    return usage;
}

std::vector<std::string> steady_growth(const std::vector<ProcessUsage> &after_rounds)
{
    std::vector<std::string> findings;
    for (const auto &[unit, member, least_step] : kQuantities) {
        bool is_steady = after_rounds.size() > 2;
        for (size_t i = 1; i < after_rounds.size(); ++i)
            is_steady = is_steady && after_rounds[i].*member >= after_rounds[i - 1].*member + least_step;
        if (is_steady)
            findings.push_back(fmt::format("the process grew in every round, from {} to {} {} over {} rounds",
                                           after_rounds.front().*member, after_rounds.back().*member, unit,
                                           after_rounds.size() - 1));
    }
    return findings;
}

} // namespace clconform
