#pragma once

#include "harness/semaphores.hpp"

namespace clconform::semaphore {

/// A handle type that the device can both export and import.
struct RoundTrip {
    explicit RoundTrip(const HandleKind &kind) : name(kind.name), kind(kind), needs(kind.needs_export())
    {
        needs.push_back(kind.needs_import().back());
    }

    const char *name;
    HandleKind kind;
    Needs needs;
};

inline std::vector<RoundTrip> round_trips() { return {std::begin(kHandleKinds), std::end(kHandleKinds)}; }

/// The first type in a device's list of import or export types. With none, the case is skipped.
inline const HandleKind &first_listed(const Device &device, cl_device_info list)
{
    for (const HandleKind &kind : kHandleKinds)
        if (is_listed(device, list, kind.type))
            return kind;
    Test::skip(list == kDeviceImportTypes ? "needs import of semaphores" : "needs export of semaphores");
}

/// An exportable semaphore that lasts for the case, with the pending signal that a sync fd must have.
inline Raw ready_to_export(Test &t, const HandleKind &kind)
{
    const Api api(t.device());
    const Raw semaphore = t.keep(api.create_exportable(t.context(), kind)).get();
    if (!kind.is_reference())
        api.signal(t.queue(), {semaphore});
    return semaphore;
}

} // namespace clconform::semaphore
