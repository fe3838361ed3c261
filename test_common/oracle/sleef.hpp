#pragma once

#include "oracle/function.hpp"

// The functions of SLEEF that serve as screens: the name, the number of operands, and the accuracy in tenths of a ULP
// of a double. Each is documented for every float whose result a float can hold. SLEEF's sinpi and cospi are
// not, and are left out.
// clang-format off
#define CLCONFORM_SLEEF_FUNCTIONS(ROW) \
    ROW(acos, 1, u35) ROW(acosh, 1, u10) ROW(asin, 1, u35) ROW(asinh, 1, u10) ROW(atan, 1, u35) \
    ROW(atan2, 2, u35) ROW(atanh, 1, u10) ROW(cbrt, 1, u35) ROW(cos, 1, u35) ROW(cosh, 1, u10) \
    ROW(erf, 1, u10) ROW(erfc, 1, u15) ROW(exp, 1, u10) ROW(exp2, 1, u10) ROW(exp10, 1, u10) \
    ROW(expm1, 1, u10) ROW(hypot, 2, u35) ROW(log, 1, u35) ROW(log2, 1, u10) ROW(log10, 1, u10) \
    ROW(log1p, 1, u10) ROW(pow, 2, u10) ROW(sin, 1, u35) ROW(sinh, 1, u10) ROW(tan, 1, u35) \
    ROW(tanh, 1, u10) ROW(tgamma, 1, u10)
// clang-format on

namespace clconform::oracle::sleef {

#define CLCONFORM_DECLARE(name, operands, accuracy) void name(const Batch &batch, double *results);
CLCONFORM_SLEEF_FUNCTIONS(CLCONFORM_DECLARE)
#undef CLCONFORM_DECLARE

} // namespace clconform::oracle::sleef
