#include "runner/work_queue.hpp"

#include <algorithm>

namespace clconform {

/// A crash or a hang in a shared program. Its case runs again alone, and that result is held back until the siblings
/// have run too: if none of them brings the trouble back, it must not go unreported.
struct Incident {
    Result first, alone;
    bool is_explained = false;
};

namespace {

bool is_death(Verdict verdict) { return verdict == Verdict::crash || verdict == Verdict::timeout; }

Result completed(const Batch &batch, const std::string &name, Result result)
{
    result.area = batch.catalog->area;
    result.name = name;
    if (is_failure(result.verdict)) {
        result.rule = batch.test->rule;
        result.spec = batch.test->spec;
        if (result.at.empty())
            result.at = batch.test->at;
    }
    return result;
}

} // namespace

void WorkQueue::add(const Catalog &catalog, const Selection &selection)
{
    for (const auto &[test, cases] : selection.shares) {
        const size_t parts = (cases.size() + test->batch - 1) / test->batch;
        const auto boundary = [&](size_t part) { return cases.begin() + std::ptrdiff_t(cases.size() * part / parts); };
        for (size_t part = 0; part < parts; ++part)
            waiting_.push_back({&catalog, test, {boundary(part), boundary(part + 1)}});
    }
    // Those that run alone go last, so that the other workers are stopped only once.
    std::stable_partition(waiting_.begin(), waiting_.end(), [](const Batch &batch) { return !batch.test->alone; });
}

Batch WorkQueue::take()
{
    Batch batch = std::move(waiting_.front());
    waiting_.pop_front();
    return batch;
}

void WorkQueue::finish_first(Batch &batch, Result result, bool is_shared)
{
    const std::string name = std::move(batch.cases.front());
    batch.cases.pop_front();
    const Verdict verdict = result.verdict;
    if (batch.incident && is_death(verdict))
        batch.incident->is_explained = true;

    if (is_death(verdict) && is_shared) {
        leave_incident(batch);
        batch.incident = std::make_shared<Incident>(Incident{completed(batch, name, std::move(result)), {}});
        requeue_in_halves(batch);
        waiting_.push_front({batch.catalog, batch.test, {name}, batch.incident});
    } else {
        if (is_failure(verdict) && is_shared)
            result.notes.emplace_back("its kernel was compiled with its siblings'; if it passes alone, rerun the test");
        accept(batch, name, std::move(result));
        if (is_failure(verdict))
            requeue_in_halves(batch);
    }
    if (batch.cases.empty())
        leave_incident(batch);
}

void WorkQueue::abandon(const Result &result)
{
    while (!empty()) {
        Batch batch = take();
        for (const std::string &name : batch.cases)
            accept(batch, name, result);
        leave_incident(batch);
    }
}

// Halving keeps the cost of compiling again at N log N, even if every case fails.
void WorkQueue::requeue_in_halves(Batch &batch)
{
    const auto middle = batch.cases.begin() + std::ptrdiff_t(batch.cases.size() / 2);
    for (const auto &[begin, end] : {std::pair(middle, batch.cases.end()), std::pair(batch.cases.begin(), middle)})
        if (begin != end)
            waiting_.push_front({batch.catalog, batch.test, {begin, end}, batch.incident});
    batch.cases.clear();
}

void WorkQueue::accept(const Batch &batch, const std::string &name, Result result)
{
    result = completed(batch, name, std::move(result));
    if (batch.incident && batch.incident->first.name == name)
        batch.incident->alone = std::move(result);
    else
        deliver_(std::move(result));
}

void WorkQueue::leave_incident(Batch &batch)
{
    const std::shared_ptr<Incident> incident = std::move(batch.incident);
    if (incident.use_count() != 1)
        return;
    if (!incident->is_explained)
        incident->first.notes.emplace_back("this happened once, with its siblings' kernels; alone its verdict is '" +
                                           std::string(name_of(incident->alone.verdict)) + "'");
    deliver_(std::move(incident->is_explained ? incident->alone : incident->first));
}

} // namespace clconform
