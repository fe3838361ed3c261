#include "report/result_text.hpp"

#include "core/text.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <stdexcept>

namespace clconform {
namespace {

/// The two blocks of direction overrides, and the two characters that XML leaves out.
constexpr std::pair<uint32_t, uint32_t> kHiddenRanges[] = {{0x2028, 0x202e}, {0x2066, 0x2069}, {0xfffe, 0xffff}};

/// The length of the character at the start of `text`, and its code if that is 2 or 3 bytes.
std::pair<size_t, uint32_t> first_character(std::string_view text)
{
    const auto byte = [&](size_t i) -> uint32_t { return static_cast<unsigned char>(text[i]); };
    if ((byte(0) & 0xe0U) == 0xc0U && text.size() >= 2)
        return {2, (byte(0) & 0x1fU) << 6U | (byte(1) & 0x3fU)};
    if ((byte(0) & 0xf0U) == 0xe0U && text.size() >= 3)
        return {3, (byte(0) & 0x0fU) << 12U | (byte(1) & 0x3fU) << 6U | (byte(2) & 0x3fU)};
    return {1, 0};
}

std::string indented(std::string_view text, std::string_view margin)
{
    std::string lines;
    for (const std::string &line : split(text, "\n"))
        lines += fmt::format("{}{}\n", margin, line);
    return lines;
}

} // namespace

std::string visible(std::string_view text)
{
    if (std::ranges::all_of(text, [](char c) { return (c >= ' ' && c <= '~') || c == '\n'; }))
        return std::string(text);
    const std::string source = printable(replace_all(std::string(text), "\r\n", "\n"));
    std::string shown;
    for (std::string_view rest = source; !rest.empty();) {
        const auto [length, code] = first_character(rest);
        const auto holds = [wanted = code](const auto &range) {
            return wanted >= range.first && wanted <= range.second;
        };
        shown += std::ranges::any_of(kHiddenRanges, holds) ? fmt::format("\\u{:04x}", code) : rest.substr(0, length);
        rest.remove_prefix(length);
    }
    return shown;
}

std::string visible_line(std::string_view text) { return replace_all(visible(text), "\n", "\\n"); }

std::vector<Citation> citations_in(std::string_view spec)
{
    std::vector<Citation> citations;
    for (const std::string &word : split(spec)) {
        try {
            citations.push_back(expand_citations(word).at(0));
        } catch (const std::invalid_argument &) {
            citations.push_back({word, ""});
        }
    }
    return citations;
}

std::string describe_accuracy(const Accuracy &accuracy)
{
    return fmt::format("{:.6g} ULP, of {} allowed, at {}", accuracy.error, accuracy.bound, accuracy.input);
}

std::string describe_failure(const Result &result)
{
    std::string text = indented(result.message, "  ");
    const auto add = [&](std::string_view label, std::string_view value) {
        if (!value.empty())
            text += fmt::format("  {:<6} {}\n", label, value);
    };
    for (const std::string &note : result.notes)
        add("note:", note);
    add("worst:", result.accuracy ? describe_accuracy(*result.accuracy) : "");
    add("rule:", result.rule);
    for (const auto &[title, url] : citations_in(result.spec))
        add("spec:", url.empty() ? title : fmt::format("{} <{}>", title, url));
    add("at:", result.at);
    add("rerun:", result.rerun);
    add("alone:", name_of(result.recheck));
    add("files:", result.folder);
    if (!trim(result.driver_output).empty())
        text += "  the driver's last output:\n" + indented(result.driver_output, "  | ");
    return text;
}

} // namespace clconform
