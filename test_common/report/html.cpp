#include "report/html.hpp"

#include "core/text.hpp"
#include "core/text_file.hpp"
#include "report/abridge.hpp"
#include "report/coverage.hpp"
#include "report/json.hpp"
#include "report/output_file.hpp"
#include "report/result_text.hpp"

#include <algorithm>
#include <filesystem>
#include <fmt/core.h>
#include <unordered_map>

namespace clconform {

/// The files of report/page.
std::span<const EmbeddedFile> report_page_files();

namespace {

namespace fs = std::filesystem;

// These keep the page quick to open, however badly the run went.
constexpr size_t kMaxDetailBytes = size_t{8} << 20U, kMaxTextBytes = size_t{16} << 10U, kMaxReasonBytes = 300;
constexpr size_t kMaxReasons = 10'000, kMaxChanges = 10'000;

std::string page_file(std::string_view name)
{
    return std::string(std::ranges::find(report_page_files(), name, &EmbeddedFile::name)->contents);
}

/// Without a `<`, nothing in the data can end its script element.
std::string script_json(const Json &value) { return replace_all(json_line(value), "<", "\\u003c"); }

/// Applies `visible` to every string.
Json made_visible(Json json)
{
    if (json.is_string())
        return visible(abridged(json.get_ref<const std::string &>(), 2 * kMaxTextBytes));
    if (json.is_structured())
        for (Json &member : json)
            member = made_visible(std::move(member));
    return json;
}

Json comparison_json(const RunComparison &comparison)
{
    Json groups = Json::array();
    for (const RunComparison::Group &group : comparison.groups) {
        Json changes = Json::array();
        for (const auto &[label, before, after] :
             std::span(group.changes).first(std::min(group.changes.size(), kMaxChanges)))
            changes.push_back(Json::array({label, before, after}));
        groups.push_back({{"kind", kChangeKindNames.at(static_cast<size_t>(group.kind)).option},
                          {"title", group.title()},
                          {"fails", group.fails},
                          {"count", group.changes.size()},
                          {"changes", std::move(changes)}});
    }
    return {{"old", comparison.old_run},
            {"shared", comparison.shared},
            {"obstacles", comparison.obstacles},
            {"warnings", comparison.warnings},
            {"groups", std::move(groups)}};
}

/// Null unless the run was traced.
Json coverage_json(const RecordedRun &run)
{
    const fs::path trace = fs::path(run.path()).replace_filename(kTraceName);
    if (!fs::exists(trace))
        return {};
    Coverage coverage;
    coverage.add_trace(trace.string());
    Json entry_points = Json::array();
    for (const auto &[function, entry_point] : coverage.entry_points()) {
        Json errors = Json::array();
        for (const auto &[name, error] : entry_point.errors)
            errors.push_back(Json::array({name, Coverage::kStateNames.at(static_cast<size_t>(error.state)),
                                          visible_line(error.example.empty() ? error.excuse : error.example)}));
        entry_points.push_back(Json::array({function, entry_point.is_called, std::move(errors)}));
    }
    return {{"summary", coverage.summary()}, {"entry_points", std::move(entry_points)}};
}

/// The data that page/report.js reads. Its long lists are written an item at a time.
class PageData {
public:
    PageData(RecordedRun &run, const std::string &page_path, std::ostream &out)
        : run_(run), out_(out),
          results_folder_(fs::proximate(fs::absolute(run.path()).parent_path(), fs::absolute(page_path).parent_path()))
    {
    }

