#pragma once

// A property list is held with its terminating 0. An empty vector stands for NULL.

#include "harness/test.hpp"

namespace clconform {

inline const cl_properties *list_or_null(const std::vector<cl_properties> &list)
{
    return list.empty() ? nullptr : list.data();
}

/// "{0x1093, 0x1, 0x0}".
std::string list_text(const std::vector<cl_properties> &list);
/// Expects a query to return a property list as it was given.
void expect_properties(Test &t, std::string_view query, const std::vector<cl_properties> &actual,
                       const std::vector<cl_properties> &given, Where where = Where::current());

} // namespace clconform
