#include "exact.hpp"

#include <fmt/core.h>

namespace clconform {

numerics::Function exact_row(std::string code, const Signature &signature, Reference reference,
                             std::function<bool(const numerics::Block &, size_t, uint64_t)> also_accept)
{
    auto judge = [=, also_accept = std::move(also_accept)](const numerics::Block &block, numerics::Findings &findings) {
        ExactBlock exact{block.count,
                         IntegerRange(signature.type),
                         IntegerRange(signature.result),
                         signature.shape != Shape::scalar,
                         {},
                         {},
                         {}};
        for (size_t k = 0; k < signature.operands.size(); ++k) {
            exact.is_signed[k] = block.operands[k].type.is_signed_integer();
            block.operands[k].widen(std::span(exact.operands[k].data(), block.count));
        }
        block.results[0].widen(std::span(exact.expected.data(), block.count));
        const auto got = exact.expected;
        reference(exact);
        if (got == exact.expected)
            return;
        for (size_t i = 0; i < block.count && !findings.has_enough(); ++i)
            if (got[i] != exact.expected[i] && !(also_accept && also_accept(block, i, exact.expected[i])))
                findings.fail(i, fmt::format("expected {:#0{}x}", exact.result.pattern(exact.expected[i]),
                                             2 + exact.result.bits / 4));
    };
    numerics::Function row{std::move(code), signature.operands, {signature.result}, std::move(judge)};
    std::erase_if(row.widths,
                  [&](size_t width) { return signature.shape == (width == 1 ? Shape::vector : Shape::scalar); });
    return row;
}

} // namespace clconform
