// What each call must do on a device that lacks an optional feature.

#include "harness/claims.hpp"
#include "harness/image_format.hpp"
#include "harness/limits.hpp"
#include "queries/objects.hpp"
#include "queries/subject.hpp"

namespace clconform::queries {
namespace {

const Errors kUnsupported{CL_INVALID_OPERATION};

void svm_allocation(Test &t)
{
    t.expect(clSVMAlloc(t.context(), CL_MEM_READ_WRITE, 64, 0) == nullptr, "clSVMAlloc returned memory");
    const std::span<std::byte> memory = t.host_memory(64);
    const Bytes before(memory.begin(), memory.end());
    clSVMFree(t.context(), memory.data());
    t.expect_bytes("the memory that clSVMFree was given", memory, before);
}

void svm_commands(Test &t)
{
    constexpr size_t kSize = 64;
    void *to = t.host_memory(kSize).data();
    const void *from = t.host_memory(kSize).data();
    const cl_command_queue queue = t.queue();
    const auto keep = [](cl_command_queue, cl_uint, void **, void *) {};
    CL_EXPECT(t, clEnqueueSVMMemcpy(queue, CL_TRUE, to, from, kSize, 0, nullptr, nullptr), kUnsupported);
    CL_EXPECT(t, clEnqueueSVMMemFill(queue, to, from, 4, kSize, 0, nullptr, nullptr), kUnsupported);
    CL_EXPECT(t, clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, to, kSize, 0, nullptr, nullptr), kUnsupported);
    CL_EXPECT(t, clEnqueueSVMUnmap(queue, to, 0, nullptr, nullptr), kUnsupported);
    CL_EXPECT(t, clEnqueueSVMMigrateMem(queue, 1, &from, nullptr, 0, 0, nullptr, nullptr), kUnsupported);
    CL_EXPECT(t, clEnqueueSVMFree(queue, 1, &to, keep, nullptr, 0, nullptr, nullptr), kUnsupported);
}

void svm_arguments(Test &t)
{
    const cl_kernel kernel = shared_kernel(t);
    const void *const pointer = t.host_memory(64).data();
    CL_EXPECT(t, clSetKernelArgSVMPointer(kernel, 0, pointer), kUnsupported);
    CL_EXPECT(t, clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof pointer, &pointer), kUnsupported);
}

void default_device_queue(Test &t)
{
    cl_command_queue queue = t.queue();
    const cl_queue_properties on_device[] = {CL_QUEUE_PROPERTIES,
                                             CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    if (claims::device_queues(t.device()))
        queue = t.keep(CL_CREATE(clCreateCommandQueueWithProperties, t.context(), t.device().id(), on_device));
    CL_EXPECT(t, clSetDefaultDeviceCommandQueue(t.context(), t.device().id(), queue), kUnsupported);
}

void completion_time(Test &t)
{
    const cl_event event = write_event(t, t.new_queue(CL_QUEUE_PROFILING_ENABLE));
    t.expect_equal("CL_PROFILING_COMMAND_COMPLETE",
                   CL_QUERY(cl_ulong, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_COMPLETE),
                   CL_QUERY(cl_ulong, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END));
}

void pipe(Test &t) { CL_EXPECT_REJECTED(t, kUnsupported, clCreatePipe, t.context(), 0, 4, 4, nullptr); }

void non_uniform_launch(Test &t)
{
    const cl_kernel kernel = shared_kernel(t);
    if (item_limits(t.device()).front() < 2)
        t.skip("needs work-groups of two items");
    const size_t global = 3, local = 2;
    set_arguments(kernel, {any_buffer(t)});
    CL_EXPECT(t, clEnqueueNDRangeKernel(t.queue(), kernel, 1, nullptr, &global, &local, 0, nullptr, nullptr),
              {CL_INVALID_WORK_GROUP_SIZE});
}

void expect_no_formats(Test &t, const ImageType &type, cl_mem_flags flags)
{
    t.expect_equal(fmt::format("the number of {} formats for the flags {:#x}", type.name, flags),
                   listed_formats(t.context(), type.type, flags).size(), 0);
}

void read_write_formats(Test &t)
{
    for (const ImageType &type : kImageTypes)
        expect_no_formats(t, type, CL_MEM_KERNEL_READ_AND_WRITE);
}

void writable_3d_formats(Test &t)
{
    for (const cl_mem_flags flags : {CL_MEM_WRITE_ONLY, CL_MEM_READ_WRITE, CL_MEM_KERNEL_READ_AND_WRITE})
        expect_no_formats(t, image_type(CL_MEM_OBJECT_IMAGE3D), flags);
}

void expect_no_image(Test &t, cl_mem buffer)
{
    const cl_image_format format = ImageFormat{}.raw();
    cl_image_desc descriptor = ImageShape{CL_MEM_OBJECT_IMAGE2D, {16, 1, 1}}.descriptor();
    descriptor.buffer = buffer;
    CL_EXPECT_REJECTED(t, kUnsupported, clCreateImage, t.context(), 0, &format, &descriptor, nullptr);
    CL_EXPECT_REJECTED(t, kUnsupported, clCreateImageWithProperties, t.context(), nullptr, 0, &format, &descriptor,
                       nullptr);
}

void sampler(Test &t)
{
    CL_EXPECT_REJECTED(t, kUnsupported, clCreateSampler, t.context(), CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST);
    CL_EXPECT_REJECTED(t, kUnsupported, clCreateSamplerWithProperties, t.context(), nullptr);
}

void timers(Test &t)
{
    cl_ulong on_device = 0, on_host = 0;
    CL_EXPECT(t, clGetHostTimer(t.device().id(), &on_host), kUnsupported);
    CL_EXPECT(t, clGetDeviceAndHostTimer(t.device().id(), &on_device, &on_host), kUnsupported);
}

void intermediate_language(Test &t)
{
    // A SPIR-V 1.0 module with only its capabilities and its memory model.
    const cl_uint addressing = t.device().info<cl_uint>(CL_DEVICE_ADDRESS_BITS) / 32;
    const cl_uint module[] = {0x07230203, 0x00010000, 0,          1, 0,          0x00020011, 4,
                              0x00020011, 5,          0x00020011, 6, 0x0003000E, addressing, 2};
    CL_EXPECT_REJECTED(t, kUnsupported, clCreateProgramWithIL, t.context(), module, sizeof module);
}

void specialization(Test &t)
{
    const cl_uint value = 1;
    CL_EXPECT(t, clSetProgramSpecializationConstant(source_program(t), 0, sizeof value, &value), kUnsupported);
}

void sub_group_query(Test &t)
{
    const Ask ask = sub_group_asker(shared_kernel(t), t.device().id());
    size_t value = 0;
    for (const cl_uint name : {CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, CL_KERNEL_MAX_NUM_SUB_GROUPS})
        t.expect_status("clGetKernelSubGroupInfo", ask(name, sizeof value, &value, nullptr), kUnsupported);
}

void release_callback(Test &t)
{
    CL_EXPECT(t, clSetProgramReleaseCallback(source_program(t), [](cl_program, void *) {}, nullptr), kUnsupported);
}

void build(Test &t)
{
    const cl_program program = source_program(t);
    CL_EXPECT(t, clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), {CL_COMPILER_NOT_AVAILABLE});
    CL_EXPECT(t, clCompileProgram(program, 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr),
              {CL_COMPILER_NOT_AVAILABLE});
}

