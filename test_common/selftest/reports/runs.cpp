#include "selftest/reports/runs.hpp"

#include "core/text.hpp"

#include <cmath>
#include <fmt/core.h>

namespace clconform {

std::string hostile_text()
{
    using namespace std::string_literals;
    // NOLINTNEXTLINE(misc-misleading-bidirectional)
    return "</script><!--<script><img src=x onerror=\"document.body.remove()\">]]>&amp;'{{data}}"
           "\x1b[2J\0\xc2\x9b\xef\xbf\xbf\xe2\x80\xae\xff end"s;
}

Result hostile_result()
{
    const std::string text = hostile_text();
    return {.area = text,
            .name = text,
            .verdict = Verdict::fail,
            .message = text,
            .notes = {text},
            .accuracy = Accuracy{INFINITY, 3, text},
            .rule = text,
            .spec = "javascript:x api:\"><img>",
            .at = text,
            .rerun = text,
            .driver_output = text,
            .folder = text};
}

Result random_result(Random &random, size_t index)
{
    const auto text = [&] {
        static const std::vector<std::string> pieces{"a", " ", "\n", "\r", "\"",          "\\",
                                                     "<", "&", "é",  "😀", hostile_text()};
        std::string made;
        for (size_t left = random.below(6); left > 0; --left)
            made += random.coin() ? random.pick(pieces) : std::string(1, static_cast<char>(random.next()));
        return made;
    };
    Result result{random.coin() ? "basic" : "context", fmt::format("t{}/c{}", index % 3, index),
                  static_cast<Verdict>(random.below(kVerdictNames.size())), random.fraction(), text()};
    result.notes.resize(random.below(3), text());
    if (random.below(4) == 0)
        result.accuracy = {random.coin() ? INFINITY : random.fraction(), 2.5, text()};
    if (!is_failure(result.verdict)) {
        result.unexpected = random.below(8) == 0 ? text() : "";
        return result;
    }
    for (std::string *member :
         {&result.rule, &result.spec, &result.at, &result.rerun, &result.driver_output, &result.known})
        *member = random.coin() ? text() : "";
    result.recheck = static_cast<Recheck>(random.below(kRecheckNames.size()));
    return result;
}

Result outcome(std::string_view label, Verdict verdict, double seconds)
{
    const size_t dot = label.find('.');
    return {std::string(label.substr(0, dot)), std::string(label.substr(dot + 1)), verdict, seconds};
}

RunHeader header_for(const Results &results)
{
    return {{"Platform", "Device", "1.0", "3.0", "pid0 id0"},
            {},
            results.size() - std::ranges::count(results, kTeardown, &Result::name)};
}

void Runs::write_run(const std::string &name, const Results &results) const
{
    write_run(name, results, header_for(results));
}

void Runs::write_run(const std::string &name, const Results &results, const RunHeader &header) const
{
    std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
    ResultsFile file(path(name), header);
    for (const Result &result : results)
        file.add(result);
}

Ran Runs::clconform(const std::string &arguments) const { return run(shell_word(CLCONFORM_PROGRAM) + " " + arguments); }

void Runs::expect_refused(const std::string &arguments, const std::string &cause) const
{
    const Ran ran = clconform(arguments);
    EXPECT_EQ(ran.status, 2) << arguments;
    EXPECT_THAT(ran.err, testing::HasSubstr(cause)) << arguments;
}

} // namespace clconform
