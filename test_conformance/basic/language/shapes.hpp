#pragma once

// Launches whose work-groups fit any device.

#include "harness/test.hpp"

namespace clconform::language {

/// As a group size: as many work-items as the kernel may have.
inline constexpr size_t kLargest = SIZE_MAX;

struct Shape {
    const char *name;
    std::vector<size_t> groups;
    /// Cut down where the device needs it. If empty the driver chooses, and `groups` counts work-items.
    std::vector<size_t> group_size{};
    std::vector<size_t> offset{};
    Needs needs{};
    /// The last group in each dimension is smaller than the others.
    bool is_ragged = false;
};

/// A shape with non-uniform work-groups, for the devices that have them.
Shape ragged(const char *name, std::vector<size_t> groups, std::vector<size_t> group_size,
             std::vector<size_t> offset = {});

Range range_of(const Test &t, cl_kernel kernel, const Shape &shape);
size_t group_count(const Range &range);
size_t group_items(const Range &range);

/// A source with LOCAL_INDEX, GROUP_ITEMS and GROUP_INDEX, which count across all dimensions.
std::string with_group_macros(std::string_view source);

size_t local_memory_size(const Device &device);

} // namespace clconform::language
