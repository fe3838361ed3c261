#include "harness/image_format.hpp"
#include "objects/probe.hpp"

namespace clconform::objects {
namespace {

constexpr auto kSpec = "api:clCloneKernel";

cl_kernel clone_of(Test &t, cl_kernel source) { return t.keep(CL_CREATE(clCloneKernel, source)); }

cl_uint references(cl_kernel kernel) { return CL_QUERY(cl_uint, clGetKernelInfo, kernel, CL_KERNEL_REFERENCE_COUNT); }

REGISTER_TEST(clone_identity, .spec = kSpec,
              .rule = "A clone is a new object for the same function, with a reference count of its own.",
              .needs = {needs::version(2, 1)})
{
    const Kernel source = t.kernel("kernel void entry() {}");
    const cl_uint fresh = references(source);
    CL_CHECK(clRetainKernel(source));
    const Handle<cl_kernel> extra(source);
    const cl_kernel clone = clone_of(t, source);
    t.expect(clone != source, "the clone is its source");
    t.expect_equal("the clone's reference count", references(clone), fresh);
    t.expect_equal("the source's reference count", references(source), fresh + 1);
    t.expect_equal("its name", name_of(clone), name_of(source));
    t.expect_equal("its program", program_of(clone), program_of(source));
    t.expect_equal("its arguments", CL_QUERY(cl_uint, clGetKernelInfo, clone, CL_KERNEL_NUM_ARGS), 0);
    t.run(clone, 1, {});
    CL_EXPECT(t, clFinish(t.queue()), {CL_SUCCESS});
}

REGISTER_TEST(clone_rejects_null, .spec = kSpec, .rule = "A NULL source gives NULL and CL_INVALID_KERNEL.",
              .needs = {needs::version(2, 1)})
{
    CL_EXPECT_REJECTED(t, {CL_INVALID_KERNEL}, clCloneKernel, nullptr);
}

struct Scenario {
    const char *name;
    void (*check)(Test &, Probe &source);
};

void diverge(Test &t, Probe &source)
{
    source.set_all();
    Probe clone = source.with_kernel(clone_of(t, source.kernel()));
    for (cl_uint slot = 0; slot < Probe::end; ++slot) {
        (slot % 2 == 0 ? source : clone).set(static_cast<Probe::Slot>(slot));
        source.expect_launch();
        clone.expect_launch();
    }
}

void complete_later(Test &t, Probe &source)
{
    for (cl_uint slot = 0; slot < Probe::triple; ++slot)
        source.set(static_cast<Probe::Slot>(slot));
    Probe clone = source.with_kernel(clone_of(t, source.kernel()));
    source.set(Probe::triple);
    const size_t one = 1;
    CL_EXPECT(t, clEnqueueNDRangeKernel(t.queue(), clone.kernel(), 1, nullptr, &one, &one, 0, nullptr, nullptr),
              {CL_INVALID_KERNEL_ARGS});
    clone.set(Probe::triple);
    clone.expect_launch();
    source.expect_launch();
}

void outlive_source(Test &t, Probe &source)
{
    Handle<cl_kernel> parent = CL_CREATE(clCloneKernel, source.kernel());
    Probe between = source.with_kernel(parent);
    between.set_all();
    const Probe clone = between.with_kernel(clone_of(t, parent));
    between.set_all();
    parent.release();
    clone.expect_launch();
}

void keep_unusual_buffers(Test &t, Probe &source)
{
    source.set_all();
    source.set_null(Probe::global_structs, false);
    source.set_sub_buffer(Probe::constant_words);
    source.with_kernel(clone_of(t, source.kernel())).expect_launch();
}

constexpr Scenario kScenarios[] = {{"diverge", diverge},
                                   {"partly_set", complete_later},
                                   {"outlives_source", outlive_source},
                                   {"null_and_sub_buffer", keep_unusual_buffers}};

REGISTER_TEST_OVER(clone_arguments, scenario, kScenarios, .spec = kSpec,
                   .rule = "A clone starts with its source's arguments, set or not, and then owes it nothing.",
                   .needs = {needs::version(2, 1)})
{
    Probe source(t);
    scenario.check(t, source);
}

REGISTER_TEST(clone_null_argument, .spec = kSpec, .rule = "A buffer argument that is NULL stays so in a clone.",
              .needs = {needs::version(2, 1)})
{
    const Kernel source = t.kernel("kernel void entry(global uint *out, global uint *none) { *out = none ? 1 : 2; }");
    const Buffer out = t.poisoned({Scalar::u32}, 1);
    set_arguments(source, {out, out});
    set_arguments(source, {out, cl_mem{}});
    t.run(clone_of(t, source), 1, {});
    t.expect_contents(out, std::vector<cl_uint>{2});
}

constexpr auto kReadOutside = R"cl(
kernel void entry(global uint *out, read_only image2d_t image, sampler_t sampler)
{
    *out = read_imageui(image, sampler, (int2)(5, 0)).x;
})cl";

REGISTER_TEST(clone_image_arguments, .spec = kSpec, .rule = "A clone has its source's images and samplers.",
              .needs = {needs::version(2, 1), needs::images()})
{
    const Kernel source = t.kernel(kReadOutside);
    const cl_image_format format{CL_RGBA, CL_UNSIGNED_INT8};
    const cl_image_desc description = ImageShape{}.descriptor();
    const auto give = [&](const Buffer &out, cl_uchar red, cl_addressing_mode addressing) {
        cl_uchar texel[4] = {red};
        const Memory &image =
            t.keep(CL_CREATE(clCreateImage, t.context(), CL_MEM_COPY_HOST_PTR, &format, &description, texel));
        const Sampler &sampler =
            t.keep(CL_CREATE(clCreateSampler, t.context(), CL_FALSE, addressing, CL_FILTER_NEAREST));
        set_arguments(source, {out, image, sampler});
    };
    const Buffer first = t.poisoned({Scalar::u32}, 1), second = t.poisoned({Scalar::u32}, 1);
    give(first, 77, CL_ADDRESS_CLAMP_TO_EDGE);
    const cl_kernel clone = clone_of(t, source);
    give(second, 88, CL_ADDRESS_CLAMP);
    t.run(clone, 1, {});
    t.run(source, 1, {});
    t.expect_contents(first, std::vector<cl_uint>{77});
    t.expect_contents(second, std::vector<cl_uint>{0});
}

constexpr auto kFollow = R"cl(
typedef struct { global const uint *target; } OWN(Link);
kernel void entry(global uint *out, global const uint *direct, global const OWN(Link) *link)
{
    out[0] = *direct;
    out[1] = *link->target;
})cl";

