// Faults in how a driver calls back.

#include "layers/faults/site.hpp"

namespace clconform::layers {
namespace {

using EventCallback = void(CL_CALLBACK *)(cl_event, cl_int, void *);
/// Build, destructor and release callbacks differ only in the type of their handle.
using ObjectCallback = void(CL_CALLBACK *)(void *, void *);

enum class Mishap { twice, wrong_object, wrong_status, error_hidden };

/// What the program registered. It is freed after its one call.
struct Registration {
    Plan &plan;
    Mishap mishap;
    Word callback;
    void *user_data;
};

void CL_CALLBACK relay_event(cl_event event, cl_int status, void *data)
{
    const std::unique_ptr<Registration> registration(static_cast<Registration *>(data));
    const auto &[plan, mishap, callback, user_data] = *registration;
    if (mishap != Mishap::error_hidden || status < 0)
        plan.fire();
    if (mishap == Mishap::wrong_status)
        status = status == CL_COMPLETE ? CL_RUNNING : CL_QUEUED;
    if (mishap == Mishap::error_hidden && status < 0)
        status = CL_COMPLETE;
    for (int calls = mishap == Mishap::twice ? 2 : 1; calls > 0; --calls)
        from_word<EventCallback>(callback)(mishap == Mishap::wrong_object ? nullptr : event, status, user_data);
}

void CL_CALLBACK relay_object(void *object, void *data)
{
    const std::unique_ptr<Registration> registration(static_cast<Registration *>(data));
    const auto &[plan, mishap, callback, user_data] = *registration;
    plan.fire();
    for (int calls = mishap == Mishap::twice ? 2 : 1; calls > 0; --calls)
        from_word<ObjectCallback>(callback)(mishap == Mishap::wrong_object ? nullptr : object, user_data);
}

void misdeliver(const Site &site)
{
    Call &call = site.call;
    const bool is_event = call.is("clSetEventCallback");
    const auto offer = [&](std::string_view name, Mishap mishap) {
        if (!site.is_armed(name))
            return;
        call.set("user_data", new Registration{site.plan, mishap, call.get("callback"), call.get<void *>("user_data")});
        call.set("callback", is_event ? to_word(relay_event) : to_word(relay_object));
    };
    offer("callback:twice", Mishap::twice);
    offer("callback:object:wrong", Mishap::wrong_object);
    if (is_event) {
        offer("callback:status:wrong", Mishap::wrong_status);
        offer("callback:error_hidden", Mishap::error_hidden);
    }
}

/// An object's destructor callbacks, oldest first.
using Destructors = std::deque<std::pair<ObjectCallback, void *>>;

void CL_CALLBACK call_oldest(void *object, void *data)
{
    auto &waiting = *static_cast<Destructors *>(data);
    const auto [callback, user_data] = waiting.front();
    waiting.pop_front();
    callback(object, user_data);
}

void reverse_destructors(const Site &site)
{
    Call &call = site.call;
    // Never destroyed, as a driver may call back while the process ends.
    static auto &by_object = *new std::map<Word, Destructors>;
    if (!site.is_armed("callback:order:wrong"))
        return;
    Destructors &waiting = by_object[call.get("object")];
    waiting.emplace_back(call.get<ObjectCallback>("callback"), call.get<void *>("user_data"));
    if (waiting.size() > 1)
        site.plan.fire();
    call.set("callback", call_oldest);
    call.set("user_data", &waiting);
}

} // namespace

void spoil_callback(const Site &site)
{
    Call &call = site.call;
    if (call.get("free_callback") != 0 && site.strikes("callback:ignored"))
        call.set("free_callback", 0);
    if (call.get("callback") == 0)
        return;
    misdeliver(site);
    if (call.has("options") && site.strikes("callback:ignored")) {
        call.set("callback", 0);
        call.set("user_data", 0);
    }
    if (call.has("options") || call.get("object") == 0)
        return;
    if (call.name().ends_with("DestructorCallback"))
        reverse_destructors(site);
    if (!site.strikes("callback:early"))
        return;
    auto *const user_data = call.get<void *>("user_data");
    if (call.is("clSetEventCallback"))
        call.get<EventCallback>("callback")(call.get<cl_event>("object"), CL_COMPLETE, user_data);
    else
        call.get<ObjectCallback>("callback")(call.get<void *>("object"), user_data);
    call.answer(CL_SUCCESS);
}

} // namespace clconform::layers
