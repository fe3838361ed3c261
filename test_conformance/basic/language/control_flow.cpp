#include "harness/language/expressions.hpp"

namespace clconform::language {
namespace {

struct Snippet {
    const char *name, *source;
    unsigned (*model)(unsigned a, unsigned b);
};

/// The same statements run in the kernel and on the host.
#define SNIPPET(name, ...)                                                                                             \
    Snippet                                                                                                            \
    {                                                                                                                  \
        #name, #__VA_ARGS__, [](unsigned a, unsigned b) -> unsigned { __VA_ARGS__ }                                    \
    }
#define FALL_THROUGH [[fallthrough]]

// clang-format off
constexpr Snippet kSnippets[] = {
    SNIPPET(branch/chain,
        if (a % 8 == 0) { return b + 0x12345678; }
        if (a % 8 == 1) { b ^= a; }
        else if (a % 8 == 2) { b *= 3; }
        else if (a % 8 < 6) { if (b > a) { b -= a; } else { b >>= 2; } }
        else { b = ~b; }
        return b;),
    SNIPPET(branch/dense_switch,
        switch (a % 9) {
        case 0: b += 7; FALL_THROUGH;
        case 1: b *= 5; break;
        case 2: case 3: return a ^ b;
        default: b -= a; FALL_THROUGH;
        case 5: b >>= 1; break;
        case 6: break;
        }
        return b;),
    SNIPPET(branch/sparse_switch,
        switch (a) {
        case 0: return b + 1;
        case 32: return b * 3;
        case 0xFFFF: return b >> 3;
        case 0x80000000: return ~b;
        case 0xFFFFFFFF: return b << 2;
        default: return a + b;
        }),
    SNIPPET(branch/short_circuit,
        unsigned n = 0;
        const int both = (a & 1) && (n += 1, b & 1);
        const int either = (a & 2) || (n += 4, b & 2);
        n += 2 * both + 8 * either;
        const unsigned chosen = (a & 4) ? (n += 16) : (n += 32);
        return n + 64 * chosen;),
    SNIPPET(branch/forward_goto,
        if (a & 1) { goto second; }
        b *= 7;
        if (b & 4) { goto last; }
        second: b += a;
        last: return b;),
    SNIPPET(loop/for,
        for (unsigned k = a % 5; k < a % 37; k += 1 + b % 2) { b = b * 3 + k; }
        return b;),
    SNIPPET(loop/while,
        unsigned steps = 0;
        a %= 1000;
        b %= 1000;
        while (b != 0) { const unsigned rest = a % b; a = b; b = rest; ++steps; }
        return a * 100 + steps;),
    SNIPPET(loop/do_while,
        do { b = b * 5 + a; a >>= 3; } while (a & 3);
        return b;),
    SNIPPET(loop/break_continue,
        for (int k = 31; k >= 0; --k) {
            if ((a >> k) & 1) { continue; }
            b += k;
            if (b % 11 == 0) { break; }
        }
        return b;),
    SNIPPET(loop/nested,
        for (unsigned j = 0; j < a % 6; ++j) {
            for (unsigned k = j; k < 5; ++k) {
                b = b * 3 + j * k;
                if (b % 29 == 0) { goto done; }
                if (b % 23 == 0) { return k; }
                if (b % 7 == 0) { break; }
            }
        }
        b ^= a;
        done: return b;),
    SNIPPET(loop/backward_goto,
        again: b = b * 9 + 1;
        a /= 7;
        if (a % 3 != 0) { goto again; }
        return b;),
    SNIPPET(loop/private_array,
        unsigned counts[8] = {1, 2};
        for (; a != 0; a >>= 3) { counts[a % 8] += counts[(a + b) % 8] + 1; }
        return counts[b % 8] * 1000 + counts[b / 8 % 8];),
};
// clang-format on

constexpr auto kApply = R"cl(
#define FALL_THROUGH
uint OWN(snippet)(uint a, uint b) { SNIPPET }
void entry(global const uint *a, global const uint *b, global uint *out)
{
    const size_t i = get_global_id(0);
    out[i] = OWN(snippet)(a[i], b[i]);
})cl";

REGISTER_TEST_OVER(control_flow, snippet, kSnippets, .spec = "c:the-opencl-c-programming-language c:operators-logical",
                   .rule = "Each work-item follows its own path through C99's statements.")
{
    const Kernel kernel = t.kernel(kApply, {{"SNIPPET", snippet.source}});
    const Values a = t.samples({Scalar::u32}), b = t.samples({Scalar::u32});
    const Buffer out = t.poisoned_like(a);
    t.run(kernel, a.size(), {t.upload(a), t.upload(b), out});
    t.expect_contents(out, map_lanes<set_of(Scalar::u32)>(snippet.model, a, b), {{{"a", a}, {"b", b}}});
}

constexpr auto kCalls = R"cl(
typedef struct { uint low; uchar unused; uint4 high; } Parts;
uint declared_first(uint x);
kernel void callee(global uint *values, uint addend);

static Parts split_up(uint x) { Parts parts = {x & 0xFFFF, 0, (uint4)(x >> 16)}; return parts; }
static inline uint swap_halves(Parts parts) { parts.low <<= 16; return parts.low | parts.high.w; }
void triple(private uint *x) { *x *= 3; }

kernel void via_functions(global uint *values, uint addend)
{
    const Parts parts = split_up(values[get_global_id(0)]);
    uint x = swap_halves(parts);
    triple(&x);
    values[get_global_id(0)] = declared_first(x) + parts.low + addend;
}
kernel void via_kernel(global uint *values, uint addend)
{
    callee(values, addend);
    if (values[get_global_id(0)] & 1)
        callee(values, 5);
}
void through_function(global uint *values, uint addend) { via_kernel(values, addend); }
kernel void via_both(global uint *values, uint addend)
{
    for (uint k = 0; k < addend % 4 + 2; ++k)
        through_function(values, k);
}
kernel void callee(global uint *values, uint addend) { values[get_global_id(0)] += addend; }
uint declared_first(uint x) { return x ^ 0x5A5A5A5A; }
)cl";

