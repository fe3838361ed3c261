#pragma once

#include "harness/test.hpp"

namespace clconform {

/// Starts the body on `count` new threads at the same moment, and waits for them. Each gets its index.
/// What one throws is thrown again here.
void in_threads(Test &t, size_t count, const std::function<void(size_t)> &body);

} // namespace clconform
