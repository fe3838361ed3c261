#pragma once

#include "core/errors.hpp"
#include "core/text.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <fmt/core.h>

namespace clconform {

inline bool is_digits(std::string_view text)
{
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

/// Decimal only: CLI11 would read 010 as eight, and let -1 wrap around.
inline uint64_t parse_number(std::string_view what, std::string_view text, uint64_t least, uint64_t most)
{
    text = trim(text);
    uint64_t number = 0;
    if (!is_digits(text) || std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc{} ||
        number < least || number > most)
        throw UsageError(fmt::format("{} must be a whole number from {} to {}, not '{}'", what, least, most, text));
    return number;
}

template <class Number>
CLI::Option *add_number(CLI::App &app, const std::string &names, Number &number, uint64_t least, uint64_t most,
                        const std::string &help)
{
    const auto store = [=, &number](const std::string &text) {
        number = static_cast<Number>(parse_number(names, text, least, most));
    };
    return app.add_option_function<std::string>(names, store, help)->type_name("N")->take_last();
}

/// An empty path, as from a variable that is not set, must not pass for no option at all.
template <class Paths>
CLI::Option *add_path(CLI::App &app, const std::string &name, Paths &paths, const std::string &kind,
                      const std::string &help)
{
    const CLI::Validator not_empty([](const std::string &text) { return text.empty() ? "the path is empty" : ""; }, "");
    return app.add_option(name, paths, help)->type_name(kind)->check(not_empty)->allow_extra_args(false);
}

/// False if it has printed the help or the version. Throws UsageError.
inline bool parse_command_line(CLI::App &app, std::vector<std::string> arguments)
{
    std::ranges::reverse(arguments); // CLI11 takes them last first.
    try {
        app.parse(arguments);
        return true;
    } catch (const CLI::Success &request) {
        app.exit(request);
        return false;
    } catch (const CLI::ParseError &error) {
        throw UsageError(std::string(error.what()) + "; see --help");
    }
}

} // namespace clconform
