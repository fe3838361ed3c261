#include "harness/test.hpp"

#include <algorithm>
#include <array>

namespace clconform {
namespace {

constexpr size_t kItems = 64;

std::string kernel_name(size_t index) { return fmt::format("add_{}", index); }
cl_uint addend(size_t index) { return static_cast<cl_uint>(1000 * (index + 1)); }

/// Kernel N adds its own constant, through a function that must not be counted as a kernel.
std::string source_of(size_t kernels)
{
    std::string source = "uint add(uint a, uint b) { return a + b; }\n";
    for (size_t i = 0; i < kernels; ++i)
        source += fmt::format("kernel void {}(global const uint *in, global uint *out)\n"
                              "{{ out[get_global_id(0)] = add(in[get_global_id(0)], {}u); }}\n",
                              kernel_name(i), addend(i));
    return source;
}

/// Room for more kernels than a program has. Nothing forbids a driver to clear the slots that it does not need.
struct Slots {
    Slots() { kernels.fill(unwritten()); }
    cl_kernel unwritten() { return reinterpret_cast<cl_kernel>(this); }
    size_t written()
    {
        return std::ranges::count_if(kernels, [&](cl_kernel slot) { return slot != nullptr && slot != unwritten(); });
    }

    std::array<cl_kernel, 8> kernels{};
};

void expect_kernels(Test &t, cl_program program, Slots &slots, size_t count)
{
    if (!t.expect_equal("kernels written", slots.written(), count))
        return;
    std::vector<std::string> missing(count);
    for (size_t i = 0; i < count; ++i)
        missing[i] = kernel_name(i);

    for (cl_kernel raw : std::span(slots.kernels).first(count)) {
        Handle<cl_kernel> kernel(raw);
        const auto name = CL_QUERY(std::string, clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
        if (!t.expect(std::erase(missing, name) == 1, "'{}' is not a kernel of the program, or came twice", name))
            continue;
        t.expect_equal("its program", CL_QUERY(cl_program, clGetKernelInfo, kernel, CL_KERNEL_PROGRAM), program);
        t.expect_equal("its context", CL_QUERY(cl_context, clGetKernelInfo, kernel, CL_KERNEL_CONTEXT), t.context());
        t.expect_equal("its arguments", CL_QUERY(cl_uint, clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS), 2);

        const Values in = t.samples(type_of<cl_uint>(), kItems);
        const Buffer out = t.poisoned_like(in);
        t.run(kernel, kItems, {t.upload(in), out});
        const auto sum = [added = addend(name.back() - '0')](cl_uint value) { return value + added; };
        t.expect_contents(out, map_lanes<set_of(Scalar::u32)>(sum, in), {{{"in", in}}});
        kernel.release();
    }
}

struct ProgramRow {
    const char *name;
    cl_uint kernels;
};
constexpr ProgramRow kPrograms[] = {{"one_kernel", 1}, {"two_kernels", 2}};

struct Form {
    const char *name;
    cl_uint spare_slots;
    bool wants_kernels, wants_count;
};
constexpr Form kForms[] = {
    {"exact", 0, true, true},       {"roomy", 3, true, true},         {"no_count", 0, true, false},
    {"count_only", 0, false, true}, {"room_ignored", 3, false, true}, {"neither", 0, false, false},
};

void check_form(Test &t, const ProgramRow &row, const Form &form)
{
    const Program program = t.build(source_of(row.kernels));
    Slots slots;
    const cl_uint room = (form.wants_kernels ? row.kernels : 0) + form.spare_slots;
    cl_uint count = CL_UINT_MAX;
    const cl_int status = clCreateKernelsInProgram(program, room, form.wants_kernels ? slots.kernels.data() : nullptr,
                                                   form.wants_count ? &count : nullptr);
    if (!t.expect_status("clCreateKernelsInProgram", status, {CL_SUCCESS}))
        return;
    if (form.wants_count)
        t.expect_equal("num_kernels_ret", count, row.kernels);
    if (form.wants_kernels)
        expect_kernels(t, program, slots, row.kernels);
}

struct Call {
    cl_program program;
    cl_uint room = 2;
};

cl_program unbuilt(Test &t, const std::string &source)
{
    const char *text = source.c_str();
    return t.keep(CL_CREATE(clCreateProgramWithSource, t.context(), 1, &text, nullptr));
}

const Misuse<Call> kMisuses[] = {
    {"null_program", {CL_INVALID_PROGRAM}, [](Call &c, Test &) { c.program = nullptr; }},
    {"one_slot_short", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.room = 1; }},
    {"no_slots", {CL_INVALID_VALUE}, [](Call &c, Test &) { c.room = 0; }},
    {"unbuilt", {CL_INVALID_PROGRAM_EXECUTABLE}, [](Call &c, Test &t) { c.program = unbuilt(t, source_of(2)); }},
    {"build_failed",
     {CL_INVALID_PROGRAM_EXECUTABLE},
     [](Call &c, Test &t) {
         c.program = unbuilt(t, source_of(2) + "#error on purpose\n");
         CL_EXPECT(t, clBuildProgram(c.program, 0, nullptr, "", nullptr, nullptr), {CL_BUILD_PROGRAM_FAILURE});
     }},
};

void check_misuse(Test &t, const Misuse<Call> &misuse)
{
    const Program program = t.build(source_of(2));
    Call c{program};
    Slots control, slots;
    CL_CHECK(clCreateKernelsInProgram(c.program, c.room, control.kernels.data(), nullptr));
    for (cl_kernel kernel : std::span(control.kernels).first(c.room))
        CL_CHECK(clReleaseKernel(kernel));

    misuse.spoil(c, t);
    CL_EXPECT(t, clCreateKernelsInProgram(c.program, c.room, slots.kernels.data(), nullptr), misuse.errors);
}

struct Scenario {
    std::string name;
    std::function<void(Test &)> check;
};

std::vector<Scenario> scenarios()
{
    std::vector<Scenario> all;
    for (const ProgramRow &row : kPrograms)
        for (const Form &form : kForms)
            all.push_back({fmt::format("{}/{}", row.name, form.name), [&](Test &t) { check_form(t, row, form); }});
    for (const Misuse<Call> &misuse : kMisuses)
        all.push_back({fmt::format("rejects/{}", misuse.name), [&](Test &t) { check_misuse(t, misuse); }});
    return all;
}

REGISTER_TEST_OVER(createkernelsinprogram, scenario, scenarios(), .spec = "api:clCreateKernelsInProgram",
                   .rule = "Each kernel function of a built program gets one kernel object, in any order. NULL "
                           "outputs are ignored, and an invalid argument gives the listed error.")
{
    scenario.check(t);
}

REGISTER_PARITY("basic/test_basic", {"createkernelsinprogram", "createkernelsinprogram"});

} // namespace
} // namespace clconform
