#include "report/results_file.hpp"

#include "core/errors.hpp"
#include "report/json.hpp"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fmt/core.h>

namespace clconform {
namespace {

[[noreturn]] void cannot_write(const std::string &path)
{
    throw UsageError(fmt::format("cannot write {}: {}", path, std::strerror(errno)));
}

} // namespace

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
    Json json{{"format", kResultsFormat}, {"suite", CLCONFORM_VERSION}};
    to_json(json, header.device);
    json["seed"] = header.settings.seed;
    json["level"] = name_of(header.settings.level);
    if (header.settings.elements > 0)
        json["elements"] = header.settings.elements;
    json["cases"] = header.cases;
    write_line(json_line(json));
}

void ResultsFile::add(const Result &result) { write_line(json_line(result)); }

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
