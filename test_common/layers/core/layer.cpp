// The side that the ICD loader sees.

#include "core/text.hpp"
#include "layers/core/thunk.hpp"
#include "runner/layer_hooks.hpp"

#include <CL/cl_layer.h>
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>

namespace clconform::layers {
namespace {

/// The loader gives a layer no place for its state but the library itself.
struct Library {
    cl_icd_dispatch below{}, own{};
    std::unique_ptr<Layer> layer;
    const LayerHooks *hooks_below = nullptr;
    std::recursive_mutex mutex;
    std::map<std::string_view, const Entry *> entries;
};

Library &library()
{
    static Library &instance = *new Library;
    return instance;
}

void case_started(const char *name)
{
    if (const LayerHooks *hooks = library().hooks_below)
        hooks->case_started(name);
    library().layer->case_started(name);
}

bool case_ended(bool failed)
{
    const bool is_staged = library().layer->case_ended(failed);
    const LayerHooks *hooks = library().hooks_below;
    return (hooks != nullptr && hooks->case_ended(failed)) || is_staged;
}

void status_checked(cl_int status, std::span<const cl_int> allowed)
{
    library().layer->status_checked(status, allowed);
    if (const LayerHooks *hooks = library().hooks_below)
        hooks->status_checked(status, allowed);
}

void *CL_API_CALL extension_address(cl_platform_id platform, const char *name)
{
    void *const address = below().clGetExtensionFunctionAddressForPlatform(platform, name);
    if (name == nullptr)
        return address;
    if (void *const own = library().layer->own_function(name))
        return own;
    const std::scoped_lock lock(library().mutex);
    if (std::string_view(name) != LayerHooks::kName)
        return address == nullptr ? nullptr : intercept_extension_function(platform, name, address);
    static constexpr LayerHooks kHooks{case_started, case_ended, status_checked};
    library().hooks_below = static_cast<const LayerHooks *>(address);
    return const_cast<LayerHooks *>(&kHooks);
}

} // namespace

const cl_icd_dispatch &below() { return library().below; }

Word dispatch(Call &call)
{
    library().layer->handle(call);
    if (!call.is_answered())
        call.forward();
    return call.conclude();
}

void describe(Entry &entry, std::string_view name, std::string_view roles, size_t parameters)
{
    entry.name = name;
    entry.roles = split(roles);
    if (entry.roles.size() != parameters)
        give_up(std::string(name) + " does not have a role for each parameter");
    library().entries[name] = &entry;
}

const Entry *find_entry(std::string_view name)
{
    const std::scoped_lock lock(library().mutex);
    const auto found = library().entries.find(name);
    return found == library().entries.end() ? nullptr : found->second;
}

void give_up(const std::string &message)
{
    std::fprintf(stderr, "clconform layer: %s\n", message.c_str());
    std::abort();
}

std::string environment_variable(const char *name)
{
    const char *const value = std::getenv(name);
    return value == nullptr ? "" : value;
}

void log_line(const std::vector<std::string> &fields)
{
    // Opened for each line: workers share the file, and a fault may crash this one or close any of its descriptors.
    const std::string path = environment_variable("CLCONFORM_LAYER_LOG");
    std::FILE *const file = path.empty() ? stderr : std::fopen(path.c_str(), "ae");
    if (file == nullptr)
        give_up("cannot write " + path);
    std::fputs((join(fields, "\t") + "\n").c_str(), file);
    if (file != stderr)
        std::fclose(file);
}

} // namespace clconform::layers

extern "C" [[gnu::visibility("default")]] cl_int CL_API_CALL clGetLayerInfo(cl_layer_info name, size_t room,
                                                                            void *value, size_t *size_ret)
{
    constexpr cl_layer_api_version kVersion = CL_LAYER_API_VERSION_100;
    if (name != CL_LAYER_API_VERSION || (value != nullptr && room < sizeof kVersion))
        return CL_INVALID_VALUE;
    if (value != nullptr)
        std::memcpy(value, &kVersion, sizeof kVersion);
    if (size_ret != nullptr)
        *size_ret = sizeof kVersion;
    return CL_SUCCESS;
}

extern "C" [[gnu::visibility("default")]] cl_int CL_API_CALL clInitLayer(cl_uint count, const cl_icd_dispatch *target,
                                                                         cl_uint *count_ret,
                                                                         const cl_icd_dispatch **table_ret)
{
    using namespace clconform::layers;
    constexpr cl_uint kOwnCount = sizeof(cl_icd_dispatch) / sizeof(void *);
    Library &state = library();
    if (target == nullptr || count_ret == nullptr || table_ret == nullptr || state.layer != nullptr)
        return CL_INVALID_VALUE;
    *count_ret = std::min(count, kOwnCount);
    std::memcpy(&state.below, target, *count_ret * sizeof(void *));
    state.own = state.below;
    state.own.clGetExtensionFunctionAddressForPlatform = extension_address;
    intercept_core_functions(state.own);
    state.layer = make_layer();
    std::atexit([] { library().layer->process_ending(); });
    *table_ret = &state.own;
    return CL_SUCCESS;
}
