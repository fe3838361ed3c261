#include "harness/language/lanes.hpp"

#include <algorithm>

namespace clconform::language {
namespace {

constexpr auto kSpec = "api:clSetKernelArg api:clEnqueueNDRangeKernel";

constexpr auto kEcho = R"cl(
typedef struct { uint cells[19]; } OWN(Cells);
kernel void entry(global uint *out, uint scalar, uint4 vector, OWN(Cells) cells, global const uint *in)
{
    out[0] = scalar;
    out[1] = vector.w;
    out[2] = cells.cells[18];
    out[3] = *in;
})cl";

/// A kernel object, and the values that a launch of it must now see.
class Echo {
public:
    static constexpr cl_uint kInputs = 4;

    Echo(Test &t, cl_kernel kernel) : t_(&t), kernel_(kernel) {}
    /// For a copy of the kernel object.
    Echo with_kernel(cl_kernel kernel) const
    {
        Echo copy = *this;
        copy.kernel_ = kernel;
        return copy;
    }

    /// Gives one input a new value, from memory that is overwritten as soon as the call returns.
    void set(cl_uint input)
    {
        constexpr size_t kCounts[kInputs] = {1, 4, 19, 1};
        const Values values = random_values(*t_, {Scalar::u32}, kCounts[input]);
        seen_[input] = values.get<cl_uint>(values.size() - 1);
        std::span<const std::byte> bytes = values.bytes();
        cl_mem buffer = nullptr;
        if (input == kInputs - 1) {
            buffer = t_->keep(t_->upload(values));
            bytes = std::as_bytes(std::span(&buffer, 1));
        }
        const std::span<std::byte> passed = t_->host_memory(bytes.size(), 16);
        std::ranges::copy(bytes, passed.begin());
        CL_CHECK(clSetKernelArg(kernel_, 1 + input, passed.size(), passed.data()));
        std::ranges::fill(passed, std::byte{0});
    }

    void set_all()
    {
        for (cl_uint input = 0; input < kInputs; ++input)
            set(input);
    }

    /// Enqueues, and returns the check of that launch.
    std::function<void()> launch() const
    {
        const Buffer &out = t_->keep(t_->poisoned({Scalar::u32}, kInputs));
        t_->run(kernel_, 1, {out});
        return [t = t_, &out, expected = seen_] { t->expect_contents(out, expected); };
    }

private:
    Test *t_;
    cl_kernel kernel_;
    std::vector<cl_uint> seen_ = std::vector<cl_uint>(kInputs);
};

Gate &hold_queue(Test &t)
{
    Gate &gate = t.gate();
    CL_CHECK(clEnqueueBarrierWithWaitList(t.queue(), 1, gate.address(), nullptr));
    return gate;
}

Handle<cl_kernel> another_object(cl_kernel kernel)
{
    return create_kernel(CL_QUERY(cl_program, clGetKernelInfo, kernel, CL_KERNEL_PROGRAM),
                         CL_QUERY(std::string, clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME));
}

REGISTER_TEST(arguments_persist, .spec = kSpec,
              .rule = "An argument is copied when it is set, and holds until it is set again.")
{
    Echo echo(t, t.kernel(kEcho));
    echo.set_all();
    echo.launch()();
    echo.launch()();
    for (cl_uint input = 0; input < Echo::kInputs; ++input) {
        echo.set(input);
        echo.set(input);
        echo.launch()();
    }
}

REGISTER_TEST(arguments_are_captured_at_enqueue, .spec = kSpec,
              .rule = "A launch that has not started keeps the arguments that it was enqueued with.")
{
    Echo echo(t, t.kernel(kEcho));
    echo.set_all();
    Gate &gate = hold_queue(t);
    std::vector<std::function<void()>> checks;
    for (cl_uint launch = 0; launch < 40; ++launch) {
        checks.push_back(echo.launch());
        echo.set(launch % Echo::kInputs);
    }
    gate.open();
    for (const auto &check : checks)
        check();
}

REGISTER_TEST(arguments_outlive_their_kernel, .spec = "api:clSetKernelArg api:clReleaseKernel",
              .rule = "A launch keeps its arguments when the kernel object is released.")
{
    Handle<cl_kernel> kernel = another_object(t.kernel(kEcho));
    Echo echo(t, kernel);
    echo.set_all();
    Gate &gate = hold_queue(t);
    const auto check = echo.launch();
    kernel.release();
    gate.open();
    check();
}

void expect_independent(Echo &first, Echo &second)
{
    for (cl_uint input = 0; input < Echo::kInputs; ++input) {
        (input % 2 == 0 ? first : second).set(input);
        first.launch()();
        second.launch()();
    }
}

REGISTER_TEST(arguments_belong_to_one_object, .spec = kSpec,
              .rule = "Two objects for one kernel function each have their own arguments.")
{
    const Kernel kernel = t.kernel(kEcho);
    const Handle<cl_kernel> other = another_object(kernel);
    Echo first(t, kernel), second(t, other);
    first.set_all();
    second.set_all();
    expect_independent(first, second);
}

REGISTER_TEST(arguments_are_cloned, .spec = "api:clCloneKernel",
              .rule = "A clone starts with its source's arguments, and then has its own.",
              .needs = {needs::version(2, 1)})
{
    const Kernel kernel = t.kernel(kEcho);
    Echo source(t, kernel);
    source.set_all();
    const Handle<cl_kernel> clone = CL_CREATE(clCloneKernel, kernel);
    Echo copy = source.with_kernel(clone);
    expect_independent(source, copy);
}

} // namespace
} // namespace clconform::language
