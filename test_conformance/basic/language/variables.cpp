#include "harness/language/lanes.hpp"
#include "language/addresses.hpp"
#include "language/compile_cost.hpp"
#include "language/shapes.hpp"

#include <algorithm>

namespace clconform::language {
namespace {

// In each kernel, odd-sized objects stand between the others, and are used so that they stay.

constexpr auto kPrivate = R"cl(
void entry(global const T *in, global T *out, global uint *addresses, uint count)
{
    const size_t i = get_global_id(0);
    char before[3];
    T one = in[4 * i];
    char between;
    T many[2];
    struct { char first; T member; } pair;
    pair.member = in[4 * i + 3];
    for (uint k = 0; k < count; ++k)
        many[k] = in[4 * i + 1 + k];
    private T *places[] = {&one, many, many + 1, &pair.member};
    out[i] = *places[i % 4];
    RECORD_ADDRESSES
})cl";

REGISTER_TEST_OVER(private_variables, type, vectors_of(kAllScalars),
                   .spec = "c:private-or-private c:alignment-of-types",
                   .rule = "Each work-item has its own variables, and each is aligned to its size.", .batch = 33)
{
    constexpr size_t kItems = 64;
    const size_t size = type.size();
    const Addresses addresses({{"before", 1}, {"&one", size}, {"&between", 1}, {"many", size}, {"&pair.member", size}});
    const Kernel kernel = t.kernel(kPrivate, {{"T", type}, vector_hint(t, type), addresses.definition()});
    const Values in = random_values(t, type, 4 * kItems);
    const Buffer out = t.poisoned(type, kItems), seen = addresses.buffer(t);
    t.run(kernel, kItems, {t.upload(in), out, seen, cl_uint{2}});

    t.expect_contents(out, generate(type, kItems, [&](size_t i, size_t lane) { return in.bits(4 * i + i % 4, lane); }));
    addresses.expect_aligned(t, seen);
}

// Each work-item gives three values, and takes its neighbour's first two and the group leader's third.
constexpr auto kLocal = R"cl(
kernel KERNEL_ATTRIBUTES void entry(global T *values, global uint *addresses, local char *odd, local T *argument)
{
    local char before[3];
    local T one;
    local char between;
    local T many[SLOTS];
    const size_t id = get_local_id(0), next = (id + 1) % get_local_size(0);
    values += 3 * get_global_id(0);
    argument[id] = values[0];
    many[id] = values[1];
    if (id == 0) {
        one = values[2];
        odd[0] = before[2] = between = (char)get_local_size(0);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (odd[0] == before[2] && odd[0] == between) {
        values[0] = argument[next];
        values[1] = many[next];
        values[2] = one;
    }
    RECORD_ADDRESSES
})cl";

REGISTER_TEST_OVER(local_variables, type, vectors_of(kAllScalars), .spec = "c:local-or-local c:alignment-of-types",
                   .rule = "Local variables and arguments are shared by one work-group, lie apart, and are aligned to "
                           "their size.",
                   .batch = 33)
{
    const size_t size = type.size(), slots = std::clamp<size_t>(local_memory_size(t.device()) / 1024, 1, 8);
    const Addresses addresses({{"before", 1}, {"&one", size}, {"&between", 1}, {"many", size}, {"argument", size}});
    const Kernel kernel =
        t.kernel(kLocal, {{"T", type}, vector_hint(t, type), {"SLOTS", slots}, addresses.definition()});
    const Range range = range_of(t, kernel, {"", {9}, {slots}});
    const size_t items = group_items(range);
    const Values in = random_values(t, type, 3 * range.items());
    const Buffer values = t.upload(in), seen = addresses.buffer(t);
    t.run(kernel, range, {values, seen, LocalBytes{3}, LocalBytes{items * size}});

    t.expect_contents(values, generate(type, in.size(), [&](size_t k, size_t lane) {
                          const size_t item = k / 3, leader = item - item % items;
                          return in.bits(3 * (k % 3 == 2 ? leader : leader + (item + 1) % items) + k % 3, lane);
                      }));
    addresses.expect_aligned(t, seen);
}

constexpr auto kLargeLocal = R"cl(
kernel void entry(global uint *out, local uint *argument, uint count)
{
    local uint variable[VARIABLE_COUNT];
    local uint *slots = SLOTS;
    for (uint k = LOCAL_INDEX; k < count; k += GROUP_ITEMS)
        slots[k] = k * 7 + GROUP_INDEX;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint k = LOCAL_INDEX; k < count; k += GROUP_ITEMS)
        out[GROUP_INDEX * count + k] = slots[count - 1 - k];
})cl";

