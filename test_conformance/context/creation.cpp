#include "harness/device_sets.hpp"
#include "harness/memory_model.hpp"
#include "opencl/discovery.hpp"

#include <algorithm>

namespace clconform {
namespace {

using Properties = std::vector<cl_context_properties>;

void CL_CALLBACK ignore_error(const char *, const void *, size_t, void *) {}

/// A valid call of either creating function.
struct Call {
    explicit Call(const Device &device) : properties(platform_properties(device)), devices{device.id()} {}

    cl_context by_list(cl_int *status) const
    {
        return clCreateContext(list(), device_count, devices.empty() ? nullptr : devices.data(), notify, user_data,
                               status);
    }
    cl_context by_type(cl_int *status) const
    {
        return clCreateContextFromType(list(), type, notify, user_data, status);
    }
    const cl_context_properties *list() const { return properties.empty() ? nullptr : properties.data(); }
    void prepend(cl_context_properties name, cl_context_properties value)
    {
        properties.insert(properties.begin(), {name, value});
    }
    void append(cl_context_properties name, cl_context_properties value)
    {
        properties.insert(properties.end() - 1, {name, value});
    }

    /// Empty is passed as NULL, for both lists.
    Properties properties;
    std::vector<cl_device_id> devices;
    cl_uint device_count = 1;
    cl_device_type type = CL_DEVICE_TYPE_ALL;
    decltype(&ignore_error) notify = nullptr;
    void *user_data = nullptr;
};

struct Creator {
    const char *name, *function;
    cl_context (Call::*create)(cl_int *) const;

