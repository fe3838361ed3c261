#include "harness/language/lanes.hpp"
#include "language/shapes.hpp"

#include <algorithm>

namespace clconform::language {
namespace {

constexpr auto kSpec = "api:clSetKernelArg";
constexpr Type kUint{Scalar::u32};

Values uints(const std::vector<cl_uint> &values) { return values; }

constexpr auto kPeek = R"cl(
kernel void entry(global uint *out, global const uint *in_global, constant uint *in_constant)
{
    out[0] = in_global == 0 ? 1 : *in_global;
    out[1] = in_constant == 0 ? 2 : *in_constant;
})cl";

constexpr std::string_view kNullForms[] = {"null_value", "null_handle"};

REGISTER_TEST_OVER(null_buffer_argument, form, kNullForms, .spec = kSpec,
                   .rule = "A NULL value, or a pointer to a NULL handle, makes a global or constant pointer NULL.")
{
    const Kernel kernel = t.kernel(kPeek);
    const Buffer in = t.upload(uints({77})), before = t.poisoned(kUint, 2), after = t.poisoned(kUint, 2);
    t.run(kernel, 1, {before, in, in});
    cl_mem none = nullptr;
    for (const cl_uint index : {1, 2})
        CL_CHECK(clSetKernelArg(kernel, index, sizeof none, form == "null_value" ? nullptr : &none));
    t.run(kernel, 1, {after});
    t.expect_contents(before, uints({77, 77}));
    t.expect_contents(after, uints({1, 2}));
}

constexpr auto kAliases = R"cl(
kernel void entry(global uint *first, global uint *second)
{
    first[0] = 5;
    second[0] += 1;
    first[1] = first[0];
})cl";

REGISTER_TEST(aliased_buffer_arguments, .spec = kSpec, .rule = "One buffer, given as two arguments, is one memory.")
{
    const Kernel kernel = t.kernel(kAliases);
    const Buffer buffer = t.poisoned(kUint, 2);
    t.run(kernel, 1, {buffer, buffer});
    t.expect_contents(buffer, uints({6, 6}));
}

constexpr auto kImageAmongOthers = R"cl(
kernel void entry(uchar small, read_only image2d_t image, local uint *scratch, sampler_t sampler, uint4 vector,
                  constant uint *table, global uint *out)
{
    *scratch = small;
    out[0] = *scratch;
    out[1] = read_imageui(image, sampler, (int2)(5, 0)).z;
    out[2] = vector.w;
    out[3] = table[1];
})cl";

REGISTER_TEST(arguments_of_every_kind, .spec = kSpec,
              .rule = "Values, buffers, local memory, images and samplers mix in one list.", .needs = {needs::images()})
{
    const Kernel kernel = t.kernel(kImageAmongOthers);
    cl_uchar pixels[] = {1, 2, 3, 4, 5, 6, 7, 8};
    const cl_image_format format{CL_RGBA, CL_UNSIGNED_INT8};
    cl_image_desc description{};
    description.image_type = CL_MEM_OBJECT_IMAGE2D;
    description.image_width = 2;
    description.image_height = 1;
    const Memory image =
        CL_CREATE(clCreateImage, t.context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, &format, &description, pixels);
    const Buffer table = t.upload(uints({30, 31}));
    // The coordinate is outside the image, so the sampler decides what is read.
    for (const auto &[addressing, blue] : {std::pair{CL_ADDRESS_CLAMP_TO_EDGE, 7U}, {CL_ADDRESS_CLAMP, 0U}}) {
        const Sampler sampler = CL_CREATE(clCreateSampler, t.context(), CL_FALSE, addressing, CL_FILTER_NEAREST);
        const Buffer out = t.poisoned(kUint, 4);
        t.run(kernel, 1, {cl_uchar{200}, image, LocalBytes{4}, sampler, uints({20, 21, 22, 23}), table, out});
        t.expect_contents(out, uints({200, blue, 23, 31}));
    }
}

REGISTER_TEST(svm_argument, .spec = "api:clSetKernelArgSVMPointer",
              .rule = "A pointer argument takes an address inside an SVM allocation, or a buffer, by turns.",
              .needs = {needs::svm()})
{
    const Kernel kernel = t.kernel(kPeek);
    const Values values = random_values(t, kUint, 64);
    const std::span<std::byte> memory = t.svm_memory(values.bytes().size());
    CL_CHECK(clEnqueueSVMMemcpy(t.queue(), CL_TRUE, memory.data(), values.bytes().data(), memory.size(), 0, nullptr,
                                nullptr));
    const Buffer buffer = t.upload(values), out = t.poisoned(kUint, 2);
    t.run(kernel, 1, {out, SvmPointer{&memory[37 * sizeof(cl_uint)]}, buffer});
    t.expect_contents(out, gather(values, {37, 0}));
    t.run(kernel, 1, {out, buffer, SvmPointer{&memory[5 * sizeof(cl_uint)]}});
    t.expect_contents(out, gather(values, {0, 5}));
}

