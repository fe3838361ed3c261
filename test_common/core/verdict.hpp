#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace clconform {

/// `error` is a mistake in the suite, such as a case that checked nothing. It fails the run like the rest.
enum class Verdict { pass, skip, fail, crash, timeout, error };
inline constexpr std::array<std::string_view, 6> kVerdictNames{"pass", "skip", "fail", "crash", "timeout", "error"};

enum class Level { quick, standard, exhaustive };
inline constexpr std::array<std::string_view, 3> kLevelNames{"quick", "standard", "exhaustive"};

constexpr bool is_failure(Verdict verdict) { return verdict != Verdict::pass && verdict != Verdict::skip; }
constexpr std::string_view name_of(Verdict verdict) { return kVerdictNames.at(static_cast<size_t>(verdict)); }
constexpr std::string_view name_of(Level level) { return kLevelNames.at(static_cast<size_t>(level)); }

/// Both ignore letter case.
std::optional<Verdict> parse_verdict(std::string_view name);
std::optional<Level> parse_level(std::string_view name);

} // namespace clconform
