#pragma once

#include "core/result.hpp"

#include <nlohmann/json.hpp>

namespace clconform {

using Json = nlohmann::ordered_json;

/// One line, without its newline. Invalid UTF-8 becomes U+FFFD.
std::string json_line(const Json &value);

/// Leaves out the attachments, and the optional members that are empty.
void to_json(Json &json, const Result &result);
void from_json(const Json &json, Result &result);
void to_json(Json &json, const DeviceIdentity &identity);
void from_json(const Json &json, DeviceIdentity &identity);

} // namespace clconform