    void write(const RunComparison *comparison)
    {
        Json header = run_.header();
        // A JavaScript number would round it.
        header["seed"] = std::to_string(run_.header().settings.seed);
        const Json facts{{"header", made_visible(header)},
                         {"verdicts", kVerdictNames},
                         {"standings", kStandingNames},
                         {"coverage", coverage_json(run_)},
                         {"comparison", comparison != nullptr ? comparison_json(*comparison) : Json()}};
        out_ << "{\"facts\":" << script_json(facts) << ",\n\"areas\":[";
        const char *separator = "";
        for (const std::span<const RecordedCase> area : run_.areas()) {
            out_ << std::exchange(separator, ",");
            write_area(area);
        }
        out_ << "],\n\"reasons\":" << script_json(reasons_) << ",\n\"details\":[";
        write_details();
        out_ << "]}";
    }

private:
    void write_area(std::span<const RecordedCase> cases)
    {
        out_ << "{\"name\":" << script_json(visible_line(cases.front().area)) << ",\"cases\":[";
        const char *separator = "\n";
        for (const RecordedCase &recorded : cases) {
            out_ << std::exchange(separator, ",\n") << '[' << script_json(visible_line(recorded.name))
                 << fmt::format(",{},{},{:.4g}", static_cast<int>(recorded.standing),
                                static_cast<int>(recorded.verdict), recorded.seconds);
            if (recorded.standing == Standing::skipped)
                out_ << ',' << reason_index(run_.result(recorded).message);
            out_ << ']';
        }
        out_ << "]}";
    }

    size_t reason_index(const std::string &message)
    {
        std::string reason = abridged(message, kMaxReasonBytes);
        if (reasons_.size() >= kMaxReasons && !reason_indices_.contains(reason))
            reason = "other reasons, which are in the results file";
        const auto [entry, is_new] = reason_indices_.try_emplace(reason, reasons_.size());
        if (is_new)
            reasons_.push_back(visible(reason));
        return entry->second;
    }

    /// The gravest come first, until there is no more room.
    void write_details()
    {
        size_t bytes = 0;
        for (size_t standing = 0; standing < kStandingNames.size(); ++standing)
            for (const RecordedCase &recorded : run_.cases())
                if (recorded.standing == static_cast<Standing>(standing) && !recorded.shared_message &&
                    bytes < kMaxDetailBytes) {
                    const std::string text =
                        script_json(Json::array({&recorded - run_.cases().data(), detail(recorded)}));
                    out_ << (bytes > 0 ? ",\n" : "\n") << text;
                    bytes += text.size();
                }
    }

    Json detail(const RecordedCase &recorded)
    {
        const Result result = abridged(run_.result(recorded), kMaxTextBytes);
        Json json = result;
        for (const char *known_already : {"area", "name", "verdict", "seconds", "spec"})
            json.erase(known_already);
        for (const Citation &citation : citations_in(result.spec))
            json["spec"].push_back(Json::array({citation.title, citation.url}));
        if (stays_inside(result.folder))
            json["link"] = (results_folder_ / result.folder).lexically_normal().generic_string();
        return made_visible(std::move(json));
    }

    RecordedRun &run_;
    std::ostream &out_;
    /// From the page's folder.
    fs::path results_folder_;
    std::vector<std::string> reasons_;
    std::unordered_map<std::string, size_t> reason_indices_;
};

} // namespace

void write_html(RecordedRun &run, const std::string &path, const RunComparison *comparison)
{
    // The verdict is in the markup, so that it shows where scripts are blocked.
    const bool is_worse = comparison != nullptr && !comparison->passed();
    const std::pair<std::string_view, std::string> slots[] = {
        {"{{headline}}", is_worse && run.passed() ? "Failed the comparison" : std::string(run.headline())},
        {"{{outcome}}", !run.passed() || is_worse ? "failed"
                        : run.any_ran()           ? "passed"
                                                  : "skipped"},
        {"{{summary}}", run.summary()},
        {"/*{{style}}*/", page_file("report.css")},
        {"/*{{script}}*/", page_file("report.js") + page_file("accuracy.js") + page_file("coverage.js")},
    };
    std::string page = page_file("report.html");
    for (const auto &[slot, text] : slots)
        page = replace_all(std::move(page), slot, text);

    constexpr std::string_view kDataSlot = "{{data}}";
    const size_t data_at = page.find(kDataSlot);
    OutputFile file(path);
    file.stream() << page.substr(0, data_at);
    PageData(run, path, file.stream()).write(comparison);
    file.stream() << page.substr(data_at + kDataSlot.size());
    file.commit();
}

} // namespace clconform
