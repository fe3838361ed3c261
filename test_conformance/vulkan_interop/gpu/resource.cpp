#include "gpu/internal.hpp"
#include "harness/hold.hpp"

#include <algorithm>
#include <bit>

namespace clconform::vulkan {
namespace {

using Stage = vk::PipelineStageFlagBits;
using Access = vk::AccessFlagBits;
using MemoryType = vk::ExternalMemoryHandleTypeFlagBits;

constexpr vk::BufferUsageFlags kBufferUsage = vk::BufferUsageFlagBits::eTransferSrc |
                                              vk::BufferUsageFlagBits::eTransferDst |
                                              vk::BufferUsageFlagBits::eStorageBuffer;
constexpr vk::ImageUsageFlags kImageUsage = vk::ImageUsageFlagBits::eTransferSrc | vk::ImageUsageFlagBits::eTransferDst;
constexpr vk::AccessFlags kAnyAccess = Access::eMemoryRead | Access::eMemoryWrite;
constexpr vk::ImageLayout kLayout = vk::ImageLayout::eGeneral;
constexpr auto kColor = vk::ImageAspectFlagBits::eColor;

std::optional<uint32_t> find_memory_type(const Gpu &gpu, uint32_t allowed, VkMemoryPropertyFlags wanted)
{
    // The types with other properties need features that are not enabled.
    constexpr VkMemoryPropertyFlags kOrdinary = VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT - 1;
    const vk::PhysicalDeviceMemoryProperties memory = gpu.physical.getMemoryProperties();
    const auto flags = [&](uint32_t type) { return VkMemoryPropertyFlags(memory.memoryTypes[type].propertyFlags); };
    std::optional<uint32_t> best;
    for (uint32_t type = 0; type < memory.memoryTypeCount; ++type)
        if ((allowed >> type & 1U) != 0 && (flags(type) & wanted) == wanted && (flags(type) & ~kOrdinary) == 0 &&
            (!best || std::popcount(flags(type)) < std::popcount(flags(*best))))
            best = type;
    return best;
}

/// A buffer that the host can read and write.
struct Staging {
    Staging(const Gpu &gpu, size_t size) : buffer(gpu.device, {{}, size, kBufferUsage})
    {
        constexpr auto kCoherent = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
        const vk::MemoryRequirements needs = buffer.getMemoryRequirements();
        const uint32_t type =
            find_memory_type(gpu, needs.memoryTypeBits, kCoherent | VK_MEMORY_PROPERTY_HOST_CACHED_BIT)
                .value_or(find_memory_type(gpu, needs.memoryTypeBits, kCoherent).value());
        memory = gpu.device.allocateMemory({needs.size, type});
        buffer.bindMemory(*memory, 0);
        bytes = {static_cast<std::byte *>(memory.mapMemory(0, size)), size};
    }

    vk::raii::DeviceMemory memory = nullptr;
    vk::raii::Buffer buffer;
    std::span<std::byte> bytes;
};

void order_all(const vk::raii::CommandBuffer &commands)
{
    commands.pipelineBarrier(Stage::eAllCommands, Stage::eAllCommands | Stage::eHost, {},
                             vk::MemoryBarrier(kAnyAccess, kAnyAccess | Access::eHostRead), {}, {});
}

class SharedResource final : public Resource {
public:
    SharedResource(const Gpu &gpu, const MemoryKind &kind, size_t size, const Placement &placement)
        : SharedResource(gpu, kind, size)
    {
        const bool needs_dedicated =
            check_export(gpu.physical.getExternalBufferProperties({{}, kBufferUsage, type_}).externalMemoryProperties);
        const vk::ExternalMemoryBufferCreateInfo external(type_);
        buffer_ = gpu.device.createBuffer(vk::BufferCreateInfo({}, size, kBufferUsage).setPNext(&external));
        allocate(buffer_.getMemoryRequirements(), placement.properties, needs_dedicated || placement.is_dedicated);
        buffer_.bindMemory(*memory_, 0);
    }

