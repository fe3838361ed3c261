// Where vload_half and vstore_half read and write. Each work-item has one width and a room of halves, and works at an
// offset within it. The unaligned functions also get a pointer that is aligned only for one half.

#include "conversion.hpp"
#include "harness/float_model.hpp"
#include "harness/test.hpp"

namespace clconform {
namespace {

constexpr size_t kRounds = 6, kRoom = 64, kOffsets = 3, kMaxLanes = kWidths.back();

// Private and local rooms are copied from the global ones as bytes, which may alias a half.
constexpr auto kSource = R"cl(
typedef struct __attribute__((aligned(32))) { uchar bytes[2 * ROOM]; } OWN(Room);
void entry(SPACE OWN(Room) *rooms, global T *lanes, local OWN(Room) *local_room)
{
    const size_t slot = get_global_id(0), offset = slot / WIDTHS % OFFSETS;
    OWN(Room) private_room[1];
    rooms += slot;
    lanes += slot * MAX_LANES;
    BODY
})cl";

struct Space {
    const char *name;
    /// The pointer's qualifier, and the room that it points to.
    std::string_view qualifier, room;
    Needs needs{};
};

std::vector<Space> writable_spaces()
{
    const Needs generic{needs::feature("__opencl_c_generic_address_space")};
    return {{"global", "global", "rooms"},
            {"local", "local", "local_room"},
            {"private", "private", "private_room"},
            {"generic_global", "", "rooms", generic},
            {"generic_local", "", "local_room", generic},
            {"generic_private", "", "private_room", generic}};
}

std::vector<Space> readable_spaces()
{
    std::vector<Space> spaces = writable_spaces();
    spaces.push_back({"constant", "constant", "rooms"});
    return spaces;
}

struct Family {
    const char *name;
    bool is_aligned, writes = false;

