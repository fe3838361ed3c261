// The errors of the clCommand* functions: a valid command of each kind, with one thing spoiled.

#include "fixture/launch_probe.hpp"
#include "harness/claims.hpp"
#include "harness/scene.hpp"

namespace clconform::command_buffer {
namespace {

constexpr cl_mem_flags kImmutable = 1U << 6U; // CL_MEM_IMMUTABLE_EXT
constexpr Property kUnknownProperty[] = {0x7E57, 1, 0};

struct Call {
    const KindRow &kind;
    Scene &scene;
    CommandBuffer &buffer;
    Command command;
    Site site{buffer};
    /// For `site` to point to.
    SyncPoint sync_point = 0;
    MutableCommand handle = nullptr;
};

cl_mem object(Scene &scene, OperandKind operand, size_t index)
{
    return operand == OperandKind::buffer  ? scene.buffer(index).memory
           : operand == OperandKind::image ? scene.image(index).memory
                                           : nullptr;
}

Command valid_command(Scene &scene, const KindRow &kind)
{
    return {.kind = kind.kind,
            .from = object(scene, kind.from, 0),
            .to = object(scene, kind.to, 1),
            .from_address = kind.from == OperandKind::svm ? scene.svm(0).address : nullptr,
            .to_address = kind.to == OperandKind::svm ? scene.svm(1).address : nullptr,
            .size = 768,
            .region = {4, 2, 1},
            .pattern = Bytes(16)};
}

/// A stand-in for one of the command's objects.
cl_mem replacement(MemoryModel model, const Call &c, OperandKind operand, cl_mem_flags flags = 0,
                   std::optional<ImageFormat> format = {})
{
    flags |= CL_MEM_COPY_HOST_PTR;
    if (operand == OperandKind::buffer)
        return model.buffer(Scene::kBytes, flags);
    return model.image(c.scene.image(0).shape, format.value_or(c.scene.image(0).format), flags);
}

MemoryModel foreign_model(Test &t)
{
    cl_context context = t.new_context();
    return {t, context, t.new_queue(0, context)};
}

/// A kernel of another program, none of whose arguments is set.
cl_kernel new_kernel(Test &t, cl_context context, const char *parameters)
{
    const Program program = build_program(context, t.device(), fmt::format("kernel void idle({}) {{}}", parameters));
    return t.keep(create_kernel(program, "idle"));
}

void move_outside(Kind kind, OperandKind operand, size_t &offset, Placement &place)
{
    if (operand == OperandKind::image)
        place.origin[1] = 6; // The last row, and the region has two.
    else if (kind == Kind::copy_buffer_rect)
        place.origin[0] = Scene::kBytes - 7;
    else
        offset = Scene::kBytes - 16;
}

using Applies = bool (*)(const KindRow &);

bool is_memory(OperandKind operand) { return operand == OperandKind::buffer || operand == OperandKind::image; }
bool always(const KindRow &) { return true; }
bool is_kernel(const KindRow &k) { return k.kind == Kind::kernel; }
bool is_no_kernel(const KindRow &k) { return !is_kernel(k); }
bool reads_object(const KindRow &k) { return is_memory(k.from); }
bool writes_object(const KindRow &k) { return is_memory(k.to); }
bool copies_within_sort(const KindRow &k) { return k.from != OperandKind::none && k.from == k.to; }
bool is_rect(const KindRow &k) { return k.kind == Kind::copy_buffer_rect; }
bool has_region(const KindRow &k) { return is_rect(k) || k.from == OperandKind::image || k.to == OperandKind::image; }
bool is_fill(const KindRow &k) { return k.from == OperandKind::none && k.to != OperandKind::none; }
bool has_pattern_size(const KindRow &k) { return is_fill(k) && k.to != OperandKind::image; }

struct Spoiler {
    Applies applies;
    Misuse<Call> misuse;
};

std::vector<Spoiler> shared_spoilers()
{
    const auto give_properties = [](Call &c, Test &) { c.site.properties = kUnknownProperty; };
    const auto ask_for_handle = [](Call &c, Test &) { c.site.handle = &c.handle; };
    return {
        {always, {"null_command_buffer", {kInvalidCommandBuffer}, [](Call &c, Test &) { c.site.buffer = nullptr; }}},
        {always, {"finalized", {CL_INVALID_OPERATION}, [](Call &c, Test &) { c.buffer.finalize(); }}},
        {always,
         {"queue_given",
          {CL_INVALID_COMMAND_QUEUE},
          [](Call &c, Test &) { c.site.queue = c.buffer.queue(); },
          {needs::without_extension(multi_device::kExtension)}}},
        {always,
         {"queue_unlisted", {CL_INVALID_COMMAND_QUEUE}, [](Call &c, Test &t) { c.site.queue = executing_queue(t); }}},
        {always,
         {"queue_foreign",
          {CL_INVALID_COMMAND_QUEUE, CL_INVALID_CONTEXT},
          [](Call &c, Test &t) { c.site.queue = executing_queue(t, 0, t.new_context()); }}},
        {is_kernel, {"unknown_property", {CL_INVALID_VALUE}, give_properties}},
        {is_no_kernel,
         {"unknown_property",
          {CL_INVALID_VALUE},
          give_properties,
          {needs::command_buffers(revision::kCommandProperties)}}},
        {is_kernel,
         {"mutable_handle",
          {CL_INVALID_VALUE},
          ask_for_handle,
          {needs::without_extension(mutable_dispatch::kExtension)}}},
        {is_no_kernel, {"mutable_handle", {CL_INVALID_VALUE}, ask_for_handle}},
        {always, {"sync_points_null", {kInvalidSyncPointWaitList}, [](Call &c, Test &) { c.site.wait_count = 1; }}},
        {always,
         {"sync_points_uncounted",
          {kInvalidSyncPointWaitList},
          [](Call &c, Test &) {
              c.sync_point = c.buffer.record(barrier());
              c.site.waits = &c.sync_point;
          }}},
        {always,
         {"sync_points_unknown",
          {kInvalidSyncPointWaitList},
          [](Call &c, Test &) {
              c.sync_point = c.buffer.record(barrier()) + 1000;
              c.site.waits = &c.sync_point;
              c.site.wait_count = 1;
          }}},
    };
}

std::vector<Spoiler> object_spoilers()
{
    return {
        {reads_object, {"null_source", {CL_INVALID_MEM_OBJECT}, [](Call &c, Test &) { c.command.from = nullptr; }}},
        {writes_object, {"null_target", {CL_INVALID_MEM_OBJECT}, [](Call &c, Test &) { c.command.to = nullptr; }}},
        {reads_object,
         {"foreign_source",
          {CL_INVALID_CONTEXT},
          [](Call &c, Test &t) { c.command.from = replacement(foreign_model(t), c, c.kind.from); }}},
        {writes_object,
         {"foreign_target",
          {CL_INVALID_CONTEXT},
          [](Call &c, Test &t) { c.command.to = replacement(foreign_model(t), c, c.kind.to); }}},
        {writes_object,
         {"immutable_target",
          {CL_INVALID_OPERATION},
          [](Call &c, Test &t) { c.command.to = replacement(MemoryModel(t), c, c.kind.to, kImmutable); },
          {needs::extension("cl_ext_immutable_memory_objects")}}},
        {[](const KindRow &k) { return k.kind == Kind::copy_image; },
         {"formats_differ",
          {CL_IMAGE_FORMAT_MISMATCH},
          [](Call &c, Test &t) {
              c.command.to = replacement(MemoryModel(t), c, c.kind.to, 0, ImageFormat{CL_RGBA, CL_SIGNED_INT8});
          }}},
        {copies_within_sort,
         {"overlap",
          {CL_MEM_COPY_OVERLAP},
          [](Call &c, Test &) {
              c.command.from = c.command.to;
              c.command.from_offset = c.command.from_place.origin[0] = 1;
              c.command.from_address = c.kind.to == OperandKind::svm ? c.command.to_address + 1 : nullptr;
          }}},
        {[](const KindRow &k) { return k.from == OperandKind::svm; },
         {"null_source", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.command.from_address = nullptr; }}},
        {[](const KindRow &k) { return k.to == OperandKind::svm; },
         {"null_target", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.command.to_address = nullptr; }}},
    };
}

