#include "layers/faults/site.hpp"

#include <utility>

namespace clconform::layers {

void Plan::begin(std::string case_name, std::string fault)
{
    const std::scoped_lock lock(mutex_);
    case_ = std::move(case_name);
    fault_ = std::move(fault);
    has_fired_ = false;
    seen_.clear();
    kept_.clear();
}

void Plan::end()
{
    const std::scoped_lock lock(mutex_);
    for (const std::string &fault : std::exchange(reached_, {})) {
        const size_t colon = fault.find(':');
        if (!refusers_.contains(fault.substr(0, colon)) || fault.compare(colon, 7, ":error:") == 0)
            log_line({case_, "reached", fault});
    }
    if (fault_ == kProbe)
        log_line({case_, "probed", fault_});
    refusers_.clear();
    fault_.clear();
}

bool Plan::concerns(std::string_view function) const
{
    const std::scoped_lock lock(mutex_);
    return fault_ == kProbe || fault_.starts_with(function);
}

bool Plan::is_armed(const std::string &fault)
{
    const std::scoped_lock lock(mutex_);
    if (fault_ == kProbe)
        reached_.insert(fault);
    return fault == fault_;
}

void Plan::fire()
{
    const std::scoped_lock lock(mutex_);
    if (!fault_.empty() && !std::exchange(has_fired_, true))
        log_line({case_, "fired", fault_});
}

void Plan::note_refusal(std::string_view function)
{
    const std::scoped_lock lock(mutex_);
    refusers_.emplace(function);
}

bool Plan::has_seen(Word object, const std::string &use)
{
    const std::scoped_lock lock(mutex_);
    return !seen_[object].insert(use).second;
}

void Plan::forget(Word object)
{
    const std::scoped_lock lock(mutex_);
    seen_.erase(object);
}

void *Plan::keep(const void *data, size_t size)
{
    const std::scoped_lock lock(mutex_);
    const auto *const bytes = static_cast<const std::byte *>(data);
    return kept_.emplace_back(bytes, bytes + size).data();
}

bool Site::is_armed(std::string_view mutation) const
{
    return plan.is_armed(std::string(call.name()).append(":").append(mutation));
}

bool Site::strikes(std::string_view mutation) const
{
    const bool armed = is_armed(mutation);
    if (armed)
        plan.fire();
    return armed;
}

} // namespace clconform::layers
