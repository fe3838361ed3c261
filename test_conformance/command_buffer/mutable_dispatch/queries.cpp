// clGetMutableCommandInfoKHR, and the device's claims.

#include "harness/queries.hpp"
#include "fixture/mutable_launch.hpp"

namespace clconform::command_buffer::mutable_dispatch {
namespace {

constexpr auto kSpec = "api:clGetMutableCommandInfoKHR";

Getter getter(const Api &api, MutableCommand command, cl_uint name)
{
    return [get = api.get_command_info(), command, name](size_t size, void *value, size_t *size_ret) {
        return get(command, name, size, value, size_ret);
    };
}

REGISTER_TEST(mutable_device_claims, .spec = "api:clCommandNDRangeKernelKHR api:cl_khr_command_buffer_mutable_dispatch",
              .rule = "A command may ask for each field that the device reports; any other gives CL_INVALID_OPERATION.",
              .needs = {needs::mutable_dispatch()})
{
    const LaunchProbe probe(t);
    const CommandBuffer buffer(t, mutable_properties());
    for (const cl_bitfield field : {kGlobalOffset, kGlobalSize, kLocalSize, kArguments, kExecInfo}) {
        const Property properties[] = {kUpdatableFields, field, 0};
        MutableCommand command = nullptr;
        t.expect_status(fmt::format("recording with field {:#x}", field),
                        buffer.api().record({.buffer = buffer, .properties = properties, .handle = &command},
                                            probe.launch({{8}}, 1)),
                        {(updatable_fields(t.device()) & field) != 0 ? CL_SUCCESS : CL_INVALID_OPERATION});
    }
}

/// A recorded command, with every optional argument or with none.
struct Subject {
    Subject(Test &t, bool is_bare)
        : probe(t), buffer(t, mutable_properties()), range(is_bare ? Range{{8, 4}} : Range{{8, 4}, {2, 2}, {3, 7}}),
          properties(is_bare ? Properties{} : Properties{kUpdatableFields, updatable_fields(t.device())})
    {
        buffer.record(probe.launch(range, 1), {.properties = properties, .handle = &command});
        buffer.finalize();
    }

    LaunchProbe probe;
    CommandBuffer buffer;
    Range range;
    Properties properties;
    MutableCommand command = nullptr;
};

struct Query {
    const char *name;
    cl_uint parameter;
    Bytes (*answer)(const Subject &);
    bool is_bare = false;
};

Bytes zeros(const Subject &s) { return bytes_of(std::vector<size_t>(s.range.dimensions())); }

constexpr Query kQueries[] = {
    {"queue", kCommandQueue, [](const Subject &s) { return bytes_of(s.buffer.queue()); }},
    {"command_buffer", kCommandBuffer, [](const Subject &s) { return bytes_of(RawBuffer{s.buffer}); }},
    {"type", kCommandCommandType, [](const Subject &) { return bytes_of(cl_command_type{CL_COMMAND_NDRANGE_KERNEL}); }},
    {"properties", kCommandProperties, [](const Subject &s) { return bytes_of(terminated(s.properties)); }},
    {"properties_unset", kCommandProperties, [](const Subject &) { return Bytes{}; }, true},
    {"kernel", kCommandKernel, [](const Subject &s) { return bytes_of(s.probe.kernel()); }},
    {"dimensions", kCommandDimensions, [](const Subject &s) { return bytes_of(s.range.dimensions()); }},
    {"global_offset", kCommandGlobalOffset, [](const Subject &s) { return bytes_of(s.range.offset); }},
    {"global_offset_unset", kCommandGlobalOffset, zeros, true},
    {"global_size", kCommandGlobalSize, [](const Subject &s) { return bytes_of(s.range.global); }},
    {"local_size", kCommandLocalSize, [](const Subject &s) { return bytes_of(s.range.local); }},
    {"local_size_unset", kCommandLocalSize, zeros, true},
};

REGISTER_TEST_OVER(command_info, query, kQueries, .spec = kSpec,
                   .rule = "A query returns what the command was recorded with, and refuses too little room.",
                   .needs = {needs::mutable_dispatch()})
{
    const Subject subject(t, query.is_bare);
    const Getter get = getter(subject.buffer.api(), subject.command, query.parameter);
    expect_answer(t, get, query.answer(subject));
    if (!query.is_bare)
        expect_refuses_short_room(t, get);
}

REGISTER_TEST(command_info_after_update, .spec = kSpec,
              .rule = "The queries of the range return the latest update of each field.",
              .needs = {needs::mutable_dispatch(), needs::updatable_launch()})
{
    LaunchProbe probe(t);
    CommandBuffer buffer(t, mutable_properties());
    MutableLaunch launch(probe, buffer, 3);
    buffer.finalize();
    update(buffer, {launch.change(updatable_launch_fields(t.device()), 1)});
    expect_answer(t, getter(buffer.api(), launch.handle(), kCommandGlobalOffset), bytes_of(launch.range().offset));
    expect_answer(t, getter(buffer.api(), launch.handle(), kCommandGlobalSize), bytes_of(launch.range().global));
    expect_answer(t, getter(buffer.api(), launch.handle(), kCommandLocalSize), bytes_of(launch.range().local));
}

REGISTER_TEST(command_info_rejects, .spec = kSpec,
              .rule = "An invalid command or an unknown query gives the listed error.",
              .needs = {needs::mutable_dispatch()})
{
    const Subject subject(t, true);
    const auto get = subject.buffer.api().get_command_info();
    size_t size = 0;
    CL_CHECK(get(subject.command, kCommandKernel, 0, nullptr, &size));
    CL_EXPECT(t, get(subject.command, CL_DEVICE_NAME, 0, nullptr, &size), {CL_INVALID_VALUE});
    CL_EXPECT(t, get(nullptr, kCommandKernel, 0, nullptr, &size), {kInvalidMutableCommand});
}

} // namespace
} // namespace clconform::command_buffer::mutable_dispatch
