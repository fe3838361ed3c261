// Faults in how a driver calls back.

#include "layers/faults/site.hpp"

namespace clconform::layers {
namespace {

using EventCallback = void(CL_CALLBACK *)(cl_event, cl_int, void *);
/// Destructor and release callbacks differ only in the type of their handle.
using ObjectCallback = void(CL_CALLBACK *)(void *, void *);

struct Registration {
    Plan &plan;
    EventCallback callback;
    void *user_data;
};

void CL_CALLBACK hide_error(cl_event event, cl_int status, void *data)
{
    const std::unique_ptr<Registration> registration(static_cast<Registration *>(data));
    if (status < 0)
        registration->plan.fire();
    registration->callback(event, status < 0 ? CL_COMPLETE : status, registration->user_data);
}

} // namespace

void spoil_callback(const Site &site)
{
    Call &call = site.call;
    if (call.get("callback") == 0 || call.get("object") == 0)
        return;
    auto *const user_data = call.get<void *>("user_data");
    if (call.is("clSetEventCallback")) {
        const auto callback = call.get<EventCallback>("callback");
        if (site.is_armed("callback:error_hidden")) {
            call.set("user_data", new Registration{site.plan, callback, user_data});
            call.set("callback", hide_error);
        } else if (site.strikes("callback:early")) {
            callback(call.get<cl_event>("object"), CL_COMPLETE, user_data);
            call.answer(CL_SUCCESS);
        }
    } else if (call.name().starts_with("clSet") && site.strikes("callback:early")) {
        call.get<ObjectCallback>("callback")(call.get<void *>("object"), user_data);
        call.answer(CL_SUCCESS);
    }
}

} // namespace clconform::layers
