file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(clconform_sweep ${sources})
target_link_libraries(clconform_sweep PRIVATE clconform_common CLI11::CLI11)
add_dependencies(clconform_sweep clconform_faults)

add_subdirectory(flawed)
add_subdirectory(wrong_header)
add_test(NAME selftest.sweep
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check.sh" "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}" $<TARGET_FILE:test_flawed>)
set_tests_properties(selftest.sweep PROPERTIES LABELS selftest TIMEOUT 900)