// All three areas are filled before any is read, so one that is too small spoils another.
constexpr auto kLocalAreas = R"cl(
kernel void entry(global uint *out, uint salt, local uint *first, uint first_count, local uint *second, uint second_count)
{
    local uint own[16];
    for (uint k = LOCAL_INDEX; k < 16; k += GROUP_ITEMS)
        own[k] = salt;
    for (uint k = LOCAL_INDEX; k < first_count; k += GROUP_ITEMS)
        first[k] = k;
    for (uint k = LOCAL_INDEX; k < second_count; k += GROUP_ITEMS)
        second[k] = first_count + k;
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint count = first_count + second_count;
    for (uint k = LOCAL_INDEX; k < count; k += GROUP_ITEMS)
        out[GROUP_INDEX * count + k] = own[k % 16] + (k < first_count ? first[k] : second[k - first_count]);
})cl";

class LocalAreas {
public:
    explicit LocalAreas(Test &t) : t_(t), kernel_(t.kernel(with_group_macros(kLocalAreas))) {}

    size_t large() const { return std::min<size_t>(local_memory_size(t_.device()) / 16, 1000); }

    void resize(cl_uint which, size_t count)
    {
        counts_[which] = count;
        Argument(LocalBytes{count * sizeof(cl_uint)}).set(kernel_, 2 + 2 * which);
        Argument(cl_uint(count)).set(kernel_, 3 + 2 * which);
    }

    /// Sets the other arguments again, and enqueues.
    void launch()
    {
        const Range range = range_of(t_, kernel_, {"", {3}, {16}});
        const size_t count = counts_[0] + counts_[1];
        const auto salt = static_cast<cl_uint>(t_.random().next());
        expected_.push_back(
            generate(kUint, group_count(range) * count, [&](size_t k, size_t) { return salt + k % count; }));
        t_.run(kernel_, range, {outputs_.emplace_back(t_.poisoned_like(expected_.back())), salt});
    }

    void expect_reported_size() const
    {
        const size_t size = (counts_[0] + counts_[1]) * sizeof(cl_uint);
        const auto used =
            CL_QUERY(cl_ulong, clGetKernelWorkGroupInfo, kernel_, t_.device().id(), CL_KERNEL_LOCAL_MEM_SIZE);
        t_.expect(used >= size, "CL_KERNEL_LOCAL_MEM_SIZE is {} with local arguments of {} bytes", used, size);
    }

    void expect_results()
    {
        for (size_t i = 0; i < outputs_.size(); ++i)
            t_.expect_contents(outputs_[i], expected_[i]);
    }

private:
    Test &t_;
    Kernel kernel_;
    size_t counts_[2]{};
    std::vector<Buffer> outputs_;
    std::vector<Values> expected_;
};

REGISTER_TEST(
    local_argument_sizes, .spec = kSpec,
    .rule = "A local argument keeps its size until it is set again, and a launch keeps the sizes that it had.")
{
    LocalAreas areas(t);
    areas.resize(0, areas.large());
    areas.resize(1, 3);
    Gate &gate = t.gate();
    CL_CHECK(clEnqueueBarrierWithWaitList(t.queue(), 1, gate.address(), nullptr));
    areas.launch();
    areas.launch();
    areas.resize(1, areas.large());
    areas.launch();
    areas.resize(0, 1);
    areas.launch();
    gate.open();
    areas.expect_results();
}

REGISTER_TEST(local_arguments_are_counted, .spec = "api:clGetKernelWorkGroupInfo",
              .rule = "CL_KERNEL_LOCAL_MEM_SIZE includes each local argument, for as long as it is set.")
{
    LocalAreas areas(t);
    for (const cl_uint which : {0, 1}) {
        areas.resize(which, areas.large());
        areas.expect_reported_size();
    }
}

REGISTER_TEST(empty_local_argument, .spec = kSpec, .rule = "A local argument may have no size.",
              .needs = {needs::version(3, 1)})
{
    LocalAreas areas(t);
    areas.resize(0, 0);
    areas.resize(1, areas.large());
    areas.launch();
    areas.expect_results();
}

} // namespace
} // namespace clconform::language
