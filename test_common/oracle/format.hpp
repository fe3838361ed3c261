#pragma once

#include "numeric/float_format.hpp"

#include <cmath>

namespace clconform::oracle {

/// A floating-point type, and the liberties that a device or a build option may take with it.
struct Format {
    Scalar scalar = Scalar::f32;
    /// Subnormal operands and results may become zeros of either sign.
    bool flushes = false;
    bool rounds_to_zero = false;
    /// Nothing is promised where an operand or the result is an infinity or a NaN.
    bool is_finite_only = false;
    /// Neither are the signs of zeros, or the exact results of special cases.
    bool is_relaxed = false;
    bool is_embedded = false;

    int precision() const { return precision_of(scalar); }
    int top() const { return greatest_exponent(scalar); }
    double epsilon() const { return scalar == Scalar::f16 ? 0x1p-10 : scalar == Scalar::f32 ? 0x1p-23 : 0x1p-52; }
    double least_normal() const
    {
        return scalar == Scalar::f16 ? 0x1p-14 : scalar == Scalar::f32 ? 0x1p-126 : 0x1p-1022;
    }
    double greatest() const { return (2 - epsilon()) * (2 / least_normal()); }
    /// The most that one operation loses to underflow.
    double underflow() const { return flushes ? least_normal() : least_normal() * epsilon(); }
    bool may_flush(double value) const { return flushes && value != 0 && std::abs(value) < least_normal(); }

    /// The exponent of the last place of a number whose own exponent is given.
    int last_place(long exponent) const;
    /// As the specification defines it: at a power of two, it is the gap below.
    double ulp(double value) const;
    /// The nearest value of the type.
    double nearest(double value) const;
    /// The type's next value after `from`, as C's nextafter gives it.
    double next(double from, double toward) const;
};

} // namespace clconform::oracle
