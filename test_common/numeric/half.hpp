#pragma once

#include <cstdint>

namespace clconform {

enum class Rounding { nearest_even, toward_zero, upward, downward };

/// An IEEE 754 binary16 value. Compute in double, which holds each sum and product of two exactly, and round back.
struct Half {
    uint16_t bits = 0;

    static Half from(double value, Rounding rounding = Rounding::nearest_even);
    explicit operator double() const;
};

} // namespace clconform
