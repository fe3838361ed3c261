#pragma once

#include "core/errors.hpp"

#include <CL/cl.h>
#include <string>
#include <string_view>

namespace clconform {

std::string status_name(cl_int status);

/// The errors with which any call may report that the device or the host has run out.
bool is_resource_error(cl_int status);

/// A call that had to succeed did not.
class CallFailure : public Failure {
public:
    CallFailure(cl_int status, std::string_view call, Where where);
    cl_int status() const { return status_; }

private:
    cl_int status_;
};

inline void check_status(cl_int status, std::string_view call, Where where = Where::current())
{
    if (status != CL_SUCCESS)
        throw CallFailure(status, call, where);
}

/// The first value of an `errcode_ret` variable. No call returns it, so a driver that forgets to set it is caught.
inline constexpr cl_int kStatusUnset = 0x5EED;

} // namespace clconform

/// Makes a call that must succeed, or throws with the call, the error's name and the source line.
#define CL_CHECK(...) ::clconform::check_status((__VA_ARGS__), #__VA_ARGS__)
