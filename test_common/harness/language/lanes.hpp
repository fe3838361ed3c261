#pragma once

// Making and moving test data without knowing its type.

#include "harness/test.hpp"

namespace clconform::language {

using BitsAt = std::function<uint64_t(size_t element, size_t lane)>;

/// The bits of each lane are cut to its size.
Values generate(Type type, size_t count, const BitsAt &bits_at);

template <class Host>
Values single(Host value)
{
    return std::vector{value};
}

/// Random bits that every move must preserve. None is a signalling NaN, which a device need not support.
Values random_values(Test &t, Type type, size_t count);
/// Random values that `literal` can spell: floats are finite and normal.
Values spellable_values(Test &t, Type type, size_t count);
/// A constant expression of the element's type and value.
std::string literal(const Values &values, size_t element);

uint64_t sign_extend(uint64_t bits, size_t bit_count);
/// An integer lane's value, modulo 2^64.
uint64_t extended(const Values &values, size_t element, size_t lane = 0);

/// The same bytes as another type.
Values reinterpret(const Values &values, Type type);
/// The elements at these indices, in that order.
Values gather(const Values &values, const std::vector<size_t> &indices);
void copy_elements(Values &to, size_t at, const Values &from, size_t first, size_t count = 1);

/// The scalars that the device has, at one width.
std::vector<Type> supported_types(const Device &device, size_t width = 1);
/// `vectors_of` without the scalars.
std::vector<Type> true_vectors();

} // namespace clconform::language
