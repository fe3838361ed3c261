#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace clconform::sweep {

/// What is known from earlier sweeps: `survivors/<area>.txt`, `survivors/common.txt` and `caught.txt` in one folder.
class Lists {
public:
    /// Missing files are empty. Throws UsageError for a bad line.
    explicit Lists(std::filesystem::path folder);

    /// Whether the common list, or that of one of the areas, says why no test may catch this fault.
    bool explains(const std::string &fault, const std::set<std::string> &areas) const;
    void save_witnesses() const;

    /// For each fault, a case that has caught it, as `area/test/case`.
    std::map<std::string, std::string> witnesses;

private:
    std::filesystem::path folder_;
    std::map<std::string, std::vector<std::string>> patterns_;
};

} // namespace clconform::sweep
