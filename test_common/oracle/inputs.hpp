#pragma once

// Inputs at which implementations tend to go wrong, and which random bits would hardly ever hit.

#include "core/random.hpp"
#include "oracle/function.hpp"

namespace clconform::oracle {

/// Where results overflow, underflow or cancel, with the neighbours of each, and where real drivers have gone wrong.
std::vector<Operands> hard_inputs(const Function &function, const Format &format);

/// A random input of a telling shape, such as a tie, a cancellation or a near multiple of pi. Each of its values is one
/// that the operand can hold.
Operands draw(const Function &function, const Format &format, Random &random);

} // namespace clconform::oracle
