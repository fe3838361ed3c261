#include "core/verdict.hpp"

#include "core/text.hpp"

#include <algorithm>

namespace clconform {
namespace {

template <class Enum>
std::optional<Enum> parse(const auto &names, std::string_view name)
{
    const auto found = std::ranges::find(names, lowercase(name));
    return found == names.end() ? std::nullopt : std::optional(static_cast<Enum>(found - names.begin()));
}

} // namespace

std::optional<Verdict> parse_verdict(std::string_view name) { return parse<Verdict>(kVerdictNames, name); }
std::optional<Level> parse_level(std::string_view name) { return parse<Level>(kLevelNames, name); }

} // namespace clconform
