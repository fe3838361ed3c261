#pragma once

#include "numeric/float_format.hpp"
#include "opencl/device.hpp"

#include <vector>

namespace clconform {

/// The bits of a number as a half, float or double. It is rounded to nearest even or toward zero.
uint64_t float_bits(Scalar scalar, double value, Rounding rounding = Rounding::nearest_even);

/// The results that the specification allows a device for one floating-point type.
class FloatModel {
public:
    FloatModel(const Device &device, Scalar scalar);

    Rounding rounding() const { return rounding_; }
    /// The correctly rounded result.
    uint64_t bits(double exact) const { return float_bits(scalar_, exact, rounding_); }
    /// What the device may take an operand for: itself, or either zero if it flushes it.
    std::vector<double> readings(double operand) const;
    /// False for an infinity or a NaN on a device that lacks them.
    bool has(double value) const;
    bool permits(double exact, double got, double ulps = 0) const;

private:
    bool may_flush(double value) const;
    double rounded(double exact, Rounding rounding) const;

    Scalar scalar_;
    cl_device_fp_config config_;
    Rounding rounding_;
    bool is_embedded_;
};

} // namespace clconform
