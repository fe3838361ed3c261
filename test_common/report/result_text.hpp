#pragma once

#include "core/citation.hpp"
#include "core/result.hpp"

namespace clconform {

/// Like `printable`, for valid UTF-8: it also spells out the characters that XML forbids, and those
/// that reorder the text around them.
std::string visible(std::string_view text);
/// The same, on one line.
std::string visible_line(std::string_view text);

/// Like `expand_citations`, but one that this release does not know becomes a title with no URL.
std::vector<Citation> citations_in(std::string_view spec);

/// "0.8125 ULP, of 3 allowed, at 0x1.8p+1".
std::string describe_accuracy(const Accuracy &accuracy);

/// What differed, the rule, the source line and the command that reruns it, indented.
std::string describe_failure(const Result &result);

} // namespace clconform
