#pragma once

// What the semaphore and external memory extensions have in common.

#include "harness/test.hpp"

namespace clconform {

using WaitList = std::vector<cl_event>;

/// Version 1.0.0 or later. The experimental ones gave some names other values.
Need needs_final(const std::string &extension);
/// A device query that returns a list of types must have `type` in it.
Need needs_listed(std::string what, cl_device_info list, cl_uint type);
bool is_listed(const Device &device, cl_device_info list, cl_uint type);

/// Expects a platform's list of types to hold exactly those that all of its devices list.
void expect_common_types(Test &t, const char *extension, cl_platform_info platform_list, cl_device_info device_list);
/// Expects an event to describe its command.
void expect_command(Test &t, cl_event event, cl_command_type type, cl_command_queue queue);

/// A command on a list of objects. Each misuse spoils a valid one.
template <class Object>
struct ListCall {
    cl_command_queue queue;
    std::vector<Object> objects;
    cl_uint count = static_cast<cl_uint>(objects.size());
    cl_uint wait_count = 0;
    const cl_event *wait_list = nullptr;

    void wait_for(Test &t, cl_event event)
    {
        wait_count = 1;
        wait_list = &t.keep(event);
    }
};

/// `own`, after the misuses that every such command must reject. `Call` derives from a ListCall.
template <class Call>
std::vector<Misuse<Call>> with_list_misuses(cl_int invalid_object, const std::vector<Misuse<Call>> &own)
{
    std::vector<Misuse<Call>> misuses{
        {"null_queue", {CL_INVALID_COMMAND_QUEUE}, [](Call &c, Test &) { c.queue = nullptr; }},
        {"zero_count", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.count = 0; }},
        {"null_first_object", {invalid_object}, [](Call &c, Test &) { c.objects.front() = nullptr; }},
        {"null_last_object", {invalid_object}, [](Call &c, Test &) { c.objects.back() = nullptr; }},
        {"wait_count_without_list", {CL_INVALID_EVENT_WAIT_LIST}, [](Call &c, Test &) { c.wait_count = 1; }},
        {"wait_list_without_count",
         {CL_INVALID_EVENT_WAIT_LIST},
         [](Call &c, Test &t) { c.wait_list = t.gate().address(); }},
        {"wait_list_with_null", {CL_INVALID_EVENT_WAIT_LIST}, [](Call &c, Test &t) { c.wait_for(t, nullptr); }},
        {"failed_event",
         {CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST},
         [](Call &c, Test &t) {
             Gate &failed = t.gate();
             failed.open(-1234);
             c.wait_for(t, failed.event());
         }},
    };
    misuses.insert(misuses.end(), own.begin(), own.end());
    return misuses;
}

} // namespace clconform
