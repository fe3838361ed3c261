#include "harness/queries.hpp"

#include <algorithm>

namespace clconform {
namespace {

using Complaint = std::optional<std::string>;

constexpr size_t kUnset = SIZE_MAX, kSpare = 24;

template <class Number>
Number load(const Bytes &bytes)
{
    Number value = 0;
    std::memcpy(&value, bytes.data(), sizeof value);
    return value;
}

std::string shown(uint64_t number) { return fmt::format(fmt::runtime(number < 10 ? "{0}" : "{0} ({0:#x})"), number); }

uint64_t number_in(const Bytes &bytes)
{
    return bytes.size() == sizeof(uint32_t) ? load<uint32_t>(bytes) : load<uint64_t>(bytes);
}

/// One call whose `param_value` is junk, with more junk after the room that the driver is told of.
struct Reply {
    Reply(Test &t, const Getter &getter, size_t room, bool wants_size)
        : room(room), junk(t.random().bytes(room + kSpare)), value(junk),
          status(getter(room, value.data(), wants_size ? &size : nullptr))
    {
    }

    void expect_no_overrun(Test &t, std::string_view what, Where where) const
    {
        t.expect_bytes(fmt::format("{}: the bytes past its room of {}", what, room), std::span(value).subspan(room),
                       std::span(junk).subspan(room), where);
    }

