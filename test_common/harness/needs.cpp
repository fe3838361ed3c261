#include "harness/needs.hpp"

#include <fmt/core.h>

namespace clconform {

std::optional<std::string> first_unmet(const Needs &needs, const Device &device)
{
    for (const Need &need : needs)
        if (auto reason = need(device))
            return reason;
    return std::nullopt;
}

namespace needs {

Need that(std::string what, std::function<bool(const Device &)> holds)
{
    return [what = std::move(what), holds = std::move(holds)](const Device &device) {
        return holds(device) ? std::nullopt : std::optional("needs " + what);
    };
}

Need version(unsigned major, unsigned minor)
{
    const Version least{major, minor};
    return that("OpenCL " + least.text(), [=](const Device &device) { return device.version() >= least; });
}

Need c_version(unsigned major, unsigned minor)
{
    const Version least{major, minor};
    return that("OpenCL C " + least.text(), [=](const Device &device) { return device.c_versions().back() >= least; });
}

Need extension(const std::string &name)
{
    return that(name, [=](const Device &device) { return device.has_extension(name); });
}

Need feature(const std::string &name)
{
    return that(name, [=](const Device &device) { return device.has_feature(name); });
}

Need type(Type type)
{
    const char *const what = type.scalar == Scalar::f16   ? "cl_khr_fp16"
                             : type.scalar == Scalar::f64 ? "cl_khr_fp64"
                                                          : "64-bit integers";
    return that(what, [=](const Device &device) { return device.supports(type.scalar); });
}

Need compiler()
{
    return that("a compiler",
                [](const Device &device) { return device.info<cl_bool>(CL_DEVICE_COMPILER_AVAILABLE) != CL_FALSE; });
}

Need images() { return that("image support", &Device::has_images); }
Need sub_groups() { return that("sub-groups", &Device::has_sub_groups); }

Need svm(cl_device_svm_capabilities capability)
{
    const char *const kind = (capability & CL_DEVICE_SVM_ATOMICS) != 0             ? "atomics on"
                             : (capability & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) != 0 ? "fine-grain system"
                             : (capability & CL_DEVICE_SVM_FINE_GRAIN_BUFFER) != 0 ? "fine-grain"
                                                                                   : "coarse-grain";
    return that(fmt::format("{} SVM", kind),
                [=](const Device &device) { return (device.svm() & capability) == capability; });
}

Need out_of_order_queue()
{
    return that("out-of-order queues", [](const Device &device) {
        return (device.queue_properties() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
    });
}

} // namespace needs
} // namespace clconform
