// The forms in which source reaches a driver, and whole programs of unusual shape.

#include "programs.hpp"

#include <algorithm>

namespace clconform::compiler {
namespace {

constexpr std::string_view kText = R"cl(#define FORTY 40
kernel void answer(global uint *out)
{
    *out = FORTY + 2;
}
kernel void other(global uint *out) {}
)cl";

enum class Ending { terminator, zero_length, length, either };

struct Form {
    const char *name;
    /// The most characters in one string; 0 for a line.
    size_t piece;
    Ending ending;
    bool has_empty_strings = false;
};

constexpr Form kForms[] = {
    {"terminated", kText.size(), Ending::terminator},
    {"zero_length", kText.size(), Ending::zero_length},
    {"counted", kText.size(), Ending::length},
    {"lines_terminated", 0, Ending::terminator},
    {"lines_counted", 0, Ending::length},
    {"lines_mixed", 0, Ending::either},
    {"split_tokens", 7, Ending::either},
    {"single_characters", 1, Ending::length},
    {"empty_strings", 0, Ending::zero_length, true},
};

REGISTER_TEST_OVER(source_forms, form, kForms, .spec = "api:clCreateProgramWithSource",
                   .rule = "The source is the strings joined, each up to its length or else its terminator, as they "
                           "stood in the call.",
                   .needs = {needs::compiler()})
{
    std::vector<std::string> pieces;
    std::vector<size_t> lengths;
    for (std::string_view rest = kText; !rest.empty();) {
        const std::string_view piece = rest.substr(0, form.piece != 0 ? form.piece : rest.find('\n') + 1);
        rest.remove_prefix(piece.size());
        const bool is_counted =
            form.ending == Ending::length || (form.ending == Ending::either && pieces.size() % 2 == 0);
        pieces.push_back(std::string(piece) + (is_counted ? "\n#error past the length\n" : ""));
        lengths.push_back(is_counted ? piece.size() : 0);
        if (form.has_empty_strings) {
            pieces.emplace_back();
            lengths.push_back(0);
        }
    }
    std::vector<const char *> strings(pieces.size());
    std::ranges::transform(pieces, strings.begin(), &std::string::c_str);
    const Program program = CL_CREATE(clCreateProgramWithSource, t.context(), strings.size(), strings.data(),
                                      form.ending == Ending::terminator ? nullptr : lengths.data());
    for (std::string &piece : pieces)
        std::ranges::fill(piece, '@');

    const auto stored = CL_QUERY(std::vector<char>, clGetProgramInfo, program, CL_PROGRAM_SOURCE);
    const std::string expected(kText);
    t.expect_bytes("CL_PROGRAM_SOURCE", std::as_bytes(std::span(stored)),
                   std::as_bytes(std::span(expected.c_str(), expected.size() + 1)));
    build(t, program);
    expect_kernels(t, program, {"answer", "other"});
}

REGISTER_TEST_OVER(source_long, route, kRoutes, .spec = "api:clCreateProgramWithSource",
                   .rule = "No statement is lost from a long source that comes in many strings.",
                   .needs = {needs::compiler()})
{
    std::vector<std::string> lines{"kernel void answer(global uint *out)\n{\nuint sum = 0;\n"};
    const std::string comment = "// " + std::string(900, '-') + "\n";
    cl_uint sum = 0;
    for (size_t left = t.by_level<size_t>(100, 1200, 20000); left > 0; --left) {
        const auto term = static_cast<cl_uint>(t.random().next());
        lines.push_back(fmt::format("sum = sum * 3 + {}u; {}", term, comment));
        sum = sum * 3 + term;
    }
    lines.emplace_back("*out = sum;\n}\n");
    std::vector<const char *> strings(lines.size());
    std::ranges::transform(lines, strings.begin(), &std::string::c_str);
    Program program = CL_CREATE(clCreateProgramWithSource, t.context(), strings.size(), strings.data(), nullptr);
    t.expect(CL_QUERY(std::string, clGetProgramInfo, program, CL_PROGRAM_SOURCE) == join(lines, ""),
             "CL_PROGRAM_SOURCE is not the {} strings joined", lines.size());
    expect_answer(t, route.finish(t, std::move(program)), sum);
}

struct Shape {
    const char *name;
    std::string source;
    std::vector<std::string> kernels{"answer"};
};

std::vector<Shape> shapes()
{
    const std::string plain = answering("42");
    return {
        {"crlf", replace_all("#define SUM 1 + \\\n 2\n// A comment.\n" + answering("SUM"), "\n", "\r\n")},
        {"no_last_newline", plain + "// The end"},
        {"utf8_comment", "// Gr\xC3\xBC\xC3\x9F"
                         "e \xE2\x82\xAC\n" +
                             plain},
        {"no_kernel", "uint helper(uint x) { return x; }\n", {}},
        {"no_function", "typedef uint word;\n", {}},
        {"prototype_first", "kernel void answer(global uint *);\nkernel void answer(global uint *out);\n" + plain},
        {"kernels_in_disguise",
         "// kernel void a() {}\n/* kernel void b() {} */\n#if 0\nkernel void c() {}\n#endif\n"
         "constant char d[] = \"kernel void d() {}\";\nvoid kernel_e(void) {}\n"
         "#define MAKE(name) void __kernel name##_made(void) {}\nMAKE(f)\n" +
             plain,
         {"answer", "f_made"}},
    };
}

REGISTER_TEST_OVER(source_shapes, shape, shapes(), .spec = "api:clBuildProgram c:kernel-or-kernel",
                   .rule = "Any valid source builds, and has just the kernels that it defines.",
                   .needs = {needs::compiler()})
{
    expect_kernels(t, kBuild.make(t, shape.source), shape.kernels);
}

REGISTER_TEST(source_host_names, .spec = "c:restrictions",
              .rule = "A program may give its own functions and data the names of things in the host's libraries.",
              .needs = {needs::compiler()})
{
    const Program program = kBuild.make(t, R"cl(
constant uint environ[] = {5, 7};
uint getpid(uint x) { return x + 1; }
uint getuid(uint x) { return x * 3; }
kernel void getgid(global uint *out) { *out = getuid(getpid(environ[get_global_size(0)])); }
)cl");
    expect_output(t, create_kernel(program, "getgid"), {(7 + 1) * 3});
}

constexpr size_t kNameLengths[] = {1, 64, 256, 1025};

REGISTER_TEST_OVER(kernel_name_length, length, kNameLengths, .spec = "api:clCreateKernel api:clGetKernelInfo",
                   .rule = "A kernel is found, named and run by the whole of its name.", .needs = {needs::compiler()})
{
    std::string name;
    while (name.size() < length)
        name += static_cast<char>('a' + name.size() % 26);
    const Program program = kBuild.make(t, replace_all(answering(std::to_string(length)), "answer", name));
    expect_kernels(t, program, {name});
    const Handle<cl_kernel> kernel = create_kernel(program, name);
    t.expect_equal("CL_KERNEL_FUNCTION_NAME", CL_QUERY(std::string, clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME),
                   name);
    expect_output(t, kernel, {static_cast<cl_uint>(length)});
}

} // namespace
} // namespace clconform::compiler
