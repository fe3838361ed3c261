#include "imports.hpp"

#include "harness/hold.hpp"

#include <algorithm>

namespace clconform {
namespace {

constexpr Size3 kOrigin{};

Event enqueue(Test &t, const char *name, cl_command_queue queue, const std::vector<cl_mem> &objects,
              const WaitList &after, Where where)
{
    external_memory::Enqueue *const function = t.device().entry_point<external_memory::Enqueue>(name, where);
    Event event;
    check_status(function(queue, objects.size(), objects.empty() ? nullptr : objects.data(), after.size(),
                          after.empty() ? nullptr : after.data(), event.out()),
                 name, where);
    return event;
}

} // namespace

std::vector<MemoryKind> memory_kinds()
{
    using namespace external_memory;
    using Os = OsHandle::Kind;
    std::vector<MemoryKind> kinds{
        {"opaque_fd", kOpaqueFd, "cl_khr_external_memory_opaque_fd", VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT,
         Os::descriptor},
        {"dma_buf", kDmaBuf, "cl_khr_external_memory_dma_buf", VK_EXTERNAL_MEMORY_HANDLE_TYPE_DMA_BUF_BIT_EXT,
         Os::descriptor},
        {"win32", kOpaqueWin32, "cl_khr_external_memory_win32", VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_WIN32_BIT,
         Os::nt},
        {"win32_kmt", kOpaqueWin32Kmt, "cl_khr_external_memory_win32",
         VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_WIN32_KMT_BIT, Os::kmt},
    };
    for (MemoryKind &kind : kinds)
        kind.needs = {needs_final(kExtension),
                      needs_listed(fmt::format("import of {} memory", kind.name), kDeviceImportTypes, kind.type)};
    return kinds;
}

Needs needs_memory_import() { return {needs_final(external_memory::kExtension), needs::version(3, 0)}; }
Needs needs_image_import() { return {needs_final(external_memory::kExtension), needs::version(3, 0), needs::images()}; }

MemoryKind first_memory_kind(Test &t)
{
    for (const MemoryKind &kind : memory_kinds())
        if (!first_unmet(kind.needs, t.device()))
            return kind;
    t.skip("needs import of memory from a descriptor or a Windows handle");
}

bool assumes_linear(Test &t, const MemoryKind &kind)
{
    return is_listed(t.device(), external_memory::kDeviceLinearImageTypes, kind.type);
}

std::vector<ImageType> image_dimensions()
{
    return {image_type(CL_MEM_OBJECT_IMAGE1D), image_type(CL_MEM_OBJECT_IMAGE2D), image_type(CL_MEM_OBJECT_IMAGE3D)};
}

std::vector<Define> image_defines(const ImageType &dimensions)
{
    constexpr const char *kComponents[] = {"x", "xy", "xyzw"};
    return {{"IMAGE", fmt::format("image{}_t", dimensions.name)}, {"AT", kComponents[dimensions.coordinates - 1]}};
}

Exported::Exported(Test &t, const MemoryKind &kind, size_t size, const vulkan::Placement &placement)
    : contents(size), t_(&t), kind_(kind)
{
    t.context(); // A sibling that is run only for its kernels ends here, before it uses Vulkan.
    resource_ = vulkan::create_buffer(t.device(), kind, size, placement);
    write_in_vulkan();
}

Exported::Exported(Test &t, const MemoryKind &kind, const vulkan::ImageRequest &request)
    : contents(volume(request.shape.extent) * request.format.element_size()), t_(&t), kind_(kind), image_(request)
{
    if (request.is_linear != assumes_linear(t, kind))
        t.skip(fmt::format("needs a device that {} linear images", request.is_linear ? "assumes" : "does not assume"));
    if (!request.is_linear && kind.type == external_memory::kDmaBuf)
        t.skip("needs a device that assumes linear images, since no other layout of a dma-buf is defined");
    if (std::ranges::count(supported_formats(t.context(), request.shape.type), request.format) == 0)
        t.skip("needs OpenCL to support such an image");
    resource_ = vulkan::create_image(t.device(), kind, request);
    write_in_vulkan();
}

Exported::Exported(Test &t, const MemoryKind &kind, const ImageShape &shape)
    : Exported(t, kind, {shape, {CL_RGBA, CL_UNSIGNED_INT8}, VK_FORMAT_R8G8B8A8_UINT, assumes_linear(t, kind)})
{
}

cl_image_desc Exported::image_descriptor() const
{
    cl_image_desc descriptor = image_->shape.descriptor();
    std::tie(descriptor.image_row_pitch, descriptor.image_slice_pitch) = resource_->pitches();
    return descriptor;
}

Memory Exported::import(cl_context context, cl_mem_flags flags) const
{
    OsHandle handle = resource_->export_handle();
    return import(handle, context != nullptr ? context : t_->context(), flags);
}

Memory Exported::import(OsHandle &handle, cl_context context, cl_mem_flags flags, const MemoryProperties &more) const
{
    MemoryProperties properties{kind_.type, handle.property()};
    properties.insert(properties.end(), more.begin(), more.end());
    properties.push_back(0);
    Memory memory;
    if (image_) {
        const cl_image_format format = image_->format.raw();
        const cl_image_desc descriptor = image_descriptor();
        memory =
            CL_CREATE(clCreateImageWithProperties, context, properties.data(), flags, &format, &descriptor, nullptr);
    } else {
        memory = CL_CREATE(clCreateBufferWithProperties, context, properties.data(), flags, contents.size(), nullptr);
    }
    handle.imported();
    return memory;
}

Bytes Exported::random_contents() const
{
    if (!image_ || image_->format.color_scalar() != Scalar::f32)
        return t_->random().bytes(contents.size());
    // Not any bits: a NaN or a denormal need not survive.
    Bytes texels;
    while (texels.size() < contents.size())
        std::ranges::copy(image_->format.encode(image_->format.exact_color(t_->random())), std::back_inserter(texels));
    return texels;
}

void Exported::write_in_vulkan()
{
    contents = random_contents();
    resource_->submit_write(contents);
    resource_->finish();
}

void Exported::expect_in_opencl(cl_command_queue queue, cl_mem import, Where where) const
{
    Bytes seen(contents.size(), std::byte{0xa5});
    if (image_)
        CL_CHECK(clEnqueueReadImage(queue, import, CL_TRUE, kOrigin.data(), image_->shape.extent.data(), 0, 0,
                                    seen.data(), 0, nullptr, nullptr));
    else
        CL_CHECK(clEnqueueReadBuffer(queue, import, CL_TRUE, 0, seen.size(), seen.data(), 0, nullptr, nullptr));
    t_->expect_bytes("the contents that OpenCL sees", seen, contents, where);
}

void Exported::write_in_opencl(cl_command_queue queue, cl_mem import)
{
    contents = random_contents();
    if (image_)
        CL_CHECK(clEnqueueWriteImage(queue, import, CL_TRUE, kOrigin.data(), image_->shape.extent.data(), 0, 0,
                                     contents.data(), 0, nullptr, nullptr));
    else
        CL_CHECK(
            clEnqueueWriteBuffer(queue, import, CL_TRUE, 0, contents.size(), contents.data(), 0, nullptr, nullptr));
}

void Exported::expect_in_vulkan(const vulkan::Sync &sync, Where where) const
{
    t_->expect_bytes("the contents that Vulkan sees", resource_->read(sync), contents, where);
}

void Exported::expect_shared_with(cl_command_queue queue, cl_mem import, Where where)
{
    // After the import, so that a copy made then does not pass.
    write_in_vulkan();
    acquire(*t_, queue, {import}, {}, where);
    expect_in_opencl(queue, import, where);
    write_in_opencl(queue, import);
    release(*t_, queue, {import}, {}, where);
    drain(queue, where);
    expect_in_vulkan({}, where);
}

Event acquire(Test &t, cl_command_queue queue, const std::vector<cl_mem> &objects, const WaitList &after, Where where)
{
    return enqueue(t, external_memory::kAcquireName, queue, objects, after, where);
}

Event release(Test &t, cl_command_queue queue, const std::vector<cl_mem> &objects, const WaitList &after, Where where)
{
    return enqueue(t, external_memory::kReleaseName, queue, objects, after, where);
}

MemoryProperties memory_device_list(const Device &device)
{
    return {external_memory::kDeviceList, reinterpret_cast<uintptr_t>(device.id()), 0};
}

} // namespace clconform
