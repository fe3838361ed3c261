#include "core/text.hpp"
#include "gate/commands.hpp"
#include "opencl/discovery.hpp"

#include <fmt/core.h>

namespace clconform {

int doctor_command(const std::vector<std::string> &)
{
    fmt::print("{}\n", printable(describe_devices()));
    return 0;
}

} // namespace clconform
