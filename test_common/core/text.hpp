#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clconform {

inline constexpr std::string_view kWhitespace = " \t\r\n";

std::string lowercase(std::string_view text);
std::string_view trim(std::string_view text);
/// Splits at any of `separators`, dropping empty pieces.
std::vector<std::string> split(std::string_view text, std::string_view separators = kWhitespace);
std::string join(const std::vector<std::string> &pieces, std::string_view separator);
std::string replace_all(std::string text, std::string_view from, std::string_view to);
/// "1 case", "2 cases".
std::string counted(size_t count, std::string_view noun);
/// One word of a POSIX shell command, quoted only if it needs to be.
std::string shell_word(std::string_view text);
/// Spells out control bytes, other than newline and tab, so that a driver's text cannot command a terminal.
std::string printable(std::string_view text);

} // namespace clconform
