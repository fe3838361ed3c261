#include "exact.hpp"
#include "harness/test.hpp"
#include "opencl/extensions/integer_dot_product.hpp"

namespace clconform {
namespace {

struct Packing {
    const char *name;
    bool is_packed;
    Needs needs;
};

/// Before OpenCL 3.0 a device lists no features, and only the extension's query tells.
Need input_form(const std::string &feature, cl_bitfield capability)
{
    return needs::that(feature, [=](const Device &device) {
        return device.has_feature(feature) ||
               (device.has_extension(integer_dot_product::kExtension) &&
                (device.info<cl_bitfield>(integer_dot_product::kCapabilities) & capability) != 0);
    });
}

std::vector<Packing> packings()
{
    const std::string feature = "__opencl_c_integer_dot_product_input_4x8bit";
    return {{"vectors", false, {input_form(feature, integer_dot_product::kInput4x8Bit)}},
            {"packed", true, {input_form(feature + "_packed", integer_dot_product::kInput4x8BitPacked)}}};
}

constexpr const char *kFunctions[] = {"dot", "dot_acc_sat"};
const Type kFactors[] = {{Scalar::i8, 4}, {Scalar::u8, 4}};

void judge_dot(const numerics::Block &block, numerics::Findings &findings)
{
    const auto &[a, b, accumulator] = block.operands;
    const IntegerRange range(block.results[0].type);
    for (size_t i = 0; i < block.count && !findings.has_enough(); ++i) {
        double sum = accumulator.data != nullptr ? accumulator.number(i) : 0;
        for (size_t lane = 0; lane < a.type.width; ++lane)
            sum += a.number(i, lane) * b.number(i, lane);
        if (const uint64_t expected = range.pattern(range.saturated(static_cast<int64_t>(sum)));
            block.results[0].bits(i) != expected)
            findings.fail(i, fmt::format("expected {:#010x}", expected));
    }
}

REGISTER_TEST_OVER(
    dot_product, row, combine(kFunctions, packings(), kFactors, kFactors), .spec = "c:integer-functions",
    .rule = "dot sums the exact products of the lanes, and dot_acc_sat adds that to its accumulator with saturation.")
{
    const auto &[function, packing, left, right] = row;
    const bool accumulates = function == std::string_view("dot_acc_sat");
    const Type result{left.is_signed_integer() || right.is_signed_integer() ? Scalar::i32 : Scalar::u32};
    const auto sign = [](Type type) { return type.is_signed_integer() ? 's' : 'u'; };
    const std::string packed =
        fmt::format("_4x8packed_{}{}_{}(as_uint(a), as_uint(b)", sign(left), sign(right), result.name());

    numerics::Function dot{
        .code = fmt::format("r = {}{}{})", function, packing.is_packed ? packed : "(a, b", accumulates ? ", c" : ""),
        .operands = {{left}, {right}},
        .results = {result},
        .judge = judge_dot,
        .widths = {1}};
    dot.samples.exhaustive = 1U << 26U;
    if (!t.device().has_extension(integer_dot_product::kExtension) && t.device().c_versions().back() >= Version{3, 1})
        dot.options = "-cl-std=CL3.1";
    if (accumulates) {
        dot.operands.push_back({result});
        // An accumulator from which the products can reach a limit.
        dot.draw = [range = IntegerRange(result)](std::span<numerics::Input> lanes, Random &random) {
            const Exact distance = random.below(4 * 255 * 255);
            lanes[0][2] = range.pattern(random.coin() ? range.greatest - distance : range.least + distance);
        };
    }
    numerics::check(t, dot);
}

} // namespace
} // namespace clconform
