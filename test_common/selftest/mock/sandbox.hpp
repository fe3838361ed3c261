#pragma once

#include "report/json.hpp"

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace clconform {

struct Ran {
    int status = 0;
    std::string out, err;
};

/// A temporary folder in which to run programs against the mock driver, as a user would.
class Sandbox {
public:
    Sandbox();
    Sandbox(const Sandbox &) = delete;
    Sandbox &operator=(const Sandbox &) = delete;
    ~Sandbox();

    /// Runs a shell command in the folder. `sample` is a function that runs the sample area, and $SAMPLE its path.
    Ran run(const std::string &command) const;

    std::string path(const std::string &name) const { return (folder_ / name).string(); }
    std::string read(const std::string &name) const;
    void write(const std::string &name, std::string_view contents) const;
    /// Each line of a results file, the header first.
    std::vector<Json> json_lines(const std::string &name) const;
    /// Each case's result, by name. Throws if a case has two.
    std::map<std::string, Json> results(const std::string &name) const;
    /// The names of the cases that did not pass, each with its verdict.
    std::map<std::string, std::string> not_passed(const std::string &name) const;

private:
    std::filesystem::path folder_;
};

} // namespace clconform
