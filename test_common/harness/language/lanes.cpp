#include "harness/language/lanes.hpp"

#include <algorithm>
#include <cmath>

namespace clconform::language {
namespace {

std::string lane_literal(const Values &values, size_t element, size_t lane)
{
    const Type type = values.type().lane();
    const size_t size = type.lane_size();
    if (type.is_float())
        return fmt::format("{:a}{}", values.number(element, lane), size == 2 ? "h" : size == 4 ? "f" : "");
    const uint64_t value = extended(values, element, lane);
    const char *const suffix = size == 8 ? "L" : "";
    // The least value of a type has no literal of its own.
    if (values.number(element, lane) < 0)
        return fmt::format("({})(-{}{} - 1)", type.name(), ~value, suffix);
    return fmt::format("({}){}U{}", type.name(), value, suffix);
}

} // namespace

Values generate(Type type, size_t count, const BitsAt &bits_at)
{
    Values values(type, count);
    for (size_t i = 0; i < count; ++i)
        for (size_t lane = 0; lane < type.width; ++lane)
            values.set_bits(i, lane, bits_at(i, lane));
    return values;
}

Values random_values(Test &t, Type type, size_t count)
{
    Bytes bytes = t.random().bytes(type.size() * count);
    const size_t size = type.lane_size();
    if (size == 1)
        return {type, std::move(bytes)};
    // Integers too, since a test may view them as floats.
    Values floats({size == 2 ? Scalar::f16 : size == 4 ? Scalar::f32 : Scalar::f64}, std::move(bytes));
    const uint64_t quiet_bit = uint64_t{1} << (size == 2 ? 9 : size == 4 ? 22 : 51);
    for (size_t i = 0; i < floats.size(); ++i)
        if (std::isnan(floats.number(i)))
            floats.set_bits(i, 0, floats.bits(i) | quiet_bit);
    return reinterpret(floats, type);
}

Values spellable_values(Test &t, Type type, size_t count)
{
    const uint64_t top_of_exponent = uint64_t{1} << (8 * type.lane_size() - 2);
    return generate(type, count, [&](size_t, size_t) {
        const uint64_t bits = t.random().next();
        return type.is_float() ? (bits & ~top_of_exponent) | top_of_exponent >> 1U : bits;
    });
}

std::string literal(const Values &values, size_t element)
{
    std::vector<std::string> lanes(values.type().width);
    for (size_t lane = 0; lane < lanes.size(); ++lane)
        lanes[lane] = lane_literal(values, element, lane);
    return fmt::format("({})({})", values.type().name(), join(lanes, ", "));
}

uint64_t sign_extend(uint64_t bits, size_t bit_count)
{
    return static_cast<uint64_t>(static_cast<int64_t>(bits << (64 - bit_count)) >> (64 - bit_count));
}

uint64_t extended(const Values &values, size_t element, size_t lane)
{
    const uint64_t bits = values.bits(element, lane);
    return values.type().is_signed_integer() ? sign_extend(bits, 8 * values.type().lane_size()) : bits;
}

Values reinterpret(const Values &values, Type type)
{
    return {type, Bytes(values.bytes().begin(), values.bytes().end())};
}

Values gather(const Values &values, const std::vector<size_t> &indices)
{
    Values gathered(values.type(), indices.size());
    for (size_t i = 0; i < indices.size(); ++i)
        copy_elements(gathered, i, values, indices[i]);
    return gathered;
}

void copy_elements(Values &to, size_t at, const Values &from, size_t first, size_t count)
{
    const size_t size = from.type().size();
    if (to.type().size() != size || at + count > to.size() || first + count > from.size())
        throw std::out_of_range("copy_elements: the elements do not fit");
    std::ranges::copy(from.bytes().subspan(first * size, count * size), to.bytes().subspan(at * size).begin());
}

std::vector<Type> supported_types(const Device &device, size_t width)
{
    std::vector<Type> types;
    for (const Type type : scalars_of(kAllScalars))
        if (device.supports(type.scalar))
            types.push_back(type.with_width(width));
    return types;
}

std::vector<Type> true_vectors()
{
    return only(vectors_of(kAllScalars), [](Type type) { return type.width > 1; });
}

} // namespace clconform::language