    size_t room, size = kUnset;
    Bytes junk, value;
    cl_int status;
};

Complaint wrong_size(const Answer &answer, size_t size)
{
    if (size == kUnset)
        return "it reports no size";
    if (answer.is_list && size % answer.unit != 0)
        return fmt::format("it reports {} bytes for a list of {}-byte items", size, answer.unit);
    if (!answer.is_list && size != answer.unit)
        return fmt::format("expected a size of {} bytes, got {}", answer.unit, size);
    return std::nullopt;
}

void expect_refuses(Test &t, std::string_view what, const Getter &getter, size_t room, Where where)
{
    const Reply reply(t, getter, room, false);
    t.expect_status(fmt::format("{} with room for {}", what, counted(room, "byte")), reply.status, {CL_INVALID_VALUE},
                    where);
    reply.expect_no_overrun(t, what, where);
}

size_t size_of_value(const Getter &getter, std::string_view what, Where where)
{
    const size_t size = query_bytes(getter, 1, true, what, where).size();
    if (size == 0)
        throw Failure(fmt::format("{} has an empty answer", what), where);
    return size;
}

} // namespace

namespace answers {

Answer exactly(const Bytes &expected)
{
    if (expected.size() == sizeof(uint32_t) || expected.size() == sizeof(uint64_t))
        return one_of(expected.size(), {number_in(expected)});
    return {expected.size(), false,
            [expected](const Bytes &value) { return difference(std::span(value), std::span(expected)); }};
}

Answer among(size_t unit, std::vector<Bytes> choices)
{
    return {unit, true, [choices = std::move(choices)](const Bytes &value) -> Complaint {
                const Bytes &usual = choices.back();
                if (std::ranges::count(choices, value) > 0)
                    return std::nullopt;
                if (value.size() != usual.size())
                    return fmt::format("expected a size of {} bytes, got {}", usual.size(), value.size());
                return difference(std::span(value), std::span(usual));
            }};
}

Answer changing(Answer answer)
{
    answer.may_change = true;
    return answer;
}

Answer number(size_t size, std::string wanted, std::function<bool(uint64_t)> holds)
{
    return {size, false, [wanted = std::move(wanted), holds = std::move(holds)](const Bytes &value) {
                const uint64_t got = number_in(value);
                return holds(got) ? Complaint{} : fmt::format("expected {}, got {}", wanted, shown(got));
            }};
}

Answer between(size_t size, uint64_t least, uint64_t most)
{
    return number(size, most == UINT64_MAX ? fmt::format("at least {}", least) : fmt::format("{} to {}", least, most),
                  [=](uint64_t value) { return least <= value && value <= most; });
}

Answer one_of(size_t size, std::vector<uint64_t> choices)
{
    std::vector<std::string> names(choices.size());
    std::ranges::transform(choices, names.begin(), shown);
    return number(size, join(names, " or "),
                  [choices = std::move(choices)](uint64_t value) { return std::ranges::count(choices, value) > 0; });
}

Answer boolean() { return one_of(sizeof(cl_bool), {CL_FALSE, CL_TRUE}); }

Answer flags(cl_bitfield required, cl_bitfield optional)
{
    const std::string others = optional == ~cl_bitfield{0} ? "" : fmt::format(" and at most {:#x} besides", optional);
    return number(sizeof required, fmt::format("the flags {:#x}{}", required, others),
                  [=](uint64_t bits) { return (bits & required) == required && (bits & ~(required | optional)) == 0; });
}

Answer text_that(std::string wanted, std::function<bool(const std::string &)> holds)
{
    return {1, true, [wanted = std::move(wanted), holds = std::move(holds)](const Bytes &value) -> Complaint {
                const size_t length = std::ranges::find(value, std::byte{0}) - value.begin();
                if (length == value.size())
                    return fmt::format("its {} hold no terminating null", counted(value.size(), "byte"));
                if (length + 1 != value.size())
                    return fmt::format("it reports {} bytes for a string of length {}", value.size(), length);
                const std::string got(reinterpret_cast<const char *>(value.data()), length);
                return holds(got) ? Complaint{} : fmt::format("expected {}, got '{}'", wanted, got);
            }};
}

Answer text()
{
    return text_that("a string", [](const std::string &) { return true; });
}

Answer text_among(std::vector<std::string> choices)
{
    std::string wanted = "'" + join(choices, "' or '") + "'";
    return text_that(std::move(wanted), [choices = std::move(choices)](const std::string &text) {
        return std::ranges::count(choices, text) > 0;
    });
}

} // namespace answers

void expect_answer(Test &t, std::string_view what, const Getter &getter, const Answer &answer, Where where)
{
    const auto holds = [&](const Complaint &complaint) {
        return t.record(complaint ? fmt::format("{}: {}", what, *complaint) : complaint, where);
    };
    size_t size = kUnset;
    if (!t.expect_status(fmt::format("{}, asked for its size,", what), getter(0, nullptr, &size), {CL_SUCCESS},
                         where) ||
        !holds(wrong_size(answer, size)))
        return;

    std::optional<Bytes> earlier;
    for (const size_t room : {size, size + kSpare})
        for (const bool wants_size : {true, false}) {
            // No room for an empty list says nothing that the call for the size did not.
            if (room == 0)
                continue;
            const Reply reply(t, getter, room, wants_size);
            const std::string call = fmt::format("{} with room for {} of its {} bytes", what, room, size);
            if (!t.expect_status(call, reply.status, {CL_SUCCESS}, where))
                return;
            reply.expect_no_overrun(t, what, where);
            if (wants_size)
                t.expect_equal("the size of " + call, reply.size, size, where);
            const Bytes value(reply.value.begin(), reply.value.begin() + size);
            if (answer.judge && !holds(answer.judge(value)))
                return;
            if (earlier && !answer.may_change && !t.expect_bytes(call + ", asked again", value, *earlier, where))
                return;
            earlier = value;
        }
}

void expect_answer(Test &t, const Getter &getter, const Bytes &expected, Where where)
{
    expect_answer(t, "the query", getter, answers::exactly(expected), where);
}

void expect_refuses_short_room(Test &t, const Getter &getter, std::string_view what, Where where)
{
    expect_refuses(t, what, getter, size_of_value(getter, what, where) - 1, where);
}

void expect_refuses_no_room(Test &t, const Getter &getter, Where where)
{
    size_of_value(getter, "the query", where);
    expect_refuses(t, "the query", getter, 0, where);
}

void expect_ignores_unused_room(Test &t, const Getter &getter, Where where)
{
    const size_t expected = size_of_value(getter, "the query", where);
    size_t size = kUnset;
    if (t.expect_status("the query with a size of 1 and no param_value", getter(1, nullptr, &size), {CL_SUCCESS},
                        where))
        t.expect_equal("the size", size, expected, where);
    t.expect_status("the query with neither output", getter(0, nullptr, nullptr), {CL_SUCCESS}, where);
}

} // namespace clconform
