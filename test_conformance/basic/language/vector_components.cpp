#include "harness/language/expressions.hpp"

#include <algorithm>
#include <numeric>

namespace clconform::language {
namespace {

constexpr size_t kElements = 16;

/// What follows the dot, and the lanes that it names.
struct Selection {
    std::string suffix;
    std::vector<size_t> lanes;
};

std::vector<size_t> first_lanes(size_t count)
{
    std::vector<size_t> lanes(count);
    std::iota(lanes.begin(), lanes.end(), 0);
    return lanes;
}

/// Reads and writes selections of one vector.
class Components {
public:
    Components(Test &t, Type type)
        : t_(t), count_(element_count(t, kElements)), v_(random_values(t, type, count_)), code_(t, count_, type)
    {
        code_.sample_when_quick();
        code_.let("v", v_);
    }

    void read(const Selection &part)
    {
        const size_t width = v_.type().width;
        // The fourth lane of a 3-vector, which `hi` and `odd` name, is undefined.
        code_.expect(
            "v." + part.suffix,
            generate(type_of(part), count_, [&](size_t i, size_t lane) { return v_.bits(i, part.lanes[lane]); }),
            [=](const Values &, size_t, size_t lane) { return part.lanes[lane] >= width; });
    }

    /// A write goes either to a private variable or straight to global memory.
    void write(const Selection &part)
    {
        const std::string name = fmt::format("w{}", writes_++);
        const Values written = random_values(t_, type_of(part), count_);
        Values expected = v_;
        for (size_t i = 0; i < count_; ++i)
            for (size_t lane = 0; lane < part.lanes.size(); ++lane)
                expected.set_bits(i, part.lanes[lane], written.bits(i, lane));
        code_.let(name, written);
        if (t_.random().coin())
            code_.expect_result(fmt::format("(*r).{} = {};", part.suffix, name), expected, &v_);
        else
            code_.expect_result(fmt::format("{} c = v; c.{} = {}; *r = c;", v_.type().name(), part.suffix, name),
                                expected);
    }

    void run() { code_.run(); }

private:
    Type type_of(const Selection &part) const { return v_.type().with_width(part.lanes.size()); }

    Test &t_;
    size_t count_, writes_ = 0;
    Values v_;
    Expressions code_;
};

struct Notation {
    std::string_view prefix, letters;
    Version since{};
};

constexpr Notation kNotations[] = {
    {"", "xyzw"},
    {"", "rgba", {3, 0}},
    {"s", "0123456789abcdef"},
    {"S", "0123456789ABCDEF"},
};

Selection spelled(const Notation &notation, std::vector<size_t> lanes)
{
    std::string suffix(notation.prefix);
    for (const size_t lane : lanes)
        suffix += notation.letters[lane];
    return {suffix, std::move(lanes)};
}

REGISTER_TEST_OVER(swizzles, type, true_vectors(), .spec = "c:vector-components",
                   .rule = "Letters and numbers select lanes in any order; an assignment changes only those lanes.",
                   .batch = 20)
{
    Components components(t, type);
    const Version language = t.device().c_versions().back();
    for (size_t round = 0; round < t.by_level<size_t>(1, 1, 8); ++round)
        for (const size_t width : kWidths) {
            // Each width of result takes one of the two spellings with letters, and one of the two with numbers.
            for (const size_t pair : {0, 2}) {
                const Notation &drawn = kNotations[pair + t.random().below(2)];
                const Notation &notation = drawn.since <= language ? drawn : kNotations[pair];
                const size_t reach = std::min(type.width, notation.letters.size());
                if (width > notation.letters.size())
                    continue;
                std::vector<size_t> any(width), distinct = first_lanes(reach);
                std::ranges::generate(any, [&] { return t.random().below(reach); });
                components.read(spelled(notation, any));
                t.random().shuffle(distinct);
                distinct.resize(std::min(width, reach));
                if (width <= reach)
                    components.write(spelled(notation, distinct));
            }
        }
    components.run();
}

constexpr const char *kHalves[] = {"lo", "hi", "even", "odd"};

Selection half_of(const Selection &whole, size_t which)
{
    const size_t size = whole.lanes.size() / 2;
    Selection half{whole.suffix + (whole.suffix.empty() ? "" : ".") + kHalves[which], {}};
    for (size_t i = 0; i < size; ++i)
        half.lanes.push_back(whole.lanes[which < 2 ? which * size + i : 2 * i + which - 2]);
    return half;
}

REGISTER_TEST_OVER(vector_halves, type, true_vectors(), .spec = "c:vector-components",
                   .rule = "lo, hi, even and odd select half of the lanes, to read or to assign, at any depth.",
                   .batch = 28)
{
    Components components(t, type);
    const Selection whole{"", first_lanes(type.stored_lanes())};
    for (size_t which = 0; which < std::size(kHalves); ++which) {
        components.read(half_of(whole, which));
        components.write(half_of(whole, which));
    }
    if (type.width > 3) {
        Selection nested = half_of(whole, t.random().below(4));
        while (nested.lanes.size() > 1) {
            nested = half_of(nested, t.random().below(4));
            components.read(nested);
            components.write(nested);
        }
    }
    components.run();
}

} // namespace
} // namespace clconform::language
