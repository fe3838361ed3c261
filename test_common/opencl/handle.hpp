#pragma once

#include "opencl/status.hpp"

#include <utility>

namespace clconform {

inline cl_int release_object(cl_context object) { return clReleaseContext(object); }
inline cl_int release_object(cl_command_queue object) { return clReleaseCommandQueue(object); }
inline cl_int release_object(cl_mem object) { return clReleaseMemObject(object); }
inline cl_int release_object(cl_program object) { return clReleaseProgram(object); }
inline cl_int release_object(cl_kernel object) { return clReleaseKernel(object); }
inline cl_int release_object(cl_event object) { return clReleaseEvent(object); }
inline cl_int release_object(cl_sampler object) { return clReleaseSampler(object); }
inline cl_int release_object(cl_device_id object) { return clReleaseDevice(object); }

/// Owns one reference to an OpenCL object, and converts to the raw handle for any call.
template <class Raw>
class Handle {
public:
    Handle() = default;
    explicit Handle(Raw raw) : raw_(raw) {}
    Handle(Handle &&other) noexcept : raw_(other.disown()) {}
    Handle &operator=(Handle &&other) noexcept
    {
        std::swap(raw_, other.raw_);
        other.drop();
        return *this;
    }
    ~Handle() { drop(); }

    Raw get() const { return raw_; }
    operator Raw() const { return raw_; } // NOLINT(google-explicit-constructor)
    /// As a list of one, such as a wait list.
    const Raw *address() const { return &raw_; }
    /// For a call that returns an object through a pointer, such as an event.
    Raw *out()
    {
        drop();
        return &raw_;
    }
    /// Releases now. Unlike the destructor, this fails the case if the driver refuses.
    void release(Where where = Where::current()) { check_status(release_object(disown()), "clRelease*", where); }
    Raw disown() { return std::exchange(raw_, nullptr); }

private:
    void drop()
    {
        if (raw_ != nullptr)
            release_object(disown());
    }

    Raw raw_ = nullptr;
};

using Context = Handle<cl_context>;
using Queue = Handle<cl_command_queue>;
using Memory = Handle<cl_mem>;
using Program = Handle<cl_program>;
using Event = Handle<cl_event>;
using Sampler = Handle<cl_sampler>;

auto checked_result(const auto &call, std::string_view name, Where where = Where::current())
{
    cl_int status = kStatusUnset;
    auto *const result = call(&status);
    check_status(status, name, where);
    if (result == nullptr)
        throw Failure(std::string(name) + " returned NULL with CL_SUCCESS", where);
    return result;
}

} // namespace clconform

/// Calls a function whose last parameter is `errcode_ret`, which is left out, and returns its pointer or throws.
#define CL_RESULT(function, ...)                                                                                       \
    ::clconform::checked_result([&](cl_int *errcode_ret) { return function(__VA_ARGS__, errcode_ret); }, #function)

/// The same, as a Handle: `CL_CREATE(clCreateBuffer, context, flags, size, nullptr)`.
#define CL_CREATE(function, ...) ::clconform::Handle(CL_RESULT(function, __VA_ARGS__))
