#include "core/citation.hpp"
#include "core/names.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "selftest/mock/sandbox.hpp"

#include <algorithm>
#include <gtest/gtest.h>
#include <set>

namespace clconform {
namespace {

std::string random_text(Random &random, std::string_view alphabet, size_t longest)
{
    std::string text(random.below(longest + 1), ' ');
    std::ranges::generate(text, [&] { return random.pick(alphabet); });
    return text;
}

/// The definition of a glob, with no care for speed.
bool matches_by_definition(std::string_view pattern, std::string_view name)
{
    if (pattern.empty())
        return name.empty();
    if (pattern.front() == '*')
        return matches_by_definition(pattern.substr(1), name) ||
               (!name.empty() && matches_by_definition(pattern, name.substr(1)));
    return !name.empty() && (pattern.front() == '?' || pattern.front() == name.front()) &&
           matches_by_definition(pattern.substr(1), name.substr(1));
}

TEST(Names, GlobsAgreeWithTheirDefinition)
{
    Random random(1, "globs");
    size_t matches = 0;
    for (int round = 0; round < 50000; ++round) {
        const std::string pattern = random_text(random, "ab/*?", 6), name = random_text(random, "ab/", 7);
        const bool expected = matches_by_definition(pattern, name);
        ASSERT_EQ(glob_matches(pattern, name), expected) << pattern << " on " << name;
        ASSERT_EQ(selects(pattern, name), expected || matches_by_definition(pattern + "/*", name)) << pattern;
        matches += expected ? 1 : 0;
    }
    EXPECT_GT(matches, 1000);
}

TEST(Names, OnlyPlainNamesAreValid)
{
    EXPECT_TRUE(is_valid_name("vload/global/int3"));
    for (const char *name : {"", "a b", "a,b", "a.b", "a//b", "/a", "a/", "a*"})
        EXPECT_FALSE(is_valid_name(name)) << name;
}

TEST(Text, AShellGetsEachWordBackUnchanged)
{
    Random random(2, "shell");
    std::string command = "printf '[%s]'", expected;
    for (int round = 0; round < 300; ++round) {
        const std::string word = random_text(random, "a '\"$`\\*;\n#~!{,}", 6);
        command += " " + shell_word(word);
        expected += "[" + word + "]";
    }
    EXPECT_EQ(Sandbox().run(command).out, expected);
}

TEST(Text, OnlyPrintableUtf8ReachesALog)
{
    EXPECT_EQ(printable("caf\u00e9 \u20ac \U0001f600\t\n"), "caf\u00e9 \u20ac \U0001f600\t\n");
    EXPECT_EQ(printable("\x1b \xff \xc2\x9b \xc0\x80 \xed\xa0\x80 \xe2\x82"),
              R"(\x1b \xff \xc2\x9b \xc0\x80 \xed\xa0\x80 \xe2\x82)");
}

TEST(Citations, NeedADocumentAndAnAnchor)
{
    EXPECT_EQ(expand_citations("api:clFlush c:integer-functions").size(), 2);
    EXPECT_THROW(expand_citations("clFlush"), std::invalid_argument);
    EXPECT_THROW(expand_citations("api:"), std::invalid_argument);
}

// A seed in a bug report must mean the same inputs in every build.
TEST(RandomStream, IsPinned) { EXPECT_EQ(Random(0, "rotate/short3").next(), 17095573584833293866U); }

TEST(RandomStream, DiffersBySeedNameAndFork)
{
    std::set<uint64_t> firsts;
    for (uint64_t n = 0; n < 1000; ++n)
        firsts.insert({Random(n, "a").next(), Random(0, std::to_string(n)).next(), Random(0, "a").fork(n).next()});
    EXPECT_EQ(firsts.size(), 3000);
}

TEST(RandomStream, AForkDoesNotDependOnWhatWasDrawn)
{
    Random used(3, "a");
    used.bytes(1000);
    EXPECT_EQ(used.fork(7).bytes(99), Random(3, "a").fork(7).bytes(99));
}

TEST(RandomStream, RangesAreCoveredEvenly)
{
    Random random(4, "ranges");
    std::array<int, 7> hits{};
    for (int round = 0; round < 70000; ++round)
        ++hits.at(random.between(10, 16) - 10);
    for (const int count : hits)
        EXPECT_NEAR(count, 10000, 500);
}

TEST(RandomStream, ShuffleReachesEveryOrder)
{
    Random random(5, "shuffle");
    std::set<std::string> orders;
    for (int round = 0; round < 1000; ++round) {
        std::string items = "abcd";
        random.shuffle(items);
        orders.insert(items);
    }
    EXPECT_EQ(orders.size(), 24);
}

} // namespace
} // namespace clconform
