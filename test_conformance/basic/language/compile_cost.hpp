#pragma once

// Keeping compilers' time in bounds.

#include "harness/test.hpp"
#include "harness/vector_hint.hpp"

namespace clconform::language {

/// KERNEL_ATTRIBUTES for a kernel that works on this type. The quick level hints all vectors, the
/// standard level those of 3, 8 and 16 lanes, and the exhaustive level none.
Define vector_hint(const Test &t, Type type);

/// Builds `source`, and takes the compiler to hang once it has spent many times the processor time that `control`, a
/// like source, needed. That fails the case long before its time-out, and does not depend on the machine's load.
Program build_unless_stuck(Test &t, const std::string &source, const std::string &control,
                           Where where = Where::current());

} // namespace clconform::language
