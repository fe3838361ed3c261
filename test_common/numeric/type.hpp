#pragma once

#include "numeric/half.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

namespace clconform {

enum class Scalar { i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64 };

/// The host type of each Scalar, in the same order.
using HostTypes =
    std::tuple<int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t, Half, float, double>;
inline constexpr size_t kScalarCount = std::tuple_size_v<HostTypes>;

/// A set of scalars that can also be a template argument, to limit what a reference function is compiled for.
struct ScalarSet {
    unsigned members = 0;

    constexpr bool contains(Scalar scalar) const { return ((members >> static_cast<unsigned>(scalar)) & 1U) != 0; }
    constexpr ScalarSet operator|(ScalarSet other) const { return {members | other.members}; }
};

template <class... Scalars>
constexpr ScalarSet set_of(Scalars... scalars)
{
    return {((1U << static_cast<unsigned>(scalars)) | ...)};
}

inline constexpr ScalarSet kSigned = set_of(Scalar::i8, Scalar::i16, Scalar::i32, Scalar::i64);
inline constexpr ScalarSet kUnsigned = set_of(Scalar::u8, Scalar::u16, Scalar::u32, Scalar::u64);
inline constexpr ScalarSet kIntegers = kSigned | kUnsigned;
inline constexpr ScalarSet kFloats = set_of(Scalar::f16, Scalar::f32, Scalar::f64);
inline constexpr ScalarSet kAllScalars = kIntegers | kFloats;
inline constexpr std::array<size_t, 6> kWidths{1, 2, 3, 4, 8, 16};

/// An OpenCL C scalar or vector type, as a run-time value.
struct Type {
    Scalar scalar = Scalar::i32;
    size_t width = 1;

    std::string name() const;
    size_t lane_size() const;
    /// A 3-vector takes the room of four lanes.
    size_t stored_lanes() const { return width == 3 ? 4 : width; }
    size_t size() const { return lane_size() * stored_lanes(); }
    bool is_float() const { return kFloats.contains(scalar); }
    bool is_signed_integer() const { return kSigned.contains(scalar); }

    Type lane() const { return {scalar, 1}; }
    Type with_width(size_t lanes) const { return {scalar, lanes}; }
    /// The integer types of the same shape.
    Type as_signed() const;
    Type as_unsigned() const;

    bool operator==(const Type &) const = default;
};

template <class Host, size_t Index = 0>
constexpr Type type_of(size_t width = 1)
{
    if constexpr (std::is_same_v<Host, std::tuple_element_t<Index, HostTypes>>)
        return {static_cast<Scalar>(Index), width};
    else
        return type_of<Host, Index + 1>(width);
}

std::vector<Type> scalars_of(ScalarSet set);
/// Each scalar of the set at all six widths, 1 included.
std::vector<Type> vectors_of(ScalarSet set);

} // namespace clconform
