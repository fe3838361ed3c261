#pragma once

#include "runner/retrial.hpp"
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
    /// Set if its one case has already failed, and runs again only to be labelled.
    std::shared_ptr<Retrial> retrial{};
    /// What became of an earlier worker that was started for it, and never got ready.
    std::optional<Result> bad_start{};
    /// Every order of its worker. The scheduler fills it in when that worker dies.
    std::vector<protocol::Order> history{};
    /// Set if its worker has gone on after this failure.
    std::optional<Result> first_failure{};
    /// Later failures of the same check, which the first may have caused. They stand once a sibling passes in that
    /// worker, or once the last of them has also failed in another, as a batch that carries the rest.
    std::vector<Result> echoes{};

    std::vector<protocol::Order> orders() const;
    bool needs_new_process() const { return test->own_process || retrial; }
};

/// The batches of a selection, in its order.
std::vector<Batch> make_batches(const Catalog &catalog, const Selection &selection);

/// Decides what runs next and who is to blame for a crash. Each case that goes in comes out as exactly one Result.
/// Batches depend only on the selection and the verdicts, never on the number of jobs.
class WorkQueue {
public:
    /// `reruns_for` says how often to rerun a failure alone before it is delivered. Without it, none is rerun.
    explicit WorkQueue(std::function<void(Result)> deliver, std::function<unsigned(const Result &)> reruns_for = {})
        : deliver_(std::move(deliver)), reruns_for_(std::move(reruns_for))
    {
    }

    void add(std::vector<Batch> batches);
    void add(const Catalog &catalog, const Selection &selection) { add(make_batches(catalog, selection)); }
    bool empty() const { return waiting_.empty(); }
    const Batch &next() const { return waiting_.front(); }
    Batch take();
    void put_back(Batch batch) { waiting_.push_front(std::move(batch)); }

    /// Takes the result of the batch's first case. After a failure the batch is left empty, and its other cases wait
    /// again, unless the worker `has_recovered` and may go on with them. `is_shared` says that the case was using
    /// kernels of other cases, one of which may be what crashed.
    void finish_first(Batch &batch, Result result, bool is_shared, bool has_recovered = false);
    /// Gives this result to every case that waits.
    void abandon(const Result &result);
    /// Drops all that waits, but delivers the failures that were to be rerun, with `note`. With `blames_suspects` that
    /// includes a crash that may have been a sibling's doing.
    void cut_short(const std::string &note, bool blames_suspects);

private:
    void finish_rerun(Batch &batch, Result result);
    void finish_after_failure(Batch &batch, Result result, bool has_recovered);
    void settle_echoes(Batch &batch, bool do_stand);
    bool needs_reruns(const Result &failure) const { return reruns_for_ && reruns_for_(failure) > 0; }
    void requeue_in_halves(Batch &batch);
    void accept(Batch &batch, const std::string &name, Result result);
    void leave_incident(Batch &batch);
    void conclude(const Batch &batch, Result result, std::vector<protocol::Order> history);

    std::function<void(Result)> deliver_;
    std::function<unsigned(const Result &)> reruns_for_;
    std::deque<Batch> waiting_;
};

} // namespace clconform
