#pragma once

#include "core/text.hpp"
#include "selftest/mock/sandbox.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace clconform {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using ByName = std::map<std::string, std::string>;

class GateFixture : public testing::Test, public Sandbox {
protected:
    /// Runs a shell command in which `gate` is `clconform run` with the sample and moody areas. `"${GATE[@]}"` is the
    /// same, for a command in the background.
    Ran shell(const std::string &command) const
    {
        return run(fmt::format(R"(CLCONFORM={} MOODY={}; GATE=("$CLCONFORM" run --areas "$SAMPLE" --areas "$MOODY")
                                  gate() {{ "${{GATE[@]}}" "$@"; }}; {})",
                               shell_word(CLCONFORM), shell_word(MOODY_AREA), command));
    }

    /// One member of each result in a run's folder that has it, by "area.name".
    ByName column(const std::string &folder, const std::string &key) const
    {
        ByName values;
        for (const Json &line : json_lines(folder + "/results.jsonl"))
            if (line.contains("verdict") && line.contains(key)) {
                const std::string name = line["area"].get<std::string>() + "." + line["name"].get<std::string>();
                EXPECT_TRUE(values.emplace(name, line[key]).second) << name << " has two results";
            }
        return values;
    }

    ByName verdicts(const std::string &folder) const { return column(folder, "verdict"); }
    bool exists(const std::string &name) const { return std::filesystem::exists(path(name)); }

    void expect_refusals(std::initializer_list<std::pair<const char *, const char *>> refusals) const
    {
        for (const auto &[command, complaint] : refusals) {
            const Ran ran = shell(command);
            EXPECT_EQ(ran.status, 2) << command;
            EXPECT_THAT(ran.err, HasSubstr(complaint)) << command;
            EXPECT_THAT(ran.out, Not(HasSubstr("PASSED"))) << command;
        }
    }
};

} // namespace clconform
