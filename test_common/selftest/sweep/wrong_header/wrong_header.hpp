#pragma once

#include <CL/cl.h>

#undef CL_FLT_DIG
#define CL_FLT_DIG 7
