#pragma once

// Every call here that could hang is bounded, and every event that is returned lives until the case ends.

#include "harness/enqueue_functions.hpp"
#include "harness/hold.hpp"

namespace clconform::events {

using enqueues::Command;
using enqueues::Function;
using enqueues::functions;
using enqueues::Submission;
using enqueues::Supply;

using EventList = std::vector<cl_event>;
using Queues = std::vector<cl_command_queue>;

inline constexpr cl_command_queue_properties kOutOfOrder = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
/// The status with which the tests make a user event fail.
inline constexpr cl_int kFailed = -5;

struct QueueOrder {
    const char *name;
    cl_command_queue_properties properties;
    Needs needs{};
};

std::vector<QueueOrder> queue_orders();
/// Out of order, where the device allows that.
cl_command_queue_properties loosest_order(const Device &device);
Function function_named(std::string_view name);
/// For a test of blocking calls.
void skip_if_it_may_return_early(Test &t, const Function &function);

/// Commands of one function. Their objects are all made beforehand, while nothing is held back.
class Commands {
public:
    /// As Supply::of, this comes before any use of the driver.
    Commands(Test &t, const Function &function, size_t count = 1);
    Commands(Test &t, std::string_view function, size_t count = 1) : Commands(t, function_named(function), count) {}

    /// The next command, which the model now counts as run.
    const Command &take();
    /// Enqueues the next command. The event is NULL if the function has none.
    cl_event submit(cl_command_queue queue, EventList after = {});
    /// Once all that were taken have completed.
    void check() { supply.check({commands_.begin(), commands_.begin() + taken_}, true); }

    Supply &supply;

private:
    std::vector<const Command *> commands_;
    size_t taken_ = 0;
};

/// Enqueues a command without a change to the model.
cl_event submit(Supply &supply, const Command &command, cl_command_queue queue, EventList after = {});
cl_event marker(Test &t, cl_command_queue queue, EventList after = {});
cl_event completed_user_event(Test &t);

void flush(Queues queues);
void await(EventList events, Where where = Where::current());
void expect_complete(Test &t, const EventList &events, std::string_view when, Where where = Where::current());

/// Flushes the queues, expects that none of the commands starts, and then opens the gate.
void expect_held_until(Test &t, Gate &gate, const Queues &queues, const std::vector<Held> &commands,
                       Where where = Where::current());

} // namespace clconform::events
