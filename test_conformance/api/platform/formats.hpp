#pragma once

#include "harness/image_format.hpp"

namespace clconform {

/// All that the context lists, unlike `supported_formats`.
std::vector<ImageFormat> listed_formats(cl_context context, cl_mem_object_type type, cl_mem_flags flags);

} // namespace clconform
