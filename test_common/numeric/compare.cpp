#include "numeric/compare.hpp"

#include <algorithm>
#include <cmath>
#include <fmt/core.h>

namespace clconform {
namespace {

bool same_bytes(std::span<const std::byte> a, std::span<const std::byte> b)
{
    return a.size() == b.size() && (a.empty() || std::memcmp(a.data(), b.data(), a.size()) == 0);
}

bool lane_matches(const Values &actual, const Values &expected, const Comparison &comparison, size_t i, size_t lane)
{
    if (actual.bits(i, lane) == expected.bits(i, lane))
        return true;
    if (!comparison.exact_nans && std::isnan(actual.number(i, lane)) && std::isnan(expected.number(i, lane)))
        return true;
    return comparison.also_accept && comparison.also_accept(actual, i, lane);
}

std::string describe_lane(const Values &actual, const Values &expected, const Comparison &comparison, size_t i,
                          size_t lane)
{
    std::string text = fmt::format("element {}, lane {}\n  ", i, lane);
    for (const auto &[name, values] : comparison.inputs)
        if (i < values.size())
            text += fmt::format("{} {}  ", name, values.text(i, lane % values.type().width));
    return text + fmt::format("expected {}  got {}", expected.text(i, lane), actual.text(i, lane));
}

std::string hex_dump(std::span<const std::byte> bytes)
{
    std::string text;
    for (const std::byte byte : bytes.first(std::min<size_t>(bytes.size(), 16)))
        text += fmt::format(" {:02x}", std::to_integer<unsigned>(byte));
    return text;
}

} // namespace

std::optional<std::string> difference(const Values &actual, const Values &expected, const Comparison &comparison)
{
    const size_t count = actual.size(), width = actual.type().width;
    if (count == 0 || count != expected.size() || actual.type().as_unsigned() != expected.type().as_unsigned())
        throw std::invalid_argument(fmt::format("cannot compare {} {} with {} {}", count, actual.type().name(),
                                                expected.size(), expected.type().name()));
    if (same_bytes(actual.bytes(), expected.bytes()))
        return std::nullopt;

    size_t wrong = 0;
    std::string first;
    for (size_t i = 0; i < count; ++i)
        for (size_t lane = 0; lane < width; ++lane)
            if (!lane_matches(actual, expected, comparison, i, lane) && wrong++ == 0)
                first = describe_lane(actual, expected, comparison, i, lane);
    if (wrong == 0)
        return std::nullopt;
    return fmt::format("{} of {} lanes differ; first at {}", wrong, count * width, first);
}

std::optional<std::string> difference(std::span<const std::byte> actual, std::span<const std::byte> expected)
{
    if (same_bytes(actual, expected))
        return std::nullopt;
    if (actual.size() != expected.size())
        return fmt::format("expected {} bytes, got {}", expected.size(), actual.size());

    size_t wrong = 0, first = 0, last = 0;
    for (size_t i = 0; i < actual.size(); ++i)
        if (actual[i] != expected[i]) {
            first = wrong++ == 0 ? i : first;
            last = i;
        }
    return fmt::format("{} of {} bytes differ, from offset {} to {}\n  expected{}\n  got     {}", wrong, actual.size(),
                       first, last, hex_dump(expected.subspan(first)), hex_dump(actual.subspan(first)));
}

} // namespace clconform
