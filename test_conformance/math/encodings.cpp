// The results that are not numbers to measure: a NaN's kind, and the values that a driver's own macros choose.

#include "accuracy.hpp"
#include "numeric/float_format.hpp"

namespace clconform::math {
namespace {

using numerics::Block;
using numerics::Findings;

REGISTER_TEST_OVER(quiet_nan, type, scalars_of(kFloats), .spec = "c:math-functions",
                   .rule = "nan gives a quiet NaN for every code.")
{
    const uint64_t quiet_bit = uint64_t{1} << (precision_of(type.scalar) - 2);
    const uint64_t quiet_nan = (uint64_t{1} << (8 * type.size() - 1)) - quiet_bit;
    const auto judge = [=](const Block &block, Findings &findings) {
        std::array<uint64_t, numerics::kBlockSize> bits{};
        block.results[0].widen(std::span(bits).first(block.count));
        for (size_t i = 0; i < block.count; ++i)
            if ((bits[i] & quiet_nan) != quiet_nan && !findings.has_enough())
                findings.fail(i, "expected a quiet NaN");
    };
    numerics::check(t, {"r = nan(a)", {{type.as_unsigned()}}, {type}, judge});
}

REGISTER_TEST_OVER(ilogb_macros, type, scalars_of(kFloats), .spec = "c:floating-point-macros-and-pragmas",
                   .rule = "ilogb gives FP_ILOGB0 for a zero, and FP_ILOGBNAN for a NaN.")
{
    const Kernel kernel = t.kernel(R"cl(
void entry(global const T *in, global int *out)
{
    out[0] = ilogb(in[0]);
    out[1] = ilogb(vload2(0, in)).s0;
    out[2] = FP_ILOGB0;
    out[3] = ilogb(in[1]);
    out[4] = ilogb(vload2(0, in)).s1;
    out[5] = FP_ILOGBNAN;
})cl",
                                   {{"T", type}});
    Values zero_and_nan(type, 2);
    zero_and_nan.set_bits(1, 0, UINT64_MAX);
    const Buffer out = t.poisoned({Scalar::i32}, 6);
    t.run(kernel, 1, {t.upload(zero_and_nan), out});

    const Values got = t.download(out);
    const auto at = [&](size_t i) { return got.get<int32_t>(i); };
    t.expect(at(2) == INT32_MIN || at(2) == -INT32_MAX, "FP_ILOGB0 is {}", at(2));
    t.expect(at(5) == INT32_MIN || at(5) == INT32_MAX, "FP_ILOGBNAN is {}", at(5));
    for (const size_t form : {0, 1}) {
        const char *const where = form == 0 ? "" : " in a vector";
        t.expect_equal(fmt::format("ilogb(0){}", where), at(form), at(2));
        t.expect_equal(fmt::format("ilogb(NAN){}", where), at(3 + form), at(5));
    }
}

} // namespace
} // namespace clconform::math
