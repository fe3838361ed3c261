#pragma once

// The ways to create a buffer or an image, as rows for tables of cases.

#include "harness/memory_model.hpp"

namespace clconform::memory {

/// Where an object's first contents come from, and where they live.
struct Backing {
    const char *name;
    cl_mem_flags flags;
    /// A buffer's host pointer has no alignment; an image's has pitches with padding.
    bool is_awkward = false;
    bool is_sub_buffer = false;

    /// `more` adds access flags.
    const ModelBuffer &buffer(Test &t, MemoryModel &model, size_t size, cl_mem_flags more = 0) const;
    const ModelImage &image(Test &t, MemoryModel &model, const ImageShape &shape, const ImageFormat &format,
                            cl_mem_flags more = 0) const;
};

inline constexpr Backing kOnDevice{"device", 0};
inline constexpr Backing kAllocHost{"alloc_host", CL_MEM_ALLOC_HOST_PTR};
inline constexpr Backing kCopyHost{"copy_host", CL_MEM_COPY_HOST_PTR};
inline constexpr Backing kAllocAndCopy{"alloc_copy_host", CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR};
inline constexpr Backing kUseHost{"use_host", CL_MEM_USE_HOST_PTR};

inline constexpr Backing kBufferBackings[] = {
    kOnDevice,
    kAllocHost,
    kCopyHost,
    kAllocAndCopy,
    kUseHost,
    {"use_host_unaligned", CL_MEM_USE_HOST_PTR, true},
    {"sub_buffer", CL_MEM_COPY_HOST_PTR, false, true},
    {"use_host_sub_buffer", CL_MEM_USE_HOST_PTR, false, true},
};

/// Each image type with each backing that it can have.
std::vector<std::tuple<ImageType, Backing>> image_kinds();

/// From 2 to `most`, with each order of magnitude as likely.
size_t sample_size(Random &random, size_t most = 1 << 16);
/// A small image, at least 2 wide.
ImageShape sample_shape(Random &random, const ImageType &type);

/// The supported formats of which every bit is defined, so that they can be compared as bytes wherever they are copied.
std::vector<ImageFormat> dense_formats(Test &t, const ImageType &type, cl_mem_flags flags = CL_MEM_READ_WRITE);
/// One of those for each element size, at random.
std::vector<ImageFormat> formats_by_size(Test &t, const ImageType &type, cl_mem_flags flags = CL_MEM_READ_WRITE);

/// Channel types that share their rules of conversion.
struct FormatFamily {
    const char *name;
    std::array<cl_channel_type, 4> types;
    /// A value out of range has one right texel.
    bool saturates = false;

    /// Skips the case if there is none.
    std::vector<ImageFormat> formats(Test &t, const ImageType &type, cl_mem_flags flags) const;
};

inline constexpr FormatFamily kFormatFamilies[] = {
    {"unorm8", {CL_UNORM_INT8}, true},
    {"unorm16", {CL_UNORM_INT16}, true},
    {"snorm", {CL_SNORM_INT8, CL_SNORM_INT16}},
    {"packed", {CL_UNORM_SHORT_565, CL_UNORM_SHORT_555, CL_UNORM_INT_101010, CL_UNORM_INT_101010_2}, true},
    {"half", {CL_HALF_FLOAT}},
    {"float", {CL_FLOAT}},
    {"int", {CL_SIGNED_INT8, CL_SIGNED_INT16, CL_SIGNED_INT32}, true},
    {"uint", {CL_UNSIGNED_INT8, CL_UNSIGNED_INT16, CL_UNSIGNED_INT32}, true},
};

/// Skips the case at the other levels.
void require_exhaustive(Test &t);

} // namespace clconform::memory
