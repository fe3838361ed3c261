// Calls with a literal second operand. Compilers rewrite these, and a rewrite is often wrong at a zero or an infinity:
// pow(x, 0.5) is not sqrt(x), x + 0 is not x, and x / 3 is not x * (1 / 3).

#include "oracle/references.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace clconform::oracle {
namespace {

struct Literal {
    const char *function, *label;
    double value;
};

constexpr Literal kLiterals[] = {
    {"add", "0", 0.0},  {"subtract", "-0", -0.0}, {"multiply", "0", 0.0}, {"divide", "3", 3},     {"fmax", "0", 0.0},
    {"fmod", "1", 1},   {"ldexp", "-20", -20},    {"pow", "half", 0.5},   {"pow", "-half", -0.5}, {"pow", "2", 2},
    {"pown", "-2", -2}, {"rootn", "2", 2},        {"rootn", "-2", -2},
};

Function with_literal(Function function, const Literal &literal)
{
    const double value = literal.value;
    const std::string operand_text =
        function.is_integer_operand(1) ? fmt::format("(int{{n}})({})", value) : fmt::format("({{T}})({:.1f}f)", value);
    const std::string code = function.code.empty() ? fmt::format("r = {}(a, b)", function.name) : function.code;
    function.code = code.substr(0, code.rfind('b')) + operand_text + code.substr(code.rfind('b') + 1);
    function.name += std::string("_") + literal.label;
    function.operands = "v";

    Output &output = function.outputs.at(0);
    for (Reference &reference : output.references) {
        reference.screen = compose(reference.screen, {operand(0), each([value](double) { return value; })});
        reference.exact = [value, exact = reference.exact](std::span<const Real> v, const Format &format) {
            return exact(std::array{v[0], Real(value)}, format);
        };
    }
    const auto at_literal = [value](const auto &rule) {
        return [=](const Point &p) { return rule({Operands{p.x(), value}, p.exact, p.format}); };
    };
    if (output.leeway)
        output.leeway = at_literal(output.leeway);
    if (output.is_prescribed)
        output.is_prescribed = at_literal(output.is_prescribed);
    return function;
}

} // namespace

Functions folded_functions()
{
    Functions general = elementary_functions(), folded;
    std::ranges::move(exact_functions(), std::back_inserter(general));
    std::ranges::move(operators(), std::back_inserter(general));
    for (const Literal &literal : kLiterals)
        folded.push_back(with_literal(named(general, literal.function), literal));
    return folded;
}

} // namespace clconform::oracle
