#pragma once

#include "harness/rows.hpp"

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace clconform {

/// What a case does not share with the cases before and after it.
enum class Isolation { queue, context, process };

struct Traits {
    /// Where the rule stands: "api:clCreateBuffer c:integer-functions". Required.
    std::string_view spec{};
    /// The rule in a sentence, printed with each failure. Required.
    std::string_view rule{};
    Needs needs{};
    Isolation isolation = Isolation::queue;
    /// No other case runs at the same time, for a test that takes much of the device.
    bool alone = false;
    /// The most cases that go to one worker together and have their kernels compiled as one program.
    size_t batch = 72;
};

struct Case {
    std::string name;
    Needs needs;
    std::function<void(Test &)> body;
};

struct TestDefinition {
    std::string_view name;
    Traits (*traits)();
    std::vector<Case> (*cases)(std::string_view test_name);
    Where where;
};

/// A name from the Khronos suite, and the patterns of our cases that cover it, separated by spaces.
struct ParityRow {
    std::string_view name, covered_by;
};

struct ParityTable {
    std::string_view khronos_executable;
    std::vector<ParityRow> rows;
};

/// The tests of one executable. It is filled before main() and only read after.
struct Registry {
    std::vector<TestDefinition> tests;
    std::vector<ParityTable> parity;

    static Registry &instance();
    bool add(const TestDefinition &test);
    bool add(ParityTable table);
};

template <class Row>
std::vector<Case> cases_over(std::string_view test_name, const std::vector<Row> &rows,
                             void (*body)(Test &, const Row &))
{
    std::vector<Case> cases;
    for (const Row &row : rows) {
        RowLabel label{std::string(test_name), {}};
        label_row(label, row);
        cases.push_back({std::move(label.name), std::move(label.needs), [row, body](Test &t) { body(t, row); }});
    }
    return cases;
}

std::vector<Case> single_case(std::string_view test_name, void (*body)(Test &));

} // namespace clconform

#define CLCONFORM_ADD_TEST(name, cases, ...)                                                                           \
    static const bool is_registered_##name = ::clconform::Registry::instance().add(                                    \
        ::clconform::TestDefinition{#name, [] { return ::clconform::Traits{__VA_ARGS__}; },                            \
                                    [](std::string_view test_name) { return cases; }, ::clconform::Where::current()})

/// A test of one case. The rest of the arguments are Traits, and the body that follows has `Test &t`.
#define REGISTER_TEST(name, ...)                                                                                       \
    static void body_of_##name(::clconform::Test &);                                                                   \
    CLCONFORM_ADD_TEST(name, ::clconform::single_case(test_name, body_of_##name), __VA_ARGS__);                        \
    static void body_of_##name(::clconform::Test &t)

/// A test with a case for each row of `table`. The body has `Test &t` and that row as `row`.
#define REGISTER_TEST_OVER(name, row, table, ...)                                                                      \
    static auto rows_of_##name() { return ::clconform::to_rows(table); }                                               \
    using RowOf_##name = decltype(rows_of_##name())::value_type;                                                       \
    static void body_of_##name(::clconform::Test &, const RowOf_##name &);                                             \
    CLCONFORM_ADD_TEST(name, ::clconform::cases_over(test_name, rows_of_##name(), body_of_##name), __VA_ARGS__);       \
    static void body_of_##name(::clconform::Test &t, const RowOf_##name &row)

#define CLCONFORM_PASTE(a, b) a##b
#define CLCONFORM_JOIN(a, b) CLCONFORM_PASTE(a, b)

/// Makes Khronos's test names work on the command line: the executable's path there, then ParityRows.
#define REGISTER_PARITY(khronos_executable, ...)                                                                       \
    static const bool CLCONFORM_JOIN(has_parity_, __LINE__) =                                                          \
        ::clconform::Registry::instance().add(::clconform::ParityTable{khronos_executable, {__VA_ARGS__}})
