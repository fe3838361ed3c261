#pragma once

// All that the tests ask of Vulkan. What Vulkan does not support skips the case, with that reason.

#include "harness/image_format.hpp"
#include "harness/semaphores.hpp"
#include "opencl/extensions/device_uuid.hpp"

#include <vulkan/vulkan_core.h>

namespace clconform::vulkan {

struct Identity {
    uint32_t vendor;
    std::optional<device_uuid::Luid> luid;
    uint32_t node_mask;
};

/// A type of external memory handle, as each API knows it.
struct MemoryKind {
    const char *name;
    cl_uint type;
    const char *extension;
    VkExternalMemoryHandleTypeFlagBits vulkan_type;
    OsHandle::Kind os;
    Needs needs{};
};

/// Where memory is allocated: in the type that has these properties and the fewest others.
struct Placement {
    const char *name = "any";
    VkMemoryPropertyFlags properties = 0;
    bool is_dedicated = false;
};

struct ImageRequest {
    ImageShape shape;
    ImageFormat format;
    VkFormat vulkan_format;
    bool is_linear;
};

/// A binary semaphore.
class Semaphore {
public:
    virtual ~Semaphore() = default;
    virtual OsHandle export_handle() = 0;
    virtual void import(OsHandle &handle) = 0;
};

/// What a submission waits for, and what it signals.
struct Sync {
    Semaphore *wait = nullptr, *signal = nullptr;
    /// It also waits for `Resource::let_go`.
    bool is_held = false;
};

/// A buffer or an image in exportable memory. Each submission takes it from OpenCL and hands it back.
class Resource {
public:
    virtual ~Resource() = default;
    virtual OsHandle export_handle() = 0;
    /// The row and slice pitches of a linear image, and otherwise zeros.
    virtual std::pair<size_t, size_t> pitches() const = 0;

    virtual void submit_write(std::span<const std::byte> contents, const Sync &sync = {}) = 0;
    /// Applies relay::step to the contents.
    virtual void submit_step(uint32_t round, const Sync &sync = {}) = 0;
    virtual void submit_read(const Sync &sync = {}) = 0;
    /// May be called from any thread.
    virtual void let_go() = 0;

    virtual bool is_idle() const = 0;
    /// Waits on the submissions' fences. One that is stuck is a Failure.
    virtual void finish() = 0;
    /// Finishes, and returns what the last read saw.
    virtual Bytes read_result() = 0;

    Bytes read(const Sync &sync = {})
    {
        submit_read(sync);
        return read_result();
    }
};

// Each of these uses the Vulkan device whose UUID is that of `device`.
Identity identify(const Device &device);
std::shared_ptr<Resource> create_buffer(const Device &device, const MemoryKind &kind, size_t size,
                                        const Placement &placement);
std::shared_ptr<Resource> create_image(const Device &device, const MemoryKind &kind, const ImageRequest &request);
/// One for `export_handle` or, without `is_exported`, for `import`.
std::shared_ptr<Semaphore> create_semaphore(const Device &device, const semaphore::HandleKind &kind, bool is_exported);

} // namespace clconform::vulkan
