#include "harness/image_format.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <fmt/core.h>

namespace clconform {
namespace {

struct Order {
    cl_channel_order value;
    const char *name;
    /// The channels in memory order: RGBA, I(ntensity), L(uminance), or x for padding.
    std::string_view channels;
    bool is_srgb = false;
};

constexpr Order kOrders[] = {
    {CL_R, "R", "R"},
    {CL_A, "A", "A"},
    {CL_DEPTH, "DEPTH", "R"},
    {CL_INTENSITY, "INTENSITY", "I"},
    {CL_LUMINANCE, "LUMINANCE", "L"},
    {CL_RG, "RG", "RG"},
    {CL_RA, "RA", "RA"},

    {CL_RGB, "RGB", "RGB"},

    {CL_RGBA, "RGBA", "RGBA"},
    {CL_BGRA, "BGRA", "BGRA"},
    {CL_ARGB, "ARGB", "ARGB"},
    {CL_ABGR, "ABGR", "ABGR"},
    {CL_RGBx, "RGBx", "RGBx"},
    {CL_sRGB, "sRGB", "RGB", true},
    {CL_sRGBx, "sRGBx", "RGBx", true},
    {CL_sRGBA, "sRGBA", "RGBA", true},
    {CL_sBGRA, "sBGRA", "BGRA", true},
};

enum class Encoding { unorm, snorm, uint, sint, real };

/// Where one channel lies in a little-endian texel.
struct Field {
    char channel;
    unsigned first_bit, bits;
};

struct ChannelType {
    cl_channel_type value;
    const char *name;
    Encoding encoding;
    /// Of a channel or, for a packed type, of the texel.
    unsigned bytes;
    std::array<Field, 4> packed{};

    bool is_packed() const { return packed[0].bits > 0; }
};

constexpr ChannelType kChannelTypes[] = {
    {CL_UNORM_INT8, "UNORM_INT8", Encoding::unorm, 1},
    {CL_UNORM_INT16, "UNORM_INT16", Encoding::unorm, 2},
    {CL_SNORM_INT8, "SNORM_INT8", Encoding::snorm, 1},
    {CL_SNORM_INT16, "SNORM_INT16", Encoding::snorm, 2},
    {CL_UNSIGNED_INT8, "UNSIGNED_INT8", Encoding::uint, 1},
    {CL_UNSIGNED_INT16, "UNSIGNED_INT16", Encoding::uint, 2},
    {CL_UNSIGNED_INT32, "UNSIGNED_INT32", Encoding::uint, 4},
    {CL_SIGNED_INT8, "SIGNED_INT8", Encoding::sint, 1},
    {CL_SIGNED_INT16, "SIGNED_INT16", Encoding::sint, 2},
    {CL_SIGNED_INT32, "SIGNED_INT32", Encoding::sint, 4},
    {CL_HALF_FLOAT, "HALF_FLOAT", Encoding::real, 2},
    {CL_FLOAT, "FLOAT", Encoding::real, 4},
    {CL_UNORM_SHORT_565, "UNORM_SHORT_565", Encoding::unorm, 2, {{{'R', 11, 5}, {'G', 5, 6}, {'B', 0, 5}}}},
    {CL_UNORM_SHORT_555, "UNORM_SHORT_555", Encoding::unorm, 2, {{{'R', 10, 5}, {'G', 5, 5}, {'B', 0, 5}}}},
    {CL_UNORM_INT_101010, "UNORM_INT_101010", Encoding::unorm, 4, {{{'R', 20, 10}, {'G', 10, 10}, {'B', 0, 10}}}},
    {CL_UNORM_INT_101010_2,
     "UNORM_INT_101010_2",
     Encoding::unorm,
     4,
     {{{'R', 22, 10}, {'G', 12, 10}, {'B', 2, 10}, {'A', 0, 2}}}},
};

template <class Row, size_t Count>
const Row *row_for(const Row (&table)[Count], cl_uint value)
{
    const Row *const row = std::ranges::find(table, value, &Row::value);
    return row == std::end(table) ? nullptr : row;
}

/// A known format's channels, and the conversions of each.
class Codec {
public:
    explicit Codec(const ImageFormat &format)
    {
        if (!format.is_known())
            throw std::invalid_argument("the layout of " + format.name() + " is not known");
        order_ = row_for(kOrders, format.order);
        type_ = row_for(kChannelTypes, format.type);
    }

