#include "exact.hpp"
#include "harness/test.hpp"

namespace clconform {
namespace {

using numerics::Function;
using numerics::Input;
using L = const Lane &;

enum class Kind { arithmetic, division, shift, relation };

struct Operator {
    const char *name, *symbol;
    Kind kind;
    Reference reference;
};

// In 64 bits, which is several times as fast.
Exact quotient(L x)
{
    return x.type.is_signed ? Exact{int64_t(x.a) / int64_t(x.b)} : Exact{uint64_t(x.a) / uint64_t(x.b)};
}

using enum Kind;
const Operator kBinary[] = {
    {"add", "+", arithmetic, each_lane([](L x) { return x.type.arithmetic(x.a + x.b); })},
    {"subtract", "-", arithmetic, each_lane([](L x) { return x.type.arithmetic(x.a - x.b); })},
    {"multiply", "*", arithmetic, each_lane([](L x) { return x.type.arithmetic(x.product()); })},
    {"divide", "/", division, each_lane([](L x) { return quotient(x); })},
    {"remainder", "%", division, each_lane([](L x) { return x.a - quotient(x) * x.b; })},
    {"bit_and", "&", arithmetic, each_lane([](L x) { return x.a & x.b; })},
    {"bit_or", "|", arithmetic, each_lane([](L x) { return x.a | x.b; })},
    {"bit_xor", "^", arithmetic, each_lane([](L x) { return x.a ^ x.b; })},
    {"shift_left", "<<", shift, each_lane([](L x) { return x.type.wrapped(uint64_t(x.a) << x.shift_count()); })},
    {"shift_right", ">>", shift, each_lane([](L x) { return x.a >> x.shift_count(); })},
    {"less", "<", relation, each_lane([](L x) { return x.truth(x.a < x.b); })},
    {"less_equal", "<=", relation, each_lane([](L x) { return x.truth(x.a <= x.b); })},
    {"greater", ">", relation, each_lane([](L x) { return x.truth(x.a > x.b); })},
    {"greater_equal", ">=", relation, each_lane([](L x) { return x.truth(x.a >= x.b); })},
    {"equal", "==", relation, each_lane([](L x) { return x.truth(x.a == x.b); })},
    {"not_equal", "!=", relation, each_lane([](L x) { return x.truth(x.a != x.b); })},
    {"logical_and", "&&", relation, each_lane([](L x) { return x.truth(x.a != 0 && x.b != 0); })},
    {"logical_or", "||", relation, each_lane([](L x) { return x.truth(x.a != 0 || x.b != 0); })},
};

constexpr Type kInt{Scalar::i32};

Type promoted(Type type) { return type.lane_size() < kInt.lane_size() ? kInt : type; }

/// A scalar is promoted and a vector is not. A relation gives an int, or a signed vector.
Signature signature_of(Kind kind, std::vector<numerics::Operand> operands, Shape shape)
{
    const Type type = shape == Shape::scalar ? promoted(operands[0].type) : operands[0].type;
    const Type truth = shape == Shape::scalar ? kInt : type.as_signed();
    return {std::move(operands), kind == relation ? truth : type, type, shape};
}

Function binary_row(const Operator &op, std::string code, const Signature &signature)
{
    Function row = exact_row(std::move(code), signature, op.reference);
    if (op.kind != division)
        return row;
    const IntegerRange range(signature.operands[0].type);
    const uint64_t ones = range.pattern(-1), least = range.pattern(range.least);
    const size_t vector = signature.operands[1].stays_scalar ? 0 : 1;
    row.confine = [=](Input &input) {
        if ((input[1] & ones) == 0)
            input[1] = 7;
        if (least != 0 && (input[0] & ones) == least && (input[1] & ones) == ones)
            input[vector] += 2;
    };
    return row;
}

REGISTER_TEST_OVER(
    binary, row, combine(kBinary, scalars_of(kIntegers)), .spec = "c:operators",
    .rule = "An operator acts on each lane. Scalars are promoted, and truth is 1 in a scalar and -1 in a vector.",
    .batch = 48)
{
    const auto &[op, type] = row;
    std::vector<Function> rows;
    for (const Shape shape : {Shape::scalar, Shape::vector})
        rows.push_back(
            binary_row(op, fmt::format("r = a {} b", op.symbol), signature_of(op.kind, {{type}, {type}}, shape)));
    numerics::check(t, rows);
}

REGISTER_TEST_OVER(beside_scalar, row, combine(kBinary, scalars_of(kIntegers)),
                   .spec = "c:operators c:usual-arithmetic-conversions",
                   .rule = "A scalar on either side of a vector is copied to every lane.", .batch = 24)
{
    const auto &[op, type] = row;
    const std::string code = fmt::format("r = a {} b", op.symbol);
    std::vector rows{binary_row(op, code, signature_of(op.kind, {{type}, {type, true}}, Shape::vector))};
    if (op.kind != shift)
        rows.push_back(binary_row(op, code, signature_of(op.kind, {{type, true}, {type}}, Shape::vector)));
    // Both sides come down to one vector operation, so the quick level draws one.
    if (t.settings().level == Level::quick)
        rows = {Function(t.random().pick(rows))};
    numerics::check(t, rows);
}

auto assigning_operators()
{
    return only(kBinary, [](const Operator &op) { return op.kind != relation; });
}

REGISTER_TEST_OVER(assign, row, combine(assigning_operators(), scalars_of(kIntegers)), .spec = "c:operators-assignment",
                   .rule = "a op= b is a = a op b.", .batch = 40)
{
    const auto &[op, type] = row;
    std::vector<Function> rows;
    for (const Shape shape : {Shape::scalar, Shape::vector}) {
        Signature signature = signature_of(op.kind, {{type}, {type}}, shape);
        signature.result = type;
        rows.push_back(binary_row(op, fmt::format("a {}= b; r = a", op.symbol), signature));
    }
    numerics::check(t, rows);
}

struct Unary {
    const char *name, *symbol;
    Kind kind;
    Reference reference;
};

const Unary kUnary[] = {
    {"plus", "+", arithmetic, each_lane([](L x) { return x.a; })},
    {"minus", "-", arithmetic, each_lane([](L x) { return x.type.arithmetic(-x.a); })},
    {"bit_not", "~", arithmetic, each_lane([](L x) { return ~x.a; })},
    {"logical_not", "!", relation, each_lane([](L x) { return x.truth(x.a == 0); })},
};

REGISTER_TEST_OVER(unary, row, combine(kUnary, scalars_of(kIntegers)),
                   .spec = "c:operators-unary c:operators-bitwise c:operators-logical-unary",
                   .rule = "A unary operator acts on each lane, and promotes a scalar.")
{
    const auto &[op, type] = row;
    std::vector<Function> rows;
    for (const Shape shape : {Shape::scalar, Shape::vector})
        rows.push_back(
            exact_row(fmt::format("r = {}a", op.symbol), signature_of(op.kind, {{type}}, shape), op.reference));
    numerics::check(t, rows);
}

struct Step {
    const char *name, *symbol;
    Reference stepped;
};

const Step kSteps[] = {
    {"increment", "++", each_lane([](L x) { return x.a + 1; })},
    {"decrement", "--", each_lane([](L x) { return x.a - 1; })},
};

REGISTER_TEST_OVER(
    step, row, combine(kSteps, scalars_of(kIntegers)), .spec = "c:operators-prepost",
    .rule = "++ and -- change each lane by one. Before the operand they give its new value, and after it the old.")
{
    const auto &[step, type] = row;
    // `r` is the new value only if the variable and the expression are both right.
    std::vector<Function> rows;
    for (const char *code : {"r = OPa; r ^= a; r += a", "r = a; r ^= aOP; r ^= a"})
        rows.push_back(exact_row(replace_all(code, "OP", step.symbol), {{{type}}, type, type}, step.stepped));
    numerics::check(t, rows);
}

/// That in which two scalars are compared or divided.
Type common_type(Type one, Type other)
{
    const Type a = promoted(one), b = promoted(other);
    if (a.lane_size() != b.lane_size())
        return a.lane_size() > b.lane_size() ? a : b;
    return a.is_signed_integer() ? b : a;
}

/// An unsigned type ranks above the signed one of its size.
size_t rank(Type type) { return 2 * type.lane_size() + (type.is_signed_integer() ? 0 : 1); }

auto unlike_pairs()
{
    return only(combine(scalars_of(kIntegers), scalars_of(kIntegers)),
                [](const auto &pair) { return std::get<0>(pair) != std::get<1>(pair); });
}

REGISTER_TEST_OVER(
    mixed_types, row, unlike_pairs(), .spec = "c:usual-arithmetic-conversions c:operators-assignment",
    .rule = "Two scalars are converted to their common type, and a scalar of lower rank to the vector's lanes.",
    .batch = 28)
{
    const auto &[left, right] = row;
    const Reference less = each_lane([](L x) { return x.truth(x.type.wrapped(x.a) < x.type.wrapped(x.b)); });
    const Reference difference =
        each_lane([](L x) { return x.type.arithmetic(x.type.wrapped(x.a) - x.type.wrapped(x.b)); });
    const Type common = common_type(left, right);
    std::vector rows{exact_row("r = a < b", {{{left}, {right}}, kInt, common, Shape::scalar}, less),
                     exact_row("a -= b; r = a", {{{left}, {right}}, left, common, Shape::scalar}, difference)};
    if (rank(right) < rank(left))
        rows.push_back(exact_row("r = a - b", {{{left}, {right, true}}, left, left, Shape::vector}, difference));
    numerics::check(t, rows);
}

} // namespace
} // namespace clconform
