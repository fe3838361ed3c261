#pragma once

#include "harness/test.hpp"

#include <deque>
#include <mutex>

namespace clconform {

/// The destructor callbacks of a context or a memory object, numbered as they were registered, in the order in which
/// they ran.
class Obituaries {
public:
    static Obituaries &kept_by(Test &t) { return *t.keep(std::make_unique<Obituaries>()); }

    void watch(cl_context context);
    void watch(cl_mem memory);

    /// How many have run.
    size_t count();
    void expect_none(Test &t, std::string_view when, Where where = Where::current());
    /// Each callback must run once, last first. They may come late and on another thread.
    void expect_all(Test &t, Where where = Where::current());

private:
    struct Ticket {
        Obituaries *owner;
        size_t number;
        const void *object;
    };

    Ticket *ticket_for(const void *object) { return &tickets_.emplace_back(Ticket{this, tickets_.size(), object}); }
    template <class Raw>
    static void CL_CALLBACK on_destroyed(Raw object, void *ticket);

    std::deque<Ticket> tickets_;
    std::mutex mutex_;
    std::vector<size_t> order_;
    bool saw_other_object_ = false;
};

} // namespace clconform
