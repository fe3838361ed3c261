#include "harness/device_sets.hpp"
#include "harness/hold.hpp"
#include "support.hpp"

namespace clconform::semaphore {
namespace {

bool is_descriptor(const RoundTrip &trip) { return trip.kind.os == OsHandle::Kind::descriptor; }
bool owns_a_reference(const RoundTrip &trip) { return trip.kind.os != OsHandle::Kind::kmt; }

/// Expects a semaphore to hold a signal, which a wait then takes.
void expect_signal(Test &t, Raw semaphore)
{
    const Api api(t.device());
    t.expect_equal("the payload before the wait", api.info<Payload>(semaphore, kPayload), 1);
    api.wait(t.queue(), {semaphore});
    drain(t.queue());
    t.expect_equal("the payload after the wait", api.info<Payload>(semaphore, kPayload), 0);
}

REGISTER_TEST_OVER(import_takes_descriptor, trip, only(round_trips(), is_descriptor),
                   .spec = "api:external-semaphore-handle-types",
                   .rule = "An import takes over its file descriptor, so the driver closes it, and only once.")
{
    const Api api(t.device());
    const HandleKind &kind = trip.kind;
    const Raw source = t.keep(api.create_exportable(t.context(), kind)).get();
    const auto export_descriptor = [&] {
        if (!kind.is_reference())
            api.signal(t.queue(), {source});
        OsHandle handle = api.export_handle(source, kind);
        drain(t.queue());
        return handle;
    };
    expect_descriptor_taken_over(t, export_descriptor,
                                 [&](OsHandle &handle) { return api.import(t.context(), kind, handle); });
}

REGISTER_TEST_OVER(handle_outlives_source, trip, only(round_trips(), owns_a_reference),
                   .spec = "api:external-semaphore-handle-types",
                   .rule = "A descriptor or an NT handle owns a reference to the payload.")
{
    const Api api(t.device());
    Semaphore source = api.create_exportable(t.context(), trip.kind);
    api.signal(t.queue(), {source.get()});
    OsHandle handle = api.export_handle(source.get(), trip.kind);
    drain(t.queue());
    source.reset();

    expect_signal(t, t.keep(api.import(t.context(), trip.kind, handle)).get());
}

REGISTER_TEST_OVER(transference, trip, round_trips(),
                   .spec = "api:external-semaphore-handle-types api:clGetSemaphoreHandleForTypeKHR",
                   .rule = "A reference shares the payload; exporting a copy takes the signal from its source.")
{
    const Api api(t.device());
    const Raw source = t.keep(api.create_exportable(t.context(), trip.kind)).get();
    api.signal(t.queue(), {source});
    drain(t.queue());
    OsHandle handle = api.export_handle(source, trip.kind);
    const Raw target = t.keep(api.import(t.context(), trip.kind, handle)).get();
    const Payload shared = trip.kind.is_reference() ? 1 : 0;
    t.expect(target != source, "the import returned the exported semaphore");
    t.expect_equal("the source's payload after the export", api.info<Payload>(source, kPayload), shared);

    expect_signal(t, target);
    t.expect_equal("the source's payload after a wait on the import", api.info<Payload>(source, kPayload), 0);
    api.signal(t.queue(), {source});
    drain(t.queue());
    t.expect_equal("the import's payload after a signal of the source", api.info<Payload>(target, kPayload), shared);
}

OsHandle signalled_sync_fd() { return {OsHandle::Kind::descriptor, -1}; }

REGISTER_TEST(sync_fd_of_minus_one, .spec = "api:external-semaphore-handle-types api:clReImportSemaphoreSyncFdKHR",
              .rule = "A sync fd of -1 is one that has already signalled.", .needs = kSyncFdKind.needs_import())
{
    const Api api(t.device());
    OsHandle handle = signalled_sync_fd();
    const Raw semaphore = t.keep(api.import(t.context(), kSyncFdKind, handle)).get();
    expect_signal(t, semaphore);
    api.reimport(semaphore, handle);
    expect_signal(t, semaphore);
}

REGISTER_TEST(reimport, .spec = "api:clReImportSemaphoreSyncFdKHR",
              .rule = "After a re-import, a wait is for the new sync fd.", .needs = RoundTrip(kSyncFdKind).needs)
{
    const Api api(t.device());
    const cl_command_queue other = t.new_queue();
    const Raw source = t.keep(api.create_exportable(t.context(), kSyncFdKind)).get();
    OsHandle first = signalled_sync_fd();
    const Raw target = t.keep(api.import(t.context(), kSyncFdKind, first)).get();
    for (int round = 0; round < 3; ++round) {
        Gate &gate = t.gate();
        Hold hold(gate);
        api.signal(t.queue(), {source}, {gate.event()});
        OsHandle next = api.export_handle(source, kSyncFdKind);
        api.reimport(target, next);
        hold.expect_blocked(t, "the wait", api.wait(other, {target}));
        drain(other);
    }
}

struct ReImportCall {
    Raw semaphore;
    int fd = -1;
};

const Misuse<ReImportCall> kReImportMisuses[] = {
    {"null_semaphore", {kInvalidSemaphore}, [](ReImportCall &c, Test &) { c.semaphore = nullptr; }},
    {"not_imported",
     {kInvalidSemaphore},
     [](ReImportCall &c, Test &t) { c.semaphore = t.keep(Api(t.device()).create(t.context())).get(); }},
    {"invalid_fd", {CL_INVALID_VALUE}, [](ReImportCall &c, Test &) { c.fd = INT32_MAX; }},
};

REGISTER_TEST_OVER(reimport_rejects, misuse, kReImportMisuses, .spec = "api:clReImportSemaphoreSyncFdKHR",
                   .rule = "An invalid argument gives the listed error.", .needs = kSyncFdKind.needs_import())
{
    ReImport *const reimport = t.device().entry_point<ReImport>(kReImportName);
    OsHandle handle = signalled_sync_fd();
    ReImportCall c{t.keep(Api(t.device()).import(t.context(), kSyncFdKind, handle)).get()};
    CL_CHECK(reimport(c.semaphore, nullptr, c.fd));
    misuse.spoil(c, t);
    CL_EXPECT(t, reimport(c.semaphore, nullptr, c.fd), misuse.errors);
}

struct ExportCall {
    Raw semaphore;
    cl_device_id device;
    HandleType type;
    size_t size = sizeof(intptr_t);
};

const Misuse<ExportCall> kExportMisuses[] = {
    {"null_semaphore", {kInvalidSemaphore}, [](ExportCall &c, Test &) { c.semaphore = nullptr; }},
    {"null_device", {CL_INVALID_DEVICE}, [](ExportCall &c, Test &) { c.device = nullptr; }},
    {"device_outside_context",
     {CL_INVALID_DEVICE},
     [](ExportCall &c, Test &t) { c.device = second_device(t.device()).id(); },
     {needs::second_device()}},
    {"other_type", {CL_INVALID_VALUE}, [](ExportCall &c, Test &) { c.type = c.type == kSyncFd ? kOpaqueFd : kSyncFd; }},
    {"not_exportable",
     {CL_INVALID_VALUE, kInvalidSemaphore},
     [](ExportCall &c, Test &t) { c.semaphore = t.keep(Api(t.device()).create(t.context())).get(); }},
    {"short_size", {CL_INVALID_VALUE}, [](ExportCall &c, Test &) { c.size = sizeof(int) - 1; }},
};

REGISTER_TEST_OVER(export_rejects, misuse, kExportMisuses, .spec = "api:clGetSemaphoreHandleForTypeKHR",
                   .rule = "An invalid argument gives the listed error.", .needs = {needs_final(kExternalExtension)})
{
    const HandleKind &kind = first_listed(t.device(), kDeviceExportTypes);
    Api(t.device()).export_handle(ready_to_export(t, kind), kind);
    ExportCall c{ready_to_export(t, kind), t.device().id(), kind.type};
    misuse.spoil(c, t);
    GetHandle *const get_handle = t.device().entry_point<GetHandle>(kGetHandleName);
    intptr_t handle = 0;
    CL_EXPECT(t, get_handle(c.semaphore, c.device, c.type, c.size, &handle, nullptr), misuse.errors);
}

} // namespace
} // namespace clconform::semaphore
