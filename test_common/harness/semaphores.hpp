#pragma once

#include "harness/os_handle.hpp"
#include "harness/sharing.hpp"
#include "opencl/extensions/semaphore.hpp"

namespace clconform::semaphore {

using Properties = std::vector<Property>;

/// A type of external semaphore handle.
struct HandleKind {
    const char *name;
    HandleType type;
    const char *extension;
    OsHandle::Kind os;

    /// Whether an import shares the payload. Otherwise the handle carries a copy of one pending signal.
    bool is_reference() const { return type != kSyncFd; }
    Needs needs_import() const;
    Needs needs_export() const;
};

inline constexpr HandleKind kHandleKinds[] = {
    {"opaque_fd", kOpaqueFd, "cl_khr_external_semaphore_opaque_fd", OsHandle::Kind::descriptor},
    {"sync_fd", kSyncFd, "cl_khr_external_semaphore_sync_fd", OsHandle::Kind::descriptor},
    {"win32", kOpaqueWin32, "cl_khr_external_semaphore_win32", OsHandle::Kind::nt},
    {"win32_kmt", kOpaqueWin32Kmt, "cl_khr_external_semaphore_win32", OsHandle::Kind::kmt},
};
inline constexpr const HandleKind &kSyncFdKind = kHandleKinds[1];

/// Owns one reference to a semaphore.
using Semaphore = std::shared_ptr<Object>;

/// The extensions' functions on a device's platform, and calls of them that must succeed.
class Api {
public:
    explicit Api(const Device &device);

    /// A binary semaphore, with `more` after its type.
    Semaphore create(cl_context context, const Properties &more = {}, Where where = Where::current()) const;
    Semaphore create_exportable(cl_context context, const HandleKind &kind, Where where = Where::current()) const;
    Semaphore import(cl_context context, const HandleKind &kind, OsHandle &handle,
                     Where where = Where::current()) const;
    OsHandle export_handle(Raw semaphore, const HandleKind &kind, Where where = Where::current()) const;
    void reimport(Raw semaphore, OsHandle &sync_fd, Where where = Where::current()) const;

    /// Both flush the queue, as another queue or API may depend on the command.
    Event signal(cl_command_queue queue, const std::vector<Raw> &semaphores, const WaitList &after = {},
                 Where where = Where::current()) const;
    Event wait(cl_command_queue queue, const std::vector<Raw> &semaphores, const WaitList &after = {},
               Where where = Where::current()) const;

    template <class Value>
    Value info(Raw semaphore, Info name, Where where = Where::current()) const
    {
        return query<Value>(std::bind_front(get_info, semaphore, name), fmt::format("{}({:#x})", kGetInfoName, name),
                            where);
    }

    Create *create_with_properties;
    Enqueue *enqueue_signal, *enqueue_wait;
    RetainOrRelease *retain, *release;
    GetInfo *get_info;

private:
    Device device_;
};

/// `more`, after the type and before the final 0.
Properties binary_with(const Properties &more);
Properties device_list(const Device &device);

} // namespace clconform::semaphore
