#include "core/text_file.hpp"
#include "gpu/internal.hpp"

#include <algorithm>

namespace clconform {

std::span<const EmbeddedFile> vulkan_shaders();

namespace vulkan {
namespace {

#ifdef _WIN32
constexpr const char *kSemaphoreExtension = VK_KHR_EXTERNAL_SEMAPHORE_WIN32_EXTENSION_NAME;
#else
constexpr const char *kSemaphoreExtension = VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME;
#endif

vk::raii::Context open_loader()
try {
    return {};
} catch (const std::runtime_error &) {
    Test::skip("needs a Vulkan loader");
}

vk::raii::Instance create_instance(const vk::raii::Context &loader)
try {
    const vk::ApplicationInfo application("clconform", 0, nullptr, 0, VK_API_VERSION_1_2);
    return {loader, vk::InstanceCreateInfo({}, &application)};
} catch (const vk::IncompatibleDriverError &) {
    Test::skip("needs a Vulkan driver");
}

vk::PhysicalDeviceIDProperties ids_of(const vk::raii::PhysicalDevice &physical)
{
    return physical.getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceIDProperties>()
        .get<vk::PhysicalDeviceIDProperties>();
}

std::vector<vk::raii::PhysicalDevice> physical_devices(const vk::raii::Instance &instance)
try {
    return instance.enumeratePhysicalDevices();
} catch (const vk::InitializationFailedError &) {
    return {}; // The loader's answer if no installed driver finds its hardware.
}

vk::raii::PhysicalDevice match(const vk::raii::Instance &instance, const device_uuid::Uuid &device_id,
                               const device_uuid::Uuid &driver_id)
{
    std::optional<vk::raii::PhysicalDevice> best;
    for (vk::raii::PhysicalDevice &physical : physical_devices(instance)) {
        if (physical.getProperties().apiVersion < VK_API_VERSION_1_2)
            continue;
        // Two Vulkan drivers may serve one device, and opaque handles pass only within one driver.
        const vk::PhysicalDeviceIDProperties ids = ids_of(physical);
        if (std::ranges::equal(ids.deviceUUID, device_id) && (!best || std::ranges::equal(ids.driverUUID, driver_id)))
            best = std::move(physical);
    }
    if (!best)
        Test::skip("needs a Vulkan 1.2 device with the OpenCL device's UUID");
    return std::move(*best);
}

uint32_t compute_family(const vk::raii::PhysicalDevice &physical)
{
    const auto families = physical.getQueueFamilyProperties();
    for (uint32_t family = 0; family < families.size(); ++family)
        if (families[family].queueFlags & vk::QueueFlagBits::eCompute)
            return family;
    Test::skip("needs a Vulkan compute queue");
}

std::vector<const char *> sharing_extensions(const vk::raii::PhysicalDevice &physical)
{
    std::vector<const char *> wanted{"VK_KHR_external_memory_fd", "VK_EXT_external_memory_dma_buf",
                                     "VK_KHR_external_memory_win32", kSemaphoreExtension};
    const auto offered = physical.enumerateDeviceExtensionProperties();
    std::erase_if(wanted, [&](std::string_view name) {
        return std::ranges::none_of(offered, [&](const auto &one) { return name == one.extensionName.data(); });
    });
    return wanted;
}

vk::raii::Device create_device(const vk::raii::PhysicalDevice &physical, uint32_t family,
                               const std::vector<const char *> &extensions)
{
    const float priority = 1;
    const vk::DeviceQueueCreateInfo queue({}, family, 1, &priority);
    const vk::PhysicalDeviceTimelineSemaphoreFeatures timelines(VK_TRUE);
    return {physical, vk::DeviceCreateInfo({}, queue, {}, extensions, nullptr, &timelines)};
}

vk::raii::Pipeline create_pipeline(const vk::raii::Device &device, vk::PipelineLayout layout)
{
    const std::string_view code = vulkan_shaders().front().contents;
    const vk::raii::ShaderModule shader(device, {{}, code.size(), reinterpret_cast<const uint32_t *>(code.data())});
    const vk::PipelineShaderStageCreateInfo stage({}, vk::ShaderStageFlagBits::eCompute, *shader, "main");
    return {device, nullptr, vk::ComputePipelineCreateInfo({}, stage, layout)};
}

constexpr vk::DescriptorSetLayoutBinding kWords(0, vk::DescriptorType::eStorageBuffer, 1,
                                                vk::ShaderStageFlagBits::eCompute);
constexpr vk::PushConstantRange kRound(vk::ShaderStageFlagBits::eCompute, 0, sizeof(uint32_t));

using SemaphoreType = vk::ExternalSemaphoreHandleTypeFlagBits;

SemaphoreType vulkan_type(const semaphore::HandleKind &kind)
{
    if (kind.os == OsHandle::Kind::descriptor)
        return kind.is_reference() ? SemaphoreType::eOpaqueFd : SemaphoreType::eSyncFd;
    return kind.os == OsHandle::Kind::nt ? SemaphoreType::eOpaqueWin32 : SemaphoreType::eOpaqueWin32Kmt;
}

class ExternalSemaphore final : public Semaphore {
public:
    ExternalSemaphore(const Gpu &gpu, const semaphore::HandleKind &kind, bool is_exported)
        : gpu_(gpu), kind_(kind), type_(vulkan_type(kind))
    {
        using Feature = vk::ExternalSemaphoreFeatureFlagBits;
        gpu.require(kSemaphoreExtension);
        const auto features = gpu.physical.getExternalSemaphoreProperties({type_}).externalSemaphoreFeatures;
        if (!(features & (is_exported ? Feature::eExportable : Feature::eImportable)))
            Test::skip(fmt::format("needs Vulkan to {} {} semaphores", is_exported ? "export" : "import", kind.name));
        const vk::ExportSemaphoreCreateInfo exportable(type_);
        semaphore_ = gpu.device.createSemaphore({{}, is_exported ? &exportable : nullptr});
    }

