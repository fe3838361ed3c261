#pragma once

// The kernels that work on shared memory without atomics. They are one program, which a worker builds once for all its
// tests, and which a driver's own cache gives to the next worker.

#include "harness/test.hpp"

namespace clconform::svm {

/// Changes `count` bytes, `stride` apart, and touches no other.
inline constexpr auto kStir = R"cl(
kernel void entry(volatile global uchar *bytes, uint count, uint stride, uint rounds)
{
    for (uint round = 0; round < rounds; ++round)
        for (uint k = get_global_id(0); k < count; k += get_global_size(0))
            bytes[k * stride] = bytes[k * stride] * 5 + k + 1;
})cl";

inline constexpr auto kMove = R"cl(
kernel void entry(global const uchar *from, global uchar *to, uint count)
{
    for (uint k = get_global_id(0); k < count; k += get_global_size(0))
        to[k] = from[k];
})cl";

/// Stores the pointer's address, and inverts its byte.
inline constexpr auto kLocate = R"cl(
kernel void entry(global uchar *pointer, global uintptr_t *address)
{
    if (get_global_id(0) == 0) {
        *address = (uintptr_t)pointer;
        *pointer = ~*pointer;
    }
})cl";

/// Each work-item walks one list, changes each node, and turns the list round.
inline constexpr auto kReverse = R"cl(
typedef struct Node {
    global struct Node *next;
    uint value, sum;
} Node;

kernel void entry(global Node *heads)
{
    global Node *const head = heads + get_global_id(0);
    global Node *previous = 0;
    uint sum = head->value;
    for (global Node *node = head->next; node != 0;) {
        global Node *const next = node->next;
        sum = sum * 31 + node->value;
        node->sum += sum;
        node->next = previous;
        previous = node;
        node = next;
    }
    head->next = previous;
})cl";

/// As t.kernel, for one of the sources above.
Kernel declare(Test &t, std::string_view source);
/// The same program, for all the devices of another context.
Program build_kernels(cl_context context, const std::vector<Device> &devices);
/// A kernel of that program, for one of the sources above.
Handle<cl_kernel> kernel_of(cl_program program, std::string_view source);

} // namespace clconform::svm
