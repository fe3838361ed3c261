#pragma once

#include <source_location>
#include <stdexcept>
#include <string>

namespace clconform {

using Where = std::source_location;

/// The driver broke a rule and the case cannot go on. The verdict is `fail`.
class Failure : public std::runtime_error {
public:
    explicit Failure(const std::string &message, Where where = Where::current())
        : std::runtime_error(message), where_(where)
    {
    }
    Where where() const { return where_; }

private:
    Where where_;
};

/// The user's input is wrong, or a file cannot be used. The program prints the message and exits with status 2.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace clconform
