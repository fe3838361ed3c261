#include "callback.hpp"

#include "harness/hold.hpp"

#include <algorithm>

namespace clconform::events {

Callback &Callback::on(Test &t, cl_event event, cl_int type, std::function<void()> action)
{
    Callback &callback = *t.keep(std::unique_ptr<Callback>(new Callback(t, event, type, std::move(action))));
    CL_CHECK(clSetEventCallback(event, type, notify, &callback));
    return callback;
}

void CL_CALLBACK Callback::notify(cl_event event, cl_int status, void *self)
{
    Callback &callback = *static_cast<Callback *>(self);
    callback.given_event_ = event;
    callback.given_status_ = status;
    try {
        callback.action_();
    } catch (const Failure &failure) {
        callback.t_.record(fmt::format("in {}: {}", callback.name(), failure.what()), failure.where());
    }
    // Last, since the case may end as soon as it sees this.
    ++callback.calls_;
}

std::string Callback::name() const
{
    return fmt::format("the {} callback", std::ranges::find(kCallbackTypes, type_, &CallbackType::status)->name);
}

cl_int Callback::await_status(Where where) const
{
    if (!promptly([&] { return was_called(); }))
        throw Failure(name() + " was not called", where);
    t_.expect_equal("the calls of " + name(), calls_.load(), 1, where);
    t_.expect_equal("the event given to " + name(), given_event_.load(), event_, where);
    return given_status_;
}

void Callback::expect_called(Where where) const
{
    const cl_int status = await_status(where);
    // Before OpenCL 2.0 the text can be read as giving the status that the event has by then.
    const bool may_be_later = t_.device().version() < Version{2, 0} && status >= CL_COMPLETE && status < type_;
    t_.expect_equal("the status given to " + name(), status, may_be_later ? status : type_, where);
}

void Callback::expect_told_of_failure(Where where) const
{
    const cl_int status = await_status(where);
    const std::string complaint = fmt::format("{} of an event that failed was given status {}", name(), status);
    t_.record(status >= 0 ? std::optional(complaint) : std::nullopt, where);
}

} // namespace clconform::events
