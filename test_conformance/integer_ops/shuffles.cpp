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

/// Checks one function on the same inputs with several masks.
class Shuffler {
public:
    Shuffler(Test &t, const Shuffle &shuffle, Type type)
        : shuffle_(shuffle), count_(element_count(t, kElements)), x_(random_values(t, type, count_)),
          y_(random_values(t, type, count_)), code_(t, count_, type)
    {
        code_.let("x", x_);
        code_.let("y", y_);
    }

    /// How many lanes a mask can pick from.
    size_t reach() const { return shuffle_.input_count * x_.type().width; }

    void with_variable(size_t lanes, const BitsAt &mask_at)
    {
        const std::string name = fmt::format("mask{}", lanes);
        const Values mask = generate(mask_type(lanes), count_, mask_at);
        code_.let(name, mask);
        expect(name, mask);
    }

    /// A compiler makes quite other code of a mask that it knows.
    void with_constant(size_t lanes, const BitsAt &mask_at)
    {
        const Values mask = generate(mask_type(lanes), 1, mask_at);
        expect(literal(mask, 0), mask);
    }

    void run() { code_.run(); }

private:
    Type mask_type(size_t lanes) const { return x_.type().as_unsigned().with_width(lanes); }

    void expect(const std::string &argument, const Values &mask)
    {
        const size_t width = x_.type().width;
        code_.expect(fmt::format("{}({}, {})", shuffle_.name, shuffle_.inputs, argument),
                     generate(x_.type().with_width(mask.type().width), count_, [&](size_t i, size_t lane) {
                         const uint64_t pick = mask.bits(i % mask.size(), lane) % reach();
                         return (pick < width ? x_ : y_).bits(i, pick % width);
                     }));
    }

    Shuffle shuffle_;
    size_t count_;
    Values x_, y_;
    Expressions code_;
};

REGISTER_TEST_OVER(permute, row, combine(shuffled_types(), kShuffles), .spec = "c:miscellaneous-vector-functions",
                   .rule = "Each lane of the mask picks a lane of the inputs by its low bits; the others are ignored.",
                   .batch = 8)
{
    const auto &[type, shuffle] = row;
    Shuffler shuffler(t, shuffle, type);
    const size_t reach = shuffler.reach();
    for (const size_t lanes : kShuffleWidths) {
        // Successive elements bring every lane of the inputs to every lane of the result.
        const Values start = random_values(t, {Scalar::u8, lanes}, 1);
        shuffler.with_variable(lanes, [&](size_t i, size_t lane) {
            return t.random().next() / reach * reach + (start.bits(0, lane) + i) % reach;
        });
        if (lanes == type.width || t.settings().level != Level::quick)
            shuffler.with_constant(lanes, [&](size_t, size_t) { return t.random().below(reach); });
    }
    shuffler.run();
}

const Type kMaskedTypes[] = {{Scalar::i8, 16}, {Scalar::u16, 8}, {Scalar::f32, 4}, {Scalar::i64, 2}};

REGISTER_TEST_OVER(permute_by_constant, row, combine(kMaskedTypes, kShuffles),
                   .spec = "c:miscellaneous-vector-functions",
                   .rule = "The high bits of a mask are ignored also where the compiler knows them.")
{
    const auto &[type, shuffle] = row;
    Shuffler shuffler(t, shuffle, type);
    const size_t reach = shuffler.reach();
    for (const size_t lanes : kShuffleWidths) {
        shuffler.with_constant(lanes, [&](size_t, size_t) { return reach + t.random().below(reach); });
        shuffler.with_constant(lanes, [&](size_t, size_t) { return t.random().next(); });
    }
    shuffler.run();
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
