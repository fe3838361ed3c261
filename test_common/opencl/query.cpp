#include "opencl/query.hpp"

#include <fmt/core.h>

namespace clconform {

Bytes query_bytes(const Getter &getter, size_t unit, bool is_list, std::string_view call, Where where)
{
    constexpr size_t kUnset = SIZE_MAX;
    size_t size = unit;
    if (is_list) {
        size = kUnset;
        check_status(getter(0, nullptr, &size), call, where);
        if (size == kUnset)
            throw Failure(fmt::format("{} did not report a size", call), where);
        if (size % unit != 0)
            throw Failure(fmt::format("{} reports {} bytes for a list of {}-byte items", call, size, unit), where);
        if (size == 0)
            return {};
    }
    // Not zero, which is too often the right answer.
    Bytes bytes(size, std::byte{0xa5});
    size_t written = kUnset;
    check_status(getter(size, bytes.data(), &written), call, where);
    if (written != size)
        throw Failure(fmt::format("{} reports a size of {} bytes, not {}", call, written, size), where);
    return bytes;
}

} // namespace clconform
