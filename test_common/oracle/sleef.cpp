#include "oracle/sleef.hpp"

#include <sleef.h>

// GCC does not align the stack for AVX on Windows.
#if defined(__x86_64__) && !defined(_WIN32)
#include <immintrin.h>

// sleef.h declares these only to a file that is compiled for AVX as a whole.
#define OPERANDS_1(Vector) Vector
#define OPERANDS_2(Vector) Vector, Vector
#define DECLARE(name, operands, accuracy)                                                                              \
    extern "C" __m256d Sleef_##name##d4_##accuracy##avx2(OPERANDS_##operands(__m256d));                                \
    extern "C" __m512d Sleef_##name##d8_##accuracy##avx512f(OPERANDS_##operands(__m512d));
CLCONFORM_SLEEF_FUNCTIONS(DECLARE)

#define IN_VECTORS(name, operands, accuracy)                                                                           \
    in_vectors<operands>(Sleef_##name##d4_##accuracy##avx2, Sleef_##name##d8_##accuracy##avx512f, batch, results)

namespace clconform::oracle::sleef {
namespace {

template <int Operands>
[[gnu::target("avx512f")]] size_t in_eights(auto *function, const Batch &batch, double *results)
{
    const double *const x = batch.columns[0], *const y = batch.columns[1];
    size_t i = 0;
    for (; i + 8 <= batch.count; i += 8)
        if constexpr (Operands == 1)
            _mm512_storeu_pd(results + i, function(_mm512_loadu_pd(x + i)));
        else
            _mm512_storeu_pd(results + i, function(_mm512_loadu_pd(x + i), _mm512_loadu_pd(y + i)));
    return i;
}

template <int Operands>
[[gnu::target("avx2")]] size_t in_fours(auto *function, const Batch &batch, double *results)
{
    const double *const x = batch.columns[0], *const y = batch.columns[1];
    size_t i = 0;
    for (; i + 4 <= batch.count; i += 4)
        if constexpr (Operands == 1)
            _mm256_storeu_pd(results + i, function(_mm256_loadu_pd(x + i)));
        else
            _mm256_storeu_pd(results + i, function(_mm256_loadu_pd(x + i), _mm256_loadu_pd(y + i)));
    return i;
}

/// Returns how many inputs it did.
template <int Operands>
size_t in_vectors(auto *four, auto *eight, const Batch &batch, double *results)
{
    if (batch.count < 4 || batch.vector_lanes < 4 || !__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return 0;
    // A subnormal double is far below any float, and making one stalls the processor.
    const unsigned control = _mm_getcsr();
    _mm_setcsr(control | _MM_FLUSH_ZERO_ON);
    const size_t done = batch.vector_lanes >= 8 && __builtin_cpu_supports("avx512f")
                            ? in_eights<Operands>(eight, batch, results)
                            : in_fours<Operands>(four, batch, results);
    _mm_setcsr(control);
    return done;
}

} // namespace
} // namespace clconform::oracle::sleef

#else
#define IN_VECTORS(name, operands, accuracy) 0
#endif

namespace clconform::oracle::sleef {

#define VALUES_1 batch.columns[0][i]
#define VALUES_2 batch.columns[0][i], batch.columns[1][i]
#define DEFINE(name, operands, accuracy)                                                                               \
    void name(const Batch &batch, double *results)                                                                     \
    {                                                                                                                  \
        for (size_t i = IN_VECTORS(name, operands, accuracy); i < batch.count; ++i)                                    \
            results[i] = Sleef_##name##_##accuracy(VALUES_##operands);                                                 \
    }
CLCONFORM_SLEEF_FUNCTIONS(DEFINE)

} // namespace clconform::oracle::sleef
