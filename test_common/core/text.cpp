#include "core/text.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <cstdint>
#include <fmt/core.h>

namespace clconform {
namespace {

/// The length of the first character, or 0 if it is a control or is not well-formed UTF-8.
size_t printable_length(std::string_view text)
{
    const auto byte = [&](size_t i) { return i < text.size() ? static_cast<unsigned char>(text[i]) : uint8_t{0}; };
    const auto length = static_cast<size_t>(std::countl_one(byte(0)));
    if (length == 0)
        return std::iscntrl(byte(0)) == 0 || byte(0) == '\n' || byte(0) == '\t' ? 1 : 0;
    if (length == 1 || length > 4)
        return 0;
    uint32_t code = byte(0) & (0x7fU >> length);
    for (size_t i = 1; i < length; ++i) {
        if (std::countl_one(byte(i)) != 1)
            return 0;
        code = (code << 6U) | (byte(i) & 0x3fU);
    }
    constexpr uint32_t kLeast[] = {0xa0, 0x800, 0x10000};
    return code >= kLeast[length - 2] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? length : 0;
}

} // namespace

std::string lowercase(std::string_view text)
{
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    return lower;
}

std::string_view trim(std::string_view text)
{
    text.remove_prefix(std::min(text.find_first_not_of(kWhitespace), text.size()));
    return text.substr(0, text.find_last_not_of(kWhitespace) + 1);
}

std::vector<std::string> split(std::string_view text, std::string_view separators)
{
    std::vector<std::string> pieces;
    for (size_t begin = text.find_first_not_of(separators); begin != std::string_view::npos;) {
        const size_t end = text.find_first_of(separators, begin);
        pieces.emplace_back(text.substr(begin, end - begin));
        begin = text.find_first_not_of(separators, end);
    }
    return pieces;
}

std::string join(const std::vector<std::string> &pieces, std::string_view separator)
{
    std::string joined;
    for (const std::string &piece : pieces) {
        if (&piece != pieces.data())
            joined += separator;
        joined += piece;
    }
    return joined;
}

std::string replace_all(std::string text, std::string_view from, std::string_view to)
{
    for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
        text.replace(at, from.size(), to);
    return text;
}

std::string counted(size_t count, std::string_view noun)
{
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string shell_word(std::string_view text)
{
    const auto plain = [](unsigned char c) {
        return std::isalnum(c) != 0 || std::string_view("_-./:=+").find(static_cast<char>(c)) != std::string_view::npos;
    };
    if (!text.empty() && std::ranges::all_of(text, plain))
        return std::string(text);
    return fmt::format("'{}'", replace_all(std::string(text), "'", R"('\'')"));
}

std::string printable(std::string_view text)
{
    std::string shown;
    while (!text.empty()) {
        const size_t length = printable_length(text);
        shown += length > 0 ? std::string(text.substr(0, length))
                            : fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
        text.remove_prefix(std::max<size_t>(length, 1));
    }
    return shown;
}

} // namespace clconform
