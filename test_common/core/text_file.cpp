#include "core/text_file.hpp"

#include "core/errors.hpp"
#include "core/text.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fmt/core.h>
#include <fstream>

namespace clconform {

std::string read_file(const std::string &path, size_t limit)
{
    std::ifstream file(path, std::ios::binary);
    std::string contents;
    std::array<char, 65536> chunk{};
    while (file.read(chunk.data(), chunk.size()).gcount() > 0) {
        contents.append(chunk.data(), static_cast<size_t>(file.gcount()));
        if (contents.size() > limit)
            throw UsageError(fmt::format("{} is larger than the limit of {} MiB", path, limit >> 20U));
    }
    if (!file.eof())
        throw UsageError(fmt::format("cannot read {}: {}", path, std::strerror(errno)));
    return contents;
}

void write_file(const std::string &path, std::string_view contents)
{
    std::ofstream file(path, std::ios::binary);
    if (!(file << contents << std::flush))
        throw UsageError(fmt::format("cannot write {}: {}", path, std::strerror(errno)));
}

std::vector<Line> list_lines(std::string_view file_name, std::string_view contents)
{
    constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
    if (contents.find('\0') != std::string_view::npos)
        throw UsageError(fmt::format("{}:1: this is UTF-16 or binary data; save it as UTF-8", file_name));
    if (contents.starts_with(kByteOrderMark))
        contents.remove_prefix(kByteOrderMark.size());

    std::vector<Line> lines;
    for (size_t number = 1; !contents.empty(); ++number) {
        const std::string_view raw = contents.substr(0, contents.find_first_of("\r\n"));
        contents.remove_prefix(raw.size());
        contents.remove_prefix(contents.starts_with("\r\n") ? 2 : std::min<size_t>(1, contents.size()));
        const std::string_view text = trim(raw);
        if (!text.empty() && !text.starts_with('#'))
            lines.push_back({fmt::format("{}:{}", file_name, number), std::string(text)});
    }
    return lines;
}

} // namespace clconform
