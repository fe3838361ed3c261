#pragma once

#include "harness/numerics/function.hpp"
#include "harness/test.hpp"
#include "oracle/function.hpp"

namespace clconform::math {

using Row = std::tuple<oracle::Function, Type>;

/// Each function in half, float and double, or in the given types.
std::vector<Row> in_types(const oracle::Functions &functions, ScalarSet types = kFloats);

/// How a function is built and called.
struct Form {
    std::string options{};
    /// Whatever the device says of its subnormals.
    bool may_flush = false;
    bool is_relaxed = false;
    /// The operands that can stay scalar beside vectors do.
    bool has_scalar_operands = false;
    /// Each is tried in turn, for a function that stores through a pointer.
    std::vector<numerics::Pointer> pointers{numerics::Pointer::to_private};
};

/// Runs the function at every width, has the oracle judge it, and records the worst error.
void expect_accurate(Test &t, const Row &row, const Form &form = {}, Where where = Where::current());

} // namespace clconform::math
