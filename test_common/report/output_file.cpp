#include "report/output_file.hpp"

#include "report/results_file.hpp"

#include <cstdio>
#include <filesystem>

namespace clconform {

OutputFile::OutputFile(const std::string &path) : path_(path)
{
    std::error_code ignored;
    const std::filesystem::file_status status = std::filesystem::symlink_status(path, ignored);
    if (!std::filesystem::exists(status) || std::filesystem::is_regular_file(status))
        draft_ = path + ".part";
    file_.open(draft_.empty() ? path_ : draft_, std::ios::binary);
    if (!file_)
        cannot_write(path_);
}

OutputFile::~OutputFile()
{
    file_.close();
    if (!draft_.empty())
        std::remove(draft_.c_str());
}

void OutputFile::commit()
{
    file_.close();
    if (!file_)
        cannot_write(path_);
    if (!draft_.empty())
        std::filesystem::rename(draft_, path_);
    draft_.clear();
}

} // namespace clconform
