#include "exact.hpp"
#include "harness/test.hpp"

namespace clconform {
namespace {

using numerics::Function;
using L = const Lane &;

const std::string kExtension = "cl_khr_extended_bit_ops";

Need extended_bit_ops()
{
    return needs::that(kExtension + " or OpenCL C 3.1", [](const Device &device) {
        return device.has_extension(kExtension) || device.c_versions().back() >= Version{3, 1};
    });
}

void check_in_its_language(Test &t, Function row)
{
    if (!t.device().has_extension(kExtension))
        row.options = "-cl-std=CL3.1";
    numerics::check(t, row);
}

/// A field travels as one scalar operand, with its count in the high byte and its offset in the low.
struct Field {
    explicit Field(Exact operand) : offset(static_cast<uint8_t>(operand)), count(static_cast<uint8_t>(operand >> 8)) {}
    static uint64_t operand(uint64_t offset, uint64_t count) { return count << 8U | offset; }

    Exact ones() const { return (Exact{1} << count) - 1; }
    Exact of(Exact base) const { return base >> offset & ones(); }
    Exact sign_extended(Exact base) const { return of(base) > ones() / 2 ? of(base) - ones() - 1 : of(base); }
    Exact inserted(Exact base, Exact bits) const { return (base & ~(ones() << offset)) | (bits & ones()) << offset; }

    unsigned offset, count;
};

/// The field is the last operand, and FIELD in the code.
Function field_row(const std::string &code, Signature signature, Reference reference)
{
    const uint64_t bits = IntegerRange(signature.type).bits;
    const size_t last = signature.operands.size();
    numerics::Operand &field = signature.operands.emplace_back(numerics::Operand{{Scalar::u16}, true});
    for (const uint64_t offset : {uint64_t{0}, uint64_t{1}, bits / 2, bits - 1, bits})
        for (const uint64_t count : {uint64_t{0}, uint64_t{1}, bits / 2, bits - offset})
            if (offset + count <= bits)
                field.specials.push_back(Field::operand(offset, count));

    Function row = exact_row(replace_all(code, "FIELD", fmt::format("{0} & 255u, (uint){0} >> 8", "abc"[last])),
                             signature, reference);
    row.confine = [=](numerics::Input &input) {
        const Field any(input[last]);
        const uint64_t offset = any.offset % (bits + 1);
        input[last] = Field::operand(offset, any.count % (bits + 1 - offset));
    };
    return row;
}

REGISTER_TEST_OVER(bitfield_extract_signed, type, scalars_of(kIntegers), .spec = "c:extended-bit-operations",
                   .rule = "The field's bits come back with the last one as the sign; a field of no bits is 0.",
                   .needs = {extended_bit_ops()})
{
    check_in_its_language(t, field_row("r = bitfield_extract_signed(a, FIELD)", {{{type}}, type.as_signed(), type},
                                       each_lane([](L x) { return Field(x.b).sign_extended(x.a); })));
}

REGISTER_TEST_OVER(bitfield_extract_unsigned, type, scalars_of(kIntegers), .spec = "c:extended-bit-operations",
                   .rule = "The field's bits come back with zeros above them.", .needs = {extended_bit_ops()})
{
    check_in_its_language(t, field_row("r = bitfield_extract_unsigned(a, FIELD)", {{{type}}, type.as_unsigned(), type},
                                       each_lane([](L x) { return Field(x.b).of(x.a); })));
}

REGISTER_TEST_OVER(bitfield_insert, type, scalars_of(kIntegers), .spec = "c:extended-bit-operations",
                   .rule = "The field takes the low bits of `insert`, and all other bits are those of `base`.",
                   .needs = {extended_bit_ops()})
{
    check_in_its_language(t, field_row("r = bitfield_insert(a, b, FIELD)", {{{type}, {type}}, type, type},
                                       each_lane([](L x) { return x.type.wrapped(Field(x.c).inserted(x.a, x.b)); })));
}

Exact reversed(L x)
{
    uint64_t bits = 0;
    for (unsigned bit = 0; bit < x.type.bits; ++bit)
        bits = bits << 1U | (static_cast<uint64_t>(x.a) >> bit & 1U);
    return x.type.wrapped(bits);
}

REGISTER_TEST_OVER(bit_reverse, type, scalars_of(kIntegers), .spec = "c:extended-bit-operations",
                   .rule = "bit_reverse puts each lane's bits in the opposite order.", .needs = {extended_bit_ops()})
{
    check_in_its_language(
        t, exact_row("r = bit_reverse(a)", {{{type}}, type, type}, each_lane([](L x) { return reversed(x); })));
}

} // namespace
} // namespace clconform
