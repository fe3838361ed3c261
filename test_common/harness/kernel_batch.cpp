#include "harness/kernel_batch.hpp"

#include "opencl/launch.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace clconform {

KernelBatch::KernelBatch(const Device &device, std::function<void()> before_build)
    : device_(device), before_build_(std::move(before_build))
{
}

std::string KernelBatch::options_for(const KernelSource &source) const
{
    if (source.options.find("-cl-std=") != std::string::npos)
        return source.options;
    return language_option(device_) + (source.options.empty() ? "" : " ") + source.options;
}

void KernelBatch::build(cl_context context, std::vector<KernelSource> sources)
{
    std::map<std::string, std::vector<KernelSource>> by_options;
    for (KernelSource &source : sources)
        if (auto &group = by_options[source.options]; !has(source) && std::ranges::count(group, source) == 0)
            group.push_back(std::move(source));
    for (const auto &[options, group] : by_options)
        if (!group.empty())
            build_together(context, group);
}

bool KernelBatch::build_together(cl_context context, std::span<const KernelSource> sources)
{
    before_build_();
    try {
        const CombinedProgram combined = combine_sources(sources);
        const auto program =
            std::make_shared<Program>(build_program(context, device_, combined.text, options_for(sources.front())));
        for (size_t i = 0; i < sources.size(); ++i)
            built_[sources[i]] = {program, combined.entries[i], sources.size(), nullptr};
        return true;
    } catch (const BuildFailure &failure) {
        if (sources.size() == 1) {
            built_[sources.front()].failure = std::current_exception();
            return false;
        }
        const bool first_builds = build_together(context, sources.first(sources.size() / 2));
        const bool second_builds = build_together(context, sources.subspan(sources.size() / 2));
        if (first_builds && second_builds)
            notes_.push_back(
                fmt::format("{} kernels build apart but not together: {}", sources.size(), failure.what()));
        return false;
    }
}

Handle<cl_kernel> KernelBatch::create(const KernelSource &source) const
{
    const Built &built = built_.at(source);
    if (built.failure)
        std::rethrow_exception(built.failure);
    Handle<cl_kernel> kernel = create_kernel(*built.program, built.entry.kernel_name);
    if (const auto &selector = built.entry.selector)
        Argument(cl_uint{selector->value}).set(kernel, selector->argument);
    return kernel;
}

} // namespace clconform
