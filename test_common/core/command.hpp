#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace clconform {

/// A new, empty folder that is removed with all that it holds.
class ScratchFolder {
public:
    /// In `parent`, which is made if need be, or else in the system's temporary folder. Throws UsageError.
    explicit ScratchFolder(const std::filesystem::path &parent = {});
    ScratchFolder(const ScratchFolder &) = delete;
    ScratchFolder &operator=(const ScratchFolder &) = delete;
    ~ScratchFolder();

    std::string file(const std::string &name) const { return (path_ / name).string(); }

private:
    std::filesystem::path path_;
};

struct CommandResult {
    bool succeeded;
    /// Standard output and standard error together.
    std::string output;
};

/// Runs a program to its end, with no shell. Throws UsageError if it cannot be started.
CommandResult run_command(std::vector<std::string> words);

} // namespace clconform
