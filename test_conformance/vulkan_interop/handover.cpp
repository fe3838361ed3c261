#include "handover.hpp"

#include "harness/hold.hpp"

namespace clconform {

std::vector<HandoverKind> handover_kinds()
{
    std::vector<HandoverKind> kinds{{"fence"}};
    for (const semaphore::HandleKind &kind : semaphore::kHandleKinds) {
        kinds.push_back({fmt::format("imported_{}", kind.name), kind, true, kind.needs_import()});
        kinds.push_back({fmt::format("exported_{}", kind.name), kind, false, kind.needs_export()});
    }
    return kinds;
}

Handover::Handover(Test &t, const HandoverKind &kind, cl_context context)
    : device_(t.device()), kind_(kind), context_(context), to_opencl_(kind.signals_opencl() ? create_pair() : Pair{}),
      to_vulkan_(kind.signals_vulkan() ? create_pair() : Pair{})
{
}

Handover::Pair Handover::create_pair() const
{
    Pair pair{vulkan::create_semaphore(device_, *kind_.semaphores, kind_.is_imported), {}};
    if (!kind_.is_imported)
        pair.in_opencl = semaphore::Api(device_).create_exportable(context_, *kind_.semaphores);
    if (kind_.semaphores->is_reference())
        connect(pair);
    return pair;
}

void Handover::connect(Pair &pair) const
{
    const semaphore::Api api(device_);
    const semaphore::HandleKind &kind = *kind_.semaphores;
    OsHandle handle =
        kind_.is_imported ? pair.in_vulkan->export_handle() : api.export_handle(pair.in_opencl.get(), kind);
    if (!kind_.is_imported)
        pair.in_vulkan->import(handle);
    else if (pair.in_opencl)
        api.reimport(pair.in_opencl.get(), handle);
    else
        pair.in_opencl = api.import(context_, kind, handle);
}

Event Handover::to_opencl(vulkan::Resource &resource, cl_command_queue queue)
{
    if (!kind_.signals_opencl()) {
        resource.finish();
        return enqueue_marker(queue);
    }
    if (!kind_.semaphores->is_reference())
        connect(to_opencl_);
    return semaphore::Api(device_).wait(queue, {to_opencl_.in_opencl.get()});
}

vulkan::Semaphore *Handover::to_vulkan(cl_command_queue queue, const WaitList &after)
{
    if (!kind_.signals_vulkan()) {
        drain(queue);
        return nullptr;
    }
    semaphore::Api(device_).signal(queue, {to_vulkan_.in_opencl.get()}, after);
    if (!kind_.semaphores->is_reference())
        connect(to_vulkan_);
    return to_vulkan_.in_vulkan.get();
}

} // namespace clconform
