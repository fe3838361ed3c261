#include "runner/work_queue.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <utility>

namespace clconform {

/// A crash or a hang in a shared program. Its case runs again alone, and that result is held back until the siblings
/// have run too: if none of them brings the trouble back, it must not go unreported.
struct Incident {
    struct Sighting {
        Result result{};
        std::vector<protocol::Order> history{};
    };

    std::string name;
    Sighting first, alone{};
    bool is_explained = false;

    Sighting &decisive() { return is_explained ? alone : first; }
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

/// A device that was away for a while, as after a reset, costs no case. A driver that died must not go unreported.
Result with_bad_start(Result result, Result start)
{
    if (is_death(start.verdict) && !is_failure(result.verdict))
        return start;
    result.notes.push_back("an earlier worker for it did not start: " + start.message);
    return result;
}

} // namespace

std::vector<protocol::Order> Batch::orders() const
{
    if (retrial)
        return retrial->orders();
    return {protocol::Order{test->name, {cases.begin(), cases.end()}}};
}

std::vector<Batch> make_batches(const Catalog &catalog, const Selection &selection)
{
    std::vector<Batch> batches;
    for (const auto &[test, cases] : selection.shares) {
        const size_t parts = (cases.size() + test->batch - 1) / test->batch;
        const auto boundary = [&](size_t part) { return cases.begin() + std::ptrdiff_t(cases.size() * part / parts); };
        for (size_t part = 0; part < parts; ++part)
            batches.push_back({&catalog, test, {boundary(part), boundary(part + 1)}});
    }
    return batches;
}

void WorkQueue::add(std::vector<Batch> batches)
{
    // Those that run alone go last, so that the other workers are stopped only once.
    for (const bool alone : {false, true})
        for (Batch &batch : batches)
            if (batch.test->alone == alone)
                waiting_.push_back(std::move(batch));
}

Batch WorkQueue::take()
{
    Batch batch = std::move(waiting_.front());
    waiting_.pop_front();
    return batch;
}

void WorkQueue::finish_first(Batch &batch, Result result, bool is_shared, bool has_recovered)
{
    if (batch.retrial)
        return finish_rerun(batch, std::move(result));
    if (result.verdict == Verdict::fail && is_shared)
        result.notes.emplace_back("its kernel was compiled with its siblings'; if it passes alone, rerun the test");
    if (batch.first_failure)
        return finish_after_failure(batch, std::move(result), has_recovered);
    const std::string name = std::move(batch.cases.front());
    batch.cases.pop_front();
    const Verdict verdict = result.verdict;
    result = completed(batch, name, std::move(result));
    settle_echoes(batch, !batch.echoes.empty() && verdict == Verdict::fail && result.at == batch.echoes.front().at);
    if (batch.incident && is_death(verdict))
        batch.incident->is_explained = true;

    if (is_death(verdict) && is_shared) {
        leave_incident(batch);
        batch.incident = std::make_shared<Incident>(Incident{name, {std::move(result), std::move(batch.history)}});
        requeue_in_halves(batch);
        waiting_.push_front({batch.catalog, batch.test, {name}, batch.incident});
    } else {
        if (has_recovered && !batch.incident && !needs_reruns(result))
            batch.first_failure = result;
        else if (is_failure(verdict))
            requeue_in_halves(batch);
        accept(batch, name, std::move(result));
    }
    if (batch.cases.empty())
        leave_incident(batch);
}

// A pass counts wherever it happens. Any failure but an echo gets a worker that has not failed.
void WorkQueue::finish_after_failure(Batch &batch, Result result, bool has_recovered)
{
    const std::string name = batch.cases.front();
    result = completed(batch, name, std::move(result));
    const bool is_echo =
        result.verdict == Verdict::fail && result.at == batch.first_failure->at && !needs_reruns(result);
    if (!is_failure(result.verdict)) {
        batch.cases.pop_front();
        if (result.verdict == Verdict::pass)
            settle_echoes(batch, true);
        accept(batch, name, std::move(result));
    } else {
        if (is_echo) {
            batch.cases.pop_front();
            result.notes.push_back(
                fmt::format("it ran in the process in which {} had failed", batch.first_failure->name));
            batch.echoes.push_back(std::move(result));
        }
        if (!is_echo || !has_recovered)
            requeue_in_halves(batch);
    }
    if (batch.cases.empty() && !batch.echoes.empty()) {
        Batch witness{batch.catalog, batch.test, {batch.echoes.back().name}};
        batch.echoes.pop_back();
        witness.echoes = std::exchange(batch.echoes, {});
        waiting_.push_front(std::move(witness));
    }
}

void WorkQueue::settle_echoes(Batch &batch, bool do_stand)
{
    Batch again{batch.catalog, batch.test, {}};
    for (Result &echo : std::exchange(batch.echoes, {}))
        if (do_stand)
            deliver_(std::move(echo));
        else
            again.cases.push_back(echo.name);
    if (!again.cases.empty())
        waiting_.push_front(std::move(again));
}

void WorkQueue::finish_rerun(Batch &batch, Result result)
{
    if (!batch.retrial->weigh(std::move(result)))
        return;
    if (batch.retrial->is_settled())
        deliver_(batch.retrial->take_failure());
    else
        waiting_.push_front({batch.catalog, batch.test, batch.cases, nullptr, batch.retrial});
    batch.cases.clear();
}

void WorkQueue::abandon(const Result &result)
{
    while (!empty()) {
        Batch batch = take();
        settle_echoes(batch, true);
        for (const std::string &name : batch.cases)
            accept(batch, name, result);
        leave_incident(batch);
    }
}

void WorkQueue::cut_short(const std::string &note, bool blames_suspects)
{
    for (const Batch &batch : std::exchange(waiting_, {})) {
        Result held;
        if (batch.retrial)
            held = batch.retrial->take_failure();
        else if (batch.incident && blames_suspects)
            held = std::exchange(batch.incident->decisive().result, {});
        if (held.name.empty())
            continue;
        held.notes.push_back(note);
        deliver_(std::move(held));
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

void WorkQueue::accept(Batch &batch, const std::string &name, Result result)
{
    if (auto start = std::exchange(batch.bad_start, std::nullopt))
        result = with_bad_start(std::move(result), std::move(*start));
    result = completed(batch, name, std::move(result));
    if (batch.incident && batch.incident->name == name)
        batch.incident->alone = {std::move(result), std::exchange(batch.history, {})};
    else
        conclude(batch, std::move(result), std::exchange(batch.history, {}));
}

void WorkQueue::leave_incident(Batch &batch)
{
    const std::shared_ptr<Incident> incident = std::move(batch.incident);
    if (incident.use_count() != 1)
        return;
    auto &[result, history] = incident->decisive();
    if (!incident->is_explained)
        result.notes.emplace_back("this happened once, with its siblings' kernels; alone its verdict is '" +
                                  std::string(name_of(incident->alone.result.verdict)) + "'");
    conclude(batch, std::move(result), std::move(history));
}

void WorkQueue::conclude(const Batch &batch, Result result, std::vector<protocol::Order> history)
{
    const unsigned reruns = is_failure(result.verdict) && reruns_for_ ? reruns_for_(result) : 0;
    if (reruns == 0)
        return deliver_(std::move(result));
    Batch rerun{batch.catalog, batch.test, {result.name}};
    rerun.retrial = std::make_shared<Retrial>(std::move(result), batch.test->name, std::move(history), reruns);
    waiting_.push_front(std::move(rerun));
}

} // namespace clconform
