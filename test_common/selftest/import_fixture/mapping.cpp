#include "import_fixture/mapping.hpp"

#include <algorithm>
#include <fcntl.h>
#include <stdexcept>
#include <string>
#include <vector>
#include <vulkan/vulkan_core.h>

namespace clconform::layers::fixture {
namespace {

void check(VkResult result)
{
    if (result != VK_SUCCESS)
        throw std::runtime_error("the import fixture got Vulkan error " + std::to_string(result));
}

template <class Struct>
Struct blank(VkStructureType type, void *next = nullptr)
{
    Struct value{};
    value.sType = type;
    value.pNext = next;
    return value;
}

VkPhysicalDevice find_lavapipe()
{
    auto application = blank<VkApplicationInfo>(VK_STRUCTURE_TYPE_APPLICATION_INFO);
    application.apiVersion = VK_API_VERSION_1_2;
    auto info = blank<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
    info.pApplicationInfo = &application;
    VkInstance instance = VK_NULL_HANDLE;
    check(vkCreateInstance(&info, nullptr, &instance));

    uint32_t count = 0;
    check(vkEnumeratePhysicalDevices(instance, &count, nullptr));
    std::vector<VkPhysicalDevice> devices(count);
    check(vkEnumeratePhysicalDevices(instance, &count, devices.data()));
    for (VkPhysicalDevice device : devices) {
        auto driver = blank<VkPhysicalDeviceDriverProperties>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES);
        auto properties = blank<VkPhysicalDeviceProperties2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &driver);
        vkGetPhysicalDeviceProperties2(device, &properties);
        if (driver.driverID == VK_DRIVER_ID_MESA_LLVMPIPE)
            return device;
    }
    throw std::runtime_error("the import fixture needs lavapipe");
}

struct Lavapipe {
    Lavapipe()
    {
        VkPhysicalDevice physical = find_lavapipe();
        auto ids = blank<VkPhysicalDeviceIDProperties>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES);
        auto properties = blank<VkPhysicalDeviceProperties2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &ids);
        vkGetPhysicalDeviceProperties2(physical, &properties);
        identity = {std::to_array(ids.deviceUUID), std::to_array(ids.driverUUID), properties.properties.vendorID};

        const float priority = 1;
        const VkDeviceQueueCreateInfo queue{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
        const char *const extension = VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME;
        auto info = blank<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO);
        info.queueCreateInfoCount = info.enabledExtensionCount = 1;
        info.pQueueCreateInfos = &queue;
        info.ppEnabledExtensionNames = &extension;
        check(vkCreateDevice(physical, &info, nullptr, &device));
    }

    Identity identity{};
    VkDevice device = VK_NULL_HANDLE;
};

const Lavapipe &lavapipe()
{
    static const Lavapipe instance;
    return instance;
}

} // namespace

const Identity &lavapipe_identity() { return lavapipe().identity; }

std::shared_ptr<void> map_descriptor(int fd, size_t size)
{
    VkDevice device = lavapipe().device;
    const VkImportMemoryFdInfoKHR import{VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR, nullptr,
                                         VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT, fd};
    // Lavapipe has one memory type, and accepts any size up to that of the export.
    const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &import, size, 0};
    VkDeviceMemory memory = VK_NULL_HANDLE;
    if (fcntl(fd, F_GETFD) == -1 || vkAllocateMemory(device, &info, nullptr, &memory) != VK_SUCCESS)
        return nullptr;
    void *address = nullptr;
    check(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &address));
    return {address, [=](void *) { vkFreeMemory(device, memory, nullptr); }};
}

} // namespace clconform::layers::fixture
