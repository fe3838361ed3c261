#pragma once

#include "harness/test.hpp"

namespace clconform {

inline constexpr std::string_view kVectorHint = "__attribute__((vec_type_hint(uint4)))";

/// KERNEL_ATTRIBUTES for a kernel that works on this type. A compiler that merges work-items takes several times as
/// long over vectors unless a hint says that the kernel has its own. So the quick level hints all vectors, the
/// standard level those of 3, 8 and 16 lanes, and the exhaustive level none.
inline Define vector_hint(const Test &t, Type type)
{
    const bool is_hinted = t.by_level(type.width > 1, type.width == 3 || type.width > 4, false);
    return {"KERNEL_ATTRIBUTES", is_hinted ? kVectorHint : ""};
}

} // namespace clconform
