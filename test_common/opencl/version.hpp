#pragma once

#include <CL/cl.h>
#include <compare>
#include <string>
#include <string_view>

namespace clconform {

struct Version {
    unsigned major = 0, minor = 0, patch = 0;

    static Version unpack(cl_version packed)
    {
        return {CL_VERSION_MAJOR(packed), CL_VERSION_MINOR(packed), CL_VERSION_PATCH(packed)};
    }
    /// Reads "<prefix><major>.<minor> ...". Throws Failure for any other form.
    static Version parse(std::string_view text, std::string_view prefix);
    /// "3.0", or "0.9.6" where the patch number matters.
    std::string text() const;

    auto operator<=>(const Version &) const = default;
};

} // namespace clconform
