#pragma once

#include "harness/test.hpp"

namespace clconform::events {

/// The times of a command that is complete, in nanoseconds of its device.
struct Profile {
    cl_ulong queued, submitted, started, ended;
    /// The same as `ended` before OpenCL 2.0.
    cl_ulong completed = ended;

    /// Reads them, and expects that they are in order.
    static Profile of(Test &t, cl_event event);

    bool operator==(const Profile &) const = default;
};

struct Moment {
    const char *what;
    cl_ulong time;
};

void expect_in_order(Test &t, std::initializer_list<Moment> moments, Where where = Where::current());

} // namespace clconform::events
