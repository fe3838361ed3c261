#include "harness/kernel_source.hpp"

#include "core/text.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <stdexcept>

namespace clconform {
namespace {

constexpr std::string_view kPrelude = R"cl(#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#define PASTE_TOKENS(a, b) a##b
#define JOIN(a, b) PASTE_TOKENS(a, b)
#define CONVERT(type) JOIN(convert_, type)
#define AS(type) JOIN(as_, type)
#define OWN(name) JOIN(name, OWN_SUFFIX)
#define entry OWN(case)
#if !defined(__EMBEDDED_PROFILE__) || defined(cles_khr_int64)
#define WIDEST_TYPE ulong16
#else
#define WIDEST_TYPE uint16
#endif
)cl";

/// How the generated kernel receives one of a function's parameters, and how it passes it on.
struct Parameter {
    std::string_view declared, cast;
    auto operator<=>(const Parameter &) const = default;
};
using Signature = std::vector<Parameter>;

Parameter classify(const std::string &declaration)
{
    const std::vector<std::string> words = split(declaration, " \t\r\n*");
    const auto has = [&](std::string_view word) { return std::ranges::count(words, word) > 0; };
    const bool is_pointer = declaration.find('*') != std::string::npos;
    if (is_pointer && has("global"))
        return {"global void *", ""};
    if (is_pointer && has("constant"))
        return {"constant void *", ""};
    // A local argument is only aligned for the type that the kernel declares.
    if (is_pointer && has("local"))
        return {"local WIDEST_TYPE *", "(local void *)"};
    if (!is_pointer && has("uint"))
        return {"uint ", ""};
    throw std::invalid_argument(fmt::format("'{}' needs `entry` to be a kernel, not a function", trim(declaration)));
}

/// Nothing if `entry` is a kernel.
std::optional<Signature> function_signature(std::string_view text)
{
    constexpr std::string_view kOpening = "void entry(";
    const size_t at = text.find(kOpening);
    if (at == std::string_view::npos)
        throw std::invalid_argument("the source has no `void entry(`");
    const size_t previous_end = text.find_last_of(";}", at);
    const size_t begin = previous_end == std::string_view::npos ? 0 : previous_end + 1;
    if (std::ranges::count(split(text.substr(begin, at - begin)), "kernel") > 0)
        return std::nullopt;

    const std::string_view rest = text.substr(at + kOpening.size());
    Signature signature;
    for (const std::string &declaration : split(rest.substr(0, rest.find('{')), ","))
        signature.push_back(classify(declaration));
    return signature;
}

std::string undefine_macros(std::string_view text)
{
    std::string directives;
    for (const std::string &line : split(text, "\n"))
        if (const auto words = split(line, " \t("); words.size() > 1 && words[0] == "#define")
            directives += fmt::format("#undef {}\n", words[1]);
    return directives;
}

std::string kernel_attributes(std::string_view text)
{
    constexpr std::string_view kDirective = "#define KERNEL_ATTRIBUTES ";
    const size_t at = text.find(kDirective);
    if (at == std::string_view::npos)
        return {};
    const std::string_view rest = text.substr(at + kDirective.size());
    return std::string(rest.substr(0, rest.find('\n')));
}

/// A generated kernel, and the functions that it picks from.
struct Dispatcher {
    Signature signature;
    std::string attributes;
    std::vector<unsigned> members{};
    size_t text_size = 0;

    std::string name() const { return fmt::format("dispatch_{}", members.front()); }
};

Dispatcher &dispatcher_with_room(std::vector<Dispatcher> &dispatchers, const Signature &signature,
                                 const std::string &attributes)
{
    // Each kernel has a fixed cost, but some compilers take quadratic time over a large one.
    constexpr size_t kFullTextSize = 4000;
    const auto found = std::ranges::find_if(dispatchers, [&](const Dispatcher &one) {
        return one.signature == signature && one.attributes == attributes && one.text_size < kFullTextSize;
    });
    return found != dispatchers.end() ? *found : dispatchers.emplace_back(Dispatcher{signature, attributes});
}

std::string dispatching_kernel(const Dispatcher &dispatcher)
{
    const auto &[signature, attributes, members, text_size] = dispatcher;
    std::string parameters;
    std::vector<std::string> arguments;
    for (size_t i = 0; i < signature.size(); ++i) {
        parameters += fmt::format("{}a{}, ", signature[i].declared, i);
        arguments.push_back(fmt::format("{}a{}", signature[i].cast, i));
    }
    std::string text = fmt::format("kernel {}{}void {}({}uint which)\n{{\n    switch (which) {{\n", attributes,
                                   attributes.empty() ? "" : " ", dispatcher.name(), parameters);
    for (const unsigned member : members)
        text += fmt::format("    case {0}: case_{0}({1}); break;\n", member, join(arguments, ", "));
    return text + "    }\n}\n";
}

} // namespace

Define::Define(std::string_view name, std::string_view value)
    : directives(fmt::format("#define {} {}\n", name, replace_all(std::string(value), "\n", " \\\n")))
{
}

Define::Define(std::string_view name, Type type)
    : directives(fmt::format("#define {0} {1}\n#define {0}_LANE {2}\n#define {0}_WIDTH {3}\n"
                             "#define {0}_SIGNED {4}\n#define {0}_UNSIGNED {5}\n",
                             name, type.name(), type.lane().name(), type.width, type.as_signed().name(),
                             type.as_unsigned().name()))
{
}

KernelSource::KernelSource(std::string_view source, const std::vector<Define> &defines, std::string options)
    : options(std::move(options))
{
    for (const Define &define : defines)
        text += define.directives;
    text += source;
    function_signature(text); // A malformed source must fail its own case, not the first of its batch.
}

CombinedProgram combine_sources(std::span<const KernelSource> sources)
{
    CombinedProgram program{std::string(kPrelude), {}};
    std::vector<Dispatcher> dispatchers;
    for (unsigned i = 0; i < sources.size(); ++i) {
        const std::string text = fmt::format("#define OWN_SUFFIX _{}\n{}\n", i, sources[i].text);
        program.text += "\n" + text + undefine_macros(text);
        program.entries.push_back({fmt::format("case_{}", i), std::nullopt});
        if (const auto signature = function_signature(text)) {
            Dispatcher &dispatcher = dispatcher_with_room(dispatchers, *signature, kernel_attributes(text));
            dispatcher.members.push_back(i);
            dispatcher.text_size += text.size();
            program.entries.back() = {dispatcher.name(),
                                      KernelEntry::Selector{static_cast<unsigned>(signature->size()), i}};
        }
    }
    for (const Dispatcher &dispatcher : dispatchers)
        program.text += "\n" + dispatching_kernel(dispatcher);
    return program;
}

} // namespace clconform
