// The errors of creating, finalizing, enqueuing, querying, retaining and releasing a command buffer.

#include "fixture/command_buffer.hpp"
#include "harness/claims.hpp"
#include "harness/hold.hpp"
#include "harness/scene.hpp"

namespace clconform::command_buffer {
namespace {

cl_command_queue foreign_queue(Test &t) { return executing_queue(t, 0, t.new_context()); }
cl_command_queue unsupported_queue(Test &t) { return executing_queue(t, unsupported_properties(t.device())); }

struct Creation {
    Queues queues;
    cl_uint count = 1;
    Properties properties{};
};

std::vector<Misuse<Creation>> creation_misuses()
{
    const Need checked_at_creation = needs::revision_before(revision::kQueueCheckedAtEnqueue);
    // A driver need not know the flag of an extension that it lacks.
    const Errors unsupported{CL_INVALID_PROPERTY, CL_INVALID_VALUE};
    return {
        {"no_queue", {CL_INVALID_VALUE}, [](Creation &c, Test &) { c.count = 0; }},
        {"two_queues",
         {CL_INVALID_VALUE},
         [](Creation &c, Test &t) { c = {{c.queues[0], executing_queue(t)}, 2}; },
         {needs::without_extension(multi_device::kExtension)}},
        {"null_queues", {CL_INVALID_VALUE}, [](Creation &c, Test &) { c.queues.clear(); }},
        {"null_queue", {CL_INVALID_COMMAND_QUEUE}, [](Creation &c, Test &) { c.queues = {nullptr}; }},
        {"unknown_property", {CL_INVALID_VALUE}, [](Creation &c, Test &) { c.properties = {0x7E57, 1, 0}; }},
        {"unknown_flag",
         {CL_INVALID_VALUE},
         [](Creation &c, Test &) { c.properties = {kFlags, Property{1} << 30U, 0}; }},
        {"repeated_property",
         {CL_INVALID_VALUE},
         [](Creation &c, Test &) { c.properties = {kFlags, 0, kFlags, 0, 0}; }},
        {"unsupported_simultaneous_use",
         unsupported,
         [](Creation &c, Test &) { c.properties = {kFlags, kSimultaneousUse, 0}; },
         {needs::that("a device without simultaneous use",
                      [](const Device &device) { return !is_capable(device, kCanUseSimultaneously); })}},
        {"unsupported_mutable",
         unsupported,
         [](Creation &c, Test &) { c.properties = {kFlags, mutable_dispatch::kMutable, 0}; },
         {needs::without_extension(mutable_dispatch::kExtension)}},
        {"queue_with_unsupported_property",
         {kIncompatibleCommandQueue},
         [](Creation &c, Test &t) { c.queues = {unsupported_queue(t)}; },
         {checked_at_creation, needs::an_unsupported_property()}},
        {"queue_without_required_property",
         {kIncompatibleCommandQueue},
         [](Creation &c, Test &t) { c.queues = {t.new_queue()}; },
         {checked_at_creation, needs::a_required_property()}},
        {"two_contexts",
         {CL_INVALID_CONTEXT},
         [](Creation &c, Test &t) { c = {{c.queues[0], foreign_queue(t)}, 2}; },
         {needs::multi_device(), needs::several_queues()}},
        {"two_queues_of_one_device",
         {kIncompatibleCommandQueue},
         [](Creation &c, Test &t) { c = {{c.queues[0], executing_queue(t)}, 2}; },
         {needs::multi_device(), needs::no_capability(multi_device::kCanUseMultipleQueues)}},
    };
}

REGISTER_TEST_OVER(create_rejects, misuse, creation_misuses(), .spec = "api:clCreateCommandBufferKHR",
                   .rule = "An invalid argument gives NULL and the listed error.", .needs = {needs::command_buffers()})
{
    const CommandBuffer control(t);
    Creation c{control.queues()};
    misuse.spoil(c, t);
    const auto create = control.api().create;
    CL_EXPECT_REJECTED(t, misuse.errors, create, c.count, data_or_null(c.queues), data_or_null(c.properties));
}

struct Submission {
    RawBuffer buffer;
    Queues queues{};
    cl_uint queue_count = 0;
    std::vector<cl_event> events{};
    cl_uint event_count = 0;

