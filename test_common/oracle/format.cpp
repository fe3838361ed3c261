#include "oracle/format.hpp"

#include <algorithm>

namespace clconform::oracle {

int Format::last_place(long exponent) const
{
    return static_cast<int>(std::clamp<long>(exponent, 1 - top(), top())) - precision() + 1;
}

double Format::ulp(double value) const
{
    return std::ldexp(1.0, last_place(std::ilogb(std::nextafter(std::abs(value), 0.0))));
}

double Format::nearest(double value) const
{
    if (scalar == Scalar::f16)
        return static_cast<double>(Half::from(value));
    return scalar == Scalar::f32 ? static_cast<float>(value) : value;
}

double Format::next(double from, double toward) const
{
    if (scalar == Scalar::f32)
        return std::nextafter(static_cast<float>(from), static_cast<float>(toward));
    if (scalar == Scalar::f64 || !std::islessgreater(from, toward))
        return std::nextafter(from, toward);
    if (from == 0)
        return std::copysign(least_normal() * epsilon(), toward);
    const int step = (toward > from) == (from > 0) ? 1 : -1;
    return static_cast<double>(Half{static_cast<uint16_t>(Half::from(from).bits + step)});
}

} // namespace clconform::oracle
