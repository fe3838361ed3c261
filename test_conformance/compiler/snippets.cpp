// The corners of C99 that OpenCL C inherits. Each snippet sets `result`, and those of a test share one build.

#include "programs.hpp"

namespace clconform::compiler {
namespace {

struct Snippet {
    const char *name;
    std::string statements;
    cl_uint result;
    Needs needs{};
    /// At file scope.
    std::string declarations{};
};

void check(Test &t, const Snippet &snippet)
{
    // `one` comes from the host, so that the compiler cannot fold everything.
    const Kernel kernel = t.kernel(
        fmt::format("{}\nvoid entry(global uint *out, uint one)\n{{\nuint result = 0;\n{}\n*out = result;\n}}\n",
                    snippet.declarations, snippet.statements));
    const std::vector<cl_uint> expected{snippet.result};
    const Buffer out = t.poisoned_like(expected);
    t.run(kernel, 1, {out, cl_uint{1}});
    t.expect_contents(out, expected);
}

/// `pattern` with `@` as 0, 1 and so on.
std::string numbered(size_t count, const std::string &pattern)
{
    std::string text;
    for (size_t i = 0; i < count; ++i)
        text += replace_all(pattern, "@", std::to_string(i));
    return text;
}

std::vector<Snippet> directives()
{
    return {
        {"define_undef",
         "#define P_A 3\nresult = P_A;\n#undef P_A\n#ifndef P_A\n#define P_A 40\n#endif\nresult += P_A;", 43},
        {"same_definition_twice", "#define P_B (1 + 2)\n#define P_B (1 /* again */ +  2)\nresult = P_B;", 3},
        {"late_expansion", "#define P_C P_D\n#define P_D 9\nresult = P_C;", 9},
        {"self_reference", "uint p_e = 4;\n#define p_e (p_e + 1)\nresult = p_e;", 5},
        {"name_without_call", "uint p_f = 4;\n#define p_f(x) (x * 10)\nresult = p_f + p_f\n(2);", 24},
        {"rescanning", "#define P_G(x) x * P_H\n#define P_H(x) (x + 1)\nresult = P_G(3)(4);", 15},
        {"commas_in_parentheses", "#define P_I(a, b) a + b\nresult = P_I(max(1u, 6u), min(2u, 9u));", 8},
        {"empty_arguments", "#define P_J(a, b, c) a##b##c\nresult = P_J(1, , 3) + P_J(, , 5) P_J(, , );", 18},
        {"pasting", "#define P_K(a, b) a##b\nresult = P_K(0x, 1F);\nresult P_K(<<, =) P_K(o, ne);", 62},
        {"stringizing", "#define P_L(x) #x\nresult = sizeof P_L(  a   +  \"\\n\" ) * 1000 + P_L(xyz)[one];", 9121},
        {"variadic", "#define P_M(a, ...) a + max(__VA_ARGS__)\nresult = P_M(1, 5u, 7u);", 8, {needs::c_version(3, 0)}},
        {"if_arithmetic",
         "#if (7 / 2 == 3) && (-7 % 2 == -1) && (1 << 4 | 1) == 17 && (0 ? 1 / 0 : 1) && -1 > 0u\nresult = 1;\n#endif",
         1},
        {"if_unknown_name", "#if p_unknown == 0 && !defined p_unknown && !defined(p_unknown)\nresult = 2;\n#endif", 2},
        {"elif", "#if 0\nresult = 1;\n#elif 2 > 1\nresult += 2;\n#elif 1\nresult += 4;\n#else\nresult += 8;\n#endif",
         2},
        {"skipped_group", "#if 0\n#error no\n#include \"none.h\"\n#if 1\n) junk (\n#endif\n#else\nresult = 3;\n#endif",
         3},
        {"spacing", "#\n  /* a */ # /* b */ define /* c */ P_N /* d\n */ 6 // e\nresult = P_N;", 6},
        {"line", "#line 700\nresult = __LINE__;\n#define P_O 20\n#line P_O \"x.cl\"\nresult += __LINE__;", 720},
        {"unknown_pragma", "#pragma clconform_unknown 1 (\n#pragma\nresult = 4;", 4},
        {"pragma_operator", "_Pragma(\"clconform_unknown\") result = 5;", 5},
        {"pragma_unexpanded",
         "#define FP_CONTRACT )\n{\n#pragma OPENCL FP_CONTRACT OFF\nresult = 6;\n}\n#undef FP_CONTRACT", 6},
        {"deep_conditionals", numbered(63, "#if 1\n") + "result = 7;\n" + numbered(63, "#endif\n"), 7},
        {"many_parameters",
         "#define P_P(" + numbered(126, "a@, ") + "z) (a125 + z)\nresult = P_P(" + numbered(126, "@, ") + "5);", 130},
    };
}

REGISTER_TEST_OVER(preprocessor, snippet, directives(), .spec = "c:preprocessor-directives-and-macros",
                   .rule = "The preprocessor is that of C99.")
{
    check(t, snippet);
}

std::vector<Snippet> spellings()
{
    return {
        {"spliced_lines", "res\\\nult = 1\\\n2; // and \\\nresult = 0;", 12},
        {"comments", "result = 8 /* // */ //* \n / 2 /*/ 3 */ /**/;", 4},
        {"comment_marks_in_strings", "result = sizeof \"/* // */\";", 9},
        {"digraphs", "uint a<:2:> = <%3, 4%>;\nresult = a<:one:>;", 4},
        {"trigraphs", "uint a?\?(2?\?) = ?\?<3, 4?\?>;\nresult = a?\?(one?\?) ?\?' 1;", 5},
        {"white_space", "result\v=\f6\t;", 6},
        {"longest_match", "uint a = one, b = 2;\nresult = a+++b;\nresult += a- - -b;", 3},
        {"integer_constants", "result = 010 + 0XaU + 0 + 00u;", 18},
        {"float_constants", "result = (uint)(0x1.8p3f + .5f + 1.f + 25e-1F);", 16},
        {"escapes", R"(result = '\'' + '\x41' + '\101' + '\0' + '\a' + "\1234"[one];)", 39 + 65 + 65 + 7 + '4'},
        {"joined_strings", "result = sizeof(\"ab\" \"\" \"\\x1\" \"2\");", 5},
        {"cpp_keywords", "uint class = one, new = 2, this = 3, template = 4;\nresult = class + new + this + template;",
         10},
        {"long_names", fmt::format("uint {0}a = 1, {0}b = 2;\nresult = {0}a * 10 + {0}b;", std::string(62, 'n')), 12},
        {"long_line", "result = one" + numbered(1000, " + 1") + ";", 1001},
    };
}

REGISTER_TEST_OVER(unusual_spelling, snippet, spellings(), .spec = "c:the-opencl-c-programming-language",
                   .rule = "Source is split into tokens as in C99.")
{
    check(t, snippet);
}

std::vector<Snippet> constructs()
{
    return {
        {"designators",
         "struct { uint a, b[3], c; } s = {.c = 7, .b = {[1] = 5, 6}};\nresult = s.a + s.b[one] * 10 + s.b[2] + s.c * "
         "100;",
         756},
        {"braces_left_out", "uint a[][2] = {1, 2, 3};\nresult = sizeof a + a[one][0] + a[one][1];", 19},
        {"compound_literal", "struct P { uint x, y; };\nresult = (struct P){3, one}.y + (uint[]){10, 20}[one];", 21},
        {"index_first", "uint a[] = {3, 4};\nresult = one[a];", 4},
        {"pointer_to_array", "uint a[2][3] = {{1, 2, 3}, {4, 5, 6}}, (*p)[3] = a;\nresult = (*(p + one))[2];", 6},
        {"unevaluated", "uint a = 1;\nresult = sizeof(a++) + (one || a++) + (!one && a++);\nresult += a * 10;", 15},
        {"enumerators", "enum { E_A = -2, E_B, E_C = E_B + 8, E_D, };\nresult = E_D;", 8},
        {"shadowed_typedef", "typedef uint t;\n{ t t = 3; result = t; }\nt u = 4;\nresult += u;", 7},
        {"name_spaces", "struct n { uint n; } n = {one};\ngoto n;\nn.n = 9;\nn: result = n.n;", 1},
        {"specifier_order",
         "int long_one = one;\nint const unsigned volatile a = 5;\nuint typedef w;\nresult = (w)a + long_one;", 6},
        {"switch_default_first",
         "switch (one + 5) { default: result = 1; case 0: result += 2; break; case 1: result = 9; }", 3},
        {"dangling_else", "if (one) if (!one) result = 1; else result = 2;", 2},
        {"empty_statements", ";;{}\nfor (;;) { if (++result > 2) break; else continue; }\ndo ; while (0);", 3},
        {"deep_blocks",
         numbered(100, "{") + "result = " + numbered(63, "(") + "one" + numbered(63, ")") + ";" + numbered(100, "}"),
         1},
        {"many_cases", "switch (one * 254) {\n" + numbered(256, "case @: result = @ * 2; break;\n") + "}", 508},
        {"unroll_hints",
         "__attribute__((opencl_unroll_hint)) for (uint i = 0; i < 5; ++i) result += i;\n"
         "__attribute__((opencl_unroll_hint(3))) while (result < 17 * one) ++result;\n"
         "__attribute__((opencl_unroll_hint(1))) do result *= 2; while (result < 60);",
         68,
         {needs::c_version(2, 0)}},
        {"struct_by_value",
         "OWN(pair) p = {{1, 2}};\nresult = OWN(swap)(p).v[0] * 10 + p.v[0];",
         21,
         {},
         "typedef struct { uint v[2]; } OWN(pair);\n"
         "static inline OWN(pair) OWN(swap)(OWN(pair) p) { uint t = p.v[0]; p.v[0] = p.v[1]; p.v[1] = t; return p; }"},
        {"many_arguments",
         "result = OWN(last)(" + numbered(126, "@, ") + "one);",
         126,
         {},
         "uint OWN(last)(" + numbered(126, "uint a@, ") + "uint z) { return a125 + z; }"},
    };
}

REGISTER_TEST_OVER(unusual_syntax, snippet, constructs(), .spec = "c:the-opencl-c-programming-language",
                   .rule = "What C99 allows and OpenCL C does not restrict compiles, and means the same.")
{
    check(t, snippet);
}

} // namespace
} // namespace clconform::compiler
