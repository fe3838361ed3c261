#pragma once

#include "runner/console.hpp"
#include "runner/judge.hpp"

#include <array>
#include <map>
#include <unordered_map>

namespace clconform {

/// Counts judged results, prints each test when its cases are in, and sums the run up.
class Scoreboard {
public:
    /// Unless it `shows_all`, a test with no failure and no difference prints nothing.
    Scoreboard(Console &console, const std::vector<Selection::Item> &items, size_t case_count, bool shows_all = true);

    /// `name` is what the items call the case.
    void add(const std::string &name, const Result &result, const Judgement &judgement);
    /// "10/25 cases, 1 unexpected", or nothing once all are in.
    std::string progress() const;
    /// The same, with how far a long case has come.
    std::string progress(std::string_view name, double share_done) const;
    /// `cut_short` is a word such as INTERRUPTED, or empty if the run came to its end.
    void print_summary(bool has_baseline, std::string_view cut_short);

    /// Those that are complete, or have already failed.
    std::vector<std::pair<std::string, Verdict>> test_verdicts() const;
    bool is_all_skipped() const { return verdict_counts_[static_cast<size_t>(Verdict::skip)] == finished_; }
    /// `signal` is what cut the run short, or 0.
    int exit_status(int signal) const { return signal != 0 ? 128 + signal : differences_ > 0 ? 1 : 0; }

private:
    /// A Selection::Item, as its cases come in.
    struct Tally {
        std::string name;
        size_t cases = 0, waiting = cases;
        size_t passed = 0, known = 0, failed = 0;
        /// Cases that passed or skipped, against the baseline.
        size_t stale = 0;
        std::string details{};
        std::map<std::string, size_t> skip_reasons{};
        std::vector<std::string> notes{};
        /// Of the passing cases, the one whose error takes the largest share of its bound.
        std::string least_accurate{};
        double share_of_bound = 0;

        void add(const std::string &case_name, const Result &result, const Judgement &judgement);
        bool differs() const { return failed + stale > 0; }
        Verdict verdict() const;
    };

    void print(const Tally &tally);
    void print_verdict();

    Console &console_;
    size_t case_count_;
    bool shows_all_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    std::vector<Tally> tallies_;
    std::unordered_multimap<std::string, size_t> tallies_of_case_;
    std::array<size_t, kVerdictNames.size()> verdict_counts_{};
    std::map<Recheck, size_t> recheck_counts_;
    size_t finished_ = 0, known_ = 0, differences_ = 0;
};

} // namespace clconform
