#pragma once

#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <thread>

namespace clconform {

/// Dies as a driver might: "crash", "abort", "exit" (with status 0) or "hang".
[[noreturn]] inline void mishap(std::string_view kind)
{
    std::printf("last words before the %.*s\n", static_cast<int>(kind.size()), kind.data());
    if (kind == "crash") {
        std::signal(SIGSEGV, SIG_DFL); // A sanitizer would turn the signal into an exit status.
        std::raise(SIGSEGV);
    }
    if (kind == "exit")
        std::_Exit(0);
    if (kind == "hang")
        std::this_thread::sleep_for(std::chrono::hours(1));
    std::abort();
}

} // namespace clconform
