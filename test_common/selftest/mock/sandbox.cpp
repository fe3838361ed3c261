#include "selftest/mock/sandbox.hpp"

#include "core/text.hpp"
#include "core/text_file.hpp"

#include <cstdlib>
#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

namespace clconform {

Sandbox::Sandbox()
{
    std::string name = (std::filesystem::temp_directory_path() / "clconform test XXXXXX").string();
    if (mkdtemp(name.data()) == nullptr)
        throw std::runtime_error("cannot make a temporary folder");
    folder_ = name;
}

Sandbox::~Sandbox() { std::filesystem::remove_all(folder_); }

Ran Sandbox::run(const std::string &command) const
{
    const std::string script =
        fmt::format("cd {} || exit; unset CLCONFORM_BASELINE CL_DEVICE_TYPE CL_DEVICE_INDEX CL_PLATFORM_INDEX\n"
                    "export OCL_ICD_VENDORS={} SAMPLE={}; sample() {{ \"$SAMPLE\" \"$@\"; }}\n{{ {}\n}} >.out 2>.err",
                    shell_word(folder_.string()), shell_word(MOCK_ICD_FOLDER), shell_word(SAMPLE_AREA), command);
    // NOLINTNEXTLINE(bugprone-command-processor): the tests are shell commands, as a user would type them.
    const int status = std::system(("exec bash -c " + shell_word(script)).c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read(".out"), read(".err")};
}

std::string Sandbox::read(const std::string &name) const { return read_file(path(name)); }
void Sandbox::write(const std::string &name, std::string_view contents) const { write_file(path(name), contents); }

std::vector<Json> Sandbox::json_lines(const std::string &name) const
{
    std::vector<Json> lines;
    for (const std::string &line : split(read(name), "\n"))
        lines.push_back(Json::parse(line));
    return lines;
}

std::map<std::string, Json> Sandbox::results(const std::string &name) const
{
    std::map<std::string, Json> results;
    for (const Json &line : json_lines(name))
        if (line.contains("verdict") && !results.emplace(line["name"], line).second)
            throw std::runtime_error("two results for " + line["name"].dump());
    return results;
}

std::map<std::string, std::string> Sandbox::not_passed(const std::string &name) const
{
    std::map<std::string, std::string> verdicts;
    for (const auto &[case_name, result] : results(name))
        if (result["verdict"] != "pass")
            verdicts[case_name] = result["verdict"];
    return verdicts;
}

} // namespace clconform
