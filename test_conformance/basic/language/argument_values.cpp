#include "harness/language/lanes.hpp"

#include <algorithm>
#include <numeric>

namespace clconform::language {
namespace {

constexpr auto kSpec = "api:clSetKernelArg c:restrictions";
constexpr Type kByte{Scalar::u8};

size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }
size_t parameter_room(const Test &t) { return t.device().info<size_t>(CL_DEVICE_MAX_PARAMETER_SIZE); }

/// Builds a kernel that copies what it was given by value to its first argument, and checks the copies.
class Echo {
public:
    /// `element` is an expression for element `k` of the values.
    void expect(const std::string &element, Values values)
    {
        const Type type = values.type();
        const size_t offset = round_up(size_, type.size());
        size_ = offset + values.bytes().size();
        body_ += fmt::format("    for (uint k = 0; k < {}; ++k) ((global {} *)(out + {}))[k] = {};\n", values.size(),
                             type.name(), offset, element);
        parts_.push_back({element, offset, std::move(values)});
    }

    void add_parameter(const std::string &declaration, const Values &value)
    {
        parameters_ += ", " + declaration;
        arguments_.emplace_back(value);
    }

    /// A parameter of a built-in type.
    void add(Test &t, Type type)
    {
        const std::string name = fmt::format("a{}", arguments_.size());
        const Values value = random_values(t, type, 1);
        add_parameter(fmt::format("{} {}", type.name(), name), value);
        expect(name, value);
    }

    void run(Test &t, const std::string &definitions = {})
    {
        const Kernel kernel = t.kernel(
            fmt::format("{}\nkernel void entry(global uchar *out{})\n{{\n{}}}", definitions, parameters_, body_));
        const Buffer out = t.poisoned(kByte, size_);
        arguments_.insert(arguments_.begin(), out);
        t.run(kernel, 1, arguments_);
        const Values copies = t.download(out);
        for (const auto &[element, offset, values] : parts_) {
            const auto bytes = copies.bytes().subspan(offset, values.bytes().size());
            const auto complaint = difference({values.type(), Bytes(bytes.begin(), bytes.end())}, values);
            t.expect(!complaint, "{} {}: {}", values.type().name(), element, complaint.value_or(""));
        }
    }

private:
    struct Part {
        std::string element;
        size_t offset;
        Values values;
    };

