#include "harness/language/expressions.hpp"

#include <map>

namespace clconform::language {
namespace {

/// The widths of a literal's operands.
using Form = std::vector<size_t>;

/// Adds every way to complete `form`, filed under its number of operands.
void list_forms(size_t lanes_left, Form &form, std::map<size_t, std::vector<Form>> &forms)
{
    if (lanes_left == 0 && form.size() > 1)
        forms[form.size()].push_back(form);
    for (const size_t width : kWidths)
        if (width <= lanes_left) {
            form.push_back(width);
            list_forms(lanes_left - width, form, forms);
            form.pop_back();
        }
}

/// Sixteen lanes have over 20,000 forms, so each type draws its own few with each number of operands.
std::vector<Form> choose_forms(Test &t, size_t width)
{
    std::map<size_t, std::vector<Form>> by_length;
    Form empty;
    list_forms(width, empty, by_length);
    const size_t wanted = t.by_level<size_t>(1, 3, 40);
    std::vector<Form> chosen;
    for (auto &[length, forms] : by_length) {
        t.random().shuffle(forms);
        forms.resize(std::min(forms.size(), width <= 4 ? forms.size() : wanted));
        chosen.insert(chosen.end(), forms.begin(), forms.end());
    }
    return chosen;
}

REGISTER_TEST_OVER(vector_literals, type, true_vectors(), .spec = "c:vector-literals",
                   .rule = "A literal's operands fill its lanes in order, and a single scalar fills them all.",
                   .batch = 20)
{
    const size_t count = element_count(t, 16);
    Expressions code(t, count, type);
    code.sample_when_quick();
    // There is an operand of each width for each place in the literal, declared when it is first needed.
    std::map<std::string, Values> operands;
    const auto operand = [&](size_t width, size_t place) -> const auto & {
        const std::string name = fmt::format("v{}_{}", width, place);
        if (!operands.contains(name))
            code.let(name, operands.emplace(name, random_values(t, type.with_width(width), count)).first->second);
        return *operands.find(name);
    };

    for (const Form &form : choose_forms(t, type.width)) {
        std::vector<std::string> names;
        std::vector<std::pair<const Values *, size_t>> sources;
        for (const size_t width : form) {
            const auto &[name, values] = operand(width, sources.size() / width);
            names.push_back(name);
            for (size_t lane = 0; lane < width; ++lane)
                sources.emplace_back(&values, lane);
        }
        code.expect(fmt::format("({})({})", type.name(), join(names, ", ")),
                    generate(type, count, [&](size_t i, size_t lane) {
                        return sources[lane].first->bits(i, sources[lane].second);
                    }));
    }

    const auto &scalar = operand(1, 0);
    code.expect(fmt::format("({})({})", type.name(), scalar.first),
                generate(type, count, [&](size_t i, size_t) { return scalar.second.bits(i); }));
    const Values constant = spellable_values(t, type, 1);
    code.expect(literal(constant, 0), gather(constant, std::vector<size_t>(count, 0)));
    code.run();
}

} // namespace
} // namespace clconform::language
