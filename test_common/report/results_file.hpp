#pragma once

#include "core/result.hpp"

#include <fstream>
#include <string>

namespace clconform {

inline constexpr int kResultsFormat = 1;

struct RunHeader {
    DeviceIdentity device;
    Settings settings;
    /// How many cases were selected: a file with fewer results is from a run that was cut short.
    size_t cases = 0;
};

/// Throws UsageError unless the file can be written. What it holds is left alone, and no new file stays behind.
void check_writable(const std::string &path);

/// Writes JSON Lines, each as soon as it is known. Throws UsageError if a write fails.
class ResultsFile {
public:
    ResultsFile(std::string path, const RunHeader &header);
    void add(const Result &result);

private:
    void write_line(const std::string &line);

    std::string path_;
    std::ofstream file_;
};

/// The results JSON of the Khronos suite: each test's name with "pass", "fail" or "skip".
std::string khronos_results(const std::string &command, const std::string &arguments,
                            const std::vector<std::pair<std::string, Verdict>> &tests);

} // namespace clconform