    void substitute(Queues substitutes)
    {
        queues = std::move(substitutes);
        queue_count = count_of(queues);
    }
};

std::vector<Misuse<Submission>> submission_misuses()
{
    return {
        {"null_command_buffer", {kInvalidCommandBuffer}, [](Submission &s, Test &) { s.buffer = nullptr; }},
        {"not_finalized", {CL_INVALID_OPERATION}, [](Submission &s, Test &t) { s.buffer = t.keep(CommandBuffer(t)); }},
        {"queues_null", {CL_INVALID_VALUE}, [](Submission &s, Test &) { s.queue_count = 1; }},
        {"queues_uncounted", {CL_INVALID_VALUE}, [](Submission &s, Test &t) { s.queues = {executing_queue(t)}; }},
        {"two_queues",
         {CL_INVALID_VALUE},
         [](Submission &s, Test &t) { s.substitute({executing_queue(t), executing_queue(t)}); }},
        {"null_queue", {CL_INVALID_COMMAND_QUEUE}, [](Submission &s, Test &) { s.substitute({nullptr}); }},
        {"queue_with_unsupported_property",
         {kIncompatibleCommandQueue},
         [](Submission &s, Test &t) { s.substitute({unsupported_queue(t)}); },
         {needs::an_unsupported_property()}},
        {"queue_without_required_property",
         {kIncompatibleCommandQueue},
         [](Submission &s, Test &t) { s.substitute({t.new_queue()}); },
         {needs::a_required_property()}},
        {"queue_with_other_properties",
         {kIncompatibleCommandQueue},
         [](Submission &s, Test &t) { s.substitute({executing_queue(t, kProfiling)}); },
         {needs::revision_before(revision::kQueueCheckedAtEnqueue), needs::optional_profiling()}},
        {"events_null", {CL_INVALID_EVENT_WAIT_LIST}, [](Submission &s, Test &) { s.event_count = 1; }},
        {"events_uncounted",
         {CL_INVALID_EVENT_WAIT_LIST},
         [](Submission &s, Test &t) { s.events = {t.gate().event()}; }},
        {"null_event",
         {CL_INVALID_EVENT_WAIT_LIST},
         [](Submission &s, Test &) { s = {s.buffer, {}, 0, {nullptr}, 1}; }},
        {"foreign_event",
         {CL_INVALID_CONTEXT},
         [](Submission &s, Test &t) { s = {s.buffer, {}, 0, {t.gate(t.new_context()).event()}, 1}; }},
    };
}

/// A finalized command buffer of one fill, which has run once as a control.
struct Filler {
    explicit Filler(Test &t) : scene(t), fill(scene.sample(Kind::fill_buffer)), buffer(t)
    {
        buffer.record(command_for(fill));
        buffer.finalize();
        buffer.run();
        CL_CHECK(clFinish(buffer.queue()));
        scene.refresh();
    }

    /// A refused enqueue must leave it unexecuted, and still usable.
    void expect_unharmed()
    {
        CL_CHECK(clFinish(buffer.queue()));
        scene.model().check();
        buffer.run();
        scene.model().apply(fill);
        scene.model().check();
    }

