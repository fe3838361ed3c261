// OpReadClockKHR.

#include "opencl/spirv.hpp"
#include "clock.hpp"
#include "opencl/extensions/kernel_clock.hpp"

namespace clconform::kernel_clock {
namespace {

using namespace spirv;

/// The sampling kernel of clock.hpp, for one work-item.
class SamplingModule : public Assembler {
public:
    SamplingModule(const Scope &scope, const Form &form, const Device &device) : Assembler(number + kSamplesPerItem)
    {
        const bool has_ulong = !form.even_is_hilo || !form.odd_is_hilo;
        emit_preamble(has_ulong, device);
        emit_declarations(has_ulong, scope);
        emit(Op::function, {void_type, kernel, 0, kernel_type});
        emit(Op::function_parameter, {uint4_pointer, samples});
        emit(Op::function_parameter, {uint_pointer, zeros});
        emit(Op::function_parameter, {uint_type, work});
        uint32_t block = new_id();
        emit(Op::label, {block});
        for (uint32_t n = 0; n < kSamplesPerItem; ++n) {
            block = emit_work(block);
            emit_sample(n, n % 2 == 0 ? form.even_is_hilo : form.odd_is_hilo);
        }
        emit(Op::return_void, {});
        emit(Op::function_end, {});
    }

private:
    // clang-format off
    /// `number + n` is the constant n.
    enum Id : uint32_t {
        void_type = 1, bool_type, uint_type, ulong_type, uint2_type, uint4_type, uint_pointer, uint4_pointer,
        kernel_type, kernel, samples, zeros, work, clock_scope, written, number,
    };

    // clang-format on

    void emit_preamble(bool has_ulong, const Device &device)
    {
        for (const uint32_t capability : {kAddresses, kKernel, kShaderClock})
            emit(Op::capability, {capability});
        if (has_ulong)
            emit(Op::capability, {kInt64});
        emit(Op::extension, {}, "SPV_KHR_shader_clock");
        emit_memory_model(device);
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
        const uint32_t loop = new_id(), after = new_id(), next = new_id();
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
};

REGISTER_TEST_OVER(spirv_read_clock, row, combine(all_clocks(), all_forms()), .spec = "env:cl_khr_kernel_clock",
                   .rule = "OpReadClockKHR samples a rising clock, with either result type, in each claimed scope.",
                   .needs = {needs::extension(kExtension), needs::compiler(),
                             needs::that("SPIR-V 1.0", spirv::is_taken_by)})
{
    const auto &[scope, form] = row;
    const Program program = spirv::load(t.context(), t.device(), SamplingModule(scope, form, t.device()).words());
    if (const cl_int status = clBuildProgram(program, 0, nullptr, "", nullptr, nullptr); status != CL_SUCCESS)
        throw BuildFailure("clBuildProgram returned " + status_name(status), "// A SPIR-V module.", "",
                           CL_QUERY(std::string, clGetProgramBuildInfo, program, t.device().id(), CL_PROGRAM_BUILD_LOG),
                           Where::current());
    expect_monotonic(t, create_kernel(program, "sample"), Sampled::by_one_item);
}

} // namespace
} // namespace clconform::kernel_clock
