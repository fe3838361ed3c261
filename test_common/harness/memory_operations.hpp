#pragma once

// Every command that can be aimed at a buffer or an image, as rows for tables of cases.

#include "harness/memory_bench.hpp"

namespace clconform::memory {

/// What an operation does to its subject, which decides the memory flags that forbid it.
enum Effect : unsigned { kHostReads = 1, kHostWrites = 2, kDeviceWrites = 4 };

/// The effects that an object with these flags must refuse with CL_INVALID_OPERATION.
unsigned forbidden_effects(cl_mem_flags flags);

/// One command with random arguments. It creates whatever other object it needs.
template <class Subject>
struct Operation {
    const char *name;
    unsigned effects;
    void (*run)(Bench &, const Subject &);
    Needs needs{};

    /// On a subject whose flags may forbid it. The bench then expects every command to be refused.
    void attempt(Bench &bench, const Subject &subject) const
    {
        if ((effects & forbidden_effects(subject.flags)) != 0)
            bench.expect_refusals({CL_INVALID_OPERATION});
        run(bench, subject);
    }
};

/// The subject must be at least 4 bytes, or 2 texels, wide.
std::vector<Operation<ModelBuffer>> buffer_operations();
std::vector<Operation<ModelImage>> image_operations();

/// Without the copies within one image, so that a wrong check for overlap does not fail the tests of other things.
std::vector<Operation<ModelImage>> plain_image_operations();

inline constexpr auto kBufferCommandsSpec =
    "api:clEnqueueReadBuffer api:clEnqueueReadBufferRect api:clEnqueueCopyBuffer api:clEnqueueCopyBufferRect "
    "api:clEnqueueFillBuffer api:clEnqueueMapBuffer";
inline constexpr auto kImageCommandsSpec =
    "api:clEnqueueReadImage api:clEnqueueCopyImage api:clEnqueueCopyImageToBuffer api:clEnqueueCopyBufferToImage "
    "api:clEnqueueFillImage api:clEnqueueMapImage";

} // namespace clconform::memory