    std::span<const size_t> widths() const { return std::span(kWidths).subspan(is_aligned ? 1 : 0); }
    size_t shift() const { return is_aligned ? 0 : 1; }
    /// The index of the half that a lane of this work-item reads or writes.
    size_t place(size_t slot, size_t lane) const
    {
        const size_t width = widths()[slot % widths().size()], stride = is_aligned && width == 3 ? 4 : width;
        return slot * kRoom + shift() + slot / widths().size() % kOffsets * stride + lane;
    }
};

constexpr Family kLoads[] = {{"vload_half", false}, {"vloada_half", true}};
constexpr Family kStores[] = {{"vstore_half", false, true}, {"vstorea_half", true, true}};
const Type kSources[] = {{Scalar::f32}, {Scalar::f64}};

/// In `statements`, one for each width, POINTER stands for the pointer and `{n}` for the width.
Kernel declare(Test &t, const Family &family, const Space &space, Type type, const std::vector<std::string> &statements)
{
    const std::string pointer = fmt::format("({} half *){} + {}", space.qualifier, space.room, family.shift());
    std::string body;
    for (size_t i = 0; i < statements.size(); ++i) {
        const std::string width = family.widths()[i] == 1 ? "" : std::to_string(family.widths()[i]);
        body += fmt::format("if (slot % WIDTHS == {}) {};\n", i,
                            replace_all(replace_all(statements[i], "POINTER", pointer), "{n}", width));
    }
    if (space.room != "rooms")
        body = fmt::format("*{} = *rooms;\n{}{}", space.room, body,
                           family.writes ? fmt::format("*rooms = *{};", space.room) : "");
    return t.kernel(replace_all(kSource, "SPACE", space.qualifier == "constant" ? "constant" : "global"),
                    {{"T", type},
                     {"ROOM", kRoom},
                     {"OFFSETS", kOffsets},
                     {"WIDTHS", statements.size()},
                     {"MAX_LANES", kMaxLanes},
                     {"BODY", body}});
}

/// Normal and finite, so that every device and rounding mode converts them exactly.
Values ordinary_halves(Test &t, size_t count)
{
    Values halves({Scalar::u16}, count);
    for (size_t i = 0; i < count; ++i)
        halves.set_bits(i, 0, t.random().between(0x0400, 0x7BFF) | (t.random().coin() ? 0x8000U : 0));
    return halves;
}

double value_of(const Values &halves, size_t index) { return static_cast<double>(halves.get<Half>(index)); }

void run(Test &t, cl_kernel kernel, size_t items, const Buffer &rooms, const Buffer &lanes)
{
    t.run(kernel, {{items}, {1}}, {rooms, lanes, LocalBytes{kRoom * sizeof(Half)}});
}

REGISTER_TEST_OVER(half_load_address, row, combine(kLoads, readable_spaces()),
                   .spec = "c:vector-data-load-and-store-functions",
                   .rule = "vload_halfn reads n halves at p + offset * n; vloada_half3 reads at p + offset * 4.")
{
    const auto &[family, space] = row;
    const std::span widths = family.widths();
    const std::vector statements(widths.size(),
                                 fmt::format("*(global float{{n}} *)lanes = {}{{n}}(offset, POINTER)", family.name));
    const Kernel kernel = declare(t, family, space, {Scalar::f32}, statements);

    // An embedded device may have constant memory for only one room of each width, and the guard zone.
    const auto constant_size = t.device().info<cl_ulong>(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
    const size_t rounds = space.qualifier == "constant" && constant_size < 32768 ? 1 : kRounds,
                 slots = rounds * widths.size();
    const Values rooms = ordinary_halves(t, slots * kRoom);
    Values expected({Scalar::f32, kMaxLanes}, slots);
    for (size_t slot = 0; slot < slots; ++slot)
        for (size_t lane = 0; lane < kMaxLanes; ++lane)
            expected.set(slot, lane, static_cast<float>(value_of(rooms, family.place(slot, lane))));

    const Buffer lanes = t.poisoned_like(expected);
    run(t, kernel, slots, t.upload(rooms), lanes);
    t.expect_contents(lanes, expected, {.also_accept = [&](const Values &, size_t slot, size_t lane) {
                          return lane >= widths[slot % widths.size()];
                      }});
}

REGISTER_TEST_OVER(
    half_store_address, row, combine(kStores, kSources, writable_spaces()),
    .spec = "c:vector-data-load-and-store-functions",
    .rule = "vstore_halfn writes n halves at p + offset * n, and no others; vstorea_half3 writes at p + offset * 4.")
{
    const auto &[family, from, space] = row;
    const std::span widths = family.widths();
    std::vector<std::string> statements;
    for (size_t i = 0, first = t.random().below(std::size(kRoundingSuffixes)); i < widths.size(); ++i)
        statements.push_back(fmt::format("{}{{n}}{}(*(global {}{{n}} *)lanes, offset, POINTER)", family.name,
                                         kRoundingSuffixes[(first + i) % std::size(kRoundingSuffixes)].suffix,
                                         from.name()));
    const Kernel kernel = declare(t, family, space, from, statements);

    const size_t slots = kRounds * widths.size();
    const Values before = ordinary_halves(t, slots * kRoom), stored = ordinary_halves(t, slots * kMaxLanes);
    Values lanes(from, stored.size()), expected = before;
    for (size_t i = 0; i < stored.size(); ++i) {
        lanes.set_bits(i, 0, float_bits(from.scalar, value_of(stored, i)));
        if (const size_t slot = i / kMaxLanes, lane = i % kMaxLanes; lane < widths[slot % widths.size()])
            expected.set_bits(family.place(slot, lane), 0, stored.bits(i));
    }

    const Buffer rooms = t.upload(before);
    run(t, kernel, slots, rooms, t.upload(lanes));
    // An aligned half3 has the size of four, so its padding may be written.
    t.expect_contents(rooms, expected, {.also_accept = [&, family = family](const Values &, size_t index, size_t) {
                          const size_t slot = index / kRoom;
                          return family.is_aligned && widths[slot % widths.size()] == 3 &&
                                 index == family.place(slot, 3);
                      }});
}

} // namespace
} // namespace clconform
