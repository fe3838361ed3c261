#include "numeric/values.hpp"

#include <fmt/core.h>
#include <utility>

namespace clconform {

Values::Values(Type type, Bytes bytes) : type_(type), bytes_(std::move(bytes))
{
    if (bytes_.size() % type.size() != 0)
        throw std::invalid_argument(fmt::format("{} bytes are not a whole number of {}", bytes_.size(), type.name()));
}

size_t Values::offset(size_t element, size_t lane, size_t host_size) const
{
    const size_t at = (element * type_.stored_lanes() + lane) * host_size;
    if (host_size != type_.lane_size() || lane >= type_.stored_lanes() || at >= bytes_.size())
        throw std::out_of_range(
            fmt::format("no {}-byte lane {} in element {} of {} {}", host_size, lane, element, size(), type_.name()));
    return at;
}

uint64_t Values::bits(size_t element, size_t lane) const
{
    uint64_t bits = 0;
    visit_scalar<kUnsigned>(type_.as_unsigned().scalar, [&]<class Host>(Host) { bits = get<Host>(element, lane); });
    return bits;
}

void Values::set_bits(size_t element, size_t lane, uint64_t bits)
{
    visit_scalar<kUnsigned>(type_.as_unsigned().scalar,
                            [&]<class Host>(Host) { set(element, lane, static_cast<Host>(bits)); });
}

double Values::number(size_t element, size_t lane) const
{
    double number = 0;
    visit_scalar(type_.scalar, [&]<class Host>(Host) { number = static_cast<double>(get<Host>(element, lane)); });
    return number;
}

std::string Values::text(size_t element, size_t lane) const
{
    const std::string hex = fmt::format("0x{:0{}x}", bits(element, lane), 2 * type_.lane_size());
    return type_.is_float() ? fmt::format("{:a} ({})", number(element, lane), hex) : hex;
}

} // namespace clconform
