#include "report/khronos_reader.hpp"

#include "core/errors.hpp"
#include "core/text.hpp"
#include "core/text_file.hpp"
#include "report/json.hpp"
#include "report/result_text.hpp"

#include <filesystem>
#include <fmt/core.h>
#include <set>

namespace clconform {
namespace {

/// "kernel_clock" for "extensions/cl_khr_kernel_clock/test_cl_khr_kernel_clock.exe".
std::string area_of(std::string_view command)
{
    std::string area = lowercase(command.substr(command.find_last_of("/\\") + 1));
    if (area.ends_with(".exe"))
        area.erase(area.rfind('.'));
    for (const std::string_view prefix : {"test_", "cl_khr_"})
        if (area.starts_with(prefix))
            area.erase(0, prefix.size());
    return area;
}

/// Not the ordered kind of JSON, whose objects take quadratic time to fill.
nlohmann::json parse_file(const std::string &path)
{
    std::set<std::string> names;
    return nlohmann::json::parse(read_file(path), [&](int depth, nlohmann::json::parse_event_t event,
                                                      const nlohmann::json &value) {
        if (depth > 2)
            throw std::invalid_argument("values are nested too deep for a results file");
        // The parser would keep the last verdict, which may hide a failure.
        if (depth == 2 && event == nlohmann::json::parse_event_t::key && !names.insert(value.get<std::string>()).second)
            throw std::invalid_argument(fmt::format("there is more than one result for {}",
                                                    visible_line(value.get<std::string>().substr(0, 100))));
        return true;
    });
}

void read_tests(const std::string &path, std::vector<RecordedCase> &cases)
{
    const nlohmann::json file = parse_file(path);
    const std::string area = area_of(file.at("cmd").get<std::string>());
    if (!file.at("results").is_object())
        throw std::invalid_argument("'results' is not an object");
    for (const auto &[name, status] : file.at("results").items()) {
        if (area.size() + name.size() > kMaxNameBytes)
            throw std::invalid_argument(fmt::format("a name is longer than the limit of {} bytes", kMaxNameBytes));
        const auto verdict = parse_verdict(status.is_string() ? trim(status.get_ref<const std::string &>()) : "");
        if (!verdict)
            throw std::invalid_argument(fmt::format("the result of {} is not pass, fail or skip", visible_line(name)));
        cases.push_back({area, name, *verdict, standing_of({.verdict = *verdict})});
    }
}

} // namespace

bool is_khronos_results(const std::string &path)
{
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored))
        return false;
    std::string start(256, ' ');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    const std::vector<std::string> words = split(start, "\xef\xbb\xbf \t\r\n{:");
    return !words.empty() && (words[0] == "\"cmd\"" || words[0] == "\"args\"" || words[0] == "\"results\"");
}

ComparedRun read_khronos_results(const std::vector<std::string> &paths)
{
    const std::string more = paths.size() > 1 ? fmt::format(" and {} more", paths.size() - 1) : "";
    ComparedRun run{fmt::format("{}{} (Khronos format)", visible_line(paths.at(0)), more), {}};
    for (const std::string &path : paths) {
        try {
            read_tests(path, run.cases);
        } catch (const Json::exception &error) {
            throw UsageError(fmt::format("{}: {}", path, cause_of(error)));
        } catch (const std::invalid_argument &error) {
            throw UsageError(fmt::format("{}: {}", path, error.what()));
        }
    }
    if (const RecordedCase *twice = sort_cases(run.cases))
        throw UsageError(fmt::format("{}: more than one file has a result for {}", run.description, twice->label()));
    return run;
}

} // namespace clconform
