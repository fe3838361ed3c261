#include "harness/language/expressions.hpp"
#include "language/compile_cost.hpp"

namespace clconform::language {
namespace {

/// One lane of the operands, modulo 2^64. `s` is a scalar.
struct Lane {
    uint64_t a, b, s;
    Type type;

    bool is_vector() const { return type.width > 1; }
    uint64_t truth(bool holds) const { return !holds ? 0 : is_vector() ? UINT64_MAX : 1; }
    bool less(uint64_t x, uint64_t y) const { return type.is_signed_integer() ? int64_t(x) < int64_t(y) : x < y; }
    uint64_t quotient() const { return type.is_signed_integer() ? uint64_t(int64_t(a) / int64_t(b)) : a / b; }
    uint64_t shift_count(uint64_t count) const
    {
        return count % (8 * (is_vector() ? type.lane_size() : std::max<size_t>(type.lane_size(), 4)));
    }
    uint64_t shifted_right(uint64_t count) const
    {
        return type.is_signed_integer() ? uint64_t(int64_t(a) >> shift_count(count)) : a >> shift_count(count);
    }
    bool selects() const { return is_vector() ? (a >> (8 * type.lane_size() - 1) & 1U) != 0 : a != 0; }
};

/// Operators that are defined for the same operands. Signed overflow and division by zero are kept out.
enum class Domain { sum, product, quotient, bitwise, relation };
enum class Yields { promoted, same, truth };

struct Operator {
    const char *expression;
    Domain domain;
    Yields yields;
    uint64_t (*reference)(const Lane &);
};

using enum Domain;
using enum Yields;
using L = const Lane &;

// `c` is a spare variable of the operands' type.
constexpr Operator kOperators[] = {
    {"a + b", sum, promoted, [](L x) { return x.a + x.b; }},
    {"a - b", sum, promoted, [](L x) { return x.a - x.b; }},
    {"s - a", sum, promoted, [](L x) { return x.s - x.a; }},
    {"-(+a)", sum, promoted, [](L x) { return 0 - x.a; }},
    {"(c = a, c += b, c--)", sum, same, [](L x) { return x.a + x.b; }},
    {"(c = a, ++c)", sum, same, [](L x) { return x.a + 1; }},
    {"(c = a, c--, c)", sum, same, [](L x) { return x.a - 1; }},
    {"a * b", product, promoted, [](L x) { return x.a * x.b; }},
    {"a * s + a", product, promoted, [](L x) { return x.a * x.s + x.a; }},
    {"a / b", quotient, promoted, [](L x) { return x.quotient(); }},
    {"a % b", quotient, promoted, [](L x) { return x.a - x.quotient() * x.b; }},
    {"a & b", bitwise, promoted, [](L x) { return x.a & x.b; }},
    {"a | b", bitwise, promoted, [](L x) { return x.a | x.b; }},
    {"a ^ ~b", bitwise, promoted, [](L x) { return x.a ^ ~x.b; }},
    {"a << b", bitwise, promoted, [](L x) { return x.a << x.shift_count(x.b); }},
    {"a >> b", bitwise, promoted, [](L x) { return x.shifted_right(x.b); }},
    {"a >> s", bitwise, promoted, [](L x) { return x.shifted_right(x.s); }},
    {"a < b", relation, truth, [](L x) { return x.truth(x.less(x.a, x.b)); }},
    {"a > b", relation, truth, [](L x) { return x.truth(x.less(x.b, x.a)); }},
    {"a <= b", relation, truth, [](L x) { return x.truth(!x.less(x.b, x.a)); }},
    {"a >= s", relation, truth, [](L x) { return x.truth(!x.less(x.a, x.s)); }},
    {"a == b", relation, truth, [](L x) { return x.truth(x.a == x.b); }},
    {"a != b", relation, truth, [](L x) { return x.truth(x.a != x.b); }},
    {"a && b", relation, truth, [](L x) { return x.truth(x.a != 0 && x.b != 0); }},
    {"a || b", relation, truth, [](L x) { return x.truth(x.a != 0 || x.b != 0); }},
    {"!a", relation, truth, [](L x) { return x.truth(x.a == 0); }},
    {"a ? b : ~b", bitwise, promoted, [](L x) { return x.selects() ? x.b : ~x.b; }},
};

Type result_type(Type type, Yields yields)
{
    if (type.width > 1)
        return yields == truth ? type.as_signed() : type;
    return yields == truth || (yields == promoted && type.lane_size() < 4) ? Type{Scalar::i32} : type;
}

bool has_quotient(Type type, uint64_t a, uint64_t b)
{
    const uint64_t least = UINT64_MAX << (8 * type.lane_size() - 1);
    return b != 0 && !(type.is_signed_integer() && a == least && b == UINT64_MAX);
}

/// Brings a pair of lanes into the domain. `variety` is the same for all lanes of an element.
void confine(Domain domain, Type type, size_t variety, uint64_t &a, uint64_t &b)
{
    const size_t bits = 8 * type.lane_size();
    const bool is_signed = type.is_signed_integer();
    const auto shrink = [&](uint64_t &value, size_t by) { value = is_signed ? int64_t(value) >> by : value >> by; };
    if (domain == sum && is_signed) {
        shrink(a, 2);
        shrink(b, 1);
    } else if (domain == product && is_signed) {
        shrink(a, 1 + variety % (bits - 1));
        shrink(b, bits - 1 - variety % (bits - 1));
    } else if (domain == product && type == Type{Scalar::u16}) {
        shrink(a, 1); // The product is an int.
    } else if (domain == quotient) {
        shrink(b, variety % 3 == 0 ? variety % bits : 0);
        b = has_quotient(type, a, b) ? b : 7;
    }
}

constexpr size_t kElements = 320;

void expect_operators(Test &t, Expressions &code, Domain domain, Type type)
{
    const size_t count = element_count(t, kElements);
    Values a = t.samples(type, count), b = t.samples(type, count);
    std::vector<Lane> lanes;
    for (size_t i = 0; i < a.size(); ++i)
        for (size_t lane = 0; lane < type.width; ++lane) {
            uint64_t x = extended(a, i, lane), y = extended(b, i, lane);
            confine(domain, type, i, x, y);
            a.set_bits(i, lane, x);
            b.set_bits(i, lane, y);
            lanes.push_back({x, y, extended(b, i, 0), type});
        }

    code.let("a", a);
    code.let("b", b);
    code.let("c", b);
    code.let("s", generate(type.lane(), b.size(), [&](size_t i, size_t) { return b.bits(i); }));
    for (const Operator &op : kOperators)
        if (op.domain == domain)
            code.expect(op.expression, generate(result_type(type, op.yields), a.size(), [&](size_t i, size_t lane) {
                            return op.reference(lanes[i * type.width + lane]);
                        }));
    code.forget();
}

struct Family {
    const char *name;
    Domain domain;
};

constexpr Family kFamilies[] = {
    {"add", sum}, {"multiply", product}, {"divide", quotient}, {"bitwise", bitwise}, {"compare", relation}};

REGISTER_TEST_OVER(integer_operators, row, combine(kFamilies, vectors_of(kIntegers)),
                   .spec = "c:operators c:usual-arithmetic-conversions",
                   .rule = "Operators act on each lane; scalars are promoted, or widened beside a vector.", .batch = 48)
{
    const auto &[family, type] = row;
    Expressions code(t, element_count(t, kElements), type);
    code.sample_when_quick();
    expect_operators(t, code, family.domain, type);
    code.run();
}

const Type kThreeLanes[] = {{Scalar::i8, 3}, {Scalar::i16, 3}, {Scalar::i32, 3}, {Scalar::i64, 3}};

// The matrix above hints its 3-vectors. They are the hardest for a compiler that merges work-items, so here they have
// no hint, and a program to themselves.
REGISTER_TEST_OVER(integer_operators_unhinted, type, kThreeLanes, .spec = "c:operators api:clBuildProgram",
                   .rule = "Operators on 3-vectors compile, and act on each lane.")
{
    Expressions code(t, element_count(t, kElements));
    for (const Family &family : kFamilies)
        expect_operators(t, code, family.domain, family.domain == quotient ? type.as_unsigned() : type);
    const Program program =
        build_unless_stuck(t, code.source("kernel"), code.source(fmt::format("kernel {}", kVectorHint)));
    code.run_built(create_kernel(program, "entry"));
}

std::vector<Type> division_types()
{
    return only(vectors_of(kIntegers), [](Type type) { return type.width == 1 || type.width == 4; });
}

REGISTER_TEST_OVER(integer_division_never_traps, type, division_types(), .spec = "c:operators-arithmetic",
                   .rule = "A division by zero or out of range gives an unspecified value, and no exception.")
{
    const size_t count = element_count(t, 256);
    const Values a = t.samples(type, count), b = t.samples(type, count);
    const auto is_specified = [&](size_t i, size_t lane) {
        return has_quotient(type, extended(a, i, lane), extended(b, i, lane));
    };
    const Values quotients = generate(result_type(type, promoted), count, [&](size_t i, size_t lane) {
        return is_specified(i, lane) ? Lane{extended(a, i, lane), extended(b, i, lane), 0, type}.quotient() : 0;
    });

    Expressions code(t, count, type);
    code.let("a", a);
    code.let("b", b);
    code.expect("a / b", quotients, [&](const Values &, size_t i, size_t lane) { return !is_specified(i, lane); });
    code.run();
}

} // namespace
} // namespace clconform::language
