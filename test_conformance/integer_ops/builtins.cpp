#include "exact.hpp"
#include "harness/test.hpp"

#include <bit>

namespace clconform {
namespace {

using numerics::Function;
using numerics::Input;
using L = const Lane &;

Exact high_half(L x) { return x.type.wrapped(x.product() >> x.type.bits); }

Exact saturated_mad(L x)
{
    // Only a product of two ulongs can pass for negative.
    const bool is_huge = !x.type.is_signed && static_cast<UnsignedExact>(x.product()) >> 64U != 0;
    return is_huge ? x.type.greatest : x.type.saturated(x.product() + x.c);
}

Exact rotated(L x)
{
    const UnsignedExact shifted = UnsignedExact{x.type.pattern(x.a)} << x.shift_count();
    return x.type.wrapped(static_cast<Exact>(shifted | shifted >> x.type.bits));
}

void order_limits(const IntegerRange &range, Input &input)
{
    if (range.wrapped(input[1]) > range.wrapped(input[2]))
        std::swap(input[1], input[2]);
}

void keep_24_bits(const IntegerRange &range, Input &input)
{
    const uint64_t sign = range.is_signed ? 0x800000 : 0;
    for (const size_t k : {0, 1})
        input[k] = ((input[k] & 0xFFFFFFU) ^ sign) - sign;
}

enum class Yields { same, magnitude };

struct BuiltIn {
    const char *name;
    size_t operands;
    Reference reference;
    Yields yields = Yields::same;
    void (*confine)(const IntegerRange &, Input &) = nullptr;
    Needs needs{};
};

const BuiltIn kLimiting[] = {
    {"max", 2, each_lane([](L x) { return std::max(x.a, x.b); })},
    {"min", 2, each_lane([](L x) { return std::min(x.a, x.b); })},
    {"clamp", 3, each_lane([](L x) { return std::clamp(x.a, x.b, x.c); }), Yields::same, order_limits},
};

std::vector<BuiltIn> built_ins()
{
    std::vector<BuiltIn> all{
        {"abs", 1, each_lane([](L x) { return x.a < 0 ? -x.a : x.a; }), Yields::magnitude},
        {"abs_diff", 2, each_lane([](L x) { return x.a < x.b ? x.b - x.a : x.a - x.b; }), Yields::magnitude},
        {"add_sat", 2, each_lane([](L x) { return x.type.saturated(x.a + x.b); })},
        {"sub_sat", 2, each_lane([](L x) { return x.type.saturated(x.a - x.b); })},
        {"hadd", 2, each_lane([](L x) { return (x.a + x.b) >> 1; })},
        {"rhadd", 2, each_lane([](L x) { return (x.a + x.b + 1) >> 1; })},
        {"mul_hi", 2, each_lane([](L x) { return high_half(x); })},
        {"mad_hi", 3, each_lane([](L x) { return x.type.arithmetic(high_half(x) + x.c); })},
        {"mad_sat", 3, each_lane([](L x) { return saturated_mad(x); })},
        {"rotate", 2, each_lane([](L x) { return rotated(x); })},
        {"popcount", 1, each_lane([](L x) { return std::popcount(x.type.pattern(x.a)); })},
        {"clz", 1, each_lane([](L x) { return x.type.bits - std::bit_width(x.type.pattern(x.a)); })},
        {.name = "ctz",
         .operands = 1,
         .reference =
             each_lane([](L x) { return std::min<unsigned>(std::countr_zero(x.type.pattern(x.a)), x.type.bits); }),
         .needs = {needs::c_version(2, 0)}},
    };
    all.insert(all.end(), std::begin(kLimiting), std::end(kLimiting));
    return all;
}

const BuiltIn kFast[] = {
    {"mul24", 2, each_lane([](L x) { return x.type.wrapped(x.product()); }), Yields::same, keep_24_bits},
    {"mad24", 3, each_lane([](L x) { return x.type.arithmetic(x.type.wrapped(x.product()) + x.c); }), Yields::same,
     keep_24_bits},
};

Function call_row(const BuiltIn &function, Type type, Shape shape = Shape::any)
{
    constexpr const char *kArguments[] = {"", "a", "a, b", "a, b, c"};
    const Type result = function.yields == Yields::magnitude ? type.as_unsigned() : type;
    Function row = exact_row(fmt::format("r = {}({})", function.name, kArguments[function.operands]),
                             {{function.operands, {type}}, result, type, shape}, function.reference);
    if (function.confine != nullptr)
        row.confine = std::bind_front(function.confine, IntegerRange(type));
    return row;
}

REGISTER_TEST_OVER(builtin, row, combine(built_ins(), scalars_of(kIntegers)), .spec = "c:integer-functions",
                   .rule = "An integer function gives the exact result in each lane.", .batch = 32)
{
    const auto &[function, type] = row;
    numerics::check(t, call_row(function, type));
}

REGISTER_TEST_OVER(scalar_limits, row, combine(kLimiting, scalars_of(kIntegers)), .spec = "c:integer-functions",
                   .rule = "max, min and clamp apply scalar limits to every lane.")
{
    const auto &[function, type] = row;
    Function limited = call_row(function, type, Shape::vector);
    for (numerics::Operand &limit : std::span(limited.operands).subspan(1))
        limit.stays_scalar = true;
    numerics::check(t, limited);
}

REGISTER_TEST_OVER(fast, row, combine(kFast, scalars_of(set_of(Scalar::i32, Scalar::u32))),
                   .spec = "c:integer-functions",
                   .rule = "mul24 and mad24 give the low 32 bits of the product of two 24-bit values.")
{
    const auto &[function, type] = row;
    Function fast = call_row(function, type);
    fast.operands[0].specials = fast.operands[1].specials = {0x7FFFFF, 0x800000, 0x800001};
    numerics::check(t, fast);
}

/// Named by the result, whose type is the one that a device may lack.
auto wide_types()
{
    return only(scalars_of(kIntegers), [](Type type) { return type.lane_size() > 1; });
}

REGISTER_TEST_OVER(upsample, result, wide_types(), .spec = "c:integer-functions",
                   .rule = "upsample joins a high and a low half, and takes its sign from the high one.")
{
    const std::vector<Type> types = scalars_of(result.is_signed_integer() ? kSigned : kUnsigned);
    const Type high = *std::prev(std::ranges::find(types, result));
    numerics::check(t, exact_row("r = upsample(a, b)", {{{high}, {high.as_unsigned()}}, result, high},
                                 each_lane([](L x) { return x.a * (Exact{1} << x.type.bits) + x.b; })));
}

} // namespace
} // namespace clconform
