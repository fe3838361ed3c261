// clSetKernelArg with images, samplers, pipes and device queues.

#include "harness/claims.hpp"
#include "harness/image_format.hpp"
#include "objects/supplies.hpp"
#include "opencl/extensions/immutable_memory.hpp"
#include "queries/objects.hpp"

#include <array>

namespace clconform::objects {
namespace {

struct Parameter {
    std::string name, declaration;
    /// What it takes. All handles are the size of a pointer.
    std::function<void *(Test &)> make;
    Needs needs{};
    cl_int error = CL_INVALID_MEM_OBJECT;
};

Parameter buffer_parameter() { return {"buffer", "global uint *", queries::any_buffer}; }

Parameter image_parameter(cl_mem_object_type type)
{
    const std::string name = image_type(type).name;
    return {"image" + name,
            fmt::format("read_only image{}_t", name),
            [type](Test &t) { return new_image(t, type); },
            {needs::images()}};
}

Parameter pipe_parameter() { return {"pipe", "read_only pipe uint", queries::any_pipe, {needs::pipes()}}; }

Kernel declare_one(Test &t, const std::string &declaration)
{
    return t.kernel(fmt::format(R"cl(
#ifdef cl_khr_gl_msaa_sharing
#pragma OPENCL EXTENSION cl_khr_gl_msaa_sharing : enable
#endif
#ifdef cl_khr_depth_images
#pragma OPENCL EXTENSION cl_khr_depth_images : enable
#endif
kernel void entry({} x) {{}})cl",
                                declaration));
}

/// The usual parameters come with it, so that the cases which run again after a failure find their program in the
/// driver's cache.
Kernel declare(Test &t, const std::string &declaration)
{
    declare_one(t, buffer_parameter().declaration);
    if (t.device().has_images()) {
        for (const ImageType &type : kImageTypes)
            declare_one(t, image_parameter(type.type).declaration);
        for (const char *const other : {" image2d_t", "write_only image2d_t", "sampler_t"})
            declare_one(t, other);
    }
    return declare_one(t, declaration);
}

/// Until 3.1, CL_INVALID_ARG_VALUE was also for any value that is not valid.
Errors wrong_object(const Test &t, cl_int error)
{
    return t.device().version() < Version{3, 1} ? Errors{error, CL_INVALID_ARG_VALUE} : Errors{error};
}

std::vector<Parameter> handle_parameters()
{
    return {
        image_parameter(CL_MEM_OBJECT_IMAGE2D),
        pipe_parameter(),
        {"sampler", "sampler_t", queries::any_sampler, {needs::images()}, CL_INVALID_SAMPLER},
        {"queue",
         "queue_t",
         [](Test &t) { return new_device_queue(t); },
         {needs::device_queues()},
         CL_INVALID_DEVICE_QUEUE},
    };
}

constexpr std::string_view kFlaws[] = {"null_value", "null_handle", "short", "long"};

void check_handle(Test &t, const Parameter &parameter, std::string_view flaw)
{
    const Kernel kernel = declare(t, parameter.declaration);
    std::array<void *, 2> handle{parameter.make(t)};
    CL_CHECK(clSetKernelArg(kernel, 0, sizeof handle[0], handle.data()));
    if (flaw == "short" || flaw == "long") {
        const size_t size = flaw == "short" ? sizeof handle[0] / 2 : sizeof handle;
        CL_EXPECT(t, clSetKernelArg(kernel, 0, size, handle.data()), {CL_INVALID_ARG_SIZE});
        return;
    }
    handle[0] = nullptr;
    const Errors errors = wrong_object(t, parameter.error);
    const void *const value = flaw == "null_value" ? nullptr : handle.data();
    CL_EXPECT(t, clSetKernelArg(kernel, 0, sizeof handle[0], value), errors);
}

void check_host_queue(Test &t)
{
    const Kernel kernel = declare(t, "queue_t");
    const cl_command_queue on_device = new_device_queue(t), on_host = t.queue();
    const Errors errors = wrong_object(t, CL_INVALID_DEVICE_QUEUE);
    CL_CHECK(clSetKernelArg(kernel, 0, sizeof on_device, &on_device));
    CL_EXPECT(t, clSetKernelArg(kernel, 0, sizeof on_host, &on_host), errors);
}

std::vector<Parameter> memory_kinds()
{
    std::vector<Parameter> kinds{buffer_parameter(), pipe_parameter()};
    for (const ImageType &type : kImageTypes)
        kinds.push_back(image_parameter(type.type));
    return kinds;
}

std::vector<Parameter> memory_parameters()
{
    std::vector<Parameter> rows = memory_kinds();
    for (const cl_mem_object_type type : {CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE2D_ARRAY}) {
        const Parameter plain = image_parameter(type);
        const auto depth = [type](Test &t) { return new_image(t, type, CL_MEM_READ_WRITE, {CL_DEPTH, CL_FLOAT}); };
        rows.push_back({plain.name + "_depth",
                        fmt::format("read_only {}_depth_t", plain.name),
                        depth,
                        {needs::images(), needs::extension("cl_khr_depth_images")}});
        // Only OpenGL can make such an image, so these rows have no valid call.
        rows.push_back({plain.name + "_msaa",
                        fmt::format("read_only {}_msaa_t", plain.name),
                        nullptr,
                        {needs::images(), needs::extension("cl_khr_gl_msaa_sharing")}});
    }
    return rows;
}

void check_other_kinds(Test &t, const Parameter &parameter)
{
    const Kernel kernel = declare(t, parameter.declaration);
    if (parameter.make) {
        const void *const right = parameter.make(t);
        CL_EXPECT(t, clSetKernelArg(kernel, 0, sizeof right, &right), {CL_SUCCESS});
    }
    const Errors errors = wrong_object(t, CL_INVALID_MEM_OBJECT);
    for (const Parameter &other : memory_kinds()) {
        // The text asks no more of a multi-sample image than its type.
        if (other.name == parameter.name || other.name + "_msaa" == parameter.name ||
            first_unmet(other.needs, t.device()))
            continue;
        try {
            const void *const wrong = other.make(t);
            t.expect_status("clSetKernelArg with a " + other.name, clSetKernelArg(kernel, 0, sizeof wrong, &wrong),
                            errors);
        } catch (const Skipped &skipped) {
            t.note(fmt::format("{} was left out: it {}", other.name, skipped.reason));
        }
    }
}

struct Access {
    const char *name, *qualifier;
    cl_mem_flags allowed, forbidden;
};

constexpr Access kAccesses[] = {
    {"read_only", "read_only", CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY},
    {"default", "", CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY},
    {"write_only", "write_only", CL_MEM_WRITE_ONLY, CL_MEM_READ_ONLY},
};

void check_access(Test &t, const Access &access)
{
    const Kernel kernel = declare(t, fmt::format("{} image2d_t", access.qualifier));
    for (const cl_mem_flags flags : {cl_mem_flags{CL_MEM_READ_WRITE}, access.allowed, access.forbidden}) {
        const cl_mem image = new_image(t, CL_MEM_OBJECT_IMAGE2D, flags);
        CL_EXPECT(t, clSetKernelArg(kernel, 0, sizeof image, &image),
                  {flags == access.forbidden ? CL_INVALID_ARG_VALUE : CL_SUCCESS});
    }
}

void check_immutable(Test &t)
{
    const Kernel kernel = declare(t, "read_only image2d_t in, write_only image2d_t");
    const cl_image_format format = ImageFormat{}.raw();
    const cl_image_desc description = ImageShape{}.descriptor();
    cl_uint texel = 0;
    const Memory image = CL_CREATE(clCreateImage, t.context(), immutable_memory::kImmutable | CL_MEM_COPY_HOST_PTR,
                                   &format, &description, &texel);
    CL_EXPECT(t, clSetKernelArg(kernel, 0, sizeof(cl_mem), image.address()), {CL_SUCCESS});
    CL_EXPECT(t, clSetKernelArg(kernel, 1, sizeof(cl_mem), image.address()), {CL_INVALID_ARG_VALUE});
}

struct Scenario {
    std::string name;
    std::function<void(Test &)> check;
    Needs needs;
};

/// One table, so that all their kernels are one program.
std::vector<Scenario> scenarios()
{
    std::vector<Scenario> rows{
        {"handle/queue/on_host", check_host_queue, {needs::device_queues()}},
        {"access/immutable", check_immutable, {needs::images(), needs::extension(immutable_memory::kExtension)}}};
    for (const Parameter &parameter : handle_parameters())
        for (const std::string_view flaw : kFlaws)
            rows.push_back({fmt::format("handle/{}/{}", parameter.name, flaw),
                            [=](Test &t) { check_handle(t, parameter, flaw); }, parameter.needs});
    for (const Parameter &parameter : memory_parameters())
        rows.push_back({"kind/" + parameter.name, [=](Test &t) { check_other_kinds(t, parameter); }, parameter.needs});
    for (const Access &access : kAccesses)
        rows.push_back(
            {fmt::format("access/{}", access.name), [=](Test &t) { check_access(t, access); }, {needs::images()}});
    return rows;
}

REGISTER_TEST_OVER(set_object_rejects, scenario, scenarios(), .spec = "api:clSetKernelArg",
                   .rule = "An argument that is an object takes only a handle of its own kind, and an image only if "
                           "its flags allow the declared access. Anything else gives the listed error.")
{
    scenario.check(t);
}

} // namespace
} // namespace clconform::objects
