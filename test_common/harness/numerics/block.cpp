#include "harness/numerics/block.hpp"

#include "core/text.hpp"
#include "numeric/values.hpp"
#include "numeric/vectorized.hpp"

#include <bit>

namespace clconform::numerics {
namespace {

template <class Wide>
Wide widened(auto lane)
{
    return static_cast<Wide>(lane); // NOLINT(bugprone-signed-char-misuse): int8_t is a number.
}

/// As Half's own conversion, but without a call or a branch.
template <class Wide>
Wide widened(Half half)
{
    const uint64_t magnitude = half.bits & 0x7FFFU, sign = uint64_t{half.bits} >> 15U << 63U;
    const uint64_t bias = magnitude >= 0x7C00 ? 2047 - 31 : 1023 - 15;
    const double denormal = static_cast<int32_t>(magnitude) * 0x1p-24;
    return std::bit_cast<double>(
        sign | (magnitude < 0x400 ? std::bit_cast<uint64_t>(denormal) : (magnitude << 42U) + (bias << 52U)));
}

template <class Host, class Wide>
void widen_as(const Column &column, std::span<Wide> lanes)
{
    vectorized([&] {
        const Host *from = column.as<Host>();
        for (Wide &lane : lanes)
            lane = widened<Wide>(*from++);
    });
}

} // namespace

uint64_t Column::bits(size_t element, size_t lane) const
{
    uint64_t bits = 0;
    visit_scalar<kUnsigned>(type.as_unsigned().scalar,
                            [&]<class Host>(Host) { bits = as<Host>()[element * type.width + lane]; });
    return bits;
}

double Column::number(size_t element, size_t lane) const
{
    double number = 0;
    visit_scalar(type.scalar,
                 [&]<class Host>(Host) { number = static_cast<double>(as<Host>()[element * type.width + lane]); });
    return number;
}

std::string Column::text(size_t element) const
{
    std::vector<std::string> lanes;
    Values value(type.lane(), 1);
    for (size_t lane = 0; lane < type.width; ++lane) {
        value.set_bits(0, 0, bits(element, lane));
        lanes.push_back(value.text(0));
    }
    return type.width == 1 ? lanes.front() : "{" + join(lanes, ", ") + "}";
}

void Column::widen(std::span<uint64_t> lanes) const
{
    visit_scalar<kIntegers>(type.is_float() ? type.as_unsigned().scalar : type.scalar,
                            [&]<class Host>(Host) { widen_as<Host>(*this, lanes); });
}

void Column::widen(std::span<double> lanes) const
{
    visit_scalar(type.scalar, [&]<class Host>(Host) { widen_as<Host>(*this, lanes); });
}

} // namespace clconform::numerics
