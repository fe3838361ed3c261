#include "opencl/icd_files.hpp"

#include "core/text.hpp"
#include "core/text_file.hpp"
#include "opencl/status.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fmt/core.h>
#include <uv.h>

namespace clconform {
namespace {

namespace fs = std::filesystem;

std::string try_library(const std::string &name)
{
    // Never closed: drivers do not expect to be unloaded.
    uv_lib_t library;
    if (uv_dlopen(name.c_str(), &library) != 0)
        return fmt::format("does not load: {}", uv_dlerror(&library));
    void *symbol = nullptr;
    if (uv_dlsym(&library, "clGetExtensionFunctionAddress", &symbol) == 0)
        symbol = reinterpret_cast<decltype(&clGetExtensionFunctionAddress)>(symbol)("clIcdGetPlatformIDsKHR");
    if (symbol == nullptr)
        return "loads, but is not an OpenCL driver: it has no clIcdGetPlatformIDsKHR";
    cl_uint count = 0;
    const cl_int status = reinterpret_cast<decltype(&clGetPlatformIDs)>(symbol)(0, nullptr, &count);
    if (status != CL_SUCCESS)
        return fmt::format("loads, but clIcdGetPlatformIDsKHR returns {}", status_name(status));
    return fmt::format("loads, and reports {}", counted(count, "platform"));
}

std::string try_icd_file(const fs::path &file)
{
    try {
        // The loader takes the first line as it stands, so a carriage return or a space is part of the name.
        const std::string contents = read_file(file.string());
        const std::string library = contents.substr(0, contents.find('\n'));
        if (library.empty())
            return fmt::format("  {} names no library on its first line", file.string());
        return fmt::format("  {} names '{}', which {}", file.string(), library, try_library(library));
    } catch (const UsageError &error) {
        return fmt::format("  {}", error.what());
    }
}

std::string variable(const char *name, const std::string &otherwise)
{
    const char *const value = std::getenv(name);
    return value != nullptr && *value != '\0' ? value : otherwise;
}

fs::path default_folder() { return variable("OPENCL_VENDOR_PATH", "/etc/OpenCL/vendors"); }
fs::path vendors() { return variable("OCL_ICD_VENDORS", default_folder().string()); }

} // namespace

std::vector<std::string> icd_sources()
{
    const fs::path place = vendors(), in_folder = default_folder() / place;
    std::error_code ignored;
    if (!fs::is_directory(place, ignored))
        return {(place.extension() == ".icd" && fs::exists(in_folder, ignored) ? in_folder : place).string()};

    std::vector<std::string> files;
    for (const fs::directory_entry &entry : fs::directory_iterator(place, ignored))
        if (entry.path().extension() == ".icd")
            files.push_back(entry.path().string());
    std::ranges::sort(files);
    return files;
}

std::string describe_icd(const std::string &source)
{
    if (source.ends_with(".icd"))
        return try_icd_file(source);
    return fmt::format("  {} is not a folder of ICD files; as a library it {}", source, try_library(source));
}

std::string describe_icd_files()
{
    std::vector<std::string> lines = icd_sources();
    if (lines.empty())
        return fmt::format("  {} holds no .icd file. Install a driver, or set OCL_ICD_VENDORS to its folder.",
                           vendors().string());
    std::ranges::transform(lines, lines.begin(), describe_icd);
    return join(lines, "\n");
}

} // namespace clconform
