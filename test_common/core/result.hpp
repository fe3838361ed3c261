#pragma once

#include "core/verdict.hpp"

#include <cstdint>
#include <optional>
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

/// The name of the result for a driver that dies after a worker's last case. It is not one of the selected cases.
inline constexpr std::string_view kTeardown = "teardown";

/// What rerunning a failure alone, in a new process, showed. The verdict stays that of the failure.
enum class Recheck { none, repeatable, flaky, order_dependent };
inline constexpr std::array<std::string_view, 4> kRecheckNames{"", "repeatable", "flaky", "order-dependent"};
constexpr std::string_view name_of(Recheck recheck) { return kRecheckNames.at(static_cast<size_t>(recheck)); }

/// The worst error of a case that measures one.
struct Accuracy {
    /// Both in ULP, and not negative. The error is infinite for a result of the wrong kind, such as a NaN for a number.
    double error = 0, bound = 0;
    /// The operands that gave it, as hex floats.
    std::string input{};
    bool operator==(const Accuracy &) const = default;
};

/// The outcome of one case.
struct Result {
    std::string area{}, name{};
    Verdict verdict = Verdict::error;
    double seconds = 0;
    /// What differed, or the reason for a skip.
    std::string message{};
    std::vector<std::string> notes{};
    /// Set on a pass or a skip that the baseline does not allow, to what it expects instead. Such a result fails a run.
    std::string unexpected{};
    std::optional<Accuracy> accuracy{};

    // The rest is filled in for failures only.
    std::string rule{}, spec{}, at{}, rerun{};
    std::string driver_output{};
    /// The baseline's reason, if it lists this failure.
    std::string known{};
    Recheck recheck = Recheck::none;
    /// The folder for a bug report, relative to that of the results file, with forward slashes.
    std::string folder{};
    std::vector<Attachment> attachments{};
};

} // namespace clconform
