#include "harness/device_sets.hpp"
#include "harness/hold.hpp"
#include "support.hpp"

#include <algorithm>

namespace clconform::semaphore {
namespace {

constexpr Property kUnknown = 0x7FFF;

struct CreateCall {
    cl_context context;
    /// Empty for NULL.
    Properties properties = binary_with({});
};

Property id_of(const Device &device) { return reinterpret_cast<uintptr_t>(device.id()); }

/// A property that imports a real handle of the first type that the device can export and import.
Properties importable(Test &t)
{
    for (const RoundTrip &trip : round_trips())
        if (!first_unmet(trip.needs, t.device())) {
            OsHandle handle = Api(t.device()).export_handle(ready_to_export(t, trip.kind), trip.kind);
            return {trip.kind.type, t.keep(std::move(handle)).property()};
        }
    t.skip("needs a handle type that can be both exported and imported");
}

void import_twice(CreateCall &c, Test &t)
{
    const Properties first = importable(t), second = importable(t);
    c.properties = binary_with({first[0], first[1], second[0], second[1]});
}

void import_and_export(CreateCall &c, Test &t)
{
    const Properties import = importable(t);
    c.properties = binary_with({import[0], import[1], kExportTypes, import[0], 0});
}

void export_two_types(CreateCall &c, Test &t)
{
    const auto types = t.device().info<std::vector<HandleType>>(kDeviceExportTypes);
    if (types.size() < 2)
        t.skip("needs export of two handle types");
    c.properties = binary_with({kExportTypes, types[0], types[1], 0});
}

void import_unlisted_type(CreateCall &c, Test &t)
{
    const auto *kind = std::ranges::find_if(
        kHandleKinds, [&](const HandleKind &one) { return !is_listed(t.device(), kDeviceImportTypes, one.type); });
    if (kind == std::end(kHandleKinds))
        t.skip("needs a handle type that the device cannot import");
    c.properties = binary_with({kind->type, ~Property{0}, kDeviceList, id_of(t.device()), 0});
}

void list_two_devices(CreateCall &c, Test &t)
{
    c.context = two_device_context(t);
    c.properties = binary_with({kDeviceList, id_of(t.device()), id_of(second_device(t.device())), 0});
}

const Misuse<CreateCall> kCreateMisuses[] = {
    {"null_context", {CL_INVALID_CONTEXT}, [](CreateCall &c, Test &) { c.context = nullptr; }},
    {"null_properties", {CL_INVALID_VALUE}, [](CreateCall &c, Test &) { c.properties.clear(); }},
    {"no_type", {CL_INVALID_VALUE}, [](CreateCall &c, Test &) { c.properties = {0}; }},
    {"unknown_name", {CL_INVALID_PROPERTY}, [](CreateCall &c, Test &) { c.properties = binary_with({kUnknown, 1}); }},
    {"unknown_type", {CL_INVALID_PROPERTY}, [](CreateCall &c, Test &) { c.properties[1] = kUnknown; }},
    {"repeated_name",
     {CL_INVALID_PROPERTY},
     [](CreateCall &c, Test &) { c.properties = binary_with({kType, kBinary}); }},
    {"empty_device_list",
     {CL_INVALID_DEVICE, CL_INVALID_PROPERTY},
     [](CreateCall &c, Test &) { c.properties = binary_with({kDeviceList, 0}); }},
    {"device_outside_context",
     {CL_INVALID_DEVICE},
     [](CreateCall &c, Test &t) { c.properties = binary_with(device_list(second_device(t.device()))); },
     {needs::second_device()}},
    {"two_devices_listed", {CL_INVALID_DEVICE}, list_two_devices, {needs::second_device()}},
    {"two_devices_unlisted",
     {CL_INVALID_PROPERTY},
     [](CreateCall &c, Test &t) { c.context = two_device_context(t); },
     {needs::second_device()}},
    {"unlisted_handle_type",
     {CL_INVALID_DEVICE, CL_INVALID_PROPERTY},
     import_unlisted_type,
     {needs_final(kExternalExtension)}},
    {"two_export_types", {CL_INVALID_VALUE}, export_two_types, {needs_final(kExternalExtension)}},
    {"two_handles", {CL_INVALID_PROPERTY}, import_twice},
    {"import_and_export", {CL_INVALID_OPERATION}, import_and_export},
};

REGISTER_TEST_OVER(create_rejects, misuse, kCreateMisuses, .spec = "api:clCreateSemaphoreWithPropertiesKHR",
                   .rule = "An invalid argument gives NULL and the listed error.", .needs = {needs_final(kExtension)})
{
    const Api api(t.device());
    CreateCall c{t.context()};
    api.create(c.context);
    misuse.spoil(c, t);
    CL_EXPECT_REJECTED(t, misuse.errors, api.create_with_properties, c.context,
                       c.properties.empty() ? nullptr : c.properties.data());
}

struct EnqueueCall : ListCall<Raw> {};

void use_unlisted_device(EnqueueCall &c, Test &t)
{
    const cl_context context = two_device_context(t);
    c.queue = t.new_queue(0, context, &t.keep(second_device(t.device())));
    for (Raw &semaphore : c.objects)
        semaphore = t.keep(Api(t.device()).create(context, device_list(t.device()))).get();
}

std::vector<Misuse<EnqueueCall>> enqueue_misuses()
{
    return with_list_misuses<EnqueueCall>(
        kInvalidSemaphore,
        {
            {"queue_of_other_context",
             {CL_INVALID_CONTEXT},
             [](EnqueueCall &c, Test &t) { c.queue = t.new_queue(0, t.new_context()); }},
            {"event_of_other_context",
             {CL_INVALID_CONTEXT},
             [](EnqueueCall &c, Test &t) { c.wait_for(t, t.gate(t.new_context()).event()); }},
            {"queue_of_unlisted_device", {CL_INVALID_COMMAND_QUEUE}, use_unlisted_device, {needs::second_device()}},
        });
}

void expect_enqueue_rejected(Test &t, const Misuse<EnqueueCall> &misuse, bool is_wait)
{
    const Api api(t.device());
    EnqueueCall c{{t.queue(), {t.keep(api.create(t.context())).get(), t.keep(api.create(t.context())).get()}}};
    api.signal(c.queue, c.objects);
    api.wait(c.queue, c.objects);
    // So that a wait that is wrongly accepted does not hang.
    if (is_wait)
        api.signal(c.queue, c.objects);
    drain(c.queue);
    misuse.spoil(c, t);
    Enqueue *const enqueue = is_wait ? api.enqueue_wait : api.enqueue_signal;
    t.expect_status(is_wait ? kWaitName : kSignalName,
                    enqueue(c.queue, c.count, c.objects.data(), nullptr, c.wait_count, c.wait_list, nullptr),
                    misuse.errors);
}

REGISTER_TEST_OVER(signal_rejects, misuse, enqueue_misuses(), .spec = "api:clEnqueueSignalSemaphoresKHR",
                   .rule = "An invalid argument gives the listed error.", .needs = {needs_final(kExtension)})
{
    expect_enqueue_rejected(t, misuse, false);
}

REGISTER_TEST_OVER(wait_rejects, misuse, enqueue_misuses(), .spec = "api:clEnqueueWaitSemaphoresKHR",
                   .rule = "An invalid argument gives the listed error.", .needs = {needs_final(kExtension)})
{
    expect_enqueue_rejected(t, misuse, true);
}

struct InfoCall {
    Raw semaphore;
    Info name = kPayload;
    size_t size = sizeof(Payload);
};

const Misuse<InfoCall> kInfoMisuses[] = {
    {"null_semaphore", {kInvalidSemaphore}, [](InfoCall &c, Test &) { c.semaphore = nullptr; }},
    {"unknown_name", {CL_INVALID_VALUE}, [](InfoCall &c, Test &) { c.name = kUnknown; }},
    {"short_size", {CL_INVALID_VALUE}, [](InfoCall &c, Test &) { --c.size; }},
    {"short_size_for_list", {CL_INVALID_VALUE}, [](InfoCall &c, Test &) { c.name = kProperties; }},
};

REGISTER_TEST_OVER(info_rejects, misuse, kInfoMisuses, .spec = "api:clGetSemaphoreInfoKHR",
                   .rule = "An invalid argument gives the listed error.", .needs = {needs_final(kExtension)})
{
    const Api api(t.device());
    InfoCall c{t.keep(api.create(t.context())).get()};
    void *const value = t.host_memory(256).data();
    CL_CHECK(api.get_info(c.semaphore, c.name, c.size, value, nullptr));
    misuse.spoil(c, t);
    CL_EXPECT(t, api.get_info(c.semaphore, c.name, c.size, value, nullptr), misuse.errors);
}

REGISTER_TEST(retain_rejects_null, .spec = "api:clRetainSemaphoreKHR", .rule = "NULL is not a valid semaphore.",
              .needs = {needs_final(kExtension)})
{
    CL_EXPECT(t, Api(t.device()).retain(nullptr), {kInvalidSemaphore});
}

REGISTER_TEST(release_rejects_null, .spec = "api:clReleaseSemaphoreKHR", .rule = "NULL is not a valid semaphore.",
              .needs = {needs_final(kExtension)})
{
    CL_EXPECT(t, Api(t.device()).release(nullptr), {kInvalidSemaphore});
}

} // namespace
} // namespace clconform::semaphore
