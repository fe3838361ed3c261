#pragma once

#include "opencl/device.hpp"

#include <string>

namespace clconform {

/// How to compile through an outside program. The command-line options of the same names are in docs/running.md.
struct OfflineCompilation {
    /// "online", "binary" or "spir-v".
    std::string mode = "online";
    std::string program = "cl_offline_compiler";
    /// Empty for no cache, so that by default an old compiler's output cannot be tested in place of a new one's.
    std::string cache_path;
    /// "compile-if-absent", "force-read", "overwrite" or "dump-cl-files".
    std::string cache_mode = "compile-if-absent";
    /// Empty for no validation.
    std::string validator = "spirv-val";

    /// The options that give these settings, for a rerun.
    std::vector<std::string> arguments() const;
    bool only_dumps() const { return cache_mode == "dump-cl-files"; }
};

/// Makes `build_program` go through the outside program on this device. Throws UsageError if that cannot work.
void use_offline_compilation(Device &device, const OfflineCompilation &compilation);

/// A program ready for clBuildProgram, or a null one if the source was only dumped. Throws BuildFailure.
Program compile_offline(cl_context context, const Device &device, const std::string &source, const std::string &options,
                        Where where);

} // namespace clconform
