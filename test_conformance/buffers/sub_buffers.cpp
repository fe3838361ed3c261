// Sub-buffers as views of their parent's bytes.

#include "harness/device_sets.hpp"
#include "harness/limits.hpp"
#include "harness/memory_objects.hpp"
#include "harness/memory_samples.hpp"
#include "harness/obituaries.hpp"
#include "routes.hpp"

#include <algorithm>

namespace clconform::memory {
namespace {

constexpr auto kSpec = "api:clCreateSubBuffer api:clReleaseMemObject";
constexpr Backing kParents[] = {kOnDevice, kAllocHost, kCopyHost, kUseHost};
constexpr size_t kParts = 6, kPiece = 128;

/// Carriers in one context, which take turns. Each waits for the one before.
struct Crew {
    /// One, in the case's own queue.
    explicit Crew(Test &t) : t(t), carriers{Carrier(t)}, model(t), step(std::max(base_alignment(t.device()), kPiece)) {}

    /// One on each device.
    Crew(Test &t, const std::vector<Device> &devices, cl_context context)
        : t(t), model(t, context, t.new_queue(0, context, &devices.front()))
    {
        for (const Device &device : devices) {
            cl_kernel kernel = t.keep(create_kernel(build_program(context, device, kCarryKernel), "entry"));
            carriers.emplace_back(t, t.new_queue(0, context, &device), [kernel] { return kernel; });
            step = std::max(step, base_alignment(device));
        }
    }

    const Carrier &next()
    {
        if (carriers.size() > 1)
            finish();
        turn = t.random().below(carriers.size());
        return carriers[turn];
    }

    void finish() { CL_CHECK(clFinish(carriers[turn].queue)); }

    bool check(Where where = Where::current())
    {
        finish();
        return model.check(where) && !t.has_failed();
    }

