// Only NULL is a handle that a driver must know to be invalid. Devices and programs of another context are in the
// context area.

#include "harness/claims.hpp"
#include "programs.hpp"

namespace clconform::compiler {
namespace {

constexpr auto kSource = "kernel void answer(global uint *out) {}\n";
constexpr auto kRule = "An invalid argument gives the listed error, and no program.";

/// An argument that is a count and a list of one item.
template <class Item>
struct List {
    Item item;
    cl_uint count = 1;
    bool is_null = false;

    Item *data() { return is_null ? nullptr : &item; }
};

struct SourceCall {
    cl_context context;
    const char *strings[2] = {kSource, "\n"};
    cl_uint count = 2;
    bool has_strings = true;
};

const Misuse<SourceCall> kSourceMisuses[] = {
    {"null_context", {CL_INVALID_CONTEXT}, [](SourceCall &c, Test &) { c.context = nullptr; }},
    {"count_0", {CL_INVALID_VALUE}, [](SourceCall &c, Test &) { c.count = 0; }},
    {"null_strings", {CL_INVALID_VALUE}, [](SourceCall &c, Test &) { c.has_strings = false; }},
    {"null_first_string", {CL_INVALID_VALUE}, [](SourceCall &c, Test &) { c.strings[0] = nullptr; }},
    {"null_last_string", {CL_INVALID_VALUE}, [](SourceCall &c, Test &) { c.strings[1] = nullptr; }},
};

REGISTER_TEST_OVER(create_with_source_rejects, misuse, kSourceMisuses, .spec = "api:clCreateProgramWithSource",
                   .rule = kRule)
{
    SourceCall c{t.context()};
    CL_CREATE(clCreateProgramWithSource, c.context, c.count, c.strings, nullptr);
    misuse.spoil(c, t);
    CL_EXPECT_REJECTED(t, misuse.errors, clCreateProgramWithSource, c.context, c.count,
                       c.has_strings ? c.strings : nullptr, nullptr);
}

struct BinaryCall {
    cl_context context;
    List<cl_device_id> devices;
    List<size_t> lengths;
    List<const unsigned char *> binaries;
};

const Misuse<BinaryCall> kBinaryMisuses[] = {
    {"null_context", {CL_INVALID_CONTEXT}, [](BinaryCall &c, Test &) { c.context = nullptr; }},
    {"null_device_list", {CL_INVALID_VALUE}, [](BinaryCall &c, Test &) { c.devices.is_null = true; }},
    {"no_devices", {CL_INVALID_VALUE}, [](BinaryCall &c, Test &) { c.devices.count = 0; }},
    {"null_device", {CL_INVALID_DEVICE}, [](BinaryCall &c, Test &) { c.devices.item = nullptr; }},
    {"null_lengths", {CL_INVALID_VALUE}, [](BinaryCall &c, Test &) { c.lengths.is_null = true; }},
    {"null_binaries", {CL_INVALID_VALUE}, [](BinaryCall &c, Test &) { c.binaries.is_null = true; }},
    {"length_0", {CL_INVALID_VALUE}, [](BinaryCall &c, Test &) { c.lengths.item = 0; }},
    {"null_binary", {CL_INVALID_VALUE}, [](BinaryCall &c, Test &) { c.binaries.item = nullptr; }},
};

REGISTER_TEST_OVER(create_with_binary_rejects, misuse, kBinaryMisuses, .spec = "api:clCreateProgramWithBinary",
                   .rule =
                       "An invalid argument gives NULL and the listed error, and a missing binary that error as its "
                       "status too.")
{
    const Kernel kernel = t.kernel("void entry(global uint *out) {}");
    const Binary binary = offered_binary(CL_QUERY(cl_program, clGetKernelInfo, kernel, CL_KERNEL_PROGRAM));
    load_binary(t.context(), t.device().id(), binary);
    BinaryCall c{t.context(), {t.device().id()}, {binary.size()}, {binary.data()}};
    misuse.spoil(c, t);
    cl_int binary_status = kStatusUnset;
    CL_EXPECT_REJECTED(t, misuse.errors, clCreateProgramWithBinary, c.context, c.devices.count, c.devices.data(),
                       c.lengths.data(), c.binaries.data(), &binary_status);
    if (c.lengths.item == 0 || c.binaries.item == nullptr)
        t.expect_equal("binary_status", status_name(binary_status), "CL_INVALID_VALUE");
}

/// The arguments of clBuildProgram, clCompileProgram and clLinkProgram.
struct Call {
    cl_context context;
    cl_program program;
    List<cl_device_id> devices;
    const char *options = "";
    void *user_data = nullptr;
    /// The embedded headers, or the inputs of a link.
    std::vector<cl_program> others{};
    cl_uint other_count = 1;
    bool has_others = true, has_names = true;

