// OpReadClockKHR. The module is small enough to write as words, so the build needs no assembler.

#include "clock.hpp"
#include "opencl/extensions/kernel_clock.hpp"

namespace clconform::kernel_clock {
namespace {

using Words = std::vector<uint32_t>;

// From the SPIR-V specification and SPV_KHR_shader_clock.
// clang-format off
enum class Op : uint32_t {
    extension = 10, memory_model = 14, entry_point = 15, capability = 17, type_void = 19, type_bool = 20,
    type_int = 21, type_vector = 23, type_pointer = 32, type_function = 33, constant = 43, function = 54,
    function_parameter = 55, function_end = 56, store = 62, in_bounds_ptr_access_chain = 70,
    composite_construct = 80, composite_extract = 81, bitcast = 124, i_add = 128, u_less_than = 176, phi = 245,
    loop_merge = 246, label = 248, branch = 249,
    branch_conditional = 250, return_void = 253, read_clock = 5056,
};
// clang-format on
constexpr uint32_t kMagic = 0x07230203, kVersion1_0 = 0x00010000;
constexpr uint32_t kAddresses = 4, kKernel = 6, kInt64 = 11, kShaderClock = 5055;
constexpr uint32_t kPhysical32 = 1, kPhysical64 = 2, kOpenClMemory = 2, kKernelModel = 6, kCrossWorkgroup = 5,
                   kVolatile = 1;

/// The sampling kernel of clock.hpp, for one work-item.
class SamplingModule {
public:
    SamplingModule(const Scope &scope, const Form &form, cl_uint address_bits)
    {
        const bool has_ulong = !form.even_is_hilo || !form.odd_is_hilo;
        emit_preamble(has_ulong, address_bits);
        emit_declarations(has_ulong, scope);
        emit(Op::function, {void_type, kernel, 0, kernel_type});
        emit(Op::function_parameter, {uint4_pointer, samples});
        emit(Op::function_parameter, {uint_pointer, zeros});
        emit(Op::function_parameter, {uint_type, work});
        uint32_t block = next_id_++;
        emit(Op::label, {block});
        for (uint32_t n = 0; n < kSamplesPerItem; ++n) {
            block = emit_work(block);
            emit_sample(n, n % 2 == 0 ? form.even_is_hilo : form.odd_is_hilo);
        }
        emit(Op::return_void, {});
        emit(Op::function_end, {});
        words_.insert(words_.begin(), {kMagic, kVersion1_0, 0, next_id_, 0});
    }

    const Words &words() const { return words_; }

private:
    // clang-format off
    /// `number + n` is the constant n.
    enum Id : uint32_t {
        void_type = 1, bool_type, uint_type, ulong_type, uint2_type, uint4_type, uint_pointer, uint4_pointer,
        kernel_type, kernel, samples, zeros, work, clock_scope, written, number,
    };

    // clang-format on

    void emit(Op op, Words operands, std::string_view text = {})
    {
        if (!text.empty()) {
            const size_t first = operands.size();
            operands.resize(first + text.size() / 4 + 1);
            for (size_t i = 0; i < text.size(); ++i)
                operands[first + i / 4] |= static_cast<uint32_t>(text[i]) << (8 * (i % 4));
        }
        words_.push_back(static_cast<uint32_t>(operands.size() + 1) << 16U | static_cast<uint32_t>(op));
        words_.insert(words_.end(), operands.begin(), operands.end());
    }

    /// An instruction with a result, whose new id it returns.
    uint32_t value(Op op, uint32_t type, Words operands)
    {
        operands.insert(operands.begin(), {type, next_id_});
        emit(op, std::move(operands));
        return next_id_++;
    }

    void emit_preamble(bool has_ulong, cl_uint address_bits)
    {
        for (const uint32_t capability : {kAddresses, kKernel, kShaderClock})
            emit(Op::capability, {capability});
        if (has_ulong)
            emit(Op::capability, {kInt64});
        emit(Op::extension, {}, "SPV_KHR_shader_clock");
        emit(Op::memory_model, {address_bits == 64 ? kPhysical64 : kPhysical32, kOpenClMemory});
        emit(Op::entry_point, {kKernelModel, kernel}, "sample");
    }

