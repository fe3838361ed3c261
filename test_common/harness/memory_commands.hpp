#pragma once

// Memory objects that are paired with a host copy, and the commands on them as plain data. See memory_model.hpp.

#include "harness/image_format.hpp"

#include <variant>

namespace clconform {

/// A box's place in linear memory, as the rectangle commands give it: `origin[0]` and the pitches are in bytes, and a
/// pitch of 0 means that the box is packed.
struct Placement {
    Size3 origin{};
    size_t row_pitch = 0, slice_pitch = 0;

    /// Where a row of the box starts. `region[0]` is in bytes.
    size_t offset(const Size3 &region, size_t row = 0, size_t slice = 0) const;
    /// One past the box's last byte.
    size_t end(const Size3 &region) const { return offset(region, region[1] - 1, region[2] - 1) + region[0]; }
    std::string text() const;
};

/// The pitches of an image, or of a part of one, in host memory. Zero means packed.
struct Pitches {
    size_t row = 0, slice = 0;

    /// The layers of a 1D array are the rows of its box, and are a slice pitch apart.
    Placement placement(const ImageShape &shape) const;
};

/// Copies a box on the host. Throws std::out_of_range if it does not fit, which is the test's mistake.
void copy_box(std::span<const std::byte> from, const Placement &from_place, std::span<std::byte> to,
              const Placement &to_place, const Size3 &region);

struct ModelObject {
    std::string name;
    /// What the object must hold. The driver never sees this memory. A test that changes the object in a way of its
    /// own, as with a kernel, makes the same change here.
    std::span<std::byte> expected;

    size_t size() const { return expected.size(); }
};

struct ModelMemory : ModelObject {
    cl_mem memory = nullptr;
    cl_mem_flags flags = 0;
    /// The memory given with CL_MEM_USE_HOST_PTR.
    std::span<std::byte> host{};

    operator cl_mem() const { return memory; } // NOLINT(google-explicit-constructor)
};

struct ModelBuffer : ModelMemory {};

/// Its `expected` is packed, without gaps between rows or slices.
struct ModelImage : ModelMemory {
    ImageShape shape{};
    ImageFormat format{};
    Pitches host_pitches{};

    /// A texel's place in `expected`, and a region with its width in bytes.
    Placement place(const Size3 &origin) const;
    Size3 in_bytes(const Size3 &region) const { return {region[0] * format.element_size(), region[1], region[2]}; }
    std::span<std::byte> texel(const Size3 &at) const;
};

/// An SVM allocation, or plain host memory that commands read and write.
struct ModelPointer : ModelObject {
    std::byte *address = nullptr;
    bool is_svm = false;
};

// Each command's members are in the order of its OpenCL call's parameters.

struct CopyBuffer {
    const ModelBuffer *from, *to;
    size_t from_offset, to_offset, size;
};

struct CopyBufferRect {
    const ModelBuffer *from, *to;
    Placement from_place, to_place;
    Size3 region;
};

struct FillBuffer {
    const ModelBuffer *to;
    Bytes pattern;
    size_t offset, size;
};

struct CopyImage {
    const ModelImage *from, *to;
    Size3 from_origin, to_origin, region;
};

struct CopyImageToBuffer {
    const ModelImage *from;
    const ModelBuffer *to;
    Size3 origin, region;
    size_t offset;
};

struct CopyBufferToImage {
    const ModelBuffer *from;
    const ModelImage *to;
    size_t offset;
    Size3 origin, region;
};

struct FillImage {
    const ModelImage *to;
    /// From ImageFormat::exact_color, or another for which only one texel is right.
    Color color;
    Size3 origin, region;

    /// The call's `fill_color`.
    std::array<cl_uint, 4> color_bits() const { return to->format.color_bits(color); }
};

struct CopySvm {
    const ModelPointer *from, *to;
    size_t from_offset, to_offset, size;
};

struct FillSvm {
    const ModelPointer *to;
    Bytes pattern;
    size_t offset, size;
};

using MemoryCommand = std::variant<CopyBuffer, CopyBufferRect, FillBuffer, CopyImage, CopyImageToBuffer,
                                   CopyBufferToImage, FillImage, CopySvm, FillSvm>;

/// The last three arguments of an enqueue.
struct Events {
    std::span<const cl_event> wait_for{};
    cl_event *event = nullptr;

    cl_uint count() const { return static_cast<cl_uint>(wait_for.size()); }
    const cl_event *list() const { return wait_for.empty() ? nullptr : wait_for.data(); }
};

/// Does to the host copies what the command must do to the objects.
void apply_to_model(const MemoryCommand &command);
/// Makes the clEnqueue call and returns its status. A pattern or a colour is overwritten as soon as the call returns.
cl_int enqueue(cl_command_queue queue, const MemoryCommand &command, const Events &events = {});
/// The call and its arguments, in one line.
std::string describe(const MemoryCommand &command);

} // namespace clconform