std::vector<Spoiler> value_spoilers()
{
    const Errors invalid{CL_INVALID_VALUE};
    return {
        {reads_object,
         {"outside_source", invalid,
          [](Call &c, Test &) {
              move_outside(c.kind.kind, c.kind.from, c.command.from_offset, c.command.from_place);
          }}},
        {writes_object,
         {"outside_target", invalid,
          [](Call &c, Test &) { move_outside(c.kind.kind, c.kind.to, c.command.to_offset, c.command.to_place); }}},
        {has_region, {"null_origin", invalid, [](Call &c, Test &) { c.command.null_origins = true; }}},
        {has_region, {"null_region", invalid, [](Call &c, Test &) { c.command.null_region = true; }}},
        {has_region, {"empty_region", invalid, [](Call &c, Test &) { c.command.region[1] = 0; }}},
        {is_rect, {"short_row_pitch", invalid, [](Call &c, Test &) { c.command.from_place.row_pitch = 3; }}},
        {is_rect, {"short_slice_pitch", invalid, [](Call &c, Test &) { c.command.to_place = {{}, 8, 8}; }}},
        {is_fill, {"null_pattern", invalid, [](Call &c, Test &) { c.command.null_pattern = true; }}},
        {has_pattern_size, {"odd_pattern_size", invalid, [](Call &c, Test &) { c.command.pattern.resize(3); }}},
        {has_pattern_size, {"large_pattern_size", invalid, [](Call &c, Test &) { c.command.pattern.resize(256); }}},
        {has_pattern_size, {"partial_pattern", invalid, [](Call &c, Test &) { c.command.size -= 4; }}},
        {has_pattern_size,
         {"misaligned", invalid,
          [](Call &c, Test &) {
              c.command.to_offset = 4;
              c.command.to_address += c.kind.to == OperandKind::svm ? 4 : 0;
          }}},
    };
}

