#include "harness/test.hpp"

#include <bit>

namespace clconform {
namespace {

constexpr auto kRotate = R"cl(
void entry(global const T *value, global const T *count, global T *out)
{
    const size_t i = get_global_id(0);
    out[i] = rotate(value[i], count[i]);
})cl";

REGISTER_TEST_OVER(rotate, type, vectors_of(kIntegers), .spec = "c:integer-functions",
                   .rule = "rotate shifts each lane left by its count, and brings the lost bits back in on the right.")
{
    const Kernel kernel = t.kernel(kRotate, {{"T", type}});
    const Values value = t.samples(type), count = t.samples(type);
    const Buffer out = t.poisoned_like(value);
    t.run(kernel, value.size(), {t.upload(value), t.upload(count), out});

    const auto reference = []<class T>(T v, T n) {
        return std::rotl(std::make_unsigned_t<T>(v), int(n & (8 * sizeof(T) - 1)));
    };
    t.expect_contents(out, map_lanes<kIntegers>(reference, value, count), {{{"value", value}, {"count", count}}});
}

} // namespace
} // namespace clconform
