#pragma once

// Valid commands with random arguments. Whole objects, single elements and boxes that touch an edge come up often.

#include "harness/memory_commands.hpp"

namespace clconform {

/// A length in [1, most], and a place for it in [0, room - length].
size_t sample_length(Random &random, size_t most);
size_t sample_offset(Random &random, size_t room, size_t length);
/// The same in three dimensions.
Size3 sample_region(Random &random, const Size3 &most);
Size3 sample_origin(Random &random, const Size3 &extent, const Size3 &region);
/// A region that `sample_placement` can place in `size` bytes.
Size3 sample_box(Random &random, size_t size);
/// An origin and pitches, some of them 0, with which the box stays within `size` bytes.
Placement sample_placement(Random &random, size_t size, const Size3 &region);

/// Host pitches for texels of this shape, mostly with padding. They are valid for creation too.
/// The two pitches of a 1D array are equal: many drivers confuse them, which is a matter for a test of its own.
Pitches sample_pitches(Random &random, const ImageShape &shape, const ImageFormat &format);

/// The two objects of a copy must not share memory, and two images must have one format.
CopyBuffer sample_copy(Random &random, const ModelBuffer &from, const ModelBuffer &to);
CopyBufferRect sample_copy_rect(Random &random, const ModelBuffer &from, const ModelBuffer &to);
CopyImage sample_copy(Random &random, const ModelImage &from, const ModelImage &to);
CopyImageToBuffer sample_copy(Random &random, const ModelImage &from, const ModelBuffer &to);
CopyBufferToImage sample_copy(Random &random, const ModelBuffer &from, const ModelImage &to);
CopySvm sample_copy(Random &random, const ModelPointer &from, const ModelPointer &to);

inline constexpr size_t kPatternSizes[] = {1, 2, 4, 8, 16, 32, 64, 128};

FillBuffer sample_fill(Random &random, const ModelBuffer &to, size_t pattern_size);
FillSvm sample_fill(Random &random, const ModelPointer &to, size_t pattern_size);
FillImage sample_fill(Random &random, const ModelImage &to);

} // namespace clconform
