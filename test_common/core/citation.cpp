#include "core/citation.hpp"

#include "core/text.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <stdexcept>

namespace clconform {
namespace {

struct Document {
    std::string_view prefix, title, page;
};

constexpr Document kDocuments[] = {
    {"api:", "OpenCL API", "OpenCL_API"},
    {"c:", "OpenCL C", "OpenCL_C"},
    {"env:", "OpenCL SPIR-V Environment", "OpenCL_Env"},
    {"ext:", "OpenCL Extensions", "OpenCL_Ext"},
};

} // namespace

std::vector<Citation> expand_citations(std::string_view spec)
{
    std::vector<Citation> citations;
    for (const std::string &word : split(spec)) {
        const auto *document =
            std::ranges::find_if(kDocuments, [&](const Document &known) { return word.starts_with(known.prefix); });
        if (document == std::end(kDocuments) || word == document->prefix)
            throw std::invalid_argument(fmt::format("'{}' is not a citation such as api:clCreateBuffer", word));
        const std::string anchor = word.substr(document->prefix.size());
        citations.push_back({fmt::format("{}, {}", document->title, anchor),
                             fmt::format("https://registry.khronos.org/OpenCL/specs/3.0-unified/html/{}.html#{}",
                                         document->page, anchor)});
    }
    return citations;
}

} // namespace clconform
