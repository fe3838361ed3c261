#pragma once

#include "core/verdict.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace clconform {

/// What every case of a run shares.
struct Settings {
    uint64_t seed = 0;
    Level level = Level::standard;
    /// Samples for each operand; 0 leaves it to the level.
    size_t elements = 0;
    /// Host threads that a case may use to go faster.
    unsigned threads = 1;
};

struct DeviceIdentity {
    std::string platform, device, driver, opencl;
    /// The arguments that select it again, such as "pid0 id1".
    std::string address;
};

/// A file that helps to reproduce a failure, such as a kernel's source.
struct Attachment {
    std::string name, contents;
};

/// The outcome of one case.
struct Result {
    std::string area{}, name{};
    Verdict verdict = Verdict::error;
    double seconds = 0;
    /// What differed, or the reason for a skip.
    std::string message{};
    std::vector<std::string> notes{};

    // The rest is filled in for failures only.
    std::string rule{}, spec{}, at{}, rerun{};
    std::string driver_output{};
    /// The baseline's reason, if it lists this failure.
    std::string known{};
    std::vector<Attachment> attachments{};
};

} // namespace clconform
