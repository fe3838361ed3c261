#pragma once

#include "report/results_file.hpp"

#include <nlohmann/json.hpp>

namespace clconform {

using Json = nlohmann::ordered_json;

/// One line, without its newline. Invalid UTF-8 becomes U+FFFD.
std::string json_line(const Json &value);

/// The library's message, less its error code.
std::string cause_of(const Json::exception &error);

/// Writing leaves out the attachments, and the optional members that are empty. Reading ignores members that it does
/// not know, and throws std::invalid_argument for one that is missing or wrong.
void to_json(Json &json, const Result &result);
void from_json(const Json &json, Result &result);
void to_json(Json &json, const DeviceIdentity &identity);
void from_json(const Json &json, DeviceIdentity &identity);
void to_json(Json &json, const RunHeader &header);
void from_json(const Json &json, RunHeader &header);

} // namespace clconform
