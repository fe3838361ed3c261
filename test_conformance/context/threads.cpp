#include "harness/threads.hpp"
#include "workload.hpp"

namespace clconform {
namespace {

constexpr auto kSpec = "api:shared-opencl-objects";
constexpr size_t kThreads = 4;

std::string thread_name(size_t index) { return fmt::format("thread {}", index); }

REGISTER_TEST(threads_own_contexts, .spec = kSpec,
              .rule = "Host threads may each create, build in, use and release a context at the same time.",
              .needs = {needs::compiler()})
{
    const Random random = t.random();
    const size_t rounds = t.by_level(1, 2, 20);
    in_threads(t, kThreads, [&](size_t i) {
        for (size_t round = 0; round < rounds; ++round) {
            Tenant(t.device(), thread_name(i), random.fork(round * kThreads + i)).work.exercise(t);
            t.progress();
        }
    });
}

struct Sharing {
    const char *name;
    bool shares_program, shares_queue;
};

constexpr Sharing kSharings[] = {{"context", false, false}, {"program", true, false}, {"queue", true, true}};

REGISTER_TEST_OVER(threads_share, sharing, kSharings, .spec = kSpec,
                   .rule = "Host threads may use one context, program or queue at the same time, each with kernel "
                           "objects of its own.",
                   .needs = {needs::compiler()})
{
    cl_context context = t.context();
    const Program common = sharing.shares_program ? build_workload(context, t.device()) : Program();
    std::vector<cl_command_queue> queues(kThreads);
    for (cl_command_queue &queue : queues)
        queue = sharing.shares_queue ? t.queue() : t.new_queue();
    const Random random = t.random();
    const size_t rounds = t.by_level(4, 16, 200);
    in_threads(t, kThreads, [&](size_t i) {
        const Program own = sharing.shares_program ? Program() : build_workload(context, t.device());
        for (size_t round = 0; round < rounds && !t.has_failed(); ++round)
            Workload(thread_name(i), queues[i], sharing.shares_program ? common : own,
                     random.fork(round * kThreads + i))
                .exercise(t);
    });
}

REGISTER_TEST(threads_count_references, .spec = "api:clRetainContext api:clReleaseContext",
              .rule = "No retain or release of a context is lost when host threads make them at the same time.")
{
    constexpr cl_uint kEach = 20000;
    cl_context context = t.new_context();
    const auto count = [&] { return CL_QUERY(cl_uint, clGetContextInfo, context, CL_CONTEXT_REFERENCE_COUNT); };
    const auto on_all_threads = [&](decltype(&clRetainContext) call) {
        in_threads(t, kThreads, [&](size_t) {
            for (cl_uint i = 0; i < kEach; ++i)
                CL_CHECK(call(context));
        });
    };
    const cl_uint before = count();
    on_all_threads(clRetainContext);
    if (!t.expect_equal<size_t>("the count after the retains", count(), before + kThreads * kEach))
        return;
    on_all_threads(clReleaseContext);
    t.expect_equal("the count after the releases", count(), before);
}

REGISTER_TEST(
    threads_hand_over, .spec = kSpec,
    .rule = "A context is not tied to a host thread: one may create it and end, and others use and release it.",
    .needs = {needs::compiler()})
{
    std::optional<Tenant> tenant;
    const Random random = t.random();
    in_threads(t, 1, [&](size_t) { tenant.emplace(t.device(), "the context", random); });
    in_threads(t, 1, [&](size_t) { tenant->work.start(2); });
    in_threads(t, 1, [&](size_t) { tenant->work.verify(t); });
    tenant->work.exercise(t);
    in_threads(t, 1, [&](size_t) { tenant.reset(); });
}

} // namespace
} // namespace clconform
