#pragma once

#include "core/result.hpp"
#include "core/text_file.hpp"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace clconform {

/// The known results of a driver. The format is in docs/baselines.md.
class Baseline {
public:
    struct Entry {
        std::string area, pattern;
        std::vector<Verdict> verdicts;
        std::string reason, place;

        bool allows(Verdict verdict) const;
        /// As in a file: "crash|fail".
        std::string verdict_list() const;
        /// Its place, what it expects and why.
        std::string describe() const;
    };

    Baseline() = default;
    explicit Baseline(std::string name) : name_(std::move(name)) {}

    /// Reads a file, or every .txt file in a folder. Throws UsageError, naming the line at fault.
    static Baseline load(const std::string &path);
    /// The one among `files`, named "<folder>/<file>", whose folder has a line for exactly this driver.
    static std::optional<Baseline> for_driver(const DeviceIdentity &device, std::span<const EmbeddedFile> files);
    void parse(std::string_view file_name, std::string_view contents);
    void add(Entry entry);

    const std::string &name() const { return name_; }
    const std::vector<Entry> &entries() const { return entries_; }
    /// The first entry that selects the case, or null.
    const Entry *find(std::string_view area, std::string_view case_name) const;

private:
    std::string name_;
    std::vector<std::string> drivers_;
    std::vector<Entry> entries_;
    /// Positions in `entries_`. A baseline that was written from a run can have a line for each case.
    std::map<std::string, size_t, std::less<>> first_by_name_;
    std::vector<size_t> globs_;
};

/// The files of test_conformance/baselines.
std::span<const EmbeddedFile> shipped_baselines();

} // namespace clconform
