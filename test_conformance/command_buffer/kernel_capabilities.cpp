// Kernels that print or enqueue. A device either claims that it can record them, or refuses to.

#include "fixture/command_buffer.hpp"

#include <algorithm>
#include <cstdio>
#include <unistd.h>

namespace clconform::command_buffer {
namespace {

constexpr auto kSpec = "api:clCommandNDRangeKernelKHR api:cl_khr_command_buffer";

/// Sends this process's standard output to a temporary file while it lives.
class CapturedOutput {
public:
    CapturedOutput() : file_(std::tmpfile(), std::fclose)
    {
        std::fflush(stdout);
        original_ = file_ == nullptr ? -1 : dup(STDOUT_FILENO);
        if (original_ < 0 || dup2(fileno(file_.get()), STDOUT_FILENO) < 0)
            throw std::runtime_error("cannot send standard output to a temporary file");
    }
    ~CapturedOutput()
    {
        std::fflush(stdout);
        dup2(original_, STDOUT_FILENO);
        close(original_);
    }

    std::string text() const
    {
        std::fflush(stdout);
        std::string all(4096, '\0');
        // Reading to the end leaves the file where the driver will go on writing.
        lseek(fileno(file_.get()), 0, SEEK_SET);
        all.resize(std::max<ssize_t>(0, read(fileno(file_.get()), all.data(), all.size())));
        return all;
    }

private:
    std::unique_ptr<std::FILE, int (*)(std::FILE *)> file_;
    int original_;
};

constexpr auto kPrint = R"cl(
kernel void entry(global uint *count, uint command) { printf("<command %u, line %u>\n", command, (*count)++); })cl";

REGISTER_TEST(
    kernel_printf, .spec = "api:clCommandNDRangeKernelKHR c:printf",
    .rule = "Each recorded kernel prints at each replay, and the output is there when the queue has finished.",
    .needs = {needs::command_buffers(), needs::capability(kCanPrintf)})
{
    const Kernel kernel = t.kernel(kPrint);
    const Buffer count = t.upload(Values(type_of<cl_uint>(), 1));
    CommandBuffer buffer(t);
    for (const cl_uint command : {0, 1}) {
        cl_kernel own = new_kernel_like(t, kernel);
        set_arguments(own, {count, command});
        buffer.append(dispatch(own, {{1}}));
    }
    buffer.finalize();

    const CapturedOutput output;
    std::vector<std::string> expected;
    for (int replay = 0; replay < 3; ++replay) {
        buffer.run();
        CL_CHECK(clFinish(buffer.queue()));
        for (const cl_uint command : {0, 1})
            expected.push_back(fmt::format("<command {}, line {}>", command, expected.size()));
        // The order of different kernels' output is not promised, and the driver may print lines of its own.
        std::vector<std::string> lines = split(output.text(), "\r\n"), wanted = expected;
        std::erase_if(lines, [](const std::string &line) { return !line.starts_with("<command"); });
        std::ranges::sort(lines);
        std::ranges::sort(wanted);
        t.expect_equal("the output", join(lines, " "), join(wanted, " "));
    }
}

REGISTER_TEST(kernel_printf_unsupported, .spec = kSpec,
              .rule = "Without the printf capability, recording a kernel that prints gives CL_INVALID_OPERATION.",
              .needs = {needs::command_buffers(), needs::no_capability(kCanPrintf)})
{
    const Kernel kernel = t.kernel(kPrint);
    const Buffer count = t.upload(Values(type_of<cl_uint>(), 1));
    set_arguments(kernel, {count, cl_uint{0}});
    const CommandBuffer buffer(t);
    CL_EXPECT(t, buffer.api().record({buffer}, dispatch(kernel, {{1}})), {CL_INVALID_OPERATION});
}

constexpr size_t kChildItems = 16;
constexpr auto kParent = R"cl(
kernel void parent(global uint *counts, uint items)
{
    if (enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(items),
                       ^{ ++counts[get_global_id(0)]; }) != CLK_SUCCESS)
        counts[0] = 0xBAD;
})cl";

/// A kernel that enqueues a child, and the default device queue that it needs.
cl_kernel enqueuing_kernel(Test &t, const Buffer &counts)
{
    const cl_queue_properties on_device[] = {CL_QUEUE_PROPERTIES,
                                             kOutOfOrder | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT, 0};
    t.keep(CL_CREATE(clCreateCommandQueueWithProperties, t.context(), t.device().id(), on_device));
    cl_kernel kernel = t.keep(create_kernel(t.build(kParent, language_option(t.device())), "parent"));
    set_arguments(kernel, {counts, cl_uint{kChildItems}});
    return kernel;
}

REGISTER_TEST(kernel_enqueue, .spec = kSpec,
              .rule = "A recorded kernel may enqueue others at each replay, which complete before the replay does.",
              .needs = {needs::command_buffers(), needs::capability(kCanEnqueueOnDevice),
                        needs::feature("__opencl_c_device_enqueue")},
              .isolation = Isolation::context)
{
    const Buffer counts = t.upload(Values(type_of<cl_uint>(), kChildItems));
    cl_kernel kernel = enqueuing_kernel(t, counts);
    CommandBuffer buffer(t);
    buffer.record(dispatch(kernel, {{1}}));
    buffer.finalize();
    for (const cl_uint replays : {1, 2}) {
        buffer.run();
        t.expect_contents(counts, std::vector<cl_uint>(kChildItems, replays));
    }
}

REGISTER_TEST(kernel_enqueue_unsupported, .spec = kSpec,
              .rule = "Without that capability, recording a kernel that enqueues gives CL_INVALID_OPERATION.",
              .needs = {needs::command_buffers(), needs::no_capability(kCanEnqueueOnDevice),
                        needs::feature("__opencl_c_device_enqueue")},
              .isolation = Isolation::context)
{
    const Buffer counts = t.upload(Values(type_of<cl_uint>(), kChildItems));
    cl_kernel kernel = enqueuing_kernel(t, counts);
    const CommandBuffer buffer(t);
    CL_EXPECT(t, buffer.api().record({buffer}, dispatch(kernel, {{1}})), {CL_INVALID_OPERATION});
}

} // namespace
} // namespace clconform::command_buffer
