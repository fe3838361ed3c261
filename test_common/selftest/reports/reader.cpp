#include "core/errors.hpp"
#include "core/text.hpp"
#include "report/khronos_reader.hpp"
#include "selftest/reports/runs.hpp"

namespace clconform {
namespace {

using testing::HasSubstr;
using Lines = std::vector<std::string>;

class Reader : public Runs {
protected:
    /// The results of the file "r", written out again.
    Lines reread(TornEnd torn_end = TornEnd::refuse) const
    {
        Lines lines;
        ResultsReader reader(path("r"), torn_end);
        while (const auto result = reader.next())
            lines.push_back(json_line(*result));
        return lines;
    }

    /// Why `text` is refused as a run, or nothing.
    std::string refusal(std::string_view text) const
    {
        write("r", text);
        return refusal();
    }

    std::string refusal() const
    {
        try {
            const RecordedRun run(path("r"));
            return "";
        } catch (const UsageError &error) {
            return error.what();
        }
    }

    Results write_random_run(size_t size)
    {
        Results results;
        while (results.size() < size)
            results.push_back(random_result(random_, results.size()));
        write_run("r", results);
        return results;
    }

    std::string damaged(std::string text)
    {
        for (size_t edits = random_.between(1, 3); edits > 0; --edits)
            text.replace(random_.below(text.size()), random_.below(4), random_.below(2),
                         static_cast<char>(random_.next()));
        return text;
    }

