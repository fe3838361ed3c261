// Every core function that takes two objects must refuse them if their contexts differ.

#include "harness/enqueue_functions.hpp"
#include "workload.hpp"

namespace clconform {
namespace {

using enqueues::Command;
using enqueues::Function;
using enqueues::Submission;
using enqueues::Supply;

constexpr auto kSource = "kernel void mark(global uint *out) { out[0] = 1; }";

Command set_argument(Supply &a, const char *parameter, const auto object)
{
    const Program program = a.t.build(fmt::format("kernel void take({} x) {{}}", parameter));
    cl_kernel kernel = a.t.keep(create_kernel(program, "take"));
    return {[=](const Submission &) { return clSetKernelArg(kernel, 0, sizeof object, &object); }};
}

Command set_buffer(Supply &a) { return set_argument(a, "global int *", a.buffer().memory); }
Command set_image(Supply &a) { return set_argument(a, "read_only image2d_t", a.image().memory); }

Command set_sampler(Supply &a)
{
    cl_sampler sampler =
        a.t.keep(CL_CREATE(clCreateSampler, a.context("sampler"), CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST));
    return set_argument(a, "sampler_t", sampler);
}

Command compile(Supply &a)
{
    cl_program header = a.t.keep(create_program(a.context("header"), kSource));
    cl_program program = a.t.keep(create_program(a.t.context(), "#include \"mark.h\"\n"));
    return {[=](const Submission &) {
        const char *name = "mark.h";
        return clCompileProgram(program, 0, nullptr, "", 1, &header, &name, nullptr, nullptr);
    }};
}

Command link(Supply &a)
{
    cl_program object = a.t.keep(create_program(a.context("program"), kSource));
    CL_CHECK(clCompileProgram(object, 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr));
    return {[&t = a.t, object](const Submission &) {
        cl_int status = kStatusUnset;
        t.keep(Program(clLinkProgram(t.context(), 0, nullptr, "", 1, &object, nullptr, nullptr, &status)));
        return status;
    }};
}

Command wait(Supply &)
{
    return {[](const Submission &s) { return clWaitForEvents(s.count, s.list); }};
}

/// The functions that enqueue nothing. Before OpenCL 3.1 the texts of most do not name the error.
std::vector<Function> other_functions()
{
    const Need images = needs::images(), compiler = needs::compiler(), newer = needs::version(3, 1);
    return {
        {"clWaitForEvents", 0, "", Function::kWaitList, {}, wait},
        {"clSetKernelArg", 0, "buffer", Function::kNone, {newer, compiler}, set_buffer},
        {"clSetKernelArg", 0, "image", Function::kNone, {newer, compiler, images}, set_image},
        {"clSetKernelArg", 0, "sampler", Function::kNone, {newer, compiler, images}, set_sampler},
        {"clCompileProgram", 0, "header", Function::kNone, {newer, compiler}, compile},
        {"clLinkProgram", 0, "program", Function::kNone, {newer, compiler}, link},
    };
}

auto spoiled_calls()
{
    std::vector<std::tuple<Function, std::string>> rows;
    for (const auto &table : {enqueues::functions(), other_functions()})
        for (const Function &function : table) {
            for (const std::string &argument : split(function.objects))
                rows.emplace_back(function, argument);
            if (function.refuses_foreign_events())
                rows.emplace_back(function, "event");
        }
    return rows;
}

/// With a wait list of two, the one that may be foreign last. They are complete, so that no call can hang on them.
cl_int call(Supply &a, const Command &command)
{
    Gate &first = a.t.gate(), &second = a.t.gate(a.context("event"));
    first.open();
    second.open();
    return command.enqueue({a.t.queue(), 2, std::array{first.event(), second.event()}.data(), nullptr, CL_TRUE});
}

REGISTER_TEST_OVER(foreign_object, row, spoiled_calls(), .spec = "api:shared-opencl-objects",
                   .rule = "A function that is given objects of two contexts returns CL_INVALID_CONTEXT, as its list "
                           "of errors says, and does nothing.")
{
    const auto &[function, argument] = row;
    Supply &supply = Supply::of(t, function);
    const Command &control = supply.command();
    check_status(call(supply, control), function.name);
    control.apply();
    CL_CHECK(clFinish(t.queue()));
    supply.check({&control}, true);

    supply.make_foreign(argument);
    Errors errors = foreign_errors(function, t.device());
    // Such a memory object is also "not valid for the kernel argument", which has an error of its own.
    if (std::string_view(function.name) == "clSetKernelArg" && argument != "sampler")
        errors.push_back(CL_INVALID_MEM_OBJECT);
    const Command &spoiled = supply.command();
    if (t.expect_status(function.name, call(supply, spoiled), errors))
        supply.check({&spoiled}, false);
}

} // namespace
} // namespace clconform
