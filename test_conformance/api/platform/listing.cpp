#include "platform/listing.hpp"

#include <algorithm>
#include <set>

namespace clconform {

void expect_listing(Test &t, const Lister &lister, size_t item_size, Where where)
{
    constexpr cl_uint kSpare = 2;
    cl_uint total = CL_UINT_MAX;
    check_status(lister(0, nullptr, &total), "the call for the count", where);
    if (!t.expect(total > 0 && total != CL_UINT_MAX, "the call for the count gives {}", total))
        return;

    // The order is not promised, so the lists are compared as sets.
    const auto fetch = [&](cl_uint capacity, bool wants_count) {
        // Enough for a driver that writes the whole list whatever the room.
        const Bytes junk = t.random().bytes((std::max(capacity, total) + kSpare) * item_size);
        Bytes room = junk;
        cl_uint count = CL_UINT_MAX;
        check_status(lister(capacity, room.data(), wants_count ? &count : nullptr), "the call for the list", where);
        if (wants_count)
            t.expect_equal(fmt::format("the count, with room for {}", capacity), count, total, where);
        t.expect_bytes(fmt::format("the bytes past the room for {}", capacity),
                       std::span(room).subspan(capacity * item_size), std::span(junk).subspan(capacity * item_size),
                       where);
        std::set<Bytes> items;
        for (size_t i = 0; i < std::min(capacity, total); ++i)
            items.emplace(room.begin() + i * item_size, room.begin() + (i + 1) * item_size);
        t.expect_equal(fmt::format("the distinct items, with room for {}", capacity), items.size(),
                       std::min(capacity, total), where);
        return items;
    };
    const std::set<Bytes> all = fetch(total, true);
    for (const cl_uint capacity : std::set{1U, std::max(total - 1, 1U), total, total + kSpare})
        for (const bool wants_count : {true, false})
            t.expect(std::ranges::includes(all, fetch(capacity, wants_count)),
                     "with room for {} of {} items, the list holds one that the whole list lacks", capacity, total);
}

} // namespace clconform
