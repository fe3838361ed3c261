// Creating host queues, and changing their properties.

#include "harness/claims.hpp"
#include "harness/property_lists.hpp"
#include "objects/supplies.hpp"
#include "opencl/extensions/queue_properties.hpp"

namespace clconform::objects {
namespace {

namespace khr = queue_properties;

constexpr auto kSpec = "api:clCreateCommandQueueWithProperties api:clCreateCommandQueue";
constexpr cl_command_queue_properties kProfiling = CL_QUEUE_PROFILING_ENABLE;
/// Bits that no extension has taken, in each half of the word.
constexpr cl_command_queue_properties kUnknownBit = 1U << 15U, kUnknownHighBit = cl_bitfield{1} << 52U;

struct Call {
    cl_context context;
    cl_device_id device;
    Properties list{};

    /// The value of CL_QUEUE_PROPERTIES.
    cl_command_queue_properties bits() const
    {
        for (size_t i = 0; i + 1 < list.size(); i += 2)
            if (list[i] == CL_QUEUE_PROPERTIES)
                return list[i + 1];
        return 0;
    }
};

struct Creator {
    const char *name;
    bool takes_list;
    cl_command_queue (*create)(const Device &, const Call &, cl_int *errcode_ret);
    Needs needs{};
};

std::vector<Creator> creators()
{
    return {
        {"clCreateCommandQueue", false,
         [](const Device &, const Call &c, cl_int *status) {
             return clCreateCommandQueue(c.context, c.device, c.bits(), status);
         }},
        {"clCreateCommandQueueWithProperties",
         true,
         [](const Device &, const Call &c, cl_int *status) {
             return clCreateCommandQueueWithProperties(c.context, c.device, list_or_null(c.list), status);
         },
         {needs::version(2, 0)}},
        {khr::kCreateName,
         true,
         [](const Device &device, const Call &c, cl_int *status) {
             return device.entry_point<khr::Create>(khr::kCreateName)(c.context, c.device, list_or_null(c.list),
                                                                      status);
         },
         {needs::extension(khr::kCreateExtension)}},
    };
}

struct Request {
    std::string name;
    Properties list;
    Needs needs{};
    /// For a request that must be refused.
    Errors errors{};
    void (*spoil)(Call &) = [](Call &) {};
};

Properties with_bits(cl_command_queue_properties bits) { return {CL_QUEUE_PROPERTIES, bits, 0}; }

/// Each creator with each request that it can express.
auto with_creators(const std::vector<Request> &requests)
{
    return only(combine(creators(), requests), [](const auto &row) {
        const Properties &list = std::get<Request>(row).list;
        return std::get<Creator>(row).takes_list || (list.size() == 3 && list[0] == CL_QUEUE_PROPERTIES);
    });
}

std::vector<Request> valid_requests()
{
    const Need priority = needs::extension(khr::kPriorityExtension),
               throttle = needs::extension(khr::kThrottleExtension);
    std::vector<Request> rows{
        {"null_list", {}},
        {"empty_list", {0}},
        {"in_order", with_bits(0)},
        {"profiling", with_bits(kProfiling)},
        {"out_of_order", with_bits(kOutOfOrder), {needs::out_of_order_queue()}},
        {"out_of_order_profiling", with_bits(kOutOfOrder | kProfiling), {needs::out_of_order_queue()}},
        {"hint/both",
         {khr::kThrottle, khr::kLow, CL_QUEUE_PROPERTIES, kProfiling, khr::kPriority, khr::kHigh, 0},
         {priority, throttle}},
    };
    for (const auto &[level, value] : {std::pair{"high", khr::kHigh}, {"medium", khr::kMedium}, {"low", khr::kLow}}) {
        rows.push_back({fmt::format("hint/priority_{}", level), {khr::kPriority, value, 0}, {priority}});
        rows.push_back({fmt::format("hint/throttle_{}", level), {khr::kThrottle, value, 0}, {throttle}});
    }
    return rows;
}

/// The queue reports these properties, runs commands, and profiles them only if it was asked to.
void expect_behaviour(Test &t, cl_command_queue queue, cl_command_queue_properties bits)
{
    t.expect_equal("CL_QUEUE_PROPERTIES", CL_QUERY(cl_bitfield, clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES),
                   bits);
    const Values words = t.samples({Scalar::u32}, 64);
    const Buffer from = t.upload(words), between = t.poisoned_like(words), to = t.poisoned_like(words);
    const size_t size = words.bytes().size();
    Gate &gate = t.gate();
    Event first, second;
    CL_CHECK(clEnqueueCopyBuffer(queue, from, between, 0, 0, size, 1, gate.address(), first.out()));
    const bool must_wait = (bits & kOutOfOrder) != 0;
    CL_CHECK(clEnqueueCopyBuffer(queue, between, to, 0, 0, size, must_wait ? 1 : 0,
                                 must_wait ? first.address() : nullptr, second.out()));
    gate.open();
    CL_CHECK(clFinish(queue));
    t.expect_contents(to, words);
    cl_ulong end = 0;
    CL_EXPECT(t, clGetEventProfilingInfo(second, CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr),
              {(bits & kProfiling) != 0 ? CL_SUCCESS : CL_PROFILING_INFO_NOT_AVAILABLE});
}

REGISTER_TEST_OVER(create_queue, row, with_creators(valid_requests()), .spec = kSpec,
                   .rule = "A queue has the properties that it was created with, and reports them as they were given.")
{
    const auto &[creator, request] = row;
    Call c{t.context(), t.device().id(), request.list};
    const cl_command_queue_properties bits = c.bits();
    const Queue queue(
        checked_result([&](cl_int *status) { return creator.create(t.device(), c, status); }, creator.name));
    t.expect(Queue(creator.create(t.device(), c, nullptr)) != nullptr, "no queue was made without errcode_ret");
    std::fill(c.list.begin(), c.list.end(), 0);

    t.expect_equal("its context", CL_QUERY(cl_context, clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT), c.context);
    t.expect_equal("its device", CL_QUERY(cl_device_id, clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE), c.device);
    if (t.device().version() >= Version{3, 0})
        expect_properties(t, "CL_QUEUE_PROPERTIES_ARRAY",
                          CL_QUERY(Properties, clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES_ARRAY),
                          creator.takes_list ? request.list : Properties{});
    expect_behaviour(t, queue, bits);
}

cl_uint largest_queue(const Device &device) { return device.info<cl_uint>(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE); }

std::vector<Request> invalid_requests()
{
    const Errors value{CL_INVALID_VALUE}, unsupported{CL_INVALID_QUEUE_PROPERTIES};
    // The text does not say whether such a combination is invalid, or valid and not supported.
    const Errors either{CL_INVALID_VALUE, CL_INVALID_QUEUE_PROPERTIES};
    const Need priority = needs::extension(khr::kPriorityExtension),
               throttle = needs::extension(khr::kThrottleExtension);
    const Need on_device = needs::device_queues();
    const Need exceedable = needs::that("a greatest queue size that a cl_uint can exceed",
                                        [](const Device &device) { return largest_queue(device) < CL_UINT_MAX; });
    return {
        {"null_context", with_bits(0), {}, {CL_INVALID_CONTEXT}, [](Call &c) { c.context = nullptr; }},
        {"null_device", with_bits(0), {}, {CL_INVALID_DEVICE}, [](Call &c) { c.device = nullptr; }},
        {"unknown_bit", with_bits(kUnknownBit), {}, value},
        {"unknown_high_bit", with_bits(kProfiling | kUnknownHighBit), {}, value},
        {"unknown_name", {CL_SAMPLER_FILTER_MODE, 0, 0}, {}, value},
        {"unknown_second_name", {CL_QUEUE_PROPERTIES, 0, CL_SAMPLER_FILTER_MODE, 1, 0}, {}, value},
        {"out_of_order",
         with_bits(kOutOfOrder),
         {needs::without("out-of-order queues", needs::out_of_order_queue())},
         unsupported},
        {"on_device_in_order", with_bits(CL_QUEUE_ON_DEVICE), {}, either},
        {"default_on_host", with_bits(CL_QUEUE_ON_DEVICE_DEFAULT), {}, either},
        {"size_on_host", {CL_QUEUE_SIZE, 4096, 0}, {}, either},
        {"too_large",
         {CL_QUEUE_PROPERTIES, kOnDevice, CL_QUEUE_SIZE, 0, 0},
         {on_device, exceedable},
         either,
         [](Call &c) { c.list[3] = largest_queue(Device(c.device)) + 1; }},
        {"hint/unknown_priority", {khr::kPriority, khr::kLow << 4U, 0}, {priority}, value},
        {"hint/unknown_throttle", {khr::kThrottle, khr::kLow << 4U, 0}, {throttle}, value},
        {"hint/priority_on_device",
         {CL_QUEUE_PROPERTIES, kOnDevice, khr::kPriority, khr::kHigh, 0},
         {priority, on_device},
         unsupported},
        {"hint/throttle_on_device",
         {CL_QUEUE_PROPERTIES, kOnDevice, khr::kThrottle, khr::kHigh, 0},
         {throttle, on_device},
         unsupported},
    };
}

REGISTER_TEST_OVER(create_queue_rejects, row, with_creators(invalid_requests()), .spec = kSpec,
                   .rule = "An invalid argument gives NULL and the listed error.")
{
    const auto &[creator, request] = row;
    Call c{t.context(), t.device().id(), with_bits(0)};
    const Queue control(
        checked_result([&](cl_int *status) { return creator.create(t.device(), c, status); }, creator.name));
    c.list = request.list;
    request.spoil(c);
    cl_int status = kStatusUnset;
    const cl_command_queue queue = creator.create(t.device(), c, &status);
    t.expect_rejected(creator.name, queue, status, request.errors);
}

REGISTER_TEST(create_queue_legacy_is_for_host, .spec = "api:clCreateCommandQueue",
              .rule = "CL_QUEUE_ON_DEVICE is not valid for clCreateCommandQueue.", .needs = {needs::device_queues()})
{
    CL_EXPECT_REJECTED(t, {CL_INVALID_VALUE}, clCreateCommandQueue, t.context(), t.device().id(), kOnDevice);
}

constexpr auto kChangeSpec = "api:clSetCommandQueueProperty";

struct Property {
    const char *name;
    cl_command_queue_properties bit;
    Needs needs{};
};

REGISTER_TEST_OVER(
    change_queue, property,
    (std::vector<Property>{{"profiling", kProfiling}, {"out_of_order", kOutOfOrder, {needs::out_of_order_queue()}}}),
    .spec = kChangeSpec,
    .rule = "A property is turned on and off, or else the call gives CL_INVALID_OPERATION and changes nothing.")
{
    const cl_command_queue queue = t.new_queue();
    cl_command_queue_properties bits = 0;
    for (const cl_bool enable : {CL_TRUE, CL_FALSE}) {
        cl_command_queue_properties old = kUnknownBit;
        const cl_int status = clSetCommandQueueProperty(queue, property.bit, enable, &old);
        t.expect_status("clSetCommandQueueProperty", status, {CL_SUCCESS, CL_INVALID_OPERATION});
        if (status == CL_SUCCESS) {
            t.expect_equal("old_properties", old, bits);
            bits = enable == CL_TRUE ? property.bit : 0;
        }
        expect_behaviour(t, queue, bits);
    }
}

struct Change {
    cl_command_queue queue;
    cl_command_queue_properties bits = kProfiling;
};

std::vector<Misuse<Change>> invalid_changes()
{
    return {
        {"null_queue", {CL_INVALID_COMMAND_QUEUE}, [](Change &c, Test &) { c.queue = nullptr; }},
        {"unknown_bit", {CL_INVALID_VALUE}, [](Change &c, Test &) { c.bits = kUnknownBit; }},
        {"out_of_order",
         {CL_INVALID_QUEUE_PROPERTIES},
         [](Change &c, Test &) { c.bits = kOutOfOrder; },
         {needs::without("out-of-order queues", needs::out_of_order_queue())}},
    };
}

REGISTER_TEST_OVER(change_queue_rejects, misuse, invalid_changes(), .spec = kChangeSpec,
                   .rule = "An invalid argument gives the listed error, unless the device refuses every change.")
{
    Change c{t.new_queue()};
    Errors errors = misuse.errors;
    if (clSetCommandQueueProperty(c.queue, c.bits, CL_TRUE, nullptr) != CL_SUCCESS)
        errors.push_back(CL_INVALID_OPERATION);
    misuse.spoil(c, t);
    CL_EXPECT(t, clSetCommandQueueProperty(c.queue, c.bits, CL_TRUE, nullptr), errors);
}

} // namespace
} // namespace clconform::objects
