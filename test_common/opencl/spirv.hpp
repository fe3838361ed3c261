#pragma once

// SPIR-V 1.0 modules that are small enough to write as words, so that the build needs no assembler.

#include "opencl/device.hpp"

namespace clconform::spirv {

using Words = std::vector<uint32_t>;

// From the SPIR-V specification and SPV_KHR_shader_clock.
// clang-format off
enum class Op : uint32_t {
    extension = 10, memory_model = 14, entry_point = 15, capability = 17, type_void = 19, type_bool = 20,
    type_int = 21, type_float = 22, type_vector = 23, type_pointer = 32, type_function = 33, constant = 43,
    spec_constant_true = 48, spec_constant_false = 49, spec_constant = 50, spec_constant_op = 52, function = 54,
    function_parameter = 55, function_end = 56, function_call = 57, store = 62, in_bounds_ptr_access_chain = 70,
    decorate = 71, composite_construct = 80, composite_extract = 81, u_convert = 113, bitcast = 124, i_add = 128,
    select = 169, u_less_than = 176, phi = 245, loop_merge = 246, label = 248, branch = 249, branch_conditional = 250,
    return_void = 253, return_value = 254, read_clock = 5056,
};
// clang-format on
inline constexpr uint32_t kAddresses = 4, kLinkage = 5, kKernel = 6, kInt64 = 11, kInt16 = 22, kInt8 = 39,
                          kShaderClock = 5055;
inline constexpr uint32_t kSpecId = 1, kLinkageAttributes = 41, kExport = 0, kImport = 1;
inline constexpr uint32_t kKernelModel = 6, kCrossWorkgroup = 5, kVolatile = 1;

class Assembler {
public:
    /// The caller chooses the ids below `first_free_id`.
    explicit Assembler(uint32_t first_free_id = 1) : next_id_(first_free_id) {}

    uint32_t new_id() { return next_id_++; }
    /// A `text` that is not empty becomes a literal string between the two lists of operands.
    void emit(Op op, Words operands, std::string_view text = {}, const Words &after = {});
    /// An instruction with a result, whose new id it returns.
    uint32_t value(Op op, uint32_t type, Words operands);
    void emit_memory_model(const Device &device);

    /// The whole module, with its header.
    Words words() const;

private:
    Words instructions_;
    uint32_t next_id_;
};

/// CL_DEVICE_IL_VERSION, or nothing where there is no such query.
std::string il_versions(const Device &device);
bool is_taken_by(const Device &device);

/// clCreateProgramWithIL, or before OpenCL 2.1 that of cl_khr_il_program.
decltype(&clCreateProgramWithIL) creator(const Device &device);
/// A program that is not built yet.
Program load(cl_context context, const Device &device, const Words &module);

} // namespace clconform::spirv
