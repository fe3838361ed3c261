#pragma once

#include "core/random.hpp"
#include "opencl/device.hpp"

#include <array>
#include <span>
#include <string>
#include <vector>

namespace clconform {

using Size3 = std::array<size_t, 3>;

inline size_t volume(const Size3 &size) { return size[0] * size[1] * size[2]; }
/// "4x3x1".
std::string to_text(const Size3 &size);

/// Red, green, blue and alpha as a kernel sees them. A double holds every float, int and uint exactly.
using Color = std::array<double, 4>;

/// A channel order and a channel type. Every member but `name` and `is_known` requires a known format.
struct ImageFormat {
    cl_channel_order order = CL_RGBA;
    cl_channel_type type = CL_UNORM_INT8;

    /// False for the formats of extensions, and for Rx, RGx and unpacked RGBx: drivers differ on whether the x takes
    /// room.
    bool is_known() const;
    /// "RGBA-UNORM_INT8", which may be part of a case's name.
    std::string name() const;
    cl_image_format raw() const { return {order, type}; }
    size_t element_size() const;
    bool is_srgb() const;
    /// Whether some bits of a texel belong to no channel.
    bool has_padding() const;
    /// f32, i32 or u32: the lanes of the colour that a fill takes, and that a kernel reads and writes.
    Scalar color_scalar() const;

    /// The texel for a colour, rounded to nearest and saturated. Padding is zero.
    Bytes encode(const Color &color) const;
    /// A texel's colour, with 0 for a missing colour channel and 1 for a missing alpha.
    Color decode(std::span<const std::byte> texel) const;
    /// A texel with a 1 in each bit that belongs to a channel. The specification leaves the others undefined.
    Bytes channel_bits() const;
    /// A colour for which the specification allows only one texel: in range, and neither denormal nor NaN.
    Color exact_color(Random &random) const;
    /// The four lanes of `color_scalar()`, as clEnqueueFillImage takes them.
    std::array<cl_uint, 4> color_bits(const Color &color) const;

    bool operator==(const ImageFormat &) const = default;
};

/// The type and the size of an image.
struct ImageShape {
    cl_mem_object_type type = CL_MEM_OBJECT_IMAGE2D;
    /// In the coordinates of commands: the layers of an array come after its last dimension, and the rest is 1.
    Size3 extent{1, 1, 1};

    /// Whether it is an array or a 3D image, and so has a slice pitch.
    bool has_slices() const
    {
        return type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
               type == CL_MEM_OBJECT_IMAGE3D;
    }
    /// Without pitches or a buffer.
    cl_image_desc descriptor() const;
};

struct ImageType {
    const char *name;
    cl_mem_object_type type;
    /// How many coordinates it has, the layer included.
    size_t coordinates;

    /// An image of this type, with the coordinates that it lacks cut to 1.
    ImageShape shape(Size3 extent) const;
};

/// Rows for a table of cases.
inline constexpr ImageType kImageTypes[] = {
    {"1d", CL_MEM_OBJECT_IMAGE1D, 1},
    {"1d_buffer", CL_MEM_OBJECT_IMAGE1D_BUFFER, 1},
    {"1d_array", CL_MEM_OBJECT_IMAGE1D_ARRAY, 2},
    {"2d", CL_MEM_OBJECT_IMAGE2D, 2},
    {"2d_array", CL_MEM_OBJECT_IMAGE2D_ARRAY, 3},
    {"3d", CL_MEM_OBJECT_IMAGE3D, 3},
};

const ImageType &image_type(cl_mem_object_type type);

/// Every format that the context lists for such an image.
std::vector<ImageFormat> listed_formats(cl_context context, cl_mem_object_type type, cl_mem_flags flags);
/// The known ones among them.
std::vector<ImageFormat> supported_formats(cl_context context, cl_mem_object_type type,
                                           cl_mem_flags flags = CL_MEM_READ_WRITE);

} // namespace clconform
