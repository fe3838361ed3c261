#pragma once

#include <initializer_list>
#include <vector>

/// A constant's name and then its value, as two members of a row.
#define NAMED(constant) #constant, constant

namespace clconform {

template <class Row>
std::vector<Row> concatenated(std::initializer_list<std::vector<Row>> tables)
{
    std::vector<Row> rows;
    for (const std::vector<Row> &table : tables)
        rows.insert(rows.end(), table.begin(), table.end());
    return rows;
}

} // namespace clconform
