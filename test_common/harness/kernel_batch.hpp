#pragma once

#include "harness/kernel_source.hpp"
#include "harness/stock.hpp"
#include "opencl/program.hpp"

#include <exception>
#include <functional>
#include <map>
#include <memory>

namespace clconform {

/// Compiles the kernels of sibling cases together, and hands each case its own.
class KernelBatch {
public:
    /// `before_build` is told of each compilation, as a sign of life. A program whose sources all define REUSABLE is
    /// kept in `stock`.
    KernelBatch(const Device &device, Stock &stock, std::function<void()> before_build);

    /// Builds one program for each set of options. One that does not build is halved until the culprits stand alone.
    void build(cl_context context, std::vector<KernelSource> sources);
    bool has(const KernelSource &source) const { return built_.contains(source); }

    /// A new kernel object. Throws BuildFailure if this source does not build by itself.
    Handle<cl_kernel> create(const KernelSource &source) const;
    /// How many sources share this one's program.
    size_t company(const KernelSource &source) const { return built_.at(source).company; }
    /// Throws if these arguments would overwrite the one that picks a function from its generated kernel.
    void check_argument_count(const KernelSource &source, size_t count) const;
    /// The full options that a source is built with.
    std::string options_for(const KernelSource &source) const;

    /// What to tell the user: sources that build apart but not together. That may be a legal limit of the device.
    std::vector<std::string> take_notes() { return std::exchange(notes_, {}); }

private:
    struct Built {
        std::shared_ptr<Program> program;
        KernelEntry entry;
        size_t company = 1;
        std::exception_ptr failure;
    };

    bool build_together(cl_context context, std::span<const KernelSource> sources);
    std::shared_ptr<Program> program_of(cl_context context, std::span<const KernelSource> sources,
                                        const std::string &text);

    const Device &device_;
    Stock &stock_;
    std::function<void()> before_build_;
    std::map<KernelSource, Built> built_;
    std::vector<std::string> notes_;
};

} // namespace clconform
