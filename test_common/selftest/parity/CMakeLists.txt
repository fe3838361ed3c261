get_property(areas GLOBAL PROPERTY CLCONFORM_AREAS)
list(TRANSFORM areas REPLACE ".+" "$<TARGET_FILE:test_\\0>" OUTPUT_VARIABLE executables)
add_test(NAME selftest.parity COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check.sh" ${executables})
set_tests_properties(selftest.parity PROPERTIES LABELS selftest)
