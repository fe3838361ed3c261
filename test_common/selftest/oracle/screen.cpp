// The screens against MPFR, for every row of every table.

#include "oracle/screen.hpp"

#include "harness/numerics/specials.hpp"
#include "numeric/values.hpp"
#include "oracle/inputs.hpp"

#include <fmt/ranges.h>
#include <gtest/gtest.h>

namespace clconform::oracle {
namespace {

Functions all_functions()
{
    Functions all;
    for (const auto table :
         {operators, contractions, fused_functions, relationals, exact_functions, elementary_functions, half_functions,
          common_functions, geometric_functions, fast_geometric_functions, folded_functions})
        std::ranges::move(table(), std::back_inserter(all));
    return all;
}

/// Special values in their combinations, hard ones, every binade, and drawn ones.
std::vector<Operands> inputs_for(const Function &function, const Format &format, size_t samples)
{
    Random random(0, function.name);
    const auto scalar_of = [&](size_t i) { return function.is_integer_operand(i) ? Scalar::i32 : format.scalar; };
    const auto number = [&](size_t i, uint64_t bits) {
        Values value({scalar_of(i)}, 1);
        value.set_bits(0, 0, bits);
        return value.number(0);
    };
    std::vector<Operands> inputs{Operands{}};
    for (size_t i = 0; i < std::min<size_t>(function.values(), 2); ++i)
        for (const Operands &fewer : std::exchange(inputs, {}))
            for (const uint64_t bits : numerics::special_bits(scalar_of(i), function.values())) {
                Operands &input = inputs.emplace_back(fewer);
                input[i] = number(i, bits);
            }
    std::ranges::copy(hard_inputs(function, format), std::back_inserter(inputs));
    for (size_t turn = 0; turn < samples; ++turn) {
        inputs.push_back(draw(function, format, random));
        Operands &spread = inputs.emplace_back(inputs.back());
        spread[0] = number(0, numerics::sample_of_binade(format.scalar, turn, random));
    }
    return inputs;
}

/// The reference's screen of each input, in whole batches.
std::vector<double> screened(const Reference &reference, const std::vector<Operands> &inputs, const Format &format,
                             size_t vector_lanes)
{
    std::vector<double> results(inputs.size());
    std::array<std::array<double, kBatchSize>, kMaxValues> columns{};
    for (size_t first = 0; first < inputs.size(); first += kBatchSize) {
        Batch batch{{}, std::min(kBatchSize, inputs.size() - first), format, vector_lanes};
        for (size_t value = 0; value < kMaxValues; ++value) {
            for (size_t i = 0; i < batch.count; ++i)
                columns[value][i] = inputs[first + i][value];
            batch.columns[value] = columns[value].data();
        }
        reference.screen(batch, &results[first]);
    }
    return results;
}

std::string shown(const Rule &rule, const Operands &input)
{
    return fmt::format("{} at {:a}", Type{rule.format.scalar}.name(),
                       fmt::join(std::span(input).first(rule.values), ", "));
}

bool agrees(const Rule &rule, const Operands &input, double screen, const Real &exact)
{
    const auto value = static_cast<double>(exact);
    const Leeway leeway = rule.leeway_at(input, value);
    if (std::isinf(leeway.absolute) || (std::isnan(screen) && std::isnan(value)))
        return true;
    if (std::signbit(screen) != std::signbit(value) && !leeway.any_zero && leeway.absolute == 0 &&
        !rule.output.is_integer)
        return false;
    // Far outside a float's range, it only matters that the screen is there too.
    const bool is_far = !exact.is_zero() && !exact.is_infinite() &&
                        ((std::abs(value) > 0x1p200 && std::abs(screen) > 0x1p200) ||
                         (std::abs(value) < 0x1p-200 && std::abs(screen) < 0x1p-200));
    const double allowed = rule.bound == kExact ? leeway.absolute * 0x1p-20 : std::abs(value) * kScreenError / 16;
    return screen == value || is_far || std::abs(screen - value) <= allowed;
}

void expect_screens_agree(const Rule &rule, const std::vector<Operands> &inputs)
{
    for (const Reference &reference : rule.output.references) {
        if (!reference.exact || !has_screen(rule))
            continue;
        const std::array paths{screened(reference, inputs, rule.format, 1), screened(reference, inputs, rule.format, 4),
                               screened(reference, inputs, rule.format, 8)};
        for (size_t i = 0; i < inputs.size(); ++i) {
            const std::vector<Real> reals(inputs[i].begin(), inputs[i].begin() + std::ptrdiff_t(rule.values));
            const Real exact = reference.exact(reals, rule.format);
            for (const std::vector<double> &path : paths)
                ASSERT_TRUE(agrees(rule, inputs[i], path[i], exact))
                    << fmt::format("{}: {:a}, not {:a}", shown(rule, inputs[i]), path[i], static_cast<double>(exact));
        }
    }
}

/// Offers results on both sides of the bound, and of the wrong kind.
void expect_screen_is_stricter(const Rule &rule, const std::vector<Operands> &inputs)
{
    const Format &format = rule.format;
    const std::vector<double> values = screened(rule.output.references.front(), inputs, format, 8);
    for (size_t i = 0; i < inputs.size() && has_screen(rule); i += 1 + i / 64 % 31) {
        const double value = values[i], reach = std::min(rule.bound, 1e4) * format.ulp(value);
        const double above = format.nearest(value + reach), below = format.nearest(value - reach);
        for (const double got : {format.nearest(value), above, below, format.next(above, HUGE_VAL),
                                 format.next(below, -HUGE_VAL), 0.0, -0.0, HUGE_VAL, format.greatest(), double(NAN)})
            ASSERT_TRUE(!is_surely_allowed(rule, inputs[i], value, got) || decide(rule, inputs[i], got).is_allowed)
                << fmt::format("{}: {:a}", shown(rule, inputs[i]), got);
    }
}

/// Short runs of neighbouring inputs, as a sweep has them, with all results rounded or with one of them wrong.
void expect_ceiling_holds(const Rule &rule, const std::vector<Operands> &inputs)
{
    constexpr size_t kRun = 11;
    const Format &format = rule.format;
    std::array<std::array<double, kRun>, kMaxValues> columns{};
    std::array<double, kRun> values{}, errors{};
    Batch batch{{}, kRun, format};
    for (size_t i = 0; i < inputs.size() && has_screen(rule); i += 1 + i / 256 % 31) {
        for (size_t value = 0; value < kMaxValues; ++value) {
            columns[value].fill(inputs[i][value]);
            batch.columns[value] = columns[value].data();
        }
        const size_t odd = i % kRun;
        for (size_t k = 1; k < kRun; ++k)
            columns[0][(odd + k) % kRun] =
                format.next(columns[0][(odd + k - 1) % kRun], i % 2 == 0 ? HUGE_VAL : -HUGE_VAL);
        rule.output.references.front().screen(batch, values.data());
        // An integer has no negative zero.
        const double zero = rule.output.is_integer ? 0.0 : -0.0;
        std::array<double, kRun> got{};
        std::ranges::transform(values, got.begin(), [&](double value) { return format.nearest(value) + zero; });
        const double best = got[odd];
        for (const double result : {best, -best, format.next(best, HUGE_VAL), format.next(best, -HUGE_VAL), 0.0, -0.0,
                                    HUGE_VAL, format.greatest(), double(NAN)}) {
            got[odd] = result + zero;
            ASSERT_GE(error_ceiling(rule, batch, values.data(), got.data()),
                      screen(rule, batch, values.data(), got.data(), errors.data()))
                << fmt::format("{}: {:a}", shown(rule, inputs[i]), result);
        }
    }
}

void for_each_rule(const Functions &functions, std::initializer_list<Format> formats, size_t samples, const auto &check)
{
    for (const Function &function : functions)
        for (const Format &format : formats) {
            SCOPED_TRACE(function.name);
            const std::vector<Operands> inputs = inputs_for(function, format, samples);
            for (size_t output = 0; output < function.outputs.size() && function.bounds.of(format) != kOpen; ++output)
                check(Rule(function, output, format), inputs);
        }
}

TEST(Screen, IsWithinItsErrorOfMpfrOnEveryPath)
{
    for_each_rule(all_functions(), {{Scalar::f16}, {Scalar::f32}, {Scalar::f64}}, 1000, expect_screens_agree);
}

TEST(Screen, AcceptsNothingThatMpfrRefuses)
{
    for_each_rule(all_functions(), {{Scalar::f16}, {Scalar::f32}, {.flushes = true, .is_embedded = true}}, 200,
                  expect_screen_is_stricter);
    for_each_rule(relaxed_functions(), {{.flushes = true, .is_finite_only = true, .is_relaxed = true}}, 200,
                  expect_screen_is_stricter);
}

TEST(Screen, FindsNoErrorAboveTheCeilingOfItsBatch)
{
    for_each_rule(all_functions(), {{Scalar::f16}, {Scalar::f32}, {.flushes = true}}, 200, expect_ceiling_holds);
}

TEST(Arbiter, AllowsEveryCorrectlyRoundedResult)
{
    const auto check = [](const Rule &rule, const std::vector<Operands> &inputs) {
        const Reference &reference = rule.output.references.front();
        for (size_t i = 0; i < inputs.size() && reference.exact && !rule.output.is_integer; i += 3) {
            const std::vector<Real> reals(inputs[i].begin(), inputs[i].begin() + std::ptrdiff_t(rule.values));
            const Rounding rounding = rule.format.rounds_to_zero ? Rounding::toward_zero : Rounding::nearest_even;
            const double best = reference.exact(reals, rule.format).rounded(rule.format, rounding);
            ASSERT_TRUE(decide(rule, inputs[i], best).is_allowed) << shown(rule, inputs[i]);
        }
    };
    for_each_rule(all_functions(), {{.scalar = Scalar::f16, .rounds_to_zero = true}, {Scalar::f32}, {Scalar::f64}}, 200,
                  check);
}

} // namespace
} // namespace clconform::oracle
