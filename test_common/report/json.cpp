#include "report/json.hpp"

#include <cmath>

namespace clconform {
namespace {

constexpr std::pair<const char *, std::string Result::*> kOptionalText[] = {
    {"rule", &Result::rule},   {"spec", &Result::spec},   {"at", &Result::at},
    {"rerun", &Result::rerun}, {"known", &Result::known}, {"driver_output", &Result::driver_output},
};

constexpr std::pair<const char *, std::string DeviceIdentity::*> kIdentityText[] = {
    {"platform", &DeviceIdentity::platform}, {"device", &DeviceIdentity::device},   {"driver", &DeviceIdentity::driver},
    {"opencl", &DeviceIdentity::opencl},     {"address", &DeviceIdentity::address},
};

} // namespace

std::string json_line(const Json &value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

void to_json(Json &json, const Result &result)
{
    json["area"] = result.area;
    json["name"] = result.name;
    json["verdict"] = name_of(result.verdict);
    json["seconds"] = std::round(result.seconds * 1e6) / 1e6;
    json["message"] = result.message;
    if (!result.notes.empty())
        json["notes"] = result.notes;
    for (const auto &[key, member] : kOptionalText)
        if (!(result.*member).empty())
            json[key] = result.*member;
}

void from_json(const Json &json, Result &result)
{
    const auto verdict_name = json.at("verdict").get<std::string>();
    const auto verdict = parse_verdict(verdict_name);
    if (!verdict)
        throw std::invalid_argument("'" + verdict_name + "' is not a verdict");
    result.verdict = *verdict;
    json.at("area").get_to(result.area);
    json.at("name").get_to(result.name);
    json.at("seconds").get_to(result.seconds);
    json.at("message").get_to(result.message);
    result.notes = json.value("notes", std::vector<std::string>());
    for (const auto &[key, member] : kOptionalText)
        result.*member = json.value(key, "");
}

void to_json(Json &json, const DeviceIdentity &identity)
{
    for (const auto &[key, member] : kIdentityText)
        json[key] = identity.*member;
}

void from_json(const Json &json, DeviceIdentity &identity)
{
    for (const auto &[key, member] : kIdentityText)
        json.at(key).get_to(identity.*member);
}

} // namespace clconform
