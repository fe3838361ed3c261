#include "language/shapes.hpp"

#include "harness/claims.hpp"
#include "harness/limits.hpp"

#include <algorithm>

namespace clconform::language {
namespace {

constexpr auto kGroupMacros = R"cl(
#define LOCAL_INDEX ((get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0))
#define GROUP_ITEMS (get_local_size(0) * get_local_size(1) * get_local_size(2))
#define GROUP_INDEX ((get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0))
)cl";

} // namespace

Shape ragged(const char *name, std::vector<size_t> groups, std::vector<size_t> group_size, std::vector<size_t> offset)
{
    return {name, std::move(groups), std::move(group_size), std::move(offset), {needs::non_uniform_groups()}, true};
}

Range range_of(const Test &t, cl_kernel kernel, const Shape &shape)
{
    Range range{shape.groups, shape.group_size, shape.offset};
    const auto limits = item_limits(t.device());
    size_t room = group_limit(t.device(), kernel);
    for (size_t d = 0; d < range.local.size(); ++d) {
        size_t &size = range.local[d];
        size = std::min({size, limits.at(d), room});
        if (size == 0)
            throw Failure("the limit on the size of a work-group is zero");
        room /= size;
        range.global[d] = range.global[d] * size - (shape.is_ragged ? size / 2 : 0);
    }
    return range;
}

size_t group_count(const Range &range)
{
    size_t count = 1;
    for (size_t d = 0; d < range.local.size(); ++d)
        count *= (range.global[d] + range.local[d] - 1) / range.local[d];
    return count;
}

size_t group_items(const Range &range) { return Range{range.local}.items(); }

std::string with_group_macros(std::string_view source) { return kGroupMacros + std::string(source); }

size_t local_memory_size(const Device &device) { return device.info<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE); }

} // namespace clconform::language
