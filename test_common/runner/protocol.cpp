#include "runner/protocol.hpp"

#include "report/json.hpp"

namespace clconform::protocol {
namespace {

Json to_object(const DeviceIdentity &device) { return {{"ready", device}}; }
Json to_object(const Refused &refused) { return {{"refused", refused.message}}; }
Json to_object(const Progress &progress) { return {{"shared", progress.is_shared}}; }
Json to_object(const Goodbye &) { return {{"goodbye", true}}; }

Json to_object(const Result &result)
{
    Json json = result;
    for (const auto &[name, contents] : result.attachments)
        json["attachments"].push_back(Json::array({name, contents}));
    return json;
}

} // namespace

std::string encode(const Setup &setup)
{
    Json json{{"seed", setup.settings.seed},         {"level", setup.settings.level},
              {"elements", setup.settings.elements}, {"threads", setup.settings.threads},
              {"type", setup.device.type},           {"name", setup.device.name},
              {"require", setup.required_extensions}};
    if (setup.device.platform_index)
        json["pid"] = *setup.device.platform_index;
    if (setup.device.device_index)
        json["id"] = *setup.device.device_index;
    return json_line(json) + "\n";
}

Setup decode_setup(std::string_view line)
{
    const Json json = Json::parse(line);
    const auto index = [&](const char *key) {
        return json.contains(key) ? std::optional(json[key].get<unsigned>()) : std::nullopt;
    };
    return {{json.at("seed"), json.at("level"), json.at("elements"), json.at("threads")},
            {index("pid"), index("id"), json.at("type"), json.at("name")},
            json.at("require")};
}

std::string encode(const Order &order) { return json_line({{"test", order.test}, {"cases", order.cases}}) + "\n"; }

Order decode_order(std::string_view line)
{
    const Json json = Json::parse(line);
    return {json.at("test"), json.at("cases")};
}

std::string encode(const Event &event)
{
    return json_line(std::visit([](const auto &kind) { return to_object(kind); }, event)) + "\n";
}

Event decode_event(std::string_view line)
{
    const Json json = Json::parse(line);
    if (json.contains("ready"))
        return json["ready"].get<DeviceIdentity>();
    if (json.contains("refused"))
        return Refused{json["refused"]};
    if (json.contains("shared"))
        return Progress{json["shared"]};
    if (json.contains("goodbye"))
        return Goodbye{};
    auto result = json.get<Result>();
    for (const Json &pair : json.value("attachments", Json::array()))
        result.attachments.push_back({pair.at(0), pair.at(1)});
    return result;
}

} // namespace clconform::protocol
