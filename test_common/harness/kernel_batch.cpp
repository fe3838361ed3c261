#include "harness/kernel_batch.hpp"

#include "core/text.hpp"
#include "opencl/launch.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace clconform {

KernelBatch::KernelBatch(const Device &device, Stock &stock, std::function<void()> before_build)
    : device_(device), stock_(stock), before_build_(std::move(before_build))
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
        const auto program = program_of(context, sources, combined.text);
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

std::shared_ptr<Program> KernelBatch::program_of(cl_context context, std::span<const KernelSource> sources,
                                                 const std::string &text)
{
    const std::string options = options_for(sources.front());
    const auto is_reusable = [](const KernelSource &one) {
        return one.text.find("#define REUSABLE") != std::string::npos;
    };
    const auto build = [&] { return build_program(context, device_, text, options); };
    return std::ranges::all_of(sources, is_reusable) ? stock_.get(options + "\n" + text, build)
                                                     : std::make_shared<Program>(build());
}

void KernelBatch::check_argument_count(const KernelSource &source, size_t count) const
{
    if (const auto &selector = built_.at(source).entry.selector; selector && count > selector->argument)
        throw std::logic_error(
            fmt::format("`entry` takes {}, but was given {}", counted(selector->argument, "argument"), count));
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
