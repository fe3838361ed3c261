#include "queries/objects.hpp"

#include "harness/hold.hpp"
#include "harness/image_format.hpp"
#include "opencl/program_forms.hpp"

namespace clconform::queries {

cl_mem any_buffer(Test &t) { return t.keep(CL_CREATE(clCreateBuffer, t.context(), 0, 1024, nullptr)); }

cl_mem any_image(Test &t)
{
    const cl_image_format format = ImageFormat{}.raw();
    const cl_image_desc descriptor = ImageShape{CL_MEM_OBJECT_IMAGE2D, {8, 4, 1}}.descriptor();
    return t.keep(CL_CREATE(clCreateImage, t.context(), 0, &format, &descriptor, nullptr));
}

cl_mem any_pipe(Test &t) { return t.keep(CL_CREATE(clCreatePipe, t.context(), 0, 4, 16, nullptr)); }

cl_sampler any_sampler(Test &t)
{
    return t.keep(CL_CREATE(clCreateSampler, t.context(), CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST));
}

cl_event write_event(Test &t, cl_command_queue queue, const Gate *gate)
{
    const std::span<std::byte> data = t.host_memory(64);
    const cl_mem buffer = any_buffer(t);
    Event &event = t.keep(Event());
    CL_CHECK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, data.size(), data.data(), gate != nullptr ? 1 : 0,
                                  gate != nullptr ? gate->address() : nullptr, event.out()));
    if (gate == nullptr)
        wait_for(event);
    return event;
}

cl_program source_program(Test &t, const char *source, cl_context in)
{
    return t.keep(create_program(in != nullptr ? in : t.context(), source));
}

cl_kernel shared_kernel(Test &t)
{
    return t.kernel(replace_all(kMarkSource, "mark", "entry"), {}, "-cl-kernel-arg-info");
}

void expect_marks(Test &t, cl_kernel kernel, cl_command_queue queue, Where where)
{
    constexpr size_t kItems = 64;
    const auto context = CL_QUERY(cl_context, clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
    Values data({Scalar::u32}, t.random().bytes(kItems * sizeof(cl_uint)));
    const Values expected = map_lanes<set_of(Scalar::u32)>([](uint32_t value) { return value + 1; }, data);
    const std::span<std::byte> bytes = data.bytes();
    const Memory buffer = CL_CREATE(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, bytes.size(), bytes.data());
    launch(queue, kernel, {{kItems}, {1}}, {buffer}, where);
    CL_CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes.size(), bytes.data(), 0, nullptr, nullptr));
    t.expect_values(data, expected, {}, where);
}

cl_program reloaded(Test &t, cl_program built)
{
    const Binary binary = binary_of(built);
    if (binary.empty())
        t.skip("the driver offers no program binary");
    return t.keep(load_binary(t.context(), t.device().id(), binary));
}

} // namespace clconform::queries
