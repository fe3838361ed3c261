#pragma once

#include "core/random.hpp"
#include "numeric/type.hpp"

namespace clconform::numerics {

/// The bits of a type's special values. A function of more operands gets fewer, since it gets every combination.
std::vector<uint64_t> special_bits(Scalar scalar, size_t operands);

/// The bits of 1, or of -1.
uint64_t unit_bits(Scalar scalar, bool is_negative);

/// A random value. Successive turns go through every sign and binade; an integer's binade is its length.
uint64_t sample_of_binade(Scalar scalar, uint64_t turn, Random &random);
/// A random value of the size that programs mostly use: a float not far from 1, or any integer.
uint64_t ordinary_sample(Scalar scalar, Random &random);

} // namespace clconform::numerics
