#include "harness/memory_samples.hpp"

#include <algorithm>

namespace clconform {
namespace {

/// In [low, high], and at either end a quarter of the time.
size_t edgy(Random &random, size_t low, size_t high)
{
    const size_t kind = random.below(8);
    return kind == 0 ? low : kind == 1 ? high : random.between(low, high);
}

/// Halves the longest side of a box until it has at most `most` elements.
Size3 shrunk(Size3 region, size_t most)
{
    while (volume(region) > std::max<size_t>(most, 1))
        *std::ranges::max_element(region) /= 2;
    return region;
}

template <class Copy, class Object>
Copy linear_copy(Random &random, const Object &from, const Object &to)
{
    const size_t size = sample_length(random, std::min(from.size(), to.size()));
    return {&from, &to, sample_offset(random, from.size(), size), sample_offset(random, to.size(), size), size};
}

template <class Fill, class Object>
Fill linear_fill(Random &random, const Object &to, size_t pattern_size)
{
    const size_t room = to.size() / pattern_size, count = sample_length(random, room);
    return {&to, random.bytes(pattern_size), sample_offset(random, room, count) * pattern_size, count * pattern_size};
}

/// The offset in the buffer is a whole number of texels.
CopyImageToBuffer between(Random &random, const ModelImage &image, const ModelBuffer &buffer)
{
    const size_t element = image.format.element_size(), room = buffer.size() / element;
    const Size3 region = shrunk(sample_region(random, image.shape.extent), room);
    return {&image, &buffer, sample_origin(random, image.shape.extent, region), region,
            sample_offset(random, room, volume(region)) * element};
}

} // namespace

size_t sample_length(Random &random, size_t most) { return edgy(random, 1, most); }
size_t sample_offset(Random &random, size_t room, size_t length) { return edgy(random, 0, room - length); }

Size3 sample_region(Random &random, const Size3 &most)
{
    if (random.below(8) == 0)
        return most;
    return {sample_length(random, most[0]), sample_length(random, most[1]), sample_length(random, most[2])};
}

Size3 sample_origin(Random &random, const Size3 &extent, const Size3 &region)
{
    return {sample_offset(random, extent[0], region[0]), sample_offset(random, extent[1], region[1]),
            sample_offset(random, extent[2], region[2])};
}

Size3 sample_box(Random &random, size_t size)
{
    return shrunk(sample_region(random, {std::max<size_t>(size / 64, 8), 9, 5}), size / 4);
}

Placement sample_placement(Random &random, size_t size, const Size3 &region)
{
    // The box lies in a larger one, whose sides grow in turn as far as the memory allows.
    Size3 outer = region;
    for (size_t &side : outer) {
        const size_t most = size / (volume(outer) / side);
        side = random.below(4) == 0 ? side : edgy(random, side, std::min(most, 2 * side + 3));
    }
    Placement place{sample_origin(random, outer, region), outer[0], outer[0] * outer[1]};
    if (outer[0] == region[0] && random.coin())
        place.row_pitch = 0;
    if (outer[1] == region[1] && random.coin())
        place.slice_pitch = 0;
    return place;
}

Pitches sample_pitches(Random &random, const ImageShape &shape, const ImageFormat &format)
{
    const bool is_1d_array = shape.type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    const size_t spare_texels = edgy(random, 0, 9), spare_rows = is_1d_array ? 0 : random.below(3);
    const size_t row = (shape.extent[0] + spare_texels) * format.element_size();
    const size_t rows = is_1d_array ? 1 : shape.extent[1];
    const bool gives_slice = shape.has_slices() && (spare_rows > 0 || random.coin());
    return {spare_texels > 0 || random.coin() ? row : 0, gives_slice ? row * (rows + spare_rows) : 0};
}

CopyBuffer sample_copy(Random &random, const ModelBuffer &from, const ModelBuffer &to)
{
    return linear_copy<CopyBuffer>(random, from, to);
}

CopySvm sample_copy(Random &random, const ModelPointer &from, const ModelPointer &to)
{
    return linear_copy<CopySvm>(random, from, to);
}

CopyBufferRect sample_copy_rect(Random &random, const ModelBuffer &from, const ModelBuffer &to)
{
    const Size3 region = sample_box(random, std::min(from.size(), to.size()));
    return {&from, &to, sample_placement(random, from.size(), region), sample_placement(random, to.size(), region),
            region};
}

CopyImage sample_copy(Random &random, const ModelImage &from, const ModelImage &to)
{
    Size3 most{};
    for (size_t i = 0; i < most.size(); ++i)
        most[i] = std::min(from.shape.extent[i], to.shape.extent[i]);
    // The second coordinate of a 1D array counts layers, which do not pair with another image's rows.
    if ((from.shape.type == CL_MEM_OBJECT_IMAGE1D_ARRAY) != (to.shape.type == CL_MEM_OBJECT_IMAGE1D_ARRAY))
        most[1] = 1;
    const Size3 region = sample_region(random, most);
    return {&from, &to, sample_origin(random, from.shape.extent, region),
            sample_origin(random, to.shape.extent, region), region};
}

CopyImageToBuffer sample_copy(Random &random, const ModelImage &from, const ModelBuffer &to)
{
    return between(random, from, to);
}

CopyBufferToImage sample_copy(Random &random, const ModelBuffer &from, const ModelImage &to)
{
    const CopyImageToBuffer back = between(random, to, from);
    return {&from, &to, back.offset, back.origin, back.region};
}

FillBuffer sample_fill(Random &random, const ModelBuffer &to, size_t pattern_size)
{
    return linear_fill<FillBuffer>(random, to, pattern_size);
}

FillSvm sample_fill(Random &random, const ModelPointer &to, size_t pattern_size)
{
    return linear_fill<FillSvm>(random, to, pattern_size);
}

FillImage sample_fill(Random &random, const ModelImage &to)
{
    const Size3 region = sample_region(random, to.shape.extent);
    return {&to, to.format.exact_color(random), sample_origin(random, to.shape.extent, region), region};
}

} // namespace clconform
