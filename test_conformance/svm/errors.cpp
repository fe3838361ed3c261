// Invalid queues and wait lists are in the events area, and events of another context in the context area.

#include "harness/claims.hpp"
#include "space.hpp"

#include <array>

namespace clconform::svm {
namespace {

constexpr size_t kBytes = 1024;

/// The arguments of any SVM command.
struct Call {
    cl_command_queue queue;
    std::byte *target, *source;
    size_t size = 256;
    const void *pattern = kPatterns.data();
    size_t pattern_size = 4;
    cl_map_flags map_flags = CL_MAP_READ;
    cl_mem_migration_flags migration_flags = 0;
    cl_uint count = 1;
    bool has_list = true;
    cl_event *event = nullptr;

    static constexpr std::array<cl_uint, 64> kPatterns{0x01020304};
};

cl_int copy(const Call &c)
{
    return clEnqueueSVMMemcpy(c.queue, CL_FALSE, c.target, c.source, c.size, 0, nullptr, c.event);
}
cl_int map(const Call &c)
{
    return clEnqueueSVMMap(c.queue, CL_TRUE, c.map_flags, c.target, c.size, 0, nullptr, c.event);
}
cl_int unmap(const Call &c) { return clEnqueueSVMUnmap(c.queue, c.target, 0, nullptr, c.event); }

cl_int fill(const Call &c)
{
    return clEnqueueSVMMemFill(c.queue, c.target, c.pattern, c.pattern_size, c.size, 0, nullptr, c.event);
}

cl_int migrate(const Call &c)
{
    const void *list[] = {c.source, c.target};
    const size_t sizes[] = {1, c.size};
    return clEnqueueSVMMigrateMem(c.queue, 2 * c.count, c.has_list ? list : nullptr, sizes, c.migration_flags, 0,
                                  nullptr, c.event);
}

cl_int free_by_callback(const Call &c)
{
    struct Keeper {
        static void CL_CALLBACK keep(cl_command_queue, cl_uint, void *[], void *) {}
    };
    void *list[] = {c.target};
    return clEnqueueSVMFree(c.queue, c.count, c.has_list ? list : nullptr, Keeper::keep, nullptr, 0, nullptr, c.event);
}

struct Command {
    const char *name;
    cl_int (*enqueue)(const Call &);
    Needs needs{};
};

const Command kCopy{"clEnqueueSVMMemcpy", copy}, kFill{"clEnqueueSVMMemFill", fill}, kMap{"clEnqueueSVMMap", map},
    kUnmap{"clEnqueueSVMUnmap", unmap}, kFree{"clEnqueueSVMFree", free_by_callback},
    kMigrate{"clEnqueueSVMMigrateMem", migrate, {needs::version(2, 1)}};

using Row = std::tuple<Command, Misuse<Call>>;

std::vector<Row> misuses()
{
    const Errors value{CL_INVALID_VALUE}, overlap{CL_MEM_COPY_OVERLAP};
    const Misuse<Call> null_pointer{"null_pointer", value, [](Call &c, Test &) { c.target = nullptr; }};
    const Misuse<Call> no_count{"count_0", value, [](Call &c, Test &) { c.count = 0; }};
    const Misuse<Call> no_list{"null_list", value, [](Call &c, Test &) { c.has_list = false; }};
    return {
        {kCopy, null_pointer},
        {kCopy, {"null_source", value, [](Call &c, Test &) { c.source = nullptr; }}},
        {kCopy, {"overlap_whole", overlap, [](Call &c, Test &) { c.source = c.target; }}},
        {kCopy, {"overlap_above", overlap, [](Call &c, Test &) { c.source = c.target + c.size - 1; }}},
        {kCopy, {"overlap_below", overlap, [](Call &c, Test &) { c.target = c.source + c.size - 1; }}},
        {kCopy,
         {"overlap_on_host", overlap,
          [](Call &c, Test &t) {
              c.source = t.host_memory(kBytes).data();
              c.target = c.source + 1;
          }}},
        {kFill, null_pointer},
        {kFill, {"misaligned", value, [](Call &c, Test &) { c.target += 2; }}},
        {kFill, {"null_pattern", value, [](Call &c, Test &) { c.pattern = nullptr; }}},
        {kFill, {"pattern_size_0", value, [](Call &c, Test &) { c.pattern_size = 0; }}},
        {kFill,
         {"pattern_size_3", value,
          [](Call &c, Test &) {
              c.pattern_size = 3;
              c.size = 48;
              c.target += (3 - reinterpret_cast<uintptr_t>(c.target) % 3) % 3;
          }}},
        {kFill,
         {"pattern_size_256", value,
          [](Call &c, Test &) {
              c.pattern_size = 256;
              c.target += -reinterpret_cast<uintptr_t>(c.target) % 256;
          }}},
        {kFill, {"part_of_a_pattern", value, [](Call &c, Test &) { c.size += 2; }}},
        {kMap, null_pointer},
        {kMap, {"empty", value, [](Call &c, Test &) { c.size = 0; }}},
        {kMap, {"unknown_flag", value, [](Call &c, Test &) { c.map_flags |= cl_map_flags{1} << 20U; }}},
        {kMap, {"read_invalidated", value, [](Call &c, Test &) { c.map_flags |= CL_MAP_WRITE_INVALIDATE_REGION; }}},
        {kMap,
         {"write_invalidated", value,
          [](Call &c, Test &) { c.map_flags = CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION; }}},
        {kUnmap, null_pointer},
        {kFree, no_count},
        {kFree, no_list},
        {kMigrate, no_count},
        {kMigrate, no_list},
        // Older texts list no error for the flags.
        {kMigrate,
         {"unknown_flag",
          value,
          [](Call &c, Test &) { c.migration_flags = cl_bitfield{1} << 20U; },
          {needs::version(3, 1)}}},
        {kMigrate, {"too_long", value, [](Call &c, Test &) { c.size = kBytes + 1; }}},
        {kMigrate, {"past_the_end", value, [](Call &c, Test &) { c.target += kBytes - c.size + 1; }}},
        {kMigrate, {"not_allocated", value, [](Call &c, Test &t) { c.target = t.host_memory(kBytes).data(); }}},
    };
}

void expect_refused(Test &t, const Command &command, Call call, const Errors &errors)
{
    Event event;
    call.event = event.out();
    if (t.expect_status(command.name, command.enqueue(call), errors))
        t.expect(event == nullptr, "{} failed, and yet returned an event", command.name);
}

REGISTER_TEST_OVER(svm_command_rejects, row, misuses(),
                   .spec = "api:clEnqueueSVMMemcpy api:clEnqueueSVMMemFill api:clEnqueueSVMMap api:clEnqueueSVMUnmap "
                           "api:clEnqueueSVMFree api:clEnqueueSVMMigrateMem",
                   .rule = "An invalid argument gives the listed error and no event, and changes no memory.",
                   .needs = {needs::svm()})
{
    const auto &[command, misuse] = row;
    const Call control{t.queue(), t.svm_memory(kBytes).data(), t.svm_memory(kBytes).data()};
    const bool is_paired = command.enqueue == map || command.enqueue == unmap;
    CL_CHECK(is_paired ? map(control) : command.enqueue(control));
    if (is_paired)
        CL_CHECK(unmap(control));

    MemoryModel model(t);
    Call call{t.queue(), model.svm(kBytes).address, model.svm(kBytes).address};
    misuse.spoil(call, t);
    expect_refused(t, command, call, misuse.errors);
    if (!t.has_failed())
        model.check();
}

constexpr auto kTakesAll = R"cl(
kernel void entry(global uint *unused, local uint *scratch, uint2 number) {}
)cl";

struct ArgumentCall {
    cl_kernel kernel;
    cl_uint index = 0;
};

// No text says which of the two is wrong where a pointer is given for another kind of argument.
const Errors kWrongKind{CL_INVALID_ARG_VALUE, CL_INVALID_ARG_INDEX};

const Misuse<ArgumentCall> kArgumentMisuses[] = {
    {"null_kernel", {CL_INVALID_KERNEL}, [](ArgumentCall &c, Test &) { c.kernel = nullptr; }},
    {"index_past_the_last", {CL_INVALID_ARG_INDEX}, [](ArgumentCall &c, Test &) { c.index = 3; }},
    {"largest_index", {CL_INVALID_ARG_INDEX}, [](ArgumentCall &c, Test &) { c.index = CL_UINT_MAX; }},
    {"local_argument", kWrongKind, [](ArgumentCall &c, Test &) { c.index = 1; }},
    {"value_argument", kWrongKind, [](ArgumentCall &c, Test &) { c.index = 2; }},
};

REGISTER_TEST_OVER(svm_argument_rejects, misuse, kArgumentMisuses, .spec = "api:clSetKernelArgSVMPointer",
                   .rule = "An SVM pointer is only for a kernel's global and constant arguments.",
                   .needs = {needs::svm()})
{
    ArgumentCall c{t.kernel(kTakesAll)};
    const void *const pointer = t.svm_memory(kBytes).data();
    CL_CHECK(clSetKernelArgSVMPointer(c.kernel, c.index, pointer));
    misuse.spoil(c, t);
    CL_EXPECT(t, clSetKernelArgSVMPointer(c.kernel, c.index, pointer), misuse.errors);
}

struct InfoCall {
    cl_kernel kernel;
    const void *value;
    cl_kernel_exec_info name = CL_KERNEL_EXEC_INFO_SVM_PTRS;
    size_t size = sizeof(void *);

