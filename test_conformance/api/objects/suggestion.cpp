#include "objects/suggestion.hpp"

#include "harness/claims.hpp"

namespace clconform::objects {
namespace {

/// The table only ever grows, and OpenCL 3.0 left it with this many entries.
constexpr size_t kDispatchSlot = 149;
/// CL_ICD2_TAG_KHR. A table that starts with it need hold no functions, since the loader makes its own.
constexpr auto kLoaderDispatches = static_cast<uintptr_t>(0x4F50454E434C3331);

Suggest *const *dispatch_table(const Device &device) { return *reinterpret_cast<Suggest *const *const *>(device.id()); }

bool has_core_table(const Device &device)
{
    return device.version() >= Version{3, 1} && claims::platform_has_extension(device, "cl_khr_icd") &&
           reinterpret_cast<uintptr_t>(dispatch_table(device)[0]) != kLoaderDispatches;
}

} // namespace

Need needs_core_suggestion()
{
    return needs::that("OpenCL 3.1 and a dispatch table of the driver's own", has_core_table);
}

Suggest *core_suggestion(const Device &device, Where where)
{
    Suggest *const *const table = dispatch_table(device);
    if (table[kDispatchSlot] == nullptr)
        throw Failure("the dispatch table has no clGetKernelSuggestedLocalWorkSize, which OpenCL 3.1 requires", where);
    return table[kDispatchSlot];
}

Need needs_any_suggestion()
{
    return needs::that(fmt::format("OpenCL 3.1 or {}", suggested_local_size::kExtension), [](const Device &device) {
        return device.has_extension(suggested_local_size::kExtension) || has_core_table(device);
    });
}

Suggest *any_suggestion(const Device &device)
{
    return device.has_extension(suggested_local_size::kExtension)
               ? device.entry_point<Suggest>(suggested_local_size::kSuggestName)
               : core_suggestion(device);
}

} // namespace clconform::objects
