// Separate compilation, linking and libraries.

#include "harness/device_sets.hpp"
#include "programs.hpp"

namespace clconform::compiler {
namespace {

const std::string kCaller = "uint helper(uint x);\n" + answering("helper(20)");
constexpr auto kHelper = "uint helper(uint x) { return x * 2 + 2; }\n";

/// Two sources that give 42 together.
struct Pair {
    const char *name;
    std::string first, second;
    Needs needs{};
};

std::vector<Pair> pairs()
{
    const std::string shape = "typedef struct { uchar tag; uint4 lanes; ushort last; } Shape;\n";
    return {
        {"function", "uint two(void) { return 2; }\nextern " + kCaller,
         "uint two(void);\nuint helper(uint x) { return x * two() + two(); }\n"},
        {"struct",
         shape +
             "Shape grow(Shape s, Shape *other);\n"
             "uint both(void) { Shape s = {1, (uint4)(2, 3, 4, 5), 6}, t = s; return grow(s, &t).lanes.w + t.last; "
             "}\n" +
             answering("both()"),
         shape + "Shape grow(Shape s, Shape *other) { other->last += s.tag; s.lanes *= 7; return s; }\n"},
        {"constant", "extern constant uint table[3];\n" + answering("table[get_global_size(0)]"),
         "constant uint table[3] = {1, 42, 3};\n"},
        {"static_names",
         "static constant uint base = 10;\nstatic uint own(void) { return base; }\nuint other(void);\n" +
             answering("own() + other()"),
         "static constant uint base = 16;\nstatic uint own(void) { return 2 * base; }\nuint other(void) { return "
         "own(); }\n"},
        {"kernel",
         "kernel void inner(global uint *out);\nkernel void answer(global uint *out) { inner(out); *out += 2; }\n",
         "kernel void inner(global uint *out) { *out = 40 * get_global_size(0); }\n"},
        {"global_variable",
         "extern global uint count;\nvoid bump(void);\n" + answering("(bump(), count)"),
         "global uint count = 41;\nvoid bump(void) { ++count; }\n",
         {needs::feature("__opencl_c_program_scope_global_variables")}},
    };
}

REGISTER_TEST_OVER(link_two_objects, pair, pairs(), .spec = "api:clLinkProgram c:storage-class-specifiers",
                   .rule = "An object uses what another defines, but for static names, which each has to itself.",
                   .needs = {needs::compiler()})
{
    const std::string options = language_option(t.device());
    const Program linked = link(t, {object_of(t, pair.first, options), object_of(t, pair.second, options)});
    expect_answer(t, linked, 42);
}

REGISTER_TEST(
    link_inputs_reused, .spec = "api:clLinkProgram",
    .rule = "An object can be linked again with other partners, in any order, and earlier results keep theirs.",
    .needs = {needs::compiler()})
{
    const Program caller = object_of(t, kCaller);
    const Program helper = object_of(t, "uint helper(uint x) { return x + EXTRA; }\n", "-D EXTRA=1");
    const Program first = link(t, {caller, helper});
    compile(t, helper, "-D EXTRA=2");
    const Program second = link(t, {helper, caller});
    expect_state(t, caller, CL_BUILD_SUCCESS, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    expect_answer(t, first, 21);
    expect_answer(t, second, 22);
}

/// How a chain of objects, each of which calls the next, is packed before the last link.
struct Packing {
    const char *name;
    /// Objects in each library; 0 leaves them loose.
    size_t per_library;
    bool nests = false;
};

constexpr Packing kPackings[] = {
    {"objects", 0}, {"one_library", SIZE_MAX}, {"libraries", 2}, {"nested_libraries", 2, true}};

REGISTER_TEST_OVER(link_many, packing, kPackings, .spec = "api:clLinkProgram",
                   .rule = "Objects, libraries and libraries of libraries link into one executable with all their "
                           "kernels.",
                   .needs = {needs::compiler()})
{
    const size_t count = t.by_level<size_t>(2, 3, 64);
    std::vector<cl_program> inputs, loose;
    std::vector<std::string> kernels{"answer"};
    cl_uint expected = 0;
    for (size_t i = 0; i < count; ++i) {
        const std::string before = i == 0 ? "0" : fmt::format("step{}()", i - 1);
        kernels.push_back(fmt::format("kernel{}", i));
        loose.push_back(t.keep(object_of(t, fmt::format("{}uint step{}(void) {{ return {} * 3 + {}; }}\n"
                                                        "kernel void {}(global int *out) {{}}\n",
                                                        i == 0 ? "" : fmt::format("uint step{}(void);\n", i - 1), i,
                                                        before, i + 1, kernels.back()))));
        expected = expected * 3 + i + 1;
        if (packing.per_library != 0 && (loose.size() == packing.per_library || i + 1 == count)) {
            inputs.push_back(t.keep(library_of(t, std::exchange(loose, {}))));
            expect_state(t, inputs.back(), CL_BUILD_SUCCESS, CL_PROGRAM_BINARY_TYPE_LIBRARY);
        }
    }
    if (packing.nests)
        inputs = {t.keep(library_of(t, inputs))};
    inputs.insert(inputs.end(), loose.begin(), loose.end());
    const Program caller =
        object_of(t, fmt::format("uint step{}(void);\n", count - 1) + answering(fmt::format("step{}()", count - 1)));
    inputs.insert(inputs.begin(), caller);
    const Program linked = link(t, inputs);
    expect_kernels(t, linked, kernels);
    expect_answer(t, linked, expected);
}

REGISTER_TEST(link_library_alone, .spec = "api:clLinkProgram",
              .rule = "A library links into an executable without any object.", .needs = {needs::compiler()})
{
    const Program library = library_of(t, {object_of(t, answering("42"))});
    expect_answer(t, link(t, {library}), 42);
}

struct LinkOption {
    const char *text;
    Needs needs{};
    const char *name = text + 1;
};

const LinkOption kLinkOptions[] = {
    {"-cl-denorms-are-zero"},
    // The specification misspelled it until a revision of OpenCL 3.0.
    {"-cl-no-signed-zeros", {needs::version(3, 0)}},
    {"-cl-unsafe-math-optimizations"},
    {"-cl-finite-math-only"},
    {"-cl-fast-relaxed-math"},
    {"-cl-no-subgroup-ifp", {needs::version(2, 1)}},
};

REGISTER_TEST_OVER(link_option, option, kLinkOptions, .spec = "api:program-linking-options",
                   .rule = "Each standard linking option is accepted, and is reported back.",
                   .needs = {needs::compiler()})
{
    const Program linked = link(t, {object_of(t, answering("42"))}, option.text);
    t.expect_equal("CL_PROGRAM_BUILD_OPTIONS", options_of(t, linked), option.text);
    expect_kernels(t, linked, {"answer"});
}

constexpr std::string_view kLibraryKinds[] = {"sealed", "open"};

REGISTER_TEST_OVER(link_options_on_library, kind, kLibraryKinds, .spec = "api:program-linking-options",
                   .rule = "Linking options may change a library only if it was made with -enable-link-options.",
                   .needs = {needs::compiler(), needs::that("float infinities and NaNs", [](const Device &device) {
                                 return (device.float_config(Scalar::f32) & CL_FP_INF_NAN) != 0;
                             })})
{
    const bool is_open = kind == "open";
    // A NaN differs from itself, which finite math may overlook.
    const Program object = object_of(t, "uint differs(uint bits) { float x = as_float(bits); return x != x; }\n");
    const Program library = link(t, {object}, is_open ? "-create-library -enable-link-options" : "-create-library");
    expect_state(t, library, CL_BUILD_SUCCESS, CL_PROGRAM_BINARY_TYPE_LIBRARY);
    const Program caller =
        object_of(t, "uint differs(uint bits);\n" + answering(fmt::format("differs({:#x} + get_global_size(0)) + 7",
                                                                          is_open ? 0x3F800000 : 0x7FC00000)));
    expect_answer(t, link(t, {caller, library}, "-cl-finite-math-only"), is_open ? 7 : 8);
}

REGISTER_TEST(link_unresolved, .spec = "api:clLinkProgram",
              .rule = "A link that lacks a function gives CL_LINK_PROGRAM_FAILURE, and its inputs can be linked again.",
              .needs = {needs::compiler()})
{
    const Program caller = object_of(t, kCaller);
    cl_int status = kStatusUnset;
    const Program failed(clLinkProgram(t.context(), 0, nullptr, "", 1, caller.address(), nullptr, nullptr, &status));
    t.expect_status("clLinkProgram", status, {CL_LINK_PROGRAM_FAILURE});
    expect_kernels(t, link(t, {caller, object_of(t, kHelper)}), {"answer"});
}

REGISTER_TEST(link_failure_gives_program, .spec = "api:clLinkProgram",
              .rule = "A link that begins returns a program even if it fails, so that its status and log can be read.",
              .needs = {needs::compiler()})
{
    const Program caller = object_of(t, kCaller);
    const Program failed(clLinkProgram(t.context(), 0, nullptr, "", 1, caller.address(), nullptr, nullptr, nullptr));
    if (!t.expect(failed != nullptr, "clLinkProgram returned NULL"))
        return;
    t.attach("link.log", log_of(t, failed));
    t.expect_equal("CL_PROGRAM_BUILD_STATUS", build_status_of(failed, t.device().id()), CL_BUILD_ERROR);
    CL_EXPECT_REJECTED(t, {CL_INVALID_PROGRAM_EXECUTABLE}, clCreateKernel, failed, "answer");
}

Program compiled_for(cl_context context, const std::string &source, const std::vector<cl_device_id> &devices)
{
    Program object = create_program(context, source);
    CL_CHECK(clCompileProgram(object, devices.size(), devices.data(), nullptr, 0, nullptr, nullptr, nullptr, nullptr));
    return object;
}

REGISTER_TEST_OVER(
    link_some_devices, source, device_sources(), .spec = "api:clLinkProgram",
    .rule = "A link is for the listed devices, and for each of them all inputs or none must be compiled.",
    .needs = {needs::compiler()})
{
    const std::vector<Device> devices = source.devices(t);
    const std::vector<cl_device_id> both = ids_of({devices[0], devices[1]});
    cl_context context = context_of(t, {devices[0], devices[1]});
    const Program caller = compiled_for(context, kCaller, both), helper = compiled_for(context, kHelper, {both[0]});
    const cl_program inputs[] = {caller, helper};

    const Program linked = CL_CREATE(clLinkProgram, context, 1, both.data(), nullptr, 2, inputs, nullptr, nullptr);
    t.expect(CL_QUERY(std::vector<cl_device_id>, clGetProgramInfo, linked, CL_PROGRAM_DEVICES) == std::vector{both[0]},
             "CL_PROGRAM_DEVICES of the linked program is not the one listed device");
    expect_kernels(t, linked, {"answer"});

    cl_int status = kStatusUnset;
    cl_program mixed = clLinkProgram(context, 2, both.data(), nullptr, 2, inputs, nullptr, nullptr, &status);
    // One sub-device's binary may serve all those of its root device.
    if (status == CL_SUCCESS && devices[1].info<cl_device_id>(CL_DEVICE_PARENT_DEVICE) != nullptr)
        expect_kernels(t, t.keep(Program(mixed)), {"answer"});
    else
        t.expect_rejected("clLinkProgram", mixed, status, {CL_INVALID_OPERATION});
}

} // namespace
} // namespace clconform::compiler
