#include "harness/device_sets.hpp"
#include "programs.hpp"

#include <algorithm>

namespace clconform::compiler {
namespace {

const std::string kSource = "constant uint table[] = {1, VALUE};\n" + answering("table[get_global_size(0)]") +
                            "kernel void other(global uint *out) {}\n";
constexpr auto kOptions = "-D VALUE=42";

struct Kind {
    const char *name;
    cl_program_binary_type type;
    Program (*make)(Test &);
};

constexpr Kind kKinds[] = {
    {"built", CL_PROGRAM_BINARY_TYPE_EXECUTABLE, [](Test &t) { return kBuild.make(t, kSource, kOptions); }},
    {"linked", CL_PROGRAM_BINARY_TYPE_EXECUTABLE, [](Test &t) { return kCompile.make(t, kSource, kOptions); }},
    {"object", CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT, [](Test &t) { return object_of(t, kSource, kOptions); }},
    {"library", CL_PROGRAM_BINARY_TYPE_LIBRARY,
     [](Test &t) { return library_of(t, {object_of(t, kSource, kOptions)}); }},
};

/// Loads a binary from an odd address, and spoils it afterwards.
Program load_borrowed(Test &t, const Binary &binary)
{
    Binary room(1);
    room.insert(room.end(), binary.begin(), binary.end());
    const unsigned char *start = &room[1];
    const size_t size = binary.size();
    cl_device_id device = t.device().id();
    cl_int binary_status = kStatusUnset;
    Program program = CL_CREATE(clCreateProgramWithBinary, t.context(), 1, &device, &size, &start, &binary_status);
    t.expect_equal("binary_status", status_name(binary_status), "CL_SUCCESS");
    std::ranges::fill(t.keep(std::move(room)), 0xDD);
    return program;
}

REGISTER_TEST_OVER(binary_reloaded, kind, kKinds, .spec = "api:clCreateProgramWithBinary",
                   .rule = "A binary outlives its program, and makes another of the same kind with the same kernels.",
                   .needs = {needs::compiler()})
{
    const Binary binary = offered_binary(kind.make(t));
    Program program = load_borrowed(t, binary);
    const bool is_executable = kind.type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    if (is_executable)
        build(t, program, nullptr);
    t.expect_equal("CL_PROGRAM_BINARY_TYPE", binary_type_of(program, t.device().id()), kind.type);
    if (!is_executable)
        program = link(t, {program});
    expect_kernels(t, program, {"answer", "other"});
    expect_answer(t, program, 42);
}

REGISTER_TEST_OVER(binary_of_binary, route, kRoutes, .spec = "api:clGetProgramInfo",
                   .rule = "A program that was made from a binary gives a binary that works too.",
                   .needs = {needs::compiler()})
{
    Program program = create_program(t.context(), kSource);
    check_status(route.translate(program, kOptions), route.call());
    for (size_t generation = 0; generation < 2; ++generation) {
        program = load_binary(t.context(), t.device().id(), offered_binary(program));
        if (!route.is_separate)
            build(t, program, nullptr);
    }
    expect_answer(t, route.is_separate ? t.keep(link(t, {program})) : program, 42);
}

REGISTER_TEST(binary_unbuilt, .spec = "api:clGetProgramInfo",
              .rule = "Until it is built, a program's binary has a size of 0.")
{
    const Program program = create_program(t.context(), kSource);
    t.expect_equal("CL_PROGRAM_BINARY_SIZES", CL_QUERY(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES), 0);
}

REGISTER_TEST(binary_same_options, .spec = "api:clBuildProgram api:clGetProgramInfo",
              .rule = "A binary builds with its first options, and gives its source or none.",
              .needs = {needs::compiler()})
{
    const Program program =
        load_binary(t.context(), t.device().id(), offered_binary(kBuild.make(t, kSource, kOptions)));
    build(t, program, kOptions);
    expect_state(t, program, CL_BUILD_SUCCESS, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    const auto source = CL_QUERY(std::string, clGetProgramInfo, program, CL_PROGRAM_SOURCE);
    t.expect(source.empty() || source == kSource, "CL_PROGRAM_SOURCE is neither empty nor the source");
    expect_answer(t, program, 42);
}

REGISTER_TEST(binary_parts_linked, .spec = "api:clCreateProgramWithBinary api:clLinkProgram",
              .rule = "An object and a library that come from binaries link with each other and with new objects.",
              .needs = {needs::compiler()})
{
    const auto reloaded = [&](cl_program program) {
        return load_binary(t.context(), t.device().id(), offered_binary(program));
    };
    const Program object = reloaded(object_of(t, "uint six(void);\n" + answering("six() * 7")));
    const Program library =
        reloaded(library_of(t, {object_of(t, "uint two(void);\nuint six(void) { return 3 * two(); }\n")}));
    expect_answer(t, link(t, {object, library, object_of(t, "uint two(void) { return 2; }\n")}), 42);
}

void expect_answer_on(Test &t, cl_context context, const Device &device, cl_program program)
{
    cl_uint answer = 0;
    cl_command_queue queue = t.new_queue(0, context, &device);
    const Memory out = CL_CREATE(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, sizeof answer, &answer);
    launch(queue, create_kernel(program, "answer"), {{1}}, {out});
    CL_CHECK(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof answer, &answer, 0, nullptr, nullptr));
    t.expect_equal("the kernel's result", answer, 42);
}

REGISTER_TEST_OVER(binary_for_each_device, source, device_sources(),
                   .spec = "api:clGetProgramInfo api:clCreateProgramWithBinary",
                   .rule = "A program has a binary for each of its devices, and they make a program that runs on each.",
                   .needs = {needs::compiler()})
{
    const std::vector<Device> devices = source.devices(t);
    cl_context context = context_of(t, devices);
    const Program original = create_program(context, kSource);
    build(t, original, kOptions);
    const auto ids = CL_QUERY(std::vector<cl_device_id>, clGetProgramInfo, original, CL_PROGRAM_DEVICES);
    const std::vector<Binary> binaries = binaries_of(original);
    if (!t.expect(std::ranges::is_permutation(ids, ids_of(devices)),
                  "CL_PROGRAM_DEVICES is not the context's {} devices", devices.size()) ||
        !t.expect_equal("the number of binaries", binaries.size(), ids.size()))
        return;
    std::vector<size_t> sizes;
    std::vector<const unsigned char *> starts;
    for (const Binary &binary : binaries) {
        if (binary.empty())
            t.skip("the driver offers no program binary for one of the devices");
        sizes.push_back(binary.size());
        starts.push_back(binary.data());
    }
    std::vector<cl_int> statuses(ids.size(), kStatusUnset);
    const Program loaded = CL_CREATE(clCreateProgramWithBinary, context, ids.size(), ids.data(), sizes.data(),
                                     starts.data(), statuses.data());
    t.expect_values(statuses, std::vector<cl_int>(ids.size(), CL_SUCCESS));
    build(t, loaded, kOptions);
    for (const Device &device : devices)
        expect_answer_on(t, context, device, loaded);
}

DeviceSource sub_devices() { return device_sources().back(); }

REGISTER_TEST(binary_for_sub_device, .spec = "api:clGetProgramBuildInfo api:clCreateProgramWithBinary",
              .rule = "A device's binary serves its sub-devices.",
              .needs = {needs::compiler(), sub_devices().needs.front()})
{
    const Binary binary = offered_binary(kBuild.make(t, kSource, kOptions));
    const Device part = sub_devices().devices(t).back();
    cl_context context = context_of(t, {part});
    const Program program = load_binary(context, part.id(), binary);
    build(t, program, kOptions);
    expect_answer_on(t, context, part, program);
}

REGISTER_TEST(
    binary_invalid, .spec = "api:clCreateProgramWithBinary api:clBuildProgram",
    .rule = "Bytes that are no binary give CL_INVALID_BINARY, when they are loaded or at the latest when built.")
{
    const Binary junk(1024, 0xA5);
    const unsigned char *start = junk.data();
    const size_t size = junk.size();
    cl_device_id device = t.device().id();
    cl_int status = kStatusUnset, binary_status = kStatusUnset;
    cl_program program = clCreateProgramWithBinary(t.context(), 1, &device, &size, &start, &binary_status, &status);
    if (status == CL_SUCCESS) {
        CL_EXPECT(t, clBuildProgram(t.keep(Program(program)), 0, nullptr, "", nullptr, nullptr), {CL_INVALID_BINARY});
        return;
    }
    t.expect_rejected("clCreateProgramWithBinary", program, status, {CL_INVALID_BINARY});
    t.expect_equal("binary_status", status_name(binary_status), "CL_INVALID_BINARY");
}

} // namespace
} // namespace clconform::compiler
