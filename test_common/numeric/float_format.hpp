#pragma once

#include "numeric/type.hpp"

namespace clconform {

/// Significant bits of a half, float or double, the hidden one included.
constexpr int precision_of(Scalar scalar) { return scalar == Scalar::f16 ? 11 : scalar == Scalar::f32 ? 24 : 53; }
/// Of the greatest finite value. That of the least normal one is 1 minus this.
constexpr int greatest_exponent(Scalar scalar)
{
    return scalar == Scalar::f16 ? 15 : scalar == Scalar::f32 ? 127 : 1023;
}

} // namespace clconform
