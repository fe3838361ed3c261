#pragma once

// A plain object of each kind, for tests that are not about how it was made. Each lives until the case ends.

#include "harness/test.hpp"

namespace clconform::queries {

/// The kernel `mark`, which adds 1 to each `out[get_global_id(0)]`.
inline constexpr auto kMarkSource = "kernel void mark(global uint *out) { out[get_global_id(0)] += 1; }";

cl_mem any_buffer(Test &t);
/// 2D, of RGBA8 texels.
cl_mem any_image(Test &t);
cl_mem any_pipe(Test &t);
cl_sampler any_sampler(Test &t);
/// The event of a write that has finished, unless it is given a gate to wait for.
cl_event write_event(Test &t, cl_command_queue queue, const Gate *gate = nullptr);

/// Not built, and never handed to an outside compiler.
cl_program source_program(Test &t, const char *source = kMarkSource, cl_context in = nullptr);
/// Like `mark`, with information on its argument. Sibling cases share its build, so it must come first in a case.
cl_kernel shared_kernel(Test &t);
/// Runs `mark` or the shared kernel on a new buffer in the queue's context, and checks the result.
void expect_marks(Test &t, cl_kernel kernel, cl_command_queue queue, Where where = Where::current());

/// Not built, and made from the binary of a program that is.
cl_program reloaded(Test &t, cl_program built);

} // namespace clconform::queries
