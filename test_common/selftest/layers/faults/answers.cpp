// Faults in what a call returns or writes.

#include "layers/faults/site.hpp"
#include "opencl/status.hpp"

#include <algorithm>

namespace clconform::layers {
namespace {

void falsify_error(const Site &site)
{
    const std::string error = "error:" + status_name(site.call.status);
    const auto *const errcode = site.call.get<const cl_int *>("errcode");
    if (site.call.has("errcode") && errcode == nullptr)
        return;
    if (site.strikes(error + ":success"))
        site.call.status = CL_SUCCESS;
    if (site.call.has("errcode") && site.strikes("error:not_null"))
        site.call.result = to_word(&site.plan);
    // No function that the suite tests may return this.
    if (site.strikes(error + ":other"))
        site.call.status = CL_INVALID_GL_OBJECT;
}

void corrupt_output(const Site &site)
{
    const Call &call = site.call;
    const bool is_map = call.name().starts_with("clEnqueueMap");
    void *const data = is_map ? from_word<void *>(call.result) : call.get<void *>("out");
    if (data == nullptr || call.get("blocking") == CL_FALSE)
        return;
    const auto *const origin = call.get<const size_t *>("host_origin");
    if ((origin == nullptr || origin[0] + origin[1] + origin[2] == 0) && site.strikes("out:first_bit"))
        flip_bit(data, 0);
    const size_t size = call.get("size");
    if (size > 2 && site.strikes("out:middle_byte"))
        flip_bit(data, size / 2);
    if (size > 1 && site.strikes("out:last_byte"))
        flip_bit(data, size - 1);
    // A read of a whole buffer is likely to end where the host's allocation does, and this would damage the heap.
    if (!is_map && call.get("offset") > 0 && site.strikes("out:byte_after"))
        flip_bit(data, size);
}

/// These functions have no status, and refuse by returning NULL.
void falsify_address(const Site &site)
{
    Call &call = site.call;
    if (call.has("function_name") && call.result == 0 && site.strikes("error:not_null"))
        call.result = to_word(&site.plan);
    if (!call.is("clSVMAlloc"))
        return;
    if (call.result == 0 && site.strikes("error:not_null"))
        call.result = to_word(&site.plan);
    else if (call.result != 0 && call.get("alignment") > 1 && site.strikes("alignment:ignored"))
        call.result += call.get("alignment") / 2;
}

void lose_migrated_contents(const Site &site)
{
    const Call &call = site.call;
    const auto moved = call.list<void *const>("moved_count", "moved");
    if (moved.empty() || (call.get("migration_flags") & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) != 0 ||
        !site.strikes("contents:lost"))
        return;
    constexpr cl_uchar kJunk = 0xb7;
    const auto queue = call.get<cl_command_queue>("queue");
    if (call.is("clEnqueueSVMMigrateMem")) {
        below().clEnqueueSVMMemFill(queue, moved.back(), &kJunk, 1, 1, 0, nullptr, nullptr);
    } else {
        auto *const buffer = static_cast<cl_mem>(moved.back());
        const auto size = ask<size_t>(below().clGetMemObjectInfo, buffer, CL_MEM_SIZE);
        below().clEnqueueFillBuffer(queue, buffer, &kJunk, 1, 0, size, 0, nullptr, nullptr);
    }
}

void falsify_binary_status(const Site &site)
{
    const auto statuses = site.call.list<cl_int>("device_count", "binary_status");
    if (!statuses.empty() && site.strikes(site.call.succeeded() ? "binary_status:wrong" : "error:binary_status:wrong"))
        std::ranges::fill(statuses, site.call.succeeded() ? CL_INVALID_BINARY : CL_SUCCESS);
}

} // namespace

void spoil_answer(const Site &site)
{
    const Call &call = site.call;
    if (call.succeeded() || call.status == CL_INVALID_BINARY)
        falsify_binary_status(site);
    if (!call.succeeded()) {
        site.plan.note_refusal(call.name());
        return falsify_error(site);
    }
    falsify_query(site);
    falsify_address(site);
    lose_migrated_contents(site);
    corrupt_output(site);
    if (auto *count = call.get<cl_uint *>("count_ret"); count != nullptr && *count > 0 && site.strikes("count:short"))
        --*count;
    if (const auto formats = call.list<cl_image_format>("capacity", "formats");
        formats.size() > 1 && site.strikes("formats:all_alike"))
        std::ranges::fill(formats, cl_image_format(formats.front()));
    for (const std::string role : {"row_ret", "slice_ret"})
        if (auto *pitch = call.get<size_t *>(role); pitch != nullptr && site.strikes(role + ":wrong"))
            *pitch = *pitch > 0 ? *pitch / 2 : 1;
    if (call.get("errcode") != 0 && site.strikes("errcode:unset"))
        site.call.status = kStatusUnset;
}

} // namespace clconform::layers
