#pragma once

#include "report/json.hpp"

#include <functional>
#include <map>
#include <stdexcept>

// One question to another program of the suite, in a process of its own, so that the asker never loads a driver.
namespace clconform {

inline constexpr std::string_view kQueryFlag = "--query";

/// The program crashed, hung or failed. The text says how, as in "exited with status 1", and has its last output.
class NoAnswer : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Throws NoAnswer, or the UsageError that the other side threw. A `timeout` of zero means for ever.
Json ask(const std::string &program, const std::string &question, const std::string &argument, double timeout);

using Answers = std::map<std::string, std::function<Json(const std::string &argument)>>;

/// If `arguments` are those of `ask`, answers and ends the process.
void answer_if_asked(const std::vector<std::string> &arguments, const Answers &answers);

/// The running executable.
std::string own_path();

} // namespace clconform
