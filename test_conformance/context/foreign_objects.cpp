// Every core function that takes two objects must refuse them if their contexts differ.

#include "harness/device_sets.hpp"
#include "harness/memory_model.hpp"
#include "workload.hpp"

namespace clconform {
namespace {

constexpr size_t kBytes = 256;
constexpr size_t kOrigin[3] = {0, 0, 0}, kRegion[3] = {4, 4, 1}, kOne = 1;
constexpr cl_uint kPattern[4] = {};
constexpr auto kSource = "kernel void mark(global uint *out) { out[0] = 1; }";

/// Hands a call its arguments: from the queue's context, but for the one that is to be foreign.
class Supply {
public:
    Supply(Test &t, std::string_view foreign_argument)
        : t(t), queue(t.queue()), foreign_argument_(foreign_argument), home_(t),
          foreign_context_(foreign_argument.empty() ? nullptr : t.new_context())
    {
        if (foreign_context_ != nullptr)
            foreign_.emplace(t, foreign_context_, t.new_queue(0, foreign_context_));
    }

    cl_context context(std::string_view name) { return name == foreign_argument_ ? foreign_context_ : t.context(); }
    MemoryModel &model(std::string_view name) { return name == foreign_argument_ ? *foreign_ : home_; }
    cl_mem buffer(std::string_view name = "buffer") { return model(name).buffer(kBytes); }
    cl_mem image(std::string_view name = "image") { return model(name).image({CL_MEM_OBJECT_IMAGE2D, {4, 4, 1}}, {}); }
    void *host() { return home_.host(kBytes).address; }
    void *svm() { return home_.svm(kBytes).address; }

    cl_kernel kernel()
    {
        cl_kernel kernel = t.keep(create_kernel(build_program(context("kernel"), t.device(), kSource), "mark"));
        set_arguments(kernel, {buffer("kernel")});
        return kernel;
    }

    /// A wait list of two, with the one that may be foreign last. They are complete, so that no call can hang on them.
    const cl_event *events()
    {
        Gate &first = t.gate(), &second = t.gate(context("event"));
        first.open();
        second.open();
        return t.keep(std::array{first.event(), second.event()}).data();
    }

    /// No object may have changed.
    void check()
    {
        home_.check();
        foreign_->check();
    }

