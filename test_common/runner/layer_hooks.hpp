#pragma once

#include <cstdint>
#include <span>

namespace clconform {

/// How a worker tells the suite's own loader layers (docs/sweep.md) which case is running.
struct LayerHooks {
    /// Asked of clGetExtensionFunctionAddressForPlatform, and only if OPENCL_LAYERS is set.
    static constexpr const char *kName = "clconformLayerHooks";

    void (*case_started)(const char *name);
    /// Returns whether the worker may go on after a failure, because a layer staged it.
    bool (*case_ended)(bool failed);
    /// The case has compared the status of a call on this thread with those that are allowed.
    void (*status_checked)(int32_t status, std::span<const int32_t> allowed);
};

} // namespace clconform
