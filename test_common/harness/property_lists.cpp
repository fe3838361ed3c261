#include "harness/property_lists.hpp"

namespace clconform {

std::string list_text(const std::vector<cl_properties> &list)
{
    std::vector<std::string> words;
    words.reserve(list.size());
    for (const cl_properties word : list)
        words.push_back(fmt::format("{:#x}", word));
    return "{" + join(words, ", ") + "}";
}

void expect_properties(Test &t, std::string_view query, const std::vector<cl_properties> &actual,
                       const std::vector<cl_properties> &given, Where where)
{
    t.expect_equal(query, list_text(actual), list_text(given), where);
}

} // namespace clconform
