#include "runner/area_queries.hpp"

#include "runner/query.hpp"
#include "runner/worker.hpp"

namespace clconform {
namespace {

constexpr double kCatalogSeconds = 120;

Json encode(const Catalog &catalog)
{
    Json tests = Json::array(), aliases = Json::array();
    for (const TestInfo &test : catalog.tests)
        tests.push_back(Json::array(
            {test.name, test.spec, test.rule, test.at, test.own_process, test.alone, test.batch, test.cases}));
    for (const Alias &alias : catalog.aliases)
        aliases.push_back(Json::array({alias.khronos_executable, alias.name, alias.patterns}));
    return {{"area", catalog.area}, {"tests", tests}, {"aliases", aliases}};
}

Catalog decode_catalog(const Json &json, const std::string &executable)
{
    Catalog catalog{json.at("area"), executable, executable, {}, {}};
    for (const Json &row : json.at("tests"))
        catalog.tests.push_back(
            {row.at(0), row.at(1), row.at(2), row.at(3), row.at(4), row.at(5), row.at(6), row.at(7)});
    for (const Json &row : json.at("aliases"))
        catalog.aliases.push_back({row.at(0), row.at(1), row.at(2)});
    return catalog;
}

std::optional<std::string> reason_to_skip(const Needs &of_test, const Needs &of_case, const Device &device)
{
    try {
        const auto reason = first_unmet(of_test, device);
        return reason ? reason : first_unmet(of_case, device);
    } catch (const Failure &) {
        return std::nullopt; // The case will run, and fail on the same query.
    }
}

Json forecast(const std::string &setup)
{
    const Device device = open_device(protocol::decode_setup(setup));
    Forecast counts;
    for (const TestDefinition &test : Registry::instance().tests) {
        const Traits traits = test.traits();
        for (const Case &one : test.cases(test.name)) {
            const auto reason = reason_to_skip(traits.needs, one.needs, device);
            ++(reason ? counts.skips[*reason] : counts.runs);
        }
    }
    return {{"runs", counts.runs}, {"skips", counts.skips}};
}

} // namespace

Catalog ask_catalog(const std::string &executable)
{
    try {
        return decode_catalog(ask(executable, "catalog", "", kCatalogSeconds), executable);
    } catch (const NoAnswer &error) {
        throw UsageError(fmt::format("{} did not list its tests as an area does: it {}", executable, error.what()));
    }
}

Forecast ask_forecast(const std::string &executable, const protocol::Setup &setup, double timeout)
{
    const Json json = ask(executable, "forecast", protocol::encode(setup), timeout);
    return {json.at("runs"), json.at("skips")};
}

void answer_area_query(const char *area, const std::vector<std::string> &arguments)
{
    const auto catalog = [&](const std::string &) { return encode(make_catalog(Registry::instance(), area)); };
    answer_if_asked(arguments, {{"catalog", catalog}, {"forecast", forecast}});
}

} // namespace clconform
