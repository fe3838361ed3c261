#include "harness/language/expressions.hpp"

namespace clconform::language {
namespace {

constexpr size_t kElements = 32;

REGISTER_TEST_OVER(as_type, from, vectors_of(kAllScalars), .spec = "c:reinterpreting-types-using-as_type-and-as_typen",
                   .rule = "as_T takes any type of the same size, and keeps the bits if the lanes are as many, or go "
                           "from four to three.",
                   .batch = 33)
{
    const size_t count = element_count(t, kElements);
    const Values x = random_values(t, from, count);
    Expressions code(t, count, from);
    code.sample_when_quick();
    code.require_exact_nans();
    code.let("x", x);
    for (const size_t width : kWidths)
        for (const Type to : supported_types(t.device(), width)) {
            const bool is_defined = to.width == from.width || (from.width == 4 && to.width == 3);
            if (to.size() == from.size())
                code.expect(fmt::format("as_{}(x)", to.name()), reinterpret(x, to),
                            [=](const Values &, size_t, size_t) { return !is_defined; });
        }
    code.run();
}

REGISTER_TEST_OVER(pointer_casts, type, vectors_of(kAllScalars),
                   .spec = "c:pointer-casting c:reinterpreting-types-using-unions",
                   .rule = "A cast pointer or another member of a union reaches the same bytes.", .batch = 33)
{
    const size_t count = element_count(t, kElements);
    const Values x = random_values(t, type, count), other = random_values(t, type, count);
    const Values k = generate({Scalar::u32}, count, [&](size_t i, size_t) { return i % type.width; });
    const Values n =
        generate({Scalar::u32}, count, [&](size_t, size_t) { return t.random().below(type.width * type.lane_size()); });
    const auto lane_k = [&](size_t i, size_t) { return x.bits(i, k.bits(i)); };
    const Values byte_n = generate({Scalar::u8}, count,
                                   [&](size_t i, size_t) { return uint64_t(x.bytes()[i * type.size() + n.bits(i)]); });
    const Values with_lane_k =
        generate(type, count, [&](size_t i, size_t lane) { return (lane == k.bits(i) ? x : other).bits(i, lane); });
    const auto spell = [&](const std::string &text) {
        return replace_all(replace_all(text, "BITS", type.lane().as_unsigned().name()), "LANE", type.lane().name());
    };

    Expressions code(t, count, type);
    code.require_exact_nans();
    code.let("x", x);
    code.let("k", k);
    code.let("n", n);
    code.expect("((private uchar *)&x)[n]", byte_n);
    code.expect_result(
        spell("union { T whole; BITS lanes[sizeof(T) / sizeof(BITS)]; } u; u.whole = x; *r = u.lanes[k];"),
        generate(type.lane().as_unsigned(), count, lane_k));
    code.expect_result(spell("((global LANE *)r)[k] = ((private LANE *)&x)[k];"), with_lane_k, &other);
    code.expect_result(spell("*(global T *)(global void *)((global uchar *)(r + 1) - sizeof(T)) = x;"), x);
    code.expect_result(spell("*(global T *)(global void *)(uintptr_t)(global void *)r = x;"), x);
    code.run();
}

} // namespace
} // namespace clconform::language
