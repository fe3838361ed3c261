# Loader layers that test the tests (docs/sweep.md).
target_include_directories(clconform_layer_core INTERFACE ..)
clconform_add_layer(faults)

add_library(clconform_habit OBJECT habit/habit.cpp)
set_target_properties(clconform_habit PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_link_libraries(clconform_habit PRIVATE clconform_layer_core)
foreach(layer awkward fixture)
    clconform_add_layer(${layer})
    target_link_libraries(clconform_${layer} PRIVATE clconform_habit)
endforeach()
clconform_add_layer(nudge)
