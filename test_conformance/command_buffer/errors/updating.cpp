// The errors of clUpdateMutableCommandsKHR.

#include "fixture/arguments.hpp"
#include "fixture/mutable_launch.hpp"

#include <algorithm>

namespace clconform::command_buffer::mutable_dispatch {
namespace {

constexpr auto kSpec = "api:clUpdateMutableCommandsKHR";
constexpr cl_uint kValue = 5;
constexpr ArgumentConfig kValidArgument{LaunchProbe::kTag, sizeof kValue, &kValue};
constexpr cl_bool kNoSystemPointers = CL_FALSE;
constexpr ExecInfoConfig kValidExecInfo{CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, sizeof kNoSystemPointers,
                                        &kNoSystemPointers};

/// An update of a launch of 8 items in groups of 2, which as it stands changes nothing.
struct Call {
    LaunchProbe &probe;
    RawBuffer buffer;
    DispatchConfig config;
};

/// Turns the call to a command of another command buffer.
void redirect(Call &c, Test &t, const Properties &properties, bool is_finalized)
{
    CommandBuffer &other = t.keep(CommandBuffer(t, properties));
    c.config.command = MutableLaunch(c.probe, other, 1).handle();
    c.buffer = other;
    if (is_finalized)
        other.finalize();
}

void set_argument(Call &c, Test &t, ArgumentConfig argument)
{
    c.config.num_args = 1;
    c.config.args = &t.keep(argument);
}

std::vector<Misuse<Call>> misuses()
{
    const Needs arguments{needs::updatable(kArguments)}, exec_info{needs::updatable(kExecInfo), needs::svm()};
    return {
        {"null_command_buffer", {kInvalidCommandBuffer}, [](Call &c, Test &) { c.buffer = nullptr; }},
        {"not_finalized",
         {CL_INVALID_OPERATION},
         [](Call &c, Test &t) { redirect(c, t, mutable_properties(), false); }},
        {"not_mutable", {CL_INVALID_OPERATION}, [](Call &c, Test &t) { redirect(c, t, {}, true); }},
        {"null_command", {kInvalidMutableCommand}, [](Call &c, Test &) { c.config.command = nullptr; }},
        {"foreign_command",
         {kInvalidMutableCommand},
         [](Call &c, Test &t) {
             RawBuffer own = c.buffer;
             redirect(c, t, mutable_properties(), true);
             c.buffer = own;
         }},
        {"other_dimensions", {CL_INVALID_OPERATION}, [](Call &c, Test &) { c.config.work_dim = 2; }},
        {"arguments_null", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.config.num_args = 1; }, arguments},
        {"arguments_uncounted", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.config.args = &kValidArgument; }},
        {"svm_arguments_null",
         {CL_INVALID_VALUE},
         [](Call &c, Test &) { c.config.num_svm_args = 1; },
         {arguments[0], needs::svm()}},
        {"svm_arguments_uncounted", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.config.svm_args = &kValidArgument; }},
        {"exec_infos_null", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.config.num_exec_infos = 1; }, exec_info},
        {"exec_infos_uncounted", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.config.exec_infos = &kValidExecInfo; }},
        {"argument_index",
         {CL_INVALID_ARG_INDEX},
         [](Call &c, Test &t) { set_argument(c, t, {2, sizeof kValue, &kValue}); },
         arguments},
        {"argument_size",
         {CL_INVALID_ARG_SIZE},
         [](Call &c, Test &t) { set_argument(c, t, {LaunchProbe::kTag, 2, &kValue}); },
         arguments},
        {"argument_value",
         {CL_INVALID_ARG_VALUE},
         [](Call &c, Test &t) { set_argument(c, t, {LaunchProbe::kTag, sizeof kValue, nullptr}); },
         arguments},
        {"offset_overflows",
         {CL_INVALID_GLOBAL_OFFSET},
         [](Call &c, Test &t) { c.config.global_offset = &t.keep<size_t>(SIZE_MAX - 1); },
         {needs::updatable(kGlobalOffset)}},
        {"uneven_work_groups",
         {CL_INVALID_OPERATION, CL_INVALID_WORK_GROUP_SIZE},
         [](Call &c, Test &t) { c.config.global_size = &t.keep<size_t>(9); },
         {needs::updatable(kGlobalSize)}},
        {"large_work_group",
         {CL_INVALID_WORK_GROUP_SIZE, CL_INVALID_WORK_ITEM_SIZE},
         [](Call &c, Test &t) {
             c.config.global_size = c.config.local_size =
                 &t.keep(2 * t.device().info<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE));
         },
         {needs::updatable(kGlobalSize | kLocalSize)}},
    };
}

/// A finalized command buffer of one launch, which has taken an update that changes nothing as a control.
struct Subject {
    explicit Subject(Test &t, const Properties &properties = {})
        : probe(t.keep(LaunchProbe(t))), buffer(t, mutable_properties()), launch(probe, buffer, 1, properties),
          unchanged(launch.change(0, 0).config())
    {
        buffer.finalize();
        CL_CHECK(buffer.api().update(buffer, {&unchanged, 1}));
    }

    void expect_as_recorded() const
    {
        buffer.run();
        launch.expect_ran();
    }

    /// Kept, so that it outlives the command buffers that a misuse keeps.
    LaunchProbe &probe;
    CommandBuffer buffer;
    MutableLaunch launch;
    DispatchConfig unchanged;
};

REGISTER_TEST_OVER(update_rejects, misuse, misuses(), .spec = kSpec,
                   .rule = "An invalid update gives the listed error, and changes nothing.",
                   .needs = {needs::mutable_dispatch()})
{
    const Subject subject(t);
    Call c{subject.probe, subject.buffer, subject.unchanged};
    misuse.spoil(c, t);
    if (t.expect_status("the update", subject.buffer.api().update(c.buffer, {&c.config, 1}), misuse.errors))
        subject.expect_as_recorded();
}

