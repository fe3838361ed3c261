#include "objects/tally.hpp"

#include "harness/limits.hpp"

namespace clconform::objects {
namespace {

// The last two are never used, but must be set all the same.
constexpr auto kTally = R"cl(
kernel ATTRIBUTES void entry(global uint *totals, uint step, local uint *scratch, global const uint *unused)
{
    atomic_add(totals, step);
    if (get_local_id(0) + get_local_id(1) + get_local_id(2) == 0)
        for (uint d = 0; d < 3; ++d)
            atomic_max(totals + 1 + d, (uint)get_local_size(d));
})cl";

constexpr cl_uint kStep = 3;
constexpr size_t kTotals = 4;

std::string attributes(const std::vector<size_t> &required)
{
    if (required.empty())
        return "";
    return fmt::format("__attribute__((reqd_work_group_size({}, {}, {})))", required[0], required[1], required[2]);
}

} // namespace

Tally::Tally(Test &t, const std::vector<size_t> &required, std::string options)
    : t_(t), kernel_(t.kernel(kTally, {{"ATTRIBUTES", attributes(required)}}, std::move(options))),
      totals_(t.keep(t.upload({{Scalar::u32}, kTotals})))
{
    set_arguments(kernel_, arguments());
}

Arguments Tally::arguments() const { return {totals_, kStep, LocalBytes{sizeof(cl_uint)}, totals_}; }

void Tally::launch(const Range &range, Where where) const { t_.run(kernel_, range, {}, where); }

void Tally::expect(size_t items, std::vector<size_t> group, Where where) const
{
    const Values totals = t_.download(totals_, where);
    t_.expect_equal<double>("work-items that ran", totals.number(0) / kStep, items, where);
    if (!group.empty()) {
        group.resize(3, 1);
        std::vector<size_t> seen(3);
        for (size_t d = 0; d < seen.size(); ++d)
            seen[d] = totals.bits(1 + d);
        t_.expect_equal("the size of a work-group", shape_text(seen), shape_text(group), where);
    }
    const cl_uint zeros[kTotals]{};
    CL_CHECK(clEnqueueWriteBuffer(t_.queue(), totals_, CL_TRUE, 0, sizeof zeros, zeros, 0, nullptr, nullptr));
}

} // namespace clconform::objects
