#pragma once

#include <functional>
#include <string>

namespace clconform::layers {

/// Offers `is_chosen` the name of each way in which this OpenCL C could be compiled wrongly, such as `call:rotate`,
/// `type:char` or `lane:.lo`. Returns the text with the chosen one applied.
std::string miscompile(const std::string &text, const std::function<bool(const std::string &)> &is_chosen);

} // namespace clconform::layers
