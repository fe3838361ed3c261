#include "harness/sharing.hpp"

#include "harness/property_lists.hpp"
#include "opencl/discovery.hpp"

#include <algorithm>
#include <set>

namespace clconform {
namespace {

using Types = std::vector<cl_uint>;

std::string sorted_text(const Types &types)
{
    const std::set sorted(types.begin(), types.end());
    return list_text({sorted.begin(), sorted.end()});
}

} // namespace

Need needs_final(const std::string &extension)
{
    return [extension](const Device &device) {
        const Need is_final = needs::that(extension + " 1.0.0", [&](const Device &) {
            return device.extension_version(extension).value_or(Version{1, 0}) >= Version{1, 0};
        });
        return first_unmet({needs::extension(extension), is_final}, device);
    };
}

bool is_listed(const Device &device, cl_device_info list, cl_uint type)
{
    return std::ranges::count(device.info<Types>(list), type) > 0;
}

Need needs_listed(std::string what, cl_device_info list, cl_uint type)
{
    return needs::that(std::move(what), [=](const Device &device) { return is_listed(device, list, type); });
}

void expect_common_types(Test &t, const char *extension, cl_platform_info platform_list, cl_device_info device_list)
{
    const cl_platform_id platform = t.device().platform();
    const std::vector<std::string> extensions =
        split(CL_QUERY(std::string, clGetPlatformInfo, platform, CL_PLATFORM_EXTENSIONS));
    Types common = t.device().info<Types>(device_list);
    for (const cl_device_id id : devices_of(platform)) {
        const Device device(id);
        if (!device.has_extension(extension) && std::ranges::count(extensions, extension) == 0)
            t.skip(fmt::format("needs {} on every device of the platform", extension));
        std::erase_if(common, [&](cl_uint type) { return !is_listed(device, device_list, type); });
    }
    t.expect_equal("the platform's types", sorted_text(CL_QUERY(Types, clGetPlatformInfo, platform, platform_list)),
                   sorted_text(common));
}

void expect_command(Test &t, cl_event event, cl_command_type type, cl_command_queue queue)
{
    t.expect_equal("CL_EVENT_COMMAND_TYPE", CL_QUERY(cl_command_type, clGetEventInfo, event, CL_EVENT_COMMAND_TYPE),
                   type);
    t.expect_equal("CL_EVENT_COMMAND_QUEUE", CL_QUERY(cl_command_queue, clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE),
                   queue);
    t.expect_equal("CL_EVENT_CONTEXT", CL_QUERY(cl_context, clGetEventInfo, event, CL_EVENT_CONTEXT),
                   CL_QUERY(cl_context, clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT));
}

} // namespace clconform
