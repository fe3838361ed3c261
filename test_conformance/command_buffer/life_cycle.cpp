// Recording, finalizing, replaying and releasing.

#include "fixture/accumulator.hpp"
#include "harness/hold.hpp"
#include "harness/scene.hpp"

#include <atomic>

namespace clconform::command_buffer {
namespace {

constexpr auto kSpec = "api:cl_khr_command_buffer api:clEnqueueCommandBufferKHR";

REGISTER_TEST(replay, .spec = kSpec,
              .rule = "Recording and finalizing execute nothing. Each enqueue executes every command once, on the "
                      "contents at that time.",
              .needs = {needs::command_buffers()})
{
    Accumulator data(t);
    CommandBuffer buffer(t);
    for (const cl_uint addend : {1, 2, 3})
        buffer.append(data.step(addend));
    buffer.finalize();
    CL_CHECK(clFinish(buffer.queue()));
    data.expect_steps({});

    for (unsigned round = t.by_level(4, 20, 1000); round > 0 && !t.has_failed(); --round) {
        if (round % 2 == 0)
            data.refresh();
        buffer.run();
        data.expect_steps({1, 2, 3});
    }
}

REGISTER_TEST(many_commands, .spec = kSpec, .rule = "A command buffer executes every command that it accepted.",
              .needs = {needs::command_buffers()})
{
    Accumulator data(t);
    CommandBuffer buffer(t);
    std::vector<cl_uint> recorded;
    try {
        for (cl_uint addend = t.by_level(100, 1100, 70000); addend > 0; --addend) {
            buffer.append(data.step(addend));
            recorded.push_back(addend);
        }
    } catch (const CallFailure &failure) {
        // No capacity is promised.
        if (!is_resource_error(failure.status()) || recorded.empty())
            throw;
        t.skip(fmt::format("a command buffer holds only {}", counted(recorded.size(), "command")));
    }
    buffer.finalize();
    buffer.run();
    data.expect_steps(recorded);
}

REGISTER_TEST(interleaved_recording, .spec = kSpec,
              .rule = "Recording has no effect on the queue, nor on another command buffer that is being recorded.",
              .needs = {needs::command_buffers()})
{
    Accumulator data(t);
    CommandBuffer first(t), second(t, first.queue());
    first.append(data.step(1));
    second.append(data.step(2));
    wait_for(data.enqueue(first.queue(), 3));
    first.append(data.step(4));
    first.finalize();
    first.run();
    second.append(data.step(5));
    second.finalize();
    data.expect_steps({3, 1, 4});
    second.run();
    first.run();
    data.expect_steps({2, 5, 1, 4});
}

REGISTER_TEST(finalize_empty, .spec = "api:clFinalizeCommandBufferKHR",
              .rule = "A command buffer without commands can be finalized and enqueued.",
              .needs = {needs::command_buffers()})
{
    CommandBuffer buffer(t);
    buffer.finalize();
    t.expect_equal("the state", buffer.state(), kStateExecutable);
    const Event event = buffer.enqueue();
    wait_for(event);
    t.expect_equal("the event's status", status_of(event), CL_COMPLETE);
}

REGISTER_TEST(states, .spec = "api:clGetCommandBufferInfoKHR",
              .rule = "A command buffer is recording until it is finalized, and then executable. Before 0.9.8 it is "
                      "pending from each enqueue until that completes.",
              .needs = {needs::command_buffers()})
{
    Accumulator data(t);
    CommandBuffer buffer(t);
    t.expect_equal("the state when new", buffer.state(), kStateRecording);
    buffer.record(data.step(1));
    t.expect_equal("the state after a command", buffer.state(), kStateRecording);
    buffer.finalize();
    t.expect_equal("the state when finalized", buffer.state(), kStateExecutable);

    Gate &gate = t.gate();
    const Event event = buffer.enqueue({gate.event()});
    t.expect_equal("the state in flight", buffer.state(),
                   revision_of(t.device()) < revision::kNoPendingState ? kStatePending : kStateExecutable);
    gate.open();
    wait_for(event);
    t.expect_equal("the state after completion", buffer.state(), kStateExecutable);
    data.expect_steps({1});
}

REGISTER_TEST(retain_and_release, .spec = "api:clRetainCommandBufferKHR api:clReleaseCommandBufferKHR",
              .rule = "The reference count starts at 1 and follows each retain and release.",
              .needs = {needs::command_buffers()})
{
    Accumulator data(t);
    CommandBuffer buffer(t);
    const auto references = [&] { return buffer.info<cl_uint>(kInfoReferenceCount); };
    t.expect_equal("the count when new", references(), 1);
    for (const cl_uint count : {2, 3}) {
        CL_CHECK(buffer.api().retain(buffer));
        t.expect_equal("the count after a retain", references(), count);
    }
    for (const cl_uint count : {2, 1}) {
        CL_CHECK(buffer.api().release(buffer));
        t.expect_equal("the count after a release", references(), count);
    }
    buffer.record(data.step(1));
    buffer.finalize();
    buffer.run();
    data.expect_steps({1});
    buffer.release();
}

REGISTER_TEST(release_in_flight, .spec = "api:clReleaseCommandBufferKHR",
              .rule = "A released command buffer is deleted only after it has finished executing.",
              .needs = {needs::command_buffers()})
{
    Accumulator data(t);
    CommandBuffer buffer = one_step(t, data, 1);
    Gate &gate = t.gate();
    const Event event = buffer.enqueue({gate.event()});
    buffer.release();
    // It is likely to take the place of one that was freed too soon.
    const CommandBuffer decoy = one_step(t, data, 2);
    gate.open();
    wait_for(event);
    data.expect_steps({1});
}

REGISTER_TEST(release_unexecuted, .spec = "api:clReleaseCommandBufferKHR",
              .rule = "Releasing a command buffer executes nothing, whether or not it was finalized.",
              .needs = {needs::command_buffers()})
{
    Accumulator data(t);
    CommandBuffer recording(t), finalized = one_step(t, data, 1, recording.queue());
    recording.record(data.step(2));
    recording.release();
    finalized.release();
    CL_CHECK(clFinish(recording.queue()));
    data.expect_steps({});
}

REGISTER_TEST(keeps_kernel_and_queue, .spec = "api:cl_khr_command_buffer",
              .rule = "A command buffer still works after its kernel, program and queue have been released.",
              .needs = {needs::command_buffers(revision::kNoInvalidState)})
{
    Program program = t.build("kernel void mark(global uint *out) { out[get_global_id(0)] = 7; }");
    Handle<cl_kernel> kernel = create_kernel(program, "mark");
    const Buffer out = t.poisoned(type_of<cl_uint>(), 8);
    set_arguments(kernel, {out});
    Queue queue = t.device().create_queue(t.context(), required_properties(t.device()));
    CommandBuffer buffer(t, queue.get());
    buffer.record(dispatch(kernel, {{out.size()}}));
    kernel.release();
    program.release();
    queue.release();
    buffer.finalize();
    buffer.run();
    t.expect_contents(out, std::vector<cl_uint>(out.size(), 7));
}

REGISTER_TEST(keeps_memory, .spec = "api:cl_khr_command_buffer api:clSetMemObjectDestructorCallback",
              .rule = "A command buffer holds a reference to each buffer of a recorded copy, until it is destroyed.",
              .needs = {needs::command_buffers()})
{
    Scene scene(t);
    const ModelBuffer &from = scene.buffer(0), &to = scene.buffer(1);
    Memory stage = CL_CREATE(clCreateBuffer, t.context(), CL_MEM_READ_WRITE, Scene::kBytes, nullptr);
    // The callback owns a share of the flag, because a failing driver may call it after the case has ended.
    using Flag = std::shared_ptr<std::atomic<bool>>;
    const Flag is_deleted = std::make_shared<std::atomic<bool>>(false);
    const auto note_deletion = [](cl_mem, void *share) { **std::unique_ptr<Flag>(static_cast<Flag *>(share)) = true; };
    CL_CHECK(clSetMemObjectDestructorCallback(stage, note_deletion, new Flag(is_deleted)));

    Queue queue = t.device().create_queue(t.context(), required_properties(t.device()));
    CommandBuffer buffer(t, queue.get());
    buffer.append({.kind = Kind::copy_buffer, .from = from, .to = stage, .size = Scene::kBytes});
    buffer.append({.kind = Kind::copy_buffer, .from = stage, .to = to, .size = Scene::kBytes});
    buffer.finalize();
    stage.release();
    if (!t.expect(!*is_deleted, "the buffer was deleted while a command buffer referred to it"))
        return;
    buffer.run();
    scene.model().apply(CopyBuffer{&from, &to, 0, 0, Scene::kBytes});
    scene.model().check();

    // A driver may put off its clean-up until the queue is next used, or released.
    buffer.release();
    CL_CHECK(clFinish(queue));
    queue.release();
    t.expect(eventually([&] { return is_deleted->load(); }), "the buffer outlived the command buffer and its queue");
}

} // namespace
} // namespace clconform::command_buffer
