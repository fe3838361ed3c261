#include "harness/language/lanes.hpp"

#include <algorithm>
#include <map>

namespace clconform::language {
namespace {

constexpr auto kSpec = "c:preprocessor-directives-and-macros";

/// The macros of a program, as built with exactly these options.
class Macros {
public:
    Macros(Test &t, const std::vector<std::string> &names, const std::string &options) : t_(t)
    {
        std::string source = "kernel void report(global int *out)\n{\n";
        for (size_t k = 0; k < names.size(); ++k)
            source += fmt::format("#ifdef {0}\nout[{1}] = {0} + 0;\n#else\nout[{1}] = {2};\n#endif\n", names[k], k,
                                  kUndefined);
        const Program program = t.build(source + "}\n", options);
        const Buffer out = t.poisoned({Scalar::i32}, names.size());
        t.run(create_kernel(program, "report"), 1, {out});
        const Values values = t.download(out);
        for (size_t k = 0; k < names.size(); ++k)
            values_[names[k]] = values.get<cl_int>(k);
    }

    cl_int value(const std::string &name) const { return values_.at(name); }
    std::string text(const std::string &name) const { return shown(value(name)); }
    bool is_defined(const std::string &name) const { return value(name) != kUndefined; }
    void expect(const std::string &name, cl_int expected, Where where = Where::current()) const
    {
        t_.expect_equal(name, text(name), shown(expected), where);
    }
    /// It must be 1 or else undefined.
    void expect_flag(const std::string &name, bool is_set, Where where = Where::current()) const
    {
        expect(name, is_set ? 1 : kUndefined, where);
    }

private:
    static constexpr cl_int kUndefined = -12345;
    static std::string shown(cl_int value) { return value == kUndefined ? "undefined" : std::to_string(value); }

