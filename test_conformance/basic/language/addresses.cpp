#include "language/addresses.hpp"

namespace clconform::language {

Define Addresses::definition() const
{
    std::string stores;
    for (size_t k = 0; k < objects_.size(); ++k)
        stores += fmt::format("addresses[{}] = (uint)(uintptr_t)({}); ", k, objects_[k].pointer);
    return {"RECORD_ADDRESSES", fmt::format("if (get_global_id(0) == get_global_size(0) - 1) {{ {}}}", stores)};
}

// One that is never written stays odd.
Buffer Addresses::buffer(Test &t) const { return t.upload(std::vector<cl_uint>(objects_.size(), UINT32_MAX)); }

void Addresses::expect_aligned(Test &t, const Buffer &buffer, Where where) const
{
    const Values addresses = t.download(buffer, where);
    for (size_t k = 0; k < objects_.size(); ++k) {
        const auto &[pointer, alignment] = objects_[k];
        const std::string complaint =
            fmt::format("{} ends in {:#x}, so it is not aligned to {} bytes", pointer, addresses.bits(k), alignment);
        t.record(addresses.bits(k) % alignment == 0 ? std::nullopt : std::optional(complaint), where);
    }
}

} // namespace clconform::language