    Test &t;
    cl_command_queue queue;

private:
    std::string_view foreign_argument_;
    MemoryModel home_;
    cl_context foreign_context_;
    std::optional<MemoryModel> foreign_;
};

/// Undoes a map that succeeded.
cl_int unmapped(Supply &a, cl_mem memory, void *mapped, cl_int status)
{
    if (status == CL_SUCCESS)
        clEnqueueUnmapMemObject(a.queue, memory, mapped, 0, nullptr, nullptr);
    else
        a.t.expect(mapped == nullptr, "a refused map did not return NULL");
    return status;
}

cl_int map_buffer(Supply &a)
{
    cl_int status = kStatusUnset;
    cl_mem buffer = a.buffer();
    void *mapped =
        clEnqueueMapBuffer(a.queue, buffer, CL_TRUE, CL_MAP_READ, 0, kBytes, 2, a.events(), nullptr, &status);
    return unmapped(a, buffer, mapped, status);
}

cl_int map_image(Supply &a)
{
    cl_int status = kStatusUnset;
    cl_mem image = a.image();
    size_t pitch = 0;
    void *mapped = clEnqueueMapImage(a.queue, image, CL_TRUE, CL_MAP_READ, kOrigin, kRegion, &pitch, nullptr, 2,
                                     a.events(), nullptr, &status);
    return unmapped(a, image, mapped, status);
}

cl_int unmap(Supply &a)
{
    cl_mem buffer = a.buffer();
    cl_command_queue own = a.model("buffer").queue();
    void *mapped = CL_RESULT(clEnqueueMapBuffer, own, buffer, CL_TRUE, CL_MAP_READ, 0, kBytes, 0, nullptr, nullptr);
    const cl_int status = clEnqueueUnmapMemObject(a.queue, buffer, mapped, 2, a.events(), nullptr);
    if (status != CL_SUCCESS)
        CL_CHECK(clEnqueueUnmapMemObject(own, buffer, mapped, 0, nullptr, nullptr));
    return status;
}

cl_int svm_map(Supply &a)
{
    void *svm = a.svm();
    const cl_int status = clEnqueueSVMMap(a.queue, CL_TRUE, CL_MAP_READ, svm, kBytes, 2, a.events(), nullptr);
    if (status == CL_SUCCESS)
        CL_CHECK(clEnqueueSVMUnmap(a.queue, svm, 0, nullptr, nullptr));
    return status;
}

cl_int svm_unmap(Supply &a)
{
    void *svm = a.svm();
    CL_CHECK(clEnqueueSVMMap(a.queue, CL_TRUE, CL_MAP_READ, svm, kBytes, 0, nullptr, nullptr));
    const cl_int status = clEnqueueSVMUnmap(a.queue, svm, 2, a.events(), nullptr);
    if (status != CL_SUCCESS)
        CL_CHECK(clEnqueueSVMUnmap(a.queue, svm, 0, nullptr, nullptr));
    return status;
}

cl_int set_argument(Supply &a, const char *parameter, const auto &object)
{
    const Program program = a.t.build(fmt::format("kernel void take({} x) {{}}", parameter));
    return clSetKernelArg(create_kernel(program, "take"), 0, sizeof object, &object);
}

cl_int set_sampler(Supply &a)
{
    const Sampler sampler =
        CL_CREATE(clCreateSampler, a.context("sampler"), CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST);
    return set_argument(a, "sampler_t", sampler.get());
}

cl_int compile(Supply &a)
{
    const Program header = create_program(a.context("header"), kSource);
    const char *name = "mark.h";
    return clCompileProgram(create_program(a.t.context(), "#include \"mark.h\"\n"), 0, nullptr, "", 1, header.address(),
                            &name, nullptr, nullptr);
}

cl_int link(Supply &a)
{
    const Program object = create_program(a.context("program"), kSource);
    CL_CHECK(clCompileProgram(object, 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr));
    cl_int status = kStatusUnset;
    const Program linked(clLinkProgram(a.t.context(), 0, nullptr, "", 1, object.address(), nullptr, nullptr, &status));
    return status;
}

struct Function {
    const char *name;
    /// Those that can come from another context, with spaces between.
    const char *arguments;
    cl_int (*call)(Supply &);
    Needs needs{};
    /// What OpenCL 3.0 and earlier allow besides, since they do not name this error.
    cl_int older_error = CL_INVALID_CONTEXT;
};

// The queue, the arguments in the middle, and a wait list.
#define ENQUEUE(function, ...)                                                                                         \
    [](Supply &a) { return function(a.queue __VA_OPT__(, ) __VA_ARGS__, 2, a.events(), nullptr); }

std::vector<Function> functions()
{
    const Need images = needs::images(), svm = needs::svm(), compiler = needs::compiler();
    const Need native = needs::that("native kernels", [](const Device &device) {
        return (device.info<cl_device_exec_capabilities>(CL_DEVICE_EXECUTION_CAPABILITIES) & CL_EXEC_NATIVE_KERNEL) !=
               0;
    });
    return {
        {"clEnqueueReadBuffer", "buffer event", ENQUEUE(clEnqueueReadBuffer, a.buffer(), CL_TRUE, 0, kBytes, a.host())},
        {"clEnqueueWriteBuffer", "buffer event",
         ENQUEUE(clEnqueueWriteBuffer, a.buffer(), CL_TRUE, 0, kBytes, a.host())},
        {"clEnqueueReadBufferRect", "buffer event",
         ENQUEUE(clEnqueueReadBufferRect, a.buffer(), CL_TRUE, kOrigin, kOrigin, kRegion, 0, 0, 0, 0, a.host())},
        {"clEnqueueWriteBufferRect", "buffer event",
         ENQUEUE(clEnqueueWriteBufferRect, a.buffer(), CL_TRUE, kOrigin, kOrigin, kRegion, 0, 0, 0, 0, a.host())},
        {"clEnqueueCopyBuffer", "from to event",
         ENQUEUE(clEnqueueCopyBuffer, a.buffer("from"), a.buffer("to"), 0, 0, kBytes)},
        {"clEnqueueCopyBufferRect", "from to event",
         ENQUEUE(clEnqueueCopyBufferRect, a.buffer("from"), a.buffer("to"), kOrigin, kOrigin, kRegion, 0, 0, 0, 0)},
        {"clEnqueueFillBuffer", "buffer event", ENQUEUE(clEnqueueFillBuffer, a.buffer(), kPattern, 4, 0, kBytes)},
        {"clEnqueueMapBuffer", "buffer event", map_buffer},
        {"clEnqueueUnmapMemObject", "buffer event", unmap},
        {"clEnqueueMigrateMemObjects", "first second event",
         ENQUEUE(clEnqueueMigrateMemObjects, 2, std::array{a.buffer("first"), a.buffer("second")}.data(), 0)},
        {"clEnqueueReadImage",
         "image event",
         ENQUEUE(clEnqueueReadImage, a.image(), CL_TRUE, kOrigin, kRegion, 0, 0, a.host()),
         {images}},
        {"clEnqueueWriteImage",
         "image event",
         ENQUEUE(clEnqueueWriteImage, a.image(), CL_TRUE, kOrigin, kRegion, 0, 0, a.host()),
         {images}},
        {"clEnqueueCopyImage",
         "from to event",
         ENQUEUE(clEnqueueCopyImage, a.image("from"), a.image("to"), kOrigin, kOrigin, kRegion),
         {images}},
        {"clEnqueueFillImage",
         "image event",
         ENQUEUE(clEnqueueFillImage, a.image(), kPattern, kOrigin, kRegion),
         {images}},
        {"clEnqueueCopyImageToBuffer",
         "image buffer event",
         ENQUEUE(clEnqueueCopyImageToBuffer, a.image(), a.buffer(), kOrigin, kRegion, 0),
         {images}},
        {"clEnqueueCopyBufferToImage",
         "buffer image event",
         ENQUEUE(clEnqueueCopyBufferToImage, a.buffer(), a.image(), 0, kOrigin, kRegion),
         {images}},
        {"clEnqueueMapImage", "image event", map_image, {images}},
        {"clEnqueueNDRangeKernel",
         "kernel event",
         ENQUEUE(clEnqueueNDRangeKernel, a.kernel(), 1, nullptr, &kOne, nullptr),
         {compiler}},
        {"clEnqueueTask", "kernel event", ENQUEUE(clEnqueueTask, a.kernel()), {compiler}},
        {"clEnqueueNativeKernel",
         "event",
         ENQUEUE(
             clEnqueueNativeKernel, [](void *) {}, nullptr, 0, 0, nullptr, nullptr),
         {native}},
        {"clEnqueueMarkerWithWaitList", "event", ENQUEUE(clEnqueueMarkerWithWaitList), {}, CL_INVALID_EVENT_WAIT_LIST},
        {"clEnqueueBarrierWithWaitList",
         "event",
         ENQUEUE(clEnqueueBarrierWithWaitList),
         {},
         CL_INVALID_EVENT_WAIT_LIST},
        {"clEnqueueSVMMemcpy", "event", ENQUEUE(clEnqueueSVMMemcpy, CL_TRUE, a.svm(), a.host(), kBytes), {svm}},
        {"clEnqueueSVMMemFill", "event", ENQUEUE(clEnqueueSVMMemFill, a.svm(), kPattern, 4, kBytes), {svm}},
        {"clEnqueueSVMMap", "event", svm_map, {svm}},
        {"clEnqueueSVMUnmap", "event", svm_unmap, {svm}},
        {"clEnqueueSVMMigrateMem",
         "event",
         ENQUEUE(clEnqueueSVMMigrateMem, 1, std::array<const void *, 1>{a.svm()}.data(), nullptr, 0),
         {svm, needs::version(2, 1)}},
        {"clWaitForEvents", "event", [](Supply &a) { return clWaitForEvents(2, a.events()); }},
        {"clEnqueueWaitForEvents", "event", [](Supply &a) { return clEnqueueWaitForEvents(a.queue, 2, a.events()); }},
    };
}

#undef ENQUEUE

/// The calls for which the error is required only of OpenCL 3.1, since older texts do not all name it.
std::vector<Function> newer_functions()
{
    const Need images = needs::images(), compiler = needs::compiler(), newer = needs::version(3, 1);
    return {
        {"clSetKernelArg",
         "buffer",
         [](Supply &a) { return set_argument(a, "global int *", a.buffer()); },
         {newer, compiler}},
        {"clSetKernelArg",
         "image",
         [](Supply &a) { return set_argument(a, "read_only image2d_t", a.image()); },
         {newer, compiler, images}},
        {"clSetKernelArg", "sampler", set_sampler, {newer, compiler, images}},
        {"clCompileProgram", "header", compile, {newer, compiler}},
        {"clLinkProgram", "program", link, {newer, compiler}},
    };
}

auto spoiled_calls()
{
    std::vector<std::tuple<Function, std::string>> rows;
    for (const auto &table : {functions(), newer_functions()})
        for (const Function &function : table)
            for (const std::string &argument : split(function.arguments))
                rows.emplace_back(function, argument);
    return rows;
}

REGISTER_TEST_OVER(foreign_object, row, spoiled_calls(), .spec = "api:shared-opencl-objects",
                   .rule = "A function that is given objects of two contexts returns CL_INVALID_CONTEXT, as its list "
                           "of errors says, and does nothing.")
{
    const auto &[function, argument] = row;
    Supply control(t, "");
    check_status(function.call(control), function.name);
    CL_CHECK(clFinish(t.queue()));

    Errors errors{CL_INVALID_CONTEXT};
    if (function.older_error != CL_INVALID_CONTEXT && t.device().version() < Version{3, 1})
        errors.push_back(function.older_error);
    Supply spoiled(t, argument);
    if (t.expect_status(function.name, function.call(spoiled), errors))
        spoiled.check();
}

} // namespace
} // namespace clconform
