// Copies, fills, maps and migrations.

#include "harness/hold.hpp"
#include "harness/memory_samples.hpp"
#include "space.hpp"

#include <algorithm>

namespace clconform::svm {
namespace {

constexpr size_t kBytes = 9000;

size_t rounds(const Test &t) { return t.by_level<size_t>(8, 24, 400); }

/// One end of a copy. Host memory has no flags.
struct End {
    const char *name;
    std::optional<cl_svm_mem_flags> flags;
    Needs needs;

    const ModelPointer &add_to(MemoryModel &model) const
    {
        return flags ? model.svm(kBytes, *flags) : model.host(kBytes);
    }
};

std::vector<End> ends()
{
    std::vector<End> rows{{"host", std::nullopt, {needs::svm()}}};
    for (const Grain &grain : {coarse(), fine()})
        rows.push_back({grain.name, grain.flags, grain.needs});
    return rows;
}

REGISTER_TEST_OVER(svm_memcpy, row, combine(ends(), ends()), .spec = "api:clEnqueueSVMMemcpy",
                   .rule = "A copy moves exactly the given bytes, from and to any place in host memory or SVM.")
{
    MemoryModel model(t);
    const ModelPointer &from = std::get<0>(row).add_to(model), &to = std::get<1>(row).add_to(model);
    for (size_t round = 0; round < rounds(t) && !t.has_failed(); ++round) {
        model.run(sample_copy(t.random(), from, to));
        model.check();
    }
}

REGISTER_TEST_OVER(svm_memcpy_within, end, ends(), .spec = "api:clEnqueueSVMMemcpy",
                   .rule = "Ranges of one allocation that touch do not overlap, and may be copied either way.")
{
    MemoryModel model(t);
    const ModelPointer &memory = end.add_to(model);
    for (const size_t size : {1, 7, 64, 4000}) {
        const size_t low = sample_offset(t.random(), kBytes, 2 * size);
        model.run(CopySvm{&memory, &memory, low, low + size, size});
        model.check();
        const size_t high = size + sample_offset(t.random(), kBytes, 2 * size);
        model.run(CopySvm{&memory, &memory, high, high - size, size});
        model.check();
    }
}

REGISTER_TEST_OVER(svm_memcpy_blocking, end, ends(), .spec = "api:clEnqueueSVMMemcpy",
                   .rule = "A blocking copy returns only when the data has arrived.")
{
    MemoryModel model(t);
    const ModelPointer &from = end.add_to(model), &to = model.host(kBytes);
    Gate &gate = t.gate();
    expect_blocks_until(t, gate, "clEnqueueSVMMemcpy", [&t, &gate, &from, &to, queue = t.queue()] {
        CL_CHECK(clEnqueueSVMMemcpy(queue, CL_TRUE, to.address, from.address, kBytes, 1, gate.address(), nullptr));
        t.expect_bytes("the target, when the call had returned", bytes_of(to), from.expected);
    });
}

REGISTER_TEST_OVER(svm_fill, row, combine(all_grains(), kPatternSizes), .spec = "api:clEnqueueSVMMemFill",
                   .rule = "A fill repeats its pattern over exactly the given range, and has copied the pattern when "
                           "the call returns.")
{
    const auto &[grain, pattern_size] = row;
    if (pattern_size > largest_type(t.device()))
        t.skip("needs 64-bit integers");
    Space space(t, grain);
    const ModelPointer &memory = space.allocate(kBytes);
    for (size_t round = 0; round < rounds(t) / 4 && !t.has_failed(); ++round) {
        space.model().run(sample_fill(t.random(), memory, pattern_size));
        space.check();
    }
}

struct Empty {
    const char *name;
    cl_int (*enqueue)(Test &, const ModelPointer &);
};

constexpr Empty kEmpties[] = {
    {"clEnqueueSVMMemcpy",
     [](Test &t, const ModelPointer &memory) { return enqueue(t.queue(), CopySvm{&memory, &memory, 0, 32, 0}); }},
    {"clEnqueueSVMMemFill",
     [](Test &t, const ModelPointer &memory) { return enqueue(t.queue(), FillSvm{&memory, Bytes(4), 0, 0}); }},
    {"clEnqueueSVMFree",
     [](Test &t, const ModelPointer &) {
         return clEnqueueSVMFree(t.queue(), 0, nullptr, nullptr, nullptr, 0, nullptr, nullptr);
     }},
};

REGISTER_TEST_OVER(svm_empty_command, command, kEmpties,
                   .spec = "api:clEnqueueSVMMemcpy api:clEnqueueSVMMemFill api:clEnqueueSVMFree",
                   .rule = "A copy or fill of no bytes, and a free of no pointers, are no errors and change nothing.",
                   .needs = {needs::version(3, 0), needs::svm()})
{
    MemoryModel model(t);
    t.expect_status(command.name, command.enqueue(t, model.svm(64)), {CL_SUCCESS});
    model.check();
}

struct Mapping {
    const char *name;
    cl_map_flags flags;
};

constexpr Mapping kMappings[] = {{"read", CL_MAP_READ},
                                 {"write", CL_MAP_WRITE},
                                 {"read_write", CL_MAP_READ | CL_MAP_WRITE},
                                 {"invalidate", CL_MAP_WRITE_INVALIDATE_REGION}};

/// Does to a mapped range all that its flags allow.
void use_mapped(Test &t, const ModelPointer &memory, size_t offset, size_t size, cl_map_flags flags)
{
    const std::span<std::byte> mapped = bytes_of(memory).subspan(offset, size);
    const std::span<std::byte> expected = memory.expected.subspan(offset, size);
    const bool keeps_contents = flags != CL_MAP_WRITE_INVALIDATE_REGION;
    if (keeps_contents)
        t.expect_bytes(fmt::format("{} bytes mapped at {}", size, offset), mapped, expected);
    if (flags == CL_MAP_READ)
        return;
    const size_t unwritten = keeps_contents ? size / 2 : 0;
    t.random().fill(expected.subspan(unwritten));
    std::ranges::copy(expected.subspan(unwritten), &mapped[unwritten]);
}

void map_and_use(Test &t, Space &space, const ModelPointer &memory, cl_map_flags flags)
{
    const size_t size = sample_length(t.random(), memory.size());
    const size_t offset = sample_offset(t.random(), memory.size(), size);
    const cl_bool blocks = t.random().coin() ? CL_TRUE : CL_FALSE;
    Event mapped;
    CL_CHECK(clEnqueueSVMMap(t.queue(), blocks, flags, memory.address + offset, size, 0, nullptr, mapped.out()));
    if (blocks == CL_FALSE)
        CL_CHECK(clWaitForEvents(1, mapped.address()));
    use_mapped(t, memory, offset, size, flags);
    CL_CHECK(clEnqueueSVMUnmap(t.queue(), memory.address + offset, 0, nullptr, nullptr));
    space.model().log(fmt::format("SVMMap: {} bytes of {} at {}, with flags {:#x}", size, memory.name, offset, flags));
}

REGISTER_TEST_OVER(svm_map, row, combine(all_grains(), kMappings), .spec = "api:clEnqueueSVMMap api:clEnqueueSVMUnmap",
                   .rule = "A mapped range shows what kernels wrote, and after the unmap kernels see what the host "
                           "wrote. No other byte changes.")
{
    const auto &[grain, mapping] = row;
    const Kernel stir = declare(t, kStir);
    Space space(t, grain);
    const ModelPointer &memory = space.allocate(kBytes);
    for (size_t round = 0; round < rounds(t) / 2 && !t.has_failed(); ++round) {
        space.stir(stir, memory, {0, kBytes});
        map_and_use(t, space, memory, mapping.flags);
    }
    space.stir(stir, memory, {0, kBytes});
    space.check();
}

REGISTER_TEST_OVER(svm_map_many, row, combine(allocated_grains(), kMappings),
                   .spec = "api:clEnqueueSVMMap api:clEnqueueSVMUnmap api:accessing-mapped-regions",
                   .rule = "Ranges of one allocation may be mapped together, overlapping if only for reading, and "
                           "unmapped in any order.")
{
    const auto &[grain, mapping] = row;
    Space space(t, grain);
    const ModelPointer &memory = space.allocate(kBytes);
    std::vector<size_t> offsets{0, 1001, 2002, 3003, 4004};
    const size_t size = mapping.flags == CL_MAP_READ ? 2500 : 1001;
    for (const size_t offset : offsets)
        CL_CHECK(
            clEnqueueSVMMap(t.queue(), CL_TRUE, mapping.flags, memory.address + offset, size, 0, nullptr, nullptr));
    t.random().shuffle(offsets);
    for (const size_t offset : offsets) {
        use_mapped(t, memory, offset, size, mapping.flags);
        CL_CHECK(clEnqueueSVMUnmap(t.queue(), memory.address + offset, 0, nullptr, nullptr));
        CL_CHECK(clFinish(t.queue()));
    }
    space.check();
}

REGISTER_TEST_OVER(svm_map_blocking, grain, all_grains(), .spec = "api:clEnqueueSVMMap",
                   .rule = "A blocking map returns only when the commands before it have done their work.")
{
    Space space(t, grain);
    const ModelPointer &memory = space.allocate(kBytes);
    Gate &gate = t.gate();
    space.model().run(FillSvm{&memory, t.random().bytes(4), 0, kBytes}, {{gate.address(), 1}});
    expect_blocks_until(t, gate, "clEnqueueSVMMap", [&t, &memory, queue = t.queue()] {
        CL_CHECK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, memory.address, kBytes, 0, nullptr, nullptr));
        t.expect_bytes("the mapped bytes, when the call had returned", bytes_of(memory), memory.expected);
    });
    CL_CHECK(clEnqueueSVMUnmap(t.queue(), memory.address, 0, nullptr, nullptr));
}

