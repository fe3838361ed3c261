#pragma once

// Words that queues or APIs change in turn. A step that is lost, repeated or out of order changes the outcome.

#include "harness/test.hpp"

namespace clconform::relay {

inline constexpr auto kStepKernel = R"cl(
kernel void entry(global uint *words, uint round)
{
    const uint i = get_global_id(0);
    words[i] = words[i] * 1664525u + round + i;
})cl";

/// What kStepKernel does.
inline void step(std::span<std::byte> words, cl_uint round)
{
    for (cl_uint i = 0; i < words.size() / sizeof i; ++i) {
        cl_uint word = 0;
        std::memcpy(&word, &words[i * sizeof word], sizeof word);
        word = word * 1664525U + round + i;
        std::memcpy(&words[i * sizeof word], &word, sizeof word);
    }
}

/// Works on the first word for a long time. Some drivers block the host while a gate is closed, and then only this
/// keeps their queue busy while the next command is enqueued.
inline constexpr auto kChurnKernel = R"cl(
void entry(global uint *words, uint rounds)
{
    uint word = words[0];
    for (uint i = 0; i < rounds; ++i)
        word = (word ^ (word >> 7)) * 2654435761u + i;
    words[0] = word;
})cl";
inline constexpr cl_uint kLongChurn = 1U << 21U;

/// What kChurnKernel does.
inline void churn(std::span<std::byte> words, cl_uint rounds)
{
    cl_uint word = 0;
    std::memcpy(&word, words.data(), sizeof word);
    for (cl_uint i = 0; i < rounds; ++i)
        word = (word ^ (word >> 7U)) * 2654435761U + i;
    std::memcpy(words.data(), &word, sizeof word);
}

} // namespace clconform::relay
