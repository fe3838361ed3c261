#include "opencl/version.hpp"

#include "core/errors.hpp"

#include <charconv>
#include <fmt/core.h>

namespace clconform {

Version Version::parse(std::string_view text, std::string_view prefix)
{
    Version version;
    if (text.starts_with(prefix)) {
        const char *const end = text.data() + text.size();
        const auto [dot, error] = std::from_chars(text.data() + prefix.size(), end, version.major);
        if (error == std::errc{} && dot != end && *dot == '.' &&
            std::from_chars(dot + 1, end, version.minor).ec == std::errc{})
            return version;
    }
    throw Failure(fmt::format("the version '{}' is not of the form '{}<major>.<minor> ...'", text, prefix));
}

std::string Version::text() const
{
    return major == 0 || patch != 0 ? fmt::format("{}.{}.{}", major, minor, patch) : fmt::format("{}.{}", major, minor);
}

} // namespace clconform
