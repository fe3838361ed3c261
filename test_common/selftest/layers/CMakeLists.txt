# Loader layers that test the tests (docs/sweep.md). Each exports only the two functions that the loader looks for.
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

file(GLOB sources CONFIGURE_DEPENDS core/*.cpp)
add_library(clconform_layer_core OBJECT ${sources})
target_include_directories(clconform_layer_core PUBLIC ..)
target_link_libraries(clconform_layer_core PUBLIC clconform_common)

foreach(layer awkward faults trace)
    file(GLOB sources CONFIGURE_DEPENDS ${layer}/*.cpp)
    add_library(clconform_${layer} MODULE ${sources})
    target_link_libraries(clconform_${layer} PRIVATE clconform_layer_core)
    target_link_options(clconform_${layer} PRIVATE LINKER:--exclude-libs,ALL)
endforeach()