    SharedResource(const Gpu &gpu, const MemoryKind &kind, const ImageRequest &request)
        : SharedResource(gpu, kind, volume(request.shape.extent) * request.format.element_size())
    {
        const auto [width, height, depth] = request.shape.extent;
        extent_ = vk::Extent3D(width, height, depth);
        const cl_mem_object_type type = request.shape.type;
        const vk::ExternalMemoryImageCreateInfo external(type_);
        vk::ImageCreateInfo info({}, vk::ImageType(image_type(type).coordinates - 1), vk::Format(request.vulkan_format),
                                 extent_, 1, 1, vk::SampleCountFlagBits::e1,
                                 request.is_linear ? vk::ImageTiling::eLinear : vk::ImageTiling::eOptimal, kImageUsage);
        add_shader_usage(info);
        check_image(info);
        image_ = gpu.device.createImage(info.setPNext(&external));
        allocate(image_.getMemoryRequirements(), request.is_linear ? 0 : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, true);
        image_.bindMemory(*memory_, 0);

        if (request.is_linear) {
            const vk::SubresourceLayout layout = image_.getSubresourceLayout({kColor, 0, 0});
            pitches_ = {type == CL_MEM_OBJECT_IMAGE1D ? 0 : layout.rowPitch,
                        type == CL_MEM_OBJECT_IMAGE3D ? layout.depthPitch : 0};
            if (layout.offset != 0 || pitches_.first % request.format.element_size() != 0 ||
                (pitches_.second != 0 && pitches_.second % pitches_.first != 0))
                Test::skip("needs a Vulkan layout that OpenCL's pitches can describe");
        }
    }

    ~SharedResource() override
    {
        eventually([&] { return is_idle(); });
    }

    OsHandle export_handle() override
    {
#ifdef _WIN32
        // Vulkan gives out an allocation's NT handle only once.
        if (!exported_)
            exported_.emplace(os_, reinterpret_cast<intptr_t>(gpu_.device.getMemoryWin32HandleKHR({*memory_, type_})));
        return exported_->duplicate();
#else
        return {os_, gpu_.device.getMemoryFdKHR({*memory_, type_})};
#endif
    }

    std::pair<size_t, size_t> pitches() const override { return pitches_; }

    void submit_write(std::span<const std::byte> contents, const Sync &sync) override
    {
        finish();
        if (contents.size() != size())
            throw std::invalid_argument("a write must cover the whole resource");
        std::ranges::copy(contents, staging_.bytes.begin());
        submit(sync, [&](const vk::raii::CommandBuffer &commands) { copy_in(commands); });
    }

    void submit_step(uint32_t round, const Sync &sync) override
    {
        submit(sync, [&](const vk::raii::CommandBuffer &commands) {
            // The shader works on a buffer in place, and on an image through the staging buffer.
            if (*image_)
                copy_out(commands);
            commands.bindPipeline(vk::PipelineBindPoint::eCompute, *gpu_.pipeline);
            commands.bindDescriptorSets(vk::PipelineBindPoint::eCompute, *gpu_.pipeline_layout, 0, words(), {});
            commands.pushConstants<uint32_t>(*gpu_.pipeline_layout, vk::ShaderStageFlagBits::eCompute, 0, round);
            commands.dispatch(std::min<size_t>(size() / 256 + 1, 65535), 1, 1);
            order_all(commands);
            if (*image_)
                copy_in(commands);
        });
    }

    void submit_read(const Sync &sync) override
    {
        submit(sync, [&](const vk::raii::CommandBuffer &commands) {
            // So that what was staged earlier cannot pass for the result.
            commands.fillBuffer(*staging_.buffer, 0, VK_WHOLE_SIZE, 0xA5A5A5A5);
            order_all(commands);
            copy_out(commands);
        });
    }

    void let_go() override { gpu_.device.signalSemaphore({*holds_, ++holds_let_go_}); }

    bool is_idle() const override
    {
        return std::ranges::all_of(submissions_, [](const Submission &submission) {
            return submission.fence.getStatus() == vk::Result::eSuccess;
        });
    }

    void finish() override
    {
        if (!eventually([&] { return is_idle(); }))
            throw Failure("Vulkan's work is stuck, although OpenCL has flushed all the signals that it waits for");
        submissions_.clear();
    }

    Bytes read_result() override
    {
        finish();
        return {staging_.bytes.begin(), staging_.bytes.end()};
    }

private:
    struct Submission {
        vk::raii::CommandBuffer commands;
        vk::raii::Fence fence;
    };

