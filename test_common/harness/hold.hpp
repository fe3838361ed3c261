#pragma once

// For tests of synchronisation, in which a wrong driver may wait for ever and a right one may block in an enqueue.

#include "harness/test.hpp"

namespace clconform {

/// Polls until `holds`, and gives up long before the case would time out.
bool eventually(const std::function<bool()> &holds);

cl_int status_of(cl_event event);
/// Throws Failure if the command ended in an error.
bool is_complete(cl_event event, Where where = Where::current());
Event enqueue_marker(cl_command_queue queue, Where where = Where::current());
/// As clFinish, but a queue that is stuck is a Failure.
void drain(cl_command_queue queue, Where where = Where::current());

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
