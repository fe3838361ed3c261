#include "request.hpp"

namespace clconform::memory {
namespace {

constexpr size_t kTexelBytes = 4;
/// Enough that a driver which accepts a bad request stays within the case's own memory.
constexpr size_t kHostBytes = 1024, kRoomBefore = 4096;

cl_int map_buffer(Request &r)
{
    cl_int status = kStatusUnset;
    r.mapped = clEnqueueMapBuffer(r.queue, r.from.memory, CL_TRUE, r.map_flags, r.from.offset(), r.region[0], 0,
                                  nullptr, r.event.out(), &status);
    return status;
}

cl_int map_image(Request &r)
{
    cl_int status = kStatusUnset;
    Pitches pitches;
    r.mapped = clEnqueueMapImage(r.queue, r.from.memory, CL_TRUE, r.map_flags, r.from.origin(), r.region_or_null(),
                                 r.takes_row_pitch ? &pitches.row : nullptr,
                                 r.takes_slice_pitch ? &pitches.slice : nullptr, 0, nullptr, r.event.out(), &status);
    return status;
}

// The queue, the arguments in the middle, and an event.
#define COMMAND(function, from, to, ...)                                                                               \
    {#function, from, to, [](Request &r) { return function(r.queue, __VA_ARGS__, 0, nullptr, r.event.out()); }}
#define PITCHES(end) r.end.place.row_pitch, r.end.place.slice_pitch

constexpr Command kCommands[] = {
    COMMAND(clEnqueueReadBuffer, kRange, kHostRange, r.from.memory, CL_TRUE, r.from.offset(), r.region[0],
            r.to.pointer),
    COMMAND(clEnqueueWriteBuffer, kHostRange, kRange, r.to.memory, CL_TRUE, r.to.offset(), r.region[0], r.from.pointer),
    COMMAND(clEnqueueCopyBuffer, kRange, kRange, r.from.memory, r.to.memory, r.from.offset(), r.to.offset(),
            r.region[0]),
    COMMAND(clEnqueueFillBuffer, kPattern, kRange, r.to.memory, r.from.pointer, r.pattern_size, r.to.offset(),
            r.region[0]),
    {"clEnqueueMapBuffer", kRange, kMappedRange, map_buffer},
    COMMAND(clEnqueueReadBufferRect, kBox, kHostBox, r.from.memory, CL_TRUE, r.from.origin(), r.to.origin(),
            r.region_or_null(), PITCHES(from), PITCHES(to), r.to.pointer),
    COMMAND(clEnqueueWriteBufferRect, kHostBox, kBox, r.to.memory, CL_TRUE, r.to.origin(), r.from.origin(),
            r.region_or_null(), PITCHES(to), PITCHES(from), r.from.pointer),
    COMMAND(clEnqueueCopyBufferRect, kBox, kBox, r.from.memory, r.to.memory, r.from.origin(), r.to.origin(),
            r.region_or_null(), PITCHES(from), PITCHES(to)),
    COMMAND(clEnqueueReadImage, kTexels, kHostTexels, r.from.memory, CL_TRUE, r.from.origin(), r.region_or_null(),
            PITCHES(to), r.to.pointer),
    COMMAND(clEnqueueWriteImage, kHostTexels, kTexels, r.to.memory, CL_TRUE, r.to.origin(), r.region_or_null(),
            PITCHES(from), r.from.pointer),
    COMMAND(clEnqueueCopyImage, kTexels, kTexels, r.from.memory, r.to.memory, r.from.origin(), r.to.origin(),
            r.region_or_null()),
    COMMAND(clEnqueueFillImage, kColor, kTexels, r.to.memory, r.from.pointer, r.to.origin(), r.region_or_null()),
    {"clEnqueueMapImage", kTexels, kMappedTexels, map_image},
    COMMAND(clEnqueueCopyImageToBuffer, kTexels, kRange, r.from.memory, r.to.memory, r.from.origin(),
            r.region_or_null(), r.to.offset()),
    COMMAND(clEnqueueCopyBufferToImage, kRange, kTexels, r.from.memory, r.to.memory, r.from.offset(), r.to.origin(),
            r.region_or_null()),
};

#undef COMMAND
#undef PITCHES

} // namespace

std::span<const Command> commands() { return kCommands; }

Request::Request(Test &t, MemoryModel &model, const Command &command, const ImageType &type)
    : t(t), model(model), command(command), shape(type.shape({8, 6, 4})), queue(model.queue())
{
    region = command.has(kTexels) ? type.shape({4, 3, 2}).extent : command.has(kBox) ? Size3{8, 3, 2} : Size3{64, 1, 1};
    unit = command.has(kTexels) ? kTexelBytes : command.has(kPattern) ? pattern_size : 1;
    from = end_of(command.from);
    to = end_of(command.to);
}

End Request::end_of(Kind kind)
{
    End end;
    if ((kind & kAnyBuffer) != 0)
        end.memory = model.unaligned_buffer(kBufferBytes, kRoomBefore, CL_MEM_USE_HOST_PTR);
    else if (kind == kTexels)
        end.memory = model.image(shape, {});
    else if (kind == kColor)
        end.pointer = t.keep(std::array<cl_float, 4>{}).data();
    else
        end.pointer = model.host(kHostBytes).address;

    if (kind == kRange)
        end.place.origin[0] = kBufferBytes - volume(region) * (command.has(kTexels) ? kTexelBytes : 1);
    else if (kind == kBox || kind == kHostBox)
        end.place = {region, kRowPitch, kSlicePitch};
    else if (kind == kTexels)
        for (size_t axis = 0; axis < region.size(); ++axis)
            end.place.origin[axis] = shape.extent[axis] - region[axis];
    return end;
}

void Request::carry_out()
{
    check_status(enqueue(), fmt::format("a valid {}", command.name));
    if (mapped != nullptr)
        CL_CHECK(clEnqueueUnmapMemObject(queue, from.memory, mapped, 0, nullptr, nullptr));
    CL_CHECK(clFinish(queue));
}

void Request::expect_refused(const Errors &errors)
{
    const std::string call =
        fmt::format("{} of {} from {} to {}", command.name, to_text(region), from.place.text(), to.place.text());
    const cl_int status = enqueue();
    // An accepted command has done no one knows what.
    if (!t.expect_rejected(call, mapped, status, errors))
        return;
    t.expect(event.disown() == nullptr, "{} was refused, but gave an event", call);
    model.check();
}

} // namespace clconform::memory