    SharedResource(const Gpu &gpu, const MemoryKind &kind, size_t size)
        : gpu_(gpu), kind_name_(kind.name), type_(MemoryType(kind.vulkan_type)), os_(kind.os), staging_(gpu, size),
          command_pool_(gpu.device, {{}, gpu.family})
    {
        gpu.require(type_ == MemoryType::eDmaBufEXT     ? "VK_EXT_external_memory_dma_buf"
                    : os_ == OsHandle::Kind::descriptor ? "VK_KHR_external_memory_fd"
                                                        : "VK_KHR_external_memory_win32");
        const vk::SemaphoreTypeCreateInfo timeline(vk::SemaphoreType::eTimeline);
        holds_ = gpu.device.createSemaphore({{}, &timeline});
    }

    /// Returns whether the memory must be dedicated.
    bool check_export(const vk::ExternalMemoryProperties &properties) const
    {
        if (!(properties.externalMemoryFeatures & vk::ExternalMemoryFeatureFlagBits::eExportable))
            Test::skip(fmt::format("needs Vulkan to export such memory as {}", kind_name_));
        return bool(properties.externalMemoryFeatures & vk::ExternalMemoryFeatureFlagBits::eDedicatedOnly);
    }

    /// An image's usage can decide its layout, so it is given the uses that a kernel has for it.
    void add_shader_usage(vk::ImageCreateInfo &info) const
    {
        const vk::FormatProperties format = gpu_.physical.getFormatProperties(info.format);
        const bool is_linear = info.tiling == vk::ImageTiling::eLinear;
        const vk::FormatFeatureFlags features = is_linear ? format.linearTilingFeatures : format.optimalTilingFeatures;
        if (features & vk::FormatFeatureFlagBits::eSampledImage)
            info.usage |= vk::ImageUsageFlagBits::eSampled;
        if (features & vk::FormatFeatureFlagBits::eStorageImage)
            info.usage |= vk::ImageUsageFlagBits::eStorage;
    }

    void check_image(const vk::ImageCreateInfo &info) const
    try {
        const vk::PhysicalDeviceExternalImageFormatInfo external(type_);
        const auto support =
            gpu_.physical.getImageFormatProperties2<vk::ImageFormatProperties2, vk::ExternalImageFormatProperties>(
                {info.format, info.imageType, info.tiling, info.usage, {}, &external});
        check_export(support.get<vk::ExternalImageFormatProperties>().externalMemoryProperties);
    } catch (const vk::FormatNotSupportedError &) {
        Test::skip("needs Vulkan to support such an image");
    }

    void allocate(const vk::MemoryRequirements &needs, VkMemoryPropertyFlags properties, bool is_dedicated)
    {
        const auto type = find_memory_type(gpu_, needs.memoryTypeBits, properties);
        if (!type)
            Test::skip("needs such a Vulkan memory type");
        const vk::MemoryDedicatedAllocateInfo dedicated(*image_, *buffer_);
        const vk::ExportMemoryAllocateInfo exportable(type_, is_dedicated ? &dedicated : nullptr);
        memory_ = gpu_.device.allocateMemory({needs.size, *type, &exportable});
    }

    vk::DescriptorSet words()
    {
        if (!words_) {
            const vk::DescriptorPoolSize one(vk::DescriptorType::eStorageBuffer, 1);
            descriptor_pool_ =
                gpu_.device.createDescriptorPool({vk::DescriptorPoolCreateFlagBits::eFreeDescriptorSet, 1, one});
            words_ = std::move(gpu_.device.allocateDescriptorSets({*descriptor_pool_, *gpu_.set_layout}).front());
            const vk::DescriptorBufferInfo buffer(*image_ ? *staging_.buffer : *buffer_, 0, VK_WHOLE_SIZE);
            gpu_.device.updateDescriptorSets(vk::WriteDescriptorSet(**words_, 0, 0, one.type, {}, buffer), {});
        }
        return **words_;
    }

    size_t size() const { return staging_.bytes.size(); }
    vk::BufferImageCopy whole_image() const { return {0, 0, 0, {kColor, 0, 0, 1}, {}, extent_}; }

