#include "runner/console.hpp"

#include "core/text.hpp"

#include <cstdio>
#include <fmt/core.h>
#include <uv.h>

namespace clconform {
namespace {

constexpr std::string_view kEraseLine = "\r\x1b[K";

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
    status_ = text.empty() ? "" : fmt::format("[{}]", text);
    const auto now = std::chrono::steady_clock::now();
    if (now - last_status_ > std::chrono::milliseconds(50)) {
        last_status_ = now;
        write("");
    }
}

void Console::progress(std::string_view text)
{
    status(text);
    const auto now = std::chrono::steady_clock::now();
    if (!is_terminal_ && now - last_progress_line_ >= std::chrono::seconds(30)) {
        last_progress_line_ = now;
        say(text);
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

std::string describe_device(const DeviceIdentity &device)
{
    return fmt::format("{} ({}, OpenCL {}, driver {})", device.device, device.platform, device.opencl, device.driver);
}

std::string describe_run(size_t cases, std::string_view what, const Settings &settings, std::string_view how)
{
    return fmt::format("Running {} of {}: level {}, seed {}, {}", counted(cases, "case"), what, name_of(settings.level),
                       settings.seed, how);
}

} // namespace clconform