    const cl_program *other_list() const { return has_others ? others.data() : nullptr; }
};

std::vector<Misuse<Call>> with_shared_misuses(std::vector<Misuse<Call>> rows)
{
    rows.insert(rows.end(),
                {{"null_device_list", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.devices.is_null = true; }},
                 {"no_devices", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.devices.count = 0; }},
                 {"null_device", {CL_INVALID_DEVICE}, [](Call &c, Test &) { c.devices.item = nullptr; }},
                 {"data_without_callback", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.user_data = &c; }}});
    return rows;
}

std::vector<Misuse<Call>> with_program_misuses(std::vector<Misuse<Call>> rows)
{
    rows.insert(rows.end(), {{"null_program", {CL_INVALID_PROGRAM}, [](Call &c, Test &) { c.program = nullptr; }},
                             {"kernel_attached",
                              {CL_INVALID_OPERATION},
                              [](Call &c, Test &t) {
                                  build(t, c.program);
                                  t.keep(create_kernel(c.program, "answer"));
                              }},
                             {"linked_program", {CL_INVALID_OPERATION}, [](Call &c, Test &t) {
                                  c.program = t.keep(kCompile.make(t, kSource));
                              }}});
    return with_shared_misuses(std::move(rows));
}

Call call_on_new_program(Test &t)
{
    return {t.context(), t.keep(create_program(t.context(), kSource)), {t.device().id()}};
}

REGISTER_TEST_OVER(build_rejects, misuse, with_program_misuses({}), .spec = "api:clBuildProgram",
                   .rule = "An invalid argument gives the listed error.", .needs = {needs::compiler()})
{
    Call c = call_on_new_program(t);
    const auto call = [&] {
        return clBuildProgram(c.program, c.devices.count, c.devices.data(), c.options, nullptr, c.user_data);
    };
    check_status(call(), "clBuildProgram");
    misuse.spoil(c, t);
    t.expect_status("clBuildProgram", call(), misuse.errors);
}

std::vector<Misuse<Call>> compile_misuses()
{
    return with_program_misuses({
        {"null_headers", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.has_others = false; }},
        {"null_header_names", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.has_names = false; }},
        {"uncounted_headers",
         {CL_INVALID_VALUE},
         [](Call &c, Test &) {
             c.other_count = 0;
             c.has_names = false;
         }},
        {"uncounted_header_names",
         {CL_INVALID_VALUE},
         [](Call &c, Test &) {
             c.other_count = 0;
             c.has_others = false;
         }},
        {"program_of_binary",
         {CL_INVALID_OPERATION},
         [](Call &c, Test &t) {
             c.program = t.keep(load_binary(c.context, c.devices.item, offered_binary(c.program)));
         }},
    });
}

REGISTER_TEST_OVER(compile_rejects, misuse, compile_misuses(), .spec = "api:clCompileProgram",
                   .rule = "An invalid argument gives the listed error.", .needs = {needs::compiler()})
{
    Call c = call_on_new_program(t);
    c.others = {t.keep(create_program(c.context, "#define UNUSED\n"))};
    const char *names[] = {"unused.h"};
    const auto call = [&] {
        return clCompileProgram(c.program, c.devices.count, c.devices.data(), c.options, c.other_count, c.other_list(),
                                c.has_names ? names : nullptr, nullptr, c.user_data);
    };
    check_status(call(), "clCompileProgram");
    misuse.spoil(c, t);
    t.expect_status("clCompileProgram", call(), misuse.errors);
}

void add_input(Call &c, cl_program input)
{
    c.others.push_back(input);
    ++c.other_count;
}

