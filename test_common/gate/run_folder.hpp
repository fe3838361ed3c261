#pragma once

#include "report/results_file.hpp"

#include <filesystem>
#include <functional>
#include <optional>

namespace clconform {

inline constexpr const char *kResultsName = "results.jsonl", *kJunitName = "junit.xml", *kReportName = "report.html";

/// A run is named by its results file or by its folder.
std::string results_in(const std::filesystem::path &run);

/// What to do about a run that a folder already holds.
enum class IfUsed { refuse, resume, overwrite };

/// The files of one run on one device. Every member throws if it cannot write.
class RunFolder {
public:
    /// Makes the folder and reserves it, but changes no file. Throws UsageError if another process has reserved it, or
    /// if it holds a run that must not be replaced or continued.
    RunFolder(std::filesystem::path path, RunHeader header, IfUsed if_used);

    const std::filesystem::path &path() const { return path_; }
    bool has_results() const { return std::filesystem::exists(path_ / kResultsName); }

    /// Starts the results file. Those kept from before go through `review`, with their place, and it may change them.
    void begin(const std::function<void(Result &, const std::string &place)> &review);
    /// Gives a failure its own folder.
    void add(Result &result);
    void write_reports() const;

private:
    /// Ends with the process, however that ends.
    class Lock {
    public:
        explicit Lock(const std::filesystem::path &folder);
        Lock(const Lock &) = delete;
        Lock &operator=(const Lock &) = delete;
        ~Lock();

    private:
        int descriptor_ = -1;
    };

    bool can_resume() const;
    void carry_over(const std::function<void(Result &, const std::string &)> &review);

    std::filesystem::path path_;
    RunHeader header_;
    Lock lock_;
    bool resumes_ = false;
    std::optional<ResultsFile> results_;
};

} // namespace clconform
