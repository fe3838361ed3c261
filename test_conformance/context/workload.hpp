#pragma once

#include "harness/test.hpp"
#include "opencl/program_forms.hpp"

namespace clconform {

/// Four kernels over `uint`: copy, times two, half and third.
Program build_workload(cl_context context, const Device &device);

/// That program as a binary, which spares the compiler where a test needs it in many contexts.
class WorkloadBinary {
public:
    explicit WorkloadBinary(const Device &device);
    Program load(cl_context context) const;

private:
    Device device_;
    Binary bytes_;
};

/// What a small application keeps in a context: an input, an output, the four kernels, and data of its own.
/// It needs nothing from Test, so that it can live on any thread and end before the case does.
class Workload {
public:
    static constexpr size_t kKernels = 4;

    /// `name` starts each complaint.
    Workload(std::string name, cl_command_queue queue, cl_program program, Random random);

    /// Maps new data into the input.
    void refill();
    /// Poisons the output, and enqueues and flushes a kernel.
    void start(size_t kernel);
    /// Maps both buffers. The input must be as it was filled, and the output as the last kernel left it.
    bool verify(Checks &checks, Where where = Where::current()) const;
    /// New data through each kernel in turn.
    bool exercise(Checks &checks, Where where = Where::current());

private:
    void write(cl_mem buffer, const Values &values) const;
    Values read(cl_mem buffer) const;

    std::string name_;
    cl_command_queue queue_;
    Random random_;
    Memory input_, output_;
    std::vector<Handle<cl_kernel>> kernels_;
    Values input_copy_, output_copy_;
    const char *last_kernel_ = "";
};

/// A context with one queue and a workload, all released with it.
struct Tenant {
    /// It builds from source unless it is given a binary.
    Tenant(const Device &device, std::string name, Random random, const WorkloadBinary *binary = nullptr);

    Context context;
    Queue queue;
    Program program;
    Workload work;
};

} // namespace clconform
