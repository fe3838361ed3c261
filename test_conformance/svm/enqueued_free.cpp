#include "harness/hold.hpp"
#include "opencl/svm_allocation.hpp"
#include "space.hpp"

#include <algorithm>
#include <atomic>

namespace clconform::svm {
namespace {

constexpr size_t kBytes = 512;

REGISTER_TEST_OVER(svm_enqueue_free, grain, allocated_grains(), .spec = "api:clEnqueueSVMFree",
                   .rule = "The listed allocations are freed only after the commands before the free have used them.")
{
    Space space(t, grain);
    const ModelPointer &source = space.allocate(kBytes), &target = space.allocate(kBytes);
    SvmAllocation first = allocate_svm(t.context(), grain.flags, kBytes);
    SvmAllocation second = allocate_svm(t.context(), grain.flags, kBytes);
    void *doomed[] = {first.release(), second.release()};
    Gate &gate = t.gate();
    Hold hold(gate);
    CL_CHECK(clEnqueueSVMMemcpy(t.queue(), CL_FALSE, doomed[0], source.address, kBytes, 1, gate.address(), nullptr));
    CL_CHECK(clEnqueueSVMMemcpy(t.queue(), CL_FALSE, doomed[1], doomed[0], kBytes, 0, nullptr, nullptr));
    CL_CHECK(clEnqueueSVMMemcpy(t.queue(), CL_FALSE, target.address, doomed[1], kBytes, 0, nullptr, nullptr));
    space.model().apply(CopySvm{&source, &target, 0, 0, kBytes});
    Event freed;
    CL_CHECK(clEnqueueSVMFree(t.queue(), 2, doomed, nullptr, nullptr, 0, nullptr, freed.out()));
    CL_CHECK(clFlush(t.queue()));
    // Room that was freed too early would be given out again.
    const SvmAllocation &later = t.keep(allocate_svm(t.context(), grain.flags, kBytes));
    const bool is_reused = std::ranges::count(doomed, later.get()) > 0;
    hold.expect_blocked(t, "the free", [&] { return is_reused || is_complete(freed); });
    space.check();
}

/// What the callback was given. It frees nothing: the case owns the memory.
struct FreeCalls {
    std::vector<void *> pointers;
    cl_command_queue queue = nullptr;
    std::atomic<size_t> count = 0;

    static void CL_CALLBACK note(cl_command_queue queue, cl_uint count, void *pointers[], void *data)
    {
        auto &calls = *static_cast<FreeCalls *>(data);
        if (calls.count == 0) {
            calls.queue = queue;
            calls.pointers.assign(pointers, pointers + count);
        }
        ++calls.count;
    }
};

REGISTER_TEST_OVER(svm_enqueue_free_callback, grain, all_grains(), .spec = "api:clEnqueueSVMFree",
                   .rule = "After the wait list the callback gets the queue and a copy of the list, once, and the "
                           "driver frees nothing itself.")
{
    Space space(t, grain);
    const std::vector<void *> pointers{space.allocate(kBytes).address, space.allocate(1).address,
                                       space.allocate(kBytes).address};
    const auto calls = std::make_shared<FreeCalls>();
    t.keep_shared(calls);
    std::vector<void *> &list = t.keep(pointers);
    Gate &gate = t.gate();
    Hold hold(gate);
    CL_CHECK(clEnqueueSVMFree(t.queue(), 3, list.data(), FreeCalls::note, calls.get(), 1, gate.address(), nullptr));
    std::ranges::fill(list, nullptr);
    CL_CHECK(clFlush(t.queue()));
    hold.expect_blocked(t, "the callback", [&] { return calls->count > 0; });
    CL_CHECK(clFinish(t.queue()));
    if (!t.expect(eventually([&] { return calls->count > 0; }), "the callback was not called"))
        return;
    t.expect_equal("the callback's queue", calls->queue, t.queue());
    t.expect(calls->pointers == pointers, "the callback's list of {} is not the list of 3 as it stood in the call",
             calls->pointers.size());
    space.check();
    t.expect_equal<size_t>("the number of calls", calls->count, 1);
}

} // namespace
} // namespace clconform::svm