    Encoding encoding() const { return type_->encoding; }
    size_t size() const { return type_->bytes * (type_->is_packed() ? 1 : order_->channels.size()); }

    std::vector<Field> fields() const
    {
        std::vector<Field> all(type_->packed.begin(), type_->packed.end());
        const unsigned bits = 8 * type_->bytes;
        if (!type_->is_packed())
            for (unsigned i = 0; i < order_->channels.size(); ++i)
                all[i] = {order_->channels[i], i * bits, bits};
        std::erase_if(all, [](const Field &field) { return field.bits == 0 || field.channel == 'x'; });
        return all;
    }

    uint32_t encode(const Field &field, double value) const
    {
        const double top = mask(field), half = mask(field) >> 1U;
        const auto rounded = [](double exact, double low, double high) {
            return static_cast<uint32_t>(std::llrint(std::isnan(exact) ? 0 : std::clamp(exact, low, high)));
        };
        if (is_srgb(field))
            value = value < 0.0031308 ? 12.92 * value : 1.055 * std::pow(value, 1 / 2.4) - 0.055;
        switch (encoding()) {
        case Encoding::unorm:
            return rounded(value * top, 0, top);
        case Encoding::snorm:
            return rounded(value * half, -half - 1, half);
        case Encoding::uint:
            return rounded(value, 0, top);
        case Encoding::sint:
            return rounded(value, -half - 1, half);
        default:
            return field.bits == 16 ? Half::from(value).bits : std::bit_cast<uint32_t>(static_cast<float>(value));
        }
    }

    double decode(const Field &field, uint32_t bits) const
    {
        const double top = mask(field), half = mask(field) >> 1U;
        const double as_signed = bits > half ? bits - top - 1 : bits, unorm = bits / top;
        if (is_srgb(field))
            return unorm <= 0.04045 ? unorm / 12.92 : std::pow((unorm + 0.055) / 1.055, 2.4);
        switch (encoding()) {
        case Encoding::unorm:
            return unorm;
        case Encoding::snorm:
            return std::max(-1.0, as_signed / half);
        case Encoding::uint:
            return bits;
        case Encoding::sint:
            return as_signed;
        default:
            return field.bits == 16 ? static_cast<double>(Half{static_cast<uint16_t>(bits)})
                                    : std::bit_cast<float>(bits);
        }
    }

    static uint32_t mask(const Field &field) { return UINT32_MAX >> (32 - field.bits); }

