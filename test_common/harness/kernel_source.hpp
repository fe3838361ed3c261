#pragma once

#include "numeric/type.hpp"

#include <concepts>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace clconform {

/// A macro for one kernel. A Type named T also gives T_LANE, T_WIDTH, T_SIGNED and T_UNSIGNED.
struct Define {
    Define(std::string_view name, std::string_view value);
    Define(std::string_view name, Type type);
    Define(std::string_view name, std::integral auto value) : Define(name, std::to_string(value)) {}

    std::string directives;
};

/// OpenCL C that defines `entry`, either as a kernel or as a plain function. Functions are far cheaper, since many
/// share one generated kernel; their parameters may only be `uint` or pointers to global, constant or local memory.
/// The generated kernel has the attributes that a function's source defines as KERNEL_ATTRIBUTES.
struct KernelSource {
    KernelSource(std::string_view source, const std::vector<Define> &defines, std::string options);

    std::string text, options;

    auto operator<=>(const KernelSource &) const = default;
};

/// Where a source ended up in a combined program.
struct KernelEntry {
    struct Selector {
        unsigned argument, value;
    };
    std::string kernel_name;
    /// For a function: the last argument of the generated kernel, which picks it.
    std::optional<Selector> selector;
};

struct CombinedProgram {
    std::string text;
    std::vector<KernelEntry> entries; ///< One for each source, in order.
};

/// Joins sources into one program, keeping their macros and their `OWN(name)` identifiers apart.
CombinedProgram combine_sources(std::span<const KernelSource> sources);

} // namespace clconform
