#include "gate/baseline_draft.hpp"

#include "core/text.hpp"
#include "gate/areas.hpp"
#include "report/output_file.hpp"
#include "report/result_text.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace clconform {
namespace {

std::string expectation(const Result &result, const Judgement &judgement)
{
    if (judgement.entry != nullptr && !judgement.differs)
        return fmt::format("{}  {}", judgement.entry->verdict_list(), judgement.entry->reason);
    if (result.verdict == Verdict::pass)
        return "pass  It passed.";
    const std::string cause = visible_line(result.message.substr(0, result.message.find('\n')));
    if (result.verdict == Verdict::skip)
        return "skip  It skipped: " + cause;
    if (result.recheck == Recheck::flaky || result.recheck == Recheck::order_dependent)
        return fmt::format("{}|pass  Not triaged, {}: {}", name_of(result.verdict), name_of(result.recheck), cause);
    return fmt::format("{}  Not triaged: {}", name_of(result.verdict), cause);
}

} // namespace

void BaselineDraft::add(const Result &result, const Judgement &judgement)
{
    const std::string name = full_name(result.area, result.name);
    tests_[name.substr(0, name.find('/'))][expectation(result, judgement)].push_back(name);
}

void BaselineDraft::write(const std::string &path, const std::string &heading,
                          const std::vector<AreaWork> &workloads) const
{
    std::map<std::string, size_t> sizes;
    for (const AreaWork &workload : workloads)
        for (const TestInfo &test : workload.catalog->tests)
            sizes[full_name(workload.catalog->area, test.name)] = test.cases.size();

    OutputFile file(path);
    file.stream() << "# " << visible_line(heading) << '\n';
    for (const auto &[test, groups] : tests_) {
        size_t cases = 0;
        for (const auto &[rest, names] : groups)
            cases += names.size();
        // One line for the test stands for its largest group, unless it would also speak for cases that did not run.
        const auto *const usual =
            cases != sizes[test]
                ? nullptr
                : &*std::ranges::max_element(groups, {}, [](auto &group) { return group.second.size(); });
        std::vector<std::string> lines;
        for (const auto &group : groups)
            if (&group != usual)
                for (const std::string &name : group.second)
                    lines.push_back(name + "  " + group.first);
        std::ranges::sort(lines);
        if (usual != nullptr)
            lines.push_back(test + "  " + usual->first);
        file.stream() << join(lines, "\n") << '\n';
    }
    file.commit();
}

} // namespace clconform
