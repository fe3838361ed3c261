#include "harness/claims.hpp"
#include "harness/device_sets.hpp"
#include "harness/property_lists.hpp"
#include "objects/supplies.hpp"

namespace clconform::objects {
namespace {

constexpr auto kSpec = "api:clCreateCommandQueueWithProperties", kDefaultSpec = "api:clSetDefaultDeviceCommandQueue";

Need needs_replaceable_default()
{
    return needs::that("a replaceable default on-device queue", [](const Device &device) {
        return !needs::device_queues()(device) && claims::replaceable_device_queue(device);
    });
}

Need needs_two_queues()
{
    return needs::that("two on-device queues",
                       [](const Device &device) { return device.info<cl_uint>(CL_DEVICE_MAX_ON_DEVICE_QUEUES) >= 2; });
}

cl_command_queue default_queue(cl_command_queue any)
{
    return CL_QUERY(cl_command_queue, clGetCommandQueueInfo, any, CL_QUEUE_DEVICE_DEFAULT);
}

struct Request {
    const char *name;
    cl_command_queue_properties bits;
    /// Zero leaves it out.
    cl_uint size;
};

constexpr Request kRequests[] = {{"plain", kOnDevice, 0},
                                 {"profiling", kOnDevice | CL_QUEUE_PROFILING_ENABLE, 0},
                                 {"default", kOnDevice | CL_QUEUE_ON_DEVICE_DEFAULT, 0},
                                 {"sized", kOnDevice, 16384}};

REGISTER_TEST_OVER(
    create_device_queue, request, kRequests, .spec = kSpec,
    .rule = "An on-device queue has the properties that it was given, and by default the preferred size.",
    .needs = {needs::device_queues()}, .isolation = Isolation::context)
{
    Properties list{CL_QUEUE_PROPERTIES, request.bits, 0};
    if (request.size > 0)
        list.insert(list.begin(), {CL_QUEUE_SIZE, request.size});
    const Queue queue = CL_CREATE(clCreateCommandQueueWithProperties, t.context(), t.device().id(), list.data());
    t.expect_equal("CL_QUEUE_PROPERTIES", CL_QUERY(cl_bitfield, clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES),
                   request.bits);
    t.expect_equal("CL_QUEUE_SIZE", CL_QUERY(cl_uint, clGetCommandQueueInfo, queue, CL_QUEUE_SIZE),
                   request.size > 0 ? request.size
                                    : t.device().info<cl_uint>(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE));
    if (t.device().version() >= Version{3, 0})
        expect_properties(t, "CL_QUEUE_PROPERTIES_ARRAY",
                          CL_QUERY(Properties, clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES_ARRAY), list);
    if (t.device().version() >= Version{2, 1} && (request.bits & CL_QUEUE_ON_DEVICE_DEFAULT) != 0)
        t.expect_equal("CL_QUEUE_DEVICE_DEFAULT", default_queue(t.queue()), queue.get());
}

REGISTER_TEST(create_device_queue_unsupported, .spec = kSpec,
              .rule = "A device without on-device queues gives CL_INVALID_QUEUE_PROPERTIES.",
              .needs = {needs::version(3, 0), needs::without("on-device queues", needs::device_queues())})
{
    const Properties list{CL_QUEUE_PROPERTIES, kOnDevice, 0};
    CL_EXPECT_REJECTED(t, {CL_INVALID_QUEUE_PROPERTIES}, clCreateCommandQueueWithProperties, t.context(),
                       t.device().id(), list.data());
}

REGISTER_TEST(default_device_queue_is_shared, .spec = kSpec,
              .rule = "Asking again for the default on-device queue gives the same one, with one more reference.",
              .needs = {needs::device_queues()}, .isolation = Isolation::context)
{
    const cl_command_queue first = new_device_queue(t, CL_QUEUE_ON_DEVICE_DEFAULT);
    const auto count = [&] { return CL_QUERY(cl_uint, clGetCommandQueueInfo, first, CL_QUEUE_REFERENCE_COUNT); };
    const cl_uint before = count();
    t.expect_equal("the second queue", new_device_queue(t, CL_QUEUE_ON_DEVICE_DEFAULT), first);
    t.expect_equal("its reference count", count(), before + 1);
}

constexpr auto kParent = R"cl(
kernel void entry(global uint *words, queue_t given)
{
    words[0] = enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(3), ^{ atomic_inc(words + 1); });
    words[2] = enqueue_kernel(given, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(5), ^{ atomic_inc(words + 3); });
})cl";

