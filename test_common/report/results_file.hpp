#pragma once

#include "core/result.hpp"

#include <fstream>
#include <string>

namespace clconform {

inline constexpr int kResultsFormat = 1;

/// Readers refuse anything past these limits.
inline constexpr size_t kMaxLineBytes = size_t{4} << 20U;
inline constexpr uint64_t kMaxResultsBytes = uint64_t{4} << 30U;
inline constexpr size_t kMaxCases = 4'000'000;
inline constexpr size_t kMaxNameBytes = 500;

struct Shard {
    /// From 1 to `count`.
    size_t index = 1, count = 1;

    bool operator==(const Shard &) const = default;
};

/// Identifies a set of cases, whatever their order.
class SelectionDigest {
public:
    void add(std::string_view area, std::string_view name);
    std::string text() const;

private:
    uint64_t sum_ = 0;
};

struct RunHeader {
    DeviceIdentity device;
    Settings settings;
    /// How many cases this file is to hold, less any `teardown`: with fewer, it is from a run that was cut short.
    size_t cases = 0;
    Shard shard{};
    /// The SelectionDigest of the cases of all shards together. Merging needs it, and checks the cases against it.
    std::string selection{};
    /// The release that ran the cases. Left empty, it is written as this one.
    std::string suite{};
    /// "online", or the mode of offline compilation.
    std::string compilation = "online";
};

/// How runs differ in device, driver, release, seed, level, sample count, compilation or selection: "seed 2, not 1".
/// Empty if they do not. The device's address and the shard are not compared.
std::string describe_mismatch(const RunHeader &found, const RunHeader &wanted);

/// Whether a result's `folder` is below that of its file. No other is linked to or copied.
bool stays_inside(const std::string &folder);

/// Throws UsageError with the cause in `errno`.
[[noreturn]] void cannot_write(const std::string &path);
/// Throws UsageError unless the file can be written. What it holds is left alone, and no new file stays behind.
void check_writable(const std::string &path);

/// Writes JSON Lines, each as soon as it is known. Throws UsageError if a write fails.
class ResultsFile {
public:
    ResultsFile(std::string path, const RunHeader &header);
    /// Continues a file after its first `good_bytes` (see ResultsReader), and drops the rest.
    ResultsFile(std::string path, uint64_t good_bytes);
    /// A result too long for one line has its texts cut, so that the file can always be read.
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
