#pragma once

#include "harness/device_sets.hpp"
#include "harness/memory_model.hpp"
#include "kernels.hpp"

namespace clconform::svm {

/// How the host gets at shared memory.
enum class Reach { svm_map, buffer_map, direct };

/// A kind of shared memory.
struct Grain {
    const char *name;
    cl_device_svm_capabilities capabilities;
    cl_svm_mem_flags flags;
    Reach reach;
    Needs needs{needs::svm(capabilities)};

    bool is_system() const { return (capabilities & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) != 0; }
};

Grain coarse();
/// Coarse-grain memory that the host maps through a buffer object.
Grain coarse_buffer();
Grain fine();
Grain fine_atomic();
Grain system();
Grain system_atomic();
/// Those that clSVMAlloc gives.
std::vector<Grain> allocated_grains();
std::vector<Grain> all_grains();

/// Every launch has this size, so that a driver compiles each kernel once.
inline constexpr size_t kItems = 64;

struct Stir {
    size_t offset, count, stride = 1, rounds = 1;

    /// What kStir does.
    void apply(std::span<std::byte> bytes) const;
    /// `start` stands for the byte at `offset`.
    Arguments arguments(const Argument &start) const;
};

/// Allocations of one grain, each with its host copy.
class Space {
public:
    Space(Test &t, Grain grain);
    /// In a context of those devices that have the grain, with a queue on each. Skips unless there are two.
    Space(Test &t, Grain grain, const DeviceSource &source);

    const ModelPointer &allocate(size_t size);
    /// A CL_MEM_USE_HOST_PTR buffer over the start of an allocation. The two share their host copy.
    const ModelBuffer &buffer_over(const ModelPointer &memory, size_t size);
    /// One of kernels.hpp, for a space of several devices.
    cl_kernel kernel(std::string_view source) { return t_.keep(kernel_of(program_, source)); }

    /// Enqueues kStir, on the first queue unless another is given, and applies it to the host copy.
    void stir(cl_kernel kernel, const ModelPointer &memory, const Stir &stir, cl_command_queue queue = nullptr);
    /// Has the host write an allocation's host copy into it.
    void publish(const ModelPointer &memory);
    /// Compares every byte of every allocation, as the host finds it and as a copy command does.
    bool check(Where where = Where::current());
    void finish() const;

    const std::vector<cl_command_queue> &queues() const { return queues_; }
    MemoryModel &model() { return model_; }

private:
    struct Allocation {
        const ModelPointer *memory;
        cl_mem buffer;
    };

    Space(Test &t, Grain grain, cl_context context, std::vector<cl_command_queue> queues);
    static Space across(Test &t, Grain grain, const DeviceSource &source);
    void on_host(const Allocation &allocation, cl_map_flags flags, const std::function<void()> &access);

    Test &t_;
    Grain grain_;
    cl_context context_;
    cl_program program_ = nullptr;
    std::vector<cl_command_queue> queues_;
    MemoryModel model_;
    std::vector<Allocation> allocations_;
};

/// The memory itself, for a host that may reach it now.
inline std::span<std::byte> bytes_of(const ModelPointer &memory) { return {memory.address, memory.size()}; }

/// The size of long16, or of int16 on a device without 64-bit integers.
size_t largest_type(const Device &device);

} // namespace clconform::svm
