#include "kernels.hpp"

#include "opencl/program_forms.hpp"

#include <algorithm>
#include <array>

namespace clconform::svm {
namespace {

constexpr std::array<std::string_view, 4> kSources{kStir, kMove, kLocate, kReverse};

size_t index_of(std::string_view source) { return std::ranges::find(kSources, source) - kSources.begin(); }
std::vector<Define> defines() { return {{"REUSABLE", ""}}; }

CombinedProgram combined()
{
    std::vector<KernelSource> sources;
    sources.reserve(kSources.size());
    for (const std::string_view one : kSources)
        sources.emplace_back(one, defines(), "");
    return combine_sources(sources);
}

} // namespace

Kernel declare(Test &t, std::string_view source)
{
    std::vector<Kernel> kernels;
    kernels.reserve(kSources.size());
    for (const std::string_view one : kSources)
        kernels.push_back(t.kernel(one, defines()));
    return kernels.at(index_of(source));
}

Program build_kernels(cl_context context, const std::vector<Device> &devices)
{
    // The options of t.kernel, unless the devices differ in their language.
    const std::string language = language_option(devices.front());
    const bool is_common =
        std::ranges::all_of(devices, [&](const Device &one) { return language_option(one) == language; });
    Program program = create_program(context, combined().text);
    CL_CHECK(clBuildProgram(program, 0, nullptr, is_common ? language.c_str() : "", nullptr, nullptr));
    return program;
}

Handle<cl_kernel> kernel_of(cl_program program, std::string_view source)
{
    return create_kernel(program, combined().entries.at(index_of(source)).kernel_name);
}

} // namespace clconform::svm
