// Mappings that live beside other mappings and commands, and the errors of an unmap.

#include "harness/claims.hpp"
#include "harness/limits.hpp"
#include "harness/memory_objects.hpp"
#include "routes.hpp"

#include <algorithm>

namespace clconform::memory {
namespace {

constexpr auto kSpec = "api:accessing-mapped-regions api:clEnqueueMapBuffer api:clEnqueueMapImage";
constexpr size_t kTexel = 4, kBytes = 1024;
constexpr Backing kBackings[] = {kOnDevice, kAllocHost, kUseHost};

/// A buffer, or an RGBA8 image of one row, as a line of bytes.
struct Line {
    cl_mem memory;
    bool is_image = false;
    /// Where the bytes that it shares with another begin.
    size_t start = 0;

    void *try_map(Test &t, cl_map_flags flags, size_t offset, size_t size, cl_int *status) const
    {
        if (!is_image)
            return clEnqueueMapBuffer(t.queue(), memory, CL_TRUE, flags, start + offset, size, 0, nullptr, nullptr,
                                      status);
        const Size3 origin{offset / kTexel}, region{size / kTexel, 1, 1};
        size_t pitch = 0;
        return clEnqueueMapImage(t.queue(), memory, CL_TRUE, flags, origin.data(), region.data(), &pitch, nullptr, 0,
                                 nullptr, nullptr, status);
    }

    std::byte *map(Test &t, cl_map_flags flags, size_t offset = 0, size_t size = kBytes) const
    {
        return static_cast<std::byte *>(CL_RESULT(try_map, t, flags, offset, size));
    }

