#include "runner/console.hpp"

#include "core/citation.hpp"
#include "core/text.hpp"

#include <cstdio>
#include <fmt/core.h>
#include <uv.h>

namespace clconform {
namespace {

constexpr std::string_view kEraseLine = "\r\x1b[K";

std::string indented(std::string_view text, std::string_view margin)
{
    std::string lines;
    for (const std::string &line : split(text, "\n"))
        lines += fmt::format("{}{}\n", margin, line);
    return lines;
}

} // namespace

Console::Console()
{
    const char *const terminal = std::getenv("TERM");
    is_terminal_ =
        uv_guess_handle(fileno(stdout)) == UV_TTY && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

void Console::say(std::string_view text, bool about_failure)
{
    std::string lines;
    for (std::string &line : split(printable(text), "\n")) {
        // piglit takes FAIL anywhere for a failure, and the oneAPI Construction Kit goes by how a line ends.
        if (!about_failure)
            line = replace_all(std::move(line), "FAIL", "Fail");
        const bool like_verdict = trim(line).ends_with("passed") || trim(line).ends_with("FAILED");
        lines += line + (like_verdict ? ".\n" : "\n");
    }
    write(lines);
}

void Console::test_lines(std::string_view name, std::string_view details, std::string_view outcome, bool about_failure)
{
    write(fmt::format("{}...\n", name));
    say(details, about_failure);
    write(fmt::format("{} {}\n", name, outcome));
}

void Console::status(std::string_view text)
{
    if (!is_terminal_)
        return;
    status_ = text;
    const auto now = std::chrono::steady_clock::now();
    if (now - last_status_ > std::chrono::milliseconds(50)) {
        last_status_ = now;
        write("");
    }
}

void Console::write(std::string_view text)
{
    const std::string output = is_terminal_ ? fmt::format("{}{}{}", kEraseLine, text, status_) : std::string(text);
    // A closed or full log does not stop the run: the results files and the exit status still hold.
    std::fwrite(output.data(), 1, output.size(), stdout);
    std::fflush(stdout);
}

void Console::clear_status()
{
    status_.clear();
    write("");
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
    add("rule:", result.rule);
    for (const Citation &citation : expand_citations(result.spec))
        add("spec:", fmt::format("{} <{}>", citation.title, citation.url));
    add("at:", result.at);
    add("rerun:", result.rerun);
    if (!trim(result.driver_output).empty())
        text += "  the driver's last output:\n" + indented(result.driver_output, "  | ");
    return text;
}

} // namespace clconform