std::vector<Misuse<Call>> link_misuses()
{
    constexpr static auto kOther = "kernel void other(global uint *out) {}\n";
    // A driver may leave the options to its linker. The conditions of both errors are then met.
    const Errors options{CL_INVALID_LINKER_OPTIONS, CL_LINK_PROGRAM_FAILURE};
    return with_shared_misuses({
        {"null_context", {CL_INVALID_CONTEXT}, [](Call &c, Test &) { c.context = nullptr; }},
        {"null_inputs", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.has_others = false; }},
        {"uncounted_inputs", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.other_count = 0; }},
        {"no_inputs",
         {CL_INVALID_VALUE},
         [](Call &c, Test &) {
             c.other_count = 0;
             c.has_others = false;
         }},
        {"null_input", {CL_INVALID_PROGRAM}, [](Call &c, Test &) { add_input(c, nullptr); }},
        {"uncompiled_input",
         {CL_INVALID_OPERATION},
         [](Call &c, Test &t) { add_input(c, t.keep(create_program(c.context, kOther))); }},
        {"executable_input",
         {CL_INVALID_OPERATION},
         [](Call &c, Test &t) { add_input(c, t.keep(kBuild.make(t, kOther))); }},
        {"unknown_option", options, [](Call &c, Test &) { c.options = "-no-such-option"; }},
        {"unknown_library_option", options, [](Call &c, Test &) { c.options = "-create-library -no-such-option"; }},
        {"link_options_without_library", options, [](Call &c, Test &) { c.options = "-enable-link-options"; }},
    });
}

REGISTER_TEST_OVER(link_rejects, misuse, link_misuses(), .spec = "api:clLinkProgram", .rule = kRule,
                   .needs = {needs::compiler()})
{
    Call c = call_on_new_program(t);
    compile(t, c.program);
    c.others = {c.program};
    CL_CREATE(clLinkProgram, c.context, c.devices.count, c.devices.data(), c.options, c.other_count, c.other_list(),
              nullptr, c.user_data);
    misuse.spoil(c, t);
    CL_EXPECT_REJECTED(t, misuse.errors, clLinkProgram, c.context, c.devices.count, c.devices.data(), c.options,
                       c.other_count, c.other_list(), nullptr, c.user_data);
}

REGISTER_TEST_OVER(compiler_unavailable, route, kRoutes, .spec = "api:clBuildProgram api:clCompileProgram",
                   .rule = "A device without a compiler refuses source with CL_COMPILER_NOT_AVAILABLE.",
                   .needs = {needs::without("a compiler", needs::compiler())})
{
    t.expect_status(route.call(), route.translate(call_on_new_program(t).program, ""), {CL_COMPILER_NOT_AVAILABLE});
}

REGISTER_TEST(linker_unavailable, .spec = "api:clLinkProgram",
              .rule = "A device without a linker refuses a link with CL_LINKER_NOT_AVAILABLE.",
              .needs = {needs::without("a linker", needs::linker())})
{
    const Call c = call_on_new_program(t);
    CL_EXPECT_REJECTED(t, {CL_LINKER_NOT_AVAILABLE}, clLinkProgram, c.context, 0, nullptr, "", 1, &c.program, nullptr,
                       nullptr);
}

REGISTER_TEST(release_callback_rejects, .spec = "api:clSetProgramReleaseCallback",
              .rule = "A NULL program or callback gives the listed error, or that for a device without such callbacks.",
              .needs = {needs::version(2, 2)})
{
    struct Callback {
        static void CL_CALLBACK ignore(cl_program, void *) {}
    };
    cl_program program = call_on_new_program(t).program;
    const bool is_refused = clSetProgramReleaseCallback(program, Callback::ignore, nullptr) == CL_INVALID_OPERATION;
    const auto errors = [&](cl_int error) { return is_refused ? Errors{error, CL_INVALID_OPERATION} : Errors{error}; };
    CL_EXPECT(t, clSetProgramReleaseCallback(nullptr, Callback::ignore, nullptr), errors(CL_INVALID_PROGRAM));
    CL_EXPECT(t, clSetProgramReleaseCallback(program, nullptr, nullptr), errors(CL_INVALID_VALUE));
}

} // namespace
} // namespace clconform::compiler
