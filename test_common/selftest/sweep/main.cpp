#include "core/names.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "runner/area_queries.hpp"
#include "runner/command_line.hpp"
#include "runner/query.hpp"
#include "sweep.hpp"

#include <cmath>
#include <cstdio>
#include <fmt/core.h>

namespace clconform::sweep {
namespace {

namespace fs = std::filesystem;

struct Options {
    std::vector<std::string> names;
    std::string areas, layer, lists;
    protocol::Setup setup;
    Effort effort;
    double share = 100;
    uint64_t seed = 0;
    bool record = false;
};

std::optional<Options> parse(int argc, char **argv)
{
    const fs::path home = fs::path(own_path()).parent_path();
    Options options{{}, home, home / "libclconform_faults.so", home, {}, {}};

    CLI::App app("Shows that each test can fail, and finds the faults that no test catches. Exit status: 0 if all is "
                 "well, 1 for a test that cannot fail or an unexplained survivor, 2 for bad input.");
    app.add_option("name", options.names, "AREA, AREA/TEST or AREA/TEST/CASE; globs work (default: all)");
    app.add_option("--cases", options.effort.cases, "Cases to sweep of each test (default: 3)")
        ->check(CLI::Range(1, 1000000));
    app.add_flag("--every-pair", options.effort.every_pair, "Try each fault on each test, and list what each misses");
    app.add_flag("--proofs-only", options.effort.proofs_only,
                 "Only show that each test can fail, which is far quicker");
    std::string level = "quick";
    app.add_option("--level", level, "The level at which the cases run (default: quick)")
        ->check(CLI::IsMember({"quick", "standard", "exhaustive"}));
    app.add_option("--share", options.share, "Sweep only this percentage of the tests")->check(CLI::Range(0.01, 100.0));
    app.add_option("--seed", options.seed, "Chooses that share (default: 0)");
    app.add_flag("--record", options.record, "Update caught.txt")->excludes("--proofs-only");
    app.add_option("--device", options.setup.device.name, "Part of the device's or its platform's name");
    app.add_option("--areas", options.areas, "The folder under which the test_* executables are");
    app.add_option("--layer", options.layer, "The fault layer");
    app.add_option("--lists", options.lists, "The folder that holds survivors/ and caught.txt");
    if (!parse_command_line(app, {argv + 1, argv + argc}))
        return std::nullopt;
    options.setup.settings.level = *parse_level(level);
    options.effort.survey = options.share == 100 && !options.effort.proofs_only;
    if (!fs::is_regular_file(options.layer))
        throw UsageError(fmt::format("there is no fault layer at {}", options.layer));
    return options;
}

/// Every test under the folder, by `area/test`.
std::map<std::string, Target> find_tests(const fs::path &folder)
{
    std::map<std::string, Target> tests;
    for (const fs::directory_entry &file : fs::recursive_directory_iterator(folder)) {
        const std::string name = file.path().filename();
        if (!name.starts_with("test_") || !file.is_regular_file() ||
            (file.status().permissions() & fs::perms::owner_exec) == fs::perms::none)
            continue;
        const std::string executable = fs::absolute(file.path());
        const Catalog catalog = ask_catalog(executable);
        for (const TestInfo &test : catalog.tests)
            tests[catalog.area + "/" + test.name] = {catalog.area, executable, test.name, test.cases,
                                                     test.own_process ? 1 : test.batch};
    }
    if (tests.empty())
        throw UsageError(fmt::format("there is no test_* executable under {}", folder.string()));
    return tests;
}

/// A case that has been renamed or removed catches nothing. An area that has not been built is given the benefit.
void forget_lost_witnesses(Lists &lists, const std::map<std::string, Target> &tests)
{
    std::set<std::string> areas, cases;
    for (const auto &[title, target] : tests) {
        areas.insert(target.area);
        for (const std::string &name : target.cases)
            cases.insert(target.area + "/" + name);
    }
    std::erase_if(lists.witnesses, [&](const auto &item) {
        return areas.contains(item.second.substr(0, item.second.find('/'))) && !cases.contains(item.second);
    });
}

std::vector<Target> choose(const std::map<std::string, Target> &tests, const Options &options)
{
    const std::vector<std::string> names = options.names.empty() ? std::vector<std::string>{"*"} : options.names;
    std::set<std::string> unused(names.begin(), names.end());
    std::vector<Target> chosen;
    std::vector<std::string> titles;
    for (const auto &[title, whole] : tests) {
        titles.push_back(title);
        Target target = whole;
        std::erase_if(target.cases, [&](const std::string &one) {
            const auto selects_it = [&](const std::string &name) { return selects(name, target.area + "/" + one); };
            std::erase_if(unused, selects_it);
            return std::ranges::none_of(names, selects_it);
        });
        if (!target.cases.empty())
            chosen.push_back(std::move(target));
    }
    if (!unused.empty())
        throw UsageError(fmt::format("no test or case matches '{}'. The nearest is '{}'", *unused.begin(),
                                     nearest_name(*unused.begin(), titles)));

    Random(options.seed, "share").shuffle(chosen);
    chosen.resize(static_cast<size_t>(std::ceil(static_cast<double>(chosen.size()) * options.share / 100)));
    std::ranges::sort(chosen, {}, [](const Target &target) { return std::tie(target.area, target.test); });
    return chosen;
}

int run(int argc, char **argv)
{
    const std::optional<Options> options = parse(argc, argv);
    if (!options)
        return 0;
    const std::map<std::string, Target> tests = find_tests(options->areas);
    Lists lists(options->lists);
    forget_lost_witnesses(lists, tests);
    if (options->effort.proofs_only)
        lists.witnesses.clear();

    Subject subject(options->layer, options->setup);
    Sweep sweep(subject, lists, options->effort);
    for (const Target &target : choose(tests, *options)) {
        sweep.add(target);
        if (options->record)
            lists.save_witnesses();
    }
    subject.stop();
    return sweep.report() ? 0 : 1;
}

} // namespace
} // namespace clconform::sweep

int main(int argc, char **argv)
{
    try {
        return clconform::sweep::run(argc, argv);
    } catch (const std::exception &error) {
        std::fprintf(stderr, "clconform_sweep: %s\n", clconform::printable(error.what()).c_str());
        return 2;
    }
}
