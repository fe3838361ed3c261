#pragma once

// Every way in which bytes get into or out of a given stretch of a buffer, as rows for tables of cases.

#include "common.hpp"

namespace clconform::memory {

/// Copies `size` bytes. Each offset is in two halves, since a device need not have 64-bit integers.
inline constexpr auto kCarryKernel = R"cl(
kernel void entry(global const uchar *from, uint2 from_offset, global uchar *to, uint2 to_offset, uint size)
{
    from += (size_t)from_offset.hi << 16 << 16 | from_offset.lo;
    to += (size_t)to_offset.hi << 16 << 16 | to_offset.lo;
    for (size_t i = get_global_id(0); i < size; i += get_global_size(0))
        to[i] = from[i];
})cl";

/// Part of a buffer, and the host's account of it. Its size is a multiple of 128 and at most 8192.
struct Stretch {
    cl_mem buffer;
    size_t offset;
    std::span<std::byte> expected;
};

inline Stretch whole(const ModelBuffer &buffer) { return {buffer, 0, buffer.expected}; }

class Carrier;

struct Route {
    const char *name;
    /// Enqueues the transfer between the buffer and `host`, which lives until the case ends. One into `host` is
    /// complete on return.
    void (*move)(const Carrier &, cl_mem buffer, size_t offset, std::span<std::byte> host, bool is_inward);
    /// The host's access flags apply to it.
    bool is_host_access = false;
    /// On the way in, it waits for the queue.
    bool blocks = false;
    /// It can only repeat one element.
    bool repeats = false;
    Needs needs{};
};

std::vector<Route> routes();
Route route(std::string_view name);

/// Moves bytes by a route, in one queue.
class Carrier {
public:
    /// In `t.queue()`. It declares kCarryKernel, so it comes before any use of the driver.
    explicit Carrier(Test &t);
    /// `kernel` is asked only by the route that needs it.
    Carrier(Test &t, cl_command_queue queue, std::function<cl_kernel()> kernel);

    /// Enqueues a change of the stretch to new random bytes.
    void scramble(const Route &route, const Stretch &stretch) const;
    /// Enqueues a change of the stretch to its `expected`, which a fill first makes repeat.
    void put(const Route &route, const Stretch &stretch) const;
    bool expect_contents(const Route &route, const Stretch &stretch, Where where = Where::current()) const;
    cl_context context() const;

    Test &t;
    std::function<cl_kernel()> kernel;
    cl_command_queue queue;
    /// The size of a fill's pattern.
    size_t element_size = 4;
};

} // namespace clconform::memory
