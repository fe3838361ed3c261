// Faults in what a query or a timer writes.

#include "layers/faults/site.hpp"

#include <algorithm>
#include <cstring>
#include <fmt/core.h>

namespace clconform::layers {
namespace {

constexpr cl_ulong kHour = 3600'000'000'000;

/// The bytes that a query has written, as far as they are known.
std::span<char> written(const Call &call)
{
    const auto *const size_ret = call.get<const size_t *>("size_ret");
    const std::span<char> room = call.list<char>("room", "value");
    return size_ret == nullptr ? room : room.first(std::min(*size_ret, room.size()));
}

bool strikes_query(const Site &site, std::string_view mutation)
{
    return site.strikes(fmt::format("{:#06x}:{}", site.call.get("param"), mutation));
}

void falsify_value(const Site &site)
{
    const Call &call = site.call;
    const std::span<char> value = written(call);
    if (value.empty())
        return;
    if (strikes_query(site, "wrong"))
        flip_bit(value.data(), 0);
    if (call.get("size_ret") != 0 && value.size() > sizeof(Word) && strikes_query(site, "end:wrong"))
        flip_bit(value.data(), value.size() - sizeof(Word));

    Word number = 0;
    std::memcpy(&number, value.data(), std::min(value.size(), sizeof number));
    // Small, so that it is a set of flags or a count and not a handle.
    const bool is_small = value.size() == sizeof number && number > 1 && number <= UINT16_MAX;
    const bool is_claim = call.is("clGetDeviceInfo") || call.is("clGetPlatformInfo");
    const bool is_log = call.get("param") == CL_PROGRAM_BUILD_LOG;
    if ((is_small || ((is_claim || is_log) && number != 0)) && strikes_query(site, "zero:wrong"))
        std::ranges::fill(value, 0);
    if (is_claim && value.size() <= sizeof number && strikes_query(site, "ones:wrong"))
        std::ranges::fill(value, '\xff');
}

void falsify_size(const Site &site)
{
    auto *const size_ret = site.call.get<size_t *>("size_ret");
    if (size_ret == nullptr)
        return;
    if (*size_ret == 0 && strikes_query(site, "empty:wrong"))
        *size_ret = sizeof(Word);
    if (site.call.get("value") != 0 && site.call.get("room") > *size_ret && site.strikes("size_ret:room"))
        *size_ret = site.call.get("room");
    if (site.call.get("value") == 0 && site.call.get("room") > 0 && site.strikes("unused_room:refused"))
        site.call.status = CL_INVALID_VALUE;
    if (site.strikes("size_ret:wrong"))
        ++*size_ret;
}

void falsify_execution_status(const Site &site, cl_int &status)
{
    if (status != CL_COMPLETE && site.strikes(status > CL_COMPLETE ? "status:early" : "status:error_hidden"))
        status = CL_COMPLETE;
    else if (site.strikes("status:failed"))
        status = CL_OUT_OF_RESOURCES;
}

/// No test could know a time to the nanosecond, so it is moved past the times around it.
void falsify_profiling_time(const Site &site, cl_ulong &time)
{
    if (strikes_query(site, "early"))
        time -= std::min(time, kHour);
    if (strikes_query(site, "late"))
        time += kHour;
    if (site.strikes("time:microseconds"))
        time /= 1000;
}

void falsify_timers(const Site &site)
{
    for (const std::string role : {"device_time", "host_time"}) {
        auto *const time = site.call.get<cl_ulong *>(role);
        if (time != nullptr && site.strikes(role + ":stuck"))
            *time = kHour;
        if (time != nullptr && site.strikes(role + ":backwards"))
            *time = ~*time;
    }
}

} // namespace

void falsify_query(const Site &site)
{
    const Call &call = site.call;
    falsify_timers(site);
    if (auto *size = call.get<size_t *>("suggested"); size != nullptr && site.strikes("suggested:wrong"))
        ++*size;
    if (auto *count = call.get<cl_uint *>("count_ret");
        count != nullptr && call.get("capacity") > 0 && call.get("capacity") < *count && site.strikes("count:cut"))
        *count = call.get("capacity");
    if (!call.has("param"))
        return;
    const bool has_value = call.get("value") != 0;
    if (has_value && call.is("clGetEventProfilingInfo"))
        falsify_profiling_time(site, *call.get<cl_ulong *>("value"));
    else
        falsify_value(site);
    if (has_value && call.get("param") == CL_EVENT_COMMAND_EXECUTION_STATUS)
        falsify_execution_status(site, *call.get<cl_int *>("value"));
    falsify_size(site);
}

} // namespace clconform::layers