constexpr std::string_view kLocalKinds[] = {"argument", "variable"};

REGISTER_TEST_OVER(large_local_memory, kind, kLocalKinds, .spec = "c:local-or-local api:clSetKernelArg",
                   .rule = "Groups that each take most of the local memory do not disturb each other.")
{
    const size_t count = std::min<size_t>(local_memory_size(t.device()) / 8 * 7, 1 << 20) / sizeof(cl_uint);
    const bool is_argument = kind == "argument";
    const Kernel kernel =
        t.kernel(with_group_macros(kLargeLocal), {{"SLOTS", kind}, {"VARIABLE_COUNT", is_argument ? 1 : count}});
    const Range range = range_of(t, kernel, {"", {4}, {128}});
    const Buffer out = t.poisoned({Scalar::u32}, group_count(range) * count);
    t.run(kernel, range, {out, LocalBytes{(is_argument ? count : 1) * sizeof(cl_uint)}, cl_uint(count)});
    t.expect_contents(out, generate(out.type(), out.size(),
                                    [&](size_t k, size_t) { return (count - 1 - k % count) * 7 + k / count; }));
}

constexpr auto kConstant = R"cl(
constant char OWN(before) = 1;
constant T OWN(one) = VALUE_0;
constant T OWN(many)[3] = {VALUE_1, VALUE_2};
void entry(global T *out, global uint *addresses)
{
    const size_t i = get_global_id(0);
    out[i] = i == 0 ? OWN(one) : OWN(many)[i - 1];
    RECORD_ADDRESSES
})cl";

REGISTER_TEST_OVER(constant_variables, type, vectors_of(kAllScalars),
                   .spec = "c:constant-or-constant c:alignment-of-types",
                   .rule = "Constant variables hold their initial values, and are aligned to their size.", .batch = 33)
{
    const Addresses addresses({{"&OWN(before)", 1}, {"&OWN(one)", type.size()}, {"OWN(many)", type.size()}});
    Values values = spellable_values(t, type, 4);
    copy_elements(values, 3, Values(type, 1), 0); // It has no initialiser.
    const Kernel kernel = t.kernel(kConstant, {{"T", type},
                                               vector_hint(t, type),
                                               {"VALUE_0", literal(values, 0)},
                                               {"VALUE_1", literal(values, 1)},
                                               {"VALUE_2", literal(values, 2)},
                                               addresses.definition()});
    const Buffer out = t.poisoned_like(values), seen = addresses.buffer(t);
    t.run(kernel, values.size(), {out, seen});
    t.expect_contents(out, values);
    addresses.expect_aligned(t, seen);
}

constexpr auto kBuffers = R"cl(
void entry(constant T *in, global T *out, global uint *addresses)
{
    *out = *in;
    RECORD_ADDRESSES
})cl";

REGISTER_TEST_OVER(buffer_alignment, type, vectors_of(kAllScalars), .spec = "c:alignment-of-types api:clGetDeviceInfo",
                   .rule = "A buffer that the driver allocated is aligned for every built-in type.")
{
    const Addresses addresses({{"in", type.size()}, {"out", type.size()}});
    const Kernel kernel = t.kernel(kBuffers, {{"T", type}, vector_hint(t, type), addresses.definition()});
    // The buffers are kept, so that each lies somewhere new.
    for (int round = 0; round < 4; ++round) {
        const Values value = random_values(t, type, 1);
        const Buffer &in = t.keep(t.upload(value)), &out = t.keep(t.poisoned_like(value));
        const Buffer seen = addresses.buffer(t);
        t.run(kernel, 1, {in, out, seen});
        t.expect_contents(out, value);
        addresses.expect_aligned(t, seen);
    }
}