    Random random_{0, "reader"};
    const std::string header_ = json_line(header_for(Results(2))) + "\n";
    const std::string pass_ = json_line(outcome("basic.a", Verdict::pass)) + "\n";
};

TEST_F(Reader, OpensFormat1)
{
    RecordedRun run(TEST_FILES "/format-1.jsonl");
    EXPECT_EQ(run.summary(),
              "8 cases: 4 failed, 1 unexpected, 1 known defect, 1 skipped, 1 passed. This is only shard 2 of 3.");
    EXPECT_EQ(run.header().settings.seed, UINT64_MAX);

    // Every member is understood: written again, each line means the same.
    ResultsReader reader(run.path());
    EXPECT_EQ(nlohmann::json(Json(reader.header())), nlohmann::json::parse(reader.line()));
    while (const auto result = reader.next())
        EXPECT_EQ(nlohmann::json(Json(*result)), nlohmann::json::parse(reader.line()));
}

TEST_F(Reader, ReadsWhatWasWrittenHoweverItWasSaved)
{
    for (int round = 0; round < 50; ++round) {
        Lines expected;
        for (const Result &result : write_random_run(random_.below(20)))
            expected.push_back(json_line(result));
        const std::string newline = random_.coin() ? "\n" : "\r\n";
        std::string text = random_.coin() ? "\xef\xbb\xbf" : "";
        for (const std::string &line : split(read("r"), "\n"))
            text += join(
                {random_.pick(Lines{"", " ", newline, "\t" + newline}), line, random_.pick(Lines{"", " "}), newline},
                "");
        write("r", random_.coin() ? text : trim(text));
        ASSERT_EQ(reread(), expected);
    }
}

TEST_F(Reader, ARunCutAtAnyByteNeverPassesAndCanBeContinued)
{
    const Results results{outcome("basic.a", Verdict::pass), outcome("context.a", Verdict::pass)};
    write_run("r", results);
    const std::string whole = read("r");
    for (size_t size = 0; size + 1 < whole.size(); ++size) {
        // A power cut may leave zeros where the data was to go.
        write("r", whole.substr(0, size) + std::string(random_.below(2) * 100, '\0'));
        ResultsReader reader(path("r"), TornEnd::tolerate);
        if (!reader.has_header()) {
            ASSERT_NE(refusal(), "") << size;
            continue;
        }
        ASSERT_EQ(RecordedRun(path("r")).headline(), "Incomplete") << size;
        size_t done = 0;
        while (reader.next())
            ++done;
        ResultsFile file(path("r"), reader.good_bytes());
        for (; done < results.size(); ++done)
            file.add(results[done]);
        ASSERT_EQ(read("r"), whole) << size;
    }
}

TEST_F(Reader, OnlyTheLastLineMayBeTornAndOnlyOnRequest)
{
    write("r", header_ + pass_ + "{\"area\":\n\n");
    EXPECT_EQ(reread(TornEnd::tolerate).size(), 1);
    EXPECT_THAT([&] { reread(); }, testing::ThrowsMessage<UsageError>(HasSubstr("r:3: the last line is cut short")));
    EXPECT_THAT(refusal(header_ + "{\"area\":\n" + pass_), HasSubstr("r:2: the line is not a whole JSON object"));
}

TEST_F(Reader, NamesTheLineAndTheCause)
{
    const std::pair<std::string, std::string> rows[] = {
        {"", "r is empty"},
        {"some notes\n", "r:1: the line is not a whole JSON object"},
        {"\xff\xfe{", "r:1: this is UTF-16"},
        {pass_, "r:1: this is not the header"},
        {R"({"format":2})", "r:1: this file has format 2"},
        {replace_all(header_, "\"cases\":2", "\"cases\":-1"), "r:1: 'cases' is not a whole number"},
        {replace_all(header_, "}", R"(,"shard":3,"shards":2})"), "r:1: there is no shard 3 of 2"},
        {header_ + "\n" + replace_all(pass_, "pass", "passed"), "r:3: 'passed' is not a verdict"},
        {header_ + replace_all(pass_, "name", "nom"), "r:2: 'name' is missing"},
        {header_ + replace_all(pass_, "0.0", "\"0\""), "r:2: in 'seconds', type must be number"},
        {header_ + replace_all(pass_, "0.0", "-1"), "r:2: 'seconds' is negative"},
        {header_ + replace_all(pass_, "0.0", "1e999"), "r:2: number overflow"},
        {header_ + pass_ + header_, "r:3: 'verdict' is missing"},
        {header_ + pass_ + pass_, "more than one result for basic.a"},
        {header_ + pass_ + pass_ + pass_, "r:4: one result too many"},
    };
    for (const auto &[text, cause] : rows)
        EXPECT_THAT(refusal(text), HasSubstr(cause));
    EXPECT_EQ(refusal(header_ + replace_all(pass_, "}", R"(,"from_a_later_release":[1]})")), "");
}

TEST_F(Reader, EnforcesItsLimits)
{
    const auto padded = [&](size_t size) {
        return replace_all(pass_, "\"\"", '"' + std::string(size + 1 - pass_.size(), 'x') + '"');
    };
    EXPECT_EQ(refusal(header_ + padded(kMaxLineBytes)), "");
    for (const size_t size : {kMaxLineBytes + 1, 2 * kMaxLineBytes})
        EXPECT_THAT(refusal(header_ + padded(size)), HasSubstr("r:2: the line is longer than the limit of 4 MiB"));
    EXPECT_THAT(refusal(header_ + std::string(100'000, '[')),
                HasSubstr("r:2: the line has more than the limit of 1000"));
    EXPECT_THAT(refusal(header_ + replace_all(pass_, "basic", std::string(kMaxNameBytes, 'x'))),
                HasSubstr("at most 500 bytes"));
    EXPECT_THAT(refusal(replace_all(header_, ":2}", ":4000001}")), HasSubstr("limit of 4000000 cases"));
    std::filesystem::resize_file(path("r"), kMaxResultsBytes + 1);
    EXPECT_THAT(refusal(), HasSubstr("larger than the limit of 4 GiB"));
}

TEST_F(Reader, ReadsBackAResultOfAnySize)
{
    const std::string flood = "first" + std::string(kMaxLineBytes / 4, '\x01') + "last";
    write_run("r",
              {{.area = "basic", .name = "a", .message = flood, .notes = Lines(2, flood), .driver_output = flood}});
    EXPECT_THAT(ResultsReader(path("r")).next()->message,
                testing::AllOf(testing::StartsWith("first"), HasSubstr("bytes left out"), testing::EndsWith("last")));
}

TEST_F(Reader, ADamagedRunIsReadOrRefusedByName)
{
    write_random_run(5);
    const std::string whole = read("r");
    for (int round = 0; round < 500; ++round)
        ASSERT_THAT(refusal(damaged(whole)), testing::AnyOf("", testing::StartsWith(path("r"))));
}

TEST_F(Reader, ADamagedKhronosFileIsReadOrRefusedByName)
{
    const std::string whole = khronos_results("./test_basic", "", {{"a", Verdict::pass}, {"b", Verdict::crash}});
    for (int round = 0; round < 1000; ++round) {
        write("r", damaged(whole));
        try {
            EXPECT_LE(read_khronos_results({path("r")}).cases.size(), 2);
        } catch (const UsageError &error) {
            ASSERT_THAT(error.what(), testing::StartsWith(path("r")));
        }
    }
}

} // namespace
} // namespace clconform
