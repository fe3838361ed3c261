#pragma once

#include "gpu/gpu.hpp"

namespace clconform {

/// How the two APIs take turns. Only a direction that the device claims is used.
struct HandoverKind {
    std::string name;
    /// Without one, the host waits: on a fence for Vulkan, and on the queue for OpenCL.
    std::optional<semaphore::HandleKind> semaphores{};
    /// Whether OpenCL imports Vulkan's semaphores. Otherwise it exports its own.
    bool is_imported = false;
    Needs needs{};

    /// A sync fd goes only from the API that signals it. The host covers the other direction.
    bool signals_opencl() const { return semaphores && (semaphores->is_reference() || is_imported); }
    bool signals_vulkan() const { return semaphores && (semaphores->is_reference() || !is_imported); }
};

/// "fence", then "imported_opaque_fd", "exported_opaque_fd" and so on.
std::vector<HandoverKind> handover_kinds();

/// Passes a resource back and forth between Vulkan and one OpenCL context. It must be kept until the case ends.
class Handover {
public:
    Handover(Test &t, const HandoverKind &kind, cl_context context);

    /// What Vulkan's last submission before `to_opencl` must signal. It may be null.
    vulkan::Semaphore *vulkan_signal() const { return to_opencl_.in_vulkan.get(); }
    /// Returns the command that OpenCL's work must follow.
    Event to_opencl(vulkan::Resource &resource, cl_command_queue queue);
    /// Returns what Vulkan's next submission must wait for. It may be null.
    vulkan::Semaphore *to_vulkan(cl_command_queue queue, const WaitList &after = {});

private:
    struct Pair {
        std::shared_ptr<vulkan::Semaphore> in_vulkan;
        semaphore::Semaphore in_opencl;
    };

    Pair create_pair() const;
    /// Exports from the one API, and imports into the other.
    void connect(Pair &pair) const;

    const Device &device_;
    HandoverKind kind_;
    cl_context context_;
    Pair to_opencl_, to_vulkan_;
};

} // namespace clconform