    OsHandle export_handle() override
    {
#ifdef _WIN32
        return {kind_.os, reinterpret_cast<intptr_t>(gpu_.device.getSemaphoreWin32HandleKHR({*semaphore_, type_}))};
#else
        return {kind_.os, gpu_.device.getSemaphoreFdKHR({*semaphore_, type_})};
#endif
    }

    void import(OsHandle &handle) override
    try {
        const auto flags = kind_.is_reference() ? vk::SemaphoreImportFlags() : vk::SemaphoreImportFlagBits::eTemporary;
#ifdef _WIN32
        gpu_.device.importSemaphoreWin32HandleKHR(
            {*semaphore_, flags, type_, reinterpret_cast<HANDLE>(handle.value())});
#else
        gpu_.device.importSemaphoreFdKHR({*semaphore_, flags, type_, static_cast<int>(handle.value())});
#endif
        handle.imported();
    } catch (const vk::InvalidExternalHandleError &) {
        throw Failure(fmt::format("Vulkan refuses the {} handle that OpenCL exported", kind_.name));
    }

    vk::Semaphore raw() const { return *semaphore_; }

private:
    const Gpu &gpu_;
    semaphore::HandleKind kind_;
    SemaphoreType type_;
    vk::raii::Semaphore semaphore_ = nullptr;
};

} // namespace

Gpu::Gpu(const device_uuid::Uuid &device_id, const device_uuid::Uuid &driver_id)
    : loader(open_loader()), instance(create_instance(loader)), physical(match(instance, device_id, driver_id)),
      family(compute_family(physical)), extensions(sharing_extensions(physical)),
      device(create_device(physical, family, extensions)), queue(device, family, 0), set_layout(device, {{}, kWords}),
      pipeline_layout(device, {{}, *set_layout, kRound}), pipeline(create_pipeline(device, *pipeline_layout))
{
}

void Gpu::require(std::string_view extension) const
{
    if (std::ranges::count(extensions, extension) == 0)
        Test::skip(fmt::format("needs {}", extension));
}

const Gpu &gpu_of(const Device &device)
{
    if (device.version() < Version{3, 1} && !device.has_extension(device_uuid::kExtension))
        Test::skip(fmt::format("needs {}, to find the Vulkan device", device_uuid::kExtension));

    struct Outcome {
        std::unique_ptr<const Gpu> gpu;
        std::string skip_reason;
    };
    // Not static: this is destroyed before the exit handlers of Vulkan's driver and layers, which need it gone.
    thread_local const Outcome outcome = [&]() -> Outcome {
        try {
            return {std::make_unique<Gpu>(device.info<device_uuid::Uuid>(device_uuid::kDeviceUuid),
                                          device.info<device_uuid::Uuid>(device_uuid::kDriverUuid)),
                    {}};
        } catch (const Skipped &skipped) {
            return {nullptr, skipped.reason};
        }
    }();
    if (outcome.gpu == nullptr)
        Test::skip(outcome.skip_reason);
    return *outcome.gpu;
}

Identity identify(const Device &device)
{
    const vk::raii::PhysicalDevice &physical = gpu_of(device).physical;
    const vk::PhysicalDeviceIDProperties ids = ids_of(physical);
    return {physical.getProperties().vendorID,
            ids.deviceLUIDValid ? std::optional<device_uuid::Luid>(ids.deviceLUID) : std::nullopt, ids.deviceNodeMask};
}

std::shared_ptr<Semaphore> create_semaphore(const Device &device, const semaphore::HandleKind &kind, bool is_exported)
{
    return std::make_shared<ExternalSemaphore>(gpu_of(device), kind, is_exported);
}

vk::Semaphore raw(const Semaphore &semaphore) { return static_cast<const ExternalSemaphore &>(semaphore).raw(); }

} // namespace vulkan
} // namespace clconform
