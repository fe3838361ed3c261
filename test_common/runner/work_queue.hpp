#pragma once

#include "core/result.hpp"
#include "runner/selection.hpp"

#include <deque>
#include <functional>
#include <memory>

namespace clconform {

struct Incident;

/// Cases of one test that one worker runs in order, with their kernels compiled together.
struct Batch {
    const Catalog *catalog;
    const TestInfo *test;
    std::deque<std::string> cases;
    /// The crash that this batch is helping to explain, if any.
    std::shared_ptr<Incident> incident{};
};

/// Decides what runs next and who is to blame for a crash. Each case that goes in comes out as exactly one Result.
/// Batches depend only on the selection and the verdicts, never on the number of jobs.
class WorkQueue {
public:
    explicit WorkQueue(std::function<void(Result)> deliver) : deliver_(std::move(deliver)) {}

    void add(const Catalog &catalog, const Selection &selection);
    bool empty() const { return waiting_.empty(); }
    const Batch &next() const { return waiting_.front(); }
    Batch take();

    /// Takes the result of the batch's first case. After a failure the batch is left empty, and its other cases wait
    /// again. `is_shared` says that the case was using kernels of other cases, one of which may be what crashed.
    void finish_first(Batch &batch, Result result, bool is_shared);
    /// Gives this result to every case that waits.
    void abandon(const Result &result);

private:
    void requeue_in_halves(Batch &batch);
    void accept(const Batch &batch, const std::string &name, Result result);
    void leave_incident(Batch &batch);

    std::function<void(Result)> deliver_;
    std::deque<Batch> waiting_;
};

} // namespace clconform
