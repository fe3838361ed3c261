// The errors that clEnqueueNDRangeKernel, clEnqueueTask and clGetKernelSuggestedLocalWorkSize share, and their own.

#include "harness/claims.hpp"
#include "harness/device_sets.hpp"
#include "harness/limits.hpp"
#include "objects/suggestion.hpp"
#include "objects/tally.hpp"
#include "tables.hpp"

#include <algorithm>

namespace clconform::objects {
namespace {

struct Call {
    const Tally &tally;
    cl_command_queue queue;
    cl_kernel kernel;
    cl_uint dimensions;
    Range range;
    bool has_output = true;

    const size_t *global_or_null() const { return range.global.empty() ? nullptr : range.global.data(); }
    /// One work-group of this shape.
    void use_group(const std::vector<size_t> &size)
    {
        range.global = range.local = size;
        dimensions = range.dimensions();
    }
};

enum Functions : unsigned {
    kNDRange = 1,
    kTask = 2,
    kSuggest = 4,
    kRanged = kNDRange | kSuggest,
    kAll = kRanged | kTask
};

struct Function {
    const char *name;
    Functions bit;
    cl_int (*call)(Test &, const Call &, cl_event *);
    Needs needs{};
};

std::vector<Function> functions()
{
    return {
        {"clEnqueueNDRangeKernel", kNDRange,
         [](Test &, const Call &c, cl_event *event) {
             return clEnqueueNDRangeKernel(c.queue, c.kernel, c.dimensions, c.range.offset_or_null(),
                                           c.global_or_null(), c.range.local_or_null(), 0, nullptr, event);
         }},
        {"clEnqueueTask", kTask,
         [](Test &, const Call &c, cl_event *event) { return clEnqueueTask(c.queue, c.kernel, 0, nullptr, event); }},
        {"clGetKernelSuggestedLocalWorkSize",
         kSuggest,
         [](Test &t, const Call &c, cl_event *) {
             std::vector<size_t> size(c.dimensions + 1);
             return any_suggestion(t.device())(c.queue, c.kernel, c.dimensions, c.range.offset_or_null(),
                                               c.global_or_null(), c.has_output ? size.data() : nullptr);
         },
         {needs_any_suggestion()}},
    };
}

struct Flaw {
    std::string name;
    Functions functions;
    cl_int error;
    std::function<void(Call &, Test &)> spoil;
    Needs needs{};
    /// How the kernel is declared and built.
    std::vector<size_t> required{};
    std::string options{};
};

/// A new kernel object, with all arguments but one.
Flaw unset(const std::string &name, cl_uint missing)
{
    return {"unset/" + name, kAll, CL_INVALID_KERNEL_ARGS, [missing](Call &c, Test &t) {
                c.kernel = t.keep(create_kernel(program_of(c.kernel), name_of(c.kernel)));
                const Arguments arguments = c.tally.arguments();
                for (cl_uint index = 0; index < arguments.size(); ++index)
                    if (index != missing)
                        arguments[index].set(c.kernel, index);
            }};
}

void build_for_other_device(Call &c, Test &t)
{
    const std::vector<Device> devices = usable_devices(t.device());
    const cl_context context = context_of(t, devices);
    c.kernel = t.keep(create_kernel(build_program(context, devices[1], "kernel void idle() {}"), "idle"));
    c.queue = t.new_queue(0, context);
}

void pass_system_pointer(Call &c, Test &t)
{
    const cl_int status = clSetKernelArgSVMPointer(c.kernel, 3, t.host_memory(64).data());
    if (status == CL_INVALID_ARG_VALUE)
        Test::skip("the driver refuses a system pointer when it is set");
    check_status(status, "clSetKernelArgSVMPointer");
}

std::vector<Flaw> object_flaws()
{
    return {
        {"null_kernel", kAll, CL_INVALID_KERNEL, [](Call &c, Test &) { c.kernel = nullptr; }},
        unset("buffer", 0),
        unset("value", 1),
        unset("local", 2),
        unset("unused", 3),
        {"built_for_other_device",
         kAll,
         CL_INVALID_PROGRAM_EXECUTABLE,
         build_for_other_device,
         {needs::second_device()}},
        {"device_queue",
         kAll,
         CL_INVALID_COMMAND_QUEUE,
         [](Call &c, Test &t) { c.queue = new_device_queue(t); },
         {needs::device_queues()}},
        {"system_pointer",
         kAll,
         CL_INVALID_OPERATION,
         pass_system_pointer,
         {needs::svm(), needs::without("fine-grain system SVM", needs::svm(CL_DEVICE_SVM_FINE_GRAIN_SYSTEM))}},
        // Only for the extension: the core function may leave this check to the loader, which is bypassed.
        {"null_queue",
         kSuggest,
         CL_INVALID_COMMAND_QUEUE,
         [](Call &c, Test &) { c.queue = nullptr; },
         {needs::extension(suggested_local_size::kExtension)}},
        {"foreign_queue", kSuggest, CL_INVALID_CONTEXT,
         [](Call &c, Test &t) { c.queue = t.new_queue(0, t.new_context()); }},
        {"null_output", kSuggest, CL_INVALID_VALUE, [](Call &c, Test &) { c.has_output = false; }},
    };
}

size_t largest_size(const Device &device)
{
    return device.info<cl_uint>(CL_DEVICE_ADDRESS_BITS) == 32 ? UINT32_MAX : SIZE_MAX;
}

std::vector<Flaw> range_flaws()
{
    const auto no_global = [](Call &c, Test &) { c.range.global.clear(); };
    const auto empty_global = [](Call &c, Test &) { c.range.global[1] = 0; };
    const Need wide_host = needs::that("a host with wider sizes than the device's",
                                       [](const Device &device) { return largest_size(device) < SIZE_MAX; });
    const Need wide_enough = needs::that("a host with sizes as wide as the device's", [](const Device &device) {
        return device.info<cl_uint>(CL_DEVICE_ADDRESS_BITS) <= 8 * sizeof(size_t);
    });
    std::vector<Flaw> flaws{
        {"dimensions/zero", kRanged, CL_INVALID_WORK_DIMENSION, [](Call &c, Test &) { c.dimensions = 0; }},
        {"dimensions/too_many", kRanged, CL_INVALID_WORK_DIMENSION,
         [](Call &c, Test &t) { c.use_group(std::vector<size_t>(item_limits(t.device()).size() + 1, 1)); }},
        {"global/null", kNDRange, CL_INVALID_GLOBAL_WORK_SIZE, no_global, {needs::version_before(2, 1)}},
        {"global/zero", kNDRange, CL_INVALID_GLOBAL_WORK_SIZE, empty_global, {needs::version_before(2, 1)}},
        {"global/null", kSuggest, CL_INVALID_GLOBAL_WORK_SIZE, no_global},
        {"global/zero", kSuggest, CL_INVALID_GLOBAL_WORK_SIZE, empty_global},
        {"global/too_large",
         kRanged,
         CL_INVALID_GLOBAL_WORK_SIZE,
         [](Call &c, Test &t) { c.range.global[0] = largest_size(t.device()) + 2; },
         {wide_host}},
    };
    for (size_t d = 0; d < 3; ++d) {
        const auto overflow = [d](Call &c, Test &t) {
            c.range.global[d] = 4;
            c.range.offset.assign(3, 0);
            c.range.offset[d] = largest_size(t.device()) - 1;
        };
        flaws.push_back(
            {fmt::format("offset/overflows_{}", d), kRanged, CL_INVALID_GLOBAL_OFFSET, overflow, {wide_enough}});
    }
    return flaws;
}

/// A work-group just over the kernel's limit, in which no one dimension is too large.
void use_too_many_items(Call &c, Test &t)
{
    const size_t limit = group_limit(t.device(), c.kernel);
    std::vector<size_t> size;
    for (const size_t most : item_limits(t.device()))
        size.push_back(std::min(most, limit / Range{size}.items() + 1));
    if (Range{size}.items() <= limit)
        Test::skip("needs limits on each dimension that allow too large a work-group");
    c.use_group(size);
}

std::vector<Flaw> group_flaws()
{
    constexpr cl_int kGroupSize = CL_INVALID_WORK_GROUP_SIZE;
    const auto uneven = [](size_t d) {
        return [d](Call &c, Test &) {
            c.range.global[d] = 3;
            c.range.local[d] = 2;
        };
    };
    const auto group = [](const std::vector<size_t> &size) { return [size](Call &c, Test &) { c.use_group(size); }; };
    const Need uniform_only =
        needs::that("a device without non-uniform work-groups", std::not_fn(claims::non_uniform_groups));
    const std::vector<size_t> required{2, 2, 2};
    const Needs fits{needs::groups_of(required)};
    std::vector<Flaw> flaws{
        {"local/zero", kNDRange, kGroupSize, [](Call &c, Test &) { c.range.local[1] = 0; }, {needs::version(3, 1)}},
        {"local/too_many_items", kNDRange, kGroupSize, use_too_many_items},
        {"uneven/uniform_device", kNDRange, kGroupSize, uneven(0), {uniform_only}},
        {"uneven/uniform_option",
         kNDRange,
         kGroupSize,
         uneven(0),
         {needs::c_version(2, 0)},
         {},
         "-cl-uniform-work-group-size"},
        {"required/not_one", kTask, kGroupSize, [](Call &, Test &) {}, fits, required},
        {"required/too_few_dimensions", kNDRange, kGroupSize, group({2, 2}), fits, required},
        {"required/same_product", kNDRange, kGroupSize, group({4, 2, 1}), fits, required},
    };
    for (size_t d = 0; d < 3; ++d) {
        const auto too_long = [d](Call &c, Test &t) {
            c.range.global[d] = c.range.local[d] = item_limits(t.device())[d] + 1;
        };
        flaws.push_back({fmt::format("local/too_long_{}", d), kNDRange, CL_INVALID_WORK_ITEM_SIZE, too_long});
        flaws.push_back(
            {fmt::format("uneven/opencl_c_1_{}", d), kNDRange, kGroupSize, uneven(d), {}, {}, "-cl-std=CL1.2"});
        flaws.push_back({fmt::format("required/other_{}", d), kNDRange, kGroupSize,
                         [d](Call &c, Test &) { c.range.local[d] = 1; }, fits, required});
    }
    return flaws;
}

auto flawed_calls()
{
    const std::vector<Flaw> flaws = concatenated({object_flaws(), range_flaws(), group_flaws()});
    return only(combine(functions(), flaws),
                [](const auto &row) { return (std::get<Function>(row).bit & std::get<Flaw>(row).functions) != 0; });
}

/// The flaw's own error, and any other whose condition the spoiled sizes meet on this device.
Errors allowed_errors(const Test &t, const Call &c, const Flaw &flaw)
{
    Errors errors{flaw.error};
    const std::vector<size_t> limits = item_limits(t.device()), &local = c.range.local;
    if (flaw.error != CL_INVALID_WORK_ITEM_SIZE && local.size() <= limits.size() &&
        !std::equal(local.begin(), local.end(), limits.begin(), std::less_equal()))
        errors.push_back(CL_INVALID_WORK_ITEM_SIZE);
    if (flaw.error != CL_INVALID_WORK_GROUP_SIZE && Range{local}.items() > group_limit(t.device(), c.tally))
        errors.push_back(CL_INVALID_WORK_GROUP_SIZE);
    return errors;
}

REGISTER_TEST_OVER(launch_rejects, row, flawed_calls(),
                   .spec = "api:clEnqueueNDRangeKernel api:clEnqueueTask api:clGetKernelSuggestedLocalWorkSize",
                   .rule = "An invalid call gives the listed error, makes no event and runs nothing.")
{
    const auto &[function, flaw] = row;
    const Tally tally(t, flaw.required, flaw.options);
    Call c{tally, t.queue(), tally, 0, {}};
    c.use_group(flaw.required.empty() ? std::vector<size_t>{1, 1, 1} : flaw.required);
    // No task is valid for a kernel that requires a larger group.
    const Function control = flaw.required.empty() ? function : functions().front();
    check_status(control.call(t, c, nullptr), control.name);
    tally.expect(control.bit == kSuggest ? 0 : c.range.items());

    flaw.spoil(c, t);
    const Errors errors = allowed_errors(t, c, flaw);
    Event event;
    if (t.expect_status(function.name, function.call(t, c, event.out()), errors)) {
        t.expect(event.disown() == nullptr, "the refused call returned an event");
        tally.expect(0);
    }
}

} // namespace
} // namespace clconform::objects
