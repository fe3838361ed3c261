#pragma once

// What a device and its platform claim, read from the query that the specification names for detecting each feature.

#include "harness/test.hpp"

namespace clconform::claims {

using Claim = bool (*)(const Device &);

bool images(const Device &device);
bool images_3d(const Device &device);
bool read_write_images(const Device &device);
bool image_2d_from_buffer(const Device &device);
bool image_3d_writes(const Device &device);
bool fp16(const Device &device);
bool fp64(const Device &device);
bool svm(const Device &device);
bool pipes(const Device &device);
bool device_queues(const Device &device);
bool replaceable_device_queue(const Device &device);
bool global_variables(const Device &device);
bool generic_address_space(const Device &device);
bool non_uniform_groups(const Device &device);
bool collective_functions(const Device &device);
bool sub_groups(const Device &device);
bool intermediate_languages(const Device &device);
bool compiler(const Device &device);
bool linker(const Device &device);
bool native_kernels(const Device &device);
bool timers(const Device &device);

template <class Value>
Value of_platform(const Device &device, cl_platform_info parameter, Where where = Where::current())
{
    return query<Value>(std::bind_front(clGetPlatformInfo, device.platform(), parameter),
                        fmt::format("clGetPlatformInfo({:#x})", parameter), where);
}

Version platform_version(const Device &device);
bool platform_has_extension(const Device &device, std::string_view name);

} // namespace clconform::claims

namespace clconform::needs {

Need pipes();
Need device_queues();
Need native_kernels();
Need non_uniform_groups();
Need images_from_buffers();
Need linker();
Need timers();
/// The `_WITH_VERSION` and `_NUMERIC_VERSION` queries.
Need versioned_device();
Need versioned_platform();

/// For a rule that ended with this version.
Need version_before(unsigned major, unsigned minor);
/// The opposite of a need: `without("pipes", pipes())`.
Need without(const std::string &what, Need need);
Need without_extension(const std::string &name);

} // namespace clconform::needs
