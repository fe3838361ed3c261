#include "report/results_file.hpp"

#include "core/errors.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "report/abridge.hpp"
#include "report/json.hpp"
#include "report/result_text.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fmt/core.h>

namespace clconform {
namespace {

/// A byte takes at most six in JSON, and a result has fewer than 16 texts.
constexpr size_t kAbridgedBytes = kMaxLineBytes / 128;

} // namespace

void SelectionDigest::add(std::string_view area, std::string_view name)
{
    sum_ += Random(0, fmt::format("{}.{}", area, name)).next();
}

std::string SelectionDigest::text() const { return fmt::format("{:016x}", sum_); }

std::string describe_mismatch(const RunHeader &found, const RunHeader &wanted)
{
    const Json left = found, right = wanted;
    std::vector<std::string> differences;
    for (const char *key :
         {"platform", "device", "driver", "opencl", "suite", "seed", "level", "elements", "compilation", "selection"}) {
        const Json has = left.value(key, Json("none")), wants = right.value(key, Json("none"));
        if (has != wants)
            differences.push_back(fmt::format("{} {}, not {}", key, json_line(has), json_line(wants)));
    }
    return join(differences, "; ");
}

bool stays_inside(const std::string &folder)
{
    const std::vector<std::string> parts = split(folder, "/");
    return !parts.empty() && !folder.starts_with('/') && folder.find_first_of("\\:") == std::string::npos &&
           visible_line(folder) == folder &&
           std::ranges::none_of(parts, [](const std::string &part) { return part == "." || part == ".."; });
}

void cannot_write(const std::string &path)
{
    throw UsageError(fmt::format("cannot write {}: {}", path, std::strerror(errno)));
}

void check_writable(const std::string &path)
{
    std::error_code ignored;
    const std::filesystem::file_status before = std::filesystem::symlink_status(path, ignored);
    // Opening and closing a pipe would end its reader.
    if (std::filesystem::is_fifo(path, ignored))
        return;
    if (!std::ofstream(path, std::ios::app))
        cannot_write(path);
    if (!std::filesystem::exists(before))
        std::filesystem::remove(path, ignored);
}

ResultsFile::ResultsFile(std::string path, const RunHeader &header)
    : path_(std::move(path)), file_(path_, std::ios::binary)
{
    if (!file_)
        cannot_write(path_);
    write_line(json_line(header));
}

ResultsFile::ResultsFile(std::string path, uint64_t good_bytes) : path_(std::move(path))
{
    std::error_code error;
    std::filesystem::resize_file(path_, good_bytes, error);
    if (error)
        throw UsageError(fmt::format("cannot write {}: {}", path_, error.message()));
    file_.open(path_, std::ios::binary | std::ios::app);
    if (!file_)
        cannot_write(path_);
    if (std::ifstream(path_, std::ios::binary).seekg(-1, std::ios::end).get() != '\n')
        write_line("");
}

void ResultsFile::add(const Result &result)
{
    const std::string line = json_line(result);
    write_line(line.size() <= kMaxLineBytes ? line : json_line(abridged(result, kAbridgedBytes)));
}

void ResultsFile::write_line(const std::string &line)
{
    if (!(file_ << line << '\n' << std::flush))
        cannot_write(path_);
}

std::string khronos_results(const std::string &command, const std::string &arguments,
                            const std::vector<std::pair<std::string, Verdict>> &tests)
{
    Json results = Json::object();
    for (const auto &[name, verdict] : tests)
        results[name] = name_of(is_failure(verdict) ? Verdict::fail : verdict);
    const Json file{{"cmd", command}, {"args", arguments}, {"results", results}};
    return file.dump(1, '\t', false, Json::error_handler_t::replace) + "\n";
}

} // namespace clconform
