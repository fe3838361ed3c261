#include "harness/memory_bench.hpp"

#include "harness/hold.hpp"
#include "harness/memory_samples.hpp"

#include <algorithm>

namespace clconform::memory {
namespace {

/// On each side of the host memory of a transfer.
constexpr size_t kHostGuardBytes = 64;

/// In the order of MemoryCommand's alternatives.
constexpr cl_command_type kCommandTypes[std::variant_size_v<MemoryCommand>] = {
    CL_COMMAND_COPY_BUFFER, CL_COMMAND_COPY_BUFFER_RECT,     CL_COMMAND_FILL_BUFFER,
    CL_COMMAND_COPY_IMAGE,  CL_COMMAND_COPY_IMAGE_TO_BUFFER, CL_COMMAND_COPY_BUFFER_TO_IMAGE,
    CL_COMMAND_FILL_IMAGE,  CL_COMMAND_SVM_MEMCPY,           CL_COMMAND_SVM_MEMFILL,
};

const char *verb(bool is_write) { return is_write ? "Write" : "Read"; }

Bytes packed(std::span<const std::byte> memory, const Placement &place, const Size3 &region)
{
    Bytes bytes(volume(region));
    copy_box(memory, place, bytes, {}, region);
    return bytes;
}

/// Whether a map of a region, whose width is in bytes, can have these pitches.
bool are_possible(const Pitches &pitches, const ImageShape &shape, const Size3 &region)
{
    if (shape.type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
        return pitches.slice >= region[0];
    // A 1D image has no second row for its row pitch to lead to.
    if (image_type(shape.type).coordinates > 1 && pitches.row < region[0])
        return false;
    return !shape.has_slices() || pitches.slice >= pitches.row * region[1];
}

} // namespace

Bench::Pace Bench::any_pace()
{
    constexpr Pace kPaces[] = {Pace::blocking, Pace::event, Pace::unwatched, Pace::unwatched};
    return random.pick(kPaces);
}

void Bench::hold_next_behind(const MemoryCommand &earlier)
{
    other_queue_ = t.new_queue();
    gate_ = &t.gate();
    CL_CHECK(enqueue(other_queue_, earlier, {{gate_->address(), 1}, earlier_.out()}));
    model.apply(earlier);
}

void Bench::release_hold(const Call &call, cl_event held)
{
    expect_held(t, {{call.text, held}});
    std::exchange(gate_, nullptr)->open();
    // Only now, since a flush may block. In this order a command that ignored its wait list runs first.
    CL_CHECK(clFlush(model.queue()));
    CL_CHECK(clFlush(other_queue_));
}

Bench::State Bench::submit(const Call &call, Pace pace, void *host)
{
    const bool is_held = gate_ != nullptr;
    pace = is_held || checks_types_ ? Pace::event : pace;
    Event event;
    const Events events{{earlier_.address(), is_held ? 1U : 0U}, pace == Pace::event ? event.out() : nullptr};
    const cl_int status = call.enqueue(pace == Pace::blocking, host, events);
    if (!refusals_.empty()) {
        t.expect_status(call.text, status, refusals_);
        return State::refused;
    }
    check_status(status, call.text);
    model.log((pace == Pace::blocking ? "blocking " : "") + call.text);
    if (pace != Pace::event)
        return pace == Pace::blocking ? State::complete : State::queued;

    if (is_held)
        release_hold(call, event);
    CL_CHECK(clWaitForEvents(1, event.address()));
    t.expect_equal("the status after the wait for " + call.text, status_of(event), CL_COMPLETE);
    if (checks_types_)
        t.expect_equal("the command type of " + call.text,
                       CL_QUERY(cl_command_type, clGetEventInfo, event, CL_EVENT_COMMAND_TYPE), call.type);
    return State::complete;
}

void Bench::run(const MemoryCommand &command)
{
    const Call call{describe(command), kCommandTypes[command.index()],
                    [&](cl_bool, void *, const Events &events) { return enqueue(model.queue(), command, events); }};
    if (submit(call, any_pace() == Pace::event ? Pace::event : Pace::unwatched) != State::refused)
        apply_to_model(command);
}

void Bench::transfer(bool is_write, const Box &box, const Call &call)
{
    // Whole rows and slices, in case a driver takes the padding after the last to be there.
    const size_t size = std::max(box.host_place.offset(box.region, 0, box.region[2]), box.host_place.end(box.region));
    const size_t start = kHostGuardBytes + (random.coin() ? 0 : random.below(kHostGuardBytes));
    const std::span<std::byte> actual = t.host_memory(start + size + kHostGuardBytes, kHostGuardBytes);
    HostBlock block{fmt::format("the host memory (given from byte {}) of {}", start, call.text), actual,
                    Bytes(actual.begin(), actual.end())};

    const State state = submit(call, any_pace(), &actual[start]);
    const std::span<std::byte> host = std::span(block.expected).subspan(start);
    if (state != State::refused && is_write)
        copy_box(host, box.host_place, box.object.expected, box.place, box.region);
    else if (state != State::refused)
        copy_box(box.object.expected, box.place, host, box.host_place, box.region);
    if (state != State::complete)
        return unjudged_.push_back(std::move(block));

    t.expect_bytes(block.text, actual, block.expected);
    // The memory is the application's again.
    std::ranges::fill(actual, std::byte{0xDD});
}

void Bench::transfer_range(bool is_write, const ModelBuffer &buffer)
{
    const size_t size = sample_length(random, buffer.size()), offset = sample_offset(random, buffer.size(), size);
    const auto call = [&](cl_bool blocking, void *host, const Events &e) {
        const auto with = [&](auto *function) {
            return function(model.queue(), buffer, blocking, offset, size, host, e.count(), e.list(), e.event);
        };
        return is_write ? with(clEnqueueWriteBuffer) : with(clEnqueueReadBuffer);
    };
    const std::string text = fmt::format("{}Buffer: {} bytes of {} at {}", verb(is_write), size, buffer.name, offset);
    transfer(is_write, {buffer, {{offset}}, {}, {size, 1, 1}},
             {text, cl_command_type(is_write ? CL_COMMAND_WRITE_BUFFER : CL_COMMAND_READ_BUFFER), call});
}

void Bench::transfer_rect(bool is_write, const ModelBuffer &buffer)
{
    const Size3 region = sample_box(random, buffer.size());
    const Placement place = sample_placement(random, buffer.size(), region);
    const Placement host_place = sample_placement(random, 8 * volume(region) + 64, region);
    const auto call = [&](cl_bool blocking, void *host, const Events &e) {
        const auto with = [&](auto *function) {
            return function(model.queue(), buffer, blocking, place.origin.data(), host_place.origin.data(),
                            region.data(), place.row_pitch, place.slice_pitch, host_place.row_pitch,
                            host_place.slice_pitch, host, e.count(), e.list(), e.event);
        };
        return is_write ? with(clEnqueueWriteBufferRect) : with(clEnqueueReadBufferRect);
    };
    const std::string text = fmt::format("{}BufferRect: {} of {} at {}, on the host at {}", verb(is_write),
                                         to_text(region), buffer.name, place.text(), host_place.text());
    transfer(is_write, {buffer, place, host_place, region},
             {text, cl_command_type(is_write ? CL_COMMAND_WRITE_BUFFER_RECT : CL_COMMAND_READ_BUFFER_RECT), call});
}

void Bench::transfer_image(bool is_write, const ModelImage &image)
{
    const Size3 region = sample_region(random, image.shape.extent);
    const Size3 origin = sample_origin(random, image.shape.extent, region);
    const Pitches pitches = sample_pitches(random, {image.shape.type, region}, image.format);
    const auto call = [&](cl_bool blocking, void *host, const Events &e) {
        const auto with = [&](auto *function) {
            return function(model.queue(), image, blocking, origin.data(), region.data(), pitches.row, pitches.slice,
                            host, e.count(), e.list(), e.event);
        };
        return is_write ? with(clEnqueueWriteImage) : with(clEnqueueReadImage);
    };
    const std::string text = fmt::format("{}Image: {} of {} at {}, with host pitches {}, {}", verb(is_write),
                                         to_text(region), image.name, to_text(origin), pitches.row, pitches.slice);
    transfer(is_write, {image, image.place(origin), pitches.placement(image.shape), image.in_bytes(region)},
             {text, cl_command_type(is_write ? CL_COMMAND_WRITE_IMAGE : CL_COMMAND_READ_IMAGE), call});
}

void Bench::read(const ModelBuffer &buffer) { transfer_range(false, buffer); }
void Bench::write(const ModelBuffer &buffer) { transfer_range(true, buffer); }
void Bench::read_rect(const ModelBuffer &buffer) { transfer_rect(false, buffer); }
void Bench::write_rect(const ModelBuffer &buffer) { transfer_rect(true, buffer); }
void Bench::read(const ModelImage &image) { transfer_image(false, image); }
void Bench::write(const ModelImage &image) { transfer_image(true, image); }

/// Returns whether there is a mapping to use.
bool Bench::submit_map(const Call &call, void *const &mapped)
{
    const bool is_refused = submit(call, random.coin() ? Pace::blocking : Pace::event) == State::refused;
    t.expect((mapped == nullptr) == is_refused, "{} returned {}", call.text, mapped);
    return !is_refused && mapped != nullptr;
}

void Bench::use_map(const Box &box, cl_map_flags flags, void *mapped)
{
    const std::span<std::byte> view(static_cast<std::byte *>(mapped), box.host_place.end(box.region));
    const bool invalidates = flags == CL_MAP_WRITE_INVALIDATE_REGION;
    if (!invalidates)
        t.expect_bytes(fmt::format("the mapped {} bytes of {}", to_text(box.region), box.object.name),
                       packed(view, box.host_place, box.region), packed(box.object.expected, box.place, box.region));
    if (flags != CL_MAP_READ) {
        // What a plain map for writing leaves alone must keep its value.
        const Size3 part = invalidates ? box.region : sample_region(random, box.region);
        const Bytes fresh = random.bytes(volume(part));
        copy_box(fresh, {}, view, box.host_place, part);
        copy_box(fresh, {}, box.object.expected, box.place, part);
    }
    const auto unmap = [&](cl_bool, void *, const Events &e) {
        return clEnqueueUnmapMemObject(model.queue(), box.object, mapped, e.count(), e.list(), e.event);
    };
    submit({"UnmapMemObject", CL_COMMAND_UNMAP_MEM_OBJECT, unmap}, random.coin() ? Pace::event : Pace::unwatched);
}

void Bench::map(const ModelBuffer &buffer, cl_map_flags flags)
{
    const size_t size = sample_length(random, buffer.size()), offset = sample_offset(random, buffer.size(), size);
    void *mapped = nullptr;
    const auto call = [&](cl_bool blocking, void *, const Events &e) {
        cl_int status = kStatusUnset;
        mapped = clEnqueueMapBuffer(model.queue(), buffer, blocking, flags, offset, size, e.count(), e.list(), e.event,
                                    &status);
        return status;
    };
    const std::string text = fmt::format("MapBuffer: {} bytes of {} at {}, flags {}", size, buffer.name, offset, flags);
    if (!submit_map({text, CL_COMMAND_MAP_BUFFER, call}, mapped))
        return;
    if (!buffer.host.empty())
        t.expect_equal<void *>("the pointer into the host's memory from " + text, mapped, &buffer.host[offset]);
    use_map({buffer, {{offset}}, {}, {size, 1, 1}}, flags, mapped);
}

void Bench::map(const ModelImage &image, cl_map_flags flags)
{
    const Size3 region = sample_region(random, image.shape.extent), bytes = image.in_bytes(region);
    const Size3 origin = sample_origin(random, image.shape.extent, region);
    Pitches pitches;
    void *mapped = nullptr;
    const auto call = [&](cl_bool blocking, void *, const Events &e) {
        cl_int status = kStatusUnset;
        mapped = clEnqueueMapImage(model.queue(), image, blocking, flags, origin.data(), region.data(), &pitches.row,
                                   image.shape.has_slices() ? &pitches.slice : nullptr, e.count(), e.list(), e.event,
                                   &status);
        return status;
    };
    const std::string text =
        fmt::format("MapImage: {} of {} at {}, flags {}", to_text(region), image.name, to_text(origin), flags);
    if (!submit_map({text, CL_COMMAND_MAP_IMAGE, call}, mapped))
        return;

    if (!are_possible(pitches, image.shape, bytes))
        throw Failure(fmt::format("{} gave row pitch {} and slice pitch {}", text, pitches.row, pitches.slice));
    const Box box{image, image.place(origin), pitches.placement(image.shape), bytes};
    if (!image.host.empty()) {
        // The latest contents must be in the application's memory, so the mapping is that memory in its own layout.
        Placement in_host = image.host_pitches.placement(image.shape);
        in_host.origin = image.in_bytes(origin);
        const Size3 whole = image.in_bytes(image.shape.extent);
        t.expect_equal<void *>("the last mapped row of " + text,
                               static_cast<std::byte *>(mapped) +
                                   box.host_place.offset(bytes, region[1] - 1, region[2] - 1),
                               &image.host[in_host.offset(whole, region[1] - 1, region[2] - 1)]);
    }
    use_map(box, flags, mapped);
}

bool Bench::check(Where where)
{
    model.check(where);
    for (const HostBlock &block : std::exchange(unjudged_, {}))
        t.expect_bytes(block.text, block.actual, block.expected, where);
    return !t.has_failed();
}

} // namespace clconform::memory
