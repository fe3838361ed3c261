#include "runner/protocol.hpp"

#include "report/json.hpp"

#include <charconv>

namespace clconform::protocol {
namespace {

// In hexadecimal, because contents need not be text.
Json encode_attachment(const Attachment &attachment)
{
    constexpr std::string_view kDigits = "0123456789abcdef";
    std::string digits;
    for (const unsigned char byte : attachment.contents)
        digits.append({kDigits[byte / 16], kDigits[byte % 16]});
    return Json::array({attachment.name, digits});
}

Attachment decode_attachment(const Json &pair)
{
    const std::string digits = pair.at(1);
    Attachment attachment{pair.at(0), {}};
    for (size_t at = 0; at + 2 <= digits.size(); at += 2) {
        unsigned char byte = 0;
        std::from_chars(digits.data() + at, digits.data() + at + 2, byte, 16);
        attachment.contents += static_cast<char>(byte);
    }
    return attachment;
}

Json to_object(const DeviceIdentity &device) { return {{"ready", device}}; }
Json to_object(const Refused &refused) { return {{"refused", refused.message}}; }
Json to_object(const Progress &progress) { return {{"shared", progress.is_shared}, {"done", progress.share_done}}; }
Json to_object(const Attachment &attachment) { return {{"attached", encode_attachment(attachment)}}; }
Json to_object(const Goodbye &) { return {{"goodbye", true}}; }

Json to_object(const Result &result)
{
    Json json = result;
    for (const Attachment &attachment : result.attachments)
        json["attachments"].push_back(encode_attachment(attachment));
    return json;
}

} // namespace

std::string encode(const Setup &setup)
{
    Json json{{"seed", setup.settings.seed},         {"level", setup.settings.level},
              {"elements", setup.settings.elements}, {"threads", setup.settings.threads},
              {"type", setup.device.type},           {"name", setup.device.name},
              {"require", setup.required_extensions}};
    json["probe"] = setup.probes_device;
    json["stream"] = setup.streams_attachments;
    json["recover"] = setup.may_recover;
    const auto &[mode, program, cache_path, cache_mode, validator] = setup.compilation;
    json["compilation"] = {mode, program, cache_path, cache_mode, validator};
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
    const Json &offline = json.at("compilation");
    return {{json.at("seed"), json.at("level"), json.at("elements"), json.at("threads")},
            {index("pid"), index("id"), json.at("type"), json.at("name")},
            json.at("require"),
            {offline.at(0), offline.at(1), offline.at(2), offline.at(3), offline.at(4)},
            json.at("probe"),
            json.at("stream"),
            json.at("recover")};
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
        return Progress{json["shared"], json.at("done")};
    if (json.contains("attached"))
        return decode_attachment(json["attached"]);
    if (json.contains("goodbye"))
        return Goodbye{};
    auto result = json.get<Result>();
    for (const Json &pair : json.value("attachments", Json::array()))
        result.attachments.push_back(decode_attachment(pair));
    return result;
}

} // namespace clconform::protocol
