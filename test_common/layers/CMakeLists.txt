# clconform_add_layer(<name>) builds the loader layer libclconform_<name> from the folder of that name. It exports only
# the two functions that the loader looks for.
function(clconform_add_layer name)
    file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
    add_library(clconform_${name} MODULE ${sources})
    set_target_properties(clconform_${name} PROPERTIES CXX_VISIBILITY_PRESET hidden)
    target_link_libraries(clconform_${name} PRIVATE clconform_layer_core)
    target_link_options(clconform_${name} PRIVATE LINKER:--exclude-libs,ALL)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS core/*.cpp)
add_library(clconform_layer_core OBJECT ${sources})
set_target_properties(clconform_layer_core PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_link_libraries(clconform_layer_core PUBLIC clconform_common)

clconform_add_layer(trace)
