# Only the headers are used: the loader is opened at run time, so that the executable starts without one.
if(NOT EXISTS "${Vulkan_INCLUDE_DIR}/vulkan/vulkan_raii.hpp" OR NOT Vulkan_GLSLANG_VALIDATOR_EXECUTABLE)
    message(STATUS "Leaving out vulkan_interop: it needs the Vulkan headers with Vulkan-Hpp, and glslangValidator")
    return()
endif()

clconform_add_area(vulkan_interop)
target_include_directories(test_vulkan_interop SYSTEM PRIVATE "${Vulkan_INCLUDE_DIR}")

set(shader "${CMAKE_CURRENT_BINARY_DIR}/step.spv")
add_custom_command(
    OUTPUT "${shader}"
    COMMAND "${Vulkan_GLSLANG_VALIDATOR_EXECUTABLE}" --quiet -V -o "${shader}" "${CMAKE_CURRENT_SOURCE_DIR}/gpu/step.comp"
    DEPENDS gpu/step.comp
    VERBATIM)
clconform_embed(test_vulkan_interop FUNCTION vulkan_shaders BASE "${CMAKE_CURRENT_BINARY_DIR}" FILES "${shader}")