    Test &t;
    std::vector<Carrier> carriers;
    MemoryModel model;
    /// An origin that suits every device is a multiple of this.
    size_t step = kPiece;
    size_t turn = 0;
};

Stretch sample_stretch(Random &random, const ModelBuffer &view)
{
    const size_t room = view.size() / kPiece, pieces = sample_length(random, std::min<size_t>(room, 64));
    const size_t offset = sample_offset(random, room, pieces) * kPiece;
    return {view, offset, view.expected.subspan(offset, pieces * kPiece)};
}

/// Writes through one view and reads through another, over and over, without a check of the whole in between.
void check_views(Crew &crew, const Route &route, bool do_overlap)
{
    Random &random = crew.t.random();
    const std::vector<Route> others{route, memory::route("transfer"), memory::route("kernel")};
    for (const Backing &backing : kParents) {
        std::vector views{&crew.model.buffer(kParts * crew.step, backing.flags)};
        for (size_t i = 0; i < kParts - 1; ++i) {
            const size_t steps = do_overlap ? sample_length(random, kParts) : 1;
            const size_t first = do_overlap ? sample_offset(random, kParts, steps) : i;
            views.push_back(&crew.model.sub_buffer(*views.front(), first * crew.step, steps * crew.step));
        }
        for (size_t round = 0; round < crew.t.by_level<size_t>(8, 32, 1000) && !crew.t.has_failed(); ++round) {
            const bool writes = random.coin();
            const Route &other = random.pick(others);
            crew.next().scramble(writes ? route : other, sample_stretch(random, *random.pick(views)));
            crew.next().expect_contents(writes ? other : route, sample_stretch(random, *random.pick(views)));
        }
        if (!crew.check())
            return;
    }
}

/// Without a host pointer it is left blank, so that nothing but its parts ever gives it contents.
const ModelBuffer &create_parent(Crew &crew, cl_mem_flags flags)
{
    const size_t size = kParts * crew.step;
    if ((flags & kTakesHostPointer) != 0)
        return crew.model.buffer(size, flags);
    cl_mem blank = crew.t.keep(CL_CREATE(clCreateBuffer, crew.next().context(), flags, size, nullptr));
    return crew.model.adopt(ModelBuffer{{{{}, crew.t.keep(Bytes(size))}, blank, flags}});
}

/// Enqueues a change to all of a new sub-buffer.
Memory write_part(Crew &crew, const Route &writer, const ModelBuffer &parent, size_t index)
{
    const Carrier &carrier = crew.next();
    Memory part = create_sub_buffer(parent, index * crew.step, crew.step);
    for (size_t at = 0; at < crew.step; at += kPiece)
        carrier.scramble(writer, {part, at, parent.expected.subspan(index * crew.step + at, kPiece)});
    return part;
}

void await_deletions(Test &t, const std::vector<Obituaries *> &deletions)
{
    for (Obituaries *deletion : deletions)
        if (!t.has_failed())
            deletion->expect_all(t);
    // A callback comes just before its object goes. One more deletion gives the driver the time to finish.
    Obituaries &later = Obituaries::kept_by(t);
    later.watch(CL_CREATE(clCreateBuffer, t.context(), 0, 1, nullptr).get());
    later.expect_all(t);
}

/// Parts are written and released, some while their command may still be queued. The parent is read when they are gone.
void check_released(Crew &crew, const Route &writer)
{
    Test &t = crew.t;
    for (const auto &[backing, reader] : combine(kParents, std::array{"transfer", "map", "copy", "kernel"})) {
        const ModelBuffer &parent = create_parent(crew, backing.flags);
        std::vector<Obituaries *> deletions;
        for (size_t i = 0; i < kParts; i += (backing.flags & kTakesHostPointer) != 0 ? 2 : 1) {
            const Memory part = write_part(crew, writer, parent, i);
            deletions.emplace_back(&Obituaries::kept_by(t))->watch(part);
            if (t.random().coin())
                crew.finish();
        }
        crew.finish();
        await_deletions(t, deletions);
        for (size_t at = 0; at < parent.size(); at += crew.step)
            crew.next().expect_contents(route(reader), {parent, at, parent.expected.subspan(at, kPiece)});
        if (!crew.check())
            return;
    }
}

struct Layout {
    const char *name;
    bool do_overlap;
};

constexpr Layout kLayouts[] = {{"apart", false}, {"overlapping", true}};
constexpr auto kViewRule = "A buffer and its sub-buffers share their bytes: what a command wrote through one, a later "
                           "command sees through any other.";
constexpr auto kReleasedRule = "A buffer keeps what was written through its sub-buffers, after those are released.";

REGISTER_TEST_OVER(sub_buffer_views, row, combine(kLayouts, routes()), .spec = kSpec, .rule = kViewRule)
{
    Crew crew(t);
    check_views(crew, std::get<Route>(row), std::get<Layout>(row).do_overlap);
}

REGISTER_TEST_OVER(released_sub_buffers, writer, routes(), .spec = kSpec, .rule = kReleasedRule)
{
    Crew crew(t);
    check_released(crew, writer);
}

REGISTER_TEST(parent_of_dying_sub_buffers, .spec = kSpec,
              .rule = "A buffer may be used while its released sub-buffers are still being deleted.")
{
    if (t.settings().level == Level::quick)
        t.skip("looks for a race, so it does not run with --level quick");
    Crew crew(t);
    const ModelBuffer &parent = create_parent(crew, CL_MEM_COPY_HOST_PTR);
    const Route copy = route("copy");
    for (size_t round = 0; round < t.by_level<size_t>(0, 200, 20000); ++round) {
        write_part(crew, copy, parent, t.random().below(kParts));
        crew.next().scramble(copy, sample_stretch(t.random(), parent));
        if (round % 20 == 19 && !crew.check())
            return;
    }
}

Crew two_devices(Test &t, const DeviceSource &source)
{
    const std::vector<Device> all = source.devices(t), pair{all[0], all[1]};
    return {t, pair, context_of(t, pair)};
}

REGISTER_TEST_OVER(sub_buffer_views_on_two_devices, source, device_sources(), .spec = kSpec, .rule = kViewRule,
                   .needs = {needs::compiler()})
{
    Crew crew = two_devices(t, source);
    for (const Layout &layout : kLayouts)
        check_views(crew, route("map"), layout.do_overlap);
}

REGISTER_TEST_OVER(released_sub_buffers_on_two_devices, source, device_sources(), .spec = kSpec, .rule = kReleasedRule,
                   .needs = {needs::compiler()})
{
    Crew crew = two_devices(t, source);
    check_released(crew, route("kernel"));
}

REGISTER_TEST_OVER(
    released_parent, way, routes(), .spec = kSpec,
    .rule =
        "Sub-buffers keep their contents, go on working and go on sharing their bytes after their parent is released.")
{
    const Carrier carrier(t);
    const size_t origin = std::max(base_alignment(t.device()), kPiece), size = 4 * kPiece;
    for (const cl_mem_flags flags : {CL_MEM_COPY_HOST_PTR, CL_MEM_USE_HOST_PTR}) {
        const std::span<std::byte> host = t.host_memory(origin + size);
        Bytes expected(host.begin() + origin, host.end());
        Memory parent = CL_CREATE(clCreateBuffer, t.context(), flags, host.size(), host.data());
        const Memory part = create_sub_buffer(parent, origin, size), all = create_sub_buffer(parent, 0, host.size());
        parent.release();
        // It may take the parent's memory, if that was freed.
        MemoryModel model(t);
        model.buffer(host.size());
        carrier.expect_contents(way, {part, 0, expected});
        carrier.scramble(way, {part, kPiece, std::span(expected).subspan(kPiece, 2 * kPiece)});
        carrier.expect_contents(route("transfer"), {all, origin, expected});
        model.check();
    }
}

} // namespace
} // namespace clconform::memory
