#include "conversion.hpp"
#include "harness/test.hpp"

namespace clconform {
namespace {

struct Modifiers {
    std::string name;
    RoundingSuffix mode;
    bool saturates;
};

auto all_conversions()
{
    std::vector<Modifiers> modifiers;
    for (const bool saturates : {false, true})
        for (const RoundingSuffix &mode : kRoundingSuffixes)
            modifiers.push_back({saturates ? fmt::format("sat{}", mode.suffix) : mode.name, mode, saturates});
    return only(combine(scalars_of(kAllScalars), scalars_of(kAllScalars), modifiers),
                [](const auto &row) { return !std::get<1>(row).is_float() || !std::get<2>(row).saturates; });
}

REGISTER_TEST_OVER(
    convert, row, all_conversions(), .spec = "c:explicit-conversions c:rounding-modes c:out-of-range-behavior",
    .rule = "convert_T rounds each lane as its suffix says; _sat clamps to the range, and makes a NaN 0.", .batch = 95)
{
    const auto &[from, to, modifiers] = row;
    const auto &[name, mode, saturates] = modifiers;
    numerics::check(
        t, conversion_row(explicit_conversion(t.device(), from.scalar, to.scalar, mode, saturates),
                          fmt::format("r = convert_{}{{n}}{}{}(a)", to.name(), saturates ? "_sat" : "", mode.suffix)));
}

} // namespace
} // namespace clconform
