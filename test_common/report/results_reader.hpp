#pragma once

#include "report/results_file.hpp"

#include <optional>

namespace clconform {

/// What to do about a last line that is not JSON, as a kill or a power cut leaves it.
enum class TornEnd { refuse, tolerate };

/// Reads a results file a line at a time. Throws UsageError, naming the line at fault.
class ResultsReader {
public:
    /// Reads the header. With TornEnd::tolerate there may be none, if the file is empty or the header is torn.
    explicit ResultsReader(std::string path, TornEnd torn_end = TornEnd::refuse);

    bool has_header() const { return has_header_; }
    const RunHeader &header() const { return header_; }
    /// The next result, or none at the end.
    std::optional<Result> next();

    /// Where the last good line ends. After the last result, this is where ResultsFile is to continue.
    uint64_t good_bytes() const { return good_bytes_; }
    /// Whether a torn last line was met.
    bool is_torn() const { return is_torn_; }

    /// The line last read: its text, its "file:number", and the offset of its first byte.
    std::string_view line() const { return line_; }
    std::string place() const;
    uint64_t offset() const { return offset_; }
    /// Moves to the next line that is not blank, and does not parse it.
    bool next_line();
    /// Reads again the result at an earlier `offset()`. Do not call `next` after it.
    Result result_at(uint64_t offset);

private:
    /// False at the end of the file, or at a torn end that is tolerated.
    template <class T>
    bool read(T &value);
    [[noreturn]] void refuse(std::string_view cause) const;

    std::string path_;
    TornEnd torn_end_;
    std::ifstream file_;
    std::string buffer_;
    std::string_view line_;
    size_t line_number_ = 0, results_ = 0;
    uint64_t offset_ = 0, end_ = 0, good_bytes_ = 0;
    bool has_header_ = false, is_torn_ = false;
    RunHeader header_;
};

} // namespace clconform
