#include "gpu/gpu.hpp"
#include "harness/hold.hpp"
#include "harness/property_lists.hpp"
#include "harness/semaphore_scenarios.hpp"

namespace clconform {
namespace {

struct ImportedKind {
    const char *name;
    semaphore::HandleKind kind;
    Needs needs = kind.needs_import();
};

/// The types whose imports OpenCL can signal as well as wait on.
std::vector<ImportedKind> reference_kinds()
{
    std::vector<ImportedKind> kinds;
    for (const semaphore::HandleKind &kind : semaphore::kHandleKinds)
        if (kind.is_reference())
            kinds.push_back({kind.name, kind});
    return kinds;
}

vulkan::Semaphore &exportable(Test &t, const semaphore::HandleKind &kind)
{
    t.context(); // A sibling that is run only for its kernels ends here, before it uses Vulkan.
    return *t.keep(vulkan::create_semaphore(t.device(), kind, true));
}

semaphore::Raw import_from_vulkan(Test &t, const semaphore::HandleKind &kind)
{
    OsHandle handle = exportable(t, kind).export_handle();
    return t.keep(semaphore::Api(t.device()).import(t.context(), kind, handle)).get();
}

REGISTER_TEST_OVER(imported_semaphore, row, combine(semaphore::scenarios(), reference_kinds()),
                   .spec = "api:external-semaphore-handle-types api:clEnqueueWaitSemaphoresKHR",
                   .rule = "An imported semaphore orders OpenCL's own commands, as any other does.")
{
    const auto &[scenario, imported] = row;
    scenario.run(t, [&t, kind = imported.kind] {
        const semaphore::Raw semaphore = import_from_vulkan(t, kind);
        return semaphore::Link{semaphore, [semaphore] { return semaphore; }};
    });
}

REGISTER_TEST_OVER(semaphore_takes_descriptor, imported,
                   only(reference_kinds(), [](const auto &row) { return row.kind.os == OsHandle::Kind::descriptor; }),
                   .spec = "api:external-semaphore-handle-types",
                   .rule = "An import takes over its file descriptor, so the driver closes it, and only once.")
{
    const semaphore::Api api(t.device());
    vulkan::Semaphore &source = exportable(t, imported.kind);
    expect_descriptor_taken_over(
        t, [&] { return source.export_handle(); },
        [&](OsHandle &handle) { return api.import(t.context(), imported.kind, handle); });
}

/// A valid or an invalid call, made after a successful import.
struct SemaphoreForm {
    const char *name;
    void (*check)(Test &, const semaphore::HandleKind &, const semaphore::Api &, semaphore::Raw imported);
};

void signal_and_wait_on_two(Test &t, const semaphore::HandleKind &kind, const semaphore::Api &api, semaphore::Raw first)
{
    OsHandle handle = exportable(t, kind).export_handle();
    semaphore::Properties more = semaphore::device_list(t.device());
    more.insert(more.begin(), {kind.type, handle.property()});
    const semaphore::Raw second = t.keep(api.create(t.context(), more)).get();
    handle.imported();
    for (const semaphore::Raw semaphore : {first, second}) {
        api.signal(t.queue(), {semaphore});
        const Event wait = api.wait(t.queue(), {semaphore});
        drain(t.queue());
        t.expect(is_complete(wait), "the wait is not complete");
        CL_CHECK(api.retain(semaphore));
        CL_EXPECT(t, api.release(semaphore), {CL_SUCCESS});
    }
}

const SemaphoreForm kSemaphoreForms[] = {
    {"signal_and_wait", signal_and_wait_on_two},
    {"properties",
     [](Test &t, const auto &kind, const semaphore::Api &api, auto) {
         OsHandle handle = exportable(t, kind).export_handle();
         const semaphore::Semaphore imported = api.import(t.context(), kind, handle);
         expect_properties(t, "CL_SEMAPHORE_PROPERTIES_KHR",
                           api.info<semaphore::Properties>(imported.get(), semaphore::kProperties),
                           semaphore::binary_with({kind.type, handle.property()}));
     }},
    {"null_properties",
     [](Test &t, const auto &, const semaphore::Api &api, auto) {
         CL_EXPECT_REJECTED(t, {CL_INVALID_VALUE}, api.create_with_properties, t.context(), nullptr);
     }},
    {"zero_count",
     [](Test &t, const auto &, const semaphore::Api &api, semaphore::Raw imported) {
         CL_EXPECT(t, api.enqueue_signal(t.queue(), 0, &imported, nullptr, 0, nullptr, nullptr), {CL_INVALID_VALUE});
         CL_EXPECT(t, api.enqueue_wait(t.queue(), 0, &imported, nullptr, 0, nullptr, nullptr), {CL_INVALID_VALUE});
     }},
    {"null_semaphore",
     [](Test &t, const auto &, const semaphore::Api &api, auto) {
         const semaphore::Raw null = nullptr;
         const Errors invalid{semaphore::kInvalidSemaphore};
         CL_EXPECT(t, api.enqueue_signal(t.queue(), 1, &null, nullptr, 0, nullptr, nullptr), invalid);
         CL_EXPECT(t, api.enqueue_wait(t.queue(), 1, &null, nullptr, 0, nullptr, nullptr), invalid);
         CL_EXPECT(t, api.release(null), invalid);
     }},
};

REGISTER_TEST_OVER(consistency_external_semaphore, row, combine(kSemaphoreForms, reference_kinds()),
                   .spec = "api:clCreateSemaphoreWithPropertiesKHR api:clEnqueueSignalSemaphoresKHR "
                           "api:clEnqueueWaitSemaphoresKHR",
                   .rule = "A Vulkan semaphore can be imported and used, and an invalid call gives the listed error.")
{
    const auto &[form, imported] = row;
    const semaphore::Raw semaphore = import_from_vulkan(t, imported.kind);
    form.check(t, imported.kind, semaphore::Api(t.device()), semaphore);
}

struct SecondProperty {
    const char *name;
    bool is_handle;
};

constexpr SecondProperty kSecondProperties[] = {{"second_handle", true}, {"export_types", false}};

REGISTER_TEST_OVER(semaphore_import_rejects, row, combine(kSecondProperties, reference_kinds()),
                   .spec = "api:clCreateSemaphoreWithPropertiesKHR",
                   .rule = "A semaphore imports at most one handle, and one that does cannot be exported.")
{
    const auto &[second, imported] = row;
    const semaphore::HandleKind &kind = imported.kind;
    const auto handle = [&] { return t.keep(exportable(t, kind).export_handle()).property(); };
    const semaphore::Properties properties = semaphore::binary_with(
        second.is_handle ? semaphore::Properties{kind.type, handle(), kind.type, handle()}
                         : semaphore::Properties{kind.type, handle(), semaphore::kExportTypes, kind.type, 0});
    Errors errors{second.is_handle ? CL_INVALID_PROPERTY : CL_INVALID_OPERATION};
    // A type that cannot be exported is also an invalid value of the property.
    if (!second.is_handle && !is_listed(t.device(), semaphore::kDeviceExportTypes, kind.type))
        errors.push_back(CL_INVALID_PROPERTY);

    import_from_vulkan(t, kind);
    const semaphore::Api api(t.device());
    CL_EXPECT_REJECTED(t, errors, api.create_with_properties, t.context(), properties.data());
}

} // namespace
} // namespace clconform
