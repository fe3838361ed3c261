#include "harness/queries.hpp"
#include "harness/device_sets.hpp"
#include "harness/hold.hpp"
#include "support.hpp"

namespace clconform::semaphore {
namespace {

struct TypeList {
    const char *name;
    const char *extension;
    cl_platform_info of_platform;
    cl_device_info of_device;
    Needs needs{needs_final(extension)};
};

const TypeList kTypeLists[] = {
    {"semaphores", kExtension, kPlatformTypes, kDeviceTypes},
    {"imports", kExternalExtension, kPlatformImportTypes, kDeviceImportTypes},
    {"exports", kExternalExtension, kPlatformExportTypes, kDeviceExportTypes},
};

REGISTER_TEST_OVER(platform_types, list, kTypeLists, .spec = "api:clGetPlatformInfo",
                   .rule = "A platform lists the semaphore and handle types that all of its devices support.")
{
    expect_common_types(t, list.extension, list.of_platform, list.of_device);
}

REGISTER_TEST(device_supports_binary, .spec = "api:clGetDeviceInfo api:cl_khr_semaphore",
              .rule = "CL_DEVICE_SEMAPHORE_TYPES_KHR lists the binary type, which is mandatory.",
              .needs = {needs_final(kExtension)})
{
    t.expect(is_listed(t.device(), kDeviceTypes, kBinary), "the device does not list binary semaphores");
}

REGISTER_TEST(device_handle_types, .spec = "api:external-semaphore-handle-types",
              .rule = "A device that lists a handle type has the extension that defines it, and those it builds on.",
              .needs = {needs_final(kExternalExtension)})
{
    t.expect(t.device().has_extension(kExtension), "{} is missing", kExtension);
    for (const HandleKind &kind : kHandleKinds)
        if (is_listed(t.device(), kDeviceImportTypes, kind.type) ||
            is_listed(t.device(), kDeviceExportTypes, kind.type))
            t.expect(t.device().has_extension(kind.extension), "{} is listed without {}", kind.name, kind.extension);
}

struct Creation {
    const char *name;
    bool lists_device;
    bool has_two_devices = false;
    Needs needs{};
};

const Creation kCreations[] = {
    {"no_device_list", false},
    {"device_list", true},
    {"two_device_context", true, true, {needs::second_device()}},
};

REGISTER_TEST_OVER(semaphore_info, creation, kCreations, .spec = "api:clGetSemaphoreInfoKHR",
                   .rule = "A new semaphore reports its context, type, devices, and properties as they were given.",
                   .needs = {needs_final(kExtension)})
{
    const Api api(t.device());
    const cl_context context = creation.has_two_devices ? two_device_context(t) : t.context();
    const Properties more = creation.lists_device ? device_list(t.device()) : Properties{};
    const Semaphore semaphore = api.create(context, more);

    const auto expect_info = [&](const char *what, Info name, const Answer &answer) {
        expect_answer(t, what, std::bind_front(api.get_info, semaphore.get(), name), answer);
    };
    expect_info("the context", kContext, answers::is(context));
    expect_info("the type", kType, answers::is(cl_uint{kBinary}));
    expect_info("the payload", kPayload, answers::is(Payload{0}));
    expect_info("the properties", kProperties, answers::is(binary_with(more)));
    expect_info("the devices", kDeviceList, answers::is(t.device().id()));
}

REGISTER_TEST(reference_count, .spec = "api:clRetainSemaphoreKHR api:clReleaseSemaphoreKHR",
              .rule = "A semaphore starts with one reference; a retain adds one and a release takes one away.",
              .needs = {needs_final(kExtension)})
{
    const Api api(t.device());
    const Semaphore semaphore = api.create(t.context());
    const auto count = [&] { return api.info<cl_uint>(semaphore.get(), kReferenceCount); };
    t.expect_equal("the first count", count(), 1);
    CL_CHECK(api.retain(semaphore.get()));
    if (!t.expect_equal("the count after a retain", count(), 2))
        return;
    CL_CHECK(api.release(semaphore.get()));
    t.expect_equal("the count after a release", count(), 1);
}

REGISTER_TEST(payload, .spec = "api:clGetSemaphoreInfoKHR",
              .rule = "The payload of a binary semaphore is 1 after a signal, and 0 after a wait.",
              .needs = {needs_final(kExtension)})
{
    const Api api(t.device());
    const Raw semaphore = t.keep(api.create(t.context())).get();
    for (int round = 0; round < 2; ++round) {
        api.signal(t.queue(), {semaphore});
        drain(t.queue());
        t.expect_equal("the payload after a signal", api.info<Payload>(semaphore, kPayload), 1);
        api.wait(t.queue(), {semaphore});
        drain(t.queue());
        t.expect_equal("the payload after a wait", api.info<Payload>(semaphore, kPayload), 0);
    }
}

REGISTER_TEST(export_info, .spec = "api:clGetSemaphoreInfoKHR",
              .rule = "A semaphore is exportable only as the handle type that it was created for.",
              .needs = {needs_final(kExternalExtension)})
{
    const Api api(t.device());
    const auto expect_exports = [&](const Semaphore &semaphore, const std::vector<HandleType> &types) {
        t.expect_equal("exportable", api.info<cl_bool>(semaphore.get(), kExportable),
                       types.empty() ? CL_FALSE : CL_TRUE);
        t.expect(api.info<std::vector<HandleType>>(semaphore.get(), kExportTypes) == types,
                 "a semaphore created with {} lists others", counted(types.size(), "export type"));
    };
    expect_exports(api.create(t.context()), {});
    for (const HandleKind &kind : kHandleKinds)
        if (is_listed(t.device(), kDeviceExportTypes, kind.type))
            expect_exports(api.create_exportable(t.context(), kind), {kind.type});
}

} // namespace
} // namespace clconform::semaphore
