#include "report/abridge.hpp"

#include "core/text.hpp"

#include <fmt/core.h>

namespace clconform {
namespace {

/// Moves back to the first byte of a UTF-8 sequence.
size_t character_start(std::string_view text, size_t at)
{
    for (int steps = 0; steps < 3 && at > 0 && (static_cast<unsigned char>(text[at]) & 0xc0U) == 0x80U; ++steps)
        --at;
    return at;
}

} // namespace

std::string abridged(std::string_view text, size_t limit)
{
    if (text.size() <= limit + 4)
        return std::string(text);
    const size_t head = character_start(text, limit / 2), tail = character_start(text, text.size() - 1 - limit / 2);
    return fmt::format("{} [{} left out] {}", text.substr(0, head), counted(tail - head, "byte"), text.substr(tail));
}

Result abridged(Result result, size_t limit)
{
    for (std::string *text : {&result.message, &result.unexpected, &result.rule, &result.spec, &result.at,
                              &result.rerun, &result.driver_output, &result.known, &result.folder})
        *text = abridged(*text, limit);
    if (result.accuracy)
        result.accuracy->input = abridged(result.accuracy->input, limit);
    if (const std::string notes = join(result.notes, "\n"); notes.size() > limit)
        result.notes = {abridged(notes, limit)};
    return result;
}

} // namespace clconform
