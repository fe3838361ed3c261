#pragma once

namespace clconform {

// GCC does not align the stack for AVX on Windows.
#if defined(__x86_64__) && !defined(_WIN32)

[[gnu::target("avx512f,avx512dq,avx512bw,avx512vl"), gnu::flatten]] void with_avx512(const auto &loop) { loop(); }
[[gnu::target("avx2"), gnu::flatten]] void with_avx2(const auto &loop) { loop(); }

/// Runs `loop`, and all that it can inline, compiled for the widest vectors that this host has. Pass its source file
/// to `clconform_optimize` in CMake. Let it copy its pointers and counts into locals, or no store can be vectorized.
void vectorized(const auto &loop)
{
    if (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl"))
        with_avx512(loop);
    else if (__builtin_cpu_supports("avx2"))
        with_avx2(loop);
    else
        loop();
}

#else

void vectorized(const auto &loop) { loop(); }

#endif

} // namespace clconform
