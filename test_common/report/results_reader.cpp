#include "report/results_reader.hpp"

#include "core/errors.hpp"
#include "core/text.hpp"
#include "report/json.hpp"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fmt/core.h>
#include <utility>

namespace clconform {
namespace {

std::string file_too_large()
{
    return fmt::format("the file is larger than the limit of {} GiB", kMaxResultsBytes >> 30U);
}

std::string too_many_cases() { return fmt::format("the run has more than the limit of {} cases", kMaxCases); }

/// Filling an ordered object takes quadratic time, and copies its members recursively. A short line can do no harm.
Json parse_line(std::string_view line)
{
    constexpr size_t kMaxParts = 1000;
    if (line.size() <= 2 * kMaxParts)
        return Json::parse(line);
    size_t parts = 0;
    return Json::parse(line, [&](int, Json::parse_event_t event, const Json &) {
        if ((event == Json::parse_event_t::key || event == Json::parse_event_t::array_start ||
             event == Json::parse_event_t::object_start) &&
            ++parts > kMaxParts)
            throw std::invalid_argument(
                fmt::format("the line has more than the limit of {} members, arrays and objects", kMaxParts));
        return true;
    });
}

} // namespace

ResultsReader::ResultsReader(std::string path, TornEnd torn_end)
    : path_(std::move(path)), torn_end_(torn_end), file_(path_, std::ios::binary)
{
    if (!file_)
        throw UsageError(fmt::format("cannot read {}: {}", path_, std::strerror(errno)));
    std::error_code has_no_size;
    if (std::filesystem::file_size(path_, has_no_size) > kMaxResultsBytes && !has_no_size)
        throw UsageError(fmt::format("{}: {}", path_, file_too_large()));
    // Room for a carriage return, and for the null that getline adds.
    buffer_.resize(kMaxLineBytes + 2);

    has_header_ = read(header_);
    if (!has_header_ && torn_end_ == TornEnd::refuse)
        throw UsageError(fmt::format("{} is empty", path_));
    if (header_.cases > kMaxCases)
        refuse(too_many_cases());
}

std::string ResultsReader::place() const { return fmt::format("{}:{}", path_, line_number_); }

void ResultsReader::refuse(std::string_view cause) const { throw UsageError(fmt::format("{}: {}", place(), cause)); }

bool ResultsReader::next_line()
{
    do {
        file_.getline(buffer_.data(), static_cast<std::streamsize>(buffer_.size()));
        if (file_.bad())
            throw UsageError(fmt::format("cannot read {}: {}", path_, std::strerror(errno)));
        const auto taken = static_cast<size_t>(file_.gcount());
        if (taken == 0)
            return false;
        ++line_number_;
        offset_ = std::exchange(end_, end_ + taken);
        line_ = trim({buffer_.data(), file_.good() ? taken - 1 : taken});
        if (file_.fail() || line_.size() > kMaxLineBytes)
            refuse(fmt::format("the line is longer than the limit of {} MiB", kMaxLineBytes >> 20U));
        if (end_ > kMaxResultsBytes)
            refuse(file_too_large());
        if (offset_ == 0 && (line_.starts_with("\xff\xfe") || line_.starts_with("\xfe\xff")))
            refuse("this is UTF-16; save it as UTF-8");
        if (line_.starts_with("\xef\xbb\xbf"))
            line_ = trim(line_.substr(3));
    } while (line_.empty());
    return true;
}

template <class T>
bool ResultsReader::read(T &value)
{
    if (!next_line())
        return false;
    try {
        // The parser would take a null for the end, and so accept a line that a power cut has run into another.
        if (line_.find('\0') != std::string_view::npos)
            throw Json::parse_error::create(0, line_.find('\0') + 1, "a null byte", nullptr);
        from_json(parse_line(line_), value);
    } catch (const Json::parse_error &error) {
        const std::string at = place();
        // Resuming drops a torn line, which must not happen to a one-line file of some other kind.
        const bool could_be_torn = has_header_ || line_.starts_with('{') || line_.starts_with('\0');
        is_torn_ = could_be_torn && !next_line();
        if (is_torn_ && torn_end_ == TornEnd::tolerate)
            return false;
        throw UsageError(fmt::format("{}: {} at column {}", at,
                                     is_torn_ ? "the last line is cut short or is not JSON,"
                                              : "the line is not a whole JSON object; it goes wrong",
                                     error.byte));
    } catch (const Json::exception &error) {
        refuse(cause_of(error));
    } catch (const std::invalid_argument &error) {
        refuse(error.what());
    }
    good_bytes_ = end_;
    return true;
}

std::optional<Result> ResultsReader::next()
{
    Result result;
    if (!read(result))
        return std::nullopt;
    if (result.name != kTeardown && ++results_ > kMaxCases)
        refuse(too_many_cases());
    if (result.name.empty() || result.area.size() + result.name.size() > kMaxNameBytes)
        refuse(fmt::format("a case needs a name, of at most {} bytes with its area", kMaxNameBytes));
    if (result.seconds < 0)
        refuse("'seconds' is negative");
    return result;
}

Result ResultsReader::result_at(uint64_t offset)
{
    if (offset != end_ || !file_.good()) {
        file_.clear();
        file_.seekg(static_cast<std::streamoff>(offset));
        end_ = offset;
    }
    Result result;
    if (!read(result))
        throw UsageError(fmt::format("{} changed while it was being read", path_));
    return result;
}

} // namespace clconform
