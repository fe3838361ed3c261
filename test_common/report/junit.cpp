#include "report/junit.hpp"

#include "core/text.hpp"
#include "report/abridge.hpp"
#include "report/output_file.hpp"
#include "report/result_text.hpp"

#include <fmt/core.h>
#include <pugixml.hpp>
#include <sstream>

namespace clconform {
namespace {

constexpr size_t kMaxSummaryBytes = 500, kMaxBodyBytes = size_t{16} << 10U;

/// The child of a `testcase` that gives its outcome, or none for a pass. A known defect is `skipped`, as other tools
/// write an expected failure.
std::string_view outcome_tag(const RecordedCase &recorded)
{
    if (recorded.standing >= Standing::known)
        return recorded.standing == Standing::passed ? "" : "skipped";
    return is_failure(recorded.verdict) && recorded.verdict != Verdict::fail ? "error" : "failure";
}

void set(pugi::xml_node node, const char *attribute, std::string_view text)
{
    node.append_attribute(attribute) = visible(text).c_str();
}

/// Holds one element at a time, since a document of a million cases would not fit in memory.
class JunitWriter {
public:
    JunitWriter(RecordedRun &run, std::ostream &out) : run_(run), out_(out) {}

    void write()
    {
        // The cases that a run never reached cannot fail, so one is added that does.
        std::vector<RecordedCase> whole_run;
        if (!run_.shortfall().empty())
            whole_run.push_back({"clconform", "run"});

        out_ << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
        open(group("testsuites", "clconform", {run_.cases(), whole_run}));
        if (!whole_run.empty()) {
            open_suite(whole_run);
            write_case(whole_run.front(), {.message = fmt::format("{}. {}", run_.headline(), run_.summary())});
            out_ << "  </testsuite>\n";
        }
        for (const std::span<const RecordedCase> area : run_.areas()) {
            open_suite(area);
            for (const RecordedCase &recorded : area)
                write_case(recorded, run_.result(recorded));
            out_ << "  </testsuite>\n";
        }
        out_ << "</testsuites>\n";
    }

private:
    pugi::xml_node element(const char *tag, std::string_view name)
    {
        document_.reset();
        const pugi::xml_node node = document_.append_child(tag);
        set(node, "name", name);
        return node;
    }

    pugi::xml_node group(const char *tag, std::string_view name,
                         std::initializer_list<std::span<const RecordedCase>> parts)
    {
        size_t tests = 0, failures = 0, errors = 0, skipped = 0;
        double seconds = 0;
        for (const std::span<const RecordedCase> cases : parts)
            for (const RecordedCase &recorded : cases) {
                const std::string_view outcome = outcome_tag(recorded);
                ++tests;
                failures += outcome == "failure" ? 1 : 0;
                errors += outcome == "error" ? 1 : 0;
                skipped += outcome == "skipped" ? 1 : 0;
                seconds += recorded.seconds;
            }
        pugi::xml_node node = element(tag, name);
        node.append_attribute("tests") = tests;
        node.append_attribute("failures") = failures;
        node.append_attribute("errors") = errors;
        if (std::string_view(tag) == "testsuite")
            node.append_attribute("skipped") = skipped;
        set(node, "time", fmt::format("{:.3f}", seconds));
        return node;
    }

    /// Writes all of an element but its end tag.
    void open(pugi::xml_node node, unsigned depth = 0)
    {
        std::ostringstream whole;
        node.print(whole, "  ", pugi::format_indent | pugi::format_no_empty_element_tags, pugi::encoding_utf8, depth);
        const std::string text = whole.str();
        out_ << text.substr(0, text.rfind('>', text.rfind("</")) + 1) << '\n';
    }

    void open_suite(std::span<const RecordedCase> cases)
    {
        const RunHeader &header = run_.header();
        const std::pair<const char *, std::string> facts[] = {
            {"platform", header.device.platform},
            {"device", header.device.device},
            {"driver", header.device.driver},
            {"opencl", header.device.opencl},
            {"suite", header.suite},
            {"level", std::string(name_of(header.settings.level))},
            {"seed", std::to_string(header.settings.seed)},
        };
        pugi::xml_node suite = group("testsuite", cases.front().area, {cases});
        pugi::xml_node properties = suite.append_child("properties");
        for (const auto &[name, value] : facts) {
            const pugi::xml_node property = properties.append_child("property");
            set(property, "name", name);
            set(property, "value", abridged(value, kMaxSummaryBytes));
        }
        open(suite, 1);
    }

    void write_case(const RecordedCase &recorded, const Result &result)
    {
        pugi::xml_node node = element("testcase", recorded.name);
        set(node, "classname", recorded.area);
        set(node, "time", fmt::format("{:.3f}", recorded.seconds));
        if (recorded.standing != Standing::passed) {
            pugi::xml_node outcome = node.append_child(std::string(outcome_tag(recorded)).c_str());
            set(outcome, "message", abridged(summary(recorded.standing, result), kMaxSummaryBytes));
            if (recorded.standing < Standing::known)
                set(outcome, "type",
                    recorded.standing == Standing::unexpected ? "unexpected" : name_of(recorded.verdict));
            if (recorded.standing <= Standing::known)
                outcome.text() = visible(describe_failure(abridged(result, kMaxBodyBytes))).c_str();
        }
        if (recorded.standing > Standing::known && !result.notes.empty()) {
            // Jenkins and GitLab would take this marker for an order to publish a file.
            const std::string notes = replace_all(join(result.notes, "\n"), "[[ATTACHMENT|", "[[ ATTACHMENT|");
            node.append_child("system-out").text() = visible(abridged(notes, kMaxBodyBytes)).c_str();
        }
        node.print(out_, "  ", pugi::format_indent, pugi::encoding_utf8, 2);
    }

    static std::string summary(Standing standing, const Result &result)
    {
        if (standing == Standing::known)
            return fmt::format("known defect ({}): {}", name_of(result.verdict), result.known);
        if (standing == Standing::unexpected)
            return fmt::format("unexpected {}: {}", name_of(result.verdict), result.unexpected);
        const std::string first_line = result.message.substr(0, result.message.find('\n'));
        return result.recheck > Recheck::repeatable ? fmt::format("{}: {}", name_of(result.recheck), first_line)
                                                    : first_line;
    }

    RecordedRun &run_;
    std::ostream &out_;
    pugi::xml_document document_;
};

} // namespace

void write_junit(RecordedRun &run, const std::string &path)
{
    OutputFile file(path);
    JunitWriter(run, file.stream()).write();
    file.commit();
}

} // namespace clconform
