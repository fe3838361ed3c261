// Optional features are hidden from queries, from the functions that need them and from the compiler.

#include "core/text.hpp"
#include "layers/awkward/habits.hpp"
#include "opencl/extensions/command_buffer.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace clconform::layers {
namespace {

constexpr cl_device_info kHalfFloatConfig = 0x1033;

constexpr cl_device_info kZeroed[] = {
    kHalfFloatConfig,
    CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF,
    CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF,
    CL_DEVICE_DOUBLE_FP_CONFIG,
    CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE,
    CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE,
    CL_DEVICE_IMAGE_SUPPORT,
    CL_DEVICE_MAX_READ_IMAGE_ARGS,
    CL_DEVICE_MAX_WRITE_IMAGE_ARGS,
    CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS,
    CL_DEVICE_MAX_SAMPLERS,
    CL_DEVICE_IMAGE2D_MAX_WIDTH,
    CL_DEVICE_IMAGE2D_MAX_HEIGHT,
    CL_DEVICE_IMAGE3D_MAX_WIDTH,
    CL_DEVICE_IMAGE3D_MAX_HEIGHT,
    CL_DEVICE_IMAGE3D_MAX_DEPTH,
    CL_DEVICE_IMAGE_MAX_BUFFER_SIZE,
    CL_DEVICE_IMAGE_MAX_ARRAY_SIZE,
    CL_DEVICE_IMAGE_PITCH_ALIGNMENT,
    CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT,
    CL_DEVICE_SVM_CAPABILITIES,
};

std::string undefine(std::string_view macros)
{
    std::string text;
    for (const std::string &macro : split(macros))
        text += fmt::format("#undef {}\n", macro);
    return text;
}

/// Makes any use of a type an error.
std::string poison(std::string_view type)
{
    std::string text;
    for (const char *width : {"", "2", "3", "4", "8", "16"})
        text += fmt::format("#define {0}{1} this_device_has_no_{0}\n", type, width);
    return text;
}

bool asks_for_disorder(const Call &call)
{
    cl_command_queue_properties bits = call.is("clCreateCommandQueue") ? call.get("properties") : 0;
    if (call.is("clCreateCommandQueueWithProperties"))
        for (const auto *pair = call.get<const cl_queue_properties *>("properties"); pair != nullptr && pair[0] != 0;
             pair += 2)
            bits = pair[0] == CL_QUEUE_PROPERTIES ? pair[1] : bits;
    return (bits & (CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE)) ==
           CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
}

class Features {
public:
    explicit Features(bool is_embedded) : is_embedded_(is_embedded)
    {
        prelude_ = undefine("cl_khr_fp16 cl_khr_fp64 __opencl_c_fp16 __opencl_c_fp64 __IMAGE_SUPPORT__ "
                            "__opencl_c_images __opencl_c_3d_image_writes __opencl_c_read_write_images "
                            "cl_khr_3d_image_writes cl_khr_depth_images") +
                   poison("double");
        if (is_embedded)
            prelude_ += undefine("__opencl_c_int64 cles_khr_int64 cl_khr_int64_base_atomics "
                                 "cl_khr_int64_extended_atomics") +
                        poison("long") + poison("ulong") + "#define __EMBEDDED_PROFILE__ 1\n";
        prelude_ += "#line 1\n";
    }

    void operator()(Call &call, const Next &next) const
    {
        if (call.has("param"))
            return answer_query(call, next);
        if (call.is("clCreateProgramWithSource"))
            return prepend_source(call, next, prelude_);
        if (asks_for_disorder(call))
            return call.answer(CL_INVALID_QUEUE_PROPERTIES);
        const bool is_svm = call.name().find("SVM") != std::string_view::npos || call.is("clSetKernelExecInfo");
        if (is_svm || call.has("format") || call.has("image") || call.name().starts_with("clCreateSampler"))
            return call.answer(CL_INVALID_OPERATION);
        next(call);
        if (auto *count = call.get<cl_uint *>("count_ret"); count != nullptr && call.has("formats"))
            *count = 0;
    }

private:
    bool is_hidden(std::string_view name) const
    {
        const auto has = [&](std::string_view part) { return name.find(part) != std::string_view::npos; };
        return has("fp16") || has("fp64") || has("image") || has("svm") || (is_embedded_ && has("int64"));
    }

    void answer_query(Call &call, const Next &next) const
    {
        const auto asks = [&](std::string_view function, std::initializer_list<Word> params) {
            return call.is(function) && std::ranges::count(params, call.get("param")) > 0;
        };
        const auto device_is_asked = [&](Word param) { return asks("clGetDeviceInfo", {param}); };
        const auto hide = [&](std::vector<std::string> &names) {
            std::erase_if(names, [&](const std::string &name) { return is_hidden(name.c_str()); });
        };
        const auto clear = [&](Word bits) { rewrite_numbers(call, next, [&](Word value) { return value & ~bits; }); };

        if (asks("clGetPlatformInfo", {CL_PLATFORM_EXTENSIONS}) || asks("clGetDeviceInfo", {CL_DEVICE_EXTENSIONS}))
            rewrite_names(call, next, ' ', hide);
        else if (asks("clGetPlatformInfo", {CL_PLATFORM_EXTENSIONS_WITH_VERSION}) ||
                 asks("clGetDeviceInfo", {CL_DEVICE_EXTENSIONS_WITH_VERSION, CL_DEVICE_OPENCL_C_FEATURES}))
            rewrite_names(call, next, 0, hide);
        else if (is_embedded_ &&
                 (asks("clGetPlatformInfo", {CL_PLATFORM_PROFILE}) || asks("clGetDeviceInfo", {CL_DEVICE_PROFILE})))
            rewrite_names(call, next, ' ', [](auto &words) { words = {"EMBEDDED_PROFILE"}; });
        else if (std::ranges::any_of(kZeroed, device_is_asked) ||
                 (is_embedded_ &&
                  asks("clGetDeviceInfo", {CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG, CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG})))
            clear(UINT64_MAX);
        else if (asks("clGetDeviceInfo",
                      {CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, command_buffer::kDeviceSupportedQueueProperties}))
            clear(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
        else
            prepend_source(call, next, prelude_);
    }

    bool is_embedded_;
    std::string prelude_;
};

} // namespace

Habit hide_features(bool is_embedded) { return Features(is_embedded); }

} // namespace clconform::layers
