#include "harness/float_model.hpp"
#include "harness/numerics/function.hpp"
#include "harness/test.hpp"

#include <algorithm>
#include <cmath>

namespace clconform {
namespace {

using numerics::Block;
using numerics::Findings;
using numerics::Function;

constexpr Type kInt{Scalar::i32};

struct Operands {
    double a, b, least_normal;
};

struct Relation {
    const char *name, *expression;
    size_t operands;
    bool (*holds)(Operands);
};

using X = Operands;
constexpr Relation kRelations[] = {
    {"isequal", "isequal(a, b)", 2, [](X x) { return x.a == x.b; }},
    {"isnotequal", "isnotequal(a, b)", 2, [](X x) { return x.a != x.b; }},
    {"isgreater", "isgreater(a, b)", 2, [](X x) { return x.a > x.b; }},
    {"isgreaterequal", "isgreaterequal(a, b)", 2, [](X x) { return x.a >= x.b; }},
    {"isless", "isless(a, b)", 2, [](X x) { return x.a < x.b; }},
    {"islessequal", "islessequal(a, b)", 2, [](X x) { return x.a <= x.b; }},
    {"islessgreater", "islessgreater(a, b)", 2, [](X x) { return std::islessgreater(x.a, x.b); }},
    {"isordered", "isordered(a, b)", 2, [](X x) { return !std::isunordered(x.a, x.b); }},
    {"isunordered", "isunordered(a, b)", 2, [](X x) { return std::isunordered(x.a, x.b); }},
    {"isfinite", "isfinite(a)", 1, [](X x) { return std::isfinite(x.a); }},
    {"isinf", "isinf(a)", 1, [](X x) { return std::isinf(x.a); }},
    {"isnan", "isnan(a)", 1, [](X x) { return std::isnan(x.a); }},
    {"isnormal", "isnormal(a)", 1, [](X x) { return std::isfinite(x.a) && std::abs(x.a) >= x.least_normal; }},
    {"signbit", "signbit(a)", 1, [](X x) { return std::signbit(x.a); }},
    {"equal", "a == b", 2, [](X x) { return x.a == x.b; }},
    {"not_equal", "a != b", 2, [](X x) { return x.a != x.b; }},
    {"greater", "a > b", 2, [](X x) { return x.a > x.b; }},
    {"greater_equal", "a >= b", 2, [](X x) { return x.a >= x.b; }},
    {"less", "a < b", 2, [](X x) { return x.a < x.b; }},
    {"less_equal", "a <= b", 2, [](X x) { return x.a <= x.b; }},
};

/// Whether the device may give this answer, by flushing a denormal or for want of infinities and NaNs.
bool is_excused(const Relation &relation, const FloatModel &model, Operands x, bool answer)
{
    for (const double a : model.readings(x.a))
        for (const double b : model.readings(x.b))
            if (relation.holds({a, b, x.least_normal}) == answer)
                return true;
    return !model.has(x.a) || !model.has(x.b);
}

void judge_relation(const Relation &relation, const FloatModel &model, int64_t truth, const Block &block,
                    Findings &findings)
{
    std::array<double, numerics::kBlockSize> a, b;
    std::array<uint64_t, numerics::kBlockSize> results;
    block.operands[0].widen(std::span(a.data(), block.count));
    block.operands[relation.operands - 1].widen(std::span(b.data(), block.count));
    block.results[0].widen(std::span(results.data(), block.count));
    const double least_normal = std::ldexp(1, 1 - greatest_exponent(block.operands[0].type.scalar));
    for (size_t i = 0; i < block.count && !findings.has_enough(); ++i) {
        const Operands x{a[i], b[i], least_normal};
        const int64_t got = static_cast<int64_t>(results[i]), expected = relation.holds(x) ? truth : 0;
        if (got != expected && !((got == 0 || got == truth) && is_excused(relation, model, x, got != 0)))
            findings.fail(i, fmt::format("expected {}", expected));
    }
}

REGISTER_TEST_OVER(
    relation, row, combine(kRelations, scalars_of(kFloats)),
    .spec = "c:relational-functions c:operators-relational c:operators-equality",
    .rule = "A true relation is 1 in a scalar and -1 in a vector. A NaN is unordered, and the zeros are equal.",
    .batch = 30)
{
    const auto &[relation, type] = row;
    const FloatModel model(t.device(), type.scalar);
    const std::string code = fmt::format("r = {}", relation.expression);
    const std::vector<numerics::Operand> operands(relation.operands, {type});
    numerics::check(t, {Function{code, operands, {kInt}, std::bind_front(judge_relation, relation, model, 1), {1}},
                        Function{code,
                                 operands,
                                 {type.as_signed()},
                                 std::bind_front(judge_relation, relation, model, -1),
                                 {kWidths.begin() + 1, kWidths.end()}}});
}

struct Reduction {
    const char *name;
    bool needs_all;
};

constexpr Reduction kReductions[] = {{"any", false}, {"all", true}};

void judge_reduction(const Reduction &reduction, const Block &block, Findings &findings)
{
    const numerics::Column &operand = block.operands[0];
    const size_t width = operand.type.width;
    std::vector<uint64_t> lanes(block.count * width);
    operand.widen(lanes);
    for (size_t i = 0; i < block.count && !findings.has_enough(); ++i) {
        const size_t negatives = std::ranges::count_if(std::span(lanes).subspan(i * width, width),
                                                       [](uint64_t lane) { return lane >> 63U != 0; });
        const int expected = negatives >= (reduction.needs_all ? width : 1) ? 1 : 0;
        if (block.results[0].as<int32_t>()[i] != expected)
            findings.fail(i, fmt::format("expected {}", expected));
    }
}

REGISTER_TEST_OVER(reduction, row, combine(kReductions, vectors_of(kSigned)), .spec = "c:relational-functions",
                   .rule = "any and all give 1 if the top bit is set in any lane, or in all, and otherwise 0.")
{
    const auto &[reduction, type] = row;
    Function function{
        fmt::format("r = {}(a)", reduction.name), {{type}}, {kInt}, std::bind_front(judge_reduction, reduction), {1}};
    function.samples = {.quick = 96, .standard = 4096, .exhaustive = 1U << 22U};
    // Random lanes would nearly always settle the answer, so all but a few get the sign that does not.
    function.draw = [sign = uint64_t{1} << (8 * type.lane_size() - 1),
                     needs_all = reduction.needs_all](std::span<numerics::Input> lanes, Random &random) {
        for (numerics::Input &lane : lanes)
            if (random.below(lanes.size()) != 0)
                lane[0] = needs_all ? lane[0] | sign : lane[0] & ~sign;
    };
    numerics::check(t, function);
}

} // namespace
} // namespace clconform
