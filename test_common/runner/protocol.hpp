#pragma once

#include "core/result.hpp"
#include "opencl/discovery.hpp"
#include "opencl/offline_compiler.hpp"

#include <string>
#include <variant>
#include <vector>

// What a supervisor and its worker say to each other, as lines of JSON on pipes of their own. It is private to one
// build of the suite.
namespace clconform::protocol {

inline constexpr const char *kWorkerFlag = "--worker";
inline constexpr int kOrdersFd = 3, kEventsFd = 4;
/// The worker prints this before each case, so that the driver's output can be told apart by case.
inline constexpr std::string_view kCaseMarker = "\x1e\x1e\x1e";
/// The worker prints this when it has recovered from a failure, and then waits for kGoOn in place of an order.
inline constexpr std::string_view kRecoveryMarker = "\x1d\x1d\x1d", kGoOn = "go on";

/// The first order.
struct Setup {
    Settings settings;
    DeviceChoice device;
    std::vector<std::string> required_extensions;
    OfflineCompilation compilation;
    /// Give the device a little work before saying that it is ready: a lost one may still be listed.
    bool probes_device = false;
    /// Send each attachment as it is made, so that it outlives a crash.
    bool streams_attachments = false;
    /// After a failure, clean up and offer to go on with the rest of that order, instead of exiting.
    bool may_recover = false;
};

/// Each later one. Closing the pipe dismisses the worker.
struct Order {
    std::string test;
    std::vector<std::string> cases;
};

struct Refused {
    std::string message;
};
struct Progress {
    bool is_shared;
    double share_done;
};
/// The worker has released everything and is about to exit.
struct Goodbye {};

/// First a DeviceIdentity, a Refused, or a Result if the driver would not start; then a Result for each case.
using Event = std::variant<DeviceIdentity, Refused, Progress, Attachment, Result, Goodbye>;

std::string encode(const Setup &setup);
std::string encode(const Order &order);
std::string encode(const Event &event);
Setup decode_setup(std::string_view line);
Order decode_order(std::string_view line);
Event decode_event(std::string_view line);

} // namespace clconform::protocol
