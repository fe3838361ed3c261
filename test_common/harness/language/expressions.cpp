#include "harness/language/expressions.hpp"

#include "harness/vector_hint.hpp"

#include <algorithm>

namespace clconform::language {
namespace {

constexpr Type kByte{Scalar::u8};

Values complement(Values values)
{
    for (std::byte &byte : values.bytes())
        byte = ~byte;
    return values;
}

} // namespace

size_t Expressions::append(Bytes &buffer, const Values &values) const
{
    if (values.size() != count_)
        throw std::invalid_argument(fmt::format("{} elements for {} work-items", values.size(), count_));
    const size_t size = values.type().size(), offset = (buffer.size() + size - 1) / size * size;
    buffer.resize(offset);
    buffer.insert(buffer.end(), values.bytes().begin(), values.bytes().end());
    return offset;
}

void Expressions::let(const std::string &name, Values values)
{
    body_ += fmt::format("    {0} {1} = ((global const {0} *)(in + {2}))[i];\n",
                         values.type() == subject_ ? "T" : values.type().name(), name, append(input_, values));
    in_scope_.push_back({name, operands_.emplace_back(std::move(values))});
}

void Expressions::forget()
{
    body_ += "  }\n  {\n";
    in_scope_.clear();
}

void Expressions::expect(const std::string &expression, Values expected, Tolerance also_accept, Where where)
{
    if (Check *check = add_check(fmt::format("*r = {};", expression), std::move(expected), nullptr, where)) {
        check->text = expression;
        check->comparison.also_accept = std::move(also_accept);
    }
}

void Expressions::expect_result(const std::string &statements, Values expected, const Values *before, Where where)
{
    add_check(statements, std::move(expected), before, where);
}

Expressions::Check *Expressions::add_check(const std::string &statements, Values expected, const Values *before,
                                           Where where)
{
    if (is_sampled_ && !checks_.empty() && t_.random().below(3) != 0)
        return nullptr;
    const size_t offset = append(output_, before != nullptr ? *before : complement(expected));
    body_ += fmt::format("    {{ global {0} *r = (global {0} *)(out + {1}) + i; {2} }}\n", expected.type().name(),
                         offset, statements);
    const std::vector<std::string> words = split(statements, " \n()[]{},.;+-*/%&|^~!<>=?:");
    Comparison comparison;
    for (const Comparison::Input &input : in_scope_)
        if (std::ranges::count(words, input.name) > 0)
            comparison.inputs.push_back(input);
    return &checks_.emplace_back(Check{statements, offset, std::move(expected), std::move(comparison), where});
}

std::string Expressions::source(std::string_view qualifiers) const
{
    return fmt::format("#define T {}\n{}{} void entry(global const uchar *in, global uchar *out)\n"
                       "{{\n  const size_t i = get_global_id(0);\n  {{\n{}  }}\n}}",
                       subject_.name(), definitions_, qualifiers, body_);
}

void Expressions::run(Where where) { run_built(t_.kernel(source(), {vector_hint(t_, subject_)}, {}, where), where); }

void Expressions::run_built(cl_kernel kernel, Where where)
{
    const Buffer out = t_.upload({kByte, std::move(output_)});
    t_.run(kernel, count_, {t_.upload({kByte, std::move(input_)}), out}, where);

    const Values results = t_.download(out, where);
    for (Check &check : checks_) {
        const auto bytes = results.bytes().subspan(check.offset, check.expected.bytes().size());
        const Values actual(check.expected.type(), Bytes(bytes.begin(), bytes.end()));
        check.comparison.exact_nans = exact_nans_;
        const auto complaint = difference(actual, check.expected, check.comparison);
        t_.record(complaint ? std::optional(fmt::format("`{}`: {}", check.text, *complaint)) : std::nullopt,
                  check.where);
    }
}

size_t element_count(const Test &t, size_t standard)
{
    return t.settings().elements > 0 ? t.settings().elements : t.by_level(standard, standard, 32 * standard);
}

} // namespace clconform::language