struct Migration {
    const char *name;
    cl_mem_migration_flags flags;
};

constexpr Migration kMigrations[] = {
    {"to_device", 0},
    {"to_host", CL_MIGRATE_MEM_OBJECT_HOST},
    {"discarding", CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED},
    {"to_host_discarding", CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED},
};

/// Migrates two of three allocations to each device in turn: without sizes, with sizes of 0, and in part.
void migrate_and_check(Test &t, Space &space, cl_kernel stir, cl_mem_migration_flags flags)
{
    const ModelPointer *const moved[] = {&space.allocate(kBytes), &space.allocate(kBytes)};
    space.allocate(kBytes);
    const void *pointers[] = {moved[0]->address, moved[1]->address + 4097};
    const size_t zeros[] = {0, 0}, parts[] = {33, kBytes - 4097};
    for (const size_t *sizes : {static_cast<const size_t *>(nullptr), zeros, parts})
        for (cl_command_queue queue : space.queues()) {
            CL_EXPECT(t, clEnqueueSVMMigrateMem(queue, 2, pointers, sizes, flags, 0, nullptr, nullptr), {CL_SUCCESS});
            for (const ModelPointer *memory : moved) {
                if ((flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) != 0)
                    space.publish(*memory);
                space.stir(stir, *memory, {0, kBytes}, queue);
            }
            space.finish();
        }
    space.check();
}

