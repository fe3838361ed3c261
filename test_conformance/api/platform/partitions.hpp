#pragma once

#include "harness/test.hpp"

namespace clconform {

/// The `properties` of clCreateSubDevices, with their terminating 0.
using Partition = std::vector<cl_device_partition_property>;

cl_uint compute_units(const Device &device);
cl_uint most_sub_devices(const Device &device);
bool has_scheme(const Device &device, cl_device_partition_property scheme);
Need needs_scheme(cl_device_partition_property scheme);

Partition equally(cl_device_partition_property units);
Partition by_counts(const Partition &counts);
Partition by_domain(cl_device_affinity_domain domain);

/// The new sub-devices, which live until the case ends. Their number must be the one that was announced.
std::vector<cl_device_id> sub_devices(Test &t, const Device &parent, const Partition &partition,
                                      Where where = Where::current());

Need needs_halves();
/// Two sub-devices, each with half of the compute units.
std::vector<cl_device_id> halves(Test &t, const Device &parent);

} // namespace clconform
