// Each memory command, recorded with random arguments and compared with the host model.

#include "fixture/command_buffer.hpp"
#include "harness/memory_samples.hpp"
#include "harness/scene.hpp"

#include <algorithm>

namespace clconform::command_buffer {
namespace {

constexpr auto kRule = "Recording changes nothing, and each replay does what the clEnqueue function would do to the "
                       "contents at that time.";
constexpr unsigned kReplays = 2;

/// Few commands go into one command buffer, or later ones would cover the mistakes of earlier ones.
void expect_replays(Test &t, Scene &scene, cl_command_queue queue, const std::vector<MemoryCommand> &commands)
{
    CommandBuffer buffer(t, queue);
    for (const MemoryCommand &command : commands)
        buffer.append_bounded(command_for(command));
    buffer.finalize();
    CL_CHECK(clFinish(queue));
    scene.model().log("recording, which must execute nothing");
    for (unsigned replay = 0; replay < kReplays && scene.model().check(); ++replay) {
        scene.refresh();
        buffer.run();
        for (const MemoryCommand &command : commands)
            scene.model().apply(command);
    }
    if (!t.has_failed())
        scene.model().check();
}

void check_kind(Test &t, Kind kind, const Scene::Options &options = {})
{
    Scene scene(t, options);
    cl_command_queue queue = executing_queue(t);
    for (unsigned round = t.by_level(3, 8, 200); round > 0 && !t.has_failed(); --round) {
        std::vector<MemoryCommand> commands{scene.sample(kind)};
        if (round % 2 == 0)
            commands.push_back(scene.sample(kind));
        expect_replays(t, scene, queue, commands);
    }
}

Needs needs_of(Kind kind)
{
    Needs all = row_of(kind).needs;
    all.insert(all.begin(), needs::command_buffers());
    return all;
}

struct Storage {
    const char *name;
    Scene::Options options;
};

/// The flags say what kernels may do, so copies and fills ignore them.
std::vector<Storage> storages()
{
    return {{"plain", {}},
            {"sub_buffers", {.sub_buffers = true}},
            {"read_only", {.flags = CL_MEM_READ_ONLY}},
            {"write_only", {.flags = CL_MEM_WRITE_ONLY}}};
}

REGISTER_TEST_OVER(copy_buffer, storage, storages(), .spec = "api:clCommandCopyBufferKHR", .rule = kRule,
                   .needs = needs_of(Kind::copy_buffer))
{
    check_kind(t, Kind::copy_buffer, storage.options);
}

REGISTER_TEST_OVER(copy_buffer_rect, storage, storages(), .spec = "api:clCommandCopyBufferRectKHR", .rule = kRule,
                   .needs = needs_of(Kind::copy_buffer_rect))
{
    check_kind(t, Kind::copy_buffer_rect, storage.options);
}

REGISTER_TEST(
    copy_within_buffer, .spec = "api:clCommandCopyBufferKHR api:clCommandCopyBufferRectKHR",
    .rule = "A copy within one buffer is valid if its regions do not overlap, even if they touch or interleave.",
    .needs = {needs::command_buffers()})
{
    Scene scene(t);
    const ModelBuffer *buffer = &scene.buffer(0);
    expect_replays(t, scene, executing_queue(t),
                   {CopyBuffer{buffer, buffer, 3, 103, 100},
                    CopyBufferRect{buffer, buffer, {{0, 8, 0}, 32, 512}, {{16, 8, 0}, 32, 512}, {16, 4, 2}}});
}

REGISTER_TEST(large_fill_and_copy, .spec = "api:clCommandFillBufferKHR api:clCommandCopyBufferKHR", .rule = kRule,
              .needs = {needs::command_buffers()})
{
    const size_t size =
        std::min<cl_ulong>(t.by_level(1, 5, 300) << 20U, t.device().info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE) / 2);
    Scene scene(t);
    const ModelBuffer &from = scene.model().buffer(size), &to = scene.model().buffer(size);
    expect_replays(
        t, scene, executing_queue(t),
        {CopyBuffer{&from, &to, 1, 2, size - 3}, FillBuffer{&from, t.random().bytes(8), 8, size / 8 * 8 - 16}});
}

struct PatternSize {
    std::string name;
    size_t bytes;
    Needs needs{};
};

std::vector<PatternSize> pattern_sizes()
{
    std::vector<PatternSize> rows;
    for (const size_t bytes : kPatternSizes)
        rows.push_back({std::to_string(bytes), bytes});
    rows.back().needs = {needs::type(type_of<cl_ulong>(16))};
    return rows;
}

REGISTER_TEST_OVER(fill_buffer, size, pattern_sizes(), .spec = "api:clCommandFillBufferKHR", .rule = kRule,
                   .needs = needs_of(Kind::fill_buffer))
{
    for (Storage &storage : storages()) {
        storage.options.pattern_size = size.bytes;
        check_kind(t, Kind::fill_buffer, storage.options);
    }
}

REGISTER_TEST(copy_svm_buffer, .spec = "api:clCommandSVMMemcpyKHR", .rule = kRule, .needs = needs_of(Kind::copy_svm))
{
    check_kind(t, Kind::copy_svm);
}

REGISTER_TEST_OVER(fill_svm_buffer, size, pattern_sizes(), .spec = "api:clCommandSVMMemFillKHR", .rule = kRule,
                   .needs = needs_of(Kind::fill_svm))
{
    check_kind(t, Kind::fill_svm, {.pattern_size = size.bytes});
}

REGISTER_TEST(copy_system_svm, .spec = "api:clCommandSVMMemcpyKHR",
              .rule = "With system SVM either pointer may be host memory, which is read when the command executes.",
              .needs = {needs::command_buffers(revision::kSvmCommands), needs::svm(CL_DEVICE_SVM_FINE_GRAIN_SYSTEM)})
{
    MemoryModel model(t);
    const ModelPointer &from = model.host(256), &svm = model.svm(256), &to = model.host(256);
    const MemoryCommand commands[] = {CopySvm{&from, &svm, 1, 2, 200}, CopySvm{&svm, &to, 0, 5, 250}};
    CommandBuffer buffer(t);
    for (const MemoryCommand &command : commands)
        buffer.append(command_for(command));
    buffer.finalize();

    t.random().fill(from.expected);
    std::ranges::copy(from.expected, from.address);
    model.check();
    buffer.run();
    for (const MemoryCommand &command : commands)
        model.apply(command);
    model.check();
}

/// Texels of 4, 8 and 16 bytes, and each type of colour. Every device with images has these formats.
void check_images(Test &t, Kind kind, const ImageType &type)
{
    for (const cl_channel_type channels : {CL_UNORM_INT8, CL_SIGNED_INT16, CL_UNSIGNED_INT32, CL_FLOAT}) {
        const ImageFormat format{CL_RGBA, channels};
        // The embedded profile may lack a type of image altogether.
        if (std::ranges::count(supported_formats(t.context(), type.type, CL_MEM_READ_ONLY), format) == 0)
            t.skip(fmt::format("needs {} images of {}", type.name, format.name()));
        check_kind(t, kind, {.flags = CL_MEM_READ_ONLY, .format = format, .image_type = type.type});
    }
}

REGISTER_TEST_OVER(copy_image, type, kImageTypes, .spec = "api:clCommandCopyImageKHR", .rule = kRule,
                   .needs = needs_of(Kind::copy_image))
{
    check_images(t, Kind::copy_image, type);
}

REGISTER_TEST_OVER(copy_image_to_buffer, type, kImageTypes, .spec = "api:clCommandCopyImageToBufferKHR", .rule = kRule,
                   .needs = needs_of(Kind::copy_image_to_buffer))
{
    check_images(t, Kind::copy_image_to_buffer, type);
}

REGISTER_TEST_OVER(copy_buffer_to_image, type, kImageTypes, .spec = "api:clCommandCopyBufferToImageKHR", .rule = kRule,
                   .needs = needs_of(Kind::copy_buffer_to_image))
{
    check_images(t, Kind::copy_buffer_to_image, type);
}

REGISTER_TEST_OVER(fill_image, type, kImageTypes, .spec = "api:clCommandFillImageKHR", .rule = kRule,
                   .needs = needs_of(Kind::fill_image))
{
    check_images(t, Kind::fill_image, type);
}

} // namespace
} // namespace clconform::command_buffer
