#include "runner/scheduler.hpp"
#include "runner/worker.hpp"

namespace clconform {
namespace {

class Relay : public CaseListener {
public:
    explicit Relay(RunObserver &observer) : queue([&](Result result) { observer.on_result(std::move(result)); }) {}

    void started(const std::string &) override {}
    void progressed(bool, double) override {}
    void finished(Result result) override
    {
        // As a batch of one, so that a failure sends no sibling back to the queue: this process goes on with them.
        Batch single{running->catalog, running->test, {result.name}};
        queue.finish_first(single, std::move(result), false);
    }

    WorkQueue queue;
    const Batch *running = nullptr;
};

} // namespace

void run_in_process(const Schedule &schedule, const AreaWork &workload, RunObserver &observer)
{
    Relay relay(observer);
    Environment environment(open_device(schedule.setup), schedule.setup.settings, relay);
    observer.on_device(identify(environment.device()));
    relay.queue.add(*workload.catalog, *workload.selection);
    while (!relay.queue.empty()) {
        const Batch batch = relay.queue.take();
        relay.running = &batch;
        run_order(environment, {batch.test->name, {batch.cases.begin(), batch.cases.end()}});
    }
}

} // namespace clconform
