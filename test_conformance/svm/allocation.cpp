#include "harness/claims.hpp"
#include "opencl/extensions/immutable_memory.hpp"
#include "opencl/svm_allocation.hpp"
#include "space.hpp"

#include <algorithm>

namespace clconform::svm {
namespace {

struct Access {
    const char *name;
    cl_svm_mem_flags source, target;
};

constexpr Access kAccesses[] = {
    {"default", 0, 0},
    {"read_write", CL_MEM_READ_WRITE, CL_MEM_READ_WRITE},
    {"read_only", CL_MEM_READ_ONLY, CL_MEM_READ_WRITE},
    {"write_only", CL_MEM_READ_WRITE, CL_MEM_WRITE_ONLY},
};

REGISTER_TEST_OVER(svm_alloc, row, combine(allocated_grains(), kAccesses), .spec = "api:clSVMAlloc",
                   .rule = "Each valid set of flags gives memory that kernels may use as those flags say, and that "
                           "commands may read and write whatever they say.")
{
    const auto &[grain, access] = row;
    const Kernel move = declare(t, kMove);
    MemoryModel model(t);
    for (const size_t size : {1, 255, 4096, 70001}) {
        const ModelPointer &from = model.svm(size, grain.flags | access.source);
        const ModelPointer &to = model.svm(size, grain.flags | access.target);
        t.run(move, kItems, {SvmPointer{from.address}, SvmPointer{to.address}, static_cast<cl_uint>(size)});
        model.apply(CopySvm{&from, &to, 0, 0, size});
    }
    model.check();
}

constexpr cl_uint kAlignments[] = {0, 1, 2, 4, 8, 16, 32, 64, 128};

REGISTER_TEST_OVER(svm_alloc_alignment, row, combine(allocated_grains(), kAlignments), .spec = "api:clSVMAlloc",
                   .rule = "Allocations have the alignment asked for, by default that of the largest type, and never "
                           "overlap.")
{
    const auto &[grain, alignment] = row;
    if (alignment > largest_type(t.device()))
        t.skip("needs 64-bit integers");
    const size_t required = alignment != 0 ? alignment : largest_type(t.device());
    std::vector<std::pair<uintptr_t, size_t>> ranges;
    for (size_t count = 0; count < 24; ++count) {
        const size_t size = t.random().between(1, 300);
        const void *const address = t.keep(allocate_svm(t.context(), grain.flags, size, alignment)).get();
        ranges.emplace_back(reinterpret_cast<uintptr_t>(address), size);
        t.expect(ranges.back().first % required == 0, "{} is not a multiple of {}", address, required);
    }
    std::ranges::sort(ranges);
    for (size_t i = 1; i < ranges.size(); ++i) {
        const auto [start, size] = ranges[i - 1];
        t.expect(start + size <= ranges[i].first, "{} bytes at {:#x} overlap the allocation at {:#x}", size, start,
                 ranges[i].first);
    }
}

REGISTER_TEST_OVER(svm_free, grain, allocated_grains(), .spec = "api:clSVMFree",
                   .rule = "Freeing an allocation, or NULL, and using the room again leaves all others as they were.")
{
    Space space(t, grain);
    for (size_t round = 0; round < 12; ++round) {
        const size_t size = t.random().between(1, 5000);
        SvmAllocation passing = allocate_svm(t.context(), grain.flags, size);
        space.allocate(t.random().between(1, 5000));
        CL_CHECK(clEnqueueSVMMemcpy(t.queue(), CL_TRUE, passing.get(), t.random().bytes(size).data(), size, 0, nullptr,
                                    nullptr));
        CL_CHECK(clFinish(t.queue()));
        passing.reset();
        clSVMFree(t.context(), nullptr);
    }
    space.check();
}

REGISTER_TEST(svm_far_offsets, .spec = "api:clSVMAlloc api:clEnqueueSVMMemcpy api:clEnqueueSVMMemFill",
              .rule = "Commands reach every part of a large allocation, past 2^31 and 2^32 where it is that long.",
              .needs = {needs::svm()}, .alone = true)
{
    constexpr size_t kPiece = 256;
    constexpr cl_ulong k2To31 = cl_ulong{1} << 31U;
    const cl_ulong wanted = sizeof(size_t) > 4 ? 2 * k2To31 + 4096 : k2To31 / 4;
    const size_t size = std::min(wanted, t.device().info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE));
    const SvmAllocation &memory = t.keep(SvmAllocation(clSVMAlloc(t.context(), 0, size, 0), {t.context()}));
    if (memory == nullptr)
        t.skip(fmt::format("needs room for {} bytes of SVM", size));

