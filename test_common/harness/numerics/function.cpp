#include "harness/numerics/function.hpp"

#include "harness/numerics/kernels.hpp"
#include "harness/numerics/pipeline.hpp"
#include "harness/test.hpp"
#include "harness/vector_hint.hpp"

#include <algorithm>

namespace clconform::numerics {
namespace {

struct Declared {
    Kernel scalar, vectors;
};

bool is_across_lanes(const Function &function)
{
    return std::ranges::any_of(function.operands, [](const Operand &operand) { return operand.type.width > 1; });
}

void require_well_formed(const Function &function)
{
    if (function.operands.empty() || function.operands.size() > kMaxOperands || function.results.empty() ||
        function.results.size() > kMaxResults || function.widths.empty() ||
        (is_across_lanes(function) && function.widths != std::vector<size_t>{1}))
        throw std::invalid_argument(
            fmt::format("the signature of `{}` is not one that the engine takes", function.code));
}

/// Above the quick level the scalar form stands apart, without a hint, so that a compiler may merge its work-items.
Declared declare(Test &t, const Function &function, Where where)
{
    require_well_formed(function);
    const bool is_quick = t.settings().level == Level::quick;
    const auto kernel_for = [&](std::span<const size_t> widths) {
        const bool is_hinted = std::getenv("T_HINT") ? std::atoi(std::getenv("T_HINT")) > 0
                                                     : is_quick || widths.back() > 1 || is_across_lanes(function);
        return t.kernel(kernel_source(function, widths), {{"KERNEL_ATTRIBUTES", is_hinted ? kVectorHint : ""}},
                        function.options, where);
    };
    const std::span widths(function.widths);
    if (is_quick || widths.size() == 1 || widths.front() != 1) {
        const Kernel kernel = kernel_for(widths);
        return {kernel, kernel};
    }
    return {kernel_for(widths.first(1)), kernel_for(widths.subspan(1))};
}

} // namespace

std::vector<Outcome> check(Test &t, const std::vector<Function> &functions, Where where)
{
    std::vector<Declared> kernels;
    kernels.reserve(functions.size());
    for (const Function &function : functions)
        kernels.push_back(declare(t, function, where));

    std::vector<Outcome> outcomes;
    for (size_t i = 0; i < functions.size(); ++i) {
        const WidthKernels built{kernels[i].scalar, kernels[i].vectors};
        Tally tally(functions[i]);
        for (const InputSet &inputs : input_sets(functions[i], t.settings().level, t.random().fork(i)))
            if (!tally.has_enough())
                run_pipeline(t, functions[i], built, inputs, tally);
        t.record(tally.complaint(), where);
        t.progress();
        outcomes.push_back(tally.outcome());
    }
    return outcomes;
}

Outcome check(Test &t, const Function &function, Where where) { return check(t, std::vector{function}, where).front(); }

} // namespace clconform::numerics
