#pragma once

#include "runner/judge.hpp"

#include <map>

namespace clconform {

/// Makes a baseline from which a run would not differ. It lists passes too, so that a case that stops running differs.
class BaselineDraft {
public:
    void add(const Result &result, const Judgement &judgement);
    /// Throws UsageError.
    void write(const std::string &path, const std::string &heading, const std::vector<AreaWork> &workloads) const;

private:
    /// The full names of a test's cases, by the rest of their lines: the verdicts and the reason.
    using Groups = std::map<std::string, std::vector<std::string>>;

    std::map<std::string, Groups> tests_;
};

} // namespace clconform
