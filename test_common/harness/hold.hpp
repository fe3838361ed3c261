#pragma once

// For tests of synchronisation, in which a wrong driver may wait for ever and a right one may block in an enqueue.

#include "harness/test.hpp"

namespace clconform {

/// Polls until `holds`, and gives up long before the case would time out.
bool eventually(const std::function<bool()> &holds);
/// The same with less patience, for what takes no work from the device.
bool promptly(const std::function<bool()> &holds);
/// Gives the driver the time to make a mistake, such as running a command too early. Returns whether it did.
bool happens_soon(const std::function<bool()> &mistake);

cl_int status_of(cl_event event);
/// Throws Failure if the command ended in an error.
bool is_complete(cl_event event, Where where = Where::current());
bool ends_soon(cl_event event);
void wait_for(cl_event event, Where where = Where::current());
Event enqueue_marker(cl_command_queue queue, Where where = Where::current());
/// As clFinish, but a queue that is stuck is a Failure.
void drain(cl_command_queue queue, Where where = Where::current());

/// Holds back all that is enqueued on the queue from now on.
Gate &block(Test &t, cl_command_queue queue);

struct Held {
    std::string what;
    cl_event event;
};

/// Gives the commands the time to run too early, and expects that none gets as far as `forbidden`. It does not flush.
void expect_held(Test &t, const std::vector<Held> &commands, cl_int forbidden = CL_RUNNING,
                 Where where = Where::current());
/// Flushes the queue, and expects that the event does not end soon.
void expect_held(Test &t, cl_command_queue queue, cl_event event, Where where = Where::current());

/// A call on a thread of its own, which is left behind if the driver never returns. So the call must capture by value,
/// or refer only to the Test and what that keeps.
class Background {
public:
    /// Returns when the thread is about to make the call.
    Background(std::string what, std::function<void()> call);

    bool has_returned() const;
    /// Throws what the call threw, or Failure if it is stuck.
    void join(Where where = Where::current()) const;
    /// The same, with the patience of `promptly`.
    void join_promptly(Where where = Where::current()) const;

private:
    struct State;
    std::shared_ptr<State> state_;
};

/// Makes a call that a wrong driver may never return from. See Background.
void bounded(std::string what, std::function<void()> call, Where where = Where::current());
/// Expects that a call returns only after the gate has been opened. See Background for what it may capture.
void expect_blocks_until(Test &t, Gate &gate, const std::string &what, std::function<void()> call,
                         Where where = Where::current());

/// Keeps work back while the case enqueues what must follow it. Semaphore calls may block until that work has run,
/// so another thread lets it go if the case does not come back.
class Hold {
public:
    /// `let_go` is called once, on another thread.
    explicit Hold(std::function<void()> let_go);
    explicit Hold(Gate &gate);
    ~Hold();

    /// Gives flushed work the time to run too early, fails the case if `has_run`, and then lets go.
    void expect_blocked(Test &t, std::string_view what, const std::function<bool()> &has_run,
                        Where where = Where::current());
    void expect_blocked(Test &t, std::string_view what, cl_event event, Where where = Where::current());

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace clconform
