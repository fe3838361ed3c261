#include "profile.hpp"

namespace clconform::events {

Profile Profile::of(Test &t, cl_event event)
{
    Profile p{CL_QUERY(cl_ulong, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_QUEUED),
              CL_QUERY(cl_ulong, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_SUBMIT),
              CL_QUERY(cl_ulong, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START),
              CL_QUERY(cl_ulong, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END)};
    if (t.device().version() >= Version{2, 0})
        p.completed = CL_QUERY(cl_ulong, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_COMPLETE);
    expect_in_order(t, {{"QUEUED", p.queued},
                        {"SUBMIT", p.submitted},
                        {"START", p.started},
                        {"END", p.ended},
                        {"COMPLETE", p.completed}});
    return p;
}

void expect_in_order(Test &t, std::initializer_list<Moment> moments, Where where)
{
    for (const Moment *earlier = moments.begin(), *later = earlier + 1; later < moments.end(); earlier = later++) {
        const std::string complaint =
            fmt::format("{} is at {} ns, before {} at {} ns", later->what, later->time, earlier->what, earlier->time);
        t.record(later->time < earlier->time ? std::optional(complaint) : std::nullopt, where);
    }
}

} // namespace clconform::events
