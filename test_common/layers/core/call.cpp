#include "layers/core/call.hpp"

#include "opencl/status.hpp"

#include <algorithm>

namespace clconform::layers {

size_t Call::index_of(std::string_view role) const
{
    const auto found = std::ranges::find(entry_->roles, role);
    return found == entry_->roles.end() ? kMaxParameters : found - entry_->roles.begin();
}

bool Call::has(std::string_view role) const { return index_of(role) < kMaxParameters; }

Call Call::recast(const Entry &other) const
{
    Call call(other);
    for (const std::string &role : other.roles)
        if (role != "_")
            call.set(role, get(role));
    return call;
}

void Call::forward()
{
    auto passed = arguments;
    cl_int errcode = has("errcode") ? kStatusUnset : CL_SUCCESS;
    if (has("errcode"))
        passed[index_of("errcode")] = to_word(&errcode);
    const Word returned = entry_->invoke(passed.data());
    if (entry_->returns_status)
        answer(from_word<cl_int>(returned));
    else
        answer(errcode, returned);
}

void Call::answer(cl_int new_status, Word new_result)
{
    status = new_status;
    result = new_result;
    is_answered_ = true;
}

Word Call::conclude() const
{
    if (auto *const errcode = get<cl_int *>("errcode"); errcode != nullptr && status != kStatusUnset)
        *errcode = status;
    return entry_->returns_status ? to_word(status) : result;
}

std::string source_text(const Call &call)
{
    const auto *const lengths = call.get<const size_t *>("lengths");
    std::string text;
    for (size_t i = 0; const char *piece : call.list<const char *>("string_count", "strings")) {
        if (piece == nullptr)
            return {};
        text += lengths != nullptr && lengths[i] > 0 ? std::string_view(piece, lengths[i]) : piece;
        ++i;
    }
    return text;
}

} // namespace clconform::layers
