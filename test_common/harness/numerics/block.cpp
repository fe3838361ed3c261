#include "harness/numerics/block.hpp"

#include "core/text.hpp"
#include "numeric/values.hpp"
#include "numeric/vectorized.hpp"

namespace clconform::numerics {
namespace {

template <class Host, class Wide>
void widen_as(const Column &column, std::span<Wide> lanes)
{
    vectorized([&] {
        const Host *from = column.as<Host>();
        for (Wide &lane : lanes)
            lane = static_cast<Wide>(*from++); // NOLINT(bugprone-signed-char-misuse): int8_t is a number.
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
