// The host and kernels at work on one allocation at the same time. Nothing obliges a device to run while the host
// does, so neither side ever waits for the other.

#include "harness/hold.hpp"
#include "space.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>

namespace clconform::svm {
namespace {

/// Calls `work` again and again, at least once, until the queue's commands have run.
void work_alongside(cl_command_queue queue, const std::function<void()> &work)
{
    const Event done = enqueue_marker(queue);
    CL_CHECK(clFlush(queue));
    eventually([&] {
        work();
        return is_complete(done);
    });
    CL_CHECK(clFinish(queue));
}

/// Each queue takes every n-th byte, and so does the host if it may.
void interleave(Test &t, Space &space, cl_kernel stir, const std::vector<cl_command_queue> &queues, bool with_host)
{
    constexpr size_t kCount = 256;
    const size_t stride = queues.size() + 1, rounds = t.by_level<size_t>(501, 2001, 20001);
    const ModelPointer &memory = space.allocate(kCount * stride);
    for (size_t i = 0; i < queues.size(); ++i) {
        space.stir(stir, memory, {i, kCount, stride, rounds}, queues[i]);
        CL_CHECK(clFlush(queues[i]));
    }
    if (with_host)
        work_alongside(queues.back(), [&] {
            const Stir share{queues.size(), kCount, stride, 51};
            share.apply(bytes_of(memory));
            share.apply(memory.expected);
        });
    for (cl_command_queue queue : queues)
        CL_CHECK(clFinish(queue));
    space.check();
}

REGISTER_TEST_OVER(svm_interleaved_bytes, grain, all_grains(), .spec = "api:shared-virtual-memory",
                   .rule = "Kernels on one device, and in fine-grain memory the host too, may write neighbouring bytes "
                           "at the same time.")
{
    const Kernel stir = declare(t, kStir);
    Space space(t, grain);
    interleave(t, space, stir, {t.queue(), t.new_queue()}, grain.reach == Reach::direct);
}

REGISTER_TEST_OVER(svm_interleaved_bytes_between, row, combine(device_sources(), std::vector{fine(), system()}),
                   .spec = "api:shared-virtual-memory",
                   .rule = "The host and several devices may write neighbouring bytes of fine-grain memory at once.",
                   .needs = {needs::compiler()})
{
    const auto &[source, grain] = row;
    Space space(t, grain, source);
    interleave(t, space, space.kernel(kStir), space.queues(), true);
}

std::vector<Grain> atomic_grains() { return {fine_atomic(), system_atomic()}; }

constexpr auto kAtomicSpec = "api:shared-virtual-memory c:memory-scope";
const Need kAllDevices = needs::feature("__opencl_c_atomic_scope_all_devices");

/// Zeroed words that the host may use at any time.
std::span<cl_uint> shared_words(Space &space, size_t count)
{
    const std::span words(reinterpret_cast<cl_uint *>(space.allocate(count * sizeof(cl_uint)).address), count);
    space.finish();
    std::ranges::fill(words, 0);
    return words;
}

struct Increment {
    const char *name, *source;
    cl_uint (*on_host)(cl_uint &);
};

constexpr Increment kIncrements[] = {
    {"fetch_add", "ticket = atomic_fetch_add_explicit(counter, 1, RELAXED, EVERYWHERE);",
     [](cl_uint &counter) { return std::atomic_ref(counter).fetch_add(1); }},
    {"compare_exchange",
     "while (!atomic_compare_exchange_strong_explicit(counter, &ticket, ticket + 1, RELAXED, RELAXED, EVERYWHERE));",
     [](cl_uint &counter) {
         cl_uint ticket = 0;
         while (!std::atomic_ref(counter).compare_exchange_strong(ticket, ticket + 1))
             continue;
         return ticket;
     }},
};

constexpr auto kTakeTickets = R"cl(
void entry(volatile global atomic_uint *counter, global uint *tickets, uint count)
{
    for (uint k = get_global_id(0); k < count; k += get_global_size(0)) {
        uint ticket = 0;
        TAKE
        tickets[k] = ticket;
    }
})cl";

REGISTER_TEST_OVER(svm_atomic_counter, row, combine(atomic_grains(), kIncrements), .spec = kAtomicSpec,
                   .rule = "When the host and a kernel increment one counter, each value is taken exactly once.",
                   .needs = {kAllDevices})
{
    const auto &[grain, increment] = row;
    const Kernel kernel = t.kernel(kTakeTickets, {{"TAKE", increment.source},
                                                  {"RELAXED", "memory_order_relaxed"},
                                                  {"EVERYWHERE", "memory_scope_all_svm_devices"}});
    const auto count = t.by_level<cl_uint>(1U << 13U, 1U << 16U, 1U << 20U);
    Space space(t, grain);
    const std::span<cl_uint> counter = shared_words(space, 1), on_device = shared_words(space, count);
    t.run(kernel, kItems, {SvmPointer{counter.data()}, SvmPointer{on_device.data()}, count});
    std::vector<cl_uint> tickets;
    work_alongside(t.queue(), [&, take = increment.on_host] {
        std::generate_n(std::back_inserter(tickets), 2000, [&] { return take(counter[0]); });
    });

    tickets.insert(tickets.end(), on_device.begin(), on_device.end());
    t.expect_equal<size_t>("the counter", counter[0], tickets.size());
    std::ranges::sort(tickets);
    std::vector<cl_uint> each_once(tickets.size());
    std::iota(each_once.begin(), each_once.end(), 0);
    t.expect_values(tickets, each_once);
}

/// Posts a letter in each of its boxes, and reads the host's letter for that box if it has come.
constexpr auto kExchange = R"cl(
kernel void entry(global uint *letters, volatile global atomic_uint *flags, global uint *received, uint count)
{
    for (uint k = get_global_id(0); k < count; k += get_global_size(0)) {
        letters[k] = k + 7;
        atomic_store_explicit(&flags[k], 1, memory_order_release, memory_scope_all_svm_devices);
        const uint has_come = atomic_load_explicit(&flags[count + k], memory_order_acquire, memory_scope_all_svm_devices);
        received[k] = has_come ? letters[count + k] : UINT_MAX;
    }
})cl";

