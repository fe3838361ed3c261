// Programs from SPIR-V, and their specialization constants.

#include "opencl/spirv.hpp"
#include "programs.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <map>

namespace clconform::compiler {
namespace {

using spirv::Op;
using spirv::Words;

/// The part that every module here starts with. Its kernel is `answer(global uint *out)`.
class Module : public spirv::Assembler {
public:
    Module(const Device &device, Words capabilities, bool has_kernel)
    {
        capabilities.insert(capabilities.end(), {spirv::kAddresses, spirv::kKernel});
        for (const uint32_t capability : capabilities)
            emit(Op::capability, {capability});
        emit_memory_model(device);
        if (has_kernel)
            emit(Op::entry_point, {spirv::kKernelModel, kernel_}, "answer");
    }

    uint32_t declare(Op op, Words operands = {})
    {
        operands.insert(operands.begin(), new_id());
        emit(op, operands);
        return operands.front();
    }

    /// These follow the decorations.
    void declare_types()
    {
        void_type_ = declare(Op::type_void);
        uint_type = declare(Op::type_int, {32, 0});
        pointer_type_ = declare(Op::type_pointer, {spirv::kCrossWorkgroup, uint_type});
        kernel_type_ = declare(Op::type_function, {void_type_, pointer_type_});
        for (uint32_t n = 0; n < numbers.size(); ++n)
            numbers[n] = value(Op::constant, uint_type, {n});
    }

    /// The kernel stores the `uint` values that `compute` emits.
    void define_kernel(const std::function<Words()> &compute)
    {
        emit(Op::function, {void_type_, kernel_, 0, kernel_type_});
        const uint32_t out = value(Op::function_parameter, pointer_type_, {});
        declare(Op::label);
        size_t index = 0;
        for (const uint32_t result : compute())
            emit(Op::store, {value(Op::in_bounds_ptr_access_chain, pointer_type_, {out, numbers.at(index++)}), result});
        emit(Op::return_void, {});
        emit(Op::function_end, {});
    }

    uint32_t uint_type = 0;
    /// The constants 0, 1 and so on.
    std::array<uint32_t, 10> numbers{};

private:
    uint32_t kernel_ = new_id(), void_type_ = 0, pointer_type_ = 0, kernel_type_ = 0;
};

/// The ids of the specialization constants, which are not in the order of their results.
enum SpecId : cl_uint { word = 7, yes = 0, no = 3, real = 1000, tiny = 2, small = 4, wide = 5, unused = 6 };

/// What the kernel of `specializable` stores. The defaults are those in the module.
struct Constants {
    cl_uint word = 42;
    cl_uchar yes = 1, no = 0;
    cl_float real = 1.5F;
    cl_uchar tiny = 200;
    cl_ushort small = 60000;
    cl_uint2 wide{{11, 12}};

