// Results whose verdicts follow from the specification, worked out by hand, put to the whole judge.

#include "harness/float_model.hpp"
#include "numeric/values.hpp"
#include "oracle/judge.hpp"

#include <fmt/ranges.h>
#include <gtest/gtest.h>

namespace clconform::oracle {
namespace {

constexpr double kInfinity = HUGE_VAL, kNan = NAN, kMax = 0x1.fffffep127;
constexpr Format kHalf{Scalar::f16}, kFloat{}, kDouble{Scalar::f64}, kFlushing{.flushes = true};
constexpr Format kEmbedded{.is_embedded = true}, kChopping{.rounds_to_zero = true, .is_embedded = true};
constexpr Format kRelaxed{.flushes = true, .is_finite_only = true, .is_relaxed = true};

struct Example {
    Functions (*table)();
    const char *name;
    Format format;
    std::vector<double> operands, allowed, refused;
};

const Example kExamples[] = {
    // e is 0x1.5bf0a8b1p+1, so it lies 0.35 ULP above a float.
    {elementary_functions, "exp", kFloat, {1}, {0x1.5bf0aep+1, 0x1.5bf0a4p+1}, {0x1.5bf0b0p+1, 0x1.5bf0a2p+1, kNan}},
    {elementary_functions, "exp", kEmbedded, {1}, {0x1.5bf0b0p+1}, {0x1.5bf0b2p+1}},
    {elementary_functions, "exp", kHalf, {1}, {0x1.5c4p+1, 0x1.5b8p+1}, {0x1.5c8p+1, 0x1.5b4p+1}},
    {elementary_functions, "exp", kDouble, {1}, {0x1.5bf0a8b14576cp+1}, {0x1.5bf0a8b14576dp+1}},
    // At a power of two the ULP is the gap below, and an error of just the bound is allowed.
    {elementary_functions, "exp2", kFloat, {3}, {0x1.000002p+3, 0x1.fffffap+2}, {0x1.000004p+3, 0x1.fffff8p+2}},
    // sin(x) is a hair below x, which no double shows.
    {elementary_functions, "sin", kFloat, {0x1.8p-60}, {0x1.7ffff8p-60, 0x1.800006p-60}, {0x1.800008p-60}},
    // Prescribed results.
    {elementary_functions, "exp", kFloat, {-0.0}, {1}, {0x1.fffffep-1}},
    {elementary_functions, "sin", kFloat, {-0.0}, {-0.0}, {0.0, -0x1p-149}},
    {elementary_functions, "cospi", kFloat, {-2.5}, {0.0}, {-0.0}},
    {elementary_functions, "tanpi", kDouble, {3}, {-0.0}, {0.0}},
    {elementary_functions, "pow", kFloat, {-1, kInfinity}, {1}, {0x1.000002p0, kNan}},
    {elementary_functions, "powr", kFloat, {1, kInfinity}, {kNan}, {1}},
    {elementary_functions, "rootn", kFloat, {-0.0, -3}, {-kInfinity}, {kInfinity, -kMax}},
    {elementary_functions, "lgamma", kFloat, {2}, {0.0}, {-0.0, 0x1p-30}},
    {elementary_functions, "lgamma", kFloat, {2.5}, {0.28, 99}, {}},
    {elementary_functions, "pow", kFloat, {-kInfinity, -3}, {-0.0}, {0.0}},
    {elementary_functions, "pown", kFloat, {-kInfinity, -3}, {-0.0, 0.0}, {1}},
    {elementary_functions, "rootn", kFloat, {-kInfinity, -3}, {-0.0, 0.0}, {1}},
    {common_functions, "radians", kFloat, {-0.0}, {-0.0, 0.0}, {1}},
    {exact_functions, "ceil", kFloat, {-0.5}, {-0.0}, {0.0}},
    {exact_functions, "fmax", kFloat, {-0.0, 0.0}, {0.0, -0.0}, {}},
    {exact_functions, "fmax", kFloat, {-0.0, -1}, {-0.0}, {0.0}},
    {exact_functions, "ilogb", kFloat, {0}, {INT32_MIN, -INT32_MAX}, {0}},
    // Overflow within the bound, and underflow.
    {operators, "divide", kFloat, {0x1.fffffcp126, 0.5}, {kInfinity, kMax}, {-kInfinity}},
    {operators, "divide", kFloat, {0x1.fffffap126, 0.5}, {kMax}, {kInfinity}},
    {elementary_functions, "exp", kFloat, {1e30}, {kInfinity}, {kMax}},
    {elementary_functions, "exp", kFloat, {-1e30}, {0.0, -0.0, 0x3p-149}, {0x4p-149}},
    // Rounding.
    {operators, "add", kFloat, {1, 0x1p-24}, {1}, {0x1.000002p0}},
    {operators, "add", kFloat, {kMax, 0x1p103}, {kInfinity}, {kMax}},
    {operators, "add", kChopping, {kMax, kMax}, {kMax}, {kInfinity}},
    {operators, "subtract", kChopping, {1, 0x1p-100}, {0x1.fffffep-1}, {1}},
    {operators, "multiply", kFloat, {-1, 0}, {-0.0}, {0.0}},
    {operators, "multiply", kEmbedded, {-1, 0}, {-0.0, 0.0}, {}},
    {fused_functions, "fma", kFloat, {0x1.000002p0, 1.5, -0x1p-100}, {0x1.800002p0}, {0x1.800004p0}},
    {fused_functions, "mad", kFloat, {0x1.000002p0, 1.5, -0x1p-100}, {0x1.800002p0, 0x1.800004p0}, {0x1.800006p0}},
    {contractions, "product_plus", kFloat, {0x1.000002p0, 1.5, -0x1p-100}, {0x1.800004p0}, {0x1.800002p0}},
    {contractions, "product_plus", kHalf, {0x1.004p0, 0x1.004p0, -0x1.008p0}, {0.0, 0x1p-20}, {0x1p-19}},
    // Flushing.
    {elementary_functions, "log2", kFloat, {0x1p-140}, {-140}, {-kInfinity}},
    {elementary_functions, "log2", kFlushing, {0x1p-140}, {-140, -kInfinity}, {kNan, -126}},
    {operators, "multiply", kFlushing, {0x1p-100, 0x1p-30}, {0x1p-130, 0.0, -0.0}, {0x1p-126}},
    {operators, "multiply", kFlushing, {0x1p-100, 0x1p-26}, {0x1p-126}, {0.0}},
    {elementary_functions, "exp2", kFlushing, {-126}, {0.0}, {}},
    {exact_functions, "nextafter", kFloat, {0.0, -0.0}, {0.0, -0.0}, {-0x1p-149}},
    {exact_functions, "nextafter", kFloat, {-0x1p-149, 0.0}, {-0.0}, {-0x1p-149}},
    {exact_functions, "nextafter", kFlushing, {-0.0, 1}, {0x1p-149, 0x1p-126, 0.0}, {0x1p-148}},
    // Tolerances that depend on the input.
    {half_functions, "half_sin", kFlushing, {0x1p17}, {kNan, 7}, {}},
    {relaxed_functions, "sin", kRelaxed, {0x1p-20}, {0x1p-11}, {0x1.1p-11}},
    {relaxed_functions, "exp2", kRelaxed, {10.5}, {0x1.6a0a14p+10}, {0x1.6a0a18p+10}},
    {relaxed_functions, "log", kRelaxed, {-1}, {0}, {}},
    {common_functions, "mix", kFloat, {0, 2, 0.5}, {0x1.004p0}, {0x1.008p0}},
    {geometric_functions, "length2", kFloat, {0x3p120, 0x4p120}, {0x5p120}, {kInfinity}},
    {geometric_functions, "length2", kFloat, {0x3p-140, 0x4p-140}, {0x5p-140}, {0}},
    {geometric_functions, "length2", kFloat, {kNan, 0}, {kNan, 0}, {}},
    {geometric_functions, "length2", kFloat, {-kInfinity, 1}, {kInfinity}, {kNan}},
    {geometric_functions, "dot2", kFloat, {1, 1, 1, -1}, {0x1p-22}, {0x1p-21}},
};

numerics::Findings judged(const Function &function, const Format &format, const std::vector<double> &operands,
                          double got, bool has_signaling_nans = false)
{
    std::vector<Values> storage;
    storage.reserve(numerics::kMaxOperands + 1);
    const auto column = [&](bool is_integer, std::span<const double> lanes) -> numerics::Column {
        const Type type{is_integer ? Scalar::i32 : format.scalar, lanes.size()};
        Values &values = storage.emplace_back(type, 1);
        for (size_t i = 0; i < lanes.size(); ++i)
            values.set_bits(0, i, is_integer ? uint32_t(int32_t(lanes[i])) : float_bits(format.scalar, lanes[i]));
        if (has_signaling_nans && std::isnan(lanes[0]))
            values.set_bits(0, 0, float_bits(format.scalar, kInfinity) + 1);
        return {type, values.bytes().data()};
    };
    numerics::Block block{1};
    const size_t lanes = std::max<size_t>(function.lanes, 1);
    for (size_t k = 0; k < function.operands.size(); ++k)
        block.operands[k] = column(function.is_integer_operand(k), std::span(operands).subspan(k * lanes, lanes));
    block.results[0] = column(function.outputs[0].is_integer, {&got, 1});
    numerics::Findings findings;
    judge_of(function, format)(block, findings);
    return findings;
}

TEST(Judge, FollowsTheSpecification)
{
    for (const auto &[table, name, format, operands, allowed, refused] : kExamples) {
        const Function function = named(table(), name);
        SCOPED_TRACE(fmt::format("{}({:a})", name, fmt::join(operands, ", ")));
        for (const double got : allowed)
            EXPECT_TRUE(judged(function, format, operands, got).wrong.empty()) << fmt::format("{:a}", got);
        for (const double got : refused)
            EXPECT_EQ(judged(function, format, operands, got).wrong.size(), 1U) << fmt::format("{:a}", got);
    }
}

TEST(Judge, LetsClampMakeASignalingNanQuietOnTheWay)
{
    const Function clamp = named(common_functions(), "clamp");
    for (const double got : {kNan, 1.0, 2.0})
        EXPECT_TRUE(judged(clamp, kFloat, {kNan, 1, 2}, got, true).wrong.empty()) << got;
    EXPECT_FALSE(judged(clamp, kFloat, {kNan, 1, 2}, 3, true).wrong.empty());
    EXPECT_FALSE(judged(clamp, kFloat, {kNan, 1, 2}, 2).wrong.empty());
}

TEST(Judge, BindsMixAndSmoothstepOnlyForFloatInTheFullProfile)
{
    for (const char *name : {"mix", "smoothstep"}) {
        const Bounds bounds = named(common_functions(), name).bounds;
        EXPECT_NE(bounds.of(kFloat), kOpen) << name;
        for (const Format &format : {kHalf, kDouble, kEmbedded})
            EXPECT_EQ(bounds.of(format), kOpen) << name;
    }
}

TEST(Judge, FindsOneResultJustPastTheBoundInAWholeBlock)
{
    constexpr size_t kCount = numerics::kBlockSize - 3;
    std::vector<float> operands(kCount), results(kCount);
    for (size_t i = 0; i < kCount; ++i) {
        operands[i] = 0.1F + static_cast<float>(i) / 8192;
        // The last float that is less than 3 ULP above the true result.
        results[i] = static_cast<float>((std::floor(std::exp(double{operands[i]}) * 0x1p23) + 3) * 0x1p-23);
    }
    for (const size_t spoiled : {size_t{0}, kBatchSize - 1, kBatchSize, size_t{1234}, kCount - 1}) {
        std::vector<float> got = results;
        got[spoiled] = std::nextafter(got[spoiled], 2.0F);
        numerics::Block block{kCount};
        block.operands[0] = {{Scalar::f32}, std::as_bytes(std::span(operands)).data()};
        block.results[0] = {{Scalar::f32}, std::as_bytes(std::span(got)).data()};
        numerics::Findings findings;
        judge_of(named(elementary_functions(), "exp"), kFloat)(block, findings);
        ASSERT_EQ(findings.wrong.size(), 1U);
        EXPECT_EQ(findings.wrong[0].element, spoiled);
        EXPECT_EQ(findings.worst_element, spoiled);
    }
}

TEST(Judge, MeasuresAndExplains)
{
    const Function exp = named(elementary_functions(), "exp");
    EXPECT_NEAR(judged(exp, kFloat, {1}, 0x1.5bf0a8p+1).worst_error, 0.346233, 1e-6);
    EXPECT_EQ(judged(exp, kFloat, {1}, 0x1.5bf0b0p+1).wrong.at(0).explanation,
              "MPFR gives 0x1.5bf0a8b145769p+1: the error is 3.653767 ULP, and 3 are allowed");
    EXPECT_EQ(judged(exp, kFloat, {1}, kNan).worst_error, kInfinity);
}

} // namespace
} // namespace clconform::oracle
