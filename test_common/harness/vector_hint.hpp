#pragma once

#include <string_view>

namespace clconform {

/// For KERNEL_ATTRIBUTES. A compiler that merges work-items takes several times as long over vectors, unless a hint
/// says that the kernel has its own.
inline constexpr std::string_view kVectorHint = "__attribute__((vec_type_hint(uint4)))";

} // namespace clconform