REGISTER_TEST_OVER(svm_atomic_messages, grain, atomic_grains(), .spec = kAtomicSpec,
                   .rule = "Whoever acquires a flag sees what was written before its release, from the host to a "
                           "running kernel and back.",
                   .needs = {kAllDevices, needs::feature("__opencl_c_atomic_order_acq_rel")})
{
    const Kernel kernel = t.kernel(kExchange);
    const auto count = t.by_level<cl_uint>(1U << 12U, 1U << 15U, 1U << 19U);
    Space space(t, grain);
    const std::span<cl_uint> letters = shared_words(space, 2 * count), flags = shared_words(space, 2 * count);
    const std::span<cl_uint> received = shared_words(space, count);
    cl_uint posted = 0;
    size_t seen = 0, stale = 0;
    const auto post_and_read = [&] {
        for (const cl_uint end = std::min(count, posted + count / 16); posted < end; ++posted) {
            letters[count + posted] = posted + 9;
            std::atomic_ref(flags[count + posted]).store(1, std::memory_order_release);
        }
        seen = 0;
        for (cl_uint k = 0; k < count; ++k)
            if (std::atomic_ref(flags[k]).load(std::memory_order_acquire) == 1) {
                ++seen;
                stale += letters[k] != k + 7 ? 1 : 0;
            }
    };

    post_and_read();
    const cl_uint posted_before = posted;
    t.run(kernel, kItems, {SvmPointer{letters.data()}, SvmPointer{flags.data()}, SvmPointer{received.data()}, count});
    work_alongside(t.queue(), post_and_read);
    post_and_read();
    t.expect_equal<size_t>("the flags that the kernel has set", seen, count);
    t.expect(stale == 0, "the host found {} behind a flag that it had acquired", counted(stale, "stale word"));
    for (cl_uint k = 0; k < count && !t.has_failed(); ++k)
        if (k < posted_before || received[k] != CL_UINT_MAX)
            t.expect_equal("the word that the kernel found behind a flag", received[k], k + 9);
}

} // namespace
} // namespace clconform::svm
