// Tests that pass on an ordinary driver, each with one flaw that the sweep or a layer must find.

#include "harness/test.hpp"

#include <atomic>
#include <chrono>
#include <thread>

namespace clconform {
namespace {

#define FLAWED_TEST(name) REGISTER_TEST(name, .spec = "api:clFinish", .rule = "None.")

constexpr auto kIncrement = "void entry(global uint *data) { data[get_global_id(0)] += 1; }";

Values zeros() { return {type_of<cl_uint>(), Bytes(64)}; }

void fill(cl_command_queue queue, cl_mem buffer, cl_uint value, cl_event *event = nullptr)
{
    CL_CHECK(clEnqueueFillBuffer(queue, buffer, &value, sizeof value, 0, zeros().bytes().size(), 0, nullptr, event));
}

FLAWED_TEST(sound)
{
    const Kernel kernel = t.kernel(kIncrement);
    const Buffer data = t.upload(zeros());
    t.run(kernel, data.size(), {data});
    t.expect_contents(data, map_lanes<set_of(Scalar::u32)>([](cl_uint value) { return value + 1; }, zeros()));
}

FLAWED_TEST(compares_with_itself)
{
    const Values read = t.download(t.upload(zeros()));
    t.expect_values(read, read);
}

FLAWED_TEST(misses_a_dropped_fill)
{
    const Buffer data = t.upload(zeros());
    fill(t.queue(), data, 0);
    t.expect_contents(data, zeros());
}

// Only the case that the sweep does not draw uses popcount. With int for float, sin does not build.
constexpr std::string_view kUses[] = {"plain", "hidden"};

REGISTER_TEST_OVER(ignores_one_built_in, use, kUses, .spec = "api:clFinish", .rule = "None.")
{
    const Kernel kernel =
        t.kernel(use == "plain" ? "void entry(global uint *data) { *data = 1 + (uint)sin((float)*data); }"
                                : "void entry(global uint *data) { *data = 1 | 0 * popcount(*data); }");
    const Buffer data = t.upload(zeros());
    t.run(kernel, 1, {data});
    t.expect_equal("the result", t.download(data).bits(0), 1);
}

FLAWED_TEST(skips) { t.skip("on purpose"); }

FLAWED_TEST(leaks)
{
    t.expect(CL_RESULT(clCreateBuffer, t.context(), CL_MEM_READ_WRITE, 4, nullptr) != nullptr, "no buffer");
}

FLAWED_TEST(never_flushes)
{
    const Buffer data = t.upload(zeros());
    Event event;
    fill(t.queue(), data, 1, event.out());
    const auto is_done = [&] {
        return CL_QUERY(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS) == CL_COMPLETE;
    };
    for (int round = 0; round < 200 && !is_done(); ++round)
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    t.expect(is_done(), "the fill did not run");
}

FLAWED_TEST(expects_an_early_callback)
{
    auto &thread = *t.keep(std::make_unique<std::atomic<std::thread::id>>());
    Memory buffer = CL_CREATE(clCreateBuffer, t.context(), CL_MEM_READ_WRITE, 4, nullptr);
    const auto note = [](cl_mem, void *to) {
        *static_cast<std::atomic<std::thread::id> *>(to) = std::this_thread::get_id();
    };
    CL_CHECK(clSetMemObjectDestructorCallback(buffer, note, &thread));
    buffer.release();
    while (thread == std::thread::id())
        std::this_thread::yield();
    t.expect(thread == std::this_thread::get_id(), "another thread called back");
}

FLAWED_TEST(expects_zeroed_memory)
{
    // So large that it comes straight from the operating system.
    constexpr size_t kSize = size_t{8} << 20U;
    const Memory buffer = CL_CREATE(clCreateBuffer, t.context(), CL_MEM_READ_WRITE, kSize, nullptr);
    cl_uint word = 1;
    CL_CHECK(clEnqueueReadBuffer(t.queue(), buffer, CL_TRUE, kSize / 2, sizeof word, &word, 0, nullptr, nullptr));
    t.expect_equal("new memory", word, 0);
}

FLAWED_TEST(expects_kernels_in_order)
{
    const Program program = t.build("kernel void a() {} kernel void b() {}");
    t.expect_equal("names", CL_QUERY(std::string, clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), "a;b");
}

FLAWED_TEST(expects_work_groups)
{
    const Kernel kernel = t.kernel(kIncrement);
    const Buffer data = t.upload(zeros());
    t.run(kernel, Range{.global = {data.size()}, .local = {2}}, {data});
    t.expect_equal("the first", t.download(data).bytes()[0] == std::byte{1}, true);
}

FLAWED_TEST(expects_long)
{
    t.expect(t.build("kernel void a(global long *out) { *out = 1; }") != nullptr, "no program");
}

FLAWED_TEST(races)
{
    const Kernel kernel = t.kernel("void entry(global uint *data) { data[0] = get_global_id(0); }");
    const Buffer data = t.upload(zeros());
    t.run(kernel, data.size(), {data});
    t.expect(t.download(data).bits(0) < data.size(), "no work-item wrote");
}

FLAWED_TEST(reads_past_the_end)
{
    const Kernel kernel = t.kernel("void entry(global uint *out, global uint *in) { *out = in[1] | 1; }");
    const Buffer out = t.upload(zeros());
    const Memory in = CL_CREATE(clCreateBuffer, t.context(), CL_MEM_READ_WRITE, sizeof(cl_uint), nullptr);
    t.run(kernel, 1, {out, cl_mem{in}});
    t.expect(t.download(out).bits(0) != 0, "the kernel did not run");
}

} // namespace
} // namespace clconform
