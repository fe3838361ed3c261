#include "gate/deqp_lists.hpp"

#include "core/text.hpp"
#include "gate/areas.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <regex>

namespace clconform {
namespace {

/// The library compiles an expression by recursion.
constexpr size_t kMaxExpressionBytes = 2000;

class Expression {
public:
    explicit Expression(const Line &line)
    {
        if (line.text.size() > kMaxExpressionBytes)
            throw UsageError(
                fmt::format("{}: the line is longer than the limit of {} bytes", line.place, kMaxExpressionBytes));
        try {
            regex_.assign(line.text, std::regex::nosubs);
        } catch (const std::regex_error &error) {
            throw UsageError(fmt::format("{}: this is not a regular expression: {}", line.place, error.what()));
        }
        // The library is slow, and most lines start with plain text that rules out most names. The last character of
        // that text may be optional.
        if (line.text.find('|') == std::string::npos) {
            const std::string_view text = std::string_view(line.text).substr(line.text.starts_with('^') ? 1 : 0);
            const std::string_view plain = text.substr(0, text.find_first_of(R"(\.*+?()[]{}^$)"));
            required_ = plain.substr(0, plain.size() - 1);
        }
    }

    bool is_in(const std::string &name) const
    {
        return name.find(required_) != std::string::npos && std::regex_search(name, regex_);
    }

private:
    std::regex regex_;
    std::string required_;
};

Baseline read_expressions(const std::string &path, const std::vector<AreaWork> &workloads,
                          const std::vector<Verdict> &verdicts, std::string_view listed_as)
{
    const std::vector<Line> lines = list_lines(path, read_file(path));
    const std::vector<Expression> expressions(lines.begin(), lines.end());
    Baseline list(path);
    const auto try_case = [&](const std::string &area, const std::string &name) {
        const std::string full = full_name(area, name);
        const auto found = std::ranges::find_if(expressions, [&](const Expression &one) { return one.is_in(full); });
        if (found == expressions.end())
            return;
        const std::string &place = lines[found - expressions.begin()].place;
        list.add({area, name, verdicts, fmt::format("listed as {} in {}", listed_as, place), place});
    };
    for (const auto &[catalog, selection] : workloads) {
        for (const Selection::Share &share : selection->shares)
            for (const std::string &name : share.cases)
                try_case(catalog->area, name);
        try_case(catalog->area, std::string(kTeardown));
    }
    return list;
}

} // namespace

Baseline read_deqp_fails(const std::string &path, const std::vector<AreaWork> &workloads)
{
    const auto is_ours = [&](const std::string &name) {
        return std::ranges::any_of(
            workloads, [&](const AreaWork &one) { return lowercase(name).starts_with(one.catalog->area + "."); });
    };
    Baseline list(path);
    for (const Line &line : list_lines(path, read_file(path))) {
        const std::vector<std::string> fields = split(line.text, ",\" \t");
        const auto name = std::ranges::find_if(fields, is_ours);
        if (name == fields.end())
            continue;
        const auto verdict = name != fields.begin() || fields.size() < 2 ? std::nullopt : parse_verdict(fields[1]);
        if (!verdict)
            throw UsageError(
                fmt::format("{}: a line is AREA.CASE, a comma, and Fail, Crash, Timeout, Skip or Pass", line.place));
        const size_t dot = name->find('.');
        list.add({lowercase(name->substr(0, dot)),
                  name->substr(dot + 1),
                  {*verdict},
                  "listed in " + line.place,
                  line.place});
    }
    return list;
}

Baseline read_deqp_skips(const std::string &path, const std::vector<AreaWork> &workloads)
{
    return read_expressions(path, workloads, {Verdict::skip}, "a skip");
}

Baseline read_deqp_flakes(const std::string &path, const std::vector<AreaWork> &workloads)
{
    using enum Verdict;
    return read_expressions(path, workloads, {pass, fail, crash, timeout}, "a flake");
}

} // namespace clconform
