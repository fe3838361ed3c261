#include "oracle/real.hpp"

namespace clconform::oracle {
namespace {

/// MPFR keeps constants, such as pi, for each thread.
struct ThreadCache {
    ~ThreadCache() { mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE); }
};

} // namespace

Real::Real(double value)
{
    [[maybe_unused]] thread_local const ThreadCache cache;
    mpfr_custom_init_set(value_, MPFR_ZERO_KIND, 0, kPrecision, limbs_.data());
    mpfr_set_d(value_, value, MPFR_RNDN);
    // copysign reads the sign of a NaN.
    if (std::isnan(value))
        mpfr_setsign(value_, value_, std::signbit(value), MPFR_RNDN);
}

Real &Real::operator=(const Real &other)
{
    if (this != &other) {
        mpfr_set(value_, other.value_, MPFR_RNDN);
        is_exact_ = other.is_exact_;
    }
    return *this;
}

void Real::round_to_odd(int ternary)
{
    if (ternary == 0)
        return;
    is_exact_ = false;
    if (mpfr_min_prec(value_) < kPrecision)
        (ternary < 0 ? mpfr_nextabove : mpfr_nextbelow)(value_);
}

Real Real::scaled(long exponent) const
{
    return of([&](mpfr_ptr to, mpfr_srcptr from, mpfr_rnd_t mode) { return mpfr_mul_2si(to, from, exponent, mode); },
              *this);
}

int Real::last_place(const Format &format) const
{
    if (!mpfr_regular_p(value_))
        return format.last_place(is_zero() ? -format.top() : format.top());
    return format.last_place(mpfr_get_exp(value_) - (mpfr_min_prec(value_) == 1 ? 2 : 1));
}

double Real::rounded(const Format &format, Rounding rounding) const
{
    if (!mpfr_regular_p(value_))
        return static_cast<double>(*this);
    const bool is_nearest = rounding == Rounding::nearest_even;
    const int place = last_place(format);
    const Real whole = of(is_nearest ? mpfr_rint_roundeven : mpfr_rint_trunc, scaled(-place)).scaled(place);
    const auto value = static_cast<double>(whole);
    return std::abs(value) <= format.greatest() ? value
                                                : std::copysign(is_nearest ? HUGE_VAL : format.greatest(), value);
}

Real operator+(const Real &a, const Real &b) { return Real::of(mpfr_add, a, b); }
Real operator-(const Real &a, const Real &b) { return Real::of(mpfr_sub, a, b); }
Real operator*(const Real &a, const Real &b) { return Real::of(mpfr_mul, a, b); }
Real operator/(const Real &a, const Real &b) { return Real::of(mpfr_div, a, b); }
Real operator-(const Real &a) { return Real::of(mpfr_neg, a); }
Real abs(const Real &a) { return Real::of(mpfr_abs, a); }
Real sqrt(const Real &a) { return Real::of(mpfr_sqrt, a); }

} // namespace clconform::oracle