    Scene scene;
    MemoryCommand fill;
    CommandBuffer buffer;
};

REGISTER_TEST_OVER(enqueue_rejects, misuse, submission_misuses(), .spec = "api:clEnqueueCommandBufferKHR",
                   .rule = "An invalid argument gives the listed error, and executes nothing.",
                   .needs = {needs::command_buffers()})
{
    Filler filler(t);
    Submission s{filler.buffer};
    misuse.spoil(s, t);
    const auto enqueue = filler.buffer.api().enqueue;
    if (CL_EXPECT(
            t, enqueue(s.queue_count, data_or_null(s.queues), s.buffer, s.event_count, data_or_null(s.events), nullptr),
            misuse.errors))
        filler.expect_unharmed();
}

REGISTER_TEST(enqueue_rejects_other_context, .spec = "api:clEnqueueCommandBufferKHR",
              .rule = "A substitute queue must be in the command buffer's context.",
              .needs = {needs::command_buffers()})
{
    Filler filler(t);
    cl_command_queue queue = foreign_queue(t);
    Errors errors{CL_INVALID_CONTEXT};
    if (revision_of(t.device()) < revision::kQueueCheckedAtEnqueue)
        errors.push_back(kIncompatibleCommandQueue);
    if (CL_EXPECT(t, filler.buffer.api().enqueue(1, &queue, filler.buffer, 0, nullptr, nullptr), errors))
        filler.expect_unharmed();
}

REGISTER_TEST(enqueue_rejects_other_device, .spec = "api:clEnqueueCommandBufferKHR",
              .rule = "A substitute queue must be on the device of the queue that it replaces.",
              .needs = {needs::command_buffers(), needs::peer_device()})
{
    cl_context context = peer_context(t);
    const Device other = *other_device(t.device());
    CommandBuffer buffer(t, executing_queue(t, 0, context));
    buffer.finalize();
    wait_for(buffer.enqueue({}, {executing_queue(t, 0, context)}));
    cl_command_queue queue = executing_queue(t, 0, context, &other);
    const bool is_old = revision_of(t.device()) < revision::kQueueCheckedAtEnqueue;
    CL_EXPECT(t, buffer.api().enqueue(1, &queue, buffer, 0, nullptr, nullptr),
              {is_old ? kIncompatibleCommandQueue : CL_INVALID_DEVICE});
}

REGISTER_TEST(enqueue_rejects_pending, .spec = "api:clEnqueueCommandBufferKHR",
              .rule = "Before 0.9.8, a pending command buffer without the simultaneous-use flag cannot be enqueued.",
              .needs = {needs::command_buffers(), needs::revision_before(revision::kNoPendingState)})
{
    const Filler filler(t);
    const Event held = filler.buffer.enqueue({t.gate().event()});
    CL_EXPECT(t, filler.buffer.api().enqueue(0, nullptr, filler.buffer, 0, nullptr, nullptr), {CL_INVALID_OPERATION});
}

REGISTER_TEST(finalize_rejects_second_call, .spec = "api:clFinalizeCommandBufferKHR",
              .rule = "Only a recording command buffer can be finalized.",
              .needs = {needs::command_buffers(revision::kSecondFinalizeFails)})
{
    Filler filler(t);
    if (CL_EXPECT(t, filler.buffer.api().finalize(filler.buffer), {CL_INVALID_OPERATION}))
        filler.expect_unharmed();
}

struct Function {
    const char *name;
    cl_int (*call)(const Api &, RawBuffer);
};

constexpr Function kFunctions[] = {
    {"finalize", [](const Api &api, RawBuffer buffer) { return api.finalize(buffer); }},
    {"retain", [](const Api &api, RawBuffer buffer) { return api.retain(buffer); }},
    {"release", [](const Api &api, RawBuffer buffer) { return api.release(buffer); }},
    {"info",
     [](const Api &api, RawBuffer buffer) {
         size_t size = 0;
         return api.get_info(buffer, kInfoState, 0, nullptr, &size);
     }},
};

REGISTER_TEST_OVER(rejects_null_command_buffer, function, kFunctions, .spec = "api:cl_khr_command_buffer",
                   .rule = "NULL is not a valid command buffer.", .needs = {needs::command_buffers()})
{
    CL_EXPECT(t, function.call(Api(t.device()), nullptr), {kInvalidCommandBuffer});
}

REGISTER_TEST(info_rejects_unknown_name, .spec = "api:clGetCommandBufferInfoKHR",
              .rule = "An unknown query gives CL_INVALID_VALUE.", .needs = {needs::command_buffers()})
{
    const CommandBuffer buffer(t);
    size_t size = 0;
    CL_CHECK(buffer.getter(kInfoState)(0, nullptr, &size));
    CL_EXPECT(t, buffer.getter(CL_DEVICE_NAME)(0, nullptr, &size), {CL_INVALID_VALUE});
}

} // namespace
} // namespace clconform::command_buffer
