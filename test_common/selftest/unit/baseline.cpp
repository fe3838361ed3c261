#include "report/baseline.hpp"

#include "core/errors.hpp"
#include "core/random.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace clconform {
namespace {

using Choices = std::vector<std::string>;

Baseline parsed(std::string_view text)
{
    Baseline baseline;
    baseline.parse("b", text);
    return baseline;
}

TEST(Baseline, ReadsTheSameHoweverItWasSaved)
{
    Random random(0, "baseline");
    for (int round = 0; round < 500; ++round) {
        const std::string newline = random.pick(Choices{"\n", "\r\n", "\r"});
        const auto gap = [&] { return random.pick(Choices{" ", "\t", "  \t "}); };
        const auto maybe = [&](const std::string &text) { return random.coin() ? text : ""; };
        std::string text = maybe("\xef\xbb\xbf");
        for (int line = 0; line < 3; ++line)
            text += maybe(gap() + newline) + maybe("# basic.x fail no" + newline) + maybe(gap()) +
                    fmt::format("{}.t{}/*", random.pick(Choices{"basic", "Basic"}), line) + gap() +
                    random.pick(Choices{"fail|crash", "FAIL|Crash"}) + gap() + "See #12." + maybe(gap()) +
                    (line < 2 ? newline : maybe(newline));

        const Baseline baseline = parsed(text);
        ASSERT_EQ(baseline.entries().size(), 3) << text;
        const Baseline::Entry *const entry = baseline.find("basic", "t2/int");
        ASSERT_NE(entry, nullptr) << text;
        EXPECT_EQ(entry->reason, "See #12.");
        EXPECT_THAT(entry->verdicts, testing::ElementsAre(Verdict::fail, Verdict::crash));
    }
}

TEST(Baseline, ADamagedFileIsReadOrRefusedByLine)
{
    Random random(0, "damage");
    for (int round = 0; round < 5000; ++round) {
        std::string text = "driver: A | 1\nbasic.a fail Why.\nbasic.b/* crash|pass Why not.\n";
        for (size_t edits = random.between(1, 4); edits > 0; --edits)
            text.replace(random.below(text.size()), random.below(4), 1, static_cast<char>(random.next()));
        try {
            const Baseline baseline = parsed(text);
            for (const Baseline::Entry &entry : baseline.entries())
                EXPECT_FALSE(entry.area.empty() || entry.verdicts.empty() || entry.reason.empty()) << text;
        } catch (const UsageError &error) {
            EXPECT_THAT(error.what(), testing::ContainsRegex("^b:[0-9]+: "));
        }
    }
}

TEST(Baseline, NamesTheCause)
{
    for (const auto &[line, cause] :
         {std::pair("basic.a fail", "the reason is missing"), std::pair("basic.a", "the verdict is missing"),
          std::pair("basic.a fails Why.", "'fails' is not"), std::pair("basic.a fail | crash Why.", "no spaces"),
          std::pair("a fail Why.", "not an area, a dot and a case")})
        EXPECT_THAT([text = line] { parsed(text); }, testing::ThrowsMessage<UsageError>(testing::HasSubstr(cause)));
}

TEST(Baseline, AutoTakesOnlyTheExactVersion)
{
    const EmbeddedFile files[] = {{"old/driver.txt", "driver: Acme CL | 1.2"},
                                  {"new/driver.txt", "driver: Acme CL | 1.20"}};
    const auto chosen = [&](const char *version) {
        const auto baseline = Baseline::for_driver({"Acme CL", "", version, "", ""}, files);
        return baseline ? baseline->name() : "";
    };
    EXPECT_EQ(chosen("1.2"), "old");
    EXPECT_EQ(chosen("1.20"), "new");
    EXPECT_EQ(chosen("1.2.1"), "");
}

} // namespace
} // namespace clconform
