// One address space: pointers as arguments, and pointers that are stored in shared memory.

#include "harness/memory_samples.hpp"
#include "space.hpp"

#include <algorithm>

namespace clconform::svm {
namespace {

REGISTER_TEST_OVER(svm_pointer_argument, grain, all_grains(), .spec = "api:clSetKernelArgSVMPointer",
                   .rule = "A kernel gets the host's address of any byte of an allocation, as it was when enqueued.")
{
    constexpr size_t kBytes = 4200;
    const Kernel locate = declare(t, kLocate);
    Space space(t, grain);
    std::vector<size_t> offsets{0, 1, 2, 3, 4, 127, 128, 4095, 4096, kBytes - 1};
    for (size_t more = t.by_level<size_t>(4, 32, 2000); more > 0; --more)
        offsets.push_back(t.random().below(kBytes));
    const ModelPointer &memory = space.allocate(kBytes), &addresses = space.allocate(offsets.size() * sizeof(void *));
    for (size_t i = 0; i < offsets.size(); ++i) {
        const std::byte *const pointer = memory.address + offsets[i];
        t.run(locate, kItems, {SvmPointer{pointer}, SvmPointer{addresses.address + i * sizeof pointer}});
        memory.expected[offsets[i]] = ~memory.expected[offsets[i]];
        std::memcpy(&addresses.expected[i * sizeof pointer], static_cast<const void *>(&pointer), sizeof pointer);
    }
    space.check();
}

/// A list for each work-item. The heads are in one allocation, and the nodes are scattered over several others.
class Lists {
public:
    Lists(Test &t, Space &space, const Grain &grain) : space_(space), is_system_(grain.is_system())
    {
        constexpr size_t kPools = 3, kNodesInPool = 100;
        memories_.push_back(&space.allocate(kItems * sizeof(Node)));
        for (size_t i = 0; i < kItems; ++i)
            lists_.push_back({{memories_[0], i * sizeof(Node)}});
        std::vector<Place> places;
        for (size_t pool = 0; pool < kPools; ++pool) {
            memories_.push_back(&space.allocate(kNodesInPool * sizeof(Node)));
            for (size_t i = 0; i < kNodesInPool; ++i)
                places.push_back({memories_.back(), i * sizeof(Node)});
        }
        t.random().shuffle(places);
        for (const Place &place : places)
            lists_[t.random().below(kItems)].push_back(place);
        link();
        for (const ModelPointer *memory : memories_)
            space.publish(*memory);
    }

    /// Tells the kernel of the pools, each by a pointer `offset` bytes into it. System memory needs no telling.
    void declare(cl_kernel kernel, size_t offset) const
    {
        if (is_system_)
            return;
        std::vector<const void *> pools;
        for (const ModelPointer *pool : std::span(memories_).subspan(1))
            pools.push_back(pool->address + offset);
        CL_CHECK(
            clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, std::span(pools).size_bytes(), pools.data()));
        std::ranges::fill(pools, nullptr);
    }

    void reverse(cl_kernel kernel, cl_command_queue queue)
    {
        launch(queue, kernel, {{kItems}}, {SvmPointer{memories_[0]->address}});
        for (std::vector<Place> &list : lists_) {
            cl_uint sum = list[0].read().value;
            for (const Place &place : std::span(list).subspan(1)) {
                Node node = place.read();
                sum = sum * 31 + node.value;
                node.sum += sum;
                place.write(node);
            }
            std::reverse(list.begin() + 1, list.end());
        }
        link();
        space_.model().log("a kernel reversed the lists");
    }

private:
    struct Node {
        const void *next;
        cl_uint value, sum;
    };

    /// A node, in the host's copy.
    struct Place {
        const ModelPointer *memory;
        size_t offset;

        Node read() const
        {
            Node node{};
            std::memcpy(&node, &memory->expected[offset], sizeof node);
            return node;
        }
        void write(const Node &node) const { std::memcpy(&memory->expected[offset], &node, sizeof node); }
    };

