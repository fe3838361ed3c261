#include "harness/claims.hpp"
#include "harness/hold.hpp"
#include "harness/limits.hpp"
#include "objects/supplies.hpp"

#include <algorithm>
#include <atomic>

namespace clconform::objects {
namespace {

constexpr auto kSpec = "api:clEnqueueNativeKernel";
constexpr size_t kWords = 64;

/// The driver turns the two handles into pointers.
struct Block {
    std::atomic<int> *calls;
    void *in;
    cl_uint addend;
    void *out;
};

void CL_CALLBACK add(void *copy)
{
    Block block{};
    std::memcpy(&block, copy, sizeof block);
    ++*block.calls;
    for (size_t i = 0; i < kWords; ++i)
        static_cast<cl_uint *>(block.out)[i] = static_cast<const cl_uint *>(block.in)[i] + block.addend;
}

void CL_CALLBACK do_nothing(void * /*copy*/) {}

struct Call {
    /// Adds `addend` to each word of `in`.
    Call(Test &t, cl_mem in, cl_mem out, cl_uint addend)
        : block{new_counter(t), in, addend, out}, buffers{out, in}, queue(t.queue())
    {
    }
    Call(const Call &) = delete;

    static std::atomic<int> *new_counter(Test &t) { return t.keep(std::make_unique<std::atomic<int>>(0)).get(); }
    cl_int enqueue(cl_event *event = nullptr) const
    {
        return clEnqueueNativeKernel(queue, function, args, size, count, list, places, 0, nullptr, event);
    }

    Block block;
    /// Not in the order of the block.
    cl_mem buffers[2];
    const void *locations[2] = {&block.out, &block.in};

    cl_command_queue queue;
    decltype(&add) function = add;
    void *args = &block;
    size_t size = sizeof block;
    cl_uint count = 2;
    const cl_mem *list = buffers;
    const void **places = locations;
};

Values plus(const Values &words, cl_uint addend)
{
    return map_lanes<set_of(Scalar::u32)>([addend](cl_uint word) { return word + addend; }, words);
}

REGISTER_TEST(native_kernel_buffers, .spec = kSpec,
              .rule = "The function runs once, in its turn, on a copy of its arguments with pointers for the buffers.",
              .needs = {needs::native_kernels()})
{
    const Values words = t.samples({Scalar::u32}, kWords);
    const Buffer in = t.poisoned_like(words), between = t.poisoned_like(words), out = t.poisoned_like(words);
    Gate &gate = t.gate();
    const std::span<const std::byte> bytes = t.keep(words).bytes();
    CL_CHECK(clEnqueueWriteBuffer(t.queue(), in, CL_FALSE, 0, bytes.size(), bytes.data(), 1, gate.address(), nullptr));
    Call first(t, in, between, 5), second(t, between, out, 700);
    Event done;
    CL_CHECK(first.enqueue());
    CL_CHECK(second.enqueue(done.out()));
    t.expect(first.block.in == cl_mem(in) && first.block.out == cl_mem(between), "the caller's own block was changed");
    first.block.addend = second.block.addend = 0;
    gate.open();
    t.expect_contents(out, plus(words, 705));
    t.expect_equal("calls of the function", first.block.calls->load() + second.block.calls->load(), 2);
    t.expect_equal("its command type", CL_QUERY(cl_command_type, clGetEventInfo, done, CL_EVENT_COMMAND_TYPE),
                   CL_COMMAND_NATIVE_KERNEL);
}

REGISTER_TEST(native_kernel_sub_buffer, .spec = kSpec, .rule = "The pointer for a sub-buffer is to its own first byte.",
              .needs = {needs::native_kernels()})
{
    const cl_buffer_region region{base_alignment(t.device()), kWords * sizeof(cl_uint)};
    const Bytes whole = t.random().bytes(region.origin + region.size);
    const Values words({Scalar::u32}, Bytes(whole.end() - static_cast<ptrdiff_t>(region.size), whole.end()));
    const Buffer parent = t.upload({{Scalar::u8}, whole}), out = t.poisoned_like(words);
    const Memory part = CL_CREATE(clCreateSubBuffer, parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region);
    CL_CHECK(Call(t, part, out, 9).enqueue());
    t.expect_contents(out, plus(words, 9));
}

REGISTER_TEST(native_kernel_without_arguments, .spec = kSpec, .rule = "A function needs no arguments and no buffers.",
              .needs = {needs::native_kernels()})
{
    CL_EXPECT(t, clEnqueueNativeKernel(t.queue(), do_nothing, nullptr, 0, 0, nullptr, nullptr, 0, nullptr, nullptr),
              {CL_SUCCESS});
    drain(t.queue());
}

REGISTER_TEST(native_kernel_unsupported, .spec = kSpec,
              .rule = "A device that cannot run native kernels gives CL_INVALID_OPERATION.",
              .needs = {needs::without("native kernels", needs::native_kernels())})
{
    CL_EXPECT(t, clEnqueueNativeKernel(t.queue(), do_nothing, nullptr, 0, 0, nullptr, nullptr, 0, nullptr, nullptr),
              {CL_INVALID_OPERATION});
}

void drop_buffers(Call &c)
{
    c.count = 0;
    c.list = nullptr;
    c.places = nullptr;
}

std::vector<Misuse<Call>> misuses()
{
    const Errors value{CL_INVALID_VALUE};
    return {
        {"null_function", value, [](Call &c, Test &) { c.function = nullptr; }},
        {"size_without_block", value, [](Call &c, Test &) { drop_buffers(c), c.args = nullptr; }},
        {"buffers_without_block", value, [](Call &c, Test &) { c.args = nullptr, c.size = 0; }},
        {"block_without_size", value, [](Call &c, Test &) { drop_buffers(c), c.size = 0; }},
        {"count_without_list", value, [](Call &c, Test &) { c.list = nullptr; }},
        {"count_without_locations", value, [](Call &c, Test &) { c.places = nullptr; }},
        {"list_without_count", value, [](Call &c, Test &) { drop_buffers(c), c.list = c.buffers; }},
        {"locations_without_count", value, [](Call &c, Test &) { drop_buffers(c), c.places = c.locations; }},
        {"image",
         {CL_INVALID_MEM_OBJECT},
         [](Call &c, Test &t) { c.block.in = c.buffers[1] = new_image(t, CL_MEM_OBJECT_IMAGE2D); },
         {needs::images()}},
        {"device_queue",
         {CL_INVALID_COMMAND_QUEUE},
         [](Call &c, Test &t) { c.queue = new_device_queue(t); },
         {needs::device_queues()}},
    };
}

REGISTER_TEST_OVER(native_kernel_rejects, misuse, misuses(), .spec = kSpec,
                   .rule = "An invalid call gives the listed error, and makes no event.",
                   .needs = {needs::native_kernels()})
{
    const Buffer in = t.poisoned({Scalar::u32}, kWords), out = t.poisoned({Scalar::u32}, kWords);
    Call c(t, in, out, 0);
    c.function = do_nothing;
    CL_CHECK(c.enqueue());
    CL_CHECK(clFinish(t.queue()));
    misuse.spoil(c, t);
    Event event;
    if (t.expect_status("clEnqueueNativeKernel", c.enqueue(event.out()), misuse.errors))
        t.expect(event.disown() == nullptr, "the refused call returned an event");
}

} // namespace
} // namespace clconform::objects
