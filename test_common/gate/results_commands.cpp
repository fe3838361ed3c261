// The subcommands that work on finished runs: compare, merge and report.

#include "core/errors.hpp"
#include "core/text.hpp"
#include "gate/commands.hpp"
#include "gate/run_folder.hpp"
#include "report/html.hpp"
#include "report/junit.hpp"
#include "report/khronos_reader.hpp"
#include "report/merge.hpp"
#include "runner/command_line.hpp"

#include <filesystem>
#include <fmt/core.h>

namespace clconform {
namespace {

namespace fs = std::filesystem;

constexpr size_t kListedChanges = 20;

/// Like `results_in`, but explains a folder of several runs.
std::string results_of_one_run(const std::string &run)
{
    if (fs::is_directory(run) && !fs::exists(results_in(run)))
        for (const fs::directory_entry &entry : fs::directory_iterator(run))
            if (fs::exists(entry.path() / kResultsName))
                throw UsageError(fmt::format("{} holds runs in folders of their own; name one, such as {}", run,
                                             entry.path().string()));
    return results_in(run);
}

ComparedRun load_side(const std::string &path)
{
    std::vector<std::string> files;
    if (fs::is_directory(path) && !fs::exists(results_in(path))) {
        for (const fs::directory_entry &entry : fs::directory_iterator(path))
            if (lowercase(entry.path().extension().string()) == ".json")
                files.push_back(entry.path().string());
        std::ranges::sort(files);
    }
    if (std::ranges::any_of(files, is_khronos_results))
        return read_khronos_results(files);
    return is_khronos_results(path) ? read_khronos_results({path})
                                    : compared_run(RecordedRun(results_of_one_run(path)));
}

void add_rule_options(CLI::App &app, ComparisonRules &rules)
{
    std::vector<std::string> names;
    names.reserve(kChangeKindNames.size());
    for (const ChangeKindName &kind : kChangeKindNames)
        names.emplace_back(kind.option);
    const auto choose = [&rules, names](const std::string &list) {
        rules.fail_on.clear();
        for (const std::string &word : split(lowercase(list), ", ")) {
            const auto found = std::ranges::find(names, word);
            if (found == names.end())
                throw UsageError(fmt::format("--fail-on: '{}' is not one of {}", word, join(names, ", ")));
            rules.fail_on.push_back(static_cast<ChangeKind>(found - names.begin()));
        }
        if (rules.fail_on.empty())
            throw UsageError("--fail-on needs a kind of change");
    };
    app.add_option_function<std::string>("--fail-on", choose, "The changes that fail, among " + join(names, ", "))
        ->option_text("KIND,... [regression,known-regression,new-skip,missing]");
    app.add_option("--slowdown-factor", rules.slowdown_factor, "A slowdown is by at least this factor")
        ->option_text("X [2]");
    app.add_option("--slowdown-seconds", rules.slowdown_seconds, "and by at least this long")->option_text("S [1]");
    app.callback([&rules] {
        if (!(rules.slowdown_factor >= 1 && rules.slowdown_seconds >= 0))
            throw UsageError("--slowdown-factor must be 1 or more, and --slowdown-seconds 0 or more");
    });
}

struct ReportPaths {
    std::string html, junit;
};

/// A run's folder has fixed names. Any other file lends its own, so that runs can share a folder.
ReportPaths reports_beside(fs::path results)
{
    if (results.filename() == kResultsName)
        return {results.replace_filename(kReportName).string(), results.replace_filename(kJunitName).string()};
    return {results.replace_extension(".html").string(), results.replace_extension(".xml").string()};
}

void add_skip_status(CLI::App &app, int &status)
{
    add_number(app, "--skip-status", status, 0, 255, "The exit status if all is skipped (default: 0)");
}

/// Returns the exit status.
int write_reports(RecordedRun &run, const ReportPaths &paths, int skip_status,
                  const RunComparison *comparison = nullptr)
{
    if (!paths.junit.empty()) {
        write_junit(run, paths.junit);
        fmt::print("Wrote {}\n", paths.junit);
    }
    if (!paths.html.empty()) {
        write_html(run, paths.html, comparison);
        fmt::print("Wrote {}\n", paths.html);
    }
    fmt::print("{}. {}\n", run.headline(), run.summary());
    if (comparison != nullptr)
        fmt::print("\n{}", describe_comparison(*comparison, kListedChanges));
    // The last line must agree with the exit status.
    if (comparison != nullptr && comparison->passed() && !run.passed())
        fmt::print("The comparison passes, but the run itself FAILED.\n");
    if (!run.passed() || (comparison != nullptr && !comparison->passed()))
        return 1;
    return run.any_ran() ? 0 : skip_status;
}

} // namespace

int compare_command(const std::vector<std::string> &arguments)
{
    std::string old_path, new_path;
    ComparisonRules rules;
    bool lists_all = false;
    CLI::App app("Lists what changed between two runs. Exits with 1 if the new one is worse.", "clconform compare");
    app.add_option("OLD", old_path, "A run's folder or results file, or Khronos results JSON (a file or a folder)")
        ->required();
    app.add_option("NEW", new_path, "The same, for the run under test")->required();
    add_rule_options(app, rules);
    app.add_flag("--all", lists_all, fmt::format("List every change, not only {} of each kind", kListedChanges));
    if (!parse_command_line(app, arguments))
        return 0;

    ComparedRun old_run = load_side(old_path);
    const RunComparison comparison = compare_runs(std::move(old_run), load_side(new_path), rules);
    fmt::print("{}", describe_comparison(comparison, lists_all ? SIZE_MAX : kListedChanges));
    return comparison.passed() ? 0 : 1;
}

int merge_command(const std::vector<std::string> &arguments)
{
    std::vector<std::string> shards;
    std::string out;
    int skip_status = 0;
    CLI::App app("Joins the shards of a run and reports on the whole. Exits with 1 if it failed.", "clconform merge");
    app.add_option("SHARD", shards, "Every shard's folder or results file, in any order")->required();
    app.add_option("-o,--out", out, "The folder for the results, the reports and the failures' files")->required();
    add_skip_status(app, skip_status);
    if (!parse_command_line(app, arguments))
        return 0;

    const std::string results = (fs::path(out) / kResultsName).string();
    if (fs::exists(results))
        throw UsageError(fmt::format("{} holds a run already; remove it, or choose another folder", out));
    std::ranges::transform(shards, shards.begin(), results_of_one_run);
    merge_shards(shards, results);
    fmt::print("Wrote {}\n", results);
    RecordedRun run(results);
    return write_reports(run, reports_beside(results), skip_status);
}

int report_command(const std::vector<std::string> &arguments)
{
    std::string run_path, old_path;
    ReportPaths paths;
    int skip_status = 0;
    ComparisonRules rules;
    CLI::App app("Writes a run's HTML report and JUnit XML. Exits with 1 if it failed or is incomplete.",
                 "clconform report");
    app.add_option("RUN", run_path, "A run's folder or results file")->required();
    app.add_option("--html", paths.html, "Write the report here")->option_text("FILE");
    app.add_option("--junit", paths.junit, "Write JUnit XML here. With neither option, both go beside the results")
        ->option_text("FILE");
    const CLI::Option *compare =
        app.add_option("--compare", old_path, "Also show, and judge, the changes from this run")->option_text("OLD");
    add_rule_options(app, rules);
    add_skip_status(app, skip_status);
    if (!parse_command_line(app, arguments))
        return 0;

    if (is_khronos_results(run_path))
        throw UsageError(fmt::format("{} is in the Khronos format, which can only be compared", run_path));
    RecordedRun run(results_of_one_run(run_path));
    if (paths.html.empty() && paths.junit.empty())
        paths = reports_beside(run.path());
    std::error_code absent;
    for (const std::string &output : {paths.html, paths.junit})
        if (fs::equivalent(output, run.path(), absent) || fs::equivalent(output, results_in(old_path), absent))
            throw UsageError(fmt::format("a report would overwrite the results in {}", output));
    if (compare->count() == 0)
        return write_reports(run, paths, skip_status);
    const RunComparison comparison = compare_runs(load_side(old_path), compared_run(run), rules);
    return write_reports(run, paths, skip_status, &comparison);
}

} // namespace clconform
