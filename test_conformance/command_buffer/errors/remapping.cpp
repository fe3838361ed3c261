// The errors of clRemapCommandBufferKHR.

#include "fixture/command_buffer.hpp"

namespace clconform::command_buffer::multi_device {
namespace {

constexpr auto kSpec = "api:clRemapCommandBufferKHR";

struct Call {
    RawBuffer buffer;
    Queues queues;
    cl_uint queue_count = 1;
    cl_bool automatic = CL_FALSE;
    cl_uint handle_count = 0;
    std::vector<MutableCommand> handles{}, handles_ret{};
};

bool remaps_only_explicitly(const Device &device) { return (platform_capabilities(device) & kAutomaticRemap) == 0; }

const Misuse<Call> kMisuses[] = {
    {"null_command_buffer", {kInvalidCommandBuffer}, [](Call &c, Test &) { c.buffer = nullptr; }},
    {"no_queue", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.queue_count = 0; }},
    {"queues_null", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.queues.clear(); }},
    {"more_queues",
     {CL_INVALID_VALUE},
     [](Call &c, Test &t) { c = {c.buffer, {c.queues[0], executing_queue(t)}, 2}; },
     {needs::several_queues()}},
    {"null_queue", {CL_INVALID_COMMAND_QUEUE}, [](Call &c, Test &) { c.queues = {nullptr}; }},
    {"foreign_queue",
     {CL_INVALID_CONTEXT},
     [](Call &c, Test &t) { c.queues = {executing_queue(t, 0, t.new_context())}; }},
    {"handles_null", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.handle_count = 1; }},
    {"handles_uncounted", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.handles_ret = {nullptr}; }},
    {"null_handle",
     {CL_INVALID_VALUE},
     [](Call &c, Test &) {
         c.handle_count = 1;
         c.handles = c.handles_ret = {nullptr};
     }},
    {"automatic_unsupported",
     {CL_INVALID_OPERATION},
     [](Call &c, Test &) { c.automatic = CL_TRUE; },
     {needs::that("a platform without automatic remapping", remaps_only_explicitly)}},
};

void expect_refused(Test &t, Call &c, const Errors &errors)
{
    Remap *const remap = Api(t.device()).remap();
    CL_EXPECT_REJECTED(t, errors, remap, c.buffer, c.automatic, c.queue_count, data_or_null(c.queues), c.handle_count,
                       data_or_null(c.handles), data_or_null(c.handles_ret));
}

REGISTER_TEST_OVER(remap_rejects, misuse, kMisuses, .spec = kSpec,
                   .rule = "An invalid argument gives NULL and the listed error.",
                   .needs = {needs::multi_device(), needs::remapping()})
{
    CommandBuffer buffer(t);
    buffer.record(barrier());
    buffer.finalize();
    Call c{buffer, {executing_queue(t)}};
    remapped(t, buffer, c.queues);
    misuse.spoil(c, t);
    expect_refused(t, c, misuse.errors);
}

bool cannot_remap(const Device &device) { return (platform_capabilities(device) & kRemapQueues) == 0; }

REGISTER_TEST(remap_unsupported, .spec = kSpec, .rule = "Without the capability, remapping gives CL_INVALID_OPERATION.",
              .needs = {needs::multi_device(), needs::that("a platform without remapping", cannot_remap)})
{
    const CommandBuffer buffer(t);
    Call c{buffer, {executing_queue(t)}};
    expect_refused(t, c, {CL_INVALID_OPERATION});
}

} // namespace
} // namespace clconform::command_buffer::multi_device
