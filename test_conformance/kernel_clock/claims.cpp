// The capability query, the feature list and the compiler's macros must tell one story.

#include "clock.hpp"
#include "opencl/extensions/kernel_clock.hpp"

namespace clconform::kernel_clock {
namespace {

constexpr auto kIsDefined = R"cl(
void entry(global uint *out)
{
#ifdef @
    *out = 1;
#else
    *out = 0;
#endif
})cl";

bool compiler_defines(Test &t, const std::string &macro)
{
    const Kernel kernel = t.kernel(replace_all(kIsDefined, "@", macro));
    const Buffer out = t.poisoned(type_of<cl_uint>(), 1);
    t.run(kernel, 1, {out});
    const auto answer = t.download(out).get<cl_uint>(0);
    if (answer > 1)
        throw Failure("the kernel wrote no answer");
    return answer == 1;
}

REGISTER_TEST(capabilities, .spec = "api:cl_khr_kernel_clock api:clGetDeviceInfo",
              .rule = "The capabilities are a bitfield, and the sub-group clock requires sub-groups.",
              .needs = {needs::extension(kExtension)})
{
    t.expect(!sub_group_clock().is_claimed(t.device()) || t.device().has_sub_groups(),
             "the device claims a sub-group clock, and has no sub-groups");
    cl_bitfield bits = 0;
    CL_EXPECT(t, clGetDeviceInfo(t.device().id(), kDeviceCapabilities, sizeof bits - 1, &bits, nullptr),
              {CL_INVALID_VALUE});
}

REGISTER_TEST(extension_macro, .spec = "api:cl_khr_kernel_clock",
              .rule = "A compiler that supports the extension defines its macro.",
              .needs = {needs::extension(kExtension)})
{
    t.expect(compiler_defines(t, kExtension), "{} is not defined", kExtension);
}

/// Every scope, claimed or not: a feature without its capability is as wrong as the reverse.
std::vector<Scope> any_clocks()
{
    std::vector<Scope> scopes = all_clocks();
    for (Scope &scope : scopes)
        scope.needs.clear();
    return scopes;
}

REGISTER_TEST_OVER(feature_macro, scope, any_clocks(), .spec = "c:kernel-clock-functions c:features",
                   .rule = "A scope's built-ins require its feature, and a supported feature's macro is predefined.",
                   .needs = {needs::extension(kExtension), needs::c_version(3, 0)})
{
    const bool is_defined = compiler_defines(t, scope.feature());
    t.expect_equal("whether " + scope.feature() + " is defined", is_defined, scope.is_claimed(t.device()));
}

// The table of required features names only OpenCL 3.0 devices. Later ones are bound by the definition of the query,
// which lists the features that the compiler supports.
REGISTER_TEST_OVER(feature_list, scope, any_clocks(),
                   .spec = "api:CL_DEVICE_OPENCL_C_FEATURES c:kernel-clock-functions",
                   .rule = "A scope's built-ins require its feature, and the device lists each supported feature.",
                   .needs = {needs::extension(kExtension), needs::version(3, 0), needs::compiler(),
                             needs::c_version(3, 0)})
{
    t.expect_equal("whether " + scope.feature() + " is listed", t.device().has_feature(scope.feature()),
                   scope.is_claimed(t.device()));
}

} // namespace
} // namespace clconform::kernel_clock