    std::string parameters_, body_;
    Arguments arguments_;
    std::vector<Part> parts_;
    size_t size_ = 0;
};

/// Adds those of the types that fit in the device's room for arguments, even if it aligns each one.
void add_all_that_fit(Test &t, Echo &echo, const std::vector<Type> &types)
{
    const size_t room = parameter_room(t);
    size_t used = sizeof(cl_ulong);
    for (const Type type : types) {
        const size_t size = std::max(type.size(), sizeof(cl_ulong)), end = round_up(used, size) + size;
        if (end <= room) {
            echo.add(t, type);
            used = end;
        }
    }
}

REGISTER_TEST_OVER(value_argument, type, vectors_of(kAllScalars), .spec = kSpec,
                   .rule = "A scalar or vector argument arrives whole, whatever stands beside it.")
{
    Echo echo;
    add_all_that_fit(t, echo, {kByte, type, {Scalar::i16}, type, kByte});
    echo.run(t);
}

REGISTER_TEST_OVER(mixed_arguments, width, kWidths, .spec = kSpec,
                   .rule = "Arguments of all types arrive whole in one list.")
{
    std::vector<Type> types = supported_types(t.device(), width);
    t.random().shuffle(types);
    Echo echo;
    add_all_that_fit(t, echo, types);
    echo.run(t);
}

REGISTER_TEST(
    many_arguments, .spec = "api:clSetKernelArg api:clGetDeviceInfo",
    .rule = "A kernel takes 128 arguments within the least limit on their size, and 255 within a greater one.")
{
    const size_t most = parameter_room(t) <= 1024 ? 128 : 255;
    Echo echo;
    add_all_that_fit(t, echo,
                     std::vector<Type>(most - 1, {t.device().supports(Scalar::u64) ? Scalar::u64 : Scalar::u32}));
    echo.run(t);
}

enum class Kind { plain, packed, nested, overlaid };

struct Aggregate {
    struct Member {
        Type type;
        size_t count = 1;
    };
    std::string name;
    std::vector<Member> members;
    Kind kind = Kind::plain;
    Needs needs{};
};

std::vector<Aggregate> aggregates()
{
    using enum Scalar;
    std::vector<Aggregate> rows{
        {"three_floats", {{{f32}}, {{f32}}, {{f32}}}},
        {"padded", {{{i8}}, {{u32}}, {{i16}}}},
        {"int_and_float", {{{i32}}, {{f32}}}},
        {"vectors", {{{u8}}, {{f32, 3}}, {{i16, 2}}, {{u8, 3}, 2}}},
        {"wide_vector", {{{i8}}, {{f32, 16}}}},
        {"long", {{{u8}}, {{i64}}, {{f32}}}, Kind::plain, {needs::type({i64})}},
        {"double", {{{f32}}, {{f64}}}, Kind::plain, {needs::type({f64})}},
        {"half", {{{f16}, 3}, {{u8}}}, Kind::plain, {needs::type({f16})}},
        {"packed", {{{u8}}, {{u32}}, {{i16}}, {{f32, 2}}}, Kind::packed},
        {"nested", {{{u8}, 3}, {{u16}}, {{f32, 2}}, {{i8}}}, Kind::nested},
        {"union", {{{u8}, 11}, {{u32}, 2}, {{u16, 2}}}, Kind::overlaid},
    };
    for (const size_t count : {1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 16, 17, 24, 48, 129})
        rows.push_back({fmt::format("{}_bytes", count), {{{u8}, count}}});
    for (const size_t count : {3, 5, 6, 33})
        rows.push_back({fmt::format("{}_uints", count), {{{u32}, count}}});
    return rows;
}

void expect_aggregate(Test &t, const Aggregate &aggregate)
{
    const Kind kind = aggregate.kind;
    Echo echo;
    echo.add(t, kByte);
    // More than any layout needs. The padding is junk too.
    const size_t most =
        std::accumulate(aggregate.members.begin(), aggregate.members.end(), size_t{0},
                        [](size_t sum, const auto &member) { return sum + member.type.size() * (member.count + 2); });
    Bytes bytes = t.random().bytes(most);
    std::string members;
    size_t size = 0, alignment = 1, index = 0;
    for (const auto &[type, count] : aggregate.members) {
        const size_t unit = kind == Kind::packed ? 1 : type.size();
        const size_t offset = kind == Kind::overlaid ? 0 : round_up(size, unit);
        const auto place = std::span(bytes).subspan(offset, count * type.size());
        if (kind != Kind::overlaid)
            std::ranges::copy(random_values(t, type, count).bytes(), place.begin());
        const std::string name = fmt::format("m{}", index++), array = count > 1 ? fmt::format("[{}]", count) : "";
        const std::string member = fmt::format("{} {}{};", type.name(), name, array);
        members += kind == Kind::nested ? fmt::format(" struct {{ {} }} {};", member, name) : " " + member;
        echo.expect(fmt::format("s.{}{}{}", kind == Kind::nested ? name + "." : "", name, count > 1 ? "[k]" : ""),
                    {type, Bytes(place.begin(), place.end())});
        size = std::max(size, offset + place.size());
        alignment = std::max(alignment, unit);
    }
    bytes.resize(round_up(size, alignment));
    echo.add_parameter("OWN(Aggregate) s", {kByte, std::move(bytes)});
    echo.add(t, kByte);
    const char *const keyword = kind == Kind::overlaid ? "union"
                                : kind == Kind::packed ? "struct __attribute__((packed))"
                                                       : "struct";
    echo.run(t, fmt::format("typedef {} {{{} }} OWN(Aggregate);", keyword, members));
}

REGISTER_TEST_OVER(struct_argument, aggregate, aggregates(), .spec = kSpec,
                   .rule = "A struct or union of any size is passed by value, with each member aligned to its type.")
{
    expect_aggregate(t, aggregate);
}

REGISTER_TEST(largest_struct_argument, .spec = "api:clSetKernelArg api:clGetDeviceInfo",
              .rule = "A struct may take the room for arguments that the others leave.")
{
    constexpr size_t kForOthers = 32;
    const size_t count = (std::min<size_t>(parameter_room(t), 1 << 15) - kForOthers) / sizeof(cl_uint);
    expect_aggregate(t, {"", {{{Scalar::u32}, count}}});
}

constexpr auto kModify = R"cl(
typedef struct { uint cells[5]; } OWN(Cells);
kernel void entry(global uint *out, OWN(Cells) s, uint scalar)
{
    const uint i = get_global_id(0);
    s.cells[i % 5] += i;
    scalar += i;
    out += i;
    *out = s.cells[i / 5 % 5] + scalar;
})cl";

REGISTER_TEST(arguments_are_private, .spec = "c:private-or-private api:clSetKernelArg",
              .rule = "A work-item that changes an argument changes only its own copy, for that launch.")
{
    const Kernel kernel = t.kernel(kModify);
    const Values cells = random_values(t, {Scalar::u32}, 5);
    const Values expected = generate(cells.type(), 200, [&](size_t i, size_t) {
        return cells.bits(i / 5 % 5) + (i % 5 == i / 5 % 5 ? i : 0) + 9 + i;
    });
    const Buffer first = t.poisoned_like(expected), second = t.poisoned_like(expected);
    t.run(kernel, expected.size(), {first, cells, cl_uint{9}});
    t.run(kernel, expected.size(), {second});
    t.expect_contents(first, expected);
    t.expect_contents(second, expected);
}

} // namespace
} // namespace clconform::language
