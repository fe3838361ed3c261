#include "gate/devices.hpp"

#include "opencl/icd_files.hpp"
#include "runner/query.hpp"
#include "runner/worker.hpp"

#include <array>

namespace clconform {
namespace {

Json chosen_device(const std::string &setup) { return identify(open_device(protocol::decode_setup(setup))); }

Json fitting_devices(const std::string &setup)
{
    Json identities = Json::array();
    for (const Device &device : choose_devices(protocol::decode_setup(setup).device))
        identities.push_back(identify(device));
    return identities;
}

Json icds_together(const std::string &)
{
    all_platforms();
    Json lines = Json::array();
    for (const std::string &source : icd_sources())
        lines.push_back(describe_icd(source));
    return lines;
}

Json loader(const std::string &)
{
    // The loaders of Khronos and of ocl-icd both have this function (cl_loader_info).
    constexpr cl_uint kLoaderVersion = 2, kLoaderName = 3;
    using GetInfo = cl_int CL_API_CALL(cl_uint, size_t, void *, size_t *);
    auto *const get_info = reinterpret_cast<GetInfo *>(clGetExtensionFunctionAddress("clGetICDLoaderInfoOCLICD"));
    const auto info = [&](cl_uint parameter) {
        std::array<char, 256> text{};
        get_info(parameter, text.size() - 1, text.data(), nullptr);
        return std::string(text.data());
    };
    return get_info == nullptr ? "" : info(kLoaderName) + " " + info(kLoaderVersion);
}

} // namespace

DeviceIdentity ask_device(const Schedule &schedule)
{
    return ask(own_path(), "device", encode(schedule.setup), schedule.timeout);
}

std::vector<DeviceIdentity> ask_devices(const Schedule &schedule)
{
    return ask(own_path(), "devices", encode(schedule.setup), schedule.timeout);
}

std::string ask_platforms(double timeout) { return ask(own_path(), "platforms", "", timeout); }
std::vector<std::string> ask_icds_together(double timeout) { return ask(own_path(), "icds", "", timeout); }
std::string ask_icd(const std::string &source, double timeout) { return ask(own_path(), "icd", source, timeout); }
std::string ask_loader(double timeout) { return ask(own_path(), "loader", "", timeout); }

void answer_device_query(const std::vector<std::string> &arguments)
{
    answer_if_asked(arguments, {{"device", chosen_device},
                                {"devices", fitting_devices},
                                {"platforms", [](const std::string &) { return describe_devices(); }},
                                {"icd", describe_icd},
                                {"icds", icds_together},
                                {"loader", loader}});
}

} // namespace clconform
