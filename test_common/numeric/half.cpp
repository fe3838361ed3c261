#include "numeric/half.hpp"

#include <CL/cl_half.h>

namespace clconform {

Half Half::from(double value, Rounding rounding)
{
    constexpr cl_half_rounding_mode kModes[] = {CL_HALF_RTE, CL_HALF_RTZ, CL_HALF_RTP, CL_HALF_RTN};
    return {cl_half_from_double(value, kModes[static_cast<int>(rounding)])};
}

Half::operator double() const { return cl_half_to_float(bits); }

} // namespace clconform
