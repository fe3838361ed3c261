#include "gate/run_folder.hpp"

#include "core/errors.hpp"
#include "gate/failure_folder.hpp"
#include "report/coverage.hpp"
#include "report/html.hpp"
#include "report/junit.hpp"
#include "runner/event_loop.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>
#ifndef _WIN32
#include <sys/file.h>
#endif

namespace clconform {
namespace {

namespace fs = std::filesystem;

constexpr const char *kFailuresName = "failures";

fs::path made(fs::path folder)
{
    if (std::error_code error; !fs::create_directories(folder, error) && error)
        throw UsageError(fmt::format("cannot make the folder {}: {}", folder.string(), error.message()));
    return folder;
}

void flush_to_disk(const std::string &path)
{
    uv_fs_t request;
    const int file = uv_fs_open(nullptr, &request, path.c_str(), UV_FS_O_RDWR, 0, nullptr);
    uv_fs_req_cleanup(&request);
    check_uv(file, "write " + path);
    const int status = uv_fs_fsync(nullptr, &request, file, nullptr);
    uv_fs_close(nullptr, &request, file, nullptr);
    check_uv(status, "write " + path);
}

} // namespace

std::string results_in(const fs::path &run) { return (fs::is_directory(run) ? run / kResultsName : run).string(); }

RunFolder::Lock::Lock([[maybe_unused]] const fs::path &folder)
{
#ifndef _WIN32
    descriptor_ = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
    // Any other error is from a file system that has no locks.
    if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(descriptor_);
        throw UsageError(fmt::format("another run is writing to {}", folder.string()));
    }
#endif
}

RunFolder::Lock::~Lock()
{
    if (descriptor_ >= 0)
        close(descriptor_);
}

RunFolder::RunFolder(fs::path path, RunHeader header, IfUsed if_used)
    : path_(made(std::move(path))), header_(std::move(header)), lock_(path_)
{
    if (if_used == IfUsed::resume && has_results())
        resumes_ = can_resume();
    else if (if_used != IfUsed::overwrite)
        for (const char *name : {kResultsName, kJunitName, kReportName, kFailuresName})
            if (fs::exists(fs::symlink_status(path_ / name)))
                throw UsageError(fmt::format("{} already exists. Add {}--overwrite, or choose another folder",
                                             (path_ / name).string(), has_results() ? "--resume or " : ""));
    check_writable(results_in(path_));
}

bool RunFolder::can_resume() const
{
    const ResultsReader earlier(results_in(path_), TornEnd::tolerate);
    if (!earlier.has_header())
        return false;
    std::string mismatch = describe_mismatch(earlier.header(), header_);
    if (const Shard shard = earlier.header().shard; mismatch.empty() && shard != header_.shard)
        mismatch =
            fmt::format("shard {}/{}, not {}/{}", shard.index, shard.count, header_.shard.index, header_.shard.count);
    if (!mismatch.empty())
        throw UsageError(fmt::format("cannot resume {}: it has {}", path_.string(), mismatch));
    return true;
}

void RunFolder::begin(const std::function<void(Result &, const std::string &)> &review)
{
    // If this run is killed outright, earlier reports must not pass for its own.
    fs::remove(path_ / kJunitName);
    fs::remove(path_ / kReportName);
    if (resumes_) {
        carry_over(review);
        results_.emplace(results_in(path_), fs::file_size(results_in(path_)));
    } else {
        results_.emplace(results_in(path_), header_);
        fs::remove_all(path_ / kFailuresName);
        fs::remove(path_ / kTraceName);
    }
}

// The file is written anew because the baseline may have changed, and with it which results are known defects.
void RunFolder::carry_over(const std::function<void(Result &, const std::string &)> &review)
{
    const std::string draft = results_in(path_) + ".part";
    try {
        ResultsReader earlier(results_in(path_), TornEnd::tolerate);
        ResultsFile reviewed(draft, header_);
        while (std::optional<Result> result = earlier.next()) {
            review(*result, earlier.place());
            reviewed.add(*result);
        }
        flush_to_disk(draft);
    } catch (const UsageError &) {
        std::remove(draft.c_str());
        throw;
    }
    fs::rename(draft, results_in(path_));
}

void RunFolder::add(Result &result)
{
    if (is_failure(result.verdict)) {
        const std::string folder = fmt::format("{}/{}/{}", kFailuresName, result.area, result.name);
        write_failure_folder(made(path_ / folder), result, header_);
        result.folder = folder;
    }
    results_->add(result);
}

void RunFolder::write_reports() const
{
    RecordedRun run(results_in(path_));
    write_junit(run, (path_ / kJunitName).string());
    write_html(run, (path_ / kReportName).string());
}

} // namespace clconform
