#include "runner/retrial.hpp"

#include "core/text.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace clconform {

Retrial::Retrial(Result failure, const std::string &test, std::vector<protocol::Order> history, unsigned reruns)
    : failure_(std::move(failure)), alone_{{test, {failure_.name}}}, history_(std::move(history)), reruns_(reruns)
{
}

bool Retrial::weigh(Result result)
{
    if (!is_replay_) {
        weigh_alone(std::move(result));
        return true;
    }
    const bool is_reached = replayed_++ == predecessors_.size();
    if (!is_reached && !is_failure(result.verdict))
        return false;

    if (is_reached && is_failure(result.verdict)) {
        failure_.recheck = Recheck::order_dependent;
        failure_.notes.push_back(fmt::format("it does not fail alone, but does again with its siblings' kernels and "
                                             "the {} before it in its process",
                                             counted(predecessors_.size(), "case")));
        failure_.attachments.push_back({"ran-before.txt", join(predecessors_, "\n") + "\n"});
    } else {
        failure_.recheck = Recheck::flaky;
        failure_.notes.emplace_back("it did not fail again, alone or in a replay of its process");
    }
    return true;
}

void Retrial::weigh_alone(Result result)
{
    ++(is_failure(result.verdict) ? failures_ : passes_);
    // A process that dies leaves no attachments, but a rerun sends them ahead.
    if (failure_.attachments.empty())
        failure_.attachments = std::move(result.attachments);

    const bool is_mixed = failures_ > 0 && passes_ > 0;
    if (!is_mixed && failures_ + passes_ < reruns_)
        return;
    const bool had_company = history_.size() > 1 || (!history_.empty() && history_.front().cases.size() > 1);
    if (passes_ == 0) {
        failure_.recheck = Recheck::repeatable;
    } else if (is_mixed || !had_company) {
        failure_.recheck = Recheck::flaky;
        failure_.notes.push_back(
            fmt::format("it failed in {} of {} alone", failures_, counted(failures_ + passes_, "rerun")));
    } else {
        begin_replay();
    }
}

void Retrial::begin_replay()
{
    is_replay_ = true;
    for (const protocol::Order &order : history_)
        predecessors_.insert(predecessors_.end(), order.cases.begin(), order.cases.end());
    predecessors_.erase(std::ranges::find(predecessors_, failure_.name), predecessors_.end());
}

} // namespace clconform
