#pragma once

// The arguments of any read, write, copy, fill or map in one form, so that a rule is written once for all of them.

#include "common.hpp"

namespace clconform::memory {

/// What a command has at one of its two ends.
enum Kind : unsigned {
    kRange = 1U << 0U,  ///< A buffer and an offset.
    kBox = 1U << 1U,    ///< A buffer, an origin and pitches.
    kTexels = 1U << 2U, ///< An image and an origin.
    kHostRange = 1U << 3U,
    kHostBox = 1U << 4U,
    kHostTexels = 1U << 5U,
    kPattern = 1U << 6U,
    kColor = 1U << 7U,
    kMappedRange = 1U << 8U,
    kMappedTexels = 1U << 9U,
};
inline constexpr unsigned kAnyBuffer = kRange | kBox, kAnyObject = kAnyBuffer | kTexels, kAnyKind = ~0U;

struct End {
    cl_mem memory = nullptr;
    /// Host memory, a pattern or a colour.
    void *pointer = nullptr;
    /// An offset is `origin[0]`.
    Placement place{};
    bool has_origin = true;

    const size_t *origin() const { return has_origin ? place.origin.data() : nullptr; }
    size_t offset() const { return place.origin[0]; }
};

struct Request;

struct Command {
    const char *name;
    Kind from, to;
    cl_int (*enqueue)(Request &);

    bool has(unsigned kinds) const { return ((from | to) & kinds) != 0; }
};

std::span<const Command> commands();

/// Valid as it is constructed, with a region that ends where each of its objects does.
struct Request {
    static constexpr size_t kBufferBytes = 384, kRowPitch = 16, kSlicePitch = 96;

    /// Its images are RGBA8 and of this type.
    Request(Test &t, MemoryModel &model, const Command &command, const ImageType &type);

    /// Enqueues and returns the status. It makes no other call.
    cl_int enqueue() { return command.enqueue(*this); }
    /// The control: it must succeed. Whatever it maps is unmapped.
    void carry_out();
    /// It must be refused, without an event, a mapping or a change to any object.
    void expect_refused(const Errors &errors);

    const size_t *region_or_null() const { return has_region ? region.data() : nullptr; }
    End &opposite(const End &end) { return &end == &from ? to : from; }

    Test &t;
    MemoryModel &model;
    const Command &command;
    ImageShape shape;
    cl_command_queue queue;
    End from, to;
    /// A size is `region[0]`.
    Size3 region{};
    bool has_region = true;
    /// The least step by which an offset may move.
    size_t unit = 1;
    size_t pattern_size = 4;
    cl_map_flags map_flags = CL_MAP_READ;
    bool takes_row_pitch = true, takes_slice_pitch = true;

    Event event;
    void *mapped = nullptr;

private:
    End end_of(Kind kind);
};

} // namespace clconform::memory