    void copy_in(const vk::raii::CommandBuffer &commands) const
    {
        if (*image_)
            commands.copyBufferToImage(*staging_.buffer, *image_, kLayout, whole_image());
        else
            commands.copyBuffer(*staging_.buffer, *buffer_, vk::BufferCopy(0, 0, size()));
    }

    void copy_out(const vk::raii::CommandBuffer &commands) const
    {
        if (*image_)
            commands.copyImageToBuffer(*image_, kLayout, *staging_.buffer, whole_image());
        else
            commands.copyBuffer(*buffer_, *staging_.buffer, vk::BufferCopy(0, 0, size()));
        order_all(commands);
    }

    void hand_over(const vk::raii::CommandBuffer &commands, uint32_t from, uint32_t to, vk::ImageLayout layout) const
    {
        const vk::ImageMemoryBarrier image(kAnyAccess, kAnyAccess, layout, kLayout, from, to, *image_,
                                           {kColor, 0, 1, 0, 1});
        const vk::BufferMemoryBarrier buffer(kAnyAccess, kAnyAccess, from, to, *buffer_, 0, VK_WHOLE_SIZE);
        const uint32_t images = *image_ ? 1 : 0;
        commands.pipelineBarrier(Stage::eAllCommands, Stage::eAllCommands, {},
                                 vk::MemoryBarrier(kAnyAccess, kAnyAccess), {1 - images, &buffer}, {images, &image});
    }

    void submit(const Sync &sync, const std::function<void(const vk::raii::CommandBuffer &)> &record)
    {
        vk::raii::CommandBuffer commands = std::move(
            gpu_.device.allocateCommandBuffers({*command_pool_, vk::CommandBufferLevel::ePrimary, 1}).front());
        commands.begin({vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
        if (std::exchange(is_new_, false))
            hand_over(commands, gpu_.family, gpu_.family, vk::ImageLayout::eUndefined);
        else
            hand_over(commands, VK_QUEUE_FAMILY_EXTERNAL, gpu_.family, kLayout);
        record(commands);
        hand_over(commands, gpu_.family, VK_QUEUE_FAMILY_EXTERNAL, kLayout);
        commands.end();

        std::vector<vk::Semaphore> waits, signals;
        if (sync.wait != nullptr)
            waits.push_back(raw(*sync.wait));
        if (sync.is_held) {
            waits.push_back(*holds_);
            ++holds_made_;
        }
        if (sync.signal != nullptr)
            signals.push_back(raw(*sync.signal));
        const std::vector<vk::PipelineStageFlags> stages(waits.size(), Stage::eAllCommands);
        const std::vector<uint64_t> values(waits.size(), holds_made_);
        const vk::TimelineSemaphoreSubmitInfo timeline(values, {});
        vk::raii::Fence fence(gpu_.device, vk::FenceCreateInfo());
        gpu_.queue.submit(vk::SubmitInfo(waits, stages, *commands, signals, &timeline), *fence);
        submissions_.push_back({std::move(commands), std::move(fence)});
    }

    const Gpu &gpu_;
    const char *kind_name_;
    MemoryType type_;
    OsHandle::Kind os_;
    Staging staging_;
    vk::raii::DeviceMemory memory_ = nullptr;
    vk::raii::Buffer buffer_ = nullptr;
    vk::raii::Image image_ = nullptr;
    vk::Extent3D extent_;
    std::pair<size_t, size_t> pitches_;
    bool is_new_ = true;
#ifdef _WIN32
    std::optional<OsHandle> exported_;
#endif

    vk::raii::Semaphore holds_ = nullptr;
    uint64_t holds_made_ = 0, holds_let_go_ = 0;
    vk::raii::DescriptorPool descriptor_pool_ = nullptr;
    std::optional<vk::raii::DescriptorSet> words_;
    vk::raii::CommandPool command_pool_;
    std::vector<Submission> submissions_;
};

} // namespace

std::shared_ptr<Resource> create_buffer(const Device &device, const MemoryKind &kind, size_t size,
                                        const Placement &placement)
{
    return std::make_shared<SharedResource>(gpu_of(device), kind, size, placement);
}

std::shared_ptr<Resource> create_image(const Device &device, const MemoryKind &kind, const ImageRequest &request)
{
    return std::make_shared<SharedResource>(gpu_of(device), kind, request);
}

} // namespace clconform::vulkan
