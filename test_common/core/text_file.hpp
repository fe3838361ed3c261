#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clconform {

/// A file compiled into the executable by `clconform_embed`. Its contents are aligned for 32-bit words.
struct EmbeddedFile {
    std::string_view name;
    std::string_view contents;
};

struct Line {
    std::string place; ///< "file:number", for messages.
    std::string text;
};

inline constexpr size_t kMaxListBytes = size_t{64} << 20U;

/// Reads a whole file. Throws UsageError if it cannot be read or is longer than `limit`.
std::string read_file(const std::string &path, size_t limit = kMaxListBytes);
/// Replaces a file. Throws UsageError if any of it cannot be written.
void write_file(const std::string &path, std::string_view contents);

/// The trimmed lines of a hand-edited list, less its byte-order mark, blank lines and `#` comment lines.
std::vector<Line> list_lines(std::string_view file_name, std::string_view contents);

} // namespace clconform