bool must_set_arguments(const Device &device)
{
    return !has_mutable_dispatch(device) || (updatable_fields(device) & mutable_dispatch::kArguments) == 0 ||
           revision_of(device, mutable_dispatch::kExtension) < mutable_dispatch::revision::kUnsetArguments;
}

std::vector<Spoiler> kernel_spoilers()
{
    return {
        {is_kernel, {"null_kernel", {CL_INVALID_KERNEL}, [](Call &c, Test &) { c.command.kernel = nullptr; }}},
        {is_kernel,
         {"foreign_kernel",
          {CL_INVALID_CONTEXT},
          [](Call &c, Test &t) { c.command.kernel = new_kernel(t, t.new_context(), ""); }}},
        {is_kernel,
         {"unset_argument",
          {CL_INVALID_KERNEL_ARGS},
          [](Call &c, Test &t) { c.command.kernel = new_kernel(t, t.context(), "uint unset"); },
          {needs::that("a device on which arguments cannot be set after recording", must_set_arguments)}}},
        {is_kernel,
         {"too_many_dimensions",
          {CL_INVALID_WORK_DIMENSION},
          [](Call &c, Test &t) {
              c.command.range.global.resize(t.device().info<cl_uint>(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS) + 1, 1);
          }}},
        {is_kernel,
         {"no_items",
          {CL_INVALID_GLOBAL_WORK_SIZE},
          [](Call &c, Test &) { c.command.range.global = {0}; },
          {needs::version_before(2, 1)}}},
        {is_kernel,
         {"offset_overflows",
          {CL_INVALID_GLOBAL_OFFSET},
          [](Call &c, Test &) { c.command.range.offset = {SIZE_MAX - 1}; }}},
        {is_kernel,
         {"uneven_work_groups",
          {CL_INVALID_WORK_GROUP_SIZE, CL_INVALID_WORK_ITEM_SIZE},
          [](Call &c, Test &) { c.command.range.local = {3}; }}},
        {is_kernel,
         {"large_work_group",
          {CL_INVALID_WORK_GROUP_SIZE, CL_INVALID_WORK_ITEM_SIZE},
          [](Call &c, Test &t) {
              c.command.range.global =
                  c.command.range.local = {2 * t.device().info<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE)};
          }}},
    };
}

auto all_cases()
{
    std::vector<std::tuple<KindRow, Misuse<Call>>> rows;
    for (const KindRow &kind : all_kinds())
        for (const auto &spoilers : {shared_spoilers(), object_spoilers(), value_spoilers(), kernel_spoilers()})
            for (const Spoiler &spoiler : spoilers)
                if (spoiler.applies(kind))
                    rows.emplace_back(kind, spoiler.misuse);
    return rows;
}

REGISTER_TEST_OVER(record_rejects, row, all_cases(),
                   .spec = "api:clCommandCopyBufferKHR api:clCommandNDRangeKernelKHR api:cl_khr_command_buffer",
                   .rule = "An invalid argument of a clCommand function gives the listed error, and records nothing.",
                   .needs = {needs::command_buffers()})
{
    const auto &[kind, misuse] = row;
    std::optional<LaunchProbe> probe;
    if (is_kernel(kind))
        probe.emplace(t);
    Scene scene(t);
    CommandBuffer control(t), buffer(t, control.queue());
    Call c{kind, scene, buffer, probe ? probe->launch({{8}}, 1) : valid_command(scene, kind)};
    control.record(c.command);

    misuse.spoil(c, t);
    if (!t.expect_status("recording", buffer.api().record(c.site, c.command), misuse.errors))
        return;
    if (buffer.state() == kStateRecording)
        buffer.finalize();
    buffer.run();
    scene.model().check();
    if (probe)
        probe->expect_no_launch();
}

REGISTER_TEST(record_rejects_unbuilt_device, .spec = "api:clCommandNDRangeKernelKHR",
              .rule = "A kernel must have been built for the device of the queue that it is recorded to.",
              .needs = {needs::command_buffers(), needs::compiler(), needs::peer_device()})
{
    cl_context context = peer_context(t);
    const Device other = *other_device(t.device());
    const Command command = dispatch(new_kernel(t, context, ""), {{1}});
    CommandBuffer(t, executing_queue(t, 0, context)).record(command);
    const CommandBuffer buffer(t, executing_queue(t, 0, context, &other));
    CL_EXPECT(t, buffer.api().record({buffer}, command), {CL_INVALID_PROGRAM_EXECUTABLE});
}

} // namespace
} // namespace clconform::command_buffer
