#include "accuracy.hpp"

#include "harness/float_model.hpp"
#include "oracle/inputs.hpp"
#include "oracle/judge.hpp"
#include "oracle/screen.hpp"

namespace clconform::math {
namespace {

using oracle::Format;
using oracle::Function;

constexpr numerics::SampleCounts kScreenedSamples{768, 1U << 17U, 1U << 28U};
/// Where every sample goes through MPFR. The standard level still has each binade of a double twice, in each sign.
constexpr numerics::SampleCounts kSlowSamples{384, 20'000, 1U << 24U};

Format format_on(const Device &device, Scalar scalar, const Form &form)
{
    const cl_device_fp_config config = device.float_config(scalar);
    return {.scalar = scalar,
            .flushes = (config & CL_FP_DENORM) == 0 || form.may_flush || form.is_relaxed,
            .rounds_to_zero = (config & CL_FP_ROUND_TO_NEAREST) == 0,
            .is_finite_only = (config & CL_FP_INF_NAN) == 0 || form.is_relaxed,
            .is_relaxed = form.is_relaxed,
            .is_embedded = device.is_embedded()};
}

std::string code_of(const Function &function, Type type)
{
    if (!function.code.empty())
        return replace_all(function.code, "{T}", type.name() + "{n}");
    const std::string_view operands = std::string_view("a, b, c").substr(0, 3 * function.operands.size() - 2);
    return fmt::format("r = {}({}{})", function.name, operands, function.has_pointer() ? ", p" : "");
}

/// The call alone, with no judge and no inputs of its own.
numerics::Function call_of(const Function &function, Type type, const Form &form)
{
    numerics::Function call{.code = code_of(function, type), .operands = {}, .results = {}, .judge = {}};
    call.scalar_code = function.scalar_code;
    call.options = form.options;
    const Type integer{Scalar::i32};
    for (const char kind : function.operands)
        call.operands.push_back(
            {kind == 'i' || kind == 'k' ? integer : type.with_width(std::max<size_t>(function.lanes, 1)),
             form.has_scalar_operands && (kind == 's' || kind == 'k')});
    if (function.lanes > 0) {
        call.results = {type.with_width(function.outputs.size())};
        call.widths = {1};
        return call;
    }
    for (const oracle::Output &output : function.outputs)
        call.results.push_back(output.is_integer ? integer : type);
    if (form.has_scalar_operands)
        std::erase(call.widths, 1);
    return call;
}

void add_inputs(numerics::Function &call, const Function &function, const Format &format)
{
    const auto encode = [&function, format](const oracle::Operands &values, std::span<numerics::Input> lanes) {
        for (size_t i = 0; i < function.values(); ++i)
            lanes[i % lanes.size()][i / lanes.size()] = function.is_integer_operand(i)
                                                            ? static_cast<uint32_t>(static_cast<int32_t>(values[i]))
                                                            : float_bits(format.scalar, values[i]);
    };
    // Across lanes, the engine makes a vector of each run of inputs.
    const size_t run = std::max<size_t>(function.lanes, 1);
    for (const oracle::Operands &values : oracle::hard_inputs(function, format)) {
        call.hard_inputs.resize(call.hard_inputs.size() + run);
        encode(values, std::span(call.hard_inputs).last(run));
    }
    call.draw = [=, &function](std::span<numerics::Input> lanes, Random &random) {
        encode(oracle::draw(function, format, random), lanes);
    };
    call.samples = oracle::has_screen({function, 0, format}) ? kScreenedSamples : kSlowSamples;
}

/// Any result is allowed, but each overload must exist, and the kernel must go on after it.
void expect_callable(Test &t, numerics::Function call, Where where)
{
    call.code += "; s = a";
    call.results.push_back(call.operands[0].type);
    call.samples = {0, 0, 0};
    call.judge = [](const numerics::Block &block, numerics::Findings &findings) {
        const numerics::Column &sent = block.operands[0], &kept = block.results[1];
        for (size_t i = 0; i < block.count && !findings.has_enough(); ++i)
            if (std::abs(sent.number(i)) >= 1 && std::isfinite(sent.number(i)) && kept.bits(i) != sent.bits(i))
                findings.fail(i, "r is implementation-defined, but s must be a");
    };
    numerics::check(t, call, where);
}

} // namespace

std::vector<Row> in_types(const oracle::Functions &functions, ScalarSet types)
{
    return combine(functions, scalars_of(types));
}

void expect_accurate(Test &t, const Row &row, const Form &form, Where where)
{
    const auto &[function, type] = row;
    const Format format = format_on(t.device(), type.scalar, form);
    const double bound = function.bounds.of(format);
    numerics::Function call = call_of(function, type, form);
    if (bound == oracle::kOpen)
        return expect_callable(t, call, where);

    add_inputs(call, function, format);
    call.judge = oracle::judge_of(function, format);
    std::vector<numerics::Function> calls;
    for (const numerics::Pointer pointer : form.pointers) {
        call.pointer = function.has_pointer() ? pointer : numerics::Pointer::none;
        calls.push_back(call);
    }
    // Most relaxed bounds change with the input, so no one figure can be set against them.
    const bool has_one_bound = bound != oracle::kUnbounded && !form.is_relaxed;
    for (const numerics::Outcome &outcome : numerics::check(t, calls, where))
        if (outcome.worst_error >= 0 && has_one_bound)
            t.measured({outcome.worst_error, bound == oracle::kRounded && format.rounds_to_zero ? 1 : bound,
                        outcome.worst_input});
}

} // namespace clconform::math