    std::vector<std::pair<std::byte *, Bytes>> pieces;
    for (const cl_ulong offset : {cl_ulong{0}, k2To31, 2 * k2To31, cl_ulong{size - kPiece}}) {
        if (offset + kPiece > size)
            continue;
        auto &[start, bytes] =
            pieces.emplace_back(static_cast<std::byte *>(memory.get()) + offset, t.random().bytes(kPiece));
        const cl_int status = clEnqueueSVMMemcpy(t.queue(), CL_TRUE, start, bytes.data(), kPiece, 0, nullptr, nullptr);
        if (is_resource_error(status))
            t.skip(fmt::format("needs room for {} bytes of SVM", size));
        check_status(status, "clEnqueueSVMMemcpy");
        CL_CHECK(clEnqueueSVMMemFill(t.queue(), start + 1, bytes.data(), 1, kPiece / 2, 0, nullptr, nullptr));
        std::fill_n(&bytes[1], kPiece / 2, bytes[0]);
    }
    for (const auto &[start, expected] : pieces) {
        Bytes actual = t.random().bytes(kPiece);
        CL_CHECK(clEnqueueSVMMemcpy(t.queue(), CL_TRUE, actual.data(), start, kPiece, 0, nullptr, nullptr));
        t.expect_bytes(fmt::format("at offset {:#x}", start - pieces.front().first), actual, expected);
    }
}

struct Call {
    cl_context context;
    cl_svm_mem_flags flags = CL_MEM_READ_WRITE;
    size_t size = 64;
    cl_uint alignment = 0;
};

struct Refusal {
    const char *name;
    std::function<void(Call &, Test &)> spoil;
    Needs needs{};
};

Refusal with_flags(const char *name, cl_svm_mem_flags flags, Needs needs = {})
{
    return {name, [=](Call &c, Test &) { c.flags = flags; }, std::move(needs)};
}

std::vector<Refusal> refusals()
{
    return {
        {"null_context", [](Call &c, Test &) { c.context = nullptr; }},
        {"empty", [](Call &c, Test &) { c.size = 0; }},
        {"too_large",
         [](Call &c, Test &t) {
             c.size = std::min<cl_ulong>(t.device().info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE), SIZE_MAX - 1) + 1;
         }},
        {"largest_size_t", [](Call &c, Test &) { c.size = SIZE_MAX; }},
        {"alignment_3", [](Call &c, Test &) { c.alignment = 3; }},
        {"alignment_48", [](Call &c, Test &) { c.alignment = 48; }},
        with_flags("read_write_and_read_only", CL_MEM_READ_WRITE | CL_MEM_READ_ONLY),
        with_flags("read_write_and_write_only", CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY),
        with_flags("read_only_and_write_only", CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY),
        with_flags("atomics_without_fine_grain", CL_MEM_SVM_ATOMICS),
        with_flags("use_host_ptr", CL_MEM_USE_HOST_PTR),
        with_flags("alloc_host_ptr", CL_MEM_ALLOC_HOST_PTR),
        with_flags("copy_host_ptr", CL_MEM_COPY_HOST_PTR),
        with_flags("host_read_only", CL_MEM_HOST_READ_ONLY),
        with_flags("host_write_only", CL_MEM_HOST_WRITE_ONLY),
        with_flags("host_no_access", CL_MEM_HOST_NO_ACCESS),
        with_flags("immutable", immutable_memory::kImmutable),
        with_flags("unknown_flag", cl_svm_mem_flags{1} << 62U),
        with_flags("unsupported_fine_grain", fine().flags,
                   {needs::without("fine-grain SVM", needs::svm(CL_DEVICE_SVM_FINE_GRAIN_BUFFER))}),
        with_flags("unsupported_atomics", fine_atomic().flags,
                   {needs::without("SVM atomics", needs::svm(CL_DEVICE_SVM_ATOMICS))}),
    };
}

REGISTER_TEST_OVER(svm_alloc_rejects, refusal, refusals(), .spec = "api:clSVMAlloc",
                   .rule = "An invalid context, size, alignment or set of flags gives NULL.", .needs = {needs::svm()})
{
    Call c{t.context()};
    allocate_svm(c.context, c.flags, c.size, c.alignment);
    refusal.spoil(c, t);
    const SvmAllocation memory(clSVMAlloc(c.context, c.flags, c.size, c.alignment), {c.context});
    t.expect(memory == nullptr, "clSVMAlloc gave memory for flags {:#x}, size {} and alignment {}", c.flags, c.size,
             c.alignment);
}

} // namespace
} // namespace clconform::svm