    void link() const
    {
        for (const std::vector<Place> &list : lists_)
            for (size_t i = 0; i < list.size(); ++i) {
                Node node = list[i].read();
                node.next = i + 1 < list.size() ? list[i + 1].memory->address + list[i + 1].offset : nullptr;
                list[i].write(node);
            }
    }

    Space &space_;
    bool is_system_;
    std::vector<const ModelPointer *> memories_;
    /// Each starts with its head.
    std::vector<std::vector<Place>> lists_;
};

std::vector<Grain> list_grains() { return {coarse(), coarse_buffer(), fine(), system()}; }

constexpr auto kListSpec = "api:shared-virtual-memory api:clSetKernelExecInfo";

REGISTER_TEST_OVER(svm_linked_lists, grain, list_grains(), .spec = kListSpec,
                   .rule = "The host and a kernel follow each other's pointers, into allocations that are no argument.")
{
    const Kernel kernel = declare(t, kReverse);
    Space space(t, grain);
    Lists lists(t, space, grain);
    lists.declare(kernel, 0);
    for (size_t round = 0; round < 3 && !t.has_failed(); ++round) {
        lists.reverse(kernel, t.queue());
        space.check();
    }
}

REGISTER_TEST_OVER(svm_linked_lists_between, row, combine(device_sources(), list_grains()), .spec = kListSpec,
                   .rule = "The devices of a context follow each other's pointers.", .needs = {needs::compiler()})
{
    const auto &[source, grain] = row;
    Space space(t, grain, source);
    cl_kernel kernel = space.kernel(kReverse);
    Lists lists(t, space, grain);
    lists.declare(kernel, 0);
    for (cl_command_queue queue : space.queues()) {
        lists.reverse(kernel, queue);
        space.finish();
    }
    lists.reverse(kernel, space.queues().front());
    space.check();
}

REGISTER_TEST_OVER(svm_exec_info_pointers, grain, allocated_grains(), .spec = "api:clSetKernelExecInfo",
                   .rule = "A pointer to any byte declares its whole allocation, and a launch keeps the set that stood "
                           "when it was enqueued.")
{
    const Kernel kernel = declare(t, kReverse);
    Space space(t, grain);
    Lists first(t, space, grain), second(t, space, grain);
    first.declare(kernel, 1);
    first.reverse(kernel, t.queue());
    second.declare(kernel, 1000);
    second.reverse(kernel, t.queue());
    space.check();
}

REGISTER_TEST(svm_exec_info_empty_set, .spec = "api:clSetKernelExecInfo",
              .rule = "A size of 0 with NULL sets the empty set, after which the arguments still work.",
              .needs = {needs::version(3, 0), needs::svm()})
{
    const Kernel stir = declare(t, kStir);
    Space space(t, coarse());
    const ModelPointer &memory = space.allocate(100);
    const void *const other = space.allocate(100).address;
    CL_CHECK(clSetKernelExecInfo(stir, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof other, static_cast<const void *>(&other)));
    Errors allowed{CL_SUCCESS};
    // Every revision of 3.0 also lists an error for NULL, whatever the size.
    if (t.device().version() < Version{3, 1})
        allowed.push_back(CL_INVALID_VALUE);
    CL_EXPECT(t, clSetKernelExecInfo(stir, CL_KERNEL_EXEC_INFO_SVM_PTRS, 0, nullptr), allowed);
    space.stir(stir, memory, {0, 100});
    space.check();
}

REGISTER_TEST_OVER(svm_exec_info_system, grain, (std::vector{coarse(), system()}), .spec = "api:clSetKernelExecInfo",
                   .rule = "Any device with SVM lets a kernel renounce system memory, and one with system SVM lets it "
                           "use that again.")
{
    const Kernel kernel = declare(t, kReverse);
    Space space(t, grain);
    Lists lists(t, space, grain);
    const auto allow_system = [&](cl_bool allowed) {
        return clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, sizeof allowed, &allowed);
    };
    lists.declare(kernel, 0);
    CL_EXPECT(t, allow_system(CL_FALSE), {CL_SUCCESS});
    if (grain.is_system())
        CL_CHECK(allow_system(CL_TRUE));
    lists.reverse(kernel, t.queue());
    space.check();
}

} // namespace
} // namespace clconform::svm
