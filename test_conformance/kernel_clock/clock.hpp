#pragma once

#include "harness/test.hpp"

namespace clconform::kernel_clock {

/// One of the three clocks.
struct Scope {
    /// As it ends the names of the built-ins and of the feature macro.
    const char *name;
    cl_bitfield capability;
    uint32_t spirv_scope;
    /// That the device claims this clock.
    Needs needs;

    std::string feature() const { return std::string("__opencl_c_kernel_clock_scope_") + name; }
    bool is_claimed(const Device &device) const;
};

Scope device_clock();
Scope work_group_clock();
Scope sub_group_clock();
std::vector<Scope> all_clocks();

/// Which built-in a kernel calls for its even samples, and which for its odd ones.
struct Form {
    const char *name;
    bool even_is_hilo, odd_is_hilo;
    Needs needs{};
};

/// `ulong`, `hilo`, and `mixed`, which alternates to show that both read one clock.
std::vector<Form> all_forms();

/// A sampling kernel takes `(global uint4 *samples, global uint *zeros, uint work)`. Each work-item takes
/// kSamplesPerItem samples, each after `work` volatile stores, and writes them as
/// `(low word, high word, index of a sample that was certainly taken earlier or else its own, kWritten)`.
inline constexpr cl_uint kSamplesPerItem = 6, kWritten = 0xC10C0000;

enum class Sampled { by_one_item, by_many_items };

/// The clock must advance, given enough work, and must not run backwards from any sample to a later one.
void expect_monotonic(Test &t, cl_kernel sampling_kernel, Sampled sampled);

} // namespace clconform::kernel_clock
