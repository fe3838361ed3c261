#include "sweep.hpp"

#include "core/names.hpp"
#include "core/random.hpp"
#include "core/text.hpp"

#include <algorithm>
#include <cstdio>
#include <fmt/core.h>

namespace clconform::sweep {
namespace {

constexpr double kCleanTimeout = 60;
/// A test that has shown no failure is swept on this many cases, and one that fails anyway is given up after as many.
constexpr size_t kMostCases = 8;
/// How often a fault is tried before it is left to other tests, or for good if it is explained.
constexpr size_t kFewTries = 2;
constexpr size_t kChances = 5;

/// The harness's own complaints, which a test makes without expecting anything.
constexpr std::string_view kSetUpMessages[] = {
    "* returned CL_*",        "* returned status *",
    "* returned NULL *",      "* did not report a size",
    "* reports a size of *",  "* reports * bytes for a list *",
    "the guard zone *",       "the platform has no entry point for *",
    "a command ended with *",
};

/// The faults most likely to show that a test can fail come first, and those that prove little or cost much
/// last.
constexpr std::string_view kOrder[] = {"*:error:*", "clCommand*:drop", "*Kernel*:drop", "*Copy*:drop", "*Fill*:drop",
                                       "*:out:*",   "clEnqueue*",      "clCommand*",    "*:wrong"};
constexpr std::string_view kCostly[] = {"*:failed",
                                        "source:*",
                                        "*Program*",
                                        "clSet*",
                                        "clRetain*",
                                        "*:refused",
                                        "*Signal*",
                                        "*:0x11d3:*",
                                        "clGetDeviceInfo:0x*",
                                        "clGetPlatformInfo:0x*"};
/// The harness parses version strings, and so any test may turn red when one is spoiled.
constexpr std::string_view kLast[] = {"*:0x0901:*", "*:0x102f:*", "*:0x103d:*"};

size_t rank(const std::string &fault)
{
    const auto position = [&](std::span<const std::string_view> patterns) -> size_t {
        return std::ranges::find_if(patterns, [&](auto one) { return glob_matches(one, fault); }) - patterns.begin();
    };
    if (position(kLast) < std::size(kLast))
        return SIZE_MAX;
    const size_t early = position(kOrder), costly = position(kCostly);
    return early > 0 && costly < std::size(kCostly) ? std::size(kOrder) + 1 + costly : early;
}

/// A crash, a hang or an exit turns any test red, and so says nothing about one.
bool is_process_fault(const std::string &fault) { return glob_matches("*:process:*", fault); }

bool is_source_fault(const std::string &fault) { return fault.starts_with("source:"); }

std::string first_line(const std::string &text) { return printable(text.substr(0, text.find('\n'))); }

} // namespace

Catch classify(const Result &result)
{
    if (!is_failure(result.verdict))
        return Catch::missed;
    if (result.verdict == Verdict::crash || result.verdict == Verdict::timeout)
        return Catch::crash;
    if (result.verdict == Verdict::error)
        return Catch::set_up;
    for (const std::string &line : split(result.message, "\n")) {
        if (line.starts_with("clBuildProgram returned") && line.ends_with("its log:"))
            break;
        const auto matches = [&](std::string_view pattern) { return glob_matches(pattern, line); };
        if (matches(" *") || matches("and * more"))
            continue;
        if (matches("*; expected *") || std::ranges::none_of(kSetUpMessages, matches))
            return Catch::expectation;
    }
    return Catch::set_up;
}

std::optional<std::string> Sweep::sweep_cases(const Target &target, Reach &reach, TestState &test)
{
    std::vector<std::string> cases = target.cases;
    Random(0, target.test).shuffle(cases);
    std::set<std::string> witnesses;
    for (const auto &[fault, witness] : lists_.witnesses)
        witnesses.insert(witness);

    const size_t most_failures = effort_.proofs_only ? 4 * kMostCases : kMostCases;
    size_t passed = 0, failed = 0;
    Result excuse{.verdict = Verdict::skip};
    for (const std::string &name : cases) {
        if (effort_.proofs_only && !test.proof.empty())
            break;
        const size_t wanted = test.proof.empty() ? std::max(effort_.cases, kMostCases) : effort_.cases;
        const auto leads_on = [&](const std::string &fault) {
            return !is_source_fault(fault) && is_lead(fault, target, name, test);
        };
        const bool is_wanted = passed < wanted || std::ranges::any_of(reach[name], leads_on);
        if (!(is_wanted && failed < most_failures) && !witnesses.contains(target.area + "/" + name))
            continue;
        const Result clean = sweep_case(target, name, test);
        passed += clean.verdict == Verdict::pass ? 1 : 0;
        failed += is_failure(clean.verdict) ? 1 : 0;
        if (excuse.message.empty() || classify(clean) > classify(excuse))
            excuse = clean;
    }
    if (passed > 0)
        return std::nullopt;
    return fmt::format("{}: {}", classify(excuse) == Catch::expectation ? "red" : name_of(excuse.verdict),
                       first_line(excuse.message));
}

void Sweep::sweep_sources(const Target &target, const std::vector<std::string> &batch, Reach &reach, TestState &test)
{
    std::set<std::string> faults;
    for (const std::string &name : batch)
        std::ranges::copy_if(reach[name], std::inserter(faults, faults.end()), is_source_fault);
    for (const std::string &fault : faults) {
        if (!is_lead(fault, target, "", test))
            continue;
        const auto [results, has_fired] = subject_.run_batch(target.executable, batch, fault, kCleanTimeout);
        size_t tried = 0;
        for (const Result &result : results)
            if (has_fired && classify(result) == Catch::expectation && is_lead(fault, target, "", test) &&
                tried++ < kMostCases)
                sweep_case(target, result.name, test);
        if (tried == 0)
            record(target, batch.front(), {fault, has_fired, Catch::missed}, test);
    }
}

void Sweep::add(const Target &target)
{
    std::vector<std::vector<std::string>> batches;
    for (size_t i = 0; effort_.survey && target.cases.size() > effort_.cases && i < target.cases.size(); ++i)
        (i % target.batch == 0 ? batches.emplace_back() : batches.back()).push_back(target.cases[i]);
    Reach reach;
    for (const std::vector<std::string> &batch : batches)
        reach.merge(subject_.survey(target.executable, batch, kCleanTimeout));

    TestState test;
    const std::optional<std::string> excuse = sweep_cases(target, reach, test);
    for (const std::vector<std::string> &batch : batches)
        if (!excuse)
            sweep_sources(target, batch, reach, test);

    const std::string title = target.area + "/" + target.test;
    if (excuse) {
        ++not_swept_;
        fmt::print("{}: not swept ({})\n", title, *excuse);
    } else if (test.proof.empty()) {
        unable_to_fail_.push_back(title);
        fmt::print("{}: CANNOT FAIL; no expectation caught any of {}\n", title, counted(test.answers.size(), "fault"));
    } else {
        ++proven_;
        fmt::print("{}: catches {}\n", title, test.proof);
    }
    for (const auto &[fault, answer] : test.answers)
        if (answer == Catch::missed && effort_.every_pair && !lists_.explains(fault, {target.area}))
            fmt::print("    misses {}\n", fault);
    std::fflush(stdout);
}

Result Sweep::sweep_case(const Target &target, const std::string &name, TestState &test)
{
    const auto run = [&](const char *fault, bool reuse) {
        return subject_.run(target.executable, name, fault, reuse, kCleanTimeout);
    };
    // Reuse is trusted only if the case passes both before and after the faults.
    for (bool reuse = true;; reuse = false) {
        const Outcome probe = run(Subject::kProbe, reuse);
        if (probe.result.verdict == Verdict::fail && reuse)
            continue;
        if (probe.result.verdict != Verdict::pass)
            return probe.result;
        if (probe.reached.empty())
            return {.verdict = Verdict::skip, .message = "it makes no call to the driver"};
        const std::vector<Trial> trials = try_faults(target, name, probe, reuse, test);
        if (std::ranges::any_of(trials, [](const Trial &trial) { return trial.answer != Catch::missed; })) {
            const Result control = run(Subject::kNoFault, reuse).result;
            if (control.verdict != Verdict::pass && reuse)
                continue;
            if (control.verdict != Verdict::pass)
                return control;
        }
        for (const Trial &trial : trials)
            record(target, name, trial, test);
        std::erase_if(lists_.witnesses, [&](const auto &item) {
            return item.second == target.area + "/" + name && faults_[item.first].best == Catch::missed;
        });
        return probe.result;
    }
}

bool Sweep::is_open(const std::string &fault, const Target &target, const std::string &name,
                    const TestState &test) const
{
    if (effort_.proofs_only)
        return false;
    if (const auto witness = lists_.witnesses.find(fault); witness != lists_.witnesses.end()) {
        if (witness->second == target.area + "/" + name)
            return true;
        // A crash may be luck, so a few more cases get the chance to do better.
        if (!faults_.contains(fault) || faults_.at(fault).best != Catch::crash)
            return false;
    }
    const auto found = faults_.find(fault);
    if (found == faults_.end() || found->second.tries < kFewTries)
        return true;
    const Fault &known = found->second;
    if (known.areas.empty())
        return !test.tries.contains(fault) && !lists_.explains(fault, {target.area});
    return known.best == Catch::missed && !lists_.explains(fault, known.areas);
}

bool Sweep::is_lead(const std::string &fault, const Target &target, const std::string &name,
                    const TestState &test) const
{
    const auto tries = test.tries.find(fault);
    return !is_process_fault(fault) && (tries == test.tries.end() || tries->second < kMostCases) &&
           !lists_.explains(fault, {target.area}) && is_open(fault, target, name, test);
}

std::vector<Sweep::Trial> Sweep::try_faults(const Target &target, const std::string &name, const Outcome &probe,
                                            bool reuse, const TestState &test)
{
    std::vector<std::string> faults = probe.reached;
    std::erase_if(faults, is_process_fault);
    std::ranges::sort(faults, {}, [](const std::string &fault) { return std::pair(rank(fault), fault); });

    std::vector<Trial> trials;
    std::vector<std::string> stalled;
    bool is_proven = !test.proof.empty();
    for (const std::string &fault : faults) {
        const auto answer = test.answers.find(fault);
        const bool is_unpaired = effort_.every_pair && !lists_.explains(fault, {target.area}) &&
                                 (answer == test.answers.end() || answer->second == Catch::missed);
        if (is_proven && !is_unpaired && !is_open(fault, target, name, test))
            continue;
        const double timeout = is_source_fault(fault) ? kCleanTimeout : 2 + 4 * probe.result.seconds;
        // Some faults show only if they win a race, so a case that has caught one before gets a few chances.
        const auto witness = lists_.witnesses.find(fault);
        size_t chances =
            witness != lists_.witnesses.end() && witness->second == target.area + "/" + name ? kChances : 1;
        Outcome outcome;
        do
            outcome = subject_.run(target.executable, name, fault, reuse, timeout);
        while (--chances > 0 && !is_failure(outcome.result.verdict));
        trials.push_back({fault, outcome.has_fired, classify(outcome.result)});
        is_proven = is_proven || (outcome.has_fired && trials.back().answer == Catch::expectation);
        if (outcome.has_fired && outcome.result.verdict == Verdict::timeout)
            stalled.push_back(fault);
    }
    // A test that bounds its own waits may only have needed more time to give up.
    for (size_t i = 0; !is_proven && i < std::min(stalled.size(), kFewTries); ++i) {
        const Outcome outcome = subject_.run(target.executable, name, stalled[i], reuse, kCleanTimeout);
        trials.push_back({stalled[i], outcome.has_fired, classify(outcome.result)});
        is_proven = outcome.has_fired && trials.back().answer == Catch::expectation;
    }
    return trials;
}

void Sweep::record(const Target &target, const std::string &name, const Trial &trial, TestState &test)
{
    Fault &fault = faults_[trial.fault];
    ++fault.tries;
    ++test.tries[trial.fault];
    if (!trial.has_fired)
        return;
    const std::string full_name = target.area + "/" + name;
    fault.areas.insert(target.area);
    test.answers[trial.fault] = std::max(test.answers[trial.fault], trial.answer);
    if (trial.answer == Catch::missed)
        fault.missed_by.push_back(full_name);
    if (trial.answer > fault.best && (fault.best == Catch::crash || !lists_.witnesses.contains(trial.fault)))
        lists_.witnesses[trial.fault] = full_name;
    fault.best = std::max(fault.best, trial.answer);
    if (trial.answer == Catch::expectation && test.proof.empty())
        test.proof = trial.fault;
}

size_t Sweep::report_faults() const
{
    std::map<Catch, size_t> caught;
    size_t fired = 0, unfired = 0, elsewhere = 0, explained = 0, unexplained = 0;
    for (const auto &[name, fault] : faults_) {
        fired += fault.areas.empty() ? 0 : 1;
        if (fault.areas.empty()) {
            if (fault.tries == 0 || lists_.witnesses.contains(name) || lists_.explains(name, {}))
                continue;
            ++unfired;
            fmt::print("never fired: {} in {}\n", name, counted(fault.tries, "case"));
        } else if (fault.best != Catch::missed) {
            ++caught[fault.best];
        } else if (lists_.explains(name, fault.areas)) {
            ++explained;
        } else if (lists_.witnesses.contains(name)) {
            ++elsewhere;
        } else {
            ++unexplained;
            fmt::print("SURVIVED {} in {}, such as {}\n", name, counted(fault.missed_by.size(), "case"),
                       fault.missed_by.back());
        }
    }
    fmt::print("Faults: {} fired; caught by an expectation {}, a set-up check {}, a crash or time-out {}, a case that "
               "was not run {}; {} explained, {} unexplained; {} more never fired\n",
               fired, caught[Catch::expectation], caught[Catch::set_up], caught[Catch::crash], elsewhere, explained,
               unexplained, unfired);
    return unexplained;
}

bool Sweep::report() const
{
    fmt::print("\n");
    for (const std::string &test : unable_to_fail_)
        fmt::print("CANNOT FAIL {}\n", test);
    const size_t unexplained = effort_.proofs_only ? 0 : report_faults();
    fmt::print("Tests: {} can fail, {} cannot, {} not swept\n", proven_, unable_to_fail_.size(), not_swept_);
    fmt::print("{} in {}, on {}\n", counted(subject_.runs(), "run"), counted(subject_.workers(), "worker"),
               subject_.device() ? printable(subject_.device()->device) : "no device");
    return proven_ > 0 && unable_to_fail_.empty() && unexplained == 0;
}

} // namespace clconform::sweep
