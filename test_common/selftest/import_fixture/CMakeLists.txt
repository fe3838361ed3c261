# Two loader layers (docs/interop.md): one gives a CPU driver the sharing extensions, and one breaks those of any driver.
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_UNITY_BUILD OFF)

function(add_sharing_layer name)
    add_library(${name} MODULE ${ARGN})
    target_link_libraries(${name} PRIVATE clconform_layer_core)
    target_link_options(${name} PRIVATE LINKER:--exclude-libs,ALL)
endfunction()

add_sharing_layer(clconform_sharing_faults faults.cpp)
if(TARGET Vulkan::Vulkan)
    add_sharing_layer(clconform_import_fixture fixture.cpp mapping.cpp memory.cpp semaphores.cpp)
    target_link_libraries(clconform_import_fixture PRIVATE Vulkan::Vulkan)
endif()