struct Declaration {
    const char *name, *outside, *inside, *element;
    std::vector<cl_uint> expected;
};

const Declaration kDeclarations[] = {
    {"kernel_scope", "", "constant uint table[] = {7, 0xFFFFFFFF, 9};", "table[i]", {7, UINT32_MAX, 9}},
    {"string", "", R"(constant char *text = "a\t\x7f" "\101";)", "text[i]", {'a', '\t', 127, 'A', 0}},
    {"struct",
     "constant struct { uchar a; uint2 b; ushort c[2]; } OWN(rows)[] = {{1, (uint2)(20, 300), {4, 4000}}, {.c = {0, "
     "5}}};",
     "",
     "OWN(rows)[i].a + OWN(rows)[i].b.y + OWN(rows)[i].c[1]",
     {4301, 5}},
    {"matrix",
     "static constant short OWN(rows)[2][3] = {{1, 2}, {[2] = 6 * 7}};",
     "",
     "OWN(rows)[i / 3][i % 3]",
     {1, 2, 0, 0, 0, 42}},
    {"pointer",
     "constant uint OWN(table)[] = {3, 5, 8}; constant uint *constant OWN(middle) = &OWN(table)[1];",
     "",
     "OWN(middle)[i]",
     {5, 8}},
    {"as_index",
     "constant int OWN(index) = 2; constant uint OWN(table)[] = {10, 11, 12, 13};",
     "",
     "OWN(table)[OWN(index) + i]",
     {12, 13}},
};

constexpr auto kDeclared = R"cl(
OUTSIDE
kernel void entry(global uint *out)
{
    INSIDE
    const size_t i = get_global_id(0);
    out[i] = ELEMENT;
})cl";

REGISTER_TEST_OVER(constant_declarations, row, kDeclarations, .spec = "c:constant-or-constant",
                   .rule = "Constant data of any form, in a program or a kernel, holds what its initialiser says.")
{
    const Kernel kernel =
        t.kernel(kDeclared, {{"OUTSIDE", row.outside}, {"INSIDE", row.inside}, {"ELEMENT", row.element}});
    const Buffer out = t.poisoned_like(row.expected);
    t.run(kernel, out.size(), {out});
    t.expect_contents(out, row.expected);
}

constexpr std::string_view kConstantUses[] = {"one_large", "many"};

REGISTER_TEST_OVER(constant_buffers, use, kConstantUses, .spec = "c:constant-or-constant api:clGetDeviceInfo",
                   .rule = "A kernel reads constant buffers as large, and as many, as the device reports.")
{
    const size_t room = std::min<cl_ulong>(t.device().info<cl_ulong>(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
                                           t.by_level(1 << 16, 1 << 18, 1 << 27));
    const size_t buffers =
        use == "many" ? std::min<size_t>(t.device().info<cl_uint>(CL_DEVICE_MAX_CONSTANT_ARGS), 24) : 1;
    const size_t count = room / sizeof(cl_uint) / (use == "many" ? 2 * buffers : 1);
    std::string parameters, body;
    for (size_t k = 0; k < buffers; ++k) {
        parameters += fmt::format("constant uint *in{}, ", k);
        body += fmt::format("    out[{0} * get_global_size(0) + get_global_id(0)] = in{0}[get_global_id(0)];\n", k);
    }
    const Kernel kernel = t.kernel(fmt::format("kernel void entry({}global uint *out)\n{{\n{}}}", parameters, body));

    Values values = random_values(t, {Scalar::u32}, buffers * count);
    const size_t size = count * sizeof(cl_uint);
    Arguments arguments;
    for (size_t k = 0; k < buffers; ++k)
        arguments.emplace_back(t.keep(CL_CREATE(clCreateBuffer, t.context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                                size, &values.bytes()[k * size])));
    const Buffer out = t.poisoned_like(values);
    arguments.emplace_back(out);
    t.run(kernel, count, arguments);
    t.expect_contents(out, values);
}

} // namespace
} // namespace clconform::language
