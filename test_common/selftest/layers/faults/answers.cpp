// Faults in what a call returns or writes.

#include "layers/faults/site.hpp"
#include "opencl/status.hpp"

#include <fmt/core.h>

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

void falsify_query(const Site &site)
{
    const Call &call = site.call;
    auto *const size_ret = call.get<size_t *>("size_ret");
    const size_t size = size_ret != nullptr ? *size_ret : call.get("room");
    if (call.get("value") != 0 && size > 0 && site.strikes(fmt::format("{:#06x}:wrong", call.get("param"))))
        flip_bit(call.get<void *>("value"), 0);
    if (call.get("value") != 0 && size_ret != nullptr && size > sizeof(Word) &&
        site.strikes(fmt::format("{:#06x}:end:wrong", call.get("param"))))
        flip_bit(call.get<void *>("value"), size - sizeof(Word));
    // Small, so that it is a set of flags or a count and not a handle.
    if (auto *bits = call.get<cl_bitfield *>("value");
        bits != nullptr && size == sizeof *bits && *bits > 1 && *bits <= UINT16_MAX &&
        site.strikes(fmt::format("{:#06x}:zero:wrong", call.get("param"))))
        *bits = 0;
    if (call.get("param") == CL_EVENT_COMMAND_EXECUTION_STATUS && call.get("value") != 0 &&
        site.strikes("status:failed"))
        *call.get<cl_int *>("value") = CL_OUT_OF_RESOURCES;
    if (size_ret != nullptr && size == 0 && site.strikes(fmt::format("{:#06x}:empty:wrong", call.get("param"))))
        *size_ret = sizeof(Word);
    if (size_ret != nullptr && site.strikes("size_ret:wrong"))
        ++*size_ret;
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

} // namespace

void spoil_answer(const Site &site)
{
    const Call &call = site.call;
    if (!call.succeeded()) {
        site.plan.note_refusal(call.name());
        return falsify_error(site);
    }
    if (call.has("param"))
        falsify_query(site);
    corrupt_output(site);
    if (auto *count = call.get<cl_uint *>("count_ret"); count != nullptr && *count > 0 && site.strikes("count:short"))
        --*count;
    for (const std::string role : {"row_ret", "slice_ret"})
        if (auto *pitch = call.get<size_t *>(role); pitch != nullptr && site.strikes(role + ":wrong"))
            *pitch = *pitch > 0 ? *pitch / 2 : 1;
    if (call.get("errcode") != 0 && site.strikes("errcode:unset"))
        site.call.status = kStatusUnset;
}

} // namespace clconform::layers
