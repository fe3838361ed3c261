#include "core/text.hpp"
#include "core/text_file.hpp"
#include "selftest/reports/runs.hpp"

#include <pugixml.hpp>

namespace clconform {
namespace {

using enum Verdict;
using testing::HasSubstr;

class Report : public Runs {
protected:
    /// Evaluates XPath on r.xml.
    std::string junit(const std::string &query) const
    {
        pugi::xml_document document;
        EXPECT_TRUE(document.load_file(path("r.xml").c_str()));
        return pugi::xpath_query(query.c_str()).evaluate_string(document);
    }

    /// The exit status, the JUnit XML and the page must agree.
    void expect_verdict(const std::string &headline, bool passes) const
    {
        const Ran ran = clconform("report r.jsonl");
        EXPECT_EQ(ran.status, passes ? 0 : 1) << headline;
        EXPECT_THAT(ran.out, HasSubstr("\n" + headline + ". "));
        EXPECT_EQ(junit("count(//failure | //error) = 0"), passes ? "true" : "false") << headline;
        EXPECT_EQ(junit("/testsuites/@failures + /testsuites/@errors = count(//failure | //error)"), "true");
        EXPECT_NE(read("r.html").find("<h1>" + headline + "</h1>"), std::string::npos) << headline;
    }
};

TEST_F(Report, EveryOutputGivesTheSameVerdict)
{
    const Result good = outcome("a.good", pass);
    const std::tuple<Results, std::string, bool> rows[] = {
        {{good, outcome("a.b", skip)}, "Passed", true},
        {{good, {.area = "a", .name = "b", .verdict = crash, .known = "Why."}}, "Only known defects", true},
        {{good, outcome("b.good", fail)}, "Failed", false},
        {{good, outcome("a.teardown", crash)}, "Failed", false},
        {{good, {.area = "a", .name = "b", .verdict = skip, .unexpected = "pass"}}, "Failed", false},
        {{good, {.area = "a", .name = "b", .verdict = pass, .recheck = Recheck::flaky}}, "Failed", false},
        {{outcome("a.b", skip)}, "Nothing ran", true},
        {{}, "Nothing ran", true},
    };
    for (const auto &[results, headline, passes] : rows) {
        write_run("r.jsonl", results);
        expect_verdict(headline, passes);
    }
}

TEST_F(Report, ATeardownDoesNotStandInForAMissingCase)
{
    const Result teardown{.area = "a", .name = "teardown", .verdict = crash, .known = "Why."};
    write_run("r.jsonl", {outcome("a.b", pass), teardown}, header_for(Results(2)));
    expect_verdict("Incomplete", false);
    EXPECT_THAT(junit("//error/@message"), HasSubstr("cut short after 1 of 2 cases"));
}

TEST_F(Report, ARunOfSkipsHasTheStatusAskedFor)
{
    write_run("r.jsonl", {outcome("a.b", skip)});
    EXPECT_EQ(clconform("report r.jsonl --skip-status 77").status, 77);
    EXPECT_EQ(clconform("merge r.jsonl --out merged --skip-status 77").status, 77);
}

TEST_F(Report, JunitHoldsEachCaseAndItsDetail)
{
    ASSERT_EQ(clconform("report --junit r.xml " + shell_word(TEST_FILES "/format-1.jsonl")).status, 1);
    EXPECT_EQ(junit("concat(/*/@tests, /*/@failures, /*/@errors, sum(//@skipped))"), "8232");
    EXPECT_EQ(junit("count(//testsuite/testcase[@name='rotate/char'][@classname=../@name])"), "2");
    EXPECT_EQ(junit("//failure[@type='fail']/@message"), "3 lanes differ");
    EXPECT_THAT(junit("//failure[@type='fail']"), HasSubstr("OpenCL_C.html#integer-functions"));
    EXPECT_EQ(junit("//error[@type='timeout']/@message"), "flaky: no progress");
    EXPECT_EQ(junit("//testsuite[@name='context']//skipped/@message"), "known defect (crash): A use after free.");
    EXPECT_EQ(junit("//system-out"), "a note");
    EXPECT_EQ(junit("//property[@name='device']/@value"), "Sample Device");
}

TEST_F(Report, AnyTextGivesWellFormedJunit)
{
    Random random(0, "junit");
    Results results{hostile_result()};
    while (results.size() < 2000)
        results.push_back(random_result(random, results.size()));
    RunHeader header = header_for(results);
    header.device.device = hostile_text();
    write_run("r.jsonl", results, header);
    ASSERT_EQ(clconform("report r.jsonl").status, 1);
    // pugixml accepts characters that XML forbids.
    const Ran strict = run("xmllint --noout r.xml");
    EXPECT_EQ(strict.status, 0) << strict.err;
    EXPECT_EQ(junit("count(//testcase)"), "2000");
    EXPECT_EQ(junit("//failure/@message"),
              "</script><!--<script><img src=x onerror=\"document.body.remove()\">]]>&amp;'{{data}}"
              "\\x1b[2J\\x00\\xc2\\x9b\\uffff\\u202e\xef\xbf\xbd end");
}

TEST_F(Report, ReadsWhatAnAreaWrites)
{
    const Ran ran = run("sample --results r.jsonl 'good_*' mismatch hostile_text");
    EXPECT_EQ(clconform("report r.jsonl").status, ran.status);
    EXPECT_EQ(junit("count(//testcase)"), std::to_string(results("r.jsonl").size()));
}

TEST_F(Report, TheWorstErrorGoesFromTheCaseToTheMergedRun)
{
    EXPECT_THAT(run("sample --results r.jsonl good_threads").out,
                HasSubstr("nearest its bound: good_threads: 1.5 ULP, of 4 allowed, at 0x1p+1"));
    ASSERT_EQ(clconform("merge r.jsonl --out merged").status, 0);
    EXPECT_EQ(results("merged/results.jsonl").at("good_threads")["accuracy"]["error"], 1.5);
}

TEST_F(Report, SaysWhatItCannotReadOrWrite)
{
    write_run("r.jsonl", {outcome("a.b", pass)});
    write("k.json", khronos_results("test_a", "", {}));
    write_run("several/pid0_id1/results.jsonl", {});
    expect_refused("report several", "name one, such as several/pid0_id1");
    expect_refused("report none", "cannot read none");
    expect_refused("report <(cat r.jsonl)", "is not a regular file");
    expect_refused("report k.json", "can only be compared");
    expect_refused("report r.jsonl --html none/r.html", "cannot write none/r.html");
    expect_refused("report r.jsonl --junit ./r.jsonl", "would overwrite the results");
    expect_refused("report", "RUN is required");
}

TEST_F(Report, AFailedWriteLeavesTheOldReportWhole)
{
    write_run("r.jsonl", {outcome("a.b", pass)});
    write("r.html", "old");
    const Ran ran =
        run("trap '' XFSZ; ulimit -f 4; " + shell_word(CLCONFORM_PROGRAM) + " report r.jsonl --html r.html");
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.err, HasSubstr("cannot write r.html"));
    EXPECT_EQ(run("cat r.html*").out, "old");
}

/// Runs page_checks.js inside a report.
TEST_F(Report, ThePageWorksInABrowser)
{
    Results results{hostile_result(), outcome("context.rotate/c7", crash, 9)};
    results[1].message = "Killed by SIGSEGV";
    results[1].spec = "api:clCreateContext";
    results[1].folder = "failures/a #1";
    for (int i = 0; i < 100; ++i)
        results.push_back({"basic", "rotate/c" + std::to_string(i), i < 90 ? pass : skip, 0.001 * i,
                           i < 90   ? ""
                           : i < 97 ? "needs fp64"
                                    : hostile_text()});
    results[2].accuracy = {0.75, 3, "0x1.8p+1"};
    results[3].accuracy = {1.5, 3, "0x1p-149"};
    RunHeader header = header_for(results);
    header.device = {hostile_text(), hostile_text(), hostile_text(), hostile_text(), ""};
    write_run("run/results.jsonl", results, header);
    results[0].verdict = results[1].verdict = pass;
    write_run("old/results.jsonl", results, header);
    ASSERT_EQ(clconform("report run --compare old --html r.html").status, 1);

    write("r.html", read("r.html") + "<script>" + read_file(TEST_FILES "/page_checks.js") + "</script>");
    const Ran ran = run(shell_word(TEST_FILES "/open_page.sh") + " r.html");
    ASSERT_EQ(ran.status, 0) << ran.err;
    EXPECT_EQ(trim(ran.out), "all checks held");
}

} // namespace
} // namespace clconform
