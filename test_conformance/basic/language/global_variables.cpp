#include "harness/language/lanes.hpp"
#include "language/addresses.hpp"
#include "language/compile_cost.hpp"

#include <algorithm>

namespace clconform::language {
namespace {

constexpr auto kSpec = "c:global-or-global c:storage-class-specifiers";
const Need kGlobalVariables = needs::feature("__opencl_c_program_scope_global_variables");

// Each work-item swaps one variable's value with an element of `values`. A variable has type V, and travels as a T.
constexpr auto kSwap = R"cl(
#if defined(cl_khr_int64_base_atomics) && defined(cl_khr_int64_extended_atomics)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif
global char OWN(before) = 1;
V OWN(zeroed);
global V OWN(zeroed_array)[2];
global V OWN(given) = INITIAL(VALUE_3);
static global V OWN(given_array)[2] = {INITIAL(VALUE_4), INITIAL(VALUE_5)};
global V *global OWN(pointer) = &OWN(given_array)[1];
global V *OWN(inner)(void)
{
    static V inside = INITIAL(VALUE_6);
    return &inside;
}
void entry(global T *values, global uint *addresses)
{
    const size_t i = get_global_id(0);
    global V *variable = i == 0 ? &OWN(zeroed) : i < 3 ? &OWN(zeroed_array)[i - 1] : i == 3 ? &OWN(given) :
                         i == 4 ? OWN(given_array) : i == 5 ? OWN(pointer) : OWN(inner)();
    const T old = LOAD(variable);
    STORE(variable, values[i]);
    values[i] = old;
    RECORD_ADDRESSES
})cl";

constexpr size_t kVariables = 7, kZeroed = 3;

void expect_variables(Test &t, const std::string &declared, size_t alignment, const std::function<Values()> &draw)
{
    const Addresses addresses({{"&OWN(before)", 1},
                               {"&OWN(zeroed)", alignment},
                               {"OWN(zeroed_array)", alignment},
                               {"&OWN(given)", alignment},
                               {"OWN(given_array)", alignment},
                               {"OWN(inner)()", alignment}});
    Values held = draw();
    copy_elements(held, 0, Values(held.type(), kZeroed), 0, kZeroed);
    const bool is_atomic = declared.starts_with("atomic_");
    std::vector<Define> defines{
        {"T", held.type()},
        vector_hint(t, held.type()),
        {"V", declared},
        {"INITIAL(x)", is_atomic ? "ATOMIC_VAR_INIT(x)" : "x"},
        {"LOAD(p)", is_atomic ? "atomic_load_explicit(p, memory_order_relaxed, memory_scope_work_group)" : "*p"},
        {"STORE(p, x)",
         is_atomic ? "atomic_store_explicit(p, x, memory_order_relaxed, memory_scope_work_group)" : "*p = x"},
        addresses.definition()};
    for (size_t k = kZeroed; k < kVariables; ++k)
        defines.emplace_back(fmt::format("VALUE_{}", k), literal(held, k));
    const Kernel kernel = t.kernel(kSwap, defines);

    const Buffer seen = addresses.buffer(t);
    for (int launch = 0; launch < 3; ++launch) {
        Values next = draw();
        const Buffer values = t.upload(next);
        t.run(kernel, kVariables, {values, seen});
        t.expect_contents(values, std::exchange(held, std::move(next)));
    }
    addresses.expect_aligned(t, seen);
}

constexpr auto kRule =
    "A program-scope or static variable is aligned, starts as its initialiser or zero, and keeps its "
    "value between launches.";

REGISTER_TEST_OVER(global_variables, type, vectors_of(kAllScalars), .spec = kSpec, .rule = kRule,
                   .needs = {kGlobalVariables}, .batch = 33)
{
    expect_variables(t, type.name(), type.size(), [&] { return spellable_values(t, type, kVariables); });
}

struct OtherType {
    const char *name;
    Scalar carrier;
    /// The bits of a value that every device's form of the type can hold.
    uint64_t mask = UINT64_MAX;
    Needs needs{};
};

std::vector<OtherType> other_types()
{
    const Needs wide{needs::extension("cl_khr_int64_base_atomics"), needs::extension("cl_khr_int64_extended_atomics")};
    const Need address_sized = needs::that("atomics as wide as an address", [=](const Device &device) {
        return device.info<cl_uint>(CL_DEVICE_ADDRESS_BITS) == 32 || !first_unmet(wide, device);
    });
    using enum Scalar;
    return {
        {"bool", u8, 1},
        {"size_t", u32},
        {"uintptr_t", u32},
        {"ptrdiff_t", i32},
        {"intptr_t", i32},
        {"atomic_int", i32},
        {"atomic_uint", u32},
        {"atomic_float", f32},
        {"atomic_long", i64, UINT64_MAX, wide},
        {"atomic_ulong", u64, UINT64_MAX, wide},
        {"atomic_double", f64, UINT64_MAX, {wide[0], wide[1], needs::type({f64})}},
        {"atomic_size_t", u32, UINT64_MAX, {address_sized}},
        {"atomic_uintptr_t", u32, UINT64_MAX, {address_sized}},
        {"atomic_ptrdiff_t", i32, UINT64_MAX, {address_sized}},
        {"atomic_intptr_t", i32, UINT64_MAX, {address_sized}},
    };
}

REGISTER_TEST_OVER(global_variables_of_other_types, row, other_types(), .spec = kSpec, .rule = kRule,
                   .needs = {kGlobalVariables})
{
    const Type type{row.carrier};
    expect_variables(t, row.name, type.size(), [&] {
        const Values values = spellable_values(t, type, kVariables);
        return generate(type, kVariables, [&](size_t i, size_t) { return values.bits(i) & row.mask; });
    });
}

constexpr auto kDeclarations = R"cl(
typedef struct { uchar tag; uint3 counts; } State;
extern global State state;
extern global uint *global where;
uint next_ticket(void);
)cl";

