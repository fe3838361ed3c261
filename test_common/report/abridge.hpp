#pragma once

#include "core/result.hpp"

namespace clconform {

/// Keeps about `limit` bytes, from the start and the end, and says how many it left out between them.
std::string abridged(std::string_view text, size_t limit);
/// Abridges each text of a result, and its notes as one.
Result abridged(Result result, size_t limit);

} // namespace clconform
