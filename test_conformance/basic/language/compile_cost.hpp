#pragma once

// Keeping compilers' time in bounds.

#include "harness/test.hpp"
#include "harness/vector_hint.hpp"

namespace clconform::language {

/// Builds `source`, and takes the compiler to hang once it has spent many times the processor time that `control`, a
/// like source, needed. That fails the case long before its time-out, and does not depend on the machine's load.
Program build_unless_stuck(Test &t, const std::string &source, const std::string &control,
                           Where where = Where::current());

} // namespace clconform::language
