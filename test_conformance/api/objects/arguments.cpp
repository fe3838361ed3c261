// clSetKernelArg with buffers, local memory and values.

#include "harness/claims.hpp"
#include "harness/hold.hpp"
#include "objects/probe.hpp"
#include "opencl/spirv.hpp"

#include <array>
#include <atomic>

namespace clconform::objects {
namespace {

constexpr auto kSpec = "api:clSetKernelArg";

struct Change {
    const char *name;
    void (*apply)(Probe &);
};

constexpr Change kChanges[] = {
    {"output", [](Probe &p) { p.set(Probe::out); }},
    {"struct_array", [](Probe &p) { p.set(Probe::global_structs); }},
    {"constant", [](Probe &p) { p.set(Probe::constant_words); }},
    {"first_local", [](Probe &p) { p.set(Probe::first_local); }},
    {"second_local", [](Probe &p) { p.set(Probe::second_local); }},
    {"scalar", [](Probe &p) { p.set(Probe::scalar); }},
    {"vector3", [](Probe &p) { p.set(Probe::vector3); }},
    {"12_byte_struct", [](Probe &p) { p.set(Probe::triple); }},
    {"global_sub_buffer", [](Probe &p) { p.set_sub_buffer(Probe::global_structs); }},
    {"constant_sub_buffer", [](Probe &p) { p.set_sub_buffer(Probe::constant_words); }},
    {"global_null_value", [](Probe &p) { p.set_null(Probe::global_structs, false); }},
    {"global_null_handle", [](Probe &p) { p.set_null(Probe::global_structs, true); }},
    {"constant_null_value", [](Probe &p) { p.set_null(Probe::constant_words, false); }},
    {"constant_null_handle", [](Probe &p) { p.set_null(Probe::constant_words, true); }},
};

REGISTER_TEST_OVER(set_argument, change, kChanges, .spec = kSpec,
                   .rule = "Arguments may be set in any order, and setting one again changes that one alone.")
{
    Probe probe(t);
    probe.set_all();
    probe.expect_launch();
    change.apply(probe);
    probe.expect_launch();
    probe.set_all();
    probe.expect_launch();
}

REGISTER_TEST(set_argument_sequence, .spec = "api:clSetKernelArg api:clCloneKernel",
              .rule = "After any sequence of changes, each kernel object has the arguments that it was last given.")
{
    std::vector<Probe> probes{Probe(t)};
    const cl_kernel first = probes[0].kernel();
    probes.push_back(probes[0].with_kernel(t.keep(create_kernel(program_of(first), name_of(first)))));
    for (Probe &probe : probes)
        probe.set_all();
    const auto any = [&]() -> Probe & { return probes[t.random().below(probes.size())]; };
    for (size_t step = 0; step < t.by_level<size_t>(30, 100, 3000) && !t.has_failed(); ++step) {
        for (size_t changes = t.random().below(4); changes > 0; --changes)
            t.random().pick(kChanges).apply(any());
        if (step % 10 == 9 && t.device().version() >= Version{2, 1}) {
            const Probe &source = any();
            any() = source.with_kernel(t.keep(CL_CREATE(clCloneKernel, source.kernel())));
        }
        any().expect_launch();
    }
}

REGISTER_TEST(set_argument_retains_nothing, .spec = kSpec,
              .rule = "A kernel object holds no reference to a buffer that is its argument.")
{
    Probe probe(t);
    const auto is_deleted = std::make_shared<std::atomic<bool>>(false);
    using Flag = std::remove_const_t<decltype(is_deleted)>;
    // The callback owns a share of the flag, since a wrong driver may call it at any later time.
    const auto on_delete = [](cl_mem, void *flag) { **std::unique_ptr<Flag>(static_cast<Flag *>(flag)) = true; };
    Memory buffer = CL_CREATE(clCreateBuffer, t.context(), CL_MEM_READ_WRITE, 64, nullptr);
    CL_CHECK(clSetMemObjectDestructorCallback(buffer, on_delete, new Flag(is_deleted)));
    const auto count = [&] { return CL_QUERY(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_REFERENCE_COUNT); };
    const cl_uint before = count();
    Argument(buffer).set(probe.kernel(), Probe::global_structs);
    if (!t.expect_equal("the buffer's reference count", count(), before))
        return;
    buffer.release();
    t.expect(promptly([&] { return is_deleted->load(); }), "the released buffer was not deleted");
    probe.set_all();
    probe.expect_launch();
}

struct Call {
    cl_kernel kernel;
    cl_uint index = Probe::scalar;
    size_t size = sizeof(cl_uint);
    const void *value;

