#pragma once

#include "harness/numerics/function.hpp"

namespace clconform::numerics {

/// The source of an `entry` that computes the function at one of these widths. Its arguments:
///
///     in, out        An array of each operand, and of each result, one after another
///     width, items   Each of the first `items` work-items computes one vector of this width
///     in_stride, out_stride   The length of each array, in elements
///     out_first      The element of each result's array at which this launch begins
///     pointees       Only for a pointer to global or local memory: a padded vector for each work-item
std::string kernel_source(const Function &function, std::span<const size_t> widths);

} // namespace clconform::numerics
