#include "harness/semaphores.hpp"

namespace clconform::semaphore {
namespace {

Event enqueue(Enqueue *function, const char *name, cl_command_queue queue, const std::vector<Raw> &semaphores,
              const WaitList &after, Where where)
{
    Event event;
    check_status(function(queue, semaphores.size(), semaphores.data(), nullptr, after.size(),
                          after.empty() ? nullptr : after.data(), event.out()),
                 name, where);
    check_status(clFlush(queue), "clFlush", where);
    return event;
}

} // namespace

Needs HandleKind::needs_import() const
{
    return {needs_final(kExternalExtension),
            needs_listed(fmt::format("import of {} semaphores", name), kDeviceImportTypes, type)};
}

Needs HandleKind::needs_export() const
{
    return {needs_final(kExternalExtension),
            needs_listed(fmt::format("export of {} semaphores", name), kDeviceExportTypes, type)};
}

Properties binary_with(const Properties &more)
{
    Properties properties{kType, kBinary};
    properties.insert(properties.end(), more.begin(), more.end());
    properties.push_back(0);
    return properties;
}

Properties device_list(const Device &device) { return {kDeviceList, reinterpret_cast<uintptr_t>(device.id()), 0}; }

Api::Api(const Device &device)
    : create_with_properties(device.entry_point<Create>(kCreateName)),
      enqueue_signal(device.entry_point<Enqueue>(kSignalName)), enqueue_wait(device.entry_point<Enqueue>(kWaitName)),
      retain(device.entry_point<RetainOrRelease>(kRetainName)),
      release(device.entry_point<RetainOrRelease>(kReleaseName)), get_info(device.entry_point<GetInfo>(kGetInfoName)),
      device_(device)
{
}

Semaphore Api::create(cl_context context, const Properties &more, Where where) const
{
    const auto call = std::bind_front(create_with_properties, context);
    return {checked_result([&](cl_int *status) { return call(binary_with(more).data(), status); }, kCreateName, where),
            release};
}

Semaphore Api::create_exportable(cl_context context, const HandleKind &kind, Where where) const
{
    return create(context, {kExportTypes, kind.type, 0}, where);
}

Semaphore Api::import(cl_context context, const HandleKind &kind, OsHandle &handle, Where where) const
{
    Semaphore semaphore = create(context, {kind.type, handle.property()}, where);
    handle.imported();
    return semaphore;
}

OsHandle Api::export_handle(Raw semaphore, const HandleKind &kind, Where where) const
{
    GetHandle *const get_handle = device_.entry_point<GetHandle>(kGetHandleName, where);
    const Getter getter = std::bind_front(get_handle, semaphore, device_.id(), kind.type);
    return {kind.os, kind.os == OsHandle::Kind::descriptor ? query<int>(getter, kGetHandleName, where)
                                                           : query<intptr_t>(getter, kGetHandleName, where)};
}

void Api::reimport(Raw semaphore, OsHandle &sync_fd, Where where) const
{
    ReImport *const function = device_.entry_point<ReImport>(kReImportName, where);
    check_status(function(semaphore, nullptr, static_cast<int>(sync_fd.value())), kReImportName, where);
    sync_fd.imported();
}

Event Api::signal(cl_command_queue queue, const std::vector<Raw> &semaphores, const WaitList &after, Where where) const
{
    return enqueue(enqueue_signal, kSignalName, queue, semaphores, after, where);
}

Event Api::wait(cl_command_queue queue, const std::vector<Raw> &semaphores, const WaitList &after, Where where) const
{
    return enqueue(enqueue_wait, kWaitName, queue, semaphores, after, where);
}

} // namespace clconform::semaphore
