#include "harness/float_model.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace clconform {

uint64_t float_bits(Scalar scalar, double value, Rounding rounding)
{
    if (scalar == Scalar::f16)
        return Half::from(value, rounding).bits;
    if (scalar == Scalar::f64)
        return std::bit_cast<uint64_t>(value);
    const auto nearest = static_cast<float>(value);
    const bool steps_back = rounding == Rounding::toward_zero && std::abs(nearest) > std::abs(value);
    return std::bit_cast<uint32_t>(steps_back ? std::nextafter(nearest, 0.0F) : nearest);
}

FloatModel::FloatModel(const Device &device, Scalar scalar)
    : scalar_(scalar), config_(device.float_config(scalar)),
      rounding_((config_ & CL_FP_ROUND_TO_NEAREST) != 0 ? Rounding::nearest_even : Rounding::toward_zero),
      is_embedded_(device.is_embedded())
{
}

bool FloatModel::may_flush(double value) const
{
    return (config_ & CL_FP_DENORM) == 0 && value != 0 &&
           std::abs(value) < std::ldexp(1, 1 - greatest_exponent(scalar_));
}

double FloatModel::rounded(double exact, Rounding rounding) const
{
    const uint64_t pattern = float_bits(scalar_, exact, rounding);
    if (scalar_ == Scalar::f16)
        return static_cast<double>(Half{static_cast<uint16_t>(pattern)});
    return scalar_ == Scalar::f32 ? std::bit_cast<float>(static_cast<uint32_t>(pattern)) : exact;
}

std::vector<double> FloatModel::readings(double operand) const
{
    return may_flush(operand) ? std::vector{operand, 0.0, -0.0} : std::vector{operand};
}

bool FloatModel::has(double value) const { return (config_ & CL_FP_INF_NAN) != 0 || std::isfinite(value); }

bool FloatModel::permits(double exact, double got, double ulps) const
{
    if (!has(rounded(exact, Rounding::nearest_even)))
        return true;
    if (std::isnan(exact) || std::isnan(got))
        return std::isnan(exact) && std::isnan(got);
    if (got == 0 && may_flush(exact))
        return true;
    if (const double best = rounded(exact, rounding_); got == best)
        return std::signbit(got) == std::signbit(best) || (is_embedded_ && !std::signbit(got));
    if (ulps == 0 || exact == 0 || std::isinf(exact))
        return false;

    // For measuring the error, infinity stands at the next power of two.
    const int top = greatest_exponent(scalar_);
    const double limit = std::ldexp(1, top + 1);
    const double error = std::abs(std::clamp(got, -limit, limit) - std::clamp(exact, -limit, limit));
    const double ulp = std::ldexp(1, std::clamp(std::ilogb(exact), 1 - top, top) - precision_of(scalar_) + 1);
    return error <= ulps * ulp || (got == 0 && may_flush(std::abs(exact) - ulps * ulp));
}

} // namespace clconform
