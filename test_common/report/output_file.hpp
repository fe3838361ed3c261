#pragma once

#include <fstream>
#include <string>

namespace clconform {

/// Replaces a file whole or not at all, so that half a report never passes for one. Throws UsageError if it cannot.
class OutputFile {
public:
    explicit OutputFile(const std::string &path);
    OutputFile(const OutputFile &) = delete;
    OutputFile &operator=(const OutputFile &) = delete;
    ~OutputFile();

    std::ostream &stream() { return file_; }
    void commit();

private:
    std::string path_;
    /// Empty if the path is a link, a pipe or a device, which is written in place.
    std::string draft_;
    std::ofstream file_;
};

} // namespace clconform
