#pragma once

#include "report/result_text.hpp"

#include <chrono>
#include <string>

namespace clconform {

/// Standard output, in the form that wrappers of the Khronos suite read. A terminal also gets a live status line.
class Console {
public:
    Console();
    Console(const Console &) = delete;
    Console &operator=(const Console &) = delete;
    ~Console() { clear_status(); }

    /// Any text. It is made unable to pass for a verdict line and, unless it is `about_failure`, for a failure.
    void say(std::string_view text, bool about_failure = false);
    /// "<name>...", the details, and "<name> <outcome>".
    void test_lines(std::string_view name, std::string_view details, std::string_view outcome, bool about_failure);
    /// Replaces the live line, which shows the text in brackets. No text removes it.
    void status(std::string_view text);
    /// The same, but a log that is not a terminal also gets the text, as a line every 30 s.
    void progress(std::string_view text);

private:
    void write(std::string_view text);
    void clear_status();

    bool is_terminal_;
    std::string status_;
    std::chrono::steady_clock::time_point last_status_, last_progress_line_ = std::chrono::steady_clock::now();
};

/// Its name, platform and versions.
std::string describe_device(const DeviceIdentity &device);
/// "Running 10 cases of <what>: level quick, seed 0, <how>".
std::string describe_run(size_t cases, std::string_view what, const Settings &settings, std::string_view how);

} // namespace clconform
