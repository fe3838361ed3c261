#include "platform/partitions.hpp"

#include "harness/device_sets.hpp"

#include <algorithm>

namespace clconform {

cl_uint compute_units(const Device &device) { return device.info<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS); }
cl_uint most_sub_devices(const Device &device) { return device.info<cl_uint>(CL_DEVICE_PARTITION_MAX_SUB_DEVICES); }

bool has_scheme(const Device &device, cl_device_partition_property scheme)
{
    return std::ranges::count(device.info<Partition>(CL_DEVICE_PARTITION_PROPERTIES), scheme) > 0;
}

Need needs_scheme(cl_device_partition_property scheme)
{
    const char *const way = scheme == CL_DEVICE_PARTITION_EQUALLY     ? "equally"
                            : scheme == CL_DEVICE_PARTITION_BY_COUNTS ? "by counts"
                                                                      : "by affinity domain";
    return needs::that(fmt::format("a device that can be partitioned {}", way), [scheme](const Device &device) {
        return has_scheme(device, scheme) && most_sub_devices(device) >= 2;
    });
}

Partition equally(cl_device_partition_property units) { return {CL_DEVICE_PARTITION_EQUALLY, units, 0}; }

Partition by_counts(const Partition &counts)
{
    Partition partition(counts.size() + 3, 0);
    partition.front() = CL_DEVICE_PARTITION_BY_COUNTS;
    std::ranges::copy(counts, partition.begin() + 1);
    return partition;
}

Partition by_domain(cl_device_affinity_domain domain)
{
    return {CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, static_cast<cl_device_partition_property>(domain), 0};
}

std::vector<cl_device_id> sub_devices(Test &t, const Device &parent, const Partition &partition, Where where)
{
    cl_uint announced = 0, created = 0;
    check_status(clCreateSubDevices(parent.id(), partition.data(), 0, nullptr, &announced),
                 "clCreateSubDevices, asked for the count,", where);
    if (announced == 0 || announced > compute_units(parent))
        throw Failure(fmt::format("clCreateSubDevices announces {} sub-devices", announced), where);
    std::vector<cl_device_id> ids(announced + 1);
    check_status(clCreateSubDevices(parent.id(), partition.data(), ids.size(), ids.data(), &created),
                 "clCreateSubDevices", where);
    for (const cl_device_id id : ids)
        keep_sub_device(t, id);
    const size_t listed = std::ranges::find(ids, nullptr) - ids.begin();
    if (!t.expect(created == announced && listed == announced,
                  "{} sub-devices were announced, {} counted and {} listed", announced, created, listed))
        throw Failure("the sub-devices cannot be used", where);
    ids.pop_back();
    return ids;
}

Need needs_halves() { return needs_scheme(CL_DEVICE_PARTITION_BY_COUNTS); }

std::vector<cl_device_id> halves(Test &t, const Device &parent)
{
    const cl_device_partition_property half = compute_units(parent) / 2;
    return sub_devices(t, parent, by_counts({half, half}));
}

} // namespace clconform
