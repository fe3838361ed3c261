#include "opencl/spirv.hpp"

namespace clconform::spirv {
namespace {

constexpr uint32_t kMagic = 0x07230203, kVersion1_0 = 0x00010000;
constexpr uint32_t kPhysical32 = 1, kPhysical64 = 2, kOpenClMemory = 2;

bool has_core_il(const Device &device) { return device.version() >= Version{2, 1}; }

} // namespace

void Assembler::emit(Op op, Words operands, std::string_view text, const Words &after)
{
    if (!text.empty()) {
        const size_t first = operands.size();
        operands.resize(first + text.size() / 4 + 1);
        for (size_t i = 0; i < text.size(); ++i)
            operands[first + i / 4] |= static_cast<uint32_t>(text[i]) << (8 * (i % 4));
    }
    operands.insert(operands.end(), after.begin(), after.end());
    instructions_.push_back(static_cast<uint32_t>(operands.size() + 1) << 16U | static_cast<uint32_t>(op));
    instructions_.insert(instructions_.end(), operands.begin(), operands.end());
}

uint32_t Assembler::value(Op op, uint32_t type, Words operands)
{
    const uint32_t id = new_id();
    operands.insert(operands.begin(), {type, id});
    emit(op, std::move(operands));
    return id;
}

void Assembler::emit_memory_model(const Device &device)
{
    const bool is_wide = device.info<cl_uint>(CL_DEVICE_ADDRESS_BITS) == 64;
    emit(Op::memory_model, {is_wide ? kPhysical64 : kPhysical32, kOpenClMemory});
}

Words Assembler::words() const
{
    Words module = instructions_;
    module.insert(module.begin(), {kMagic, kVersion1_0, 0, next_id_, 0});
    return module;
}

std::string il_versions(const Device &device)
{
    const bool has_query = has_core_il(device) || device.has_extension("cl_khr_il_program");
    return has_query ? device.info<std::string>(CL_DEVICE_IL_VERSION) : "";
}

bool is_taken_by(const Device &device) { return il_versions(device).find("SPIR-V_1.0") != std::string::npos; }

decltype(&clCreateProgramWithIL) creator(const Device &device)
{
    return has_core_il(device) ? clCreateProgramWithIL
                               : device.entry_point<decltype(clCreateProgramWithIL)>("clCreateProgramWithILKHR");
}

Program load(cl_context context, const Device &device, const Words &module)
{
    const auto create_program_with_il = creator(device);
    return CL_CREATE(create_program_with_il, context, module.data(), std::span(module).size_bytes());
}

} // namespace clconform::spirv