    void unmap(Test &t, void *mapped) const
    {
        CL_CHECK(clEnqueueUnmapMemObject(t.queue(), memory, mapped, 0, nullptr, nullptr));
        CL_CHECK(clFinish(t.queue()));
    }
};

/// Two objects, or one twice, that hold the same kBytes bytes.
struct Twins {
    Line first, second;
    std::span<std::byte> expected;
};

struct Relation {
    const char *name;
    Twins (*create)(Test &, MemoryModel &);
    Needs needs{};
};

Twins one_buffer(Test &, MemoryModel &model)
{
    const ModelBuffer &buffer = model.buffer(kBytes);
    return {{buffer}, {buffer}, buffer.expected};
}

Twins one_image(Test &, MemoryModel &model)
{
    const ModelImage &image = model.image({CL_MEM_OBJECT_IMAGE2D, {kBytes / kTexel, 1, 1}}, {});
    return {{image, true}, {image, true}, image.expected};
}

Twins parent_and_child(Test &t, MemoryModel &model)
{
    const size_t origin = base_alignment(t.device());
    const ModelBuffer &parent = model.buffer(origin + kBytes), &child = model.sub_buffer(parent, origin, kBytes);
    return {{parent, false, origin}, {child}, child.expected};
}

Twins siblings(Test &t, MemoryModel &model)
{
    const size_t origin = base_alignment(t.device());
    const ModelBuffer &parent = model.buffer(origin + kBytes), &child = model.sub_buffer(parent, origin, kBytes);
    return {{model.sub_buffer(parent, 0, parent.size()), false, origin}, {child}, child.expected};
}

Twins buffer_and_image(Test &, MemoryModel &model)
{
    const ModelBuffer &buffer = model.buffer(kBytes);
    return {{buffer},
            {model.image_over(buffer, {CL_MEM_OBJECT_IMAGE1D_BUFFER, {kBytes / kTexel, 1, 1}}, {}), true},
            buffer.expected};
}

const Relation kRelations[] = {
    {"buffer", one_buffer},
    {"image", one_image, {needs::images()}},
    {"parent_and_child", parent_and_child},
    {"siblings", siblings},
    {"buffer_and_image", buffer_and_image, {needs::images()}},
};

void overwrite(Test &t, std::byte *mapped, std::span<std::byte> expected)
{
    t.random().fill(expected);
    std::ranges::copy(expected, mapped);
}

REGISTER_TEST_OVER(maps_side_by_side, relation, kRelations, .spec = kSpec,
                   .rule = "Bytes may be mapped any number of times for reading, and regions that only touch may be "
                           "mapped at once for writing, through whichever objects hold them.")
{
    constexpr size_t kHalf = kBytes / 2;
    MemoryModel model(t);
    const auto [first, second, expected] = relation.create(t, model);
    std::byte *const low = first.map(t, CL_MAP_WRITE, 0, kHalf), *const high =
                                                                     second.map(t, CL_MAP_WRITE, kHalf, kHalf);
    // Writing at once through two objects that share bytes is undefined, whichever bytes are written.
    if (first.memory == second.memory)
        overwrite(t, low, expected.first(kHalf));
    overwrite(t, high, expected.last(kHalf));
    first.unmap(t, low);
    second.unmap(t, high);

    std::byte *const once = first.map(t, CL_MAP_READ), *const twice = second.map(t, CL_MAP_READ);
    t.expect_bytes("the first mapping", {once, kBytes}, expected);
    first.unmap(t, once);
    t.expect_bytes("the second mapping, after the first is gone", {twice, kBytes}, expected);
    second.unmap(t, twice);
    model.check();
}

REGISTER_TEST_OVER(maps_overlap_for_writing, relation, kRelations, .spec = kSpec,
                   .rule = "A map for writing of bytes that are already mapped for writing gives NULL and "
                           "CL_INVALID_OPERATION, until those are unmapped.",
                   // OpenCL 1.2 leaves it undefined.
                   .needs = {needs::version(2, 0)})
{
    constexpr size_t kOffset = 256, kSize = 256;
    constexpr std::pair<size_t, size_t> kClashes[] = {
        {kOffset, kSize}, {0, kOffset + kTexel}, {kOffset + kSize - kTexel, kSize}, {0, kBytes}, {kOffset + 64, 64}};
    MemoryModel model(t);
    const auto [first, second, expected] = relation.create(t, model);
    for (const auto &[held_flags, flags] : combine(std::array{CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION},
                                                   std::array{CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION})) {
        std::byte *const held = first.map(t, held_flags, kOffset, kSize);
        overwrite(t, held, expected.subspan(kOffset, kSize));
        for (const auto &[offset, size] : kClashes) {
            cl_int status = kStatusUnset;
            const void *const mapped = second.try_map(t, flags, offset, size, &status);
            if (!t.expect_rejected(
                    fmt::format("a map of {} bytes at {}, with {} at {} mapped,", size, offset, kSize, kOffset), mapped,
                    status, {CL_INVALID_OPERATION}))
                return;
        }
        first.unmap(t, held);
        second.unmap(t, second.map(t, CL_MAP_WRITE));
        model.check();
    }
}

REGISTER_TEST_OVER(read_while_mapped, reader, routes(), .spec = kSpec,
                   .rule = "Kernels and commands may read a buffer while it is mapped for reading.")
{
    const Carrier carrier(t);
    for (const Backing &backing : kBackings) {
        MemoryModel model(t);
        const ModelBuffer &buffer = backing.buffer(t, model, kBytes);
        carrier.scramble(route("copy"), whole(buffer));
        const Line line{buffer};
        std::byte *const mapped = line.map(t, CL_MAP_READ, 128, 512);
        carrier.expect_contents(reader, whole(buffer));
        t.expect_bytes("the mapping", {mapped, 512}, buffer.expected.subspan(128, 512));
        line.unmap(t, mapped);
        model.check();
    }
}

REGISTER_TEST_OVER(mapping_as_host_memory, backing, kBackings, .spec = kSpec,
                   .rule = "A mapped pointer may be the host memory of a read from, or a write to, another object.")
{
    MemoryModel model(t);
    const ModelBuffer &from = model.buffer(kBytes), &stage = backing.buffer(t, model, kBytes),
                      &to = model.buffer(kBytes);
    const Line line{stage};
    std::byte *mapped = line.map(t, CL_MAP_WRITE, 8, 500);
    CL_CHECK(clEnqueueReadBuffer(t.queue(), from, CL_FALSE, 100, 500, mapped, 0, nullptr, nullptr));
    line.unmap(t, mapped);
    model.apply(CopyBuffer{&from, &stage, 100, 8, 500});
    mapped = line.map(t, CL_MAP_READ, 4, 700);
    CL_CHECK(clEnqueueWriteBuffer(t.queue(), to, CL_FALSE, 30, 700, mapped, 0, nullptr, nullptr));
    line.unmap(t, mapped);
    model.apply(CopyBuffer{&stage, &to, 4, 30, 700});
    model.check();
}

REGISTER_TEST_OVER(unmap_in_another_queue, backing, kBackings, .spec = "api:clEnqueueUnmapMemObject",
                   .rule = "A mapping belongs to its object, so any queue of the context may unmap it.")
{
    cl_command_queue other = t.new_queue();
    MemoryModel model(t, t.context(), other);
    const ModelBuffer &buffer = backing.buffer(t, model, kBytes);
    std::byte *const mapped = Line{buffer}.map(t, CL_MAP_WRITE, 100, 300);
    overwrite(t, mapped, buffer.expected.subspan(100, 300));
    CL_CHECK(clEnqueueUnmapMemObject(other, buffer, mapped, 0, nullptr, nullptr));
    model.check();
}

REGISTER_TEST(transfer_in_place, .spec = "api:clEnqueueReadBufferRect",
              .rule = "A read into a buffer's own host pointer brings that memory up to date, and a write from it "
                      "brings the buffer up to date.")
{
    const Carrier carrier(t);
    MemoryModel model(t);
    const ModelBuffer &buffer = model.buffer(kBytes, CL_MEM_USE_HOST_PTR);
    for (const Route &way : {route("transfer"), route("transfer_rect")}) {
        carrier.scramble(route("kernel"), whole(buffer));
        CL_CHECK(clFinish(t.queue()));
        // The rectangle's two origins must be equal, so it starts at the buffer's start.
        const bool is_rect = way.name == std::string_view("transfer_rect");
        const size_t offset = is_rect ? 0 : 256;
        const std::span<std::byte> host = buffer.host.subspan(offset, 512),
                                   expected = buffer.expected.subspan(offset, 512);
        way.move(carrier, buffer, offset, host, false);
        t.expect_bytes(fmt::format("the host's memory after a {}", way.name), host, expected);
        overwrite(t, host.data(), expected);
        way.move(carrier, buffer, offset, host, true);
        CL_CHECK(clFinish(t.queue()));
        carrier.expect_contents(route("kernel"), whole(buffer));
    }
    model.check();
}

struct Unmap {
    Line line;
    cl_mem memory;
    std::byte *pointer;
};

void give_other_mapping(Unmap &u, Test &t)
{
    MemoryModel model(t);
    u.memory = (u.line.is_image ? one_image : one_buffer)(t, model).first.memory;
}

void give_old_mapping(Unmap &u, Test &t)
{
    u.pointer = u.line.map(t, CL_MAP_READ, 768, 128);
    u.line.unmap(t, u.pointer);
}

const Misuse<Unmap> kUnmapMisuses[] = {
    {"null_object", {CL_INVALID_MEM_OBJECT}, [](Unmap &u, Test &) { u.memory = nullptr; }},
    {"pipe",
     {CL_INVALID_MEM_OBJECT, CL_INVALID_VALUE},
     [](Unmap &u, Test &t) { u.memory = create_pipe(t); },
     {needs::pipes()}},
    {"null_pointer", {CL_INVALID_VALUE}, [](Unmap &u, Test &) { u.pointer = nullptr; }},
    {"plain_pointer", {CL_INVALID_VALUE}, [](Unmap &u, Test &t) { u.pointer = t.host_memory(kBytes).data(); }},
    {"inner_pointer", {CL_INVALID_VALUE}, [](Unmap &u, Test &) { u.pointer += 64; }},
    {"other_object", {CL_INVALID_VALUE}, give_other_mapping},
    {"unmapped_already", {CL_INVALID_VALUE}, give_old_mapping},
};

REGISTER_TEST_OVER(unmap_rejects, row, combine(std::span(kRelations).first(2), kUnmapMisuses),
                   .spec = "api:clEnqueueUnmapMemObject",
                   .rule = "An unmap of anything but a present mapping of that object gives the listed error, and "
                           "leaves the mappings as they were.")
{
    const auto &[relation, misuse] = row;
    MemoryModel model(t);
    const auto [line, same, expected] = relation.create(t, model);
    std::byte *const mapped = line.map(t, CL_MAP_WRITE, 128, 256);
    Unmap unmap{line, line.memory, mapped};
    misuse.spoil(unmap, t);
    if (!CL_EXPECT(t, clEnqueueUnmapMemObject(model.queue(), unmap.memory, unmap.pointer, 0, nullptr, nullptr),
                   misuse.errors))
        return;
    overwrite(t, mapped, expected.subspan(128, 256));
    line.unmap(t, mapped);
    model.check();
}

} // namespace
} // namespace clconform::memory