struct FixedField {
    const char *name;
    cl_bitfield bit;
    Needs needs{};
};

std::vector<FixedField> fixed_fields()
{
    return {{"global_offset", kGlobalOffset},
            {"global_size", kGlobalSize},
            {"local_size", kLocalSize},
            {"argument", kArguments},
            {"exec_info", kExecInfo, {needs::svm()}}};
}

REGISTER_TEST_OVER(update_rejects_fixed_field, field, fixed_fields(), .spec = kSpec,
                   .rule = "Updating a field that was not recorded as updatable gives CL_INVALID_OPERATION.",
                   .needs = {needs::mutable_dispatch()})
{
    const Subject subject(t, {kUpdatableFields, updatable_fields(t.device()) & ~field.bit});
    DispatchUpdate change = MutableLaunch(subject.launch).change(field.bit, 1);
    if (field.bit == kExecInfo)
        change.exec_infos = {kValidExecInfo};
    const DispatchConfig config = change.config();
    if (t.expect_status("the update", subject.buffer.api().update(subject.buffer, {&config, 1}),
                        {CL_INVALID_OPERATION}))
        subject.expect_as_recorded();
}

REGISTER_TEST(update_is_all_or_nothing, .spec = kSpec,
              .rule = "If one configuration of a call is invalid, none of the updates is preserved.",
              .needs = {needs::mutable_dispatch(), needs::updatable_launch()})
{
    const Subject subject(t);
    const cl_bitfield fields = updatable_launch_fields(t.device());
    const DispatchUpdate valid = MutableLaunch(subject.launch).change(fields, 1);
    // Something that a driver finds only when it looks into the configuration, and that is safe to accept.
    DispatchUpdate invalid{subject.launch.handle(), 1};
    if ((fields & kArguments) != 0)
        invalid.arguments = {{2, sizeof kValue, &kValue}};
    else
        invalid.range.local = {3};
    const DispatchConfig configs[] = {valid.config(), invalid.config()};
    if (t.expect(subject.buffer.api().update(subject.buffer, configs) != CL_SUCCESS, "the invalid update was accepted"))
        subject.expect_as_recorded();
}

struct ObjectArgument {
    const char *name;
    cl_uint index;
    Errors errors;
};

const ObjectArgument kObjectArguments[] = {{"image", 1, {CL_INVALID_MEM_OBJECT, CL_INVALID_ARG_VALUE}},
                                           {"sampler", 2, {CL_INVALID_SAMPLER, CL_INVALID_ARG_VALUE}}};

REGISTER_TEST_OVER(update_rejects_null_object, argument, kObjectArguments,
                   .spec = "api:clUpdateMutableCommandsKHR api:clSetKernelArg",
                   .rule = "An update refuses NULL for an image or a sampler, as clSetKernelArg does.",
                   .needs = {needs::mutable_dispatch(), needs::updatable(kArguments), needs::images()})
{
    const std::vector<ArgumentKind> kinds = argument_kinds();
    const ArgumentKind &kind = *std::ranges::find(kinds, std::string_view("sampler"), &ArgumentKind::name);
    const Kernel kernel = t.kernel(kind.source);
    const ArgumentValues values = kind.values(t, 0);
    const Buffer out = t.poisoned(type_of<cl_uint>(), 1);
    set_arguments(kernel, {out});
    values.set_on(kernel);
    CommandBuffer buffer(t, mutable_properties());
    MutableCommand command = nullptr;
    buffer.record(dispatch(kernel, {{1}}), {.handle = &command});
    buffer.finalize();
    update(buffer, {{command, 1, {}, values.plain}});

    const void *const null = nullptr;
    const DispatchUpdate change{command, 1, {}, {{argument.index, sizeof null, static_cast<const void *>(&null)}}};
    const DispatchConfig config = change.config();
    t.expect_status("the update", buffer.api().update(buffer, {&config, 1}), argument.errors);
}

struct Arrays {
    cl_uint count;
    std::vector<cl_uint> types;
    std::vector<const void *> configs;
};

const Misuse<Arrays> kArrayMisuses[] = {
    {"types_null", {CL_INVALID_VALUE}, [](Arrays &a, Test &) { a.types.clear(); }},
    {"configs_null", {CL_INVALID_VALUE}, [](Arrays &a, Test &) { a.configs.clear(); }},
    {"uncounted", {CL_INVALID_VALUE}, [](Arrays &a, Test &) { a.count = 0; }},
    {"unknown_type", {CL_INVALID_VALUE}, [](Arrays &a, Test &) { a.types = {0x7E57}; }},
    {"null_config", {CL_INVALID_VALUE}, [](Arrays &a, Test &) { a.configs = {nullptr}; }},
};

REGISTER_TEST_OVER(update_rejects_arrays, misuse, kArrayMisuses, .spec = kSpec,
                   .rule = "The arrays must match their count, and hold known types and configurations.",
                   .needs = {needs::mutable_dispatch(revision::kConfigArrays)})
{
    const Subject subject(t);
    Arrays a{1, {kDispatchConfigType}, {&subject.unchanged}};
    misuse.spoil(a, t);
    const auto update_commands = subject.buffer.api().update_with_arrays();
    if (CL_EXPECT(t, update_commands(subject.buffer, a.count, data_or_null(a.types), data_or_null(a.configs)),
                  misuse.errors))
        subject.expect_as_recorded();
}

} // namespace
} // namespace clconform::command_buffer::mutable_dispatch