void link(Test &t)
{
    // Without a linker there is no compiler either, so the input cannot be a compiled one, which is the other error.
    const Errors errors{CL_LINKER_NOT_AVAILABLE, CL_INVALID_OPERATION};
    const cl_program input = source_program(t);
    CL_EXPECT_REJECTED(t, errors, clLinkProgram, t.context(), 0, nullptr, "", 1, &input, nullptr, nullptr);
}

Need lacks(const char *feature, claims::Claim claim)
{
    return needs::that(fmt::format("a device without {}", feature),
                       [claim](const Device &device) { return !claim(device); });
}

struct Absence {
    const char *name;
    void (*expect)(Test &);
    Needs needs;
};

std::vector<Absence> absences()
{
    const Need svm = lacks("SVM", claims::svm), images = lacks("images", claims::images);
    const Need languages = lacks("intermediate languages", claims::intermediate_languages);
    return {
        {"svm/allocation", svm_allocation, {svm}},
        {"svm/commands", svm_commands, {svm}},
        {"svm/arguments", svm_arguments, {svm}},
        {"device_enqueue/default_queue",
         default_device_queue,
         {lacks("a replaceable default queue", claims::replaceable_device_queue)}},
        {"device_enqueue/completion_time", completion_time, {lacks("device queues", claims::device_queues)}},
        {"pipes", pipe, {lacks("pipes", claims::pipes)}},
        {"non_uniform_groups", non_uniform_launch, {lacks("non-uniform work-groups", claims::non_uniform_groups)}},
        {"images/image", [](Test &t) { expect_no_image(t, nullptr); }, {images}},
        {"images/sampler", sampler, {images}},
        {"read_write_images", read_write_formats, {lacks("read-write images", claims::read_write_images)}},
        {"3d_image_writes", writable_3d_formats, {lacks("writes to 3D images", claims::image_3d_writes)}},
        {"2d_image_from_buffer",
         [](Test &t) { expect_no_image(t, any_buffer(t)); },
         {lacks("2D images from buffers", claims::image_2d_from_buffer)}},
        {"timers", timers, {lacks("timer synchronization", claims::timers)}},
        {"intermediate_languages/program", intermediate_language, {languages}},
        {"intermediate_languages/specialization", specialization, {languages}},
        {"sub_groups", sub_group_query, {lacks("sub-groups", claims::sub_groups)}},
        {"program_destructors", release_callback, {}},
        {"compiler", build, {lacks("a compiler", claims::compiler)}},
        {"linker", link, {lacks("a linker", claims::linker)}},
    };
}

REGISTER_TEST_OVER(feature_absent, absence, absences(), .spec = "api:opencl-3.0-backwards-compatibility",
                   .rule = "Without an optional feature, its calls give the listed error and its lists are empty.",
                   .needs = {needs::version(3, 0)})
{
    absence.expect(t);
}

} // namespace
} // namespace clconform::queries
