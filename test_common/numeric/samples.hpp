#pragma once

#include "core/random.hpp"
#include "numeric/values.hpp"

namespace clconform {

/// The scalar's edge values: zeros, ones, limits and, for floats, denormals, infinities and NaN. At most 20.
Values special_values(Scalar scalar);

/// Edge values, then random bit patterns. Given 400 elements, operands 0 and 1 meet in every pair of edge values in
/// every lane.
Values sample_values(Type type, size_t count, Random &random, size_t operand = 0);

} // namespace clconform
