#pragma once

#include "oracle/format.hpp"

#include <cstdint>
#include <mpfr.h>

namespace clconform::oracle {

/// A number in MPFR, of 120 bits. An inexact result is rounded to odd, so it rounds to any narrower type, and compares
/// with any number of that type, just as the true result would.
class Real {
public:
    Real(double value = 0); // NOLINT(google-explicit-constructor): so that one formula serves double and Real
    Real(const Real &other) : Real() { *this = other; }
    Real &operator=(const Real &other);
    ~Real() = default;

    /// Calls a function of MPFR's usual shape: `Real::of(mpfr_pow, x, y)`.
    template <class... Reals>
    static Real of(const auto &function, const Reals &...operands)
    {
        Real result;
        result.is_exact_ = (operands.is_exact_ && ...);
        result.round_to_odd(function(result.value_, operands.value_..., MPFR_RNDZ));
        return result;
    }

    /// Nothing was rounded on the way to it.
    bool is_exact() const { return is_exact_; }
    bool is_zero() const { return mpfr_zero_p(value_); }
    bool is_infinite() const { return mpfr_inf_p(value_); }
    /// The nearest double.
    explicit operator double() const { return mpfr_get_d(value_, MPFR_RNDN); }

    /// Times 2 to the power.
    Real scaled(long exponent) const;
    /// The exponent of its ULP in a format. At a power of two, that is the gap below.
    int last_place(const Format &format) const;
    /// To nearest even, or toward zero.
    double rounded(const Format &format, Rounding rounding) const;

    friend bool operator<(const Real &a, const Real &b) { return mpfr_less_p(a.value_, b.value_) != 0; }
    friend bool operator<=(const Real &a, const Real &b) { return mpfr_lessequal_p(a.value_, b.value_) != 0; }

private:
    static constexpr mpfr_prec_t kPrecision = 120;

    void round_to_odd(int ternary);

    std::array<mp_limb_t, 128 / GMP_NUMB_BITS> limbs_{};
    mpfr_t value_;
    bool is_exact_ = true;
};

Real operator+(const Real &a, const Real &b);
Real operator-(const Real &a, const Real &b);
Real operator*(const Real &a, const Real &b);
Real operator/(const Real &a, const Real &b);
Real operator-(const Real &a);
Real abs(const Real &a);
Real sqrt(const Real &a);

} // namespace clconform::oracle