cl_uint after_via_kernel(cl_uint x, cl_uint addend) { return x + addend + ((x + addend) & 1U) * 5; }

struct Caller {
    const char *name;
    cl_uint (*model)(cl_uint x, cl_uint addend);
};

constexpr Caller kCallers[] = {
    {"via_kernel", after_via_kernel},
    {"via_functions",
     [](cl_uint x, cl_uint addend) { return ((x << 16U | x >> 16U) * 3 ^ 0x5A5A5A5AU) + (x & 0xFFFFU) + addend; }},
    {"via_both",
     [](cl_uint x, cl_uint addend) {
         for (cl_uint k = 0; k < addend % 4 + 2; ++k)
             x = after_via_kernel(x, k);
         return x;
     }},
    {"callee", [](cl_uint x, cl_uint addend) { return x + addend; }},
};

REGISTER_TEST_OVER(
    calls, caller, kCallers, .spec = "c:kernel-or-kernel c:storage-class-specifiers",
    .rule = "A kernel calls functions and other kernels alike, and a called kernel can still be enqueued.")
{
    const Program program = t.build(kCalls, language_option(t.device()));
    const Values x = t.samples({Scalar::u32});
    const auto addend = static_cast<cl_uint>(t.random().next());
    const Buffer values = t.upload(x);
    t.run(create_kernel(program, caller.name), x.size(), {values, addend});
    const auto model = [&](size_t i, size_t) { return caller.model(x.get<cl_uint>(i), addend); };
    t.expect_contents(values, generate(x.type(), x.size(), model), {{{"x", x}}});
}

} // namespace
} // namespace clconform::language
