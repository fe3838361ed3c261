#pragma once

#include "lists.hpp"
#include "subject.hpp"

namespace clconform::sweep {

struct Target {
    std::string area, executable, test;
    std::vector<std::string> cases;
    size_t batch = 1;
};

struct Effort {
    /// How many passing cases of a test to sweep, besides those that are known to catch a fault.
    size_t cases = 3;
    /// Try each fault on each test, though another has caught it.
    bool every_pair = false;
    /// Probe every case first, and also sweep those that reach a fault which nothing has caught.
    bool survey = true;
    /// Leave each test as soon as it has been shown able to fail, and look for no survivors.
    bool proofs_only = false;
};

/// How a case answered a fault, from the worst to the best.
enum class Catch { missed, crash, set_up, expectation };
Catch classify(const Result &result);

/// Sweeps tests one by one, printing a line for each, and keeps the score.
class Sweep {
public:
    Sweep(Subject &subject, Lists &lists, const Effort &effort) : subject_(subject), lists_(lists), effort_(effort) {}

    void add(const Target &target);
    /// Prints the survivors and the score. True if some test was swept, each can fail and each survivor is explained.
    bool report() const;

private:
    struct Fault {
        Catch best = Catch::missed;
        size_t tries = 0;
        /// Where it fired.
        std::set<std::string> areas;
        std::vector<std::string> missed_by;
    };
    struct Trial {
        std::string fault;
        bool has_fired;
        Catch answer;
    };
    struct TestState {
        /// A fault that one of the test's own expectations caught.
        std::string proof;
        /// The best answer to each fault that fired.
        std::map<std::string, Catch> answers;
        std::map<std::string, size_t> tries;
    };

    /// Sweeps the test's seeded cases, its witnesses and its leads. Returns why none passed, if none did.
    std::optional<std::string> sweep_cases(const Target &target, Reach &reach, TestState &test);
    /// One case compiles the sources of its whole batch, so only a run of the batch shows which case a fault is in.
    void sweep_sources(const Target &target, const std::vector<std::string> &batch, Reach &reach, TestState &test);
    /// Returns the case's result without a fault.
    Result sweep_case(const Target &target, const std::string &name, TestState &test);
    std::vector<Trial> try_faults(const Target &target, const std::string &name, const Outcome &probe, bool reuse,
                                  const TestState &test);
    bool is_open(const std::string &fault, const Target &target, const std::string &name, const TestState &test) const;
    /// Whether a case that the survey found to reach this fault is worth sweeping for it.
    bool is_lead(const std::string &fault, const Target &target, const std::string &name, const TestState &test) const;
    void record(const Target &target, const std::string &name, const Trial &trial, TestState &test);
    /// Prints what became of the faults, and returns how many survivors are unexplained.
    size_t report_faults() const;

    Subject &subject_;
    Lists &lists_;
    Effort effort_;
    std::map<std::string, Fault> faults_;
    size_t proven_ = 0, not_swept_ = 0;
    std::vector<std::string> unable_to_fail_;
};

} // namespace clconform::sweep
