// Partitioning a device, and using its parts.

#include "harness/hold.hpp"
#include "platform/partitions.hpp"
#include "queries/objects.hpp"
#include "queries/subject.hpp"

#include <algorithm>
#ifdef __GLIBC__
#include <malloc.h>
#endif
#include <set>

namespace clconform {
namespace {

using Property = cl_device_partition_property;

constexpr auto kSpec = "api:clCreateSubDevices api:sub-device-partition-table";

struct Scheme {
    std::string name;
    std::function<Partition(const Device &)> partition;
    Needs needs;
};

/// The fewest units for each sub-device that do not make too many of them.
Property finest(const Device &device) { return compute_units(device) / (most_sub_devices(device) + 1) + 1; }

/// A number of units that makes at least two sub-devices, and leaves some over.
std::optional<Property> uneven_share(const Device &device)
{
    const Property all = compute_units(device);
    for (Property units = all / 2; units >= finest(device); --units)
        if (all % units != 0)
            return units;
    return std::nullopt;
}

Need needs_domain(cl_device_affinity_domain domain)
{
    return needs::that("that affinity domain", [domain](const Device &device) {
        return (device.info<cl_device_affinity_domain>(CL_DEVICE_PARTITION_AFFINITY_DOMAIN) & domain) != 0;
    });
}

std::vector<Scheme> schemes()
{
    const Needs equal{needs_scheme(CL_DEVICE_PARTITION_EQUALLY)}, counts{needs_scheme(CL_DEVICE_PARTITION_BY_COUNTS)};
    std::vector<Scheme> all{
        {"equally/finest", [](const Device &device) { return equally(finest(device)); }, equal},
        {"equally/halves",
         [](const Device &device) { return equally(std::max<Property>(finest(device), compute_units(device) / 2)); },
         equal},
        {"equally/with_remainder",
         [](const Device &device) { return equally(*uneven_share(device)); },
         {equal[0], needs::that("compute units that do not divide evenly",
                                [](const Device &device) { return uneven_share(device).has_value(); })}},
        {"counts/one_unit", [](const Device &) { return by_counts({1}); }, counts},
        {"counts/uneven", [](const Device &device) { return by_counts({Property(compute_units(device) - 1), 1}); },
         counts},
        {"counts/most", [](const Device &device) { return by_counts(Partition(most_sub_devices(device), 1)); }, counts},
    };
    const std::pair<const char *, cl_device_affinity_domain> domains[] = {
        {"numa", CL_DEVICE_AFFINITY_DOMAIN_NUMA},   {"l4", CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE},
        {"l3", CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE}, {"l2", CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE},
        {"l1", CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE}, {"next", CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE}};
    for (const auto &domain : domains)
        all.push_back({fmt::format("affinity/{}", domain.first),
                       [bit = domain.second](const Device &) { return by_domain(bit); },
                       {needs_scheme(CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN), needs_domain(domain.second)}});
    return all;
}

/// A listed domain may still hold the whole device, and then there is nothing to split.
Partition possible_partition(Test &t, const Scheme &scheme)
{
    Partition partition = scheme.partition(t.device());
    cl_uint count = 0;
    if (partition[0] == CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN &&
        clCreateSubDevices(t.device().id(), partition.data(), 0, nullptr, &count) == CL_DEVICE_PARTITION_FAILED)
        t.skip("the device cannot be split along this domain");
    return partition;
}

/// The compute units of each sub-device, where the partition fixes them.
std::optional<Partition> expected_units(const Device &parent, const Partition &partition)
{
    if (partition[0] == CL_DEVICE_PARTITION_EQUALLY)
        return Partition(compute_units(parent) / partition[1], partition[1]);
    if (partition[0] == CL_DEVICE_PARTITION_BY_COUNTS)
        return Partition(partition.begin() + 1, partition.end() - 2);
    return std::nullopt;
}

Answer partition_type(const Partition &given)
{
    std::vector<Bytes> allowed;
    if (given == by_domain(CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE))
        for (cl_bitfield bit = CL_DEVICE_AFFINITY_DOMAIN_NUMA; bit <= CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE; bit *= 2)
            allowed.push_back(bytes_of(by_domain(bit)));
    else
        allowed.push_back(bytes_of(given));
    // The end of the counts is a 0 too, which a driver may take for the end of the properties.
    if (given[0] == CL_DEVICE_PARTITION_BY_COUNTS)
        allowed.push_back(bytes_of(std::span(given).first(given.size() - 1)));
    return answers::among(sizeof(Property), allowed);
}

void expect_info(Test &t, cl_device_id device, const char *name, cl_device_info parameter, const Answer &answer)
{
    expect_answer(t, name, std::bind_front(clGetDeviceInfo, device, parameter), answer);
}

/// Partitions `parent`, and checks how the compute units were shared out.
std::vector<cl_device_id> expect_partitions(Test &t, const Device &parent, const Partition &partition)
{
    std::vector<cl_device_id> parts = sub_devices(t, parent, partition);
    std::set<cl_device_id> distinct(parts.begin(), parts.end());
    distinct.insert(parent.id());
    t.expect_equal("the distinct handles, with the parent's", distinct.size(), parts.size() + 1);
    Partition units;
    Property total = 0;
    for (const cl_device_id id : parts) {
        expect_info(t, id, NAMED(CL_DEVICE_PARENT_DEVICE), answers::is(parent.id()));
        total += units.emplace_back(compute_units(Device(id)));
        expect_info(t, id, NAMED(CL_DEVICE_PARTITION_MAX_SUB_DEVICES),
                    answers::between(sizeof(cl_uint), 0, units.back()));
    }
    t.expect(std::ranges::min(units) > 0 && total <= Property(compute_units(parent)),
             "the sub-devices have {} of {} compute units, and the least has {}", total, compute_units(parent),
             std::ranges::min(units));
    if (const auto expected = expected_units(parent, partition))
        t.expect(std::ranges::is_permutation(units, *expected),
                 "there are {} sub-devices with {} compute units in all, and the first has {}; {} were due, and {}",
                 units.size(), total, units[0], expected->size(), expected->front());
    return parts;
}

REGISTER_TEST_OVER(
    sub_device_units, scheme, schemes(), .spec = kSpec,
    .rule = "A partition makes the sub-devices that it describes, from the compute units of their parent.")
{
    expect_partitions(t, t.device(), possible_partition(t, scheme));
}

REGISTER_TEST_OVER(sub_device_type, scheme, schemes(), .spec = "api:device-queries-table",
                   .rule = "CL_DEVICE_PARTITION_TYPE gives back the properties that made a sub-device, with the domain "
                           "that was used in place of the next partitionable one.")
{
    const Partition partition = possible_partition(t, scheme);
    for (const cl_device_id id : sub_devices(t, t.device(), partition))
        expect_info(t, id, NAMED(CL_DEVICE_PARTITION_TYPE), partition_type(partition));
}

/// Builds once for a context of the devices, and runs on each.
void expect_work(Test &t, std::vector<cl_device_id> ids)
{
    // A driver may compile for each device, so only those at the ends of the list take part.
    if (const size_t kept = t.by_level<size_t>(1, 2, 64); ids.size() > 2 * kept)
        ids.erase(ids.begin() + kept, ids.end() - kept);
    const cl_context context = t.keep(CL_CREATE(clCreateContext, nullptr, ids.size(), ids.data(), nullptr, nullptr));
    const cl_program program = queries::source_program(t, queries::kMarkSource, context);
    CL_CHECK(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
    const Handle<cl_kernel> kernel = create_kernel(program, "mark");
    for (const cl_device_id id : ids) {
        const Device device(id);
        const cl_command_queue queue = t.new_queue(0, context, &device);
        t.expect_equal("the queue's device", CL_QUERY(cl_device_id, clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE), id);
        queries::expect_marks(t, kernel, queue);
        t.progress();
    }
}

bool is_worth_a_build(const Scheme &scheme)
{
    return scheme.name == "equally/finest" || scheme.name == "counts/uneven" || scheme.name.starts_with("affinity");
}

REGISTER_TEST_OVER(sub_device_work, scheme, only(schemes(), is_worth_a_build), .spec = kSpec,
                   .rule = "Sub-devices form a context, build a program and run its kernels as any device does.",
                   .needs = {needs::compiler()})
{
    expect_work(t, sub_devices(t, t.device(), possible_partition(t, scheme)));
}

REGISTER_TEST(sub_device_with_parent, .spec = kSpec, .rule = "A device and its sub-device can work in one context.",
              .needs = {needs::compiler(), needs_halves()})
{
    expect_work(t, {t.device().id(), halves(t, t.device()).back()});
}

REGISTER_TEST(sub_device_nested, .spec = kSpec,
              .rule = "A sub-device can be partitioned in turn, down to one that works.",
              .needs = {needs::compiler(), needs_halves()})
{
    // One sub-device of all units comes first, so that two units are enough to nest.
    const Partition whole = by_counts({Property(compute_units(t.device()))});
    std::vector<cl_device_id> parts = expect_partitions(t, t.device(), whole);
    if (needs_halves()(Device(parts[0])))
        t.skip("a sub-device cannot be partitioned by counts");
    while (!t.has_failed() && !needs_halves()(Device(parts.back()))) {
        const Device parent(parts.back());
        const Property half = compute_units(parent) / 2;
        parts = expect_partitions(t, parent, by_counts({half, half}));
    }
    expect_work(t, parts);
}

REGISTER_TEST(sub_device_released_early, .spec = "api:clReleaseDevice",
              .rule = "A released sub-device is not deleted while a queue is attached to it.",
              .needs = {needs::compiler(), needs_halves()}, .isolation = Isolation::process)
{
#ifdef __GLIBC__
    // Freed memory would often still work, if it were not overwritten.
    mallopt(M_PERTURB, 0xA5);
#endif
    Handle<cl_device_id> part;
    CL_CHECK(clCreateSubDevices(t.device().id(), by_counts({1}).data(), 1, part.out(), nullptr));
    const Device device(part);
    Context context = device.create_context();
    Queue queue = device.create_queue(context);
    Handle<cl_kernel> kernel = create_kernel(build_program(context, device, queries::kMarkSource), "mark");
    part.release();
    queries::expect_marks(t, kernel, queue);
    CL_CHECK(clFinish(queue));
    // The last release should be ours, and not that of a driver's thread after the case.
    promptly([&] { return CL_QUERY(cl_uint, clGetCommandQueueInfo, queue, CL_QUEUE_REFERENCE_COUNT) == 1; });
    kernel.release();
    context.release();
    queue.release();
}

/// A sub-device has its own share, identity and partition, and the text lets a few more answers differ.
bool may_differ(const queries::DeviceQuery &query)
{
    for (const std::string_view part : {"PARTITION", "PARENT", "REFERENCE_COUNT", "COMPUTE_UNITS", "MEM_CACHE_SIZE",
                                        "GLOBAL_MEM_SIZE", "ALLOC_SIZE", "BUILT_IN", "UID", "NODE", "PCI", "_NAME"})
        if (std::string_view(query.name).find(part) != std::string_view::npos)
            return true;
    return false;
}

REGISTER_TEST(sub_device_inherits, .spec = "api:clGetDeviceInfo",
              .rule = "A sub-device has the capabilities and the limits of its root device.", .needs = {needs_halves()})
{
    const cl_device_id part = halves(t, t.device()).back();
    for (const queries::DeviceQuery &query : concatenated({queries::device_properties(), queries::device_limits()})) {
        const Getter of_root = std::bind_front(clGetDeviceInfo, t.device().id(), query.parameter);
        // A query that the root device refuses is a failure of another test.
        if (may_differ(query) || query.need(t.device()) || query.answer(t.device()).may_change ||
            of_root(0, nullptr, nullptr) != CL_SUCCESS)
            continue;
        const Bytes expected = query_bytes(of_root, 1, true, query.name, Where::current());
        expect_info(t, part, query.name, query.parameter, answers::exactly(expected));
    }
}

struct Call {
    cl_device_id device;
    /// Empty for NULL.
    Partition partition;
    /// Otherwise there is room for all.
    std::optional<cl_uint> capacity{};
};

const Need kEqually = needs_scheme(CL_DEVICE_PARTITION_EQUALLY), kCounts = needs_halves();

void unlisted_scheme(Call &c, Test &t)
{
    for (const Partition &partition : {by_domain(CL_DEVICE_AFFINITY_DOMAIN_NUMA), equally(1), by_counts({1})})
        if (!has_scheme(t.device(), partition[0])) {
            c.partition = partition;
            return;
        }
    t.skip("the device has every scheme");
}

void unlisted_domain(Call &c, Test &t)
{
    for (cl_bitfield bit = CL_DEVICE_AFFINITY_DOMAIN_NUMA; bit <= CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE; bit *= 2)
        if (needs_domain(bit)(t.device())) {
            c.partition = by_domain(bit);
            return;
        }
    t.skip("the device has every affinity domain");
}

void indivisible(Call &c, Test &t)
{
    c.device = sub_devices(t, t.device(), by_counts({1})).front();
    c.partition = by_domain(CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE);
}

// Where the conditions overlap, any of their errors is allowed.
const Errors kCannotSplit{CL_INVALID_VALUE, CL_DEVICE_PARTITION_FAILED};
const Errors kTooMany{CL_INVALID_VALUE, CL_DEVICE_PARTITION_FAILED, CL_INVALID_DEVICE_PARTITION_COUNT};
const Errors kBadCount{CL_INVALID_DEVICE_PARTITION_COUNT};

const Misuse<Call> kMisuses[] = {
    {"null_device", {CL_INVALID_DEVICE}, [](Call &c, Test &) { c.device = nullptr; }},
    {"null_properties", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.partition = {}; }},
    {"no_scheme", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.partition = {0, 0, 0}; }},
    {"unknown_scheme", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.partition = {CL_DEVICE_NAME, 1, 0}; }},
    {"unlisted_scheme", {CL_INVALID_VALUE}, unlisted_scheme},
    {"two_schemes",
     {CL_INVALID_VALUE},
     [](Call &c, Test &t) {
         c.partition = {CL_DEVICE_PARTITION_EQUALLY, finest(t.device()), CL_DEVICE_PARTITION_BY_COUNTS, 1, 0, 0};
     },
     {kEqually}},
    {"short_list", {CL_INVALID_VALUE}, [](Call &c, Test &) { c = {c.device, by_counts({1, 1}), 1}; }, {kCounts}},
    {"no_room", {CL_INVALID_VALUE}, [](Call &c, Test &) { c = {c.device, by_counts({1}), 0}; }, {kCounts}},
    {"equally/no_units", kTooMany, [](Call &c, Test &) { c.partition = equally(0); }, {kEqually}},
    {"equally/too_many_units",
     kTooMany,
     [](Call &c, Test &t) { c.partition = equally(compute_units(t.device()) + 1); },
     {kEqually}},
    {"counts/too_many_parts",
     kBadCount,
     [](Call &c, Test &t) { c.partition = by_counts(Partition(most_sub_devices(t.device()) + 1, 1)); },
     {kCounts}},
    {"counts/too_many_units",
     kBadCount,
     [](Call &c, Test &t) { c.partition = by_counts({Property(compute_units(t.device())), 1}); },
     {kCounts}},
    {"counts/too_large_part",
     kBadCount,
     [](Call &c, Test &t) { c.partition = by_counts({Property(compute_units(t.device()) + 1)}); },
     {kCounts}},
    {"counts/negative", kBadCount, [](Call &c, Test &) { c.partition = by_counts({2, -1}); }, {kCounts}},
    {"affinity/unknown_domain", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.partition = by_domain(1U << 20U); }},
    {"affinity/unlisted_domain", kCannotSplit, unlisted_domain},
    {"affinity/one_unit", kCannotSplit, indivisible, {kCounts}},
};

REGISTER_TEST_OVER(sub_device_rejects, misuse, kMisuses, .spec = kSpec,
                   .rule = "An invalid or impossible partition gives the listed error.")
{
    Call c{t.device().id(), equally(1)};
    misuse.spoil(c, t);
    std::vector<cl_device_id> ids(compute_units(t.device()) + 2);
    const Property *const properties = c.partition.empty() ? nullptr : c.partition.data();
    CL_EXPECT(t, clCreateSubDevices(c.device, properties, c.capacity.value_or(ids.size()), ids.data(), nullptr),
              misuse.errors);
    if (c.capacity)
        t.expect(ids[*c.capacity] == nullptr, "the list was overrun");
}

} // namespace
} // namespace clconform
