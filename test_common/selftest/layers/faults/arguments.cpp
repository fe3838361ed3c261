// Faults that ignore, shift or corrupt one argument.

#include "layers/faults/site.hpp"
#include "opencl/extensions/command_buffer_mutable_dispatch.hpp"
#include "opencl/extensions/external_memory.hpp"
#include "opencl/extensions/semaphore.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <unistd.h>

namespace clconform::layers {
namespace {

size_t pixel_size(const Call &call)
{
    return call.has("image") ? ask<size_t>(below().clGetImageInfo, call.get<cl_mem>("image"), CL_IMAGE_ELEMENT_SIZE)
                             : 1;
}

/// The least by which an offset or a size can change and stay valid.
size_t granule(const Call &call) { return std::max<size_t>(call.get("pattern_size"), 1) * pixel_size(call); }

size_t dimensions(const Call &call) { return call.has("dims") ? std::min<size_t>(call.get("dims"), 3) : 3; }

void spoil_offset(const Site &site, const std::string &role)
{
    const size_t offset = site.call.get(role);
    if (offset > 0 && site.strikes(role + ":ignored"))
        site.call.set(role, 0);
    if (offset > 0 && site.strikes(role + ":shifted"))
        site.call.set(role, offset - granule(site.call));
    if (offset > INT32_MAX && site.strikes(role + ":truncated"))
        site.call.set(role, offset & INT32_MAX);
}

void spoil_origin(const Site &site, const std::string &role)
{
    const auto *const origin = site.call.get<const size_t *>(role);
    for (size_t d = 0; origin != nullptr && d < dimensions(site.call); ++d)
        if (origin[d] > 0 && site.strikes(fmt::format("{}:{}:ignored", role, d)))
            site.edit<size_t>(role, dimensions(site.call))[d] = 0;
}

void spoil_pitch(const Site &site, const std::string &role)
{
    const auto *const region = site.call.get<const size_t *>("region");
    const size_t pitch = site.call.get(role), slice = role.find("slice");
    size_t tight = 0;
    if (region != nullptr && pitch > 0) {
        tight = region[0] * pixel_size(site.call);
        if (slice != std::string::npos)
            tight = std::max<size_t>(tight, site.call.get(role.substr(0, slice) + "row_pitch")) * region[1];
        if (region[slice == std::string::npos ? 1 : 2] < 2)
            return;
    }
    if (pitch > tight && site.strikes(role + ":ignored"))
        site.call.set(role, 0);
}

void spoil_size(const Site &site)
{
    Call &call = site.call;
    const size_t size = call.get("size"), step = granule(call);
    if (size > step && site.strikes("size:short"))
        call.set("size", size - step);
    if (size > INT32_MAX && site.strikes("size:truncated"))
        call.set("size", size & INT32_MAX);
    const auto room = [&](std::string_view role) {
        return ask<size_t>(below().clGetMemObjectInfo, call.get<cl_mem>(role), CL_MEM_SIZE);
    };
    const bool fits = size > 0 && call.has("dst") && call.get("offset") + size + step <= room("dst") &&
                      (!call.has("src") || call.get("src_offset") + size < room("src"));
    if ((fits || (size > 0 && call.has("svm_dst") && call.has("pattern"))) && site.strikes("size:long")) {
        if (call.get("in") != 0) {
            const auto *const in = call.get<const std::byte *>("in");
            Bytes longer(in, in + size);
            longer.push_back(std::byte{0x5a});
            call.set("in", site.plan.keep(longer.data(), longer.size()));
        }
        call.set("size", size + step);
    }
}

void spoil_extent(const Site &site)
{
    Call &call = site.call;
    const char *const role = call.has("region") ? "region" : "global";
    const auto *const extent = call.get<const size_t *>(role), *const local = call.get<const size_t *>("local");
    for (size_t d = 0; extent != nullptr && d < dimensions(call); ++d)
        if (const size_t step = local == nullptr ? 1 : local[d];
            extent[d] > step && site.strikes(fmt::format("{}:{}:short", role, d)))
            site.edit<size_t>(role, dimensions(call))[d] -= step;
    if (call.get("dims") > 1 && site.strikes("dims:short"))
        call.set("dims", call.get("dims") - 1);
    if (local != nullptr && extent != nullptr && local[0] > 1 && site.strikes("local:0:wrong"))
        site.edit<size_t>("local", dimensions(call))[0] = 1;
}

/// An event that an in-order queue would wait for anyway, or that is over, orders nothing.
bool holds_back(const Call &call, cl_event event)
{
    const auto queue = call.get<cl_command_queue>("queue");
    return ask<cl_int>(below().clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS) != CL_COMPLETE &&
           (queue == nullptr || is_out_of_order(queue) ||
            queue != ask<cl_command_queue>(below().clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE));
}

void spoil_dependencies(const Site &site)
{
    Call &call = site.call;
    const auto events = call.list<const cl_event>("waits", "wait_list");
    const auto matters = [&](cl_event event) { return event != nullptr && holds_back(call, event); };
    const bool only_waits = call.name().ends_with("WithWaitList") || call.name().ends_with("WaitForEvents");
    if (call.has("event") && std::ranges::any_of(events, matters) && site.strikes("wait_list:ignored")) {
        call.set("waits", 0);
        call.set("wait_list", 0);
    }
    if (events.size() > 1 && matters(events.back()) && site.strikes("wait_list:short"))
        call.set("waits", events.size() - 1);
    if (events.size() > 1 && only_waits && matters(events.front()) && site.strikes("wait_list:first:ignored")) {
        call.set("waits", events.size() - 1);
        call.set("wait_list", &events[1]);
    }
    // Without an event that holds the command back, catching this would be luck.
    if (call.get("blocking") != CL_FALSE && std::ranges::any_of(events, matters) && site.strikes("blocking:ignored"))
        call.set("blocking", CL_FALSE);
    if (call.is("clEnqueueCommandBufferKHR") && call.get("queues") != 0 && site.strikes("queues:ignored")) {
        call.set("queue_count", 0);
        call.set("queues", 0);
    }
    if (call.get("item_count") > 1 && site.strikes("list:short"))
        call.set("item_count", call.get("item_count") - 1);
    if (call.get<cl_int>("execution_status") < 0 && site.strikes("status:ignored"))
        call.set("execution_status", CL_COMPLETE);
}

void corrupt_input(const Site &site, const std::string &role, size_t size)
{
    if (site.call.get(role) == 0 || size == 0)
        return;
    if (site.strikes(role + ":first_bit"))
        flip_bit(site.edit<std::byte>(role, size).data(), 0);
    if (size > 1 && site.strikes(role + ":last_byte"))
        flip_bit(site.edit<std::byte>(role, size).data(), size - 1);
}

void corrupt_inputs(const Site &site)
{
    Call &call = site.call;
    corrupt_input(site, "in", call.get("size"));
    corrupt_input(site, "pattern", call.get("pattern_size"));
    if ((call.get("flags") & CL_MEM_COPY_HOST_PTR) != 0)
        corrupt_input(site, "host", call.get("size"));
    // An argument of this size may be a handle, and a wrong one would only crash.
    if (call.get("argument_size") != sizeof(cl_mem))
        corrupt_input(site, "argument", call.get("argument_size"));
    corrupt_input(site, "constant", call.get("constant_size"));
    if (call.get("argument") == 0 && call.get("argument_size") > sizeof(cl_mem) && site.strikes("local_size:short"))
        call.set("argument_size", call.get("argument_size") / 2);
    constexpr Word kAllocationAlignment = sizeof(cl_long16);
    if (const Word excess = call.get("svm_pointer") % kAllocationAlignment;
        excess > 0 && site.strikes("offset:ignored"))
        call.set("svm_pointer", call.get("svm_pointer") - excess);
    if (const auto *colour = call.get<const cl_uint *>("colour");
        colour != nullptr && colour[0] != 0 && site.strikes("colour:wrong"))
        site.edit<cl_uint>("colour", 4)[0] = 0;
    if (call.get("mapped") != 0 && site.strikes("mapped:first_bit"))
        flip_bit(call.get<void *>("mapped"), 0);
}

void spoil_creation(const Site &site)
{
    Call &call = site.call;
    constexpr std::pair<cl_mem_flags, const char *> kFlags[] = {
        {CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, "flags:kernel_access:ignored"},
        {CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS, "flags:host_access:ignored"},
    };
    const cl_mem_flags flags = call.get("flags");
    for (const auto &[bits, name] : kFlags)
        if ((flags & bits) != 0 && site.strikes(name))
            call.set("flags", flags & ~bits);
    if ((flags & CL_MEM_USE_HOST_PTR) != 0 && site.strikes("host:copied"))
        call.set("flags", flags ^ CL_MEM_USE_HOST_PTR ^ CL_MEM_COPY_HOST_PTR);
    if ((flags & CL_MEM_COPY_HOST_PTR) != 0 && site.strikes("host:ignored")) {
        call.set("flags", flags ^ CL_MEM_COPY_HOST_PTR);
        call.set("host", 0);
    }
    if (const auto *region = call.get<const cl_buffer_region *>("sub_region");
        region != nullptr && region->origin > 0 && site.strikes("origin:ignored"))
        site.edit<cl_buffer_region>("sub_region")[0].origin = 0;
    if (const auto *region = call.get<const cl_buffer_region *>("sub_region");
        region != nullptr && region->size > 1 && site.strikes("size:short"))
        --site.edit<cl_buffer_region>("sub_region")[0].size;
    if (const auto *image = call.get<const cl_image_desc *>("description")) {
        if (image->image_row_pitch > 0 && site.strikes("row_pitch:ignored"))
            site.edit<cl_image_desc>("description")[0].image_row_pitch = 0;
        if (image->image_slice_pitch > 0 && site.strikes("slice_pitch:ignored"))
            site.edit<cl_image_desc>("description")[0].image_slice_pitch = 0;
    }
    if (call.get("normalized") != CL_FALSE && site.strikes("normalized:ignored"))
        call.set("normalized", CL_FALSE);
    if (call.get("addressing") > CL_ADDRESS_CLAMP_TO_EDGE && site.strikes("addressing:ignored"))
        call.set("addressing", CL_ADDRESS_CLAMP_TO_EDGE);
    if (const auto *format = call.get<const cl_image_format *>("format");
        format != nullptr && format->image_channel_order == CL_BGRA && site.strikes("format:order:ignored"))
        site.edit<cl_image_format>("format")[0].image_channel_order = CL_RGBA;
    if (call.get("filter") == CL_FILTER_LINEAR && site.strikes("filter:ignored"))
        call.set("filter", CL_FILTER_NEAREST);
}

void spoil_properties(const Site &site)
{
    Call &call = site.call;
    const bool is_list = !call.is("clCreateCommandQueue");
    if (call.get("properties") != 0 && (!is_list || *call.get<const intptr_t *>("properties") != 0) &&
        site.strikes("properties:ignored"))
        call.set("properties", 0);
    if (const auto *list = call.get<const cl_device_partition_property *>("partition");
        list != nullptr && list[0] == CL_DEVICE_PARTITION_EQUALLY && site.strikes("partition:wrong"))
        ++site.edit<cl_device_partition_property>("partition", 3)[1];

    const auto *const pairs = call.get<const cl_properties *>("properties");
    if (pairs == nullptr || !call.is("clCreateSamplerWithProperties"))
        return;
    size_t end = 0;
    while (pairs[end] != 0)
        end += 2;
    for (size_t at = 0; at < end; at += 2)
        if (site.strikes(fmt::format("property:{:#06x}:ignored", pairs[at])))
            std::copy(pairs + at + 2, pairs + end + 1, &site.edit<cl_properties>("properties", end + 1)[at]);
}

/// On an out-of-order queue, a marker or a barrier that is given one finished event waits for nothing else.
void ignore_earlier_commands(const Site &site)
{
    Call &call = site.call;
    const auto queue = call.get<cl_command_queue>("queue");
    if (!call.name().ends_with("WithWaitList") || call.get("waits") + call.get("wait_list") > 0 || queue == nullptr ||
        !is_out_of_order(queue) || !site.strikes("earlier_commands:ignored"))
        return;
    const auto context = ask<cl_context>(below().clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
    cl_event finished = below().clCreateUserEvent(context, nullptr);
    below().clSetUserEventStatus(finished, CL_COMPLETE);
    call.set("waits", 1);
    call.set("wait_list", site.plan.keep(static_cast<const void *>(&finished), sizeof finished));
}

/// The driver imports a duplicate, and so never closes the descriptor that it was given.
void keep_descriptor(const Site &site)
{
    constexpr Word kDescriptors[] = {external_memory::kOpaqueFd, external_memory::kDmaBuf, semaphore::kOpaqueFd,
                                     semaphore::kSyncFd};
    constexpr Word kLists[] = {external_memory::kDeviceList, semaphore::kDeviceList, semaphore::kExportTypes};
    const auto *const list = site.call.get<const cl_properties *>("properties");
    if (list == nullptr || !(site.call.has("host") || site.call.is(semaphore::kCreateName)))
        return;
    size_t end = 0, descriptor = 0;
    while (list[end] != 0) {
        const Word key = list[end++];
        descriptor = std::ranges::count(kDescriptors, key) > 0 ? end : descriptor;
        while (std::ranges::count(kLists, key) > 0 && list[end] != 0)
            ++end;
        ++end;
    }
    if (descriptor > 0 && static_cast<int>(list[descriptor]) >= 0 && site.strikes("descriptor:kept"))
        site.edit<cl_properties>("properties", end + 1)[descriptor] = dup(static_cast<int>(list[descriptor]));
}

void spoil_update(const Site &site)
{
    using Config = command_buffer::mutable_dispatch::DispatchConfig;
    const auto configs = site.call.list<const Config *const>("config_count", "configs");
    if (configs.empty() || configs[0] == nullptr)
        return;
    if (configs.size() > 1 && site.strikes("configs:short"))
        site.call.set("config_count", configs.size() - 1);
    const auto ignore = [&](const char *name, auto Config::*field) {
        if (!(configs[0]->*field) || !site.strikes(name))
            return;
        auto &config = *static_cast<Config *>(site.plan.keep(configs[0], sizeof(Config)));
        site.edit<const Config *>("configs", configs.size())[0] = &config;
        config.*field = {};
        config.args = config.num_args > 0 ? config.args : nullptr;
        config.svm_args = config.num_svm_args > 0 ? config.svm_args : nullptr;
    };
    ignore("arguments:ignored", &Config::num_args);
    ignore("svm_arguments:ignored", &Config::num_svm_args);
    ignore("global_origin:ignored", &Config::global_offset);
    ignore("global:ignored", &Config::global_size);
    ignore("local:ignored", &Config::local_size);
}

} // namespace

void spoil_arguments(const Site &site)
{
    for (const std::string &role : site.call.entry().roles)
        if (role.ends_with("offset"))
            spoil_offset(site, role);
        else if (role.ends_with("origin"))
            spoil_origin(site, role);
        else if (role.ends_with("pitch"))
            spoil_pitch(site, role);
    for (const auto spoil : {spoil_size, spoil_extent, spoil_dependencies, ignore_earlier_commands, corrupt_inputs,
                             spoil_creation, spoil_properties, keep_descriptor, spoil_update})
        spoil(site);
}

} // namespace clconform::layers
