#pragma once

#include "runner/protocol.hpp"

namespace clconform {

/// The reruns that label one failure, each in a new process. The case runs alone first. If it always passes there,
/// all that its first process had run is played again, to see whether that brings the failure back.
class Retrial {
public:
    /// `history` is every order that the failing worker was given. `reruns` is how often to run the case alone.
    Retrial(Result failure, const std::string &test, std::vector<protocol::Order> history, unsigned reruns);

    /// What the next rerun consists of.
    const std::vector<protocol::Order> &orders() const { return is_replay_ ? history_ : alone_; }
    /// Takes each result of a rerun, and returns true when that rerun is over.
    bool weigh(Result result);
    bool is_settled() const { return failure_.recheck != Recheck::none; }
    Result take_failure() { return std::move(failure_); }

private:
    void weigh_alone(Result result);
    void begin_replay();

    Result failure_;
    std::vector<protocol::Order> alone_, history_;
    unsigned reruns_, failures_ = 0, passes_ = 0;
    bool is_replay_ = false;
    std::vector<std::string> predecessors_;
    size_t replayed_ = 0;
};

} // namespace clconform
