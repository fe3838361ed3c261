// The intercepted functions, with the role of each parameter. `_` is one that no layer looks at. Roles that end in
// `offset`, `origin` or `pitch` are treated alike; `in` and `out` are host data; a range has `dims` dimensions.

#include "layers/core/thunk.hpp"
#include "opencl/extensions/command_buffer_multi_device.hpp"
#include "opencl/extensions/command_buffer_mutable_dispatch.hpp"
#include "opencl/extensions/external_memory.hpp"
#include "opencl/extensions/semaphore.hpp"

#define WAITS " waits wait_list event"
#define SYNCS " syncs sync_list sync_point handle"
#define INFO " param room value size_ret"
#define RANGE " kernel dims global_origin global local"
#define HOST_RECT " origin host_origin region row_pitch slice_pitch host_row_pitch host_slice_pitch"
#define COPY_RECT " src dst src_origin dst_origin region src_row_pitch src_slice_pitch dst_row_pitch dst_slice_pitch"

#define CORE(function, roles)                                                                                          \
    table.function = Thunk<__COUNTER__, std::remove_pointer_t<decltype(table.function)>>::intercept(table.function,    \
                                                                                                    #function, roles)
#define OBJECT(kind, info)                                                                                             \
    CORE(clRetain##kind, "object");                                                                                    \
    CORE(clRelease##kind, "object");                                                                                   \
    CORE(info, "object" INFO)

#define EXTENSION(function, Type, roles)                                                                               \
    if (name == (function))                                                                                            \
    return reinterpret_cast<void *>(                                                                                   \
        Thunk<__COUNTER__, Type>::intercept(reinterpret_cast<Type *>(address), function, roles))
#define RECORDER(recorder, roles)                                                                                      \
    if (revision >= recorder.takes_properties_from)                                                                    \
        EXTENSION(recorder.name, decltype(recorder)::WithProperties, "buffer on properties " roles SYNCS);             \
    EXTENSION(recorder.name, decltype(recorder)::WithoutProperties, "buffer on " roles SYNCS)

namespace clconform::layers {
namespace {

void intercept_objects(cl_icd_dispatch &table)
{
    CORE(clGetPlatformIDs, "capacity _ count_ret");
    CORE(clGetPlatformInfo, "object" INFO);
    CORE(clGetDeviceIDs, "_ _ capacity _ count_ret");
    CORE(clCreateSubDevices, "_ partition capacity created count_ret");
    OBJECT(Device, clGetDeviceInfo);
    CORE(clGetDeviceAndHostTimer, "_ device_time host_time");
    CORE(clGetHostTimer, "_ host_time");
    CORE(clGetExtensionFunctionAddress, "function_name");
    CORE(clGetExtensionFunctionAddressForPlatform, "_ function_name");

    CORE(clCreateContext, "properties _ _ _ _ errcode");
    CORE(clCreateContextFromType, "properties _ _ _ errcode");
    OBJECT(Context, clGetContextInfo);
    CORE(clSetContextDestructorCallback, "object callback user_data");

    CORE(clCreateCommandQueue, "context _ properties errcode");
    CORE(clCreateCommandQueueWithProperties, "context _ properties errcode");
    OBJECT(CommandQueue, clGetCommandQueueInfo);
    CORE(clSetCommandQueueProperty, "object _ _ _");
    CORE(clSetDefaultDeviceCommandQueue, "_ _ _");
    CORE(clFlush, "queue");
    CORE(clFinish, "queue");

    CORE(clCreateUserEvent, "context errcode");
    OBJECT(Event, clGetEventInfo);
    CORE(clGetEventProfilingInfo, "object" INFO);
    CORE(clSetUserEventStatus, "object execution_status");
    CORE(clSetEventCallback, "object _ callback user_data");
    CORE(clWaitForEvents, "waits wait_list");
}

void intercept_memory(cl_icd_dispatch &table)
{
    CORE(clCreateBuffer, "context flags size host errcode");
    CORE(clCreateBufferWithProperties, "context properties flags size host errcode");
    CORE(clCreateSubBuffer, "mem flags _ sub_region errcode");
    CORE(clCreateImage, "context flags format description host errcode");
    CORE(clCreateImageWithProperties, "context properties flags format description host errcode");
    CORE(clCreateImage2D, "context flags format _ _ row_pitch host errcode");
    CORE(clCreateImage3D, "context flags format _ _ depth row_pitch slice_pitch host errcode");
    CORE(clCreatePipe, "context _ _ _ _ errcode");
    OBJECT(MemObject, clGetMemObjectInfo);
    CORE(clGetImageInfo, "object" INFO);
    CORE(clGetPipeInfo, "object" INFO);
    CORE(clGetSupportedImageFormats, "context _ _ capacity formats count_ret");
    CORE(clSetMemObjectDestructorCallback, "object callback user_data");
    CORE(clSVMAlloc, "context svm_flags bytes alignment");
    CORE(clSVMFree, "context object");

    CORE(clCreateSampler, "context normalized addressing filter errcode");
    CORE(clCreateSamplerWithProperties, "context properties errcode");
    OBJECT(Sampler, clGetSamplerInfo);
}

void intercept_programs(cl_icd_dispatch &table)
{
    CORE(clCreateProgramWithSource, "context string_count strings lengths errcode");
    CORE(clCreateProgramWithBinary, "context device_count _ _ _ binary_status errcode");
    CORE(clCreateProgramWithBuiltInKernels, "context _ _ _ errcode");
    CORE(clCreateProgramWithIL, "context _ _ errcode");
    OBJECT(Program, clGetProgramInfo);
    CORE(clBuildProgram, "object device_count devices options callback user_data");
    CORE(clCompileProgram, "object device_count devices options header_count headers _ callback user_data");
    CORE(clLinkProgram, "context device_count devices options input_count _ callback user_data errcode");
    CORE(clGetProgramBuildInfo, "object _" INFO);
    CORE(clSetProgramReleaseCallback, "object callback user_data");
    CORE(clSetProgramSpecializationConstant, "object index constant_size constant");
    CORE(clUnloadPlatformCompiler, "_");
    CORE(clUnloadCompiler, "");

    CORE(clCreateKernel, "_ _ errcode");
    CORE(clCreateKernelsInProgram, "_ capacity created count_ret");
    CORE(clCloneKernel, "original errcode");
    OBJECT(Kernel, clGetKernelInfo);
    CORE(clGetKernelArgInfo, "object index" INFO);
    CORE(clGetKernelWorkGroupInfo, "object _" INFO);
    CORE(clGetKernelSubGroupInfo, "object _ param _ question room value size_ret");
    CORE(clSetKernelArg, "object index argument_size argument");
    CORE(clSetKernelArgSVMPointer, "object index svm_pointer");
    CORE(clSetKernelExecInfo, "object _ _ _");
}

void intercept_commands(cl_icd_dispatch &table)
{
    CORE(clEnqueueReadBuffer, "queue src blocking offset size out" WAITS);
    CORE(clEnqueueWriteBuffer, "queue dst blocking offset size in" WAITS);
    CORE(clEnqueueCopyBuffer, "queue src dst src_offset offset size" WAITS);
    CORE(clEnqueueFillBuffer, "queue dst pattern pattern_size offset size" WAITS);
    CORE(clEnqueueReadBufferRect, "queue src blocking" HOST_RECT " out" WAITS);
    CORE(clEnqueueWriteBufferRect, "queue dst blocking" HOST_RECT " in" WAITS);
    CORE(clEnqueueCopyBufferRect, "queue" COPY_RECT WAITS);
    CORE(clEnqueueReadImage, "queue image blocking origin region row_pitch slice_pitch out" WAITS);
    CORE(clEnqueueWriteImage, "queue image blocking origin region row_pitch slice_pitch in" WAITS);
    CORE(clEnqueueCopyImage, "queue src image src_origin dst_origin region" WAITS);
    CORE(clEnqueueCopyImageToBuffer, "queue image dst origin region offset" WAITS);
    CORE(clEnqueueCopyBufferToImage, "queue src image offset origin region" WAITS);
    CORE(clEnqueueFillImage, "queue image colour origin region" WAITS);
    CORE(clEnqueueMapBuffer, "queue mem blocking map_flags offset size" WAITS " errcode");
    CORE(clEnqueueMapImage, "queue image blocking map_flags origin region row_ret slice_ret" WAITS " errcode");
    CORE(clEnqueueUnmapMemObject, "queue mem mapped" WAITS);
    CORE(clEnqueueMigrateMemObjects, "queue moved_count moved migration_flags" WAITS);

    CORE(clEnqueueSVMFree, "queue freed_count freed free_callback user_data" WAITS);
    CORE(clEnqueueSVMMemcpy, "queue blocking svm_dst svm_src size" WAITS);
    CORE(clEnqueueSVMMemFill, "queue svm_dst pattern pattern_size size" WAITS);
    CORE(clEnqueueSVMMap, "queue blocking map_flags _ _" WAITS);
    CORE(clEnqueueSVMUnmap, "queue _" WAITS);
    CORE(clEnqueueSVMMigrateMem, "queue moved_count moved _ migration_flags" WAITS);

    CORE(clEnqueueNDRangeKernel, "queue" RANGE WAITS);
    CORE(clEnqueueTask, "queue kernel" WAITS);
    CORE(clEnqueueNativeKernel, "queue kernel _ _ _ _ _" WAITS);
    CORE(clEnqueueMarkerWithWaitList, "queue" WAITS);
    CORE(clEnqueueBarrierWithWaitList, "queue" WAITS);
    CORE(clEnqueueMarker, "queue event");
    CORE(clEnqueueBarrier, "queue");
    CORE(clEnqueueWaitForEvents, "queue waits wait_list");
}

/// The signatures of an extension's functions depend on this.
Version revision_of(cl_platform_id platform, std::string_view extension)
{
    std::array<cl_name_version, 512> all{};
    std::array<cl_device_id, 64> devices{};
    below().clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, devices.size(), devices.data(), nullptr);
    for (cl_device_id device : devices)
        if (device != nullptr && below().clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, sizeof all,
                                                         all.data(), nullptr) == CL_SUCCESS)
            for (const cl_name_version &one : all)
                if (extension == one.name)
                    return Version::unpack(one.version);
    return {};
}

void *intercept_recorder(Version revision, std::string_view name, void *address)
{
    using namespace command_buffer;
    RECORDER(kBarrier, "");
    RECORDER(kCopyBuffer, "src dst src_offset offset size");
    RECORDER(kCopyBufferRect, COPY_RECT);
    RECORDER(kCopyBufferToImage, "src image offset origin region");
    RECORDER(kCopyImage, "src image src_origin dst_origin region");
    RECORDER(kCopyImageToBuffer, "image dst origin region offset");
    RECORDER(kFillBuffer, "dst pattern pattern_size offset size");
    RECORDER(kFillImage, "image colour origin region");
    RECORDER(kNDRangeKernel, RANGE);
    RECORDER(kSvmMemcpy, "svm_dst svm_src size");
    RECORDER(kSvmMemFill, "svm_dst pattern pattern_size size");
    return address;
}

} // namespace

void intercept_core_functions(cl_icd_dispatch &table)
{
    intercept_objects(table);
    intercept_memory(table);
    intercept_programs(table);
    intercept_commands(table);
}

void *intercept_extension_function(cl_platform_id platform, std::string_view name, void *address)
{
    namespace commands = command_buffer;
    namespace updates = command_buffer::mutable_dispatch;
    if (name.starts_with("clCommand")) {
        const Version revision = revision_of(platform, commands::kExtension);
        // A barrier stands in for a dropped command, whether or not the program ever asks for it.
        const char *const barrier = commands::kBarrier.name;
        intercept_recorder(revision, barrier, below().clGetExtensionFunctionAddressForPlatform(platform, barrier));
        return intercept_recorder(revision, name, address);
    }

    // The loaders that we build against have no entry for OpenCL 3.1's function.
    using Suggest = cl_int CL_API_CALL(cl_command_queue, cl_kernel, cl_uint, const size_t *, const size_t *, size_t *);
    EXTENSION("clGetKernelSuggestedLocalWorkSize", Suggest, "_ _ _ _ _ suggested");
    EXTENSION("clGetKernelSuggestedLocalWorkSizeKHR", Suggest, "_ _ _ _ _ suggested");
    EXTENSION("clCreateProgramWithILKHR", decltype(clCreateProgramWithIL), "context _ _ errcode");
    EXTENSION("clCreateCommandQueueWithPropertiesKHR", decltype(clCreateCommandQueueWithProperties),
              "context _ properties errcode");
    EXTENSION("clGetKernelSubGroupInfoKHR", decltype(clGetKernelSubGroupInfo),
              "object _ param _ question room value size_ret");

    EXTENSION("clCreateCommandBufferKHR", commands::Create, "queue_count queues properties errcode");
    EXTENSION("clFinalizeCommandBufferKHR", commands::Finalize, "object");
    EXTENSION("clRetainCommandBufferKHR", commands::Retain, "object");
    EXTENSION("clReleaseCommandBufferKHR", commands::Release, "object");
    EXTENSION("clEnqueueCommandBufferKHR", commands::Enqueue, "queue_count queues buffer" WAITS);
    EXTENSION("clGetCommandBufferInfoKHR", commands::GetInfo, "object" INFO);
    EXTENSION("clRemapCommandBufferKHR", commands::multi_device::Remap,
              "buffer _ queue_count queues handle_count handles handles_ret errcode");
    EXTENSION("clGetMutableCommandInfoKHR", updates::GetCommandInfo, "object" INFO);
    constexpr std::string_view kUpdate = "clUpdateMutableCommandsKHR";
    if (name == kUpdate && revision_of(platform, updates::kExtension) >= updates::revision::kConfigArrays)
        EXTENSION(kUpdate, updates::Update, "object config_count _ configs");
    EXTENSION(kUpdate, updates::chained::Update, "object _");

    EXTENSION(semaphore::kCreateName, semaphore::Create, "context properties errcode");
    EXTENSION(semaphore::kWaitName, semaphore::Enqueue, "queue item_count _ _" WAITS);
    EXTENSION(semaphore::kSignalName, semaphore::Enqueue, "queue item_count _ _" WAITS);
    EXTENSION(semaphore::kRetainName, semaphore::RetainOrRelease, "object");
    EXTENSION(semaphore::kReleaseName, semaphore::RetainOrRelease, "object");
    EXTENSION(semaphore::kGetInfoName, semaphore::GetInfo, "object" INFO);
    // The handle is left alone: given a wrong one, a test would close some other descriptor of the process.
    EXTENSION(semaphore::kGetHandleName, semaphore::GetHandle, "object _ param room _ size_ret");
    EXTENSION(semaphore::kReImportName, semaphore::ReImport, "object _ _");
    EXTENSION(external_memory::kAcquireName, external_memory::Enqueue, "queue _ _" WAITS);
    EXTENSION(external_memory::kReleaseName, external_memory::Enqueue, "queue _ _" WAITS);
    return address;
}

} // namespace clconform::layers