    Test &t_;
    std::map<std::string, cl_int> values_;
};

cl_int number_of(Version version) { return static_cast<cl_int>(100 * version.major + 10 * version.minor); }
std::string macro_of(Version version) { return fmt::format("CL_VERSION_{}_{}", version.major, version.minor); }

constexpr Version kVersions[] = {{1, 0}, {1, 1}, {1, 2}, {2, 0}, {3, 0}, {3, 1}};

struct Language {
    std::string name;
    /// None for a build without -cl-std.
    std::optional<Version> version;
    Needs needs{};
};

std::vector<Language> languages()
{
    std::vector<Language> rows{{"default", std::nullopt}};
    for (const Version version : std::span(kVersions).subspan(1))
        rows.push_back({fmt::format("{}_{}", version.major, version.minor),
                        version,
                        {needs::that("OpenCL C " + version.text(), [=](const Device &device) {
                            return std::ranges::any_of(
                                device.c_versions(), [&](Version has) { return number_of(has) == number_of(version); });
                        })}});
    return rows;
}

REGISTER_TEST_OVER(
    version_macros, language, languages(), .spec = kSpec,
    .rule = "The version macros follow the device and -cl-std, whose default is the newest OpenCL C 1.x.")
{
    std::vector<std::string> names{"__OPENCL_VERSION__", "__OPENCL_C_VERSION__"};
    std::ranges::transform(kVersions, std::back_inserter(names), macro_of);
    const Macros macros(t, names, language.version ? "-cl-std=CL" + language.version->text() : "");

    const auto old_versions = only(t.device().c_versions(), [](Version version) { return version.major == 1; });
    const Version version = language.version.value_or(old_versions.empty() ? Version{1, 2} : old_versions.back());
    if (version >= Version{1, 2})
        macros.expect("__OPENCL_C_VERSION__", number_of(version));
    for (const Version known : kVersions)
        if (known <= version)
            macros.expect(macro_of(known), number_of(known));
    if (t.device().version() <= Version{2, 0})
        macros.expect("__OPENCL_VERSION__", number_of(t.device().version()));
    else
        t.expect(macros.value("__OPENCL_VERSION__") > 200, "__OPENCL_VERSION__ is {}; expected more than 200",
                 macros.text("__OPENCL_VERSION__"));
}

constexpr std::string_view kMathModes[] = {"strict", "relaxed"};

REGISTER_TEST_OVER(device_macros, math, kMathModes,
                   .spec = "c:preprocessor-directives-and-macros api:opencl-embedded-profile",
                   .rule = "The macros for byte order, images, profile and relaxed math are 1 where they hold, and "
                           "otherwise undefined.")
{
    const Device &device = t.device();
    const Macros macros(t, {"__ENDIAN_LITTLE__", "__IMAGE_SUPPORT__", "__EMBEDDED_PROFILE__", "__FAST_RELAXED_MATH__"},
                        math == "relaxed" ? "-cl-fast-relaxed-math" : "");
    macros.expect_flag("__ENDIAN_LITTLE__", device.info<cl_bool>(CL_DEVICE_ENDIAN_LITTLE) != CL_FALSE);
    macros.expect_flag("__IMAGE_SUPPORT__", device.has_images());
    // The texts for 1.x and 2.x give this one in their chapter on the embedded profile.
    macros.expect_flag("__EMBEDDED_PROFILE__", device.is_embedded());
    macros.expect_flag("__FAST_RELAXED_MATH__", math == "relaxed");
}

REGISTER_TEST(feature_macros, .spec = "c:features",
              .rule = "A core feature's macro is defined if and only if the device reports the feature.",
              .needs = {needs::c_version(3, 0)})
{
    std::vector<std::string> names =
        split("3d_image_writes atomic_order_acq_rel atomic_order_seq_cst atomic_scope_device "
              "atomic_scope_all_devices device_enqueue generic_address_space fp64 images int64 pipes "
              "program_scope_global_variables read_write_images subgroups work_group_collective_functions");
    for (std::string &name : names)
        name.insert(0, "__opencl_c_");
    const Macros macros(t, names, language_option(t.device()));
    for (const std::string &name : names)
        t.expect_equal(name + " is defined", macros.is_defined(name), t.device().has_feature(name));
}

REGISTER_TEST(extension_macros, .spec = "c:preprocessor-directives-for-optional-extensions",
              .rule = "A language extension's macro is defined if and only if the device reports the extension.")
{
    const std::vector<std::string> names =
        split("cl_khr_fp16 cl_khr_fp64 cl_khr_3d_image_writes cl_khr_int64_base_atomics cl_khr_int64_extended_atomics "
              "cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics "
              "cl_khr_local_int32_extended_atomics cl_khr_extended_async_copies cl_khr_async_work_group_copy_fence "
              "cl_khr_extended_bit_ops cl_khr_gl_msaa_sharing");
    const Macros macros(t, names, language_option(t.device()));
    for (const std::string &name : names)
        t.expect_equal(name + " is defined", macros.is_defined(name), t.device().has_extension(name));
}

// The first line of the program is the first of this text.
constexpr auto kSourceMacros = R"cl(#define SPELL(text) for (uint k = 0; k < sizeof(text); ++k) *out++ = text[k];
kernel void where(global uchar *out)
{
    *out++ = __LINE__;
    *out++ = sizeof(__FILE__) > 0;
#line 200 "a/b.cl"
    *out++ = __LINE__;
    SPELL(__FILE__)
    SPELL(__func__)
})cl";

REGISTER_TEST(source_macros, .spec = kSpec,
              .rule = "__LINE__, __FILE__ and __func__ say where they stand, and follow #line.")
{
    const Program program = t.build(kSourceMacros, language_option(t.device()));
    constexpr char kExpected[] = "\4\1\310a/b.cl\0where";
    const Values expected = std::vector<cl_uchar>(std::begin(kExpected), std::end(kExpected));
    const Buffer out = t.poisoned_like(expected);
    t.run(create_kernel(program, "where"), 1, {out});
    t.expect_contents(out, expected);
}

constexpr std::string_view kExecSpellings[] = {"kernel_exec", "__kernel_exec"};

REGISTER_TEST_OVER(kernel_exec_macro, macro, kExecSpellings, .spec = kSpec,
                   .rule = "kernel_exec declares a kernel with hints.")
{
    const Program program = t.build(fmt::format("{}(4, float4) void mark(global uint *out) {{ *out = 42; }}", macro));
    const Buffer out = t.poisoned({Scalar::u32}, 1);
    t.run(create_kernel(program, "mark"), 1, {out});
    t.expect_contents(out, single<cl_uint>(42));
}

} // namespace
} // namespace clconform::language
