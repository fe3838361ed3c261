add_subdirectory(moody)

clconform_add_selftest(gate)
target_compile_definitions(selftest_gate PRIVATE
    CLCONFORM="$<TARGET_FILE:clconform>" MOODY_AREA="$<TARGET_FILE:test_moody>" SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
    CTEST="${CMAKE_CTEST_COMMAND}")
add_dependencies(selftest_gate clconform test_moody)