    void allow_system(const cl_bool *allowed, size_t bytes = sizeof(cl_bool))
    {
        *this = {kernel, allowed, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, bytes};
    }
};

constexpr cl_bool kFalse = CL_FALSE, kTrue = CL_TRUE;

const Need kLacksSystem = needs::without("fine-grain system SVM", needs::svm(CL_DEVICE_SVM_FINE_GRAIN_SYSTEM));

const Misuse<InfoCall> kInfoMisuses[] = {
    {"null_kernel", {CL_INVALID_KERNEL}, [](InfoCall &c, Test &) { c.kernel = nullptr; }},
    {"unknown_name", {CL_INVALID_VALUE}, [](InfoCall &c, Test &) { c.name = CL_KERNEL_NUM_ARGS; }},
    {"null_pointers", {CL_INVALID_VALUE}, [](InfoCall &c, Test &) { c.value = nullptr; }},
    {"part_of_a_pointer", {CL_INVALID_VALUE}, [](InfoCall &c, Test &) { --c.size; }},
    {"null_flag", {CL_INVALID_VALUE}, [](InfoCall &c, Test &) { c.allow_system(nullptr); }},
    {"short_flag", {CL_INVALID_VALUE}, [](InfoCall &c, Test &) { c.allow_system(&kFalse, 1); }},
    {"unsupported_system", {CL_INVALID_OPERATION}, [](InfoCall &c, Test &) { c.allow_system(&kTrue); }, {kLacksSystem}},
};

REGISTER_TEST_OVER(svm_exec_info_rejects, misuse, kInfoMisuses, .spec = "api:clSetKernelExecInfo",
                   .rule = "An invalid argument gives the listed error.", .needs = {needs::svm()})
{
    const Kernel kernel = t.kernel(kTakesAll);
    const void *const pointer = t.svm_memory(kBytes).data();
    InfoCall c{kernel, static_cast<const void *>(&pointer)};
    CL_CHECK(clSetKernelExecInfo(c.kernel, c.name, c.size, c.value));
    misuse.spoil(c, t);
    CL_EXPECT(t, clSetKernelExecInfo(c.kernel, c.name, c.size, c.value), misuse.errors);
}

REGISTER_TEST(svm_system_pointer_unsupported, .spec = "api:clEnqueueNDRangeKernel api:clSetKernelArgSVMPointer",
              .rule = "Without system SVM, a system pointer is refused as an argument or else at the launch.",
              .needs = {needs::svm(), kLacksSystem})
{
    const Kernel kernel = t.kernel(kTakesAll);
    t.run(kernel, kItems, {SvmPointer{t.svm_memory(kBytes).data()}, LocalBytes{4}, cl_uint2{}});
    const cl_int status = clSetKernelArgSVMPointer(kernel, 0, t.host_memory(kBytes).data());
    if (t.expect_status("clSetKernelArgSVMPointer", status, {CL_SUCCESS, CL_INVALID_ARG_VALUE}) && status == CL_SUCCESS)
        CL_EXPECT(t, clEnqueueNDRangeKernel(t.queue(), kernel, 1, nullptr, &kItems, nullptr, 0, nullptr, nullptr),
                  {CL_INVALID_OPERATION});
}

const Needs kWithoutSvm{needs::version(3, 0),
                        needs::that("a device without SVM", [](const Device &device) { return device.svm() == 0; })};

REGISTER_TEST_OVER(svm_command_unsupported, command, (std::vector{kCopy, kFill, kMap, kUnmap, kFree, kMigrate}),
                   .spec = "api:opencl-3.0-backwards-compatibility",
                   .rule = "On a device without SVM, each SVM command gives CL_INVALID_OPERATION.",
                   .needs = kWithoutSvm)
{
    expect_refused(t, command, {t.queue(), t.host_memory(kBytes).data(), t.host_memory(kBytes).data()},
                   {CL_INVALID_OPERATION});
}

REGISTER_TEST(svm_alloc_unsupported, .spec = "api:clSVMAlloc api:clSVMFree",
              .rule = "In a context without SVM, clSVMAlloc gives NULL and clSVMFree does nothing.",
              .needs = kWithoutSvm)
{
    t.expect(clSVMAlloc(t.context(), CL_MEM_READ_WRITE, kBytes, 0) == nullptr, "clSVMAlloc gave memory");
    MemoryModel model(t);
    clSVMFree(t.context(), model.host(kBytes).address);
    model.check();
}

REGISTER_TEST(svm_kernel_calls_unsupported, .spec = "api:clSetKernelArgSVMPointer api:clSetKernelExecInfo",
              .rule = "In a context without SVM, a kernel refuses SVM pointers with CL_INVALID_OPERATION.",
              .needs = kWithoutSvm)
{
    cl_kernel kernel = t.kernel(kTakesAll);
    const void *const pointers[] = {t.host_memory(kBytes).data()};
    CL_EXPECT(t, clSetKernelArgSVMPointer(kernel, 0, pointers[0]), {CL_INVALID_OPERATION});
    CL_EXPECT(t, clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof pointers, pointers),
              {CL_INVALID_OPERATION});
}

} // namespace
} // namespace clconform::svm
