#include "harness/test.hpp"

namespace clconform {
namespace {

REGISTER_TEST(user_event_starts_submitted, .spec = "api:clCreateUserEvent",
              .rule = "A new user event has the status CL_SUBMITTED.")
{
    const Gate &gate = t.gate();
    const auto status = CL_QUERY(cl_int, clGetEventInfo, gate.event(), CL_EVENT_COMMAND_EXECUTION_STATUS);
    t.expect_equal("the status", status, CL_SUBMITTED);
}

} // namespace
} // namespace clconform
