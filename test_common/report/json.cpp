#include "report/json.hpp"

#include "core/text.hpp"

#include <cmath>
#include <fmt/core.h>
#include <span>

namespace clconform {
namespace {

constexpr std::pair<const char *, std::string Result::*> kOptionalText[] = {
    {"rule", &Result::rule},
    {"spec", &Result::spec},
    {"at", &Result::at},
    {"rerun", &Result::rerun},
    {"known", &Result::known},
    {"driver_output", &Result::driver_output},
    {"unexpected", &Result::unexpected},
    {"folder", &Result::folder},
};

constexpr std::pair<const char *, std::string DeviceIdentity::*> kIdentityText[] = {
    {"platform", &DeviceIdentity::platform}, {"device", &DeviceIdentity::device},   {"driver", &DeviceIdentity::driver},
    {"opencl", &DeviceIdentity::opencl},     {"address", &DeviceIdentity::address},
};

template <class T>
void read_optional(const Json &json, std::string_view key, T &value)
{
    const auto found = json.find(key);
    if (found == json.end())
        return;
    // The library would turn -1 or 0.5 into a count.
    if (std::is_unsigned_v<T> && !found->is_number_unsigned())
        throw std::invalid_argument(fmt::format("'{}' is not a whole number of 0 or more", key));
    try {
        found->get_to(value);
    } catch (const Json::type_error &error) {
        throw std::invalid_argument(fmt::format("in '{}', {}", key, cause_of(error)));
    }
}

template <class T>
void read_member(const Json &json, std::string_view key, T &value)
{
    if (!json.contains(key))
        throw std::invalid_argument(fmt::format("'{}' is missing", key));
    read_optional(json, key, value);
}

template <class Enum>
Enum read_choice(const Json &json, std::string_view key, std::span<const std::string_view> names)
{
    std::string name;
    read_member(json, key, name);
    const auto found = std::ranges::find(names, lowercase(trim(name)));
    if (found == names.end())
        throw std::invalid_argument(fmt::format("'{}' is not a {}", printable(name.substr(0, 100)), key));
    return static_cast<Enum>(found - names.begin());
}

Accuracy read_accuracy(const Json &json)
{
    // JSON has no infinity.
    Accuracy accuracy{.error = INFINITY};
    if (!json.contains("error") || !json["error"].is_null())
        read_member(json, "error", accuracy.error);
    read_member(json, "bound", accuracy.bound);
    read_member(json, "input", accuracy.input);
    return accuracy;
}

} // namespace

std::string cause_of(const Json::exception &error)
{
    std::string_view text = error.what();
    text.remove_prefix(text.find(' ') + 1);
    // The library quotes the input, which may be long and need not be text.
    return printable(text.substr(0, std::min<size_t>(text.find("; last read"), 200)));
}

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
    if (result.recheck != Recheck::none)
        json["recheck"] = name_of(result.recheck);
    if (const auto &worst = result.accuracy)
        json["accuracy"] = {{"error", std::isfinite(worst->error) ? Json(worst->error) : Json()},
                            {"bound", worst->bound},
                            {"input", worst->input}};
}

void from_json(const Json &json, Result &result)
{
    result = {};
    result.verdict = read_choice<Verdict>(json, "verdict", kVerdictNames);
    read_member(json, "area", result.area);
    read_member(json, "name", result.name);
    read_member(json, "seconds", result.seconds);
    read_member(json, "message", result.message);
    read_optional(json, "notes", result.notes);
    for (const auto &[key, member] : kOptionalText)
        read_optional(json, key, result.*member);
    if (json.contains("recheck"))
        result.recheck = read_choice<Recheck>(json, "recheck", kRecheckNames);
    if (json.contains("accuracy"))
        result.accuracy = read_accuracy(json["accuracy"]);
}

void to_json(Json &json, const DeviceIdentity &identity)
{
    for (const auto &[key, member] : kIdentityText)
        json[key] = identity.*member;
}

void from_json(const Json &json, DeviceIdentity &identity)
{
    for (const auto &[key, member] : kIdentityText)
        read_member(json, key, identity.*member);
}

void to_json(Json &json, const RunHeader &header)
{
    json["format"] = kResultsFormat;
    json["suite"] = header.suite.empty() ? CLCONFORM_VERSION : header.suite;
    to_json(json, header.device);
    json["seed"] = header.settings.seed;
    json["level"] = name_of(header.settings.level);
    if (header.settings.elements > 0)
        json["elements"] = header.settings.elements;
    if (header.compilation != "online")
        json["compilation"] = header.compilation;
    json["cases"] = header.cases;
    if (header.shard.count > 1) {
        json["shard"] = header.shard.index;
        json["shards"] = header.shard.count;
    }
    if (!header.selection.empty())
        json["selection"] = header.selection;
}

void from_json(const Json &json, RunHeader &header)
{
    if (!json.contains("format"))
        throw std::invalid_argument("this is not the header of a clconform results file: it has no 'format'");
    uint64_t format = 0;
    read_member(json, "format", format);
    if (format != kResultsFormat)
        throw std::invalid_argument(fmt::format("this file has format {}, but clconform {} reads format {}{}", format,
                                                CLCONFORM_VERSION, kResultsFormat,
                                                format > kResultsFormat ? "; use a newer release" : ""));
    header = {};
    read_member(json, "suite", header.suite);
    from_json(json, header.device);
    read_member(json, "seed", header.settings.seed);
    header.settings.level = read_choice<Level>(json, "level", kLevelNames);
    read_optional(json, "elements", header.settings.elements);
    read_optional(json, "compilation", header.compilation);
    read_member(json, "cases", header.cases);
    read_optional(json, "shard", header.shard.index);
    read_optional(json, "shards", header.shard.count);
    read_optional(json, "selection", header.selection);
    if (header.shard.index < 1 || header.shard.index > header.shard.count)
        throw std::invalid_argument(fmt::format("there is no shard {} of {}", header.shard.index, header.shard.count));
}

} // namespace clconform
