#pragma once

// The rules of signalling and waiting, which hold wherever a semaphore came from.

#include "harness/semaphores.hpp"

namespace clconform::semaphore {

/// A semaphore, or an exported one and its import. It lives until the case ends.
struct Link {
    Raw signalled;
    /// Call once after enqueueing each signal: it gives the semaphore to wait on.
    std::function<Raw()> awaited;
};

/// Makes an unsignalled link in `t.context()`.
using MakeLink = std::function<Link()>;

struct Scenario {
    const char *name;
    void (*run)(Test &t, const MakeLink &make_link);
    Needs needs{};
};

std::vector<Scenario> scenarios();

} // namespace clconform::semaphore
