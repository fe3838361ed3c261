#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

namespace clconform {

/// The trace layer's log, beside the results of a traced run.
inline constexpr const char *kTraceName = "trace.tsv";

/// What traced runs show of the core API: which entry points they called, and which of its errors they tested.
class Coverage {
public:
    /// From the weakest to the strongest. `provoked` was returned but never checked. `missed` is the one error that a
    /// case allowed, where the driver gave another status.
    enum class State { untested, excused, provoked, missed, checked };
    static constexpr std::array<std::string_view, 5> kStateNames{"untested", "excused", "provoked", "missed",
                                                                 "checked"};

    struct Error {
        State state = State::untested;
        /// Why it cannot be provoked portably, if so.
        std::string excuse{};
        /// A case that brought it to its state.
        std::string example{};

        bool is_tested() const { return state >= State::missed; }
    };
    struct EntryPoint {
        bool is_called = false;
        std::map<std::string, Error, std::less<>> errors{};
    };

    /// Starts from the specification's pairs, with nothing called.
    Coverage();
    /// Throws UsageError if the file cannot be read or is not a trace.
    void add_trace(const std::string &path);

    const auto &entry_points() const { return entry_points_; }
    /// The entry points that were not called, and the errors with neither a test nor an excuse.
    std::vector<std::string> gaps() const;
    std::string summary() const;

private:
    std::map<std::string, EntryPoint, std::less<>> entry_points_;
};

} // namespace clconform
