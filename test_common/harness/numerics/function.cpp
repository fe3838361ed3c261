#include "harness/numerics/function.hpp"

#include "harness/numerics/kernels.hpp"
#include "harness/numerics/pipeline.hpp"
#include "harness/test.hpp"
#include "harness/vector_hint.hpp"

#include <algorithm>

namespace clconform::numerics {
namespace {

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

/// A kernel for each of the function's widths. Compiling costs least with all of them in one function, hinted so that
/// no compiler merges its work-items. Above the quick level the scalar form stands apart, so that one may. At the
/// exhaustive level running costs more than compiling, and each width has a kernel to itself.
std::vector<Kernel> declare(Test &t, const Function &function, Where where)
{
    require_well_formed(function);
    const Level level = t.settings().level;
    const std::span widths(function.widths);
    std::vector<Kernel> kernels;
    while (kernels.size() < widths.size()) {
        const std::span rest = widths.subspan(kernels.size());
        const bool may_merge = level != Level::quick && rest.front() == 1 && !is_across_lanes(function);
        const std::string_view hint = may_merge ? "" : kVectorHint;
        const std::span shared = may_merge || level == Level::exhaustive ? rest.first(1) : rest;
        const std::string qualifiers = level == Level::exhaustive ? "kernel KERNEL_ATTRIBUTES " : "";
        kernels.insert(kernels.end(), shared.size(),
                       t.kernel(qualifiers + kernel_source(function, shared), {{"KERNEL_ATTRIBUTES", hint}},
                                function.options, where));
    }
    return kernels;
}

} // namespace

std::vector<Outcome> check(Test &t, const std::vector<Function> &functions, Where where)
{
    std::vector<std::vector<Kernel>> kernels;
    kernels.reserve(functions.size());
    for (const Function &function : functions)
        kernels.push_back(declare(t, function, where));

    std::vector<Outcome> outcomes;
    for (size_t i = 0; i < functions.size(); ++i) {
        const std::vector<cl_kernel> built(kernels[i].begin(), kernels[i].end());
        Tally tally(functions[i]);
        for (const InputSet &inputs : input_sets(functions[i], t.settings(), t.random().fork(i)))
            run_pipeline(t, functions[i], built, inputs, tally);
        t.record(tally.complaint(), where);
        t.progress();
        outcomes.push_back(tally.outcome());
    }
    return outcomes;
}

Outcome check(Test &t, const Function &function, Where where) { return check(t, std::vector{function}, where).front(); }

} // namespace clconform::numerics
