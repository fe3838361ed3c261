// #include, from folders and from programs.

#include "core/command.hpp"
#include "core/text_file.hpp"
#include "programs.hpp"

namespace clconform::compiler {
namespace {

std::string defining(std::string_view macro, size_t value) { return fmt::format("#define {} {}\n", macro, value); }

/// Header files that last as long as this object.
class HeaderFiles {
public:
    /// Returns the folder's path.
    std::string write(const std::string &folder, const std::vector<Header> &headers) const
    {
        const std::filesystem::path root = scratch_.file(folder);
        for (const Header &header : headers) {
            std::filesystem::create_directories((root / header.name).parent_path());
            write_file((root / header.name).string(), header.text);
        }
        return root.generic_string();
    }

private:
    ScratchFolder scratch_;
};

/// Quoted only if it must be.
std::string include_option(const std::string &folder)
{
    return folder.find(' ') == std::string::npos ? "-I " + folder : "-I \"" + folder + '"';
}

REGISTER_TEST_OVER(include_folders, route, kRoutes, .spec = "api:preprocessor-options",
                   .rule = "Headers are found in each -I folder and below it, by each form of #include.",
                   .needs = {needs::compiler()})
{
    const HeaderFiles files;
    const std::string first =
        files.write("first", {{"a.h", "#ifndef A\n#include \"nested.h\"\n" + defining("A", 1) + "#endif\n"},
                              {"sub/b.h", defining("B", 2)}});
    const std::string second = files.write("second", {{"nested.h", defining("C", 3)}, {"d.h", defining("D", 4)}});
    const Conditions conditions{"A == 1", "B == 2", "C == 3", "D == 4"};
    const std::string includes =
        "#include \"a.h\"\n#include \"a.h\"\n#include <sub/b.h>\n#define NAME \"d.h\"\n#include NAME\n";
    conditions.expect_true(
        t, route.make(t, includes + conditions.source(), include_option(first) + " " + include_option(second)));
}

struct Folder {
    const char *name, *path;
};

constexpr Folder kQuotedFolders[] = {{"plain", "plain"}, {"with_space", "two words"}};

REGISTER_TEST_OVER(include_quoted_folder, folder, kQuotedFolders, .spec = "api:preprocessor-options",
                   .rule = "The folder after -I may stand in double quotes.", .needs = {needs::compiler()})
{
    const HeaderFiles files;
    const std::string path = files.write(folder.path, {{"a.h", defining("A", 1)}});
    const Conditions conditions{"A == 1", "B == 2"};
    conditions.expect_true(t, kBuild.make(t, "#include \"a.h\"\n" + conditions.source(), "-I \"" + path + "\" -D B=2"));
}

const std::string kNamedByHeader = "#include \"name.h\"\nkernel void NAME(global int *out) {}\n";

Header naming(const std::string &kernel) { return {"name.h", "#define NAME " + kernel + "\n"}; }

REGISTER_TEST(
    include_changed, .spec = "api:preprocessor-options",
    .rule = "Each build reads its headers anew, though the source and the options are those of an earlier one.",
    .needs = {needs::compiler()})
{
    const HeaderFiles files;
    for (const char *name : {"first", "other"})
        expect_kernels(t, kBuild.make(t, kNamedByHeader, include_option(files.write("headers", {naming(name)}))),
                       {name});
}

Program with_headers(Test &t, const std::string &source, const std::vector<Header> &headers,
                     const std::string &options = {})
{
    const Program object = create_program(t.context(), source);
    compile(t, object, options, headers);
    return link(t, {object});
}

REGISTER_TEST(embedded_headers, .spec = "api:clCompileProgram",
              .rule = "Each embedded header is found by its name, from the source and from another header.",
              .needs = {needs::compiler()})
{
    std::vector<Header> headers{{"outer.h", "#include \"inner.h\"\nuint twice(uint x) { return FACTOR * x; }\n"},
                                {"unused.h", "#error never included\n"},
                                {"inner.h", defining("FACTOR", 2)}};
    std::string source = "#include <outer.h>\n", sum = "0";
    cl_uint expected = 0;
    for (size_t i = 0; i < t.by_level<size_t>(4, 32, 256); ++i) {
        const size_t value = t.random().below(1000);
        headers.push_back({fmt::format("h{}.h", i), defining(fmt::format("V{}", i), value)});
        source += fmt::format("#include \"h{}.h\"\n", i);
        sum += fmt::format(" + V{}", i);
        expected += 2 * value;
    }
    expect_answer(t, with_headers(t, source + answering("twice(" + sum + ")"), headers), expected);
}

REGISTER_TEST(embedded_header_paths, .spec = "api:clCompileProgram",
              .rule = "An embedded header's name may hold folders, which tell it from another.",
              .needs = {needs::compiler()})
{
    const Conditions conditions{"A == 1", "B == 2"};
    conditions.expect_true(t, with_headers(t, "#include <mydir/a.h>\n#include \"x/y/a.h\"\n" + conditions.source(),
                                           {{"mydir/a.h", defining("A", 1)}, {"x/y/a.h", defining("B", 2)}}));
}

REGISTER_TEST(embedded_header_repeated, .spec = "api:clCompileProgram",
              .rule = "Of two embedded headers with one name, the first is used.", .needs = {needs::compiler()})
{
    expect_kernels(t, with_headers(t, kNamedByHeader, {naming("first"), naming("second")}), {"first"});
}

REGISTER_TEST(embedded_header_before_folder, .spec = "api:clCompileProgram",
              .rule = "Embedded headers are searched before the -I folders, which still supply the rest.",
              .needs = {needs::compiler()})
{
    const HeaderFiles files;
    const std::string folder = files.write("headers", {naming("from_file"), {"rest.h", "typedef int rest;\n"}});
    expect_kernels(
        t, with_headers(t, "#include \"rest.h\"\n" + kNamedByHeader, {naming("embedded")}, include_option(folder)),
        {"embedded"});
}

REGISTER_TEST(embedded_header_changed, .spec = "api:clCompileProgram",
              .rule = "An embedded header serves one compilation: the next has its own, or none.",
              .needs = {needs::compiler()})
{
    for (const char *name : {"first", "other"})
        expect_kernels(t, with_headers(t, kNamedByHeader, {naming(name)}), {name});
    t.expect_status("clCompileProgram without the header",
                    kCompile.translate(create_program(t.context(), kNamedByHeader), ""), {CL_COMPILE_PROGRAM_FAILURE});
}

} // namespace
} // namespace clconform::compiler
