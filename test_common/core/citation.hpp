#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clconform {

struct Citation {
    std::string title;
    std::string url;
};

/// Expands citations such as "api:clCreateBuffer c:integer-functions": a document (api, c, env or ext) and an anchor
/// in it. Throws std::invalid_argument for any other form.
std::vector<Citation> expand_citations(std::string_view spec);

} // namespace clconform
