#include "workload.hpp"

#include <algorithm>

namespace clconform {
namespace {

constexpr size_t kElements = 512;
constexpr size_t kBytes = kElements * sizeof(cl_uint);
constexpr Type kUint = type_of<cl_uint>();

struct Operation {
    const char *name, *suffix;
    cl_uint (*reference)(cl_uint);
};

constexpr Operation kOperations[Workload::kKernels] = {
    {"copy", "", [](cl_uint x) { return x; }},
    {"times_two", " * 2", [](cl_uint x) { return x * 2; }},
    {"over_two", " / 2", [](cl_uint x) { return x / 2; }},
    {"over_three", " / 3", [](cl_uint x) { return x / 3; }},
};

} // namespace

Program build_workload(cl_context context, const Device &device)
{
    std::string source;
    for (const Operation &operation : kOperations)
        source += fmt::format("kernel void {}(global const uint *in, global uint *out)\n"
                              "{{ out[get_global_id(0)] = in[get_global_id(0)]{}; }}\n",
                              operation.name, operation.suffix);
    return build_program(context, device, source);
}

WorkloadBinary::WorkloadBinary(const Device &device) : device_(device)
{
    const Context context = device.create_context();
    bytes_ = binary_of(build_workload(context, device));
}

Program WorkloadBinary::load(cl_context context) const
{
    // A driver need not offer a binary.
    if (bytes_.empty())
        return build_workload(context, device_);
    cl_device_id id = device_.id();
    Program program = load_binary(context, id, bytes_);
    CL_CHECK(clBuildProgram(program, 1, &id, "", nullptr, nullptr));
    return program;
}

Workload::Workload(std::string name, cl_command_queue queue, cl_program program, Random random)
    : name_(std::move(name)), queue_(queue), random_(random), input_copy_(kUint, 0), output_copy_(kUint, 0)
{
    cl_context context = CL_QUERY(cl_context, clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
    input_ = CL_CREATE(clCreateBuffer, context, CL_MEM_READ_ONLY, kBytes, nullptr);
    output_ = CL_CREATE(clCreateBuffer, context, CL_MEM_WRITE_ONLY, kBytes, nullptr);
    for (const Operation &operation : kOperations) {
        kernels_.push_back(create_kernel(program, operation.name));
        set_arguments(kernels_.back(), {input_, output_});
    }
    refill();
}

void Workload::write(cl_mem buffer, const Values &values) const
{
    void *const mapped = CL_RESULT(clEnqueueMapBuffer, queue_, buffer, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0,
                                   kBytes, 0, nullptr, nullptr);
    std::memcpy(mapped, values.bytes().data(), kBytes);
    CL_CHECK(clEnqueueUnmapMemObject(queue_, buffer, mapped, 0, nullptr, nullptr));
}

Values Workload::read(cl_mem buffer) const
{
    Values values(kUint, kElements);
    void *const mapped =
        CL_RESULT(clEnqueueMapBuffer, queue_, buffer, CL_TRUE, CL_MAP_READ, 0, kBytes, 0, nullptr, nullptr);
    std::memcpy(values.bytes().data(), mapped, kBytes);
    CL_CHECK(clEnqueueUnmapMemObject(queue_, buffer, mapped, 0, nullptr, nullptr));
    return values;
}

void Workload::refill()
{
    input_copy_ = {kUint, random_.bytes(kBytes)};
    write(input_, input_copy_);
}

void Workload::start(size_t kernel)
{
    const Operation &operation = kOperations[kernel % kKernels];
    last_kernel_ = operation.name;
    output_copy_ = map_lanes<set_of(Scalar::u32)>(operation.reference, input_copy_);
    write(output_, {kUint, random_.bytes(kBytes)});
    CL_CHECK(clEnqueueNDRangeKernel(queue_, kernels_[kernel % kKernels], 1, nullptr, &kElements, nullptr, 0, nullptr,
                                    nullptr));
    CL_CHECK(clFlush(queue_));
}

bool Workload::verify(Checks &checks, Where where) const
{
    std::optional<std::string> complaint;
    if (const auto changed = difference(read(input_), input_copy_))
        complaint = fmt::format("{}: the input has changed: {}", name_, *changed);
    else if (const auto wrong = difference(read(output_), output_copy_, {{{"in", input_copy_}}}))
        complaint = fmt::format("{}: the output of {}: {}", name_, last_kernel_, *wrong);
    CL_CHECK(clFinish(queue_));
    return checks.record(complaint, where);
}

bool Workload::exercise(Checks &checks, Where where)
{
    refill();
    for (size_t kernel = 0; kernel < kKernels; ++kernel) {
        start(kernel);
        if (!verify(checks, where))
            return false;
    }
    return true;
}

Tenant::Tenant(const Device &device, std::string name, Random random, const WorkloadBinary *binary)
    : context(device.create_context()), queue(device.create_queue(context)),
      program(binary != nullptr ? binary->load(context) : build_workload(context, device)),
      work(std::move(name), queue, program, random)
{
}

} // namespace clconform
