#include "harness/memory_commands.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace clconform {
namespace {

void copy_range(const ModelObject &from, size_t from_offset, const ModelObject &to, size_t to_offset, size_t size)
{
    copy_box(from.expected, {{from_offset}}, to.expected, {{to_offset}}, {size, 1, 1});
}

Bytes repeated(const Bytes &pattern, size_t size)
{
    Bytes bytes(size);
    std::copy_n(pattern.begin(), std::min(size, pattern.size()), bytes.begin());
    for (size_t done = pattern.size(); done < size; done *= 2)
        std::copy_n(bytes.begin(), std::min(done, size - done), &bytes[done]);
    return bytes;
}

void fill_range(const ModelObject &to, const Bytes &pattern, size_t offset, size_t size)
{
    copy_box(repeated(pattern, size), {}, to.expected, {{offset}}, {size, 1, 1});
}

struct Applier {
    void operator()(const CopyBuffer &c) const { copy_range(*c.from, c.from_offset, *c.to, c.to_offset, c.size); }
    void operator()(const CopySvm &c) const { copy_range(*c.from, c.from_offset, *c.to, c.to_offset, c.size); }
    void operator()(const FillBuffer &c) const { fill_range(*c.to, c.pattern, c.offset, c.size); }
    void operator()(const FillSvm &c) const { fill_range(*c.to, c.pattern, c.offset, c.size); }
    void operator()(const CopyBufferRect &c) const
    {
        copy_box(c.from->expected, c.from_place, c.to->expected, c.to_place, c.region);
    }
    void operator()(const CopyImage &c) const
    {
        copy_box(c.from->expected, c.from->place(c.from_origin), c.to->expected, c.to->place(c.to_origin),
                 c.to->in_bytes(c.region));
    }
    void operator()(const CopyImageToBuffer &c) const
    {
        copy_box(c.from->expected, c.from->place(c.origin), c.to->expected, {{c.offset}}, c.from->in_bytes(c.region));
    }
    void operator()(const CopyBufferToImage &c) const
    {
        copy_box(c.from->expected, {{c.offset}}, c.to->expected, c.to->place(c.origin), c.to->in_bytes(c.region));
    }
    void operator()(const FillImage &c) const
    {
        const Size3 region = c.to->in_bytes(c.region);
        copy_box(repeated(c.to->format.encode(c.color), volume(region)), {}, c.to->expected, c.to->place(c.origin),
                 region);
    }
};

/// Lends a call a copy of `value`, and then spoils the copy: the application may reuse that memory at once.
cl_int with_borrowed(std::span<const std::byte> value, const auto &call)
{
    Bytes copy(value.begin(), value.end());
    const cl_int status = call(copy.data());
    for (volatile std::byte &byte : copy)
        byte = ~std::byte{byte};
    return status;
}

struct Enqueuer {
    cl_command_queue queue;
    cl_uint count;
    const cl_event *list;
    cl_event *event;

    cl_int operator()(const CopyBuffer &c) const
    {
        return clEnqueueCopyBuffer(queue, *c.from, *c.to, c.from_offset, c.to_offset, c.size, count, list, event);
    }
    cl_int operator()(const CopyBufferRect &c) const
    {
        return clEnqueueCopyBufferRect(queue, *c.from, *c.to, c.from_place.origin.data(), c.to_place.origin.data(),
                                       c.region.data(), c.from_place.row_pitch, c.from_place.slice_pitch,
                                       c.to_place.row_pitch, c.to_place.slice_pitch, count, list, event);
    }
    cl_int operator()(const FillBuffer &c) const
    {
        return with_borrowed(c.pattern, [&](const void *pattern) {
            return clEnqueueFillBuffer(queue, *c.to, pattern, c.pattern.size(), c.offset, c.size, count, list, event);
        });
    }
    cl_int operator()(const CopyImage &c) const
    {
        return clEnqueueCopyImage(queue, *c.from, *c.to, c.from_origin.data(), c.to_origin.data(), c.region.data(),
                                  count, list, event);
    }
    cl_int operator()(const CopyImageToBuffer &c) const
    {
        return clEnqueueCopyImageToBuffer(queue, *c.from, *c.to, c.origin.data(), c.region.data(), c.offset, count,
                                          list, event);
    }
    cl_int operator()(const CopyBufferToImage &c) const
    {
        return clEnqueueCopyBufferToImage(queue, *c.from, *c.to, c.offset, c.origin.data(), c.region.data(), count,
                                          list, event);
    }
    cl_int operator()(const FillImage &c) const
    {
        const auto bits = c.color_bits();
        return with_borrowed(std::as_bytes(std::span(bits)), [&](const void *color) {
            return clEnqueueFillImage(queue, *c.to, color, c.origin.data(), c.region.data(), count, list, event);
        });
    }
    cl_int operator()(const CopySvm &c) const
    {
        return clEnqueueSVMMemcpy(queue, CL_FALSE, c.to->address + c.to_offset, c.from->address + c.from_offset, c.size,
                                  count, list, event);
    }
    cl_int operator()(const FillSvm &c) const
    {
        return with_borrowed(c.pattern, [&](const void *pattern) {
            return clEnqueueSVMMemFill(queue, c.to->address + c.offset, pattern, c.pattern.size(), c.size, count, list,
                                       event);
        });
    }
};

struct Describer {
    static std::string copy(std::string_view call, const auto &c)
    {
        return fmt::format("{}: {} bytes from {} at {} to {} at {}", call, c.size, c.from->name, c.from_offset,
                           c.to->name, c.to_offset);
    }
    static std::string fill(std::string_view call, const auto &c)
    {
        return fmt::format("{}: {} bytes of {} at {}, with a pattern of {}", call, c.size, c.to->name, c.offset,
                           c.pattern.size());
    }

