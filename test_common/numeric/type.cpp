#include "numeric/type.hpp"

#include <string_view>

namespace clconform {
namespace {

struct ScalarFacts {
    std::string_view name;
    size_t size;
    Scalar as_signed, as_unsigned;
};

using enum Scalar;
constexpr std::array<ScalarFacts, kScalarCount> kTraits{{
    {"char", 1, i8, u8},
    {"uchar", 1, i8, u8},
    {"short", 2, i16, u16},
    {"ushort", 2, i16, u16},
    {"int", 4, i32, u32},
    {"uint", 4, i32, u32},
    {"long", 8, i64, u64},
    {"ulong", 8, i64, u64},
    {"half", 2, i16, u16},
    {"float", 4, i32, u32},
    {"double", 8, i64, u64},
}};

const ScalarFacts &traits(Scalar scalar) { return kTraits[static_cast<size_t>(scalar)]; }

} // namespace

std::string Type::name() const { return std::string(traits(scalar).name) + (width > 1 ? std::to_string(width) : ""); }
size_t Type::lane_size() const { return traits(scalar).size; }
Type Type::as_signed() const { return {traits(scalar).as_signed, width}; }
Type Type::as_unsigned() const { return {traits(scalar).as_unsigned, width}; }

std::vector<Type> scalars_of(ScalarSet set)
{
    std::vector<Type> types;
    for (size_t index = 0; index < kScalarCount; ++index)
        if (const auto scalar = static_cast<Scalar>(index); set.contains(scalar))
            types.push_back({scalar, 1});
    return types;
}

std::vector<Type> vectors_of(ScalarSet set)
{
    std::vector<Type> types;
    for (const Type scalar : scalars_of(set))
        for (const size_t width : kWidths)
            types.push_back(scalar.with_width(width));
    return types;
}

} // namespace clconform
