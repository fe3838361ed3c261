#pragma once

#include "core/result.hpp"
#include "harness/rows.hpp"
#include "numeric/compare.hpp"

#include <fmt/core.h>
#include <functional>
#include <memory>

namespace clconform {

/// A format string that remembers the line on which it was written.
template <class... Args>
struct Located {
    template <class Text>
    consteval Located(const Text &text, Where where = Where::current()) // NOLINT(google-explicit-constructor)
        : text(text), where(where)
    {
    }
    fmt::format_string<const Args &...> text;
    Where where;
};

template <class... Args>
using Message = Located<std::type_identity_t<Args>...>;

/// Thrown by `skip`.
struct Skipped {
    std::string reason;
};

/// The expectations of a case. Each records a failure and goes on, returns whether it held, and is safe on any thread.
class Checks {
public:
    Checks();
    ~Checks();

    template <class... Args>
    bool expect(bool holds, Message<Args...> complaint, const Args &...args)
    {
        return record(holds ? std::nullopt : std::optional(fmt::format(complaint.text, args...)), complaint.where);
    }

    /// For numbers, strings and handles.
    template <class Value>
    bool expect_equal(std::string_view what, const Value &actual, const std::type_identity_t<Value> &expected,
                      Where where = Where::current())
    {
        if (actual == expected)
            return record(std::nullopt, where);
        return record(fmt::format("{}: expected {}, got {}", what, shown(expected), shown(actual)), where);
    }

    bool expect_status(std::string_view call, cl_int status, const Errors &allowed, Where where = Where::current());
    /// A creating call must have returned NULL and one of the errors.
    bool expect_rejected(std::string_view call, const void *object, cl_int status, const Errors &allowed,
                         Where where = Where::current());
    bool expect_values(const Values &actual, const Values &expected, const Comparison &comparison = {},
                       Where where = Where::current());
    bool expect_bytes(std::string_view what, std::span<const std::byte> actual, std::span<const std::byte> expected,
                      Where where = Where::current());

    /// Counts a check and, given a complaint, fails it. The other expectations are built on this.
    bool record(const std::optional<std::string> &complaint, Where where = Where::current());
    bool has_failed() const;

    /// Ends the case, for a reason that `.needs` cannot know beforehand. An earlier failure still stands.
    [[noreturn]] static void skip(std::string reason) { throw Skipped{std::move(reason)}; }
    /// Something that the user should know whatever the verdict.
    void note(std::string text);
    /// Keeps the largest error that it is given, whatever the verdict. This is a measurement, not a check.
    void measured(Accuracy accuracy);
    /// Kept with the result if the case fails.
    void attach(std::string name, std::string contents);

    /// Fail if anything failed, pass if anything was checked, and otherwise an error.
    Result result() const;

protected:
    /// `watcher` hears of each status that is checked, on the thread that checks it.
    void watch_statuses(std::function<void(cl_int status, const Errors &allowed)> watcher);

private:
    template <class Value>
    static std::string shown(const Value &value)
    {
        if constexpr (std::is_convertible_v<Value, std::string_view>)
            return fmt::format("'{}'", value);
        else if constexpr (std::is_pointer_v<Value>)
            return fmt::format("{}", static_cast<const void *>(value));
        else
            return fmt::format("{}", value);
    }

    struct State;
    std::unique_ptr<State> state_;
};

} // namespace clconform

/// Expects a call to return one of some codes: `CL_EXPECT(t, clFlush(nullptr), {CL_INVALID_COMMAND_QUEUE})`.
#define CL_EXPECT(t, call, ...) (t).expect_status(#call, call, __VA_ARGS__)

/// Expects a call whose last parameter, left out, is `errcode_ret` to return NULL and one of `errors`.
#define CL_EXPECT_REJECTED(t, errors, function, ...)                                                                   \
    [&] {                                                                                                              \
        cl_int errcode_ret = ::clconform::kStatusUnset;                                                                \
        const void *const created = function(__VA_ARGS__, &errcode_ret);                                               \
        return (t).expect_rejected(#function, created, errcode_ret, errors);                                           \
    }()