    void aim(cl_uint at, size_t bytes, const void *data)
    {
        index = at;
        size = bytes;
        value = data;
    }
    void resize(cl_uint at, size_t bytes) { aim(at, bytes, value); }
    /// A valid handle, with room after it.
    void give_buffer(Test &t, cl_uint at, size_t bytes)
    {
        aim(at, bytes, t.keep(std::array<cl_mem, 2>{t.keep(t.poisoned({Scalar::u32}, 16))}).data());
    }
};

Need needs_platform_before_3_1()
{
    return needs::that("a platform before OpenCL 3.1",
                       [](const Device &device) { return claims::platform_version(device) < Version{3, 1}; });
}

std::vector<Misuse<Call>> misuses()
{
    const Errors index{CL_INVALID_ARG_INDEX}, size{CL_INVALID_ARG_SIZE}, value{CL_INVALID_ARG_VALUE};
    const Needs older{needs_platform_before_3_1()};
    constexpr size_t kHandle = sizeof(cl_mem);
    return {
        {"null_kernel", {CL_INVALID_KERNEL}, [](Call &c, Test &) { c.kernel = nullptr; }},
        {"index/one_past", index, [](Call &c, Test &) { c.index = Probe::end; }},
        {"index/wraps_16_bits", index, [](Call &c, Test &) { c.index += 1U << 16U; }},
        {"index/largest", index, [](Call &c, Test &) { c.index = CL_UINT_MAX; }},
        {"size/scalar_zero", size, [](Call &c, Test &) { c.size = 0; }},
        {"size/scalar_short", size, [](Call &c, Test &) { c.size = 2; }},
        {"size/scalar_long", size, [](Call &c, Test &) { c.size = 8; }},
        {"size/vector3_unpadded", size, [](Call &c, Test &) { c.resize(Probe::vector3, 12); }},
        {"size/vector3_one_lane", size, [](Call &c, Test &) { c.resize(Probe::vector3, 4); }},
        {"size/struct_short", size, [](Call &c, Test &) { c.resize(Probe::triple, 8); }},
        {"size/struct_as_vector", size, [](Call &c, Test &) { c.resize(Probe::triple, 16); }},
        {"size/global_short", size, [](Call &c, Test &t) { c.give_buffer(t, Probe::global_structs, kHandle / 2); }},
        {"size/global_long", size, [](Call &c, Test &t) { c.give_buffer(t, Probe::global_structs, kHandle * 2); }},
        {"size/constant_short", size, [](Call &c, Test &t) { c.give_buffer(t, Probe::constant_words, kHandle - 1); }},
        {"size/constant_long", size, [](Call &c, Test &t) { c.give_buffer(t, Probe::constant_words, kHandle + 1); }},
        {"size/local_zero", size, [](Call &c, Test &) { c.aim(Probe::first_local, 0, nullptr); }, older},
        // Until 3.1 this error was for any value that is not valid. That text names no error for these two.
        {"value/for_local", value, [](Call &c, Test &) { c.index = Probe::first_local; }, older},
        {"value/null_scalar", value, [](Call &c, Test &) { c.value = nullptr; }, older},
    };
}

REGISTER_TEST_OVER(set_argument_rejects, misuse, misuses(), .spec = kSpec,
                   .rule = "An invalid call gives the listed error, and leaves the kernel's arguments as they were.")
{
    Probe probe(t);
    const Bytes junk = t.random().bytes(64);
    Call c{.kernel = probe.kernel(), .value = junk.data()};
    CL_CHECK(clSetKernelArg(c.kernel, c.index, c.size, c.value));
    probe.set_all();
    misuse.spoil(c, t);
    // The texts before 3.0 do not say what becomes of the argument.
    if (CL_EXPECT(t, clSetKernelArg(c.kernel, c.index, c.size, c.value), misuse.errors) &&
        t.device().version() >= Version{3, 0})
        probe.expect_launch();
}

REGISTER_TEST(set_argument_empty_local, .spec = kSpec, .rule = "From OpenCL 3.1, a local argument may have no size.",
              .needs = {needs::version(3, 1)})
{
    const Kernel kernel = t.kernel("kernel void entry(global uint *out, local uint *none, uint x) { *out = x; }");
    if (!CL_EXPECT(t, clSetKernelArg(kernel, 1, 0, nullptr), {CL_SUCCESS}))
        return;
    const Buffer out = t.poisoned({Scalar::u32}, 1);
    Argument(cl_uint{77}).set(kernel, 2);
    t.run(kernel, 1, {out});
    t.expect_contents(out, std::vector<cl_uint>{77});
}

constexpr uint32_t kMaxByteOffset = 256, kWorkgroup = 4;

/// An empty kernel "f", whose one pointer is decorated with MaxByteOffset.
spirv::Words restricted_module(const Device &device, uint32_t storage_class)
{
    using spirv::Op;
    constexpr uint32_t kDecoration = 45, kVersion11 = 0x00010100;
    enum Id : uint32_t { kernel = 1, parameter, word, nothing, pointer, signature, label, first_free };
    spirv::Assembler code(first_free);
    code.emit(Op::capability, {spirv::kAddresses});
    code.emit(Op::capability, {spirv::kKernel});
    code.emit_memory_model(device);
    code.emit(Op::entry_point, {spirv::kKernelModel, kernel}, "f");
    code.emit(Op::decorate, {parameter, kDecoration, kMaxByteOffset});
    code.emit(Op::type_int, {word, 32, 0});
    code.emit(Op::type_void, {nothing});
    code.emit(Op::type_pointer, {pointer, storage_class, word});
    code.emit(Op::type_function, {signature, nothing, pointer});
    code.emit(Op::function, {nothing, kernel, 0, signature});
    code.emit(Op::function_parameter, {pointer, parameter});
    code.emit(Op::label, {label});
    code.emit(Op::return_void, {});
    code.emit(Op::function_end, {});
    spirv::Words words = code.words();
    words[1] = kVersion11;
    return words;
}

struct Space {
    const char *name;
    cl_uint storage_class;
    bool is_local;
};
constexpr Space kSpaces[] = {{"global", spirv::kCrossWorkgroup, false}, {"local", kWorkgroup, true}};

bool takes_spir_v_1_1(const Device &device)
{
    return spirv::il_versions(device).find("SPIR-V_1.1") != std::string::npos;
}

REGISTER_TEST_OVER(set_argument_size_restriction, space, kSpaces, .spec = kSpec,
                   .rule = "An argument larger than its MaxByteOffset gives CL_MAX_SIZE_RESTRICTION_EXCEEDED.",
                   .needs = {needs::version(2, 2), needs::compiler(), needs::that("SPIR-V 1.1", takes_spir_v_1_1)})
{
    const Program program = spirv::load(t.context(), t.device(), restricted_module(t.device(), space.storage_class));
    CL_CHECK(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
    const Handle<cl_kernel> kernel = create_kernel(program, "f");
    const auto set = [&](size_t size) {
        if (space.is_local)
            return clSetKernelArg(kernel, 0, size, nullptr);
        const Memory &buffer = t.keep(CL_CREATE(clCreateBuffer, t.context(), CL_MEM_READ_WRITE, size, nullptr));
        return clSetKernelArg(kernel, 0, sizeof(cl_mem), buffer.address());
    };
    t.expect_status("clSetKernelArg", set(kMaxByteOffset), {CL_SUCCESS});
    t.expect_status("clSetKernelArg", set(kMaxByteOffset * 2), {CL_MAX_SIZE_RESTRICTION_EXCEEDED});
}

} // namespace
} // namespace clconform::objects
