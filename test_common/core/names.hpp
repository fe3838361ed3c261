#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clconform {

inline bool is_glob(std::string_view pattern) { return pattern.find_first_of("*?") != std::string_view::npos; }

/// `*` stands for any text, slashes included, and `?` for one character.
bool glob_matches(std::string_view pattern, std::string_view name);

/// A pattern selects the case that it names and every case below it: `vload/global` selects `vload/global/int3`.
bool selects(std::string_view pattern, std::string_view case_name);

/// Letters, digits and `_-+`, in parts joined by `/`: safe in a shell, a CSV line and a file name.
bool is_valid_name(std::string_view name);

/// The candidate with the least edit distance from `name`.
std::string nearest_name(std::string_view name, const std::vector<std::string> &candidates);

} // namespace clconform
