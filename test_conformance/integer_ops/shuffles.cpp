#include "harness/language/expressions.hpp"

#include <numeric>

namespace clconform::language {
namespace {

constexpr size_t kElements = 32;
constexpr size_t kShuffleWidths[] = {2, 4, 8, 16};

struct Shuffle {
    const char *name, *inputs;
    size_t input_count;
};

constexpr Shuffle kShuffles[] = {{"shuffle", "x", 1}, {"shuffle2", "x, y", 2}};

auto shuffled_types()
{
    return only(true_vectors(), [](Type type) { return type.width != 3; });
}

REGISTER_TEST_OVER(permute, row, combine(shuffled_types(), kShuffles), .spec = "c:miscellaneous-vector-functions",
                   .rule = "Each lane of the mask picks a lane of the inputs by its low bits; the others are ignored.",
                   .batch = 8)
{
    const auto &[type, shuffle] = row;
    const size_t count = element_count(t, kElements), reach = shuffle.input_count * type.width, width = type.width;
    const Values x = random_values(t, type, count), y = random_values(t, type, count);
    const auto picked = [&](size_t i, uint64_t mask) { return (mask % reach < width ? x : y).bits(i, mask % width); };

    Expressions code(t, count, type);
    code.let("x", x);
    code.let("y", y);
    for (const size_t lanes : kShuffleWidths) {
        // Successive elements bring every lane of the inputs to every lane of the result.
        const Values start = random_values(t, type.as_unsigned().with_width(lanes), 1);
        const Values mask = generate(start.type(), count, [&](size_t i, size_t lane) {
            return t.random().next() / reach * reach + (start.bits(0, lane) + i) % reach;
        });
        code.let(fmt::format("mask{}", lanes), mask);
        code.expect(fmt::format("{}({}, mask{})", shuffle.name, shuffle.inputs, lanes),
                    generate(type.with_width(lanes), count,
                             [&](size_t i, size_t lane) { return picked(i, mask.bits(i, lane)); }));
        // A compiler makes quite other code of a mask that it knows.
        if (lanes == width || t.settings().level != Level::quick)
            code.expect(fmt::format("{}({}, {})", shuffle.name, shuffle.inputs, literal(start, 0)),
                        generate(type.with_width(lanes), count,
                                 [&](size_t i, size_t lane) { return picked(i, start.bits(0, lane)); }));
    }
    code.run();
}

/// A way to move lanes from `x` into `v`. FROM and TO are the lanes' numbers, as hexadecimal digits.
struct Route {
    const char *name, *statement;
    bool moves_one_lane;
};

constexpr Route kRoutes[] = {
    {"copy", "v.sTO = x.sFROM;", false},
    {"function_call", "v.sTO = OWN(passWIDTH)(x.sFROM);", false},
    {"array_cast", "((LANE *)&v)[0xTO] = ((LANE *)&x)[0xFROM];", true},
};

/// Some lanes of `x` in any order, to distinct lanes of `v`.
std::string random_move(Test &t, const Route &route, const Values &x, Values &v)
{
    const size_t width = v.type().width;
    const size_t count =
        route.moves_one_lane ? 1 : t.random().pick(only(kWidths, [&](size_t lanes) { return lanes <= width; }));
    std::vector<size_t> targets(width);
    std::iota(targets.begin(), targets.end(), 0);
    t.random().shuffle(targets);
    std::string from, to;
    for (const size_t target : std::span(targets).first(count)) {
        const size_t source = t.random().below(x.type().width);
        from += fmt::format("{:x}", source);
        to += fmt::format("{:x}", target);
        for (size_t i = 0; i < v.size(); ++i)
            v.set_bits(i, target, x.bits(i, source));
    }
    std::string statement = replace_all(replace_all(route.statement, "FROM", from), "TO", to);
    return replace_all(replace_all(statement, "WIDTH", std::to_string(count)), "LANE", x.type().lane().name());
}

REGISTER_TEST_OVER(
    move_lanes, row, combine(kRoutes, true_vectors()), .spec = "c:vector-components c:aliasing-rules",
    .rule = "Lanes that are copied between vectors of any widths keep their bits, and no other lane changes.",
    .batch = 55)
{
    const auto &[route, type] = row;
    const size_t count = element_count(t, kElements);
    const Values x = random_values(t, type, count);
    Expressions code(t, count, type);
    if (std::string_view(route.statement).find("pass") != std::string_view::npos)
        for (const size_t width : kWidths)
            code.define(
                fmt::format("{0} OWN(pass{1})({0} lanes) {{ return lanes; }}", type.with_width(width).name(), width));
    code.let("x", x);
    code.sample_when_quick();
    for (const size_t width : std::span(kWidths).subspan(1)) {
        const Values before = random_values(t, type.with_width(width), count);
        Values after = before;
        std::string moves;
        for (size_t move = 0; move < t.by_level<size_t>(2, 2, 8); ++move)
            moves += random_move(t, route, x, after) + " ";
        code.expect_result(fmt::format("{} v = *r; {}*r = v;", before.type().name(), moves), after, &before);
    }
    code.run();
}

} // namespace
} // namespace clconform::language
