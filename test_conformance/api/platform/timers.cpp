// The timers of the host and of the device.

#include "harness/claims.hpp"
#include "queries/objects.hpp"

#include <chrono>
#include <thread>

namespace clconform {
namespace {

constexpr auto kSpec = "api:clGetDeviceAndHostTimer api:clGetHostTimer";
/// No timer is likely to read this, so it shows an output that was not written.
constexpr cl_ulong kUnwritten = CL_ULONG_MAX;

struct Reading {
    cl_ulong device = kUnwritten, host = kUnwritten;
};

Reading read_both(const Device &device)
{
    Reading reading;
    CL_CHECK(clGetDeviceAndHostTimer(device.id(), &reading.device, &reading.host));
    if (reading.device == kUnwritten || reading.host == kUnwritten)
        throw Failure("clGetDeviceAndHostTimer left a timestamp unwritten");
    return reading;
}

cl_ulong read_host(const Device &device)
{
    cl_ulong host = kUnwritten;
    CL_CHECK(clGetHostTimer(device.id(), &host));
    if (host == kUnwritten)
        throw Failure("clGetHostTimer left the timestamp unwritten");
    return host;
}

cl_ulong host_resolution(const Device &device)
{
    return claims::of_platform<cl_ulong>(device, CL_PLATFORM_HOST_TIMER_RESOLUTION);
}

cl_ulong device_resolution(const Device &device) { return device.info<size_t>(CL_DEVICE_PROFILING_TIMER_RESOLUTION); }

/// Two clocks are only "reasonably synchronized". Different timebases are much further apart than this.
constexpr cl_ulong kSlack = 50'000'000;

REGISTER_TEST(timer_host_timebase, .spec = kSpec, .rule = "Both functions read the host's timer in one timebase.",
              .needs = {needs::timers()})
{
    const cl_ulong slack = kSlack + host_resolution(t.device());
    for (int round = 0; round < 16 && !t.has_failed(); ++round) {
        const cl_ulong before = read_host(t.device()), paired = read_both(t.device()).host;
        const cl_ulong after = read_host(t.device());
        t.expect(before <= after, "clGetHostTimer went back from {} to {}", before, after);
        t.expect(before <= paired + slack && paired <= after + slack,
                 "clGetDeviceAndHostTimer read {} between readings of {} and {}", paired, before, after);
    }
}

REGISTER_TEST(timer_profiling_timebase, .spec = kSpec,
              .rule = "The device's timestamps and those of a profiled command are in one timebase.",
              .needs = {needs::timers()})
{
    const cl_command_queue queue = t.new_queue(CL_QUEUE_PROFILING_ENABLE);
    const cl_ulong slack = kSlack + device_resolution(t.device()), before = read_both(t.device()).device;
    const cl_event event = queries::write_event(t, queue);
    const cl_ulong after = read_both(t.device()).device;
    for (cl_profiling_info name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_END; ++name) {
        const auto stamp = CL_QUERY(cl_ulong, clGetEventProfilingInfo, event, name);
        t.expect(before <= stamp + slack && stamp <= after + slack,
                 "a command between device times {} and {} reports {} for the query {:#x}", before, after, stamp, name);
    }
}

struct Timer {
    const char *name;
    cl_ulong (*read)(const Device &);
    cl_ulong (*resolution)(const Device &);
};

constexpr Timer kTimers[] = {
    {"host", read_host, host_resolution},
    {"paired_host", [](const Device &device) { return read_both(device).host; }, host_resolution},
    {"device", [](const Device &device) { return read_both(device).device; }, device_resolution},
};

// Each reading lies between two of the process's own clock, so a busy host widens the bounds and cannot break them.
REGISTER_TEST_OVER(timer_unit, timer, kTimers, .spec = kSpec, .rule = "A timer advances, and counts nanoseconds.",
                   .needs = {needs::timers()})
{
    using Clock = std::chrono::steady_clock;
    const auto nanoseconds = [](Clock::duration span) { return cl_ulong(std::chrono::nanoseconds(span).count()); };
    const Clock::time_point before_first = Clock::now();
    const cl_ulong first = timer.read(t.device());
    const Clock::time_point after_first = Clock::now();
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
    const Clock::time_point before_second = Clock::now();
    const cl_ulong second = timer.read(t.device());
    const cl_ulong longest = nanoseconds(Clock::now() - before_first),
                   shortest = nanoseconds(before_second - after_first);

    const cl_ulong tick = timer.resolution(t.device());
    t.expect(second >= first && second - first + tick >= shortest / 2 && second - first <= 2 * longest + tick,
             "the timer went from {} to {} in {} to {} ns", first, second, shortest, longest);
}

cl_int read_host_only(cl_device_id device, cl_ulong *, cl_ulong *host) { return clGetHostTimer(device, host); }

cl_int read_pair(cl_device_id device, cl_ulong *on_device, cl_ulong *host)
{
    return clGetDeviceAndHostTimer(device, on_device, host);
}

struct Function {
    const char *name;
    cl_int (*read)(cl_device_id, cl_ulong *on_device, cl_ulong *host);
};

constexpr Function kFunctions[] = {{"host", read_host_only}, {"paired", read_pair}};

REGISTER_TEST_OVER(timer_rejects, function, kFunctions, .spec = kSpec,
                   .rule = "A NULL device gives CL_INVALID_DEVICE, and a NULL output CL_INVALID_VALUE.",
                   .needs = {needs::timers()})
{
    const cl_device_id device = t.device().id();
    cl_ulong on_device = 0, host = 0;
    CL_CHECK(function.read(device, &on_device, &host));
    CL_EXPECT(t, function.read(nullptr, &on_device, &host), {CL_INVALID_DEVICE});
    CL_EXPECT(t, function.read(device, &on_device, nullptr), {CL_INVALID_VALUE});
    if (function.read == read_pair)
        CL_EXPECT(t, function.read(device, nullptr, &host), {CL_INVALID_VALUE});
}

} // namespace
} // namespace clconform