    std::string operator()(const CopyBuffer &c) const { return copy("CopyBuffer", c); }
    std::string operator()(const CopySvm &c) const { return copy("SVMMemcpy", c); }
    std::string operator()(const FillBuffer &c) const { return fill("FillBuffer", c); }
    std::string operator()(const FillSvm &c) const { return fill("SVMMemFill", c); }
    std::string operator()(const CopyBufferRect &c) const
    {
        return fmt::format("CopyBufferRect: {} from {} at {} to {} at {}", to_text(c.region), c.from->name,
                           c.from_place.text(), c.to->name, c.to_place.text());
    }
    std::string operator()(const CopyImage &c) const
    {
        return fmt::format("CopyImage: {} from {} at {} to {} at {}", to_text(c.region), c.from->name,
                           to_text(c.from_origin), c.to->name, to_text(c.to_origin));
    }
    std::string operator()(const CopyImageToBuffer &c) const
    {
        return fmt::format("CopyImageToBuffer: {} from {} at {} to {} at {}", to_text(c.region), c.from->name,
                           to_text(c.origin), c.to->name, c.offset);
    }
    std::string operator()(const CopyBufferToImage &c) const
    {
        return fmt::format("CopyBufferToImage: {} from {} at {} to {} at {}", to_text(c.region), c.from->name, c.offset,
                           c.to->name, to_text(c.origin));
    }
    std::string operator()(const FillImage &c) const
    {
        return fmt::format("FillImage: {} of {} at {}, with ({}, {}, {}, {})", to_text(c.region), c.to->name,
                           to_text(c.origin), c.color[0], c.color[1], c.color[2], c.color[3]);
    }
};

} // namespace

size_t Placement::offset(const Size3 &region, size_t row, size_t slice) const
{
    const size_t row_step = row_pitch != 0 ? row_pitch : region[0];
    const size_t slice_step = slice_pitch != 0 ? slice_pitch : row_step * region[1];
    return origin[0] + (origin[1] + row) * row_step + (origin[2] + slice) * slice_step;
}

std::string Placement::text() const
{
    return fmt::format("{} (pitches {}, {})", to_text(origin), row_pitch, slice_pitch);
}

Placement Pitches::placement(const ImageShape &shape) const
{
    if (shape.type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
        return {{}, slice != 0 ? slice : row};
    return {{}, row, slice};
}

void copy_box(std::span<const std::byte> from, const Placement &from_place, std::span<std::byte> to,
              const Placement &to_place, const Size3 &region)
{
    if (from_place.end(region) > from.size() || to_place.end(region) > to.size())
        throw std::out_of_range("a modelled command reaches outside its object");
    for (size_t slice = 0; slice < region[2]; ++slice)
        for (size_t row = 0; row < region[1]; ++row)
            std::copy_n(from.data() + from_place.offset(region, row, slice), region[0],
                        to.data() + to_place.offset(region, row, slice));
}

Placement ModelImage::place(const Size3 &origin) const
{
    const size_t row_pitch = in_bytes(shape.extent)[0];
    return {in_bytes(origin), row_pitch, row_pitch * shape.extent[1]};
}

std::span<std::byte> ModelImage::texel(const Size3 &at) const
{
    return expected.subspan(place(at).offset({}), format.element_size());
}

void apply_to_model(const MemoryCommand &command) { std::visit(Applier{}, command); }

cl_int enqueue(cl_command_queue queue, const MemoryCommand &command, const Events &events)
{
    return std::visit(Enqueuer{queue, events.count(), events.list(), events.event}, command);
}

std::string describe(const MemoryCommand &command) { return std::visit(Describer{}, command); }

} // namespace clconform
