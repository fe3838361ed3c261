#include "harness/enqueue_functions.hpp"

#include "harness/claims.hpp"
#include "harness/hold.hpp"

#include <algorithm>
#include <atomic>

namespace clconform::enqueues {
namespace {

constexpr size_t kBytes = Supply::kBytes, kOne = 1;
constexpr size_t kOrigin[] = {0, 0, 0}, kRow[] = {kBytes, 1, 1}, kTexels[] = {kBytes / 4, 1, 1};
constexpr cl_uchar kFill = 0x5A;
constexpr cl_uint kFillColor[] = {kFill, kFill, kFill, kFill};

// The queue, the arguments in the middle, the wait list and the event. What the arguments refer to outlives the call.
#define ENQUEUE(function, ...)                                                                                         \
    [&](const Submission &s) { return function(s.queue __VA_OPT__(, ) __VA_ARGS__, s.count, s.list, s.event); }

std::function<void()> copies(const ModelObject &from, const ModelObject &to)
{
    return [&] { std::ranges::copy(from.expected, to.expected.begin()); };
}

std::function<void()> fills(const ModelObject &to)
{
    return [&] { std::ranges::fill(to.expected, std::byte{kFill}); };
}

void increment(std::byte &byte) { byte = static_cast<std::byte>(std::to_integer<int>(byte) + 1); }

std::function<void()> increments(const ModelObject &to)
{
    return [&] { increment(to.expected[0]); };
}

// A command that copies one whole object, `from`, to another, `to`.
#define COPY(source, target, function, ...)                                                                            \
    [](Supply &a) {                                                                                                    \
        const auto &from = a.source;                                                                                   \
        const auto &to = a.target;                                                                                     \
        return Command{ENQUEUE(function, __VA_ARGS__), copies(from, to)};                                              \
    }

#define FILL(target, function, ...)                                                                                    \
    [](Supply &a) {                                                                                                    \
        const auto &to = a.target;                                                                                     \
        return Command{ENQUEUE(function, __VA_ARGS__), fills(to)};                                                     \
    }

/// `map` returns the pointer and sets the status.
Command mapping(Supply &a, const ModelMemory &object, std::function<void *(const Submission &, cl_int *)> map)
{
    void *&mapped = a.t.keep<void *>(nullptr);
    const auto enqueue = [&mapped, map = std::move(map)](const Submission &s) {
        cl_int status = kStatusUnset;
        mapped = map(s, &status);
        return status;
    };
    const auto settle = [&](bool has_run) {
        if (!a.t.expect((mapped != nullptr) == has_run, "the map returned {}", mapped) || !has_run)
            return;
        a.t.expect_bytes("the mapped " + object.name, {static_cast<std::byte *>(mapped), kBytes}, object.expected);
        CL_CHECK(clEnqueueUnmapMemObject(a.t.queue(), object, mapped, 0, nullptr, nullptr));
    };
    return {.enqueue = enqueue, .settle = settle};
}

Command map_buffer(Supply &a)
{
    const ModelBuffer &buffer = a.buffer();
    return mapping(a, buffer, [&](const Submission &s, cl_int *status) {
        return clEnqueueMapBuffer(s.queue, buffer, s.blocking, CL_MAP_READ, 0, kBytes, s.count, s.list, s.event,
                                  status);
    });
}

Command map_image(Supply &a)
{
    const ModelImage &image = a.image();
    return mapping(a, image, [&](const Submission &s, cl_int *status) {
        size_t pitch = 0;
        return clEnqueueMapImage(s.queue, image, s.blocking, CL_MAP_READ, kOrigin, kTexels, &pitch, nullptr, s.count,
                                 s.list, s.event, status);
    });
}

void fill_mapped(const ModelObject &object, void *mapped)
{
    std::memset(mapped, kFill, kBytes);
    fills(object)();
}

Command unmap(Supply &a)
{
    const ModelBuffer &buffer = a.model("buffer").buffer(kBytes);
    cl_command_queue own = a.model("buffer").queue();
    void *const &mapped =
        a.t.keep(CL_RESULT(clEnqueueMapBuffer, own, buffer, CL_TRUE, CL_MAP_WRITE, 0, kBytes, 0, nullptr, nullptr));
    fill_mapped(buffer, mapped);
    const auto settle = [&, own](bool has_run) {
        if (!has_run)
            CL_CHECK(clEnqueueUnmapMemObject(own, buffer, mapped, 0, nullptr, nullptr));
    };
    return {.enqueue = ENQUEUE(clEnqueueUnmapMemObject, buffer, mapped), .settle = settle};
}

Command migrate(Supply &a)
{
    const ModelBuffer &first = a.buffer("first"), &second = a.buffer("second");
    // Unlike a wait list, the list of what migrates is not said to be free for reuse when the call returns.
    const auto &objects = a.t.keep(std::array{first.memory, second.memory});
    return {ENQUEUE(clEnqueueMigrateMemObjects, 2, objects.data(), 0)};
}

Command svm_map(Supply &a)
{
    const ModelPointer &svm = a.svm();
    const auto settle = [&](bool has_run) {
        if (!has_run)
            return;
        a.t.expect_bytes("the mapped " + svm.name, {svm.address, kBytes}, svm.expected);
        CL_CHECK(clEnqueueSVMUnmap(a.t.queue(), svm.address, 0, nullptr, nullptr));
    };
    return {.enqueue = ENQUEUE(clEnqueueSVMMap, s.blocking, CL_MAP_READ, svm.address, kBytes), .settle = settle};
}

Command svm_unmap(Supply &a)
{
    const ModelPointer &svm = a.model("svm").svm(kBytes);
    CL_CHECK(clEnqueueSVMMap(a.t.queue(), CL_TRUE, CL_MAP_WRITE, svm.address, kBytes, 0, nullptr, nullptr));
    fill_mapped(svm, svm.address);
    const auto settle = [&](bool has_run) {
        if (!has_run)
            CL_CHECK(clEnqueueSVMUnmap(a.t.queue(), svm.address, 0, nullptr, nullptr));
    };
    return {.enqueue = ENQUEUE(clEnqueueSVMUnmap, svm.address), .settle = settle};
}

Command svm_migrate(Supply &a)
{
    const void *&address = a.t.keep<const void *>(a.svm().address);
    return {ENQUEUE(clEnqueueSVMMigrateMem, 1, &address, nullptr, 0)};
}

/// It leaves the memory to the case.
void CL_CALLBACK count_free(cl_command_queue, cl_uint, void **, void *calls)
{
    ++*static_cast<std::atomic_int *>(calls);
}

Command svm_free(Supply &a)
{
    void *&address = a.t.keep<void *>(a.t.svm_memory(kBytes).data());
    std::atomic_int &calls = *a.t.keep(std::make_unique<std::atomic_int>());
    const auto settle = [&](bool has_run) {
        promptly([&] { return !has_run || calls > 0; });
        a.t.expect_equal("the calls of the function that frees", calls.load(), has_run ? 1 : 0);
    };
    return {.enqueue = ENQUEUE(clEnqueueSVMFree, 1, &address, count_free, &calls), .settle = settle};
}

/// The commands of a case share one kernel, so each sets the argument just before its call.
Command launching(Supply &a, cl_int (*launch)(cl_kernel, const Submission &))
{
    cl_kernel kernel = a.kernel();
    const ModelBuffer &buffer = a.buffer("kernel");
    const auto enqueue = [=, &buffer](const Submission &s) {
        set_arguments(kernel, {buffer});
        return launch(kernel, s);
    };
    return {enqueue, increments(buffer)};
}

Command nd_range(Supply &a)
{
    return launching(a, [](cl_kernel kernel, const Submission &s) {
        return clEnqueueNDRangeKernel(s.queue, kernel, 1, nullptr, &kOne, nullptr, s.count, s.list, s.event);
    });
}

Command task(Supply &a)
{
    return launching(a, [](cl_kernel kernel, const Submission &s) {
        return clEnqueueTask(s.queue, kernel, s.count, s.list, s.event);
    });
}

void CL_CALLBACK increment_natively(void *arguments)
{
    std::byte *byte = nullptr;
    std::memcpy(static_cast<void *>(&byte), arguments, sizeof byte);
    increment(*byte);
}

Command native_kernel(Supply &a)
{
    const ModelPointer &host = a.host();
    std::byte *&argument = a.t.keep(host.address);
    return {ENQUEUE(clEnqueueNativeKernel, increment_natively, &argument, sizeof argument, 0, nullptr, nullptr),
            increments(host)};
}

constexpr unsigned kUsual = Function::kUsual, kMayBlock = kUsual | Function::kBlocking;

std::vector<Function> buffer_functions()
{
    const Needs nothing;
    return {
        {"clEnqueueReadBuffer", CL_COMMAND_READ_BUFFER, "buffer", kMayBlock, nothing,
         COPY(buffer(), host(), clEnqueueReadBuffer, from, s.blocking, 0, kBytes, to.address)},
        {"clEnqueueWriteBuffer", CL_COMMAND_WRITE_BUFFER, "buffer", kMayBlock, nothing,
         COPY(host(), buffer(), clEnqueueWriteBuffer, to, s.blocking, 0, kBytes, from.address)},
        {"clEnqueueReadBufferRect", CL_COMMAND_READ_BUFFER_RECT, "buffer", kMayBlock, nothing,
         COPY(buffer(), host(), clEnqueueReadBufferRect, from, s.blocking, kOrigin, kOrigin, kRow, 0, 0, 0, 0,
              to.address)},
        {"clEnqueueWriteBufferRect", CL_COMMAND_WRITE_BUFFER_RECT, "buffer", kMayBlock, nothing,
         COPY(host(), buffer(), clEnqueueWriteBufferRect, to, s.blocking, kOrigin, kOrigin, kRow, 0, 0, 0, 0,
              from.address)},
        {"clEnqueueCopyBuffer", CL_COMMAND_COPY_BUFFER, "from to", kUsual, nothing,
         COPY(buffer("from"), buffer("to"), clEnqueueCopyBuffer, from, to, 0, 0, kBytes)},
        {"clEnqueueCopyBufferRect", CL_COMMAND_COPY_BUFFER_RECT, "from to", kUsual, nothing,
         COPY(buffer("from"), buffer("to"), clEnqueueCopyBufferRect, from, to, kOrigin, kOrigin, kRow, 0, 0, 0, 0)},
        {"clEnqueueFillBuffer", CL_COMMAND_FILL_BUFFER, "buffer", kUsual, nothing,
         FILL(buffer(), clEnqueueFillBuffer, to, &kFill, 1, 0, kBytes)},
        {"clEnqueueMapBuffer", CL_COMMAND_MAP_BUFFER, "buffer", kMayBlock, nothing, map_buffer},
        {"clEnqueueUnmapMemObject", CL_COMMAND_UNMAP_MEM_OBJECT, "buffer", kUsual, nothing, unmap},
        {"clEnqueueMigrateMemObjects", CL_COMMAND_MIGRATE_MEM_OBJECTS, "first second", kUsual, nothing, migrate},
    };
}

std::vector<Function> image_functions()
{
    const Needs images{needs::images()};
    return {
        {"clEnqueueReadImage", CL_COMMAND_READ_IMAGE, "image", kMayBlock, images,
         COPY(image(), host(), clEnqueueReadImage, from, s.blocking, kOrigin, kTexels, 0, 0, to.address)},
        {"clEnqueueWriteImage", CL_COMMAND_WRITE_IMAGE, "image", kMayBlock, images,
         COPY(host(), image(), clEnqueueWriteImage, to, s.blocking, kOrigin, kTexels, 0, 0, from.address)},
        {"clEnqueueCopyImage", CL_COMMAND_COPY_IMAGE, "from to", kUsual, images,
         COPY(image("from"), image("to"), clEnqueueCopyImage, from, to, kOrigin, kOrigin, kTexels)},
        {"clEnqueueFillImage", CL_COMMAND_FILL_IMAGE, "image", kUsual, images,
         FILL(image(), clEnqueueFillImage, to, kFillColor, kOrigin, kTexels)},
        {"clEnqueueCopyImageToBuffer", CL_COMMAND_COPY_IMAGE_TO_BUFFER, "image buffer", kUsual, images,
         COPY(image(), buffer(), clEnqueueCopyImageToBuffer, from, to, kOrigin, kTexels, 0)},
        {"clEnqueueCopyBufferToImage", CL_COMMAND_COPY_BUFFER_TO_IMAGE, "buffer image", kUsual, images,
         COPY(buffer(), image(), clEnqueueCopyBufferToImage, from, to, 0, kOrigin, kTexels)},
        {"clEnqueueMapImage", CL_COMMAND_MAP_IMAGE, "image", kMayBlock, images, map_image},
    };
}

std::vector<Function> svm_functions()
{
    const Needs svm{needs::svm()}, migration{needs::svm(), needs::version(2, 1)};
    return {
        {"clEnqueueSVMMemcpy", CL_COMMAND_SVM_MEMCPY, "", kMayBlock, svm,
         COPY(svm(), host(), clEnqueueSVMMemcpy, s.blocking, to.address, from.address, kBytes)},
        {"clEnqueueSVMMemFill", CL_COMMAND_SVM_MEMFILL, "", kUsual, svm,
         FILL(svm(), clEnqueueSVMMemFill, to.address, &kFill, 1, kBytes)},
        {"clEnqueueSVMMap", CL_COMMAND_SVM_MAP, "", kMayBlock, svm, svm_map},
        {"clEnqueueSVMUnmap", CL_COMMAND_SVM_UNMAP, "", kUsual, svm, svm_unmap},
        {"clEnqueueSVMMigrateMem", CL_COMMAND_SVM_MIGRATE_MEM, "", kUsual, migration, svm_migrate},
        {"clEnqueueSVMFree", CL_COMMAND_SVM_FREE, "", kUsual, svm, svm_free},
    };
}

std::vector<Function> kernel_functions()
{
    const Needs compiler{needs::compiler()}, native{needs::native_kernels()};
    return {
        {"clEnqueueNDRangeKernel", CL_COMMAND_NDRANGE_KERNEL, "kernel", kUsual, compiler, nd_range},
        {"clEnqueueTask", CL_COMMAND_TASK, "kernel", kUsual, compiler, task},
        {"clEnqueueNativeKernel", CL_COMMAND_NATIVE_KERNEL, "", kUsual, native, native_kernel},
    };
}

// A command without objects.
#define BARE(call) [](Supply &) { return Command{[](const Submission &s) { return call; }}; }

std::vector<Function> ordering_functions()
{
    const Needs nothing;
    return {
        {"clEnqueueMarkerWithWaitList", CL_COMMAND_MARKER, "", kUsual, nothing,
         BARE(clEnqueueMarkerWithWaitList(s.queue, s.count, s.list, s.event))},
        {"clEnqueueBarrierWithWaitList", CL_COMMAND_BARRIER, "", kUsual, nothing,
         BARE(clEnqueueBarrierWithWaitList(s.queue, s.count, s.list, s.event))},
        {"clEnqueueMarker", CL_COMMAND_MARKER, "", Function::kEvent, nothing, BARE(clEnqueueMarker(s.queue, s.event))},
        {"clEnqueueBarrier", CL_COMMAND_BARRIER, "", Function::kNone, nothing, BARE(clEnqueueBarrier(s.queue))},
        {"clEnqueueWaitForEvents", CL_COMMAND_BARRIER, "", Function::kWaitList, nothing,
         BARE(clEnqueueWaitForEvents(s.queue, s.count, s.list))},
    };
}

} // namespace

std::vector<Function> functions(unsigned parameters)
{
    std::vector<Function> rows;
    for (const auto table : {buffer_functions, image_functions, svm_functions, kernel_functions, ordering_functions})
        for (Function &function : table())
            if (function.has(parameters))
                rows.push_back(std::move(function));
    return rows;
}

Errors foreign_errors(const Function &function, const Device &device)
{
    // Their lists of errors gained CL_INVALID_CONTEXT in OpenCL 3.1.
    if (std::string_view(function.name).ends_with("WithWaitList") && device.version() < Version{3, 1})
        return {CL_INVALID_CONTEXT, CL_INVALID_EVENT_WAIT_LIST};
    return {CL_INVALID_CONTEXT};
}

} // namespace clconform::enqueues