constexpr auto kWriter = R"cl(
global uint cells[2] = {10, 20};
global State state = {1, (uint3)(2, 3, 4)};
global uint *global where = cells;
uint next_ticket(void)
{
    static uint ticket = 100;
    return ticket++;
}
kernel void advance(uint by)
{
    state.tag += 1;
    state.counts += by;
    where = cells + 1;
    cells[1] += next_ticket();
})cl";

constexpr auto kReader = R"cl(
global atomic_flag was_read = ATOMIC_FLAG_INIT;
kernel void report(global uint *out)
{
    static uint ticket;
    out[0] = state.tag;
    out[1] = state.counts.z;
    out[2] = *where;
    out[3] = next_ticket();
    out[4] = ticket++;
    out[5] = atomic_flag_test_and_set_explicit(&was_read, memory_order_relaxed, memory_scope_work_group);
})cl";

Program build_whole(Test &t)
{
    return t.build(std::string(kDeclarations) + kWriter + kReader, language_option(t.device()));
}

Program build_linked(Test &t)
{
    cl_device_id device = t.device().id();
    std::vector<cl_program> units;
    for (const char *body : {kWriter, kReader}) {
        const char *texts[] = {kDeclarations, body};
        units.push_back(t.keep(CL_CREATE(clCreateProgramWithSource, t.context(), 2, texts, nullptr)));
        CL_CHECK(clCompileProgram(units.back(), 1, &device, language_option(t.device()).c_str(), 0, nullptr, nullptr,
                                  nullptr, nullptr));
    }
    return CL_CREATE(clLinkProgram, t.context(), 1, &device, "", 2, units.data(), nullptr, nullptr);
}

struct Builder {
    const char *name;
    Program (*build)(Test &);
};

constexpr Builder kBuilders[] = {{"built", build_whole}, {"linked", build_linked}};

REGISTER_TEST_OVER(global_variable_sharing, builder, kBuilders, .spec = kSpec,
                   .rule = "All kernels of a program share its variables, and another program has its own.",
                   .needs = {needs::compiler(), kGlobalVariables})
{
    const auto expect_report = [&](cl_program program, const std::vector<cl_uint> &expected,
                                   Where where = Where::current()) {
        const Buffer out = t.poisoned_like(expected);
        t.run(create_kernel(program, "report"), 1, {out});
        t.expect_contents(out, expected, {}, where);
    };
    const Program first = builder.build(t), second = builder.build(t);
    expect_report(first, {1, 4, 10, 100, 0, 0});
    t.run(create_kernel(first, "advance"), 1, {cl_uint{50}});
    expect_report(second, {1, 4, 10, 100, 0, 0});
    expect_report(first, {2, 54, 121, 102, 1, 1});
}

constexpr auto kList = R"cl(
typedef struct OWN(Node) { uchar tag; uint3 counts; global struct OWN(Node) *next; } OWN(Node);
global OWN(Node) OWN(tail) = {7, (uint3)(8, 9, 10), NULL};
global OWN(Node) OWN(head) = {1, (uint3)(2, 3, 4), &OWN(tail)};
kernel void entry(global uint *out)
{
    out[0] = OWN(head).tag++;
    out[1] = OWN(head).counts.z++;
    out[2] = OWN(head).next == &OWN(tail) ? OWN(head).next->counts.y++ : 0;
    out[3] = OWN(tail).next == NULL;
    OWN(head).next = &OWN(head);
})cl";

REGISTER_TEST(global_struct_with_pointer, .spec = kSpec,
              .rule = "A program-scope struct may start with the address of another variable.",
              .needs = {kGlobalVariables})
{
    const Kernel kernel = t.kernel(kList);
    const Buffer out = t.poisoned({Scalar::u32}, 4);
    for (const std::vector<cl_uint> &expected : {std::vector<cl_uint>{1, 4, 9, 1}, {2, 5, 0, 1}}) {
        t.run(kernel, 1, {out});
        t.expect_contents(out, expected);
    }
}

constexpr auto kLargest = R"cl(
global uchar store[SIZE];
kernel void swap(global uchar *values)
{
    const size_t i = get_global_id(0);
    const uchar old = store[i];
    store[i] = values[i];
    values[i] = old;
})cl";

REGISTER_TEST(largest_global_variable, .spec = "c:global-or-global api:clGetDeviceInfo api:clGetProgramBuildInfo",
              .rule = "A variable may be as large as the device reports, and counts toward its program's total.",
              .needs = {kGlobalVariables})
{
    const auto limit = t.device().info<size_t>(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE);
    const size_t size = std::min(limit, t.by_level<size_t>(1 << 16, 1 << 20, 1 << 27));
    const Program program = t.build(fmt::format("#define SIZE {}\n{}", size, kLargest), language_option(t.device()));
    const auto total =
        CL_QUERY(size_t, clGetProgramBuildInfo, program, t.device().id(), CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE);
    t.expect(total >= size, "CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE is {} with a variable of {} bytes", total,
             size);

    const Handle<cl_kernel> kernel = create_kernel(program, "swap");
    const Values written = random_values(t, {Scalar::u8}, size);
    const Buffer values = t.upload(written);
    t.run(kernel, size, {values});
    t.expect_contents(values, Values(written.type(), size));
    t.run(kernel, size, {values});
    t.expect_contents(values, written);
}

} // namespace
} // namespace clconform::language
