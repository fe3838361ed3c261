// The first rules of contexts. The context area goes into depth.

#include "harness/device_sets.hpp"
#include "harness/obituaries.hpp"
#include "opencl/discovery.hpp"

#include <algorithm>

namespace clconform {
namespace {

cl_device_type type_of_device(const Device &device)
{
    return device.info<cl_device_type>(CL_DEVICE_TYPE) & ~cl_device_type{CL_DEVICE_TYPE_DEFAULT};
}

struct Choice {
    const char *name;
    /// Zero for the selected device's type.
    cl_device_type type;
};

constexpr Choice kChoices[] = {{"own", 0}, {"all", CL_DEVICE_TYPE_ALL}, {"default", CL_DEVICE_TYPE_DEFAULT}};

REGISTER_TEST_OVER(context_of_type, choice, kChoices, .spec = "api:clCreateContextFromType",
                   .rule = "A context holds some or all of the devices that clGetDeviceIDs lists for its type.")
{
    const cl_device_type type = choice.type != 0 ? choice.type : type_of_device(t.device());
    const Context context =
        CL_CREATE(clCreateContextFromType, platform_properties(t.device()).data(), type, nullptr, nullptr);
    const std::vector<cl_device_id> held = devices_in(t, context), listed = devices_of(t.device().platform(), type);
    t.expect(!held.empty(), "the context has no device");
    for (const cl_device_id id : held)
        t.expect(std::ranges::count(listed, id) == 1, "the context holds a device of another type");
}

struct Call {
    std::vector<cl_context_properties> properties;
    cl_device_id device;
    /// With a type, the call is clCreateContextFromType.
    std::optional<cl_device_type> type{};
    void *user_data = nullptr;
};

void unknown_property(Call &c, Test &) { c.properties.insert(c.properties.end() - 1, {CL_DEVICE_NAME, 1}); }

void type_and_data(Call &c, Test &t)
{
    c.type = type_of_device(t.device());
    c.user_data = &c;
}

const Misuse<Call> kMisuses[] = {
    {"list/null_device", {CL_INVALID_DEVICE}, [](Call &c, Test &) { c.device = nullptr; }},
    {"list/data_without_callback", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.user_data = &c; }},
    {"list/unknown_property", {CL_INVALID_PROPERTY}, unknown_property},
    {"type/no_type", {CL_INVALID_DEVICE_TYPE, CL_DEVICE_NOT_FOUND}, [](Call &c, Test &) { c.type = 0; }},
    {"type/data_without_callback", {CL_INVALID_VALUE}, type_and_data},
};

REGISTER_TEST_OVER(context_rejects, misuse, kMisuses, .spec = "api:clCreateContext api:clCreateContextFromType",
                   .rule = "An invalid argument gives NULL and the listed error.")
{
    Call c{platform_properties(t.device()), t.device().id()};
    misuse.spoil(c, t);
    if (c.type)
        CL_EXPECT_REJECTED(t, misuse.errors, clCreateContextFromType, c.properties.data(), *c.type, nullptr,
                           c.user_data);
    else
        CL_EXPECT_REJECTED(t, misuse.errors, clCreateContext, c.properties.data(), 1, &c.device, nullptr, c.user_data);
}

template <class Raw>
void expect_destructors(Test &t, Handle<Raw> object)
{
    Obituaries &obituaries = Obituaries::kept_by(t);
    for (int i = 0; i < 3; ++i)
        obituaries.watch(object.get());
    obituaries.expect_none(t, "before the release");
    object.release();
    obituaries.expect_all(t);
}

constexpr auto kDestructorRule = "The last release runs an object's destructor callbacks, once each and last first.";

REGISTER_TEST(destructors_of_context, .spec = "api:clSetContextDestructorCallback", .rule = kDestructorRule,
              .needs = {needs::version(3, 0)})
{
    expect_destructors(t, t.device().create_context());
}

REGISTER_TEST(destructors_of_memory, .spec = "api:clSetMemObjectDestructorCallback", .rule = kDestructorRule)
{
    expect_destructors(t, CL_CREATE(clCreateBuffer, t.context(), 0, 64, nullptr));
}

REGISTER_TEST(destructors_of_context_reject, .spec = "api:clSetContextDestructorCallback",
              .rule = "A NULL context or a NULL callback gives the listed error.", .needs = {needs::version(3, 0)})
{
    CL_EXPECT(t, clSetContextDestructorCallback(nullptr, [](cl_context, void *) {}, nullptr), {CL_INVALID_CONTEXT});
    CL_EXPECT(t, clSetContextDestructorCallback(t.context(), nullptr, nullptr), {CL_INVALID_VALUE});
}

} // namespace
} // namespace clconform