constexpr auto kMigrationRule = "Migration keeps the contents unless told not to, and leaves other allocations alone.";

REGISTER_TEST_OVER(svm_migration, row, combine(allocated_grains(), kMigrations), .spec = "api:clEnqueueSVMMigrateMem",
                   .rule = kMigrationRule, .needs = {needs::version(2, 1)})
{
    const auto &[grain, migration] = row;
    const Kernel stir = declare(t, kStir);
    Space space(t, grain);
    migrate_and_check(t, space, stir, migration.flags);
}

REGISTER_TEST_OVER(svm_migration_between, source, device_sources(), .spec = "api:clEnqueueSVMMigrateMem",
                   .rule = kMigrationRule, .needs = {needs::version(2, 1), needs::svm(), needs::compiler()})
{
    Grain grain = coarse();
    grain.needs.push_back(needs::version(2, 1));
    Space space(t, grain, source);
    migrate_and_check(t, space, space.kernel(kStir), 0);
}

REGISTER_TEST_OVER(svm_random_commands, grain, all_grains(), .spec = "api:shared-virtual-memory",
                   .rule = "In an in-order queue each copy, fill, map and kernel sees the work of those before it.")
{
    const Kernel stir = declare(t, kStir);
    Space space(t, grain);
    Random &random = t.random();
    std::vector<const ModelPointer *> memories{&space.allocate(128), &space.allocate(4096), &space.allocate(kBytes)};
    for (size_t step = 1; step <= 10 * rounds(t) && !t.has_failed(); ++step) {
        random.shuffle(memories);
        const ModelPointer &memory = *memories[0];
        const size_t count = sample_length(random, memory.size());
        switch (random.below(4)) {
        case 0:
            space.model().run(sample_copy(random, *memories[1], memory));
            break;
        case 1:
            space.model().run(sample_fill(random, memory, size_t{1} << random.below(7)));
            break;
        case 2:
            map_and_use(t, space, memory, random.pick(kMappings).flags);
            break;
        default:
            space.stir(stir, memory, {sample_offset(random, memory.size(), count), count});
        }
        if (step % 8 == 0)
            space.check();
    }
}

} // namespace
} // namespace clconform::svm
