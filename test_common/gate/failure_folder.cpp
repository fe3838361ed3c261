#include "gate/failure_folder.hpp"

#include "core/text.hpp"
#include "core/text_file.hpp"
#include "gate/areas.hpp"
#include "runner/console.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <map>

namespace clconform {
namespace {

namespace fs = std::filesystem;

/// Each different file of one name gets a number: program.cl, program-2.cl.
void add_file(std::map<fs::path, std::string> &files, const Attachment &attachment)
{
    const fs::path name = replace_all(replace_all(attachment.name, "/", "-"), "\\", "-");
    fs::path numbered = name;
    for (int number = 2; files.try_emplace(numbered, attachment.contents).first->second != attachment.contents;
         ++number)
        numbered = fmt::format("{}-{}{}", name.stem().string(), number, name.extension().string());
}

} // namespace

void write_failure_folder(const fs::path &folder, const Result &failure, const RunHeader &run)
{
    std::string text = fmt::format("{}: {}\n{}", full_name(failure.area, failure.name), name_of(failure.verdict),
                                   describe_failure(failure));
    if (!failure.known.empty())
        text += fmt::format("Known defect: {}\n", failure.known);
    text += fmt::format("Device: {}\nSuite: clconform {}, level {}, seed {}\n", describe_device(run.device),
                        CLCONFORM_VERSION, name_of(run.settings.level), run.settings.seed);

    std::map<fs::path, std::string> files{{"failure.txt", printable(text)},
                                          {"rerun.sh", fmt::format("#!/bin/sh\nexec {} \"$@\"\n", failure.rerun)}};
    for (const Attachment &attachment : failure.attachments)
        add_file(files, attachment);

    for (const auto &[name, contents] : files)
        write_file((folder / name).string(), contents);
    std::error_code unsupported;
    fs::permissions(folder / "rerun.sh", fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                    fs::perm_options::add, unsupported);
}

} // namespace clconform
