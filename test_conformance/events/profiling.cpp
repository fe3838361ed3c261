// Profiling times. They are compared only with moments that must come before or after them, so no load can fail a test.

#include "harness/claims.hpp"
#include "harness/relay.hpp"
#include "profile.hpp"
#include "support.hpp"

#include <chrono>
#include <thread>

namespace clconform::events {
namespace {

using namespace std::chrono_literals;

constexpr cl_command_queue_properties kProfiling = CL_QUEUE_PROFILING_ENABLE;

/// Keeps two moments apart, since a driver may work out some times from the host's clock.
void keep_apart() { std::this_thread::sleep_for(1ms); }

/// Reads the device's clock, by running a copy to its end.
class Clock {
public:
    Clock(Test &t, size_t readings) : copies_(t, "clEnqueueCopyBuffer", readings), queue_(t.new_queue(kProfiling)) {}

    cl_ulong now()
    {
        keep_apart();
        cl_event event = copies_.submit(queue_);
        await({event});
        keep_apart();
        return CL_QUERY(cl_ulong, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END);
    }

private:
    Commands copies_;
    cl_command_queue queue_;
};

REGISTER_TEST_OVER(command_profile, function, functions(Function::kEvent), .spec = "api:clGetEventProfilingInfo",
                   .rule = "A command's times are in order, lie between those of commands before and after it, and do "
                           "not change.")
{
    if (function.type == CL_COMMAND_SVM_FREE && t.device().version() < Version{3, 0})
        t.skip("before OpenCL 3.0, clEnqueueSVMFree need not be profiled");
    Commands commands(t, function);
    Clock clock(t, 2);
    const cl_ulong before = clock.now();
    cl_event event = commands.submit(t.new_queue(kProfiling | loosest_order(t.device())));
    await({event});
    const Profile profile = Profile::of(t, event);
    expect_in_order(t, {{"an earlier command's END", before}, {"QUEUED", profile.queued}});
    expect_in_order(t, {{"COMPLETE", profile.completed}, {"a later command's END", clock.now()}});
    t.expect(Profile::of(t, event) == profile, "a second query gave other times");
    commands.check();
}

REGISTER_TEST_OVER(profile_of_held_command, name,
                   (std::array{"clEnqueueNDRangeKernel", "clEnqueueCopyBuffer", "clEnqueueReadBuffer",
                               "clEnqueueMarkerWithWaitList"}),
                   .spec = "api:clGetEventProfilingInfo",
                   .rule = "QUEUED is when a command is enqueued, and START is after its wait list is complete.")
{
    Commands commands(t, name);
    Clock clock(t, 1);
    Gate &gate = t.gate();
    cl_event event = commands.submit(t.new_queue(kProfiling), {gate.event()});
    const cl_ulong meanwhile = clock.now();
    gate.open();
    await({event});
    const Profile profile = Profile::of(t, event);
    expect_in_order(t, {{"QUEUED", profile.queued},
                        {"the END of a command that ran while it was held", meanwhile},
                        {"START", profile.started}});
}

REGISTER_TEST_OVER(profile_of_passes, order, queue_orders(), .spec = "api:clGetEventProfilingInfo",
                   .rule = "A long kernel ends after it starts, and the next pass starts no sooner than that.")
{
    // So many dependent operations take far longer than one tick of a clock this fine.
    constexpr cl_uint kRounds = 1U << 16U;
    constexpr size_t kFineResolution = 10'000, kOne = 1;
    const Kernel churn = t.kernel(relay::kChurnKernel);
    MemoryModel model(t);
    const ModelBuffer &words = model.buffer(sizeof(cl_uint));
    cl_command_queue queue = t.new_queue(kProfiling | order.properties);
    set_arguments(churn, {words, kRounds});
    std::array<Event, 3> passes;
    for (size_t i = 0; i < passes.size(); ++i) {
        const bool waits = i > 0 && order.properties == kOutOfOrder;
        CL_CHECK(clEnqueueNDRangeKernel(queue, churn, 1, nullptr, &kOne, nullptr, waits ? 1 : 0,
                                        waits ? passes[i - 1].address() : nullptr, passes[i].out()));
        relay::churn(words.expected, kRounds);
    }
    CL_CHECK(clFinish(queue));
    cl_ulong last_end = 0;
    for (const Event &pass : passes) {
        const Profile profile = Profile::of(t, pass);
        expect_in_order(
            t, {{"the END of the pass before", std::exchange(last_end, profile.ended)}, {"START", profile.started}});
        if (t.device().info<size_t>(CL_DEVICE_PROFILING_TIMER_RESOLUTION) <= kFineResolution)
            t.expect(profile.ended != profile.started, "a kernel of {} rounds took no time", kRounds);
    }
    model.check();
}

REGISTER_TEST(profile_in_nanoseconds, .spec = "api:clGetEventProfilingInfo",
              .rule = "The device's clock counts nanoseconds, whether or not the device is busy.")
{
    const auto host_now = [] {
        return static_cast<cl_ulong>(std::chrono::steady_clock::now().time_since_epoch() / 1ns);
    };
    Clock clock(t, 2);
    const cl_ulong outer_start = host_now(), first = clock.now(), inner_start = host_now();
    std::this_thread::sleep_for(40ms);
    const cl_ulong inner_end = host_now(), second = clock.now(), outer_end = host_now();
    // The margins allow for a clock that is coarse or drifts, but not for another unit.
    const cl_ulong tick = t.device().info<size_t>(CL_DEVICE_PROFILING_TIMER_RESOLUTION);
    const cl_ulong least = inner_end - inner_start, most = outer_end - outer_start, elapsed = second - first;
    t.expect(elapsed + tick >= least / 4 * 3 && elapsed <= most / 3 * 4 + tick,
             "the device's clock advanced by {} where between {} and {} ns passed", elapsed, least, most);
}

REGISTER_TEST(profile_timebase, .spec = "api:clGetDeviceAndHostTimer",
              .rule = "Profiling times and the device's timer have the same timebase.",
              .needs = {needs::version(2, 1), needs::timers()})
{
    const auto timer = [&] {
        cl_ulong device_time = 0, host_time = 0;
        keep_apart();
        CL_CHECK(clGetDeviceAndHostTimer(t.device().id(), &device_time, &host_time));
        keep_apart();
        return device_time;
    };
    Commands commands(t, "clEnqueueNDRangeKernel");
    const cl_ulong before = timer();
    cl_event event = commands.submit(t.new_queue(kProfiling));
    await({event});
    const Profile p = Profile::of(t, event);
    expect_in_order(
        t, {{"the timer before", before}, {"QUEUED", p.queued}, {"END", p.ended}, {"the timer after", timer()}});
}

/// Writes and reads back, each with an event. `call` is given whether to write, the host's memory and the event.
void expect_profiled_round_trip(Test &t, size_t size, const std::function<cl_int(bool, void *, cl_event *)> &call)
{
    const auto sent = t.host_memory(size), received = t.host_memory(size);
    Event write, read;
    CL_CHECK(call(true, sent.data(), write.out()));
    CL_CHECK(call(false, received.data(), read.out()));
    await({write, read});
    expect_in_order(
        t, {{"the write's END", Profile::of(t, write).ended}, {"the read's START", Profile::of(t, read).started}});
    t.expect_bytes("what was read back", received, sent);
}

constexpr auto kTransferRule = "A transfer in a queue with profiling moves its data, and has its times in order.";

REGISTER_TEST_OVER(profile_of_array, element_size, (std::array<size_t, 5>{1, 2, 4, 8, 12}),
                   .spec = "api:clGetEventProfilingInfo", .rule = kTransferRule)
{
    const size_t offset = element_size * t.random().between(1, 99), size = element_size * t.random().between(1, 20'000);
    cl_command_queue queue = t.new_queue(kProfiling);
    cl_mem buffer = MemoryModel(t).buffer(offset + size);
    expect_profiled_round_trip(t, size, [&](bool is_write, void *host, cl_event *event) {
        return is_write ? clEnqueueWriteBuffer(queue, buffer, CL_FALSE, offset, size, host, 0, nullptr, event)
                        : clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, size, host, 0, nullptr, event);
    });
}

struct Texels {
    const char *name;
    cl_channel_type type;
};

const Texels kTexels[] = {{"char", CL_SIGNED_INT8}, {"uchar", CL_UNSIGNED_INT8}, {"float", CL_FLOAT}};

REGISTER_TEST_OVER(profile_of_image, texels, kTexels, .spec = "api:clGetEventProfilingInfo", .rule = kTransferRule,
                   .needs = {needs::images()})
{
    constexpr Size3 kOrigin{}, kExtent{61, 47, 1};
    cl_command_queue queue = t.new_queue(kProfiling);
    const ModelImage &image = MemoryModel(t).image({CL_MEM_OBJECT_IMAGE2D, kExtent}, {CL_RGBA, texels.type});
    expect_profiled_round_trip(t, image.size(), [&](bool is_write, void *host, cl_event *event) {
        const size_t *const origin = kOrigin.data(), *const region = kExtent.data();
        return is_write ? clEnqueueWriteImage(queue, image, CL_FALSE, origin, region, 0, 0, host, 0, nullptr, event)
                        : clEnqueueReadImage(queue, image, CL_TRUE, origin, region, 0, 0, host, 0, nullptr, event);
    });
}

struct Unprofiled {
    const char *name;
    cl_event (*make)(Test &, Commands &);
};

const Unprofiled kUnprofiled[] = {
    {"queue_without_profiling",
     [](Test &t, Commands &commands) {
         cl_event event = commands.submit(t.new_queue());
         await({event});
         return event;
     }},
    {"pending_command",
     [](Test &t, Commands &commands) { return commands.submit(t.new_queue(kProfiling), {t.gate().event()}); }},
    {"pending_user_event", [](Test &t, Commands &) { return t.gate().event(); }},
    {"complete_user_event", [](Test &t, Commands &) { return completed_user_event(t); }},
};

REGISTER_TEST_OVER(profile_not_available, row, kUnprofiled, .spec = "api:clGetEventProfilingInfo",
                   .rule = "Without profiling on the queue, before a command is complete, and for a user event, every "
                           "time gives CL_PROFILING_INFO_NOT_AVAILABLE.")
{
    Commands commands(t, "clEnqueueCopyBuffer");
    cl_event event = row.make(t, commands);
    const cl_profiling_info last =
        t.device().version() >= Version{2, 0} ? CL_PROFILING_COMMAND_COMPLETE : CL_PROFILING_COMMAND_END;
    for (cl_profiling_info name = CL_PROFILING_COMMAND_QUEUED; name <= last; ++name) {
        cl_ulong time = 0;
        t.expect_status(fmt::format("clGetEventProfilingInfo({:#x})", name),
                        clGetEventProfilingInfo(event, name, sizeof time, &time, nullptr),
                        {CL_PROFILING_INFO_NOT_AVAILABLE});
    }
}

} // namespace
} // namespace clconform::events