bool has_host_sized_pointers(const Device &device)
{
    return device.info<cl_uint>(CL_DEVICE_ADDRESS_BITS) == 8 * sizeof(void *);
}

REGISTER_TEST(clone_svm_state, .spec = "api:clCloneKernel api:clSetKernelExecInfo",
              .rule = "A clone has its source's SVM arguments and execution information.",
              .needs = {needs::version(2, 1), needs::svm(), needs::c_version(2, 0),
                        needs::that("pointers of the host's size", has_host_sized_pointers)})
{
    const Kernel source = t.kernel(kFollow);
    const auto in_svm = [&](const auto &value) {
        void *const address = &t.svm_memory(256)[128];
        CL_CHECK(clEnqueueSVMMemcpy(t.queue(), CL_TRUE, address, &value, sizeof value, 0, nullptr, nullptr));
        return address;
    };
    const auto give = [&](const Buffer &out, cl_uint direct, cl_uint indirect) {
        const void *const target = in_svm(indirect);
        set_arguments(source, {out, SvmPointer{in_svm(direct)}, SvmPointer{in_svm(target)}});
        CL_CHECK(clSetKernelExecInfo(source, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof target, &target));
    };
    const Buffer first = t.poisoned({Scalar::u32}, 2), second = t.poisoned({Scalar::u32}, 2);
    give(first, 11, 22);
    const cl_kernel clone = clone_of(t, source);
    give(second, 33, 44);
    t.run(clone, 1, {});
    t.run(source, 1, {});
    t.expect_contents(first, std::vector<cl_uint>{11, 22});
    t.expect_contents(second, std::vector<cl_uint>{33, 44});
}

} // namespace
} // namespace clconform::objects
