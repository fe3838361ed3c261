#pragma once

#include "gpu/gpu.hpp"
#include "opencl/extensions/external_memory.hpp"

namespace clconform {

using vulkan::MemoryKind;
using MemoryProperties = std::vector<cl_mem_properties>;

std::vector<MemoryKind> memory_kinds();
Needs needs_memory_import();
Needs needs_image_import();
/// The first that the device imports, for a test that is not about handle types.
MemoryKind first_memory_kind(Test &t);
/// Whether the device takes an image of this kind to be linear, and not laid out as Vulkan finds optimal.
bool assumes_linear(Test &t, const MemoryKind &kind);

inline constexpr vulkan::Placement kDeviceLocal{"device_local", VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};

/// 1D, 2D and 3D.
std::vector<ImageType> image_dimensions();
/// IMAGE, the type in OpenCL C, and AT, the components of an int4 that address it.
std::vector<Define> image_defines(const ImageType &dimensions);

/// A Vulkan buffer or image, which starts with random contents, and the OpenCL calls that share it.
class Exported {
public:
    Exported(Test &t, const MemoryKind &kind, size_t size, const vulkan::Placement &placement = kDeviceLocal);
    Exported(Test &t, const MemoryKind &kind, const vulkan::ImageRequest &request);
    /// An image of one word to a texel, with the tiling that the device expects.
    Exported(Test &t, const MemoryKind &kind, const ImageShape &shape);

    vulkan::Resource &in_vulkan() const { return *resource_; }
    /// Frees the Vulkan object and its memory.
    void destroy_in_vulkan() { resource_.reset(); }
    const std::optional<vulkan::ImageRequest> &image() const { return image_; }
    cl_image_desc image_descriptor() const;

    /// With a handle of its own, in `t.context()` unless another is given.
    Memory import(cl_context context = nullptr, cl_mem_flags flags = CL_MEM_READ_WRITE) const;
    Memory import(OsHandle &handle, cl_context context, cl_mem_flags flags, const MemoryProperties &more = {}) const;

    /// Gives it new random contents, from Vulkan, and waits for that.
    void write_in_vulkan();
    /// Whole transfers through an acquired import, which block.
    void write_in_opencl(cl_command_queue queue, cl_mem import);
    void expect_in_opencl(cl_command_queue queue, cl_mem import, Where where = Where::current()) const;
    void expect_in_vulkan(const vulkan::Sync &sync = {}, Where where = Where::current()) const;
    /// Expects Vulkan's contents to reach the import, and new contents to come back.
    void expect_shared_with(cl_command_queue queue, cl_mem import, Where where = Where::current());

    /// What the memory must hold. A test that changes the memory changes this too.
    Bytes contents;

private:
    Bytes random_contents() const;

    Test *t_;
    MemoryKind kind_;
    std::optional<vulkan::ImageRequest> image_;
    std::shared_ptr<vulkan::Resource> resource_;
};

/// A row for a test that applies to buffers and images alike.
struct SharedObject {
    const char *name;
    bool is_image;
    Needs needs{};

    Exported create(Test &t, const MemoryKind &kind) const
    {
        return is_image ? Exported(t, kind, ImageShape{CL_MEM_OBJECT_IMAGE2D, {128, 128, 1}})
                        : Exported(t, kind, 65536);
    }
};

inline const SharedObject kSharedObjects[] = {{"buffer", false}, {"image", true, {needs::images()}}};

Event acquire(Test &t, cl_command_queue queue, const std::vector<cl_mem> &objects, const WaitList &after = {},
              Where where = Where::current());
Event release(Test &t, cl_command_queue queue, const std::vector<cl_mem> &objects, const WaitList &after = {},
              Where where = Where::current());

MemoryProperties memory_device_list(const Device &device);

} // namespace clconform
