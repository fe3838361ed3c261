// Commands that reach one step too far. Each has a twin that just fits, which is the control.

#include "harness/memory_bench.hpp"

namespace clconform::memory {
namespace {

/// Buffers of 256 bytes, or 2D images of 8 by 8 RGBA8 texels, which is as much.
struct Objects {
    const ModelBuffer *a, *b;
    const ModelImage *p = nullptr, *q = nullptr;
};

struct Overreach {
    const char *name;
    cl_int error;
    /// Valid with an `extra` of 0, and invalid with 1.
    MemoryCommand (*command)(const Objects &, size_t extra);
};

using O = const Objects &;
using C = MemoryCommand;

constexpr Overreach kBufferRows[] = {
    {"copy_source", CL_INVALID_VALUE, [](O o, size_t x) -> C { return CopyBuffer{o.a, o.b, 56 + x, 0, 200}; }},
    {"copy_target", CL_INVALID_VALUE, [](O o, size_t x) -> C { return CopyBuffer{o.a, o.b, 0, 56 + x, 200}; }},
    {"copy_overlap_above", CL_MEM_COPY_OVERLAP, [](O o, size_t x) -> C { return CopyBuffer{o.a, o.a, x, 100, 100}; }},
    {"copy_overlap_below", CL_MEM_COPY_OVERLAP, [](O o, size_t x) -> C { return CopyBuffer{o.a, o.a, 100, x, 100}; }},
    {"rect_source", CL_INVALID_VALUE,
     [](O o, size_t x) -> C { return CopyBufferRect{o.a, o.b, {{8 + x, 2, 2}, 16, 64}, {}, {8, 2, 2}}; }},
    {"rect_target", CL_INVALID_VALUE,
     [](O o, size_t x) -> C { return CopyBufferRect{o.a, o.b, {}, {{8, 2, 2 + x}, 16, 64}, {8, 2, 2}}; }},
    {"rect_row_pitch", CL_INVALID_VALUE,
     [](O o, size_t x) -> C { return CopyBufferRect{o.a, o.b, {{}, 8 - x}, {}, {8, 2, 2}}; }},
    {"rect_slice_pitch", CL_INVALID_VALUE,
     [](O o, size_t x) -> C { return CopyBufferRect{o.a, o.b, {}, {{}, 8, 16 - x}, {8, 2, 2}}; }},
    {"rect_empty", CL_INVALID_VALUE,
     [](O o, size_t x) -> C { return CopyBufferRect{o.a, o.b, {}, {}, {8, 1 - x, 2}}; }},
    {"rect_overlap", CL_MEM_COPY_OVERLAP,
     [](O o, size_t x) -> C { return CopyBufferRect{o.a, o.a, {{x}, 16, 64}, {{8}, 16, 64}, {8, 2, 2}}; }},
    {"fill_end", CL_INVALID_VALUE, [](O o, size_t x) -> C { return FillBuffer{o.a, Bytes(1), 56 + x, 200}; }},
    {"fill_offset", CL_INVALID_VALUE, [](O o, size_t x) -> C { return FillBuffer{o.a, Bytes(4), 8 + x, 16}; }},
    {"fill_size", CL_INVALID_VALUE, [](O o, size_t x) -> C { return FillBuffer{o.a, Bytes(4), 8, 16 + x}; }},
    {"fill_pattern", CL_INVALID_VALUE, [](O o, size_t x) -> C { return FillBuffer{o.a, Bytes(2 + x), 0, 24}; }},
};

constexpr Overreach kImageRows[] = {
    {"copy_source", CL_INVALID_VALUE, [](O o, size_t x) -> C { return CopyImage{o.p, o.q, {4 + x}, {}, {4, 4, 1}}; }},
    {"copy_target", CL_INVALID_VALUE,
     [](O o, size_t x) -> C { return CopyImage{o.p, o.q, {}, {0, 4 + x}, {4, 4, 1}}; }},
    {"copy_depth", CL_INVALID_VALUE, [](O o, size_t x) -> C { return CopyImage{o.p, o.q, {}, {}, {4, 4, 1 + x}}; }},
    {"copy_overlap", CL_MEM_COPY_OVERLAP, [](O o, size_t x) -> C { return CopyImage{o.p, o.p, {x}, {4}, {4, 4, 1}}; }},
    {"to_buffer_source", CL_INVALID_VALUE,
     [](O o, size_t x) -> C { return CopyImageToBuffer{o.p, o.a, {0, 4 + x}, {4, 4, 1}, 0}; }},
    {"to_buffer_target", CL_INVALID_VALUE,
     [](O o, size_t x) -> C { return CopyImageToBuffer{o.p, o.a, {}, {4, 4, 1}, 192 + 4 * x}; }},
    {"from_buffer_source", CL_INVALID_VALUE,
     [](O o, size_t x) -> C { return CopyBufferToImage{o.a, o.p, 192 + 4 * x, {}, {4, 4, 1}}; }},
    {"from_buffer_target", CL_INVALID_VALUE,
     [](O o, size_t x) -> C { return CopyBufferToImage{o.a, o.p, 0, {4 + x}, {4, 4, 1}}; }},
    {"fill_end", CL_INVALID_VALUE, [](O o, size_t x) -> C { return FillImage{o.p, {}, {4 + x, 4}, {4, 4, 1}}; }},
};

constexpr auto kRule = "A region may reach the end of its object, or touch the other region of a copy. One step more "
                       "gives the listed error and changes nothing.";

void check_overreach(Bench &bench, const Objects &objects, const Overreach &row)
{
    bench.run(row.command(objects, 0));
    bench.check();
    bench.expect_refusals({row.error});
    bench.run(row.command(objects, 1));
    // An accepted command has done no one knows what.
    if (!bench.t.has_failed())
        bench.check();
}

REGISTER_TEST_OVER(buffer_bounds, row, kBufferRows,
                   .spec = "api:clEnqueueCopyBuffer api:clEnqueueCopyBufferRect api:clEnqueueFillBuffer", .rule = kRule)
{
    Bench bench(t);
    check_overreach(bench, {&bench.model.buffer(256), &bench.model.buffer(256)}, row);
}

REGISTER_TEST_OVER(image_bounds, row, kImageRows,
                   .spec = "api:clEnqueueCopyImage api:clEnqueueCopyImageToBuffer api:clEnqueueCopyBufferToImage "
                           "api:clEnqueueFillImage",
                   .rule = kRule, .needs = {needs::images()})
{
    Bench bench(t);
    const ImageShape shape{CL_MEM_OBJECT_IMAGE2D, {8, 8, 1}};
    check_overreach(
        bench, {&bench.model.buffer(256), nullptr, &bench.model.image(shape, {}), &bench.model.image(shape, {})}, row);
}

} // namespace
} // namespace clconform::memory
