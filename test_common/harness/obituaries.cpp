#include "harness/obituaries.hpp"

#include "harness/hold.hpp"

namespace clconform {

template <class Raw>
void CL_CALLBACK Obituaries::on_destroyed(Raw object, void *ticket)
{
    const auto &[owner, number, expected] = *static_cast<Ticket *>(ticket);
    const std::scoped_lock lock(owner->mutex_);
    owner->order_.push_back(number);
    owner->saw_other_object_ |= object != expected;
}

void Obituaries::watch(cl_context context)
{
    CL_CHECK(clSetContextDestructorCallback(context, on_destroyed<cl_context>, ticket_for(context)));
}

void Obituaries::watch(cl_mem memory)
{
    CL_CHECK(clSetMemObjectDestructorCallback(memory, on_destroyed<cl_mem>, ticket_for(memory)));
}

size_t Obituaries::count()
{
    const std::scoped_lock lock(mutex_);
    return order_.size();
}

void Obituaries::expect_none(Test &t, std::string_view when, Where where)
{
    t.expect_equal<size_t>(fmt::format("destructor callbacks {}", when), count(), 0, where);
}

void Obituaries::expect_all(Test &t, Where where)
{
    eventually([&] { return count() >= tickets_.size(); });
    const std::scoped_lock lock(mutex_);
    if (!t.expect_equal("destructor callbacks after the last release", order_.size(), tickets_.size(), where))
        return;
    t.expect(!saw_other_object_, "a destructor callback was given another object than its own");
    for (size_t i = 0; i < order_.size(); ++i)
        t.expect_equal(fmt::format("the callback that ran in place {}", i), order_[i], order_.size() - 1 - i, where);
}

} // namespace clconform
