// The memory flags that forbid some commands, and those that must not.

#include "harness/memory_objects.hpp"
#include "harness/memory_operations.hpp"
#include "opencl/extensions/immutable_memory.hpp"

namespace clconform::memory {
namespace {

constexpr auto kSpec = "api:memory-flags-table api:cl_ext_immutable_memory_objects";
constexpr auto kRule = "A command that the object's flags forbid gives CL_INVALID_OPERATION and changes nothing. Every "
                       "other command works, whatever kernels may do with the object.";

struct Access {
    const char *name;
    cl_mem_flags flags;
    Needs needs{};
};

Need immutable_objects() { return needs::extension(immutable_memory::kExtension); }

const Access kAccesses[] = {
    {"kernel_read_only", CL_MEM_READ_ONLY},    {"kernel_write_only", CL_MEM_WRITE_ONLY},
    {"host_read_only", CL_MEM_HOST_READ_ONLY}, {"host_write_only", CL_MEM_HOST_WRITE_ONLY},
    {"host_no_access", CL_MEM_HOST_NO_ACCESS}, {"immutable", immutable_memory::kImmutable, {immutable_objects()}},
};

REGISTER_TEST_OVER(buffer_access, row, combine(kAccesses, buffer_operations()), .spec = kSpec, .rule = kRule)
{
    const auto &[access, operation] = row;
    for (const Backing &backing : kBufferBackings) {
        // Only a host pointer can give contents to an immutable object.
        if ((backing.flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR)) == 0 || t.has_failed())
            continue;
        Bench bench(t);
        operation.attempt(bench, backing.buffer(t, bench.model, t.random().between(100, 3000), access.flags));
        bench.check();
    }
}

REGISTER_TEST_OVER(image_access, row, combine(kAccesses, plain_image_operations()), .spec = kSpec, .rule = kRule,
                   .needs = {needs::images()})
{
    const auto &[access, operation] = row;
    constexpr cl_mem_object_type kTypes[] = {CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_OBJECT_IMAGE3D};
    for (const auto &[type, backing] : combine(kTypes, std::array{kCopyHost, kUseHost, kAllocAndCopy})) {
        if (t.has_failed() || supported_formats(t.context(), type).empty())
            continue;
        Bench bench(t);
        operation.attempt(bench, backing.image(t, bench.model, image_type(type).shape({9, 5, 3}), {}, access.flags));
        bench.check();
    }
}

struct Contradiction {
    const char *name;
    cl_mem_flags flags;
    Errors errors{CL_INVALID_VALUE};
    Needs needs{};
    bool has_pointer = (flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR)) != 0;
};

std::vector<Contradiction> contradictions()
{
    const cl_mem_flags immutable = immutable_memory::kImmutable | CL_MEM_COPY_HOST_PTR;
    const Errors value{CL_INVALID_VALUE}, pointer{CL_INVALID_HOST_PTR};
    return {
        {"read_only_and_write_only", CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY},
        {"read_write_and_read_only", CL_MEM_READ_WRITE | CL_MEM_READ_ONLY},
        {"host_read_only_and_write_only", CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY},
        {"host_read_only_and_no_access", CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS},
        {"use_and_alloc", CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR},
        {"use_and_copy", CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR},
        {"use_null", CL_MEM_USE_HOST_PTR, pointer, {}, false},
        {"copy_null", CL_MEM_COPY_HOST_PTR, pointer, {}, false},
        {"unused_pointer", CL_MEM_READ_WRITE, pointer, {}, true},
        {"immutable_without_contents", immutable_memory::kImmutable, value, {immutable_objects()}},
        {"immutable_read_write", immutable | CL_MEM_READ_WRITE, value, {immutable_objects()}},
        {"immutable_write_only", immutable | CL_MEM_WRITE_ONLY, value, {immutable_objects()}},
        {"immutable_host_write_only", immutable | CL_MEM_HOST_WRITE_ONLY, value, {immutable_objects()}},
    };
}

constexpr auto kContradictionRule =
    "Flags that contradict each other, or the host pointer, give NULL and the listed error.";

REGISTER_TEST_OVER(buffer_flags_rejected, row, contradictions(), .spec = "api:clCreateBuffer",
                   .rule = kContradictionRule)
{
    void *const host = t.host_memory(64).data();
    CL_CREATE(clCreateBuffer, t.context(), CL_MEM_COPY_HOST_PTR, 64, host);
    CL_EXPECT_REJECTED(t, row.errors, clCreateBuffer, t.context(), row.flags, 64, row.has_pointer ? host : nullptr);
}

REGISTER_TEST_OVER(image_flags_rejected, row, contradictions(), .spec = "api:clCreateImage", .rule = kContradictionRule,
                   .needs = {needs::images()})
{
    void *const host = t.host_memory(64).data();
    const cl_image_format format = ImageFormat{}.raw();
    const cl_image_desc descriptor = ImageShape{CL_MEM_OBJECT_IMAGE2D, {4, 4, 1}}.descriptor();
    CL_CREATE(clCreateImage, t.context(), CL_MEM_COPY_HOST_PTR, &format, &descriptor, host);
    CL_EXPECT_REJECTED(t, row.errors, clCreateImage, t.context(), row.flags, &format, &descriptor,
                       row.has_pointer ? host : nullptr);
}

} // namespace
} // namespace clconform::memory
