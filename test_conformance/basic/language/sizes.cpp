#include "harness/language/expressions.hpp"

namespace clconform::language {
namespace {

constexpr auto kSpec = "c:operators-sizeof c:alignment-of-types";

Values size_of(size_t size) { return single(cl_uint(size)); }

REGISTER_TEST_OVER(
    type_sizes, type, vectors_of(kAllScalars), .spec = kSpec,
    .rule = "A type is as large as its lanes, three counting as four, and a struct aligns it to that size.")
{
    const size_t size = type.size();
    const std::string name = type.name();
    Expressions code(t, 1);
    code.let("x", random_values(t, type, 1));
    code.expect(fmt::format("sizeof({})", name), size_of(size));
    code.expect("sizeof x", size_of(size));
    code.expect("sizeof(x + x)", size_of(type.width == 1 && !type.is_float() ? std::max<size_t>(size, 4) : size));
    code.expect("vec_step(x)", size_of(type.stored_lanes()));
    code.expect(fmt::format("sizeof({}[5])", name), size_of(5 * size));
    code.expect(fmt::format("sizeof(struct {{ char a; {} b; char c; }})", name), size_of(3 * size));
    code.expect(fmt::format("sizeof(union {{ char a[{}]; {} b; }})", size + 1, name), size_of(2 * size));
    code.run();
}

REGISTER_TEST(other_type_sizes, .spec = "c:operators-sizeof c:built-in-scalar-data-types",
              .rule = "size_t and its kin are as wide as the device's addresses, and C's names have OpenCL's sizes.")
{
    const size_t address = t.device().info<cl_uint>(CL_DEVICE_ADDRESS_BITS) / 8;
    Expressions code(t, 1);
    for (const char *name :
         {"size_t", "ptrdiff_t", "intptr_t", "uintptr_t", "global void *", "sizeof(int)", "get_global_id(0)"})
        code.expect(fmt::format("sizeof({})", name), size_of(address));
    code.expect("sizeof(unsigned char)", size_of(1));
    code.expect("sizeof(unsigned short)", size_of(2));
    code.expect("sizeof(unsigned int)", size_of(4));
    code.expect("sizeof(half)", size_of(2));
    if (t.device().supports(Scalar::u64))
        code.expect("sizeof(unsigned long)", size_of(8));
    code.expect("(char)-1 < 0 && (ptrdiff_t)-1 < 0 && (intptr_t)-1 < 0", single<cl_int>(1));
    code.expect("(size_t)-1 > 0 && (uintptr_t)-1 > 0", single<cl_int>(1));
    code.let("n", single<cl_uint>(5));
    code.expect_result("const uint size = sizeof(n++); *r = n + size;", size_of(9));
    code.run();
}

struct Layout {
    const char *name, *definition;
    size_t size, offset_of_b;
    bool has_padding = true;
};

// A device may limit `aligned`, but not to less than the 64 bytes of its own float16.
constexpr Layout kLayouts[] = {
    {"packed_struct", "struct __attribute__((packed)) { char a; uint b; short c; }", 7, 1, false},
    {"packed_member", "struct { char a; uint b __attribute__((packed)); }", 5, 1, false},
    {"packed_around_struct", "struct __attribute__((packed)) { struct { char x; int y; } a; char c; uint b; }", 13, 9},
    {"aligned_struct", "struct { short a[3]; uint b; } __attribute__((aligned(32)))", 32, 8},
    {"aligned_member", "struct { char a; uint b __attribute__((aligned(16))); }", 32, 16},
    {"packed_and_aligned", "struct __attribute__((packed, aligned(4))) { char a; uint b; }", 8, 1},
};

constexpr auto kMembers = R"cl(
typedef DEFINITION OWN(Row);
void entry(global OWN(Row) *rows, global uint *sizes)
{
    const size_t i = get_global_id(0);
    rows[i].b = ~rows[i].b;
    sizes[i] = sizeof(OWN(Row));
})cl";

REGISTER_TEST_OVER(
    layout_attributes, layout, kLayouts,
    .spec = "c:specifying-attributes-of-types c:specifying-attributes-of-variables",
    .rule = "packed removes padding and aligned adds it, and members are read and written where they then lie.")
{
    constexpr size_t kRows = 64;
    const Kernel kernel = t.kernel(kMembers, {{"DEFINITION", layout.definition}});
    Values bytes = random_values(t, {Scalar::u8}, kRows * layout.size);
    const Buffer rows = t.upload(bytes), sizes = t.poisoned({Scalar::u32}, kRows);
    t.run(kernel, kRows, {rows, sizes});
    t.expect_contents(sizes, std::vector(kRows, cl_uint(layout.size)));

    for (size_t i = 0; i < kRows; ++i)
        for (std::byte &byte : bytes.bytes().subspan(i * layout.size + layout.offset_of_b, sizeof(cl_uint)))
            byte = ~byte;
    // A store to a member may change the padding of its struct.
    t.expect_contents(rows, bytes, {.also_accept = [&](const Values &, size_t k, size_t) {
                          return layout.has_padding && k % layout.size - layout.offset_of_b >= sizeof(cl_uint);
                      }});
}

} // namespace
} // namespace clconform::language
