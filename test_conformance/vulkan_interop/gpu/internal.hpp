#pragma once

// Vulkan-Hpp is slow to compile, so only the two files of this folder include it.

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#define VK_USE_PLATFORM_WIN32_KHR
#endif
#define VULKAN_HPP_NO_SPACESHIP_OPERATOR
#include <vulkan/vulkan_raii.hpp>

#include "gpu/gpu.hpp"

namespace clconform::vulkan {

/// A logical device with one compute queue, and the pipeline of step.comp.
struct Gpu {
    Gpu(const device_uuid::Uuid &device_id, const device_uuid::Uuid &driver_id);

    void require(std::string_view extension) const;

    vk::raii::Context loader;
    vk::raii::Instance instance;
    vk::raii::PhysicalDevice physical;
    uint32_t family;
    std::vector<const char *> extensions;
    vk::raii::Device device;
    vk::raii::Queue queue;
    vk::raii::DescriptorSetLayout set_layout;
    vk::raii::PipelineLayout pipeline_layout;
    vk::raii::Pipeline pipeline;
};

/// Opening a device takes far longer than a case, so a process, which tests one device, does it once.
const Gpu &gpu_of(const Device &device);

vk::Semaphore raw(const Semaphore &semaphore);

} // namespace clconform::vulkan
