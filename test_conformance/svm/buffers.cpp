// Buffer objects whose storage is an SVM allocation.

#include "harness/limits.hpp"
#include "harness/memory_samples.hpp"
#include "space.hpp"

namespace clconform::svm {
namespace {

constexpr size_t kBytes = 4096;

bool uses_svm(cl_mem buffer)
{
    return CL_QUERY(cl_bool, clGetMemObjectInfo, buffer, CL_MEM_USES_SVM_POINTER) != CL_FALSE;
}

void stir_buffer(cl_command_queue queue, cl_kernel kernel, cl_mem buffer, std::span<std::byte> expected)
{
    const Stir stir{0, expected.size()};
    launch(queue, kernel, {{kItems}}, stir.arguments(buffer));
    stir.apply(expected);
}

struct Extent {
    const char *name;
    size_t size;
};

constexpr Extent kExtents[] = {{"whole", kBytes}, {"start", 1000}};

REGISTER_TEST_OVER(svm_buffer, row, combine(allocated_grains(), kExtents), .spec = "api:clCreateBuffer",
                   .rule = "A CL_MEM_USE_HOST_PTR buffer over SVM has that memory as its storage, so each sees what is "
                           "done through the other.")
{
    const auto &[grain, extent] = row;
    const Kernel stir = declare(t, kStir);
    Space space(t, grain);
    MemoryModel &model = space.model();
    const ModelPointer &memory = space.allocate(kBytes);
    const ModelBuffer &buffer = space.buffer_over(memory, extent.size), &plain = model.buffer(kBytes);
    t.expect_equal("CL_MEM_USES_SVM_POINTER", uses_svm(buffer), true);
    t.expect_equal("CL_MEM_USES_SVM_POINTER of a plain buffer", uses_svm(plain), false);
    for (size_t round = 0; round < 4 && !t.has_failed(); ++round) {
        model.run(sample_copy(t.random(), plain, buffer));
        space.stir(stir, memory, {0, kBytes});
        stir_buffer(t.queue(), stir, buffer, buffer.expected);
        model.run(sample_fill(t.random(), memory, 4));
        model.run(sample_copy(t.random(), buffer, plain));
        space.check();
    }
}

/// Each queue changes a sub-buffer of its own at the same time, and then they change places.
void share_sub_buffers(Space &space, cl_kernel stir, const std::vector<cl_command_queue> &queues)
{
    size_t part_size = 1024;
    for (cl_command_queue queue : queues) {
        const Device device(CL_QUERY(cl_device_id, clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE));
        part_size = std::max(part_size, base_alignment(device));
    }
    const ModelPointer &memory = space.allocate((queues.size() + 1) * part_size);
    const ModelBuffer &whole = space.buffer_over(memory, memory.size());
    std::vector<const ModelBuffer *> parts;
    for (size_t i = 1; i <= queues.size(); ++i)
        parts.push_back(&space.model().sub_buffer(whole, i * part_size, part_size));
    for (size_t turn = 0; turn < 2; ++turn) {
        for (size_t i = 0; i < queues.size(); ++i) {
            const ModelBuffer &part = *parts[(i + turn) % parts.size()];
            stir_buffer(queues[i], stir, part, part.expected);
            CL_CHECK(clFlush(queues[i]));
        }
        for (cl_command_queue queue : queues)
            CL_CHECK(clFinish(queue));
        space.check();
    }
}

constexpr auto kSubBufferRule = "Kernels may work at once on disjoint sub-buffers of a buffer over SVM.";

REGISTER_TEST_OVER(svm_sub_buffers, grain, allocated_grains(), .spec = "api:shared-virtual-memory",
                   .rule = kSubBufferRule)
{
    const Kernel stir = declare(t, kStir);
    Space space(t, grain);
    share_sub_buffers(space, stir, {t.queue(), t.new_queue()});
}

REGISTER_TEST_OVER(svm_sub_buffers_between, source, device_sources(), .spec = "api:shared-virtual-memory",
                   .rule = kSubBufferRule, .needs = {needs::svm(), needs::compiler()})
{
    Space space(t, coarse(), source);
    share_sub_buffers(space, space.kernel(kStir), space.queues());
}

REGISTER_TEST(svm_sub_buffer_query, .spec = "api:clGetMemObjectInfo",
              .rule = "A sub-buffer of a buffer over SVM reports that it uses an SVM pointer.", .needs = {needs::svm()})
{
    Space space(t, coarse());
    const ModelBuffer &whole = space.buffer_over(space.allocate(kBytes), kBytes);
    t.expect_equal("CL_MEM_USES_SVM_POINTER", uses_svm(space.model().sub_buffer(whole, 0, 64)), true);
}

REGISTER_TEST_OVER(svm_buffer_too_large, grain, allocated_grains(), .spec = "api:clCreateBuffer",
                   .rule = "A buffer that is larger than the SVM allocation under it gives CL_INVALID_BUFFER_SIZE.",
                   .needs = {needs::version(3, 0)})
{
    // The byte after these is in the same page, so a driver that reads it survives.
    constexpr size_t kSize = 1001;
    void *const address = t.svm_memory(kSize, grain.flags).data();
    for (const cl_mem_flags flags : {CL_MEM_USE_HOST_PTR, CL_MEM_COPY_HOST_PTR}) {
        CL_CREATE(clCreateBuffer, t.context(), flags, kSize, address);
        CL_EXPECT_REJECTED(t, {CL_INVALID_BUFFER_SIZE}, clCreateBuffer, t.context(), flags, kSize + 1, address);
    }
}

} // namespace
} // namespace clconform::svm