    void emit_declarations(bool has_ulong, const Scope &scope)
    {
        emit(Op::type_void, {void_type});
        emit(Op::type_bool, {bool_type});
        emit(Op::type_int, {uint_type, 32, 0});
        if (has_ulong)
            emit(Op::type_int, {ulong_type, 64, 0});
        emit(Op::type_vector, {uint2_type, uint_type, 2});
        emit(Op::type_vector, {uint4_type, uint_type, 4});
        emit(Op::type_pointer, {uint_pointer, kCrossWorkgroup, uint_type});
        emit(Op::type_pointer, {uint4_pointer, kCrossWorkgroup, uint4_type});
        emit(Op::type_function, {kernel_type, void_type, uint4_pointer, uint_pointer, uint_type});
        emit(Op::constant, {uint_type, clock_scope, scope.spirv_scope});
        emit(Op::constant, {uint_type, written, kWritten});
        for (uint32_t n = 0; n < kSamplesPerItem; ++n)
            emit(Op::constant, {uint_type, number + n, n});
    }

    /// A loop of volatile stores that ends the block `before`. Returns the block that follows it.
    uint32_t emit_work(uint32_t before)
    {
        const uint32_t loop = next_id_++, after = next_id_++, next = next_id_++;
        emit(Op::branch, {loop});
        emit(Op::label, {loop});
        const uint32_t count = value(Op::phi, uint_type, {number + 0, before, next, loop});
        emit(Op::store, {zeros, count, kVolatile});
        emit(Op::i_add, {uint_type, next, count, number + 1});
        const uint32_t goes_on = value(Op::u_less_than, bool_type, {next, work});
        emit(Op::loop_merge, {after, loop, 0});
        emit(Op::branch_conditional, {goes_on, loop, after});
        emit(Op::label, {after});
        return after;
    }

    void emit_sample(uint32_t n, bool is_hilo)
    {
        const uint32_t read = value(Op::read_clock, is_hilo ? uint2_type : ulong_type, {clock_scope});
        const uint32_t ticks = is_hilo ? read : value(Op::bitcast, uint2_type, {read});
        const uint32_t earlier = number + (n == 0 ? 0 : n - 1);
        const uint32_t low = value(Op::composite_extract, uint_type, {ticks, 0});
        const uint32_t high = value(Op::composite_extract, uint_type, {ticks, 1});
        const uint32_t sample = value(Op::composite_construct, uint4_type, {low, high, earlier, written});
        emit(Op::store, {value(Op::in_bounds_ptr_access_chain, uint4_pointer, {samples, number + n}), sample});
    }

    Words words_;
    uint32_t next_id_ = number + kSamplesPerItem;
};

bool has_core_il(const Device &device) { return device.version() >= Version{2, 1}; }

bool takes_spirv(const Device &device)
{
    return (has_core_il(device) || device.has_extension("cl_khr_il_program")) &&
           device.info<std::string>(CL_DEVICE_IL_VERSION).find("SPIR-V_1.0") != std::string::npos;
}

REGISTER_TEST_OVER(spirv_read_clock, row, combine(all_clocks(), all_forms()), .spec = "env:cl_khr_kernel_clock",
                   .rule = "OpReadClockKHR samples a rising clock, with either result type, in each claimed scope.",
                   .needs = {needs::extension(kExtension), needs::compiler(), needs::that("SPIR-V 1.0", takes_spirv)})
{
    const auto &[scope, form] = row;
    const Words words = SamplingModule(scope, form, t.device().info<cl_uint>(CL_DEVICE_ADDRESS_BITS)).words();
    const auto create_with_il =
        has_core_il(t.device()) ? clCreateProgramWithIL
                                : t.device().entry_point<decltype(clCreateProgramWithIL)>("clCreateProgramWithILKHR");
    const Program program = CL_CREATE(create_with_il, t.context(), words.data(), std::span(words).size_bytes());
    if (const cl_int status = clBuildProgram(program, 0, nullptr, "", nullptr, nullptr); status != CL_SUCCESS)
        throw BuildFailure("clBuildProgram returned " + status_name(status), "// A SPIR-V module.", "",
                           CL_QUERY(std::string, clGetProgramBuildInfo, program, t.device().id(), CL_PROGRAM_BUILD_LOG),
                           Where::current());
    expect_monotonic(t, create_kernel(program, "sample"), Sampled::by_one_item);
}

} // namespace
} // namespace clconform::kernel_clock
