#pragma once

#include "harness/needs.hpp"

#include <concepts>
#include <string>
#include <tuple>
#include <vector>

namespace clconform {

class Test;

/// The name and the needs that a row of a table gives its case.
struct RowLabel {
    std::string name;
    Needs needs;

    void add_name(std::string_view part) { name.append("/").append(part); }
    void add_needs(const Needs &more) { needs.insert(needs.end(), more.begin(), more.end()); }
};

/// A row is a Type, an integer, a string, a struct with `name` (and perhaps `needs`), or a tuple of those.
template <class Row>
void label_row(RowLabel &label, const Row &row)
{
    if constexpr (std::same_as<Row, Type>) {
        label.add_name(row.name());
        label.needs.push_back(needs::type(row));
    } else if constexpr (std::integral<Row>) {
        label.add_name(std::to_string(row));
    } else if constexpr (std::convertible_to<Row, std::string_view>) {
        label.add_name(row);
    } else if constexpr (requires { row.name; }) {
        label.add_name(row.name);
        if constexpr (requires { row.needs; })
            label.add_needs(row.needs);
    } else {
        std::apply([&](const auto &...parts) { (label_row(label, parts), ...); }, row);
    }
}

auto to_rows(const auto &table) { return std::vector(std::begin(table), std::end(table)); }

/// Every combination of one row from each table, as tuples. The last table varies fastest.
auto combine(const auto &first, const auto &...rest)
{
    using First = std::tuple<std::remove_cvref_t<decltype(*std::begin(first))>>;
    if constexpr (sizeof...(rest) == 0) {
        return std::vector<First>(std::begin(first), std::end(first));
    } else {
        const auto tails = combine(rest...);
        std::vector<decltype(std::tuple_cat(std::declval<First>(), tails.front()))> rows;
        for (const auto &head : first)
            for (const auto &tail : tails)
                rows.push_back(std::tuple_cat(First(head), tail));
        return rows;
    }
}

/// The rows for which `keep` holds, for a matrix in which some combinations do not exist.
auto only(const auto &table, const auto &keep)
{
    auto rows = to_rows(table);
    std::erase_if(rows, [&](const auto &row) { return !keep(row); });
    return rows;
}

/// The error codes that the specification allows for a call.
using Errors = std::vector<cl_int>;

/// A row of a negative test: one way to spoil a valid `Call`, and what the driver must then return.
template <class Call>
struct Misuse {
    const char *name;
    Errors errors;
    void (*spoil)(Call &, Test &);
    Needs needs{};
};

} // namespace clconform