    bool is_srgb(const Field &field) const { return order_->is_srgb && field.channel != 'A'; }

private:
    const Order *order_;
    const ChannelType *type_;
};

void put(Bytes &texel, const Field &field, uint32_t bits)
{
    uint64_t shifted = uint64_t{bits & Codec::mask(field)} << (field.first_bit % 8);
    for (size_t at = field.first_bit / 8; shifted != 0; ++at, shifted >>= 8U)
        texel[at] |= static_cast<std::byte>(shifted);
}

uint32_t get(std::span<const std::byte> texel, const Field &field)
{
    uint64_t window = 0;
    for (size_t at = (field.first_bit + field.bits + 7) / 8; at > field.first_bit / 8; --at)
        window = window << 8U | static_cast<uint64_t>(texel[at - 1]);
    return static_cast<uint32_t>(window >> (field.first_bit % 8)) & Codec::mask(field);
}

/// The lanes of a colour that a channel fills when it is read. It is written from the first of them.
std::pair<size_t, size_t> lanes_of(const Field &field)
{
    if (field.channel == 'I' || field.channel == 'L')
        return {0, field.channel == 'I' ? 4 : 3};
    return {std::string_view("RGBA").find(field.channel), 1};
}

} // namespace

std::string to_text(const Size3 &size) { return fmt::format("{}x{}x{}", size[0], size[1], size[2]); }

bool ImageFormat::is_known() const
{
    const ChannelType *const channel_type = row_for(kChannelTypes, type);
    return row_for(kOrders, order) != nullptr && channel_type != nullptr &&
           (order != CL_RGBx || channel_type->is_packed());
}

std::string ImageFormat::name() const
{
    const auto name_of = [](const auto *row, cl_uint value) {
        return row != nullptr ? std::string(row->name) : fmt::format("{:#x}", value);
    };
    return name_of(row_for(kOrders, order), order) + "-" + name_of(row_for(kChannelTypes, type), type);
}

size_t ImageFormat::element_size() const { return Codec(*this).size(); }

bool ImageFormat::is_srgb() const { return Codec(*this).is_srgb({'R', 0, 0}); }

bool ImageFormat::has_padding() const { return channel_bits() != Bytes(element_size(), std::byte{0xFF}); }

Scalar ImageFormat::color_scalar() const
{
    const Encoding encoding = Codec(*this).encoding();
    return encoding == Encoding::uint ? Scalar::u32 : encoding == Encoding::sint ? Scalar::i32 : Scalar::f32;
}

Bytes ImageFormat::encode(const Color &color) const
{
    const Codec codec(*this);
    Bytes texel(codec.size());
    for (const Field &field : codec.fields())
        put(texel, field, codec.encode(field, color[lanes_of(field).first]));
    return texel;
}

Color ImageFormat::decode(std::span<const std::byte> texel) const
{
    const Codec codec(*this);
    Color color{0, 0, 0, 1};
    for (const Field &field : codec.fields()) {
        const auto [first, count] = lanes_of(field);
        std::fill_n(&color[first], count, codec.decode(field, get(texel, field)));
    }
    return color;
}

Bytes ImageFormat::channel_bits() const
{
    const Codec codec(*this);
    Bytes texel(codec.size());
    for (const Field &field : codec.fields())
        put(texel, field, UINT32_MAX);
    return texel;
}

Color ImageFormat::exact_color(Random &random) const
{
    const Codec codec(*this);
    // Lanes that the format lacks get a value too, which a driver must ignore.
    Color color{1, 1, 1, 1};
    for (const Field &field : codec.fields()) {
        const double least = codec.encoding() != Encoding::real ? 0 : field.bits == 16 ? 0x1p-14 : 0x1p-126;
        double value = NAN;
        while (!std::isfinite(value) || std::abs(value) < least)
            value = codec.decode(field, static_cast<uint32_t>(random.next()) & Codec::mask(field));
        const auto [first, count] = lanes_of(field);
        std::fill_n(&color[first], count, color_scalar() == Scalar::f32 ? static_cast<float>(value) : value);
    }
    return color;
}

std::array<cl_uint, 4> ImageFormat::color_bits(const Color &color) const
{
    std::array<cl_uint, 4> bits{};
    std::ranges::transform(color, bits.begin(), [is_float = color_scalar() == Scalar::f32](double lane) {
        return is_float ? std::bit_cast<cl_uint>(static_cast<float>(lane))
                        : static_cast<cl_uint>(static_cast<int64_t>(lane));
    });
    return bits;
}

cl_image_desc ImageShape::descriptor() const
{
    const bool is_array = type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    const size_t dimensions = image_type(type).coordinates - (is_array ? 1 : 0);
    cl_image_desc descriptor{};
    descriptor.image_type = type;
    descriptor.image_width = extent[0];
    descriptor.image_height = dimensions > 1 ? extent[1] : 0;
    descriptor.image_depth = dimensions > 2 ? extent[2] : 0;
    descriptor.image_array_size = is_array ? extent[dimensions] : 0;
    return descriptor;
}

ImageShape ImageType::shape(Size3 extent) const
{
    std::fill(extent.begin() + coordinates, extent.end(), 1);
    return {type, extent};
}

const ImageType &image_type(cl_mem_object_type type)
{
    const ImageType *const row = std::ranges::find(kImageTypes, type, &ImageType::type);
    if (row == std::end(kImageTypes))
        throw std::invalid_argument("not an image type");
    return *row;
}

std::vector<ImageFormat> listed_formats(cl_context context, cl_mem_object_type type, cl_mem_flags flags)
{
    cl_uint count = 0;
    CL_CHECK(clGetSupportedImageFormats(context, flags, type, 0, nullptr, &count));
    std::vector<cl_image_format> raw(count);
    if (count > 0)
        CL_CHECK(clGetSupportedImageFormats(context, flags, type, count, raw.data(), nullptr));
    std::vector<ImageFormat> formats(count);
    std::ranges::transform(raw, formats.begin(), [](cl_image_format format) {
        return ImageFormat{format.image_channel_order, format.image_channel_data_type};
    });
    return formats;
}

std::vector<ImageFormat> supported_formats(cl_context context, cl_mem_object_type type, cl_mem_flags flags)
{
    std::vector<ImageFormat> formats = listed_formats(context, type, flags);
    std::erase_if(formats, std::not_fn(&ImageFormat::is_known));
    return formats;
}

} // namespace clconform
