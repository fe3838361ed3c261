// What clGetKernelArgInfo says of each way to declare an argument.

#include "harness/claims.hpp"
#include "harness/image_format.hpp"
#include "objects/supplies.hpp"

namespace clconform::objects {
namespace {

constexpr auto kSpec = "api:clGetKernelArgInfo";
constexpr auto kOption = "-cl-kernel-arg-info";
/// Images and pipes live in global memory, but no qualifier says so, and the default is private. Either will do.
constexpr cl_kernel_arg_address_qualifier kGlobalOrPrivate = 0;

struct Parameter {
    std::string declaration, type_name;
    cl_kernel_arg_address_qualifier address = CL_KERNEL_ARG_ADDRESS_PRIVATE;
    cl_kernel_arg_type_qualifier qualifiers = CL_KERNEL_ARG_TYPE_NONE;
    cl_kernel_arg_access_qualifier access = CL_KERNEL_ARG_ACCESS_NONE;
    size_t size = 8;
};

struct Space {
    const char *name;
    cl_kernel_arg_address_qualifier address;
};

constexpr Space kGlobal{"global", CL_KERNEL_ARG_ADDRESS_GLOBAL}, kLocal{"local", CL_KERNEL_ARG_ADDRESS_LOCAL},
    kConstant{"constant", CL_KERNEL_ARG_ADDRESS_CONSTANT};

Parameter pointer(const Space &space, const std::string &declaration, const std::string &type,
                  cl_kernel_arg_type_qualifier qualifiers = CL_KERNEL_ARG_TYPE_NONE)
{
    if (space.address == CL_KERNEL_ARG_ADDRESS_CONSTANT)
        qualifiers |= CL_KERNEL_ARG_TYPE_CONST;
    return {fmt::format("{} {}", space.name, declaration), type + "*", space.address, qualifiers};
}

struct Family {
    std::string name;
    std::vector<Parameter> parameters;
    Needs needs{};
    /// Declarations at file scope. A family that has some must fit in one kernel.
    std::string prelude{};
};

Family of_scalar(Type scalar)
{
    Family family{"type/" + scalar.name(), {}, {needs::type(scalar)}};
    for (const size_t width : kWidths) {
        const Type type = scalar.with_width(width);
        family.parameters.push_back({.declaration = type.name(), .type_name = type.name(), .size = type.size()});
        for (const Space &space : {kGlobal, kLocal, kConstant})
            family.parameters.push_back(pointer(space, type.name() + " *", type.name()));
    }
    return family;
}

/// Each qualifier on the pointer and on what it points to. Only some of them are reported.
Family of_qualifiers(const Space &space)
{
    Family family{fmt::format("qualifiers/{}", space.name), {}};
    const std::pair<const char *, cl_kernel_arg_type_qualifier> targets[] = {
        {"int", 0},
        {"const int", CL_KERNEL_ARG_TYPE_CONST},
        {"int volatile", CL_KERNEL_ARG_TYPE_VOLATILE},
        {"volatile int const", CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_VOLATILE}};
    const std::pair<const char *, cl_kernel_arg_type_qualifier> pointers[] = {
        {"", 0}, {"restrict", CL_KERNEL_ARG_TYPE_RESTRICT}, {"const", 0}, {"volatile", 0}};
    for (const auto &[target, target_bits] : targets)
        for (const auto &[own, own_bits] : pointers)
            family.parameters.push_back(
                pointer(space, fmt::format("{} *{}", target, own), "int", target_bits | own_bits));
    return family;
}

Family of_unsigned_spellings()
{
    Family family{"spelling/unsigned", {}};
    for (const std::string type : {"char", "short", "int"}) {
        family.parameters.push_back({"unsigned " + type, "u" + type});
        family.parameters.push_back(pointer(kGlobal, "unsigned  " + type + " * ", "u" + type));
    }
    return family;
}

Family of_images(const std::string &qualifier, cl_kernel_arg_access_qualifier access, Needs needs)
{
    Family family{"image/" + (qualifier.empty() ? "default" : qualifier), {}, std::move(needs)};
    for (const ImageType &type : kImageTypes)
        if (type.type != CL_MEM_OBJECT_IMAGE3D || access == CL_KERNEL_ARG_ACCESS_READ_ONLY) {
            const std::string name = fmt::format("image{}_t", type.name);
            // As large as it takes to keep within the embedded profile's least number of written images.
            const size_t size = access == CL_KERNEL_ARG_ACCESS_READ_ONLY ? 8 : 128;
            family.parameters.push_back(
                {fmt::format("{} {}", qualifier, name), name, kGlobalOrPrivate, CL_KERNEL_ARG_TYPE_NONE, access, size});
        }
    return family;
}

std::vector<Family> families()
{
    const auto pipe = [](const std::string &qualifier, cl_kernel_arg_access_qualifier access) {
        return Parameter{qualifier + " pipe int", "int", kGlobalOrPrivate, CL_KERNEL_ARG_TYPE_PIPE, access};
    };
    std::vector<Family> rows{
        of_qualifiers(kGlobal),
        of_qualifiers(kLocal),
        of_qualifiers(kConstant),
        {"qualifiers/value", {{"const int", "int"}, {"volatile int", "int"}, {"private float", "float"}}},
        of_unsigned_spellings(),
        {"spelling/unsigned_long",
         {{"unsigned long", "ulong"}, pointer(kLocal, "unsigned long*", "ulong")},
         {needs::type({Scalar::u64})}},
        {"spelling/underscores",
         {pointer({"__global", kGlobal.address}, "void*", "void"),
          pointer({"__local", kLocal.address}, "\tint\n*", "int"),
          pointer({"__constant", kConstant.address}, "float2 *", "float2")}},
        {"spelling/typedef",
         {{"Count", "Count"},
          {"Pair", "Pair"},
          pointer(kGlobal, "Pair *", "Pair"),
          pointer(kLocal, "Count *", "Count")},
         {},
         "typedef uint Count; typedef struct { int a, b; } Pair;"},
        {"spelling/tagged",
         {{"struct Cell", "struct Cell"},
          pointer(kGlobal, "struct Cell *", "struct Cell"),
          {"union Any", "union Any"},
          {"enum Side", "enum Side"}},
         {},
         "struct Cell { int a; }; union Any { int a; float b; }; enum Side { kLeft, kRight };"},
        of_images("", CL_KERNEL_ARG_ACCESS_READ_ONLY, {needs::images()}),
        of_images("read_only", CL_KERNEL_ARG_ACCESS_READ_ONLY, {needs::images()}),
        of_images("write_only", CL_KERNEL_ARG_ACCESS_WRITE_ONLY, {needs::images()}),
        of_images("read_write", CL_KERNEL_ARG_ACCESS_READ_WRITE, {needs::feature("__opencl_c_read_write_images")}),
        {"sampler", {{"sampler_t", "sampler_t"}, {"const sampler_t", "sampler_t"}}, {needs::images()}},
        {"pipe",
         {pipe("", CL_KERNEL_ARG_ACCESS_READ_ONLY), pipe("read_only", CL_KERNEL_ARG_ACCESS_READ_ONLY),
          pipe("write_only", CL_KERNEL_ARG_ACCESS_WRITE_ONLY)},
         {needs::pipes()}},
        {"queue", {{"queue_t", "queue_t"}}, {needs::device_queues()}},
    };
    for (const Type scalar : scalars_of(kAllScalars))
        rows.push_back(of_scalar(scalar));
    return rows;
}

/// As few lists as the device's limits on one kernel allow.
std::vector<std::vector<Parameter>> split_into_kernels(const Device &device, const std::vector<Parameter> &parameters)
{
    // Half is left for padding.
    const size_t most_bytes = device.info<size_t>(CL_DEVICE_MAX_PARAMETER_SIZE) / 2;
    const size_t most_constants = device.info<cl_uint>(CL_DEVICE_MAX_CONSTANT_ARGS);
    std::vector<std::vector<Parameter>> lists(1);
    size_t bytes = 0, constants = 0;
    for (const Parameter &parameter : parameters) {
        const size_t is_constant = parameter.address == CL_KERNEL_ARG_ADDRESS_CONSTANT ? 1 : 0;
        if (bytes > 0 && (bytes + parameter.size > most_bytes || constants + is_constant > most_constants)) {
            lists.emplace_back();
            bytes = constants = 0;
        }
        lists.back().push_back(parameter);
        bytes += parameter.size;
        constants += is_constant;
    }
    return lists;
}

std::string argument_name(size_t index) { return fmt::format("Arg_{}{}", index, std::string(index % 5, 'x')); }

std::string kernel_source(const std::vector<Parameter> &parameters)
{
    std::vector<std::string> declarations;
    declarations.reserve(parameters.size());
    for (const Parameter &parameter : parameters)
        declarations.push_back(fmt::format("{} {}", parameter.declaration, argument_name(declarations.size())));
    return fmt::format("kernel void entry({}) {{}}", join(declarations, ", "));
}

void expect_parameter(Test &t, cl_kernel kernel, cl_uint index, const Parameter &parameter)
{
    const auto about = [&](std::string_view what) {
        return fmt::format("the {} of `{}`", what, parameter.declaration);
    };
    t.expect_equal(about("name"), CL_QUERY(std::string, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_NAME),
                   argument_name(index));

    // The text can be read as keeping or removing the space after `struct`.
    const auto type_name = CL_QUERY(std::string, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
    const std::string joined = replace_all(parameter.type_name, " ", "");
    t.expect_equal(about("type name"), type_name, type_name == joined ? joined : parameter.type_name);

    const auto address = CL_QUERY(cl_uint, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    const cl_uint of_object = address == CL_KERNEL_ARG_ADDRESS_PRIVATE ? address : CL_KERNEL_ARG_ADDRESS_GLOBAL;
    t.expect_equal(about("address qualifier"), address,
                   parameter.address == kGlobalOrPrivate ? of_object : parameter.address);
    t.expect_equal(about("access qualifier"),
                   CL_QUERY(cl_uint, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER),
                   parameter.access);
    t.expect_equal(about("type qualifiers"),
                   CL_QUERY(cl_bitfield, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER),
                   parameter.qualifiers);
}

void expect_parameters(Test &t, cl_kernel kernel, const std::vector<Parameter> &parameters)
{
    const auto count = CL_QUERY(cl_uint, clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
    if (t.expect_equal<size_t>("CL_KERNEL_NUM_ARGS", count, parameters.size()))
        for (cl_uint index = 0; index < count; ++index)
            expect_parameter(t, kernel, index, parameters[index]);
}

REGISTER_TEST_OVER(argument_info, family, families(), .spec = kSpec,
                   .rule = "Each argument reports the name, the type and the qualifiers that it was declared with.",
                   .needs = {needs_source_builds()})
{
    const auto lists = split_into_kernels(t.device(), family.parameters);
    std::vector<Kernel> kernels;
    kernels.reserve(lists.size());
    for (const auto &list : lists)
        kernels.push_back(t.kernel(family.prelude + kernel_source(list), {}, kOption));
    for (size_t i = 0; i < lists.size(); ++i)
        expect_parameters(t, kernels[i], lists[i]);
}

REGISTER_TEST(argument_info_of_clone, .spec = "api:clGetKernelArgInfo api:clCloneKernel",
              .rule = "A clone describes its arguments as its source does.",
              .needs = {needs::version(2, 1), needs_source_builds()})
{
    const std::vector<Parameter> parameters{pointer(kLocal, "int *restrict", "int", CL_KERNEL_ARG_TYPE_RESTRICT),
                                            {"float", "float"}};
    const Kernel source = t.kernel(kernel_source(parameters), {}, kOption);
    expect_parameters(t, CL_CREATE(clCloneKernel, source), parameters);
}

} // namespace
} // namespace clconform::objects
