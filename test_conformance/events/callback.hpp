#pragma once

#include "harness/test.hpp"

#include <atomic>

namespace clconform::events {

/// An event callback that stores what it was given, for the case to judge.
class Callback {
public:
    /// Registers one, which the case keeps. `action` runs inside it, and fails the case if it throws Failure.
    static Callback &on(Test &t, cl_event event, cl_int type, std::function<void()> action = [] {});

    bool was_called() const { return calls_ > 0; }
    /// Waits for the call, which is due by now. There must be one, with its own event and the status it was set for.
    void expect_called(Where where = Where::current()) const;
    /// The same, with a negative status.
    void expect_told_of_failure(Where where = Where::current()) const;

private:
    Callback(Test &t, cl_event event, cl_int type, std::function<void()> action)
        : t_(t), event_(event), type_(type), action_(std::move(action))
    {
    }
    static void CL_CALLBACK notify(cl_event event, cl_int status, void *self);
    cl_int await_status(Where where) const;
    std::string name() const;

    Test &t_;
    cl_event event_;
    cl_int type_;
    std::function<void()> action_;
    std::atomic<cl_event> given_event_{};
    std::atomic<cl_int> given_status_{};
    std::atomic<int> calls_{};
};

struct CallbackType {
    const char *name;
    cl_int status;
};

inline constexpr CallbackType kCallbackTypes[] = {
    {"CL_SUBMITTED", CL_SUBMITTED}, {"CL_RUNNING", CL_RUNNING}, {"CL_COMPLETE", CL_COMPLETE}};

} // namespace clconform::events
