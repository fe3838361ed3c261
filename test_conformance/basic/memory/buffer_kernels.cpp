#include "harness/limits.hpp"
#include "harness/memory_bench.hpp"
#include "harness/memory_objects.hpp"

namespace clconform::memory {
namespace {

/// Bytes, so that a host pointer needs no alignment; and one launch size, so that the kernel is compiled once.
constexpr auto kInvert = R"cl(
void entry(global const uchar *from, global uchar *to, uint size)
{
    for (size_t i = get_global_id(0); i < size; i += get_global_size(0))
        to[i] = ~from[i];
})cl";

void invert(Bench &bench, cl_kernel kernel, const ModelBuffer &from, const ModelBuffer &to, size_t size)
{
    bench.t.run(kernel, 64, {from, to, static_cast<cl_uint>(size)});
    for (size_t i = 0; i < size; ++i)
        to.expected[i] = ~from.expected[i];
    bench.model.log(fmt::format("a kernel inverted {} bytes from {} to {}", size, from.name, to.name));
}

struct KernelAccess {
    const char *name;
    cl_mem_flags from, to;
};

constexpr KernelAccess kAccesses[] = {
    {"read_write", CL_MEM_READ_WRITE, CL_MEM_READ_WRITE},
    {"one_way", CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY},
};

REGISTER_TEST_OVER(buffer_in_kernel, row, combine(kBufferBackings, kAccesses),
                   .spec = "api:memory-flags-table api:clEnqueueMapBuffer",
                   .rule = "Wherever a buffer lives, a kernel sees what was written or mapped into it, and reads and "
                           "maps see what a kernel wrote.")
{
    const auto &[backing, access] = row;
    const Kernel kernel = t.kernel(kInvert);
    for (const Backing &other : {backing, kCopyHost, kUseHost}) {
        Bench bench(t);
        const size_t size = t.random().between(1000, 9000);
        const ModelBuffer &from = other.buffer(t, bench.model, size, access.from);
        const ModelBuffer &to = backing.buffer(t, bench.model, size, access.to);
        invert(bench, kernel, from, to, size - 7);
        bench.map(to, CL_MAP_READ);
        bench.map(from, CL_MAP_WRITE);
        invert(bench, kernel, from, to, size);
        bench.read(to);
        bench.write(from);
        bench.map(to, CL_MAP_READ | CL_MAP_WRITE);
        invert(bench, kernel, from, to, size / 2);
        if (!bench.check())
            return;
    }
}

constexpr Backing kParents[] = {kOnDevice, kAllocHost, kCopyHost, kUseHost};

REGISTER_TEST_OVER(buffer_released_parts, backing, kParents, .spec = "api:clCreateSubBuffer api:clReleaseMemObject",
                   .rule = "A buffer keeps what kernels wrote through its sub-buffers, after those are released.")
{
    const Kernel kernel = t.kernel(kInvert);
    constexpr size_t kParts = 4;
    Bench bench(t);
    const size_t step = base_alignment(t.device()) * 2;
    const ModelBuffer &from = bench.model.buffer(step), &whole = backing.buffer(t, bench.model, kParts * step);
    for (size_t i = 0; i < kParts; ++i) {
        const cl_buffer_region region{i * step, step - i};
        const Memory part = CL_CREATE(clCreateSubBuffer, whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region);
        invert(bench, kernel, from, {{{"a sub-buffer", whole.expected.subspan(region.origin)}, part}}, region.size);
        // Some are released while their kernel may still be queued.
        if (i % 2 == 0)
            CL_CHECK(clFinish(t.queue()));
    }
    bench.check();
}

} // namespace
} // namespace clconform::memory
