#pragma once

// The rules that every clGet*Info function shares.

#include "harness/test.hpp"

#include <ranges>

namespace clconform {

Bytes bytes_of(const std::ranges::contiguous_range auto &items)
{
    const auto bytes = std::as_bytes(std::span(items));
    return {bytes.begin(), bytes.end()};
}

template <class Value>
    requires std::is_scalar_v<Value>
Bytes bytes_of(const Value &value)
{
    return bytes_of(std::array{value});
}

/// What a query may return.
struct Answer {
    /// The size of the value or, for a list, of one item.
    size_t unit = 0;
    bool is_list = false;
    /// Says what is wrong with a value of the right size.
    std::function<std::optional<std::string>(const Bytes &)> judge{};
    /// Otherwise two calls must agree.
    bool may_change = false;
};

namespace answers {

Answer exactly(const Bytes &expected);
/// A number, a handle or a list of them.
Answer is(const auto &expected) { return exactly(bytes_of(expected)); }
/// A list of `unit`-byte items that has more than one right form.
Answer among(size_t unit, std::vector<Bytes> choices);
inline Answer any(size_t size) { return {size}; }
inline Answer list(size_t unit) { return {unit, true}; }
Answer changing(Answer answer);

/// An unsigned number of 4 or 8 bytes. `wanted` completes "expected ...".
Answer number(size_t size, std::string wanted, std::function<bool(uint64_t)> holds);
Answer between(size_t size, uint64_t least, uint64_t most = UINT64_MAX);
Answer one_of(size_t size, std::vector<uint64_t> choices);
Answer boolean();
Answer flags(cl_bitfield required, cl_bitfield optional = ~cl_bitfield{0});

/// A string whose size counts its one terminating null.
Answer text_that(std::string wanted, std::function<bool(const std::string &)> holds);
Answer text();
Answer text_among(std::vector<std::string> choices);

} // namespace answers

/// Checks the size and the value: the size alone, with exact and with spare room, and with and without
/// `param_value_size_ret`. Nothing past the room may change. `what` names the query in failures.
void expect_answer(Test &t, std::string_view what, const Getter &getter, const Answer &answer,
                   Where where = Where::current());
void expect_answer(Test &t, const Getter &getter, const Bytes &expected, Where where = Where::current());

/// Room for one byte less than the value must give CL_INVALID_VALUE, and must not be overrun.
void expect_refuses_short_room(Test &t, const Getter &getter, std::string_view what = "the query",
                               Where where = Where::current());
/// So must a `param_value` with a size of 0.
void expect_refuses_no_room(Test &t, const Getter &getter, Where where = Where::current());
/// Without `param_value` its size is ignored, and both outputs may be NULL.
void expect_ignores_unused_room(Test &t, const Getter &getter, Where where = Where::current());

} // namespace clconform