void expect_children(Test &t, cl_kernel kernel, cl_command_queue given)
{
    const Buffer words = t.upload(std::vector<cl_uint>{99, 0, 99, 0});
    CL_CHECK(clSetKernelArg(kernel, 1, sizeof given, &given));
    t.run(kernel, 1, {words});
    t.expect_contents(words, std::vector<cl_uint>{0, 3, 0, 5});
}

REGISTER_TEST(device_queue_runs_kernels, .spec = "api:clCreateCommandQueueWithProperties api:clSetKernelArg",
              .rule = "A kernel can enqueue on the default on-device queue, and on one that is its argument.",
              .needs = {needs::device_queues()}, .isolation = Isolation::context)
{
    const Kernel kernel = t.kernel(kParent);
    expect_children(t, kernel, new_device_queue(t, CL_QUEUE_ON_DEVICE_DEFAULT));
}

REGISTER_TEST(replace_default_queue, .spec = kDefaultSpec,
              .rule = "Another on-device queue can become the default, which every queue of the device then reports.",
              .needs = {needs_replaceable_default(), needs_two_queues()}, .isolation = Isolation::context)
{
    const Kernel kernel = t.kernel(kParent);
    const cl_command_queue first = new_device_queue(t, CL_QUEUE_ON_DEVICE_DEFAULT), second = new_device_queue(t);
    for (const cl_command_queue chosen : {second, first}) {
        CL_EXPECT(t, clSetDefaultDeviceCommandQueue(t.context(), t.device().id(), chosen), {CL_SUCCESS});
        for (const cl_command_queue asked : {t.queue(), first, second})
            t.expect_equal("CL_QUEUE_DEVICE_DEFAULT", default_queue(asked), chosen);
        expect_children(t, kernel, chosen == first ? second : first);
    }
}

struct Call {
    cl_context context;
    cl_device_id device;
    cl_command_queue queue;
};

std::vector<Misuse<Call>> misuses()
{
    const Errors queue{CL_INVALID_COMMAND_QUEUE};
    return {
        {"null_context", {CL_INVALID_CONTEXT}, [](Call &c, Test &) { c.context = nullptr; }},
        {"null_device", {CL_INVALID_DEVICE}, [](Call &c, Test &) { c.device = nullptr; }},
        {"foreign_device",
         {CL_INVALID_DEVICE, CL_INVALID_COMMAND_QUEUE},
         [](Call &c, Test &t) { c.device = usable_devices(t.device())[1].id(); },
         {needs::second_device()}},
        {"null_queue", queue, [](Call &c, Test &) { c.queue = nullptr; }},
        {"host_queue", queue, [](Call &c, Test &t) { c.queue = t.queue(); }},
    };
}

REGISTER_TEST_OVER(replace_default_queue_rejects, misuse, misuses(), .spec = kDefaultSpec,
                   .rule = "An invalid argument gives the listed error, and the default stays.",
                   .needs = {needs_replaceable_default()}, .isolation = Isolation::context)
{
    const cl_command_queue queue = new_device_queue(t, CL_QUEUE_ON_DEVICE_DEFAULT);
    Call c{t.context(), t.device().id(), queue};
    CL_CHECK(clSetDefaultDeviceCommandQueue(c.context, c.device, c.queue));
    misuse.spoil(c, t);
    CL_EXPECT(t, clSetDefaultDeviceCommandQueue(c.context, c.device, c.queue), misuse.errors);
    t.expect_equal("CL_QUEUE_DEVICE_DEFAULT", default_queue(queue), queue);
}

REGISTER_TEST(replace_default_queue_unsupported, .spec = kDefaultSpec,
              .rule = "A device whose default on-device queue cannot be replaced gives CL_INVALID_OPERATION.",
              .needs = {needs::version(3, 0),
                        needs::without("a replaceable default on-device queue", needs_replaceable_default())})
{
    const bool has_none = needs::device_queues()(t.device()).has_value();
    const cl_command_queue queue = has_none ? t.queue() : new_device_queue(t);
    const Errors errors =
        has_none ? Errors{CL_INVALID_OPERATION, CL_INVALID_COMMAND_QUEUE} : Errors{CL_INVALID_OPERATION};
    CL_EXPECT(t, clSetDefaultDeviceCommandQueue(t.context(), t.device().id(), queue), errors);
}

} // namespace
} // namespace clconform::objects
