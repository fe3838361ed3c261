// What contexts, queues, samplers and events say about themselves.

#include "harness/claims.hpp"
#include "harness/device_sets.hpp"
#include "harness/property_lists.hpp"
#include "queries/objects.hpp"
#include "queries/subject.hpp"

namespace clconform::queries {
namespace {

using namespace answers;

/// Empty for NULL; otherwise with its terminating 0.
using Properties = std::vector<cl_properties>;

Specimen context(bool has_two_devices, Test &t)
{
    std::vector devices{t.device().id()};
    std::vector<cl_context_properties> properties = platform_properties(t.device());
    if (has_two_devices) {
        devices.push_back(second_device(t.device()).id());
        properties.clear();
    }
    const cl_context made = t.keep(CL_CREATE(clCreateContext, properties.empty() ? nullptr : properties.data(),
                                             devices.size(), devices.data(), nullptr, nullptr));
    const std::vector reversed(devices.rbegin(), devices.rend());
    Specimen specimen{std::bind_front(clGetContextInfo, made),
                      {{CL_CONTEXT_REFERENCE_COUNT, is(cl_uint{1})},
                       {CL_CONTEXT_NUM_DEVICES, is(static_cast<cl_uint>(devices.size()))},
                       {CL_CONTEXT_DEVICES, among(sizeof(cl_device_id), {bytes_of(reversed), bytes_of(devices)})}}};
    specimen.answers[CL_CONTEXT_PROPERTIES] = is(properties);
    if (properties.empty() && t.device().version() < Version{3, 0})
        specimen.answers[CL_CONTEXT_PROPERTIES] = among(sizeof properties[0], {{}, bytes_of(cl_context_properties{0})});
    return specimen;
}

Specimen describe_queue(Test &t, cl_context in, cl_command_queue queue, cl_command_queue_properties bits,
                        const Properties &given)
{
    return {std::bind_front(clGetCommandQueueInfo, queue),
            {{CL_QUEUE_CONTEXT, is(in)},
             {CL_QUEUE_DEVICE, is(t.device().id())},
             {CL_QUEUE_REFERENCE_COUNT, held_count()},
             {CL_QUEUE_PROPERTIES, is(bits)},
             {CL_QUEUE_DEVICE_DEFAULT, is(cl_command_queue{})},
             {CL_QUEUE_PROPERTIES_ARRAY, is(given)}}};
}

Specimen deprecated_queue(cl_command_queue_properties bits, Test &t)
{
    const cl_command_queue queue = t.keep(CL_CREATE(clCreateCommandQueue, t.context(), t.device().id(), bits));
    return describe_queue(t, t.context(), queue, bits, {});
}

Specimen queue(const Properties &given, Test &t)
{
    const cl_command_queue made =
        t.keep(CL_CREATE(clCreateCommandQueueWithProperties, t.context(), t.device().id(), list_or_null(given)));
    return describe_queue(t, t.context(), made, given.size() > 1 ? given[1] : 0, given);
}

Specimen device_queue(Test &t)
{
    constexpr cl_command_queue_properties kBits =
        CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    const auto size = t.device().info<cl_uint>(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE);
    const Properties given{CL_QUEUE_SIZE, size, CL_QUEUE_PROPERTIES, kBits, 0};
    const cl_context in = t.new_context();
    const cl_command_queue made =
        t.keep(CL_CREATE(clCreateCommandQueueWithProperties, in, t.device().id(), given.data()));
    Specimen specimen = describe_queue(t, in, made, kBits, given);
    specimen.answers[CL_QUEUE_SIZE] = is(size);
    specimen.answers[CL_QUEUE_DEVICE_DEFAULT] = is(made);
    return specimen;
}

struct Sampling {
    cl_bool is_normalized = CL_TRUE;
    cl_addressing_mode addressing = CL_ADDRESS_CLAMP;
    cl_filter_mode filter = CL_FILTER_NEAREST;
};

Specimen describe_sampler(Test &t, cl_sampler sampler, const Sampling &mode, const Properties &given)
{
    return {std::bind_front(clGetSamplerInfo, sampler),
            {{CL_SAMPLER_REFERENCE_COUNT, held_count()},
             {CL_SAMPLER_CONTEXT, is(t.context())},
             {CL_SAMPLER_NORMALIZED_COORDS, is(mode.is_normalized)},
             {CL_SAMPLER_ADDRESSING_MODE, is(mode.addressing)},
             {CL_SAMPLER_FILTER_MODE, is(mode.filter)},
             {CL_SAMPLER_PROPERTIES, is(given)}}};
}

Specimen deprecated_sampler(const Sampling &mode, Test &t)
{
    const cl_sampler made =
        t.keep(CL_CREATE(clCreateSampler, t.context(), mode.is_normalized, mode.addressing, mode.filter));
    return describe_sampler(t, made, mode, {});
}

Specimen sampler(const Properties &given, const Sampling &mode, Test &t)
{
    const cl_sampler made = t.keep(CL_CREATE(clCreateSamplerWithProperties, t.context(), list_or_null(given)));
    return describe_sampler(t, made, mode, given);
}

Specimen describe_event(Test &t, cl_event event, cl_command_queue on, cl_command_type type, const Answer &status)
{
    return {std::bind_front(clGetEventInfo, event),
            {{CL_EVENT_COMMAND_QUEUE, is(on)},
             {CL_EVENT_CONTEXT, is(t.context())},
             {CL_EVENT_COMMAND_TYPE, is(type)},
             {CL_EVENT_COMMAND_EXECUTION_STATUS, status},
             {CL_EVENT_REFERENCE_COUNT, held_count()}}};
}

Specimen user_event(cl_int status, Test &t)
{
    Gate &gate = t.gate();
    if (status != CL_SUBMITTED)
        gate.open(status);
    return describe_event(t, gate.event(), nullptr, CL_COMMAND_USER, is(status));
}

Specimen finished_event(Test &t)
{
    return describe_event(t, write_event(t, t.queue()), t.queue(), CL_COMMAND_WRITE_BUFFER, is(cl_int{CL_COMPLETE}));
}

Specimen waiting_event(Test &t)
{
    return describe_event(t, write_event(t, t.queue(), &t.gate()), t.queue(), CL_COMMAND_WRITE_BUFFER,
                          changing(one_of(sizeof(cl_int), {CL_QUEUED, CL_SUBMITTED})));
}

Specimen profiled_event(Test &t)
{
    Specimen specimen{std::bind_front(clGetEventProfilingInfo, write_event(t, t.new_queue(CL_QUEUE_PROFILING_ENABLE))),
                      {}};
    for (cl_profiling_info name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_COMPLETE; ++name)
        specimen.answers[name] = any(sizeof(cl_ulong));
    return specimen;
}

std::vector<Subject> queue_subjects()
{
    constexpr cl_command_queue_properties kBoth = CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    const auto with = [](Properties given) { return std::bind_front(queue, std::move(given)); };
    const Need second = needs::version(2, 0);
    std::vector<Parameter> parameters{{NAMED(CL_QUEUE_CONTEXT)},
                                      {NAMED(CL_QUEUE_DEVICE)},
                                      {NAMED(CL_QUEUE_REFERENCE_COUNT)},
                                      {NAMED(CL_QUEUE_PROPERTIES)},
                                      {NAMED(CL_QUEUE_PROPERTIES_ARRAY), {3, 0}}};
    std::vector<Sample> samples{
        {"deprecated", std::bind_front(deprecated_queue, 0)},
        {"deprecated_profiling", std::bind_front(deprecated_queue, CL_QUEUE_PROFILING_ENABLE)},
        {"deprecated_out_of_order", std::bind_front(deprecated_queue, kBoth), {needs::out_of_order_queue()}},
        {"null_properties", with({}), {second}},
        {"empty_properties", with({0}), {second}},
        {"zero_properties", with({CL_QUEUE_PROPERTIES, 0, 0}), {second}},
        {"profiling", with({CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0}), {second}},
        {"out_of_order", with({CL_QUEUE_PROPERTIES, kBoth, 0}), {second, needs::out_of_order_queue()}}};
    const std::vector<Subject> on_host = one_by_one("queue", samples, parameters);

    // The text gives no answer for a device that could have a default queue, and has none yet.
    const Parameter default_queue{NAMED(CL_QUEUE_DEVICE_DEFAULT), {2, 1}};
    for (Sample &sample : samples)
        sample.needs.push_back(needs::that("a device without device queues", std::not_fn(claims::device_queues)));
    const std::vector<Subject> without_default = one_by_one("queue", samples, {default_queue});

    parameters.push_back(default_queue);
    parameters.push_back({NAMED(CL_QUEUE_SIZE), {2, 0}});
    const Sample on_device{"on_device", device_queue, {needs::that("device queues", claims::device_queues)}};
    return concatenated({on_host, without_default, all_at_once("queue", {on_device}, parameters)});
}

std::vector<Subject> sampler_subjects()
{
    const Needs any_version{needs::images()}, second{needs::images(), needs::version(2, 0)};
    const Properties all{CL_SAMPLER_FILTER_MODE,
                         CL_FILTER_LINEAR,
                         CL_SAMPLER_NORMALIZED_COORDS,
                         CL_FALSE,
                         CL_SAMPLER_ADDRESSING_MODE,
                         CL_ADDRESS_NONE,
                         0};
    const Properties one{CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_REPEAT, 0};
    return one_by_one(
        "sampler",
        {{"deprecated", std::bind_front(deprecated_sampler, Sampling{CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE}), any_version},
         {"deprecated_mirrored",
          std::bind_front(deprecated_sampler, Sampling{CL_TRUE, CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_LINEAR}),
          any_version},
         {"null_properties", std::bind_front(sampler, Properties{}, Sampling{}), second},
         {"empty_properties", std::bind_front(sampler, Properties{0}, Sampling{}), second},
         {"one_property", std::bind_front(sampler, one, Sampling{CL_TRUE, CL_ADDRESS_REPEAT}), second},
         {"all_properties", std::bind_front(sampler, all, Sampling{CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_LINEAR}),
          second}},
        {{NAMED(CL_SAMPLER_REFERENCE_COUNT)},
         {NAMED(CL_SAMPLER_CONTEXT)},
         {NAMED(CL_SAMPLER_NORMALIZED_COORDS)},
         {NAMED(CL_SAMPLER_ADDRESSING_MODE)},
         {NAMED(CL_SAMPLER_FILTER_MODE)},
         {NAMED(CL_SAMPLER_PROPERTIES), {3, 0}}});
}

} // namespace

std::vector<Subject> runtime_subjects()
{
    return concatenated({
        all_at_once("context",
                    {{"one_device", std::bind_front(context, false)},
                     {"two_devices", std::bind_front(context, true), {needs::second_device()}}},
                    {{NAMED(CL_CONTEXT_REFERENCE_COUNT)},
                     {NAMED(CL_CONTEXT_NUM_DEVICES), {1, 1}},
                     {NAMED(CL_CONTEXT_DEVICES)},
                     {NAMED(CL_CONTEXT_PROPERTIES)}}),
        queue_subjects(),
        sampler_subjects(),
        one_by_one("event",
                   {{"finished", finished_event},
                    {"waiting", waiting_event},
                    {"user", std::bind_front(user_event, CL_SUBMITTED)},
                    {"user_complete", std::bind_front(user_event, CL_COMPLETE)},
                    {"user_failed", std::bind_front(user_event, -77)}},
                   {{NAMED(CL_EVENT_COMMAND_QUEUE)},
                    {NAMED(CL_EVENT_CONTEXT), {1, 1}},
                    {NAMED(CL_EVENT_COMMAND_TYPE)},
                    {NAMED(CL_EVENT_COMMAND_EXECUTION_STATUS)},
                    {NAMED(CL_EVENT_REFERENCE_COUNT)}}),
        one_by_one("profiling", {{"finished", profiled_event}},
                   {{NAMED(CL_PROFILING_COMMAND_QUEUED)},
                    {NAMED(CL_PROFILING_COMMAND_SUBMIT)},
                    {NAMED(CL_PROFILING_COMMAND_START)},
                    {NAMED(CL_PROFILING_COMMAND_END)},
                    {NAMED(CL_PROFILING_COMMAND_COMPLETE), {2, 0}}}),
    });
}

} // namespace clconform::queries
