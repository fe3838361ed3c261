#include "harness/numerics/kernels.hpp"

#include "core/text.hpp"

#include <fmt/core.h>

namespace clconform::numerics {
namespace {

constexpr std::string_view kOperandNames = "abc", kResultNames = "rs";

Type widened(Type type, size_t width) { return type.with_width(type.width * width); }
size_t element_size(Type type) { return Column{type}.element_size(); }

/// An operand that stays scalar is the first of the lanes that its vector would have.
std::string load(char name, const Operand &operand, size_t width)
{
    const Type type = operand.stays_scalar ? operand.type : widened(operand.type, width);
    if (type.width == 3)
        return fmt::format("{0} {1} = vload3(i, {1}_in);", type.name(), name);
    if (type.width == 1)
        return fmt::format("{0} {1} = {1}_in[{2} * i];", type.name(), name, width);
    return fmt::format("{0} {1} = ((global const {0} *){1}_in)[i];", type.name(), name);
}

std::string store(char name, Type type)
{
    if (type.width == 3)
        return fmt::format("vstore3({0}, i, {0}_out);", name);
    return fmt::format("((global {0} *){1}_out)[i] = {1};", type.name(), name);
}

std::string_view space_name(Pointer pointer) { return pointer == Pointer::to_local ? "local" : "global"; }
bool has_pointees(Pointer pointer) { return pointer == Pointer::to_local || pointer == Pointer::to_global; }

std::string computation(const Function &function, size_t width)
{
    const std::string code =
        replace_all(width == 1 && !function.scalar_code.empty() ? function.scalar_code : function.code, "{n}",
                    width == 1 ? "" : std::to_string(width));
    const std::string last_type = widened(function.results.back(), width).name();
    const char last = kResultNames[function.results.size() - 1];
    if (function.pointer == Pointer::to_private)
        return fmt::format("private {} *p = &{}; {};", last_type, last, code);
    if (!has_pointees(function.pointer))
        return code + ";";
    return fmt::format("{0} {1} *p = ({0} {1} *)pointees + get_{0}_id(0); {2}; {3} = *(volatile {0} {1} *)p;",
                       space_name(function.pointer), last_type, code, last);
}

std::string branch(const Function &function, size_t width)
{
    std::string statements;
    for (size_t k = 0; k < function.operands.size(); ++k)
        statements += load(kOperandNames[k], function.operands[k], width) + " ";
    for (size_t k = 0; k < function.results.size(); ++k)
        statements += fmt::format("{} {}; ", widened(function.results[k], width).name(), kResultNames[k]);
    statements += computation(function, width) + " ";
    for (size_t k = 0; k < function.results.size(); ++k)
        statements += store(kResultNames[k], widened(function.results[k], width)) + " ";
    return fmt::format("    if (width == {}) {{ {}}}\n", width, statements);
}

} // namespace

std::string kernel_source(const Function &function, std::span<const size_t> widths)
{
    std::string text = fmt::format(
        "void entry(global const uchar *in, global uchar *out, uint width, uint items, uint in_stride,\n"
        "           uint out_stride, uint out_first{})\n"
        "{{\n    const size_t i = get_global_id(0);\n    if (i >= items)\n        return;\n",
        has_pointees(function.pointer) ? fmt::format(", {} WIDEST_TYPE *pointees", space_name(function.pointer)) : "");
    for (size_t k = 0, before = 0; k < function.operands.size(); ++k) {
        const Type type = function.operands[k].type;
        text += fmt::format("    global const {0} *{1}_in = (global const {0} *)(in + {2} * in_stride);\n",
                            type.lane().name(), kOperandNames[k], before);
        before += element_size(type);
    }
    for (size_t k = 0, before = 0; k < function.results.size(); ++k) {
        const Type type = function.results[k];
        text += fmt::format("    global {0} *{1}_out = (global {0} *)(out + {2} * out_stride + {3} * out_first);\n",
                            type.lane().name(), kResultNames[k], before, element_size(type));
        before += element_size(type);
    }
    for (const size_t width : widths)
        text += branch(function, width);
    return text + "}";
}

} // namespace clconform::numerics
