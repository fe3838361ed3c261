file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(clconform_sweep ${sources})
target_link_libraries(clconform_sweep PRIVATE clconform_common CLI11::CLI11)
add_dependencies(clconform_sweep clconform_faults)
