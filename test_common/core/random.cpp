#include "core/random.hpp"

#include <Random123/philox.h>
#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace clconform {
namespace {

constexpr uint64_t kForNumbers = 0, kForKeys = 1;

uint64_t fnv1a(std::string_view text)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (const char c : text)
        hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
    return hash;
}

} // namespace

Random::Random(uint64_t seed, std::string_view name) : key_{seed, fnv1a(name)} {}

Random::Block Random::block(uint64_t counter, uint64_t purpose) const
{
    const auto words = r123::Philox4x64()({{counter, purpose, 0, 0}}, {{key_[0], key_[1]}});
    return {words[0], words[1], words[2], words[3]};
}

Random Random::fork(uint64_t index) const
{
    const Block words = block(index, kForKeys);
    Random forked(0, {});
    forked.key_ = {words[0], words[1]};
    return forked;
}

uint64_t Random::next()
{
    if (unused_ == 0) {
        ready_ = block(counter_++, kForNumbers);
        unused_ = ready_.size();
    }
    return ready_[--unused_];
}

size_t Random::below(size_t bound)
{
    if (bound == 0)
        throw std::invalid_argument("Random::below(0) has no answer");
    // Drawing again below this threshold leaves a whole number of copies of the range.
    const uint64_t threshold = (0 - uint64_t{bound}) % bound;
    uint64_t number = next();
    while (number < threshold)
        number = next();
    return static_cast<size_t>(number % bound);
}

void Random::fill(std::span<std::byte> bytes)
{
    for (size_t done = 0; done < bytes.size(); done += sizeof(Block)) {
        const Block words = block(counter_++, kForNumbers);
        std::memcpy(&bytes[done], words.data(), std::min(sizeof words, bytes.size() - done));
    }
}

Bytes Random::bytes(size_t size)
{
    Bytes filled(size);
    fill(filled);
    return filled;
}

} // namespace clconform