    std::vector<cl_uint> results(const Device &device) const
    {
        std::vector<cl_uint> all{word, word + 1, yes != 0, no != 0, std::bit_cast<cl_uint>(real), tiny, small};
        if (device.supports(Scalar::i64))
            all.insert(all.end(), {wide.s[0], wide.s[1]});
        return all;
    }
};

Words specializable(const Device &device)
{
    const bool has_wide = device.supports(Scalar::i64);
    const Constants defaults;
    Module m(device, has_wide ? Words{spirv::kInt8, spirv::kInt16, spirv::kInt64} : Words{spirv::kInt8, spirv::kInt16},
             true);
    std::map<SpecId, uint32_t> ids;
    for (const SpecId id : {word, yes, no, real, tiny, small, wide})
        if (id != wide || has_wide)
            m.emit(Op::decorate, {ids[id] = m.new_id(), spirv::kSpecId, id});
    m.declare_types();
    const uint32_t bool_type = m.declare(Op::type_bool), pair_type = m.declare(Op::type_vector, {m.uint_type, 2});
    m.emit(Op::spec_constant, {m.uint_type, ids[word], defaults.word});
    m.emit(Op::spec_constant_true, {bool_type, ids[yes]});
    m.emit(Op::spec_constant_false, {bool_type, ids[no]});
    m.emit(Op::spec_constant, {m.declare(Op::type_float, {32}), ids[real], std::bit_cast<uint32_t>(defaults.real)});
    m.emit(Op::spec_constant, {m.declare(Op::type_int, {8, 0}), ids[tiny], defaults.tiny});
    m.emit(Op::spec_constant, {m.declare(Op::type_int, {16, 0}), ids[small], defaults.small});
    if (has_wide)
        m.emit(Op::spec_constant,
               {m.declare(Op::type_int, {64, 0}), ids[wide], defaults.wide.s[0], defaults.wide.s[1]});
    const uint32_t successor =
        m.value(Op::spec_constant_op, m.uint_type, {static_cast<uint32_t>(Op::i_add), ids[word], m.numbers[1]});

    m.define_kernel([&] {
        Words results{ids[word], successor};
        for (const SpecId flag : {yes, no})
            results.push_back(m.value(Op::select, m.uint_type, {ids[flag], m.numbers[1], m.numbers[0]}));
        results.push_back(m.value(Op::bitcast, m.uint_type, {ids[real]}));
        for (const SpecId narrow : {tiny, small})
            results.push_back(m.value(Op::u_convert, m.uint_type, {ids[narrow]}));
        if (has_wide) {
            const uint32_t halves = m.value(Op::bitcast, pair_type, {ids[wide]});
            for (const uint32_t half : {0, 1})
                results.push_back(m.value(Op::composite_extract, m.uint_type, {halves, half}));
        }
        return results;
    });
    return m.words();
}

/// A function `seven`, or else a kernel that imports it and adds 2.
Words linkable(const Device &device, bool exports)
{
    Module m(device, {spirv::kLinkage}, !exports);
    const uint32_t seven = m.new_id();
    m.emit(Op::decorate, {seven, spirv::kLinkageAttributes}, "seven", {exports ? spirv::kExport : spirv::kImport});
    m.declare_types();
    m.emit(Op::function, {m.uint_type, seven, 0, m.declare(Op::type_function, {m.uint_type})});
    if (exports) {
        m.declare(Op::label);
        m.emit(Op::return_value, {m.numbers[7]});
    }
    m.emit(Op::function_end, {});
    if (!exports)
        m.define_kernel([&] {
            return Words{
                m.value(Op::i_add, m.uint_type, {m.value(Op::function_call, m.uint_type, {seven}), m.numbers[2]})};
        });
    return m.words();
}

Program load_specializable(Test &t) { return spirv::load(t.context(), t.device(), specializable(t.device())); }

void expect_constants(Test &t, cl_program program, const Constants &constants, Where where = Where::current())
{
    expect_output(t, create_kernel(program, "answer"), constants.results(t.device()), where);
}

const Need kTakesSpirv = needs::that("SPIR-V 1.0", spirv::is_taken_by);
const Needs kBuildsSpirv{needs::compiler(), kTakesSpirv};
const Needs kSpecializes{needs::version(2, 2), needs::compiler(), kTakesSpirv};

REGISTER_TEST_OVER(il_program, route, kRoutes, .spec = "api:clCreateProgramWithIL api:compiler-options",
                   .rule = "A program keeps its own copy of a module, and runs it with its default constants whatever "
                           "the options for source say.",
                   .needs = kBuildsSpirv)
{
    const Words module = specializable(t.device());
    Words borrowed = module;
    Program program = spirv::load(t.context(), t.device(), borrowed);
    std::ranges::fill(borrowed, 0);
    t.expect_values(CL_QUERY(Words, clGetProgramInfo, program, CL_PROGRAM_IL), module);
    t.expect_equal("CL_PROGRAM_BUILD_STATUS", build_status_of(program, t.device().id()), CL_BUILD_NONE);
    const Program executable = route.finish(t, std::move(program), "-D answer=other -w -cl-single-precision-constant");
    expect_kernels(t, executable, {"answer"});
    expect_constants(t, executable, {});
}

REGISTER_TEST(il_linked, .spec = "api:clLinkProgram api:clCreateProgramWithIL",
              .rule = "Modules compile, ignoring any embedded headers, and one's export serves the other's import.",
              .needs = kBuildsSpirv)
{
    const Program caller = spirv::load(t.context(), t.device(), linkable(t.device(), false));
    const Program callee = spirv::load(t.context(), t.device(), linkable(t.device(), true));
    compile(t, caller, "", {{"ignored.h", "#error ignored\n"}});
    compile(t, callee);
    expect_state(t, callee, CL_BUILD_SUCCESS, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    expect_answer(t, link(t, {caller, callee}), 9);
}

/// The value is spoiled as soon as the call returns.
template <class Value>
void specialize(cl_program program, SpecId id, Value value)
{
    CL_CHECK(clSetProgramSpecializationConstant(program, id, sizeof value, &value));
    for (volatile std::byte &byte : std::as_writable_bytes(std::span(&value, 1)))
        byte = ~std::byte{byte};
}

REGISTER_TEST(specialization, .spec = "api:clSetProgramSpecializationConstant",
              .rule = "A build uses the last value that was set for a constant of each type, and its binary keeps it.",
              .needs = kSpecializes)
{
    const auto random = [&] { return static_cast<cl_uint>(t.random().next()); };
    const Constants chosen{random(), 0, 1, -0.375F, 0x81, 0x8001, {{random(), random()}}};
    const Program program = load_specializable(t);
    specialize(program, word, ~chosen.word);
    specialize(program, word, chosen.word);
    specialize(program, yes, chosen.yes);
    specialize(program, no, chosen.no);
    specialize(program, real, chosen.real);
    specialize(program, tiny, chosen.tiny);
    specialize(program, small, chosen.small);
    if (t.device().supports(Scalar::i64))
        specialize(program, wide, chosen.wide);
    build(t, program);
    expect_constants(t, program, chosen);
    if (const Binary binary = binary_of(program); !binary.empty())
        expect_constants(t, kBuild.finish(t, load_binary(t.context(), t.device().id(), binary)), chosen);
}

REGISTER_TEST(specialization_of_booleans, .spec = "api:clSetProgramSpecializationConstant",
              .rule = "Any byte but 0 makes a boolean constant true.", .needs = kSpecializes)
{
    const Program program = load_specializable(t);
    specialize(program, yes, cl_uchar{0x80});
    specialize(program, no, cl_uchar{2});
    build(t, program);
    expect_constants(t, program, {.no = 1});
}

REGISTER_TEST(specialization_rebuilt, .spec = "api:clSetProgramSpecializationConstant",
              .rule = "A value holds for later builds of its own program until it is changed.", .needs = kSpecializes)
{
    const Program program = load_specializable(t), other = load_specializable(t);
    specialize(program, word, cl_uint{1});
    specialize(program, tiny, cl_uchar{2});
    build(t, program);
    specialize(program, word, cl_uint{3});
    build(t, program);
    build(t, other);
    expect_constants(t, program, {.word = 3, .tiny = 2});
    expect_constants(t, other, {});
}

struct Specialization {
    cl_program program;
    const void *value;
    cl_uint id = word;
    size_t size = sizeof(cl_uint);
};

const Misuse<Specialization> kSpecializationMisuses[] = {
    {"null_program", {CL_INVALID_PROGRAM}, [](Specialization &c, Test &) { c.program = nullptr; }},
    {"program_of_source",
     {CL_INVALID_PROGRAM},
     [](Specialization &c, Test &t) { c.program = t.keep(create_program(t.context(), answering("1"))); }},
    {"unknown_id", {CL_INVALID_SPEC_ID}, [](Specialization &c, Test &) { c.id = unused; }},
    {"too_short", {CL_INVALID_VALUE}, [](Specialization &c, Test &) { c.size = 2; }},
    {"too_long", {CL_INVALID_VALUE}, [](Specialization &c, Test &) { c.size = 8; }},
    {"boolean_as_cl_bool", {CL_INVALID_VALUE}, [](Specialization &c, Test &) { c.id = yes; }},
    {"null_value", {CL_INVALID_VALUE}, [](Specialization &c, Test &) { c.value = nullptr; }},
};

REGISTER_TEST_OVER(specialization_rejects, misuse, kSpecializationMisuses,
                   .spec = "api:clSetProgramSpecializationConstant",
                   .rule = "An invalid argument gives the listed error.", .needs = kSpecializes)
{
    const cl_uint2 value{};
    Specialization c{t.keep(load_specializable(t)), &value};
    CL_CHECK(clSetProgramSpecializationConstant(c.program, c.id, c.size, c.value));
    misuse.spoil(c, t);
    CL_EXPECT(t, clSetProgramSpecializationConstant(c.program, c.id, c.size, c.value), misuse.errors);
}

struct Creation {
    cl_context context;
    uint32_t *il;
    size_t length;
};

const Misuse<Creation> kCreationMisuses[] = {
    {"null_context", {CL_INVALID_CONTEXT}, [](Creation &c, Test &) { c.context = nullptr; }},
    {"null_il", {CL_INVALID_VALUE}, [](Creation &c, Test &) { c.il = nullptr; }},
    {"length_0", {CL_INVALID_VALUE}, [](Creation &c, Test &) { c.length = 0; }},
    {"wrong_magic_number", {CL_INVALID_VALUE}, [](Creation &c, Test &) { c.il[0] = 0xA5A5A5A5; }},
    {"part_of_a_header", {CL_INVALID_VALUE}, [](Creation &c, Test &) { c.length = 8; }},
};

REGISTER_TEST_OVER(create_with_il_rejects, misuse, kCreationMisuses, .spec = "api:clCreateProgramWithIL",
                   .rule = "An invalid argument gives NULL and the listed error.", .needs = {kTakesSpirv})
{
    Words module = specializable(t.device());
    spirv::load(t.context(), t.device(), module);
    Creation c{t.context(), module.data(), std::span(module).size_bytes()};
    misuse.spoil(c, t);
    const auto create_program_with_il = spirv::creator(t.device());
    CL_EXPECT_REJECTED(t, misuse.errors, create_program_with_il, c.context, c.il, c.length);
}

const Needs kWithoutIl{needs::version(3, 0),
                       needs::that("a device without an intermediate language",
                                   [](const Device &device) { return trim(spirv::il_versions(device)).empty(); })};

REGISTER_TEST(il_unsupported, .spec = "api:clCreateProgramWithIL",
              .rule = "A context without an intermediate language refuses a module with CL_INVALID_OPERATION.",
              .needs = kWithoutIl)
{
    const Words module = specializable(t.device());
    CL_EXPECT_REJECTED(t, {CL_INVALID_OPERATION}, clCreateProgramWithIL, t.context(), module.data(),
                       std::span(module).size_bytes());
}

REGISTER_TEST(specialization_unsupported, .spec = "api:clSetProgramSpecializationConstant",
              .rule = "Without an intermediate language, no program takes a specialization constant.",
              .needs = kWithoutIl)
{
    const Program program = create_program(t.context(), answering("1"));
    const cl_uint value = 0;
    CL_EXPECT(t, clSetProgramSpecializationConstant(program, 0, sizeof value, &value),
              {CL_INVALID_OPERATION, CL_INVALID_PROGRAM});
}

} // namespace
} // namespace clconform::compiler
