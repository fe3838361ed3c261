#include "language/compile_cost.hpp"

#include <ctime>
#include <future>
#include <thread>

namespace clconform::language {
namespace {

/// Processor seconds. The control may come from the driver's cache, so this alone must be ample for a slow host.
constexpr double kLeastAllowance = 15;

double processor_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

} // namespace

Program build_unless_stuck(Test &t, const std::string &source, const std::string &control, Where where)
{
    const std::string options = language_option(t.device());
    cl_context context = t.context();
    const double start = processor_seconds();
    t.build(control, options, where);
    const double control_end = processor_seconds(), allowance = kLeastAllowance + 25 * (control_end - start);

    // The thread may outlive the case, so it owns all that it uses.
    CL_CHECK(clRetainContext(context));
    std::packaged_task build([=, owned = Context(context), device = t.device()] {
        return build_program(owned, device, source, options, where);
    });
    std::future<Program> program = build.get_future();
    std::thread builder(std::move(build));
    t.attach("unfinished.cl", source);
    while (program.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready)
        if (processor_seconds() - control_end > allowance) {
            builder.detach();
            throw Failure(
                "clBuildProgram seems to hang: it has computed for over 25 times as long as for a like program", where);
        }
    builder.join();
    return program.get();
}

} // namespace clconform::language
