#include "runner/catalog.hpp"

#include "core/citation.hpp"
#include "core/names.hpp"
#include "core/text.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <unordered_set>

namespace clconform {
namespace {

TestInfo describe(const TestDefinition &test)
{
    const Traits traits = test.traits();
    TestInfo info{.name = std::string(test.name),
                  .spec = std::string(traits.spec),
                  .rule = std::string(traits.rule),
                  .at = fmt::format("{}:{}", test.where.file_name(), test.where.line()),
                  .own_process = traits.isolation == Isolation::process,
                  .alone = traits.alone,
                  .batch = traits.isolation == Isolation::process ? 1 : traits.batch,
                  .cases = {}};
    for (Case &one : test.cases(test.name))
        info.cases.push_back(std::move(one.name));

    const auto require = [&](bool holds, const std::string &complaint) {
        if (!holds)
            throw std::logic_error(fmt::format("{}: test {} {}", info.at, info.name, complaint));
    };
    bool cites = false;
    try {
        cites = !expand_citations(info.spec).empty();
    } catch (const std::exception &error) {
        require(false, fmt::format("has a bad .spec: {}", error.what()));
    }
    require(cites && !info.rule.empty(), "needs a .spec and a .rule");
    require(!info.cases.empty() && info.batch > 0, "has no cases to run");
    std::unordered_set<std::string_view> seen;
    for (const std::string &name : info.cases)
        if (!is_valid_name(name) || !seen.insert(name).second)
            require(false, fmt::format("has a repeated or malformed case name, '{}'", name));
    return info;
}

} // namespace

Catalog make_catalog(const Registry &registry, std::string area)
{
    Catalog catalog;
    catalog.area = std::move(area);
    for (const TestDefinition &test : registry.tests)
        catalog.tests.push_back(describe(test));
    std::ranges::sort(catalog.tests, {}, &TestInfo::name);
    if (const auto twin = std::ranges::adjacent_find(catalog.tests, {}, &TestInfo::name); twin != catalog.tests.end())
        throw std::logic_error(fmt::format("{}: there is another test named {}", twin->at, twin->name));

    for (const ParityTable &table : registry.parity)
        for (const ParityRow &row : table.rows) {
            // A name has one meaning, whether CTest or a Khronos list gives it.
            if (row.covered_by != row.name && std::ranges::binary_search(catalog.tests, row.name, {}, &TestInfo::name))
                throw std::logic_error(fmt::format("{} is a test, so its parity row must name only itself", row.name));
            catalog.aliases.push_back(
                {std::string(table.khronos_executable), std::string(row.name), split(row.covered_by)});
        }
    return catalog;
}

} // namespace clconform