    Context operator()(const Call &call, Where where = Where::current()) const
    {
        return Context(checked_result([&](cl_int *status) { return (call.*create)(status); }, function, where));
    }
    void expect_rejected(Test &t, const Call &call, const Errors &errors) const
    {
        cl_int status = kStatusUnset;
        cl_context context = (call.*create)(&status);
        const Context accepted(status == CL_SUCCESS ? context : nullptr);
        if (t.expect_rejected(function, context, status, errors))
            t.expect((call.*create)(nullptr) == nullptr, "{} did not return NULL without errcode_ret", function);
    }
};

constexpr Creator kByList{"list", "clCreateContext", &Call::by_list};
constexpr Creator kByType{"type", "clCreateContextFromType", &Call::by_type};
constexpr Creator kCreators[] = {kByList, kByType};

/// The context gives back its properties, and moves data on each of its devices.
void expect_usable(Test &t, cl_context context, const Call &call)
{
    const auto properties = CL_QUERY(Properties, clGetContextInfo, context, CL_CONTEXT_PROPERTIES);
    // Before OpenCL 3.0 a NULL list could also come back as a lone terminator.
    const bool is_old_form = call.properties.empty() && properties == Properties{0} && t.device().version().major < 3;
    if (!is_old_form)
        t.expect_bytes("CL_CONTEXT_PROPERTIES", std::as_bytes(std::span(properties)),
                       std::as_bytes(std::span(call.properties)));

    for (cl_device_id id : devices_in(t, context)) {
        const Device device(id);
        MemoryModel model(t, context, t.new_queue(0, context, &device));
        model.run(CopyBuffer{&model.buffer(64), &model.buffer(64), 3, 5, 50});
        model.check();
    }
}

struct Form {
    const char *name;
    void (*shape)(Call &);
};

constexpr Form kForms[] = {
    {"platform", [](Call &) {}},
    {"user_sync_first", [](Call &c) { c.prepend(CL_CONTEXT_INTEROP_USER_SYNC, CL_TRUE); }},
    {"user_sync_last", [](Call &c) { c.append(CL_CONTEXT_INTEROP_USER_SYNC, CL_FALSE); }},
    {"callback", [](Call &c) { c.notify = ignore_error; }},
    {"callback_and_data",
     [](Call &c) {
         c.notify = ignore_error;
         c.user_data = &c;
     }},
};

REGISTER_TEST_OVER(create_context, row, combine(kCreators, kForms),
                   .spec = "api:clCreateContext api:clCreateContextFromType api:clGetContextInfo",
                   .rule = "A context is created with any valid properties and callback, and gives back a copy of "
                           "the properties in their order.")
{
    const auto &[creator, form] = row;
    Call call(t.device());
    form.shape(call);
    Call lent = call;
    cl_context context = t.keep(creator(lent));
    std::ranges::fill(lent.properties, -1);
    std::ranges::fill(lent.devices, nullptr);
    expect_usable(t, context, call);
    const Context unreported((call.*creator.create)(nullptr));
    t.expect(unreported != nullptr, "{} returned NULL without errcode_ret", creator.function);
}

constexpr Form kListForms[] = {
    {"null_properties", [](Call &c) { c.properties = {}; }},
    {"empty_properties", [](Call &c) { c.properties = {0}; }},
    {"duplicate_device",
     [](Call &c) {
         c.devices.resize(3, c.devices.front());
         c.device_count = 3;
     }},
    {"longer_array", [](Call &c) { c.devices.push_back(nullptr); }},
};

REGISTER_TEST_OVER(create_context_from_list, form, kListForms, .spec = "api:clCreateContext api:clGetContextInfo",
                   .rule = "A context holds the devices that were counted in its list, and duplicates are ignored.")
{
    Call call(t.device());
    form.shape(call);
    cl_int status = kStatusUnset;
    cl_context context = call.by_list(&status);
    // The default platform is the implementation's choice, and may be another than the device's.
    if (call.properties.size() < 2 && all_platforms().size() > 1 &&
        (status == CL_INVALID_PLATFORM || status == CL_INVALID_DEVICE))
        t.skip("the device's platform is not the default one");
    check_status(status, "clCreateContext");
    t.keep(Context(context));
    expect_devices(t, context, {t.device().id()});
    expect_usable(t, context, call);
}

struct TypeRow {
    const char *name;
    cl_device_type type;
};

constexpr TypeRow kTypes[] = {
    {"default", CL_DEVICE_TYPE_DEFAULT}, {"cpu", CL_DEVICE_TYPE_CPU},
    {"gpu", CL_DEVICE_TYPE_GPU},         {"accelerator", CL_DEVICE_TYPE_ACCELERATOR},
    {"custom", CL_DEVICE_TYPE_CUSTOM},   {"cpu_or_gpu", CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU},
    {"all", CL_DEVICE_TYPE_ALL},
};

REGISTER_TEST_OVER(create_context_from_type, row, kTypes, .spec = "api:clCreateContextFromType",
                   .rule = "The context holds some or all of the devices that clGetDeviceIDs lists for the type. "
                           "Without any, the call gives NULL and CL_DEVICE_NOT_FOUND.")
{
    Call call(t.device());
    call.type = row.type;
    std::vector<cl_device_id> listed = devices_of(t.device().platform(), row.type);
    if (listed.empty())
        return kByType.expect_rejected(t, call, {CL_DEVICE_NOT_FOUND});
    if (std::ranges::none_of(listed, [](cl_device_id id) { return Device(id).info<cl_bool>(CL_DEVICE_AVAILABLE); }))
        return kByType.expect_rejected(t, call, {CL_DEVICE_NOT_AVAILABLE});

    cl_context context = t.keep(kByType(call));
    const std::vector<cl_device_id> held = devices_in(t, context);
    t.expect(!held.empty(), "the context has no device");
    for (cl_device_id id : held)
        t.expect(std::erase(listed, id) == 1, "a device of the context is not of that type, or came twice");
    if (!t.has_failed())
        expect_usable(t, context, call);
}

REGISTER_TEST_OVER(create_context_of_several, source, device_sources(), .spec = "api:clCreateContext",
                   .rule = "A context holds exactly the devices of its list, each once.")
{
    const std::vector<Device> devices = source.devices(t);
    const Device &a = devices[0], &b = devices[1];
    expect_devices(t, context_of(t, {b}), {b.id()});
    expect_devices(t, context_of(t, {b, a, b}), {a.id(), b.id()});
    cl_context context = context_of(t, devices);
    expect_devices(t, context, ids_of(devices));
    expect_usable(t, context, Call(t.device()));
}

constexpr cl_context_properties kUnknownName = 0x7FFFFFF0;

const Misuse<Call> kCommonMisuses[] = {
    {"unknown_property", {CL_INVALID_PROPERTY}, [](Call &c, Test &) { c.append(kUnknownName, 1); }},
    {"platform_twice", {CL_INVALID_PROPERTY}, [](Call &c, Test &) { c.append(CL_CONTEXT_PLATFORM, c.properties[1]); }},
    {"user_sync_twice",
     {CL_INVALID_PROPERTY},
     [](Call &c, Test &) {
         c.append(CL_CONTEXT_INTEROP_USER_SYNC, CL_FALSE);
         c.append(CL_CONTEXT_INTEROP_USER_SYNC, CL_FALSE);
     }},
    {"null_platform", {CL_INVALID_PLATFORM, CL_INVALID_PROPERTY}, [](Call &c, Test &) { c.properties[1] = 0; }},
    {"data_without_callback", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.user_data = &c; }},
};

const Misuse<Call> kListMisuses[] = {
    {"null_list", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.devices = {}; }},
    {"no_devices", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.device_count = 0; }},
    {"null_device", {CL_INVALID_DEVICE}, [](Call &c, Test &) { c.devices = {nullptr}; }},
    {"null_second_device",
     {CL_INVALID_DEVICE},
     [](Call &c, Test &) {
         c.devices.push_back(nullptr);
         c.device_count = 2;
     }},
};

// No device matches such a type either, so both errors apply.
const Misuse<Call> kTypeMisuses[] = {
    {"no_type", {CL_INVALID_DEVICE_TYPE, CL_DEVICE_NOT_FOUND}, [](Call &c, Test &) { c.type = 0; }},
    {"unknown_type", {CL_INVALID_DEVICE_TYPE, CL_DEVICE_NOT_FOUND}, [](Call &c, Test &) { c.type = 1U << 20U; }},
};

auto misuses()
{
    auto rows = combine(kCreators, kCommonMisuses);
    for (const Misuse<Call> &misuse : kListMisuses)
        rows.emplace_back(kByList, misuse);
    for (const Misuse<Call> &misuse : kTypeMisuses)
        rows.emplace_back(kByType, misuse);
    return rows;
}

REGISTER_TEST_OVER(create_context_rejects, row, misuses(), .spec = "api:clCreateContext api:clCreateContextFromType",
                   .rule = "An invalid argument gives NULL and the listed error.")
{
    const auto &[creator, misuse] = row;
    Call call(t.device());
    creator(call).release();
    misuse.spoil(call, t);
    creator.expect_rejected(t, call, misuse.errors);
}

} // namespace
} // namespace clconform
